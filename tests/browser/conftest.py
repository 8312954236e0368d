import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser import firefox as firefox_driver
from tests.browser import webkit as webkit_driver
from tests.browser.driver import App, Server, find_chromium, new_tab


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
def firefox(tmp_path):
    if firefox_driver.PROGRAM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox on PATH.")
    with firefox_driver.launch(tmp_path) as running:
        yield running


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


@pytest.fixture(scope="session")
def idle_tabs(browser):
    """Tabs to use again. Fetching and compiling the app's scripts is most of a new tab's work."""
    return []


@pytest.fixture
def visit(browser, server, idle_tabs):
    """Opens a path as a new visitor. No visit may end in a traceback or an outside request."""
    reusable, others = [], []

    def open_path(path="", *, at=server, touch=False, **options):
        reuse = at is server and not touch
        tab = idle_tabs.pop() if reuse and idle_tabs else new_tab(browser, touch)
        app = App(tab, at.url, **options)
        (reusable if reuse else others).append(app)
        return app.open(path)

    yield open_path
    faults = [fault for app in others for fault in app.close()]
    for app in reversed(reusable):
        faults += app.leave()
        idle_tabs.append(app.page)
    assert faults == []
