"""Running a page without a browser."""

import json
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

from gemviz.ui import jobs
from gemviz.ui.state import Visit

APP = Path(__file__).parents[1] / "app.py"
# No browser asks for a job's news here, so a run waits for the work that it starts.
jobs.QUICK_SECONDS = 120


def run_page(route="explore", table=None, **query):
    """`table` stands for the visitor's upload."""
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.session_state["visit"] = Visit(upload=table)
    app.query_params.update({name: str(value) for name, value in query.items()})
    if route != "explore":
        app.switch_page(f"pages/{route}.py")
    app.run()
    assert not app.exception, [(error.value, error.stack_trace[-2:]) for error in app.exception]
    return app


def go(app, route, **query):
    """Move to another page in the same visit: by the menu or, with a `query`, by a link."""
    app.query_params = {name: str(value) for name, value in query.items()}
    app.switch_page(f"pages/{route}.py").run()
    assert not app.exception, [(error.value, error.stack_trace[-2:]) for error in app.exception]
    return app


def address(app):
    """The settings in the address bar."""
    return dict(parse_qsl(parts(app, "address")[0]["query"], keep_blank_values=True))


def parts(app, module):
    """The data given to each browser-side part: "pictures", "chart", "table" or "slider"."""
    payloads = [json.loads(part.proto.bytes) for part in app.get("bidi_component")]
    return [payload["data"] for payload in payloads if payload["module"] == module]


def page_text(app):
    kinds = (app.markdown, app.caption, app.info, app.success, app.warning, app.error)
    texts = [element.value for kind in kinds for element in kind]
    for card in parts(app, "card"):
        texts += map(str, card.get("statement", ())[2:])
    texts += [element.proto.body for element in app.main.get("html")]
    return "\n".join(texts).replace("\\", "").replace("\u2060", "")


def scenes(app):
    """Every picture of regions, as it is sent to the viewer."""
    sent = (part.get("sent") for part in parts(app, "pictures") if part["role"] == "pictures")
    return [scene for show in sent for scene in show["scenes"]]


def shown(app, index=0):
    """The k, N, interval and claim of a picture."""
    scene = scenes(app)[index]
    step = scene["steps"][-1]
    _, _, interval, claim, _ = step["statements"][0]
    return SimpleNamespace(k=step["k"], n=scene["n"], interval=interval, claim=claim)


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception, [error.value for error in app.exception]
    return app
