"""`gemviz export` and `gemviz course`: pictures and lessons as files."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gemviz.cli.terminal import progress_line, say
from gemviz.errors import InputError
from gemviz.fields import reader
from gemviz.files import check_outputs, write_file
from gemviz.progress import Progress, quietly


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="save a link's pictures as a web page or a figure",
        description="Save what a link to Explore, Compare or a lesson shows. No app need run.",
    )
    parser.add_argument("link", metavar="LINK", help='quoted, such as "/compare?dataset=moons"')
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help=".html, .svg, .pdf, .png or .gif"
    )
    parser.add_argument("--title", help="a title above the pictures")
    parser.add_argument("--width", metavar="CM", help="a figure's width (default: 14)")
    parser.add_argument("--height", metavar="CM", help="its height (default: square pictures)")
    parser.add_argument("--grey", action="store_const", const="1", help="use the paper's greys")
    parser.set_defaults(run=export)

    parser = commands.add_parser(
        "course",
        help="save all the lessons as a web site",
        description="Save all the lessons as static pages, which any web site can hold.",
    )
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="made if missing")
    parser.set_defaults(run=course)


def export(options: argparse.Namespace) -> None:
    from gemviz.plotting.export import FORMAT

    kind = Path(options.output).suffix.lower().removeprefix(".")
    if kind not in FORMAT.options:
        raise InputError(f"The file's name must end in .{', .'.join(FORMAT.options)}.")
    check_outputs([], [options.output])
    given = {name: getattr(options, name) for name in ("title", "width", "height", "grey")}
    texts = {name: text for name, text in given.items() if text is not None}
    with progress_line("Drawing") as progress:
        write_file(options.output, export_link(options.link, kind, texts, progress))
    say(f"Wrote {options.output}.")


def export_link(
    link: str, kind: str, options: Mapping[str, str], progress: Progress = quietly
) -> bytes:
    """The page's pictures as a file of that kind. `options` add to the link's own settings."""
    from gemviz.lessons.export import lesson_file
    from gemviz.links import parse_link
    from gemviz.plotting.export import exhibit_file, linked_exhibit

    route, texts = parse_link(link)
    read = reader(texts | dict(options))
    if route == "lessons":
        return lesson_file(kind, read, progress)
    return exhibit_file(linked_exhibit(route, read), kind, read, progress)


def course(options: argparse.Namespace) -> None:
    from gemviz.lessons import read_course
    from gemviz.lessons.export import course_files

    folder, lessons = Path(options.output), read_course()
    folder.mkdir(parents=True, exist_ok=True)
    for mistake in lessons.mistakes:
        say(mistake, aside=True)
    for name, content in course_files(lessons):
        write_file(folder / name, content)
    say(f"Wrote {len(lessons.lessons)} lessons. Start at {folder / 'index.html'}.")
