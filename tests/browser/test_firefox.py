"""The app and an exported page draw in Firefox."""

import pytest

from gemviz.cli import main
from tests.browser.driver import DRAWN, Server

pytestmark = pytest.mark.slow


def test_the_app_and_its_export_draw(firefox, tmp_path):
    main(["export", "/", "-o", str(tmp_path / "page.html")])
    with Server() as server:
        for url in (server.url, (tmp_path / "page.html").as_uri()):
            firefox.open(url)
            assert firefox.wait_for(DRAWN) == "2.87% to 13.77% true true"
