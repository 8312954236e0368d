"""The `gemviz` command."""

import argparse
import sys
from collections.abc import Sequence

from gemviz.cli import certify, coverage, predict, serve
from gemviz.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="gemviz",
        description="Explore the Guaranteed Error Machine. With no command, opens the app.",
    )
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (certify, predict, coverage):
        command.add_parser(commands)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except InputError as error:
        print(f"gemviz: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
