import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import webkit as webkit_driver
from tests.browser.driver import App, Server, find_chromium


@pytest.fixture(scope="session")
def browser():
    path = find_chromium()
    if path is None:
        reason = "No Chromium or Chrome on PATH; set CHROMIUM to a browser's path."
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--enable-unsafe-swiftshader"]
        )
        yield browser
        browser.close()


@pytest.fixture
def webkit():
    if not webkit_driver.is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No WebKitWebDriver or no Xvfb.")
    with webkit_driver.launch() as running:
        yield running


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor. No visit may end in a traceback or an outside request."""
    apps = []

    def open_path(path="", *, at=server, **options):
        apps.append(App(browser, at.url, **options))
        return apps[-1].open(path)

    yield open_path
    faults = [fault for app in apps for fault in app.close()]
    assert faults == []
