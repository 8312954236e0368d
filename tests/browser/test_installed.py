"""The package as users install it, run from a folder that knows nothing of the checkout."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

from gemviz.ui import TITLES
from tests.browser.driver import ROOT, Server


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(params=["folder", "wheel", "git"])
def source(request, tmp_path):
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        return next(tmp_path.glob("*.whl"))
    if request.param == "git":
        if not (shutil.which("git") and (ROOT / ".git").exists()):
            pytest.skip("This is not a git checkout.")
        return f"git+{ROOT.as_uri()}"
    return ROOT


def test_the_library_the_command_and_every_page(source, tmp_path, monkeypatch, visit):
    target, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source)
    monkeypatch.setenv("PYTHONPATH", str(target))
    found = "from gemviz import GEMClassifier as G; import inspect; print(inspect.getfile(G))"
    assert run(sys.executable, "-c", found, cwd=elsewhere).startswith(str(target))
    command = shutil.which("gemviz", path=os.fspath(target / "bin"))
    with Server([command, "--no-browser", "--port"], cwd=elsewhere) as server:
        # Explore comes last, so that the server's very first visit is by a deep link.
        app = None
        # pip makes a wheel of any source, so every page is tried from one of them.
        routes = TITLES if str(source).endswith(".whl") else ["explore"]
        for route in reversed(routes):
            path = "" if route == "explore" else route
            app = app.open(path) if app else visit(path, at=server)
            assert app.page.title() == f"{TITLES[route]} · gemviz"
            assert set(TITLES.values()) <= set(app.page.locator("header a").all_inner_texts())
        assert "2.87% to 13.77%" in app.text
        sockets = psutil.Process(server.process.pid).net_connections()
        addresses = {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end}
        assert addresses == {"127.0.0.1"}
