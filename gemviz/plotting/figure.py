"""Whole figures for papers and slides: pictures, their words and one legend, as a file's bytes."""

import io
import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from gemviz.plotting.painter import DARK_PAPER, LIGHT_PAPER, Legend, ink_on, paint
from gemviz.plotting.scene import Look, Scene, Step
from gemviz.plotting.text import as_text, display_width, wrapped
from gemviz.progress import Progress, quietly

PNG_DPI, GIF_DPI = 300, 100
MOST_FRAMES = 60
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 450, 3000
_TITLE_SIZE, TEXT_SIZE = 10.5, 8.0
_CENTIMETRES_PER_INCH = 2.54
# Text stays text, and equal figures give equal files. Journals refuse the default Type 3 fonts.
_SAVING = {"svg.fonttype": "none", "svg.hashsalt": "gemviz", "pdf.fonttype": 42}
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Matplotlib's settings and fonts belong to the process, and the app's visitors have threads.
_matplotlib = threading.Lock()


@dataclass(frozen=True)
class Plate:
    """What a figure holds. Sizes are in centimetres; with no `height`, pictures are about square.

    Attributes
    ----------
    headings : a name for each scene, if there are several.
    step : the number of the step to show; None for the one that d gives.
    title : goes above the words that name the data, the kernel and the learner.
    note : goes under the title.
    """

    scenes: Sequence[Scene]
    headings: Sequence[str] = ()
    look: Look = Look()
    step: int | None = None
    title: str = ""
    note: str = ""
    width: float = 14.0
    height: float | None = None
    dark: bool = False


def figure_file(plate: Plate, kind: str) -> bytes:
    """The figure as "svg", "pdf" or "png"."""
    file = io.BytesIO()
    with _matplotlib, matplotlib.rc_context(_SAVING):  # type: ignore[arg-type]
        draw(plate).savefig(file, format=kind, dpi=PNG_DPI, metadata=_NO_DATE.get(kind))
    return file.getvalue()


def replay_gif(plate: Plate, progress: Progress = quietly) -> bytes:
    """The steps up to the plate's. A long run gives its first steps, then fewer and fewer."""
    first, *others = frames = [*_frames(plate, progress)]
    file = io.BytesIO()
    durations = [_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS]
    first.save(file, "gif", save_all=True, append_images=others, duration=durations, loop=0)
    return file.getvalue()


def _frames(plate: Plate, progress: Progress) -> Iterator[Image.Image]:
    numbers = sorted(
        {
            step.number
            for scene in plate.scenes
            for step in scene.steps
            if step.number <= scene.step(plate.step).number
        }
    )
    if len(numbers) > MOST_FRAMES:
        singly = MOST_FRAMES // 2
        later = np.geomspace(singly + 1, len(numbers), MOST_FRAMES - singly).round().astype(int)
        numbers = numbers[:singly] + [numbers[place - 1] for place in np.unique(later)]
    # The first frame has the longest caption and legend. Its layout serves all, so nothing jumps.
    with _matplotlib:
        figure = draw(replace(plate, step=numbers[0]))
        figure.set_dpi(GIF_DPI)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
    for done, number in enumerate(numbers):
        progress(done / len(numbers))
        file = io.BytesIO()
        with _matplotlib:
            for ax in figure.axes:
                for artist in (*ax.patches, *ax.lines, *ax.collections):
                    artist.remove()
            _paint_all(figure, replace(plate, step=number))
            figure.savefig(file, format="rgba", dpi=GIF_DPI)
        yield Image.frombytes("RGBA", figure.canvas.get_width_height(), file.getvalue()).convert(
            "RGB"
        )


def draw(plate: Plate) -> Figure:
    count, width = len(plate.scenes), plate.width / _CENTIMETRES_PER_INCH
    rows = math.ceil(count / 3) if count != 4 else 2
    columns = math.ceil(count / rows)
    paper = DARK_PAPER if plate.dark and not plate.look.grey else LIGHT_PAPER
    ink = ink_on(paper)
    figure = Figure(layout="compressed", facecolor=paper)
    grid = figure.add_gridspec(rows, columns)
    for place in range(count):
        ax = figure.add_subplot(grid[divmod(place, columns)], facecolor=paper)
        ax.tick_params(colors=ink, labelsize=TEXT_SIZE - 1, length=2)
        ax.spines[:].set(color=ink, linewidth=0.5)
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set(color=ink, size=TEXT_SIZE)
    legend = _paint_all(figure, plate)
    legend_rows = _add_legend(figure, legend, width, ink)
    heading = "\n".join(
        wrapped(words, width, _TITLE_SIZE) for words in (plate.title, plate.note) if words
    )
    if heading:
        as_text(figure.suptitle(heading, color=ink, size=_TITLE_SIZE))
    caption_lines = max(ax.get_title("left").count("\n") + 1 for ax in figure.axes)
    lines = rows * caption_lines + 1.3 * len(heading.splitlines()) + 1.3 * legend_rows
    natural = rows * width / columns + lines * 1.25 * TEXT_SIZE / 72 + 0.1
    figure.set_size_inches(width, plate.height / _CENTIMETRES_PER_INCH if plate.height else natural)
    return figure


def _paint_all(figure: Figure, plate: Plate) -> Legend:
    legend: Legend = {}
    grid = figure.axes[0].get_gridspec()
    assert grid is not None
    inches = plate.width / _CENTIMETRES_PER_INCH / grid.ncols - 0.45
    for ax, scene, heading in zip_longest(figure.axes, plate.scenes, plate.headings):
        step = scene.step(plate.step)
        legend |= paint(ax, scene, step, plate.look)
        add_caption(ax, scene, step, inches, heading)
    return legend


def add_caption(
    ax: Axes, scene: Scene, step: Step, inches: float, heading: str | None = None
) -> None:
    """Name the data, the kernel and the learner, and state the step's figures."""
    name = "" if heading is None or heading in scene.title else heading
    parts = (name, scene.title, scene.caption(step))
    words = "\n".join(wrapped(part, inches, TEXT_SIZE) for part in parts if part)
    as_text(ax.set_title(words, loc="left", size=TEXT_SIZE, color=ax.xaxis.label.get_color()))


def _add_legend(figure: Figure, legend: Legend, inches: float, ink: str) -> int:
    """Put it under the pictures, and return its number of rows."""
    entry_inches = (max(map(display_width, legend)) * 0.5 + 4) * TEXT_SIZE / 72
    rows = math.ceil(len(legend) / max(int(inches / entry_inches), 1))
    box = figure.legend(
        legend.values(),
        legend.keys(),
        loc="outside lower center",
        ncols=math.ceil(len(legend) / rows),
        fontsize=TEXT_SIZE,
        labelcolor=ink,
        frameon=False,
        handletextpad=0.4,
        columnspacing=1.2,
    )
    for text in box.get_texts():
        as_text(text)
    return rows
