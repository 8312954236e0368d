"""Thirty sessions on one server.

One is a real browser, which uploads a table, edits a point and then runs Figure 4 again and
again. The others speak Streamlit's protocol directly, since 29 more browsers would take up the
machine. Each of those checks that every picture it gets is of its own sample, without edits.
"""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.browser import chromium
from benchmarks.rows import Row, time_taken
from gemviz.data.planar import PLANAR
from tests.browser.driver import App, Server, new_tab

_STUDENTS, _ALONE_CHANGES = 29, 150
_PAUSE_SECONDS = (2.0, 6.0)
_PRIVATE = "teachers-own-class"
_CHANGES = {
    "d": range(1, 61),
    "beta": (1e-6, 1e-4, 0.01, 0.1),
    "kernel": ("linear", "lifted", "polynomial", "rbf", "laplacian", "anisotropic", "periodic"),
    "dataset": tuple(dataset.name for dataset in PLANAR),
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
    assert b'"n":500,"illustrative":false' in page, "no certified picture of this visitor's sample"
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


@dataclass(frozen=True)
class _Lesson:
    alone: list[float]  # seconds a response, before the others join
    together: list[float]
    memory: list[tuple[float, float]]  # seconds elapsed and megabytes, after each Figure 4

    def peak_megabytes(self, minutes: int) -> float:
        return max(megabytes for elapsed, megabytes in self.memory if elapsed < 60 * minutes)


def _teach(minutes: int) -> _Lesson:
    over, memory = threading.Event(), []
    with chromium() as browser, Server() as server, ThreadPoolExecutor(_STUDENTS) as pool:
        teacher, process = App(new_tab(browser), server.url), psutil.Process(server.process.pid)
        _prepare_teacher(teacher)
        over.set()
        alone = _student(server, -1, over, _ALONE_CHANGES)
        over.clear()
        students = [pool.submit(_student, server, seed, over) for seed in range(_STUDENTS)]
        start = time.monotonic()
        try:
            while (elapsed := time.monotonic() - start) < 60 * minutes:
                teacher.type("Seed", len(memory))
                teacher.page.get_by_text("in 400").first.wait_for()
                memory.append((elapsed, process.memory_info().rss / 1e6))
                time.sleep(_PAUSE_SECONDS[0])
        finally:
            over.set()  # or a failure would leave the pool waiting for the students for ever
        together = [seconds for student in students for seconds in student.result()]
        assert teacher.close() == []
    return _Lesson(alone, together, memory)


def classroom() -> Iterator[Row]:
    lesson = _teach(minutes=2)
    responses, studies = len(lesson.together), len(lesson.memory)
    yield time_taken(
        f"Classroom: 95th percentile of {responses} responses, with Figure 4 ×{studies}",
        "One session alone",
        np.percentile(lesson.together, 95),
        np.percentile(lesson.alone, 95),
        5,
    )
    peak = lesson.peak_megabytes(minutes=2)
    yield Row(
        "Classroom: peak memory", "2 GB", peak / 2000, "the limit", f"{peak:.0f} MB", at_most=1
    )


def memory_plateau() -> Iterator[Row]:
    """The caches are still filling after two minutes, so a plateau takes longer to show."""
    lesson = _teach(minutes=8)
    early, late = lesson.peak_megabytes(minutes=4), lesson.peak_megabytes(minutes=8)
    yield Row(
        "Classroom: peak memory in eight minutes",
        "The first four",
        late / early,
        "the memory",
        f"{late:.0f} MB against {early:.0f} MB",
    )
