"""Thirty sessions on one server for two minutes.

One is a real browser, which uploads a table, edits a point and then runs Figure 4 again and
again. The others speak Streamlit's protocol directly, since 29 more browsers would take up the
machine. Each of those checks that every picture it gets is of its own sample, without edits.
"""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.browser import chromium
from benchmarks.rows import Row, time_taken
from gemviz.data.generators import GENERATORS
from tests.browser.driver import App, Server

_STUDENTS, _SECONDS, _ALONE_CHANGES = 29, 120, 150
_PAUSE_SECONDS = (2.0, 6.0)
_PRIVATE = "teachers-own-class"
_CHANGES = {
    "d": range(1, 61),
    "beta": (1e-6, 1e-4, 0.01, 0.1),
    "kernel": ("linear", "lifted", "polynomial", "rbf", "laplacian", "anisotropic", "periodic"),
    "dataset": tuple(GENERATORS),
    "seed": range(1_000_000),
}


def _answer(link: ClientConnection, settings: dict[str, object]) -> float:
    """Seconds from asking for these settings until the whole page has arrived."""
    request = BackMsg()
    request.rerun_script.query_string = urlencode(settings)
    start, page = time.perf_counter(), b""
    link.send(request.SerializeToString())
    while True:
        page += (frame := link.recv(timeout=60, decode=False))
        message = ForwardMsg.FromString(frame)
        element = message.delta.new_element.WhichOneof("type")
        assert element != "exception", message.delta.new_element.exception.message
        if message.HasField("script_finished"):
            break
    seconds = time.perf_counter() - start
    assert b"N = 500, risk" in page, "no certified picture of this visitor's sample"
    assert _PRIVATE.encode() not in page, "another visitor's classes"
    assert b"Your table" not in page, "another visitor's table"
    return seconds


def _student(server: Server, seed: int, over: threading.Event, most: int = 0) -> list[float]:
    """Changes one setting at a time until it is `over` or, without pauses, `most` times."""
    rng, seconds = random.Random(seed), []
    settings: dict[str, object] = {"d": 50}
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as link:
        over.wait(0 if most else rng.uniform(0, _PAUSE_SECONDS[1]))
        _answer(link, settings)
        while len(seconds) < most or not over.wait(rng.uniform(*_PAUSE_SECONDS)):
            name = rng.choice(list(_CHANGES))
            settings[name] = rng.choice(_CHANGES[name])
            seconds.append(_answer(link, settings))
    return seconds


def _prepare_teacher(app: App) -> None:
    rows = [
        f"{x:.3f},{y:.3f},{_PRIVATE}-{x > y}" for x, y in np.random.default_rng(0).random((99, 2))
    ]
    table = {
        "name": "own.csv",
        "mimeType": "text/csv",
        "buffer": "\n".join(["x,y,c", *rows]).encode(),
    }
    app.open("data").page.locator("input[type=file]").first.set_input_files(table)
    app.page.get_by_text("own.csv").first.wait_for()
    app.settle().click("Explore").click("Add").page.mouse.click(*app.on_screen(0, 0))
    assert "Illustrative" in app.settle().text
    app.click("Test the guarantee")


def classroom() -> Iterator[Row]:
    over, memory, studies = threading.Event(), [], 0
    with chromium() as browser, Server() as server, ThreadPoolExecutor(_STUDENTS) as pool:
        teacher, process = App(browser, server.url), psutil.Process(server.process.pid)
        _prepare_teacher(teacher)
        over.set()
        alone = _student(server, -1, over, _ALONE_CHANGES)
        over.clear()
        students = [pool.submit(_student, server, seed, over) for seed in range(_STUDENTS)]
        start = time.monotonic()
        while (elapsed := time.monotonic() - start) < _SECONDS:
            teacher.type("Seed", studies)
            teacher.page.get_by_text("in 400").first.wait_for()
            studies += 1
            memory.append((elapsed, process.memory_info().rss / 1e6))
            time.sleep(_PAUSE_SECONDS[0])
        over.set()
        together = [seconds for student in students for seconds in student.result()]
        assert teacher.close() == []
    yield time_taken(
        f"Classroom: 95th percentile of {len(together)} responses, with Figure 4 ×{studies}",
        "One session alone", np.percentile(together, 95), np.percentile(alone, 95), 5,
    )  # fmt: skip
    halfway = max(megabytes for elapsed, megabytes in memory if elapsed < _SECONDS / 2)
    peak = max(megabytes for _, megabytes in memory)
    measured = f"{halfway:.0f} MB after one minute, {peak:.0f} MB after two"
    yield Row(
        "Classroom: the server's memory", "2 GB", peak / 2000, "the limit", measured, at_most=1
    )
