"""The page with no server, against an exported page, bare Pyodide and the app."""

import io
import tarfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks.browser import PICTURE, chromium, seconds_to_repaint
from benchmarks.rows import Row, time_taken
from gemviz.cli import main
from gemviz.live.runtime import PYODIDE, WHEELS, fetch
from tests.browser.driver import App, LivePage, Server, new_tab, static_server

_ROUNDS = 7
_KERNELS = ("Lifted", "Polynomial", "Laplacian (L1)", "Anisotropic")
_BARE_WORKER = """
import { loadPyodide } from "./package/pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await wheel, "zip");
pyodide.runPython("import numpy");
postMessage("");
"""
_BARE_PAGE = """<script>
new Worker("bare.js", { type: "module" }).onmessage = () => (document.body.className = "ready");
</script><body>"""
_WATCH = """new MutationObserver((_, observer) => {
    if (!document.querySelector('%s')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => (window.lap = performance.now())));
}).observe(document, { subtree: true, childList: true, attributes: true });"""
_DRAWN = ".gv-canvas[data-title]"
_STARTS = {
    "picture": ("explore.html", _DRAWN),
    "export": ("export.html", _DRAWN),
    "live": ("explore.html", ".gv-live[data-live]"),
    "bare": ("bare.html", "body.ready"),
}


def _build(folder: Path) -> None:
    assert main(["course", "-o", str(folder), "--live"]) == 0
    assert main(["export", "/", "-o", str(folder / "export.html")]) == 0
    with tarfile.open(fileobj=io.BytesIO(fetch(PYODIDE))) as archive:
        archive.extractall(folder, filter="data")
    (folder / "numpy.whl").write_bytes(fetch(WHEELS[0]))
    (folder / "bare.js").write_text(_BARE_WORKER)
    (folder / "bare.html").write_text(_BARE_PAGE)


def _seconds_until(browser: Browser, url: str, selector: str) -> float:
    page = new_tab(browser)
    page.add_init_script(_WATCH % selector)
    page.goto(url)
    seconds = page.wait_for_function("window.lap", polling=100).json_value() / 1000
    page.context.close()
    return float(seconds)


def _changes(app: App, turn: int) -> Iterator[tuple[str, Callable[[], object]]]:
    app.click("Add")
    seed = app.fill("Seed", 1000 * turn + 1)
    yield "Seed", lambda: seed.press("Enter")
    pixel = app.on_screen(0.5, 0.5)
    yield "An edit", lambda: app.page.mouse.click(*pixel)
    app.click("Undo")
    menu, kernel = app.page.get_by_role("combobox", name="Kernel"), _KERNELS[turn % len(_KERNELS)]
    if isinstance(app, LivePage):
        # Choosing in the browser's own menu sends the page no key, so one starts the clock.
        choose = """(menu, title) => {
            menu.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true }));
            menu.selectedIndex = [...menu.options].findIndex(({ text }) => text === title);
            menu.dispatchEvent(new Event("change"));
        }"""
        yield "Kernel", lambda: menu.evaluate(choose, kernel)
    else:
        menu.click()
        yield "Kernel", app.page.get_by_role("option", name=kernel, exact=True).click


def live_page() -> Iterator[Row]:
    times: dict[object, list[float]] = defaultdict(list)
    with TemporaryDirectory() as name, chromium() as browser:
        _build(folder := Path(name))
        files = [folder / "explore.html", *(folder / "runtime").iterdir()]
        size = sum(path.stat().st_size for path in files) / 1e6
        with static_server(folder) as site, Server() as server:
            for _ in range(_ROUNDS):
                for start, (page, selector) in _STARTS.items():
                    times[start].append(_seconds_until(browser, site.url + page, selector))
            live = LivePage(new_tab(browser), site.url + "explore.html")
            app = App(new_tab(browser), server.url)
            for turn in range(_ROUNDS):
                for each in (live, app):
                    for change, act in _changes(each.open(f"?seed={1000 * turn}"), turn):
                        times[change, each].append(seconds_to_repaint(each.page, PICTURE, act))
                        each.settle().with_every_step()
    seconds = {name: median(values) for name, values in times.items()}
    first = f"First picture of the live page ({size:.1f} MB in all)"
    yield time_taken(first, "The exported page's", seconds["picture"], seconds["export"], 1.5)
    yield time_taken("Live", "Pyodide and NumPy alone", seconds["live"], seconds["bare"], 1.3)
    for change in ("Kernel", "Seed", "An edit"):
        yield time_taken(change, "The app", seconds[change, live], seconds[change, app], 1)
