"""The one way to run long work, on a page of its own."""

import subprocess
import sys
import threading
import time

import pytest
from streamlit.testing.v1 import AppTest

from gemviz.errors import InputError
from gemviz.ui import jobs


def script():
    import streamlit as st

    from gemviz.ui import jobs

    given = st.session_state["given"]
    job = jobs.series("test", label="Squares", **given)
    jobs.show(job)
    st.toggle("Another control")
    st.session_state["job"] = job


class Squares:
    """Each step waits for a permit, and reports progress meanwhile."""

    def __init__(self, permits=0):
        self.permits, self.finished = threading.Semaphore(permits), []

    def __call__(self, number, progress):
        while not self.permits.acquire(timeout=0.002):
            progress(0.5)
        self.finished.append(number)
        return number**2


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0)
    apps = []

    def start_page(step, **given):
        apps.append(app := AppTest.from_function(script, default_timeout=30))
        app.session_state["given"] = {"step": step, "key": step, "count": 4} | given
        return app.run()

    yield start_page
    for app in apps:
        app.session_state["job"].stop()


def until(app, condition):
    deadline = time.monotonic() + 20
    while not condition(job := app.run().session_state["job"]):
        assert time.monotonic() < deadline
    return job


def test_work_survives_other_controls_and_goes_on_after_a_stop(start):
    step = Squares(permits=2)
    app = start(step)
    # The share is live, so it may be ahead of the results of this run.
    until(app, lambda job: job.share == 2.5 / 4 and job.results == [0, 1])
    assert app.toggle[0].set_value(True).run().session_state["job"].running

    job = app.button("stop-test").click().run().session_state["job"]
    assert (job.running, job.stopped, job.results) == (False, True, [0, 1])
    assert app.button("start-test").label == "Continue"
    app.button("start-test").click().run()
    step.permits.release(2)
    assert until(app, lambda job: job.done).results == [0, 1, 4, 9]
    assert step.finished == [0, 1, 2, 3]
    assert not app.button


def test_a_larger_count_keeps_the_results_and_a_new_key_drops_them(start):
    step = Squares(permits=99)
    app = start(step)
    until(app, lambda job: job.done)
    app.session_state["given"]["count"] = 5
    until(app, lambda job: job.done)
    assert step.finished == [0, 1, 2, 3, 4]
    app.session_state["given"] |= {"key": "other", "start": False}
    assert app.run().session_state["job"].results == []
    assert app.button("start-test").label == "Run"


def test_shared_work_is_done_once_and_outlasts_one_visitors_stop(start):
    step = Squares()
    first, second = start(step, shared=True), start(step, shared=True)
    first.button("stop-test").click().run()
    step.permits.release(4)
    assert until(second, lambda job: job.done).results == [0, 1, 4, 9]
    assert step.finished == [0, 1, 2, 3]
    assert first.run().session_state["job"].results == []


def test_a_refusal_is_shown_beside_the_results_so_far(start):
    def step(number, _):
        if number == 1:
            raise InputError("No second step")
        return number

    app = start(step)
    assert until(app, lambda job: job.error).results == [0]
    assert app.error[0].value == "No second step"


def test_endless_work_does_not_keep_the_server_from_closing():
    code = """
import threading
from gemviz.ui.worker import LONG_STEPS, Worker
begun = threading.Event()
def step(_, progress):
    while True:
        begun.set()
        progress(0.5)
request = Worker(step, LONG_STEPS).request(1)
begun.wait()
"""
    assert subprocess.run([sys.executable, "-c", code], timeout=60, check=False).returncode == 0
