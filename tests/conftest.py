import os
import sys

# Test processes run side by side, where threads of linear algebra only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("agg")
_MAIN = sys.modules["__main__"]

# `pytest --hypothesis-profile long` searches afresh, and for much longer.
settings.register_profile("quick", max_examples=20, derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=1500, deadline=None, database=None)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _own_main_module(monkeypatch):
    """Running a page leaves the app as `__main__`, which a spawned worker would then run."""
    monkeypatch.setitem(sys.modules, "__main__", _MAIN)
