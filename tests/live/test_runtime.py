"""Fetching, with stand-ins for npm and Node that reach no network."""

from hashlib import sha256

import pytest

from gemviz.cli import main
from gemviz.live import runtime


@pytest.fixture
def install(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(runtime, "user_cache_path", lambda _: tmp_path / "cache")

    def add(**scripts):
        for name, script in scripts.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / "bin" / name).chmod(0o755)

    return add


@pytest.mark.parametrize(
    ("programs", "message"),
    [
        ({}, "needs node"),
        ({"node": ""}, "needs npm"),
        (
            {"node": "", "npm": "echo ENOTFOUND >&2; exit 1"},
            "Is there a network? It said: ENOTFOUND",
        ),
        ({"node": "", "npm": "echo other > pyodide.tgz"}, "wrong checksum"),
    ],
)
def test_a_failure_is_named_and_leaves_the_folder_as_it_was(
    install, tmp_path, capsys, programs, message
):
    install(**programs)
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "index.html").write_text("mine")
    for folder in ("old", "new"):
        assert main(["course", "-o", str(tmp_path / folder), "--live"]) == 1
        assert message in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "old").iterdir()] == ["mine"]
    assert not (tmp_path / "new").exists()


def test_it_fetches_once_and_again_if_the_cache_is_damaged(install, tmp_path, monkeypatch):
    package = runtime.Package("pyodide", "1", sha256(b"whole\n").hexdigest())
    monkeypatch.setattr(runtime, "PYODIDE", package)
    install(npm=f"echo whole > a.tgz; echo >> '{tmp_path}/calls'")
    assert runtime.fetch(package) == runtime.fetch(package) == b"whole\n"
    assert (tmp_path / "calls").read_text() == "\n"
    (tmp_path / "cache" / "pyodide-1").write_text("who")
    assert runtime.fetch(package) == b"whole\n"
