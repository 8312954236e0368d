"""Every page and an export draw in WebKit, the engine of Safari."""

import pytest

from gemviz.cli import main
from tests.browser.driver import DRAWN, IDLE

pytestmark = pytest.mark.slow

PAPERS_PICTURE = "2.87% to 13.77% true true"
FAULTS = """[...document.querySelectorAll('.gv-failure:not([hidden]), [data-testid="stException"]')]
    .map((fault) => fault.innerText)"""
# Each page, and something that one of our components draws on it.
PAGES = {
    "compare": ".gv-canvas[data-title]",
    "coverage?trials=20": ".gv-chart svg",
    "bounds": ".gv-chart svg",
    "randomized": ".gv-canvas[data-title]",
    "data": ".gv-address",
    "lessons": ".gv-canvas[data-title]",
    "?view=distances": ".gv-gauge",
}


def test_every_page_draws_on_a_warm_server(webkit, server):
    # Only a warm server sends a page's components so closely that they import a module at once.
    for _ in range(3):
        webkit.open(server.url)
        assert webkit.wait_for(DRAWN) == PAPERS_PICTURE
    for path, drawn in PAGES.items():
        for _ in range(2):
            webkit.open(server.url + path)
            webkit.wait_for(f"!!document.querySelector('{drawn}') && ({IDLE})(true)")
            assert webkit.evaluate(FAULTS) == [], path


def test_an_export_draws_and_replays(webkit, tmp_path):
    assert main(["export", "/", "-o", str(tmp_path / "page.html")]) == 0
    webkit.open((tmp_path / "page.html").as_uri())
    assert webkit.wait_for(DRAWN) == PAPERS_PICTURE
    webkit.click('[aria-label="Step forward"]')
    webkit.wait_for('document.querySelector(".gv-caption").textContent.includes("Ball 1 (")')
    assert webkit.evaluate(FAULTS) == []
