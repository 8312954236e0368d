"""`--kernel` and `--set`, for the commands that take a kernel."""

import argparse
from collections.abc import Sequence

from gemviz.errors import InputError
from gemviz.fields import reader
from gemviz.kernels import Kernel
from gemviz.kernels.catalogue import kernel_fields, read_kernel
from gemviz.settings import KERNEL


def add_set_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", dest="kernel_settings",
        help="a setting of the kernel, named as in the app's links, such as weight=0.5",
    )  # fmt: skip


def chosen_kernels(names: Sequence[str], assignments: Sequence[str]) -> list[Kernel]:
    """The kernels `names`, each with those of the NAME=VALUE `assignments` that it uses."""
    texts = {name: value for name, _, value in (text.partition("=") for text in assignments)}
    read = reader(texts)
    known = {field.name for name in names for field in kernel_fields(KERNEL.parse(name), read)}
    if unknown := sorted(set(texts) - known):
        offered = ", ".join(sorted(known)) or "none"
        raise InputError(f"--set {unknown[0]} is not a setting of the kernel. It has: {offered}.")
    return [read_kernel(name, read) for name in names]
