"""Starting the app from the `gemviz` command."""

from pathlib import Path

from streamlit.web.cli import main as streamlit


def _entry_point() -> Path:
    """The copy inside an installed package or, in a checkout, the original."""
    package = Path(__file__).parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def serve(address: str, port: int | None, *, open_browser: bool) -> None:
    options = [f"--server.address={address}", f"--server.headless={not open_browser}"]
    if port is not None:
        options.append(f"--server.port={port}")
    if address in ("0.0.0.0", "::"):
        # Otherwise Streamlit asks a web service for this machine's public address.
        options.append("--browser.serverAddress=localhost")
    streamlit(["run", str(_entry_point()), *options], prog_name="gemviz")
