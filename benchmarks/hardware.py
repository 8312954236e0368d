"""The machine on which the figures are taken."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import psutil


def _processor() -> str:
    # On Linux, platform.processor() gives no more than the architecture.
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", listing.read_text()) if listing.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def describe_hardware() -> str:
    memory = psutil.virtual_memory().total / 2**30
    packages = ("numpy", "scipy", "scikit-learn", "streamlit")
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB; {platform.system()}, "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{package} {version(package)}" for package in packages)
    )
