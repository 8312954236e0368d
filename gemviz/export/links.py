"""From a link into the app to a file, with no app running."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from gemviz.data.catalogue import DATASETS
from gemviz.errors import InputError
from gemviz.experiments.comparison import Comparison
from gemviz.experiments.contenders import read_contenders
from gemviz.export.course import lesson_page
from gemviz.export.formats import TITLE, exhibit_file
from gemviz.fields import Reader, reader
from gemviz.lessons import read_course
from gemviz.lessons.figures import FIGURES
from gemviz.lessons.lesson import Setup
from gemviz.progress import Progress, quietly
from gemviz.scene import Exhibit, Look
from gemviz.scene.exhibit import REPLAY, compare_exhibit, explore_exhibit
from gemviz.settings import DATASET, Settings

_WITHOUT_EXPORT = ("coverage", "bounds", "randomized", "data")


def export_link(
    link: str, kind: str, options: Mapping[str, str], progress: Progress = quietly
) -> bytes:
    """The page's pictures as a file of that kind. `options` add to the link's own settings."""
    route, texts = _parse(link)
    read = reader(texts | dict(options))
    if route == "lessons":
        return _lesson_file(kind, read, progress)
    dataset = DATASETS[read(DATASET)]
    if dataset.private or dataset.by_hand:
        raise InputError("A link carries neither a table nor drawn points. Use Save on the page.")
    settings, look = Settings.read(read), Look.read(read)
    sample = settings.data.sample()
    if route == "compare":
        comparison = Comparison.of(sample, read_contenders(read), settings.beta, settings.data.seed)
        for name, failure in comparison.failures.items():
            raise InputError(f"{name} fails on these data. {failure}")
        return exhibit_file(compare_exhibit(settings, comparison, look), kind, read, progress)
    return exhibit_file(explore_exhibit(settings, sample, look, read(REPLAY)), kind, read, progress)


def _parse(link: str) -> tuple[str, dict[str, str]]:
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"That is not a link: {error}.") from None
    route = parts.path.rstrip("/").rpartition("/")[2]
    if route in _WITHOUT_EXPORT:
        raise InputError("Only links to Explore, Compare and the lessons can be exported.")
    # A longer path may be the folder under which the app is hosted.
    if route not in ("", "explore", "compare", "lessons") and not parts.netloc:
        raise InputError(f"“{link[:60]}” is not a link into the app, such as “/?dataset=moons”.")
    return route, dict(parse_qsl(parts.query, keep_blank_values=True))


def _lesson_file(kind: str, read: Reader, progress: Progress) -> bytes:
    course = read_course()
    lesson = course.lessons[read(course.field)]
    if kind == "html":
        return lesson_page(lesson, read, read(TITLE)).encode()
    for panel in FIGURES[lesson.figure](Setup(lesson, read)).panels:
        if isinstance(panel, Exhibit):
            return exhibit_file(panel, kind, read, progress)
    raise InputError("This lesson has no picture of regions. Save it as .html.")
