"""Paints scenes live, in any browser. The scripts in web/ know nothing of the page around them.

This module only finds the files that browsers need, so the server can import it before SciPy.
"""

from importlib.resources import files
from pathlib import Path

VIEWER_FOLDER = Path(__file__).with_name("web")


def plotly_script() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))
