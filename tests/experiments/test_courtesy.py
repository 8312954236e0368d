import threading

import pytest

from gemviz.experiments import courtesy


def answer():
    with courtesy.answering():
        pass


@pytest.fixture(autouse=True)
def endless_patience(monkeypatch):
    for limit in ("_TURN_SECONDS", "_LONGEST_QUEUE_SECONDS", "_LONGEST_PAUSE_SECONDS"):
        monkeypatch.setattr(courtesy, limit, 1000)


@pytest.mark.parametrize("work", [courtesy.give_way, answer])
def test_others_wait_for_an_answer_but_its_own_thread_does_not(work):
    worker = threading.Thread(target=work, daemon=True)
    with courtesy.answering():
        courtesy.give_way()
        worker.start()
        worker.join(0.05)
        assert worker.is_alive()
    worker.join(60)
    assert not worker.is_alive()


def test_nobody_waits_for_an_answer_whose_turn_is_over(monkeypatch):
    monkeypatch.setattr(courtesy, "_TURN_SECONDS", 0.01)
    worker = threading.Thread(target=answer, daemon=True)
    with courtesy.answering():
        worker.start()
        worker.join(60)
        assert not worker.is_alive()
