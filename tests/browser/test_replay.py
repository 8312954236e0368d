import numpy as np
import pytest

from tests.browser.expected import fitted, paper_sample

SAMPLE = paper_sample()


def caption(app):
    return app.page.locator(".gv-caption").inner_text()


def test_steps_follow_the_construction_without_the_server(visit):
    app = visit()
    sent = app.messages_sent
    centres = [SAMPLE.points[0], *SAMPLE.X[fitted(SAMPLE.points, SAMPLE.labels).compression_]]
    left = SAMPLE.X
    for ball in range(4):
        app.click("Step forward")
        centre, blocker = centres[ball : ball + 2]
        inside = np.square(left - centre).sum(axis=1) < np.square(blocker - centre).sum()
        left = left[~inside]
        assert caption(app).startswith(f"Ball {ball + 1} of 36")
        assert f"removes {inside.sum()} example" in caption(app)
        assert caption(app).endswith(f"; {len(left)} left.")
        ends = app.page.locator(".gv-canvas").evaluate(
            "({canvas}) => ['x', 'y'].map((axis) => canvas.traces.at(-1)[axis])"
        )
        assert np.transpose(ends) == pytest.approx(np.array([centre, blocker]))
    assert caption(app.click("Step back")).startswith("Ball 3 of 36")
    app.page.get_by_role("slider", name="Step of the construction").fill("35")
    assert "infinite" in caption(app)
    assert app.messages_sent == sent


def test_play_pause_and_scrub_from_the_keyboard(visit):
    app = visit()
    app.page.get_by_role("button", name="Replay the construction").press("Enter")
    app.page.get_by_text("Ball 2 of 36").wait_for()
    app.page.keyboard.press("Space")
    paused = caption(app)
    app.page.wait_for_timeout(1500)
    assert caption(app) == paused
    for key in ("Tab", "Tab", "Tab", "Home", "ArrowRight", "ArrowRight"):
        app.page.keyboard.press(key)
    assert caption(app).startswith("Ball 3 of 36")
    app.page.keyboard.press("End")
    assert caption(app).startswith("Finished: 36 balls")
