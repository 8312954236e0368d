"""The `gemviz` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

from gemviz.cli import serve
from gemviz.errors import InputError

_COMMANDS = ("certify", "predict", "coverage")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="gemviz",
        description="Explore the Guaranteed Error Machine. With no command, opens the app.",
    )
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in _COMMANDS:
        if find_spec(f"gemviz.cli.{name}"):
            import_module(f"gemviz.cli.{name}").add_parser(commands)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except InputError as error:
        print(f"gemviz: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
