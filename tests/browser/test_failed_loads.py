"""A component that fails to load leaves a message, and never a blank."""

import pytest
from playwright.sync_api import expect

from gemviz.cli import main
from tests.browser.driver import App, new_tab

pytestmark = pytest.mark.slow

THROWS = "export default () => { throw new Error('<b>no canvas</b>'); };"


@pytest.mark.parametrize(
    ("path", "file", "replacement", "cause"),
    [
        ("", "viewer.js", None, "viewer.js"),
        ("", "viewer.css", None, "viewer.css"),
        ("bounds", "plotly.min.js", None, "plotly.min.js"),
        ("", "slider.js", THROWS, "<b>no canvas</b>"),
    ],
    ids=["module", "style", "library", "exception"],
)
def test_the_app_names_what_failed(browser, server, path, file, replacement, cause):
    def answer(route):
        if replacement:
            route.fulfill(body=replacement, content_type="text/javascript")
        else:
            route.abort()

    app = App(new_tab(browser), server.url)
    app.page.route(f"**/{file}", answer)
    app.page.goto(server.url + path)
    message = app.page.get_by_role("alert").filter(has_text="failed to load")
    expect(message).to_contain_text(cause, timeout=60_000)
    expect(message).to_be_in_viewport(ratio=1)
    app.close()


def test_an_export_says_that_it_failed(browser, tmp_path):
    file = tmp_path / "page.html"
    assert main(["export", "/", "-o", str(file)]) == 0
    # As in a browser that is too old to read the viewer.
    file.write_text(file.read_text("utf-8").replace("export class", "export klass"), "utf-8")
    page = browser.new_page()
    page.goto(file.as_uri())
    expect(page.get_by_role("alert")).to_contain_text("failed to load")
    page.close()
