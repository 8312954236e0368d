"""An exhibit as a file."""

from dataclasses import replace

from gemviz.errors import InputError
from gemviz.fields import ChoiceField, NumberField, Reader, TextField
from gemviz.progress import Progress, quietly
from gemviz.scene import Exhibit
from gemviz.viewer.offline import exhibit_page

_LONGEST_TITLE = 200


def _check_title(text: str) -> None:
    if len(text) > _LONGEST_TITLE:
        raise InputError(f"A title has at most {_LONGEST_TITLE} characters.")


FORMAT = ChoiceField(
    name="format",
    label="Format",
    help="A web page works offline and keeps zoom, replay, d and β. SVG and PDF are vectors. "
    "A GIF plays the replay.",
    default="html",
    options={"html": "Web page", "svg": "SVG", "pdf": "PDF", "png": "PNG", "gif": "GIF"},
)
TITLE = TextField("title", "Title", "Goes above the pictures.", "", _check_title)
WIDTH = NumberField("width", "Width, cm", "Type keeps its size on paper.", 14.0, 6.0, 50.0)
HEIGHT = NumberField("height", "Height, cm", "0 makes the pictures square.", 0.0, 0.0, 50.0)


def exhibit_file(exhibit: Exhibit, kind: str, read: Reader, progress: Progress = quietly) -> bytes:
    """`kind` is one of FORMAT's. `read` gives the title and the size."""
    if kind == "html":
        return exhibit_page(replace(exhibit, step=exhibit.step or 0), read(TITLE)).encode()
    # Importing Matplotlib takes half a second, which the first picture should not wait for.
    from gemviz.plotting.figure import Plate, figure_file, replay_gif

    plate = Plate(
        scenes=exhibit.scenes(every_step=kind == "gif"),
        headings=exhibit.headings,
        look=exhibit.look,
        step=None if kind == "gif" else exhibit.step or None,
        title=read(TITLE),
        note=exhibit.note,
        width=read(WIDTH),
        height=read(HEIGHT) and max(read(HEIGHT), WIDTH.low),
    )
    return replay_gif(plate, progress) if kind == "gif" else figure_file(plate, kind)
