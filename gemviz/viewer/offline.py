"""The viewer with its data, as a web page that needs no server and no network."""

import json
import re
from collections.abc import Sequence
from functools import cache
from graphlib import TopologicalSorter
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from gemviz.fields import NumberField
from gemviz.learners.contract import D
from gemviz.scene import Exhibit, Scene
from gemviz.settings import BETA
from gemviz.viewer import VIEWER_FOLDER
from gemviz.viewer.packing import Json, pack_show

PICTURE_HEIGHT = "max(18rem, min(36rem, 100vh - 9rem))"
PRIVATE = (
    "This file holds rows of your table: two columns and the label. Share it as you would those."
)

_IMPORT = re.compile(r'^import .* from "\./(.*)";$', re.MULTILINE)


def exhibit_page(exhibit: Exhibit, title: str = "") -> str:
    """Its sliders offer the values of d and β that the scenes hold."""
    scenes = exhibit.scenes(every_step=True)
    offers = {"d": _slider(D, _held_limits(scenes)), "beta": _slider(BETA, _held_betas(scenes))}
    sliders = {name: offer for name, offer in offers.items() if len(offer["stops"]) > 1}
    names = zip(exhibit.headings or [""], scenes, strict=False)
    notes = [f"{name}: {scene.title}" if name else scene.title for name, scene in names]
    heading = title or (notes.pop() if len(scenes) == 1 else exhibit.data_title)
    notes += filter(None, [exhibit.note, PRIVATE if exhibit.private else ""])
    return web_page(
        heading,
        "viewer.js",
        pack_show(exhibit, scenes, PICTURE_HEIGHT) | {"sliders": sliders},
        after="".join(f'<p class="note">{escape(note)}</p>' for note in notes),
    )


def web_page(
    title: str,
    module: str | None = None,
    data: Json | None = None,
    *,
    before: str = "",
    after: str = "",
) -> str:
    """A page whose content is made by `module`'s `mount(data)`, between two pieces of markup."""
    payload = {"modules": _modules() if module else [], "module": module, "data": data}
    text = json.dumps(payload, separators=(",", ":"), allow_nan=False, ensure_ascii=False)
    return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        style=(VIEWER_FOLDER / "viewer.css").read_text(encoding="utf-8"),
        payload=text.replace("<", "\\u003c"),
        before=before,
        after=after,
    )


@cache
def _modules() -> list[tuple[str, str]]:
    """Each module's name and source, after those that it imports."""
    sources = {path.name: path.read_text("utf-8") for path in sorted(VIEWER_FOLDER.glob("*.js"))}
    imports = {name: _IMPORT.findall(source) for name, source in sources.items()}
    return [(name, sources[name]) for name in TopologicalSorter(imports).static_order()]


def _held_limits(scenes: Sequence[Scene]) -> list[int]:
    """The values of d that every scene holds, up to the first at which nothing changes any more."""
    stepwise = [scene for scene in scenes if scene.d is not None]
    if not stepwise:
        return []
    own = {scene.d for scene in stepwise if scene.d}
    end = max(scene.last_step or D.high for scene in stepwise)
    furthest = max(*own, next(stop for stop in (*D.stops, end) if stop >= end))

    def is_held(d: int, scene: Scene) -> bool:
        return any(step.number == min(d, scene.last_step or d) for step in scene.steps)

    offered = sorted(d for d in {*D.stops, *own} if d <= furthest)
    return [d for d in offered if all(is_held(d, scene) for scene in stepwise)]


def _held_betas(scenes: Sequence[Scene]) -> list[float]:
    held = [set(scene.steps[0].statements) for scene in scenes if scene.beta is not None]
    return sorted(set.intersection(*held)) if held else []


def _slider(field: NumberField[Any], values: Sequence[float]) -> Json:
    stops = [{"value": value, "text": field.show(value)} for value in values]
    return {"label": field.label, "help": field.help, "stops": stops}
