"""The `gemviz` command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from threading import current_thread, main_thread

from gemviz.cli import certify, compare, coverage, export, predict, serve
from gemviz.cli.abbreviations import spelt_out
from gemviz.cli.terminal import SPELL_OUT, tell
from gemviz.errors import InputError

_COMMANDS = (certify, predict, coverage, compare, export)
# A shell reports a program that a signal ended by this plus the signal's number.
_SIGNALLED, _SIGPIPE = 128, 13
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def main(arguments: Sequence[str] | None = None) -> int:
    received: list[int] = []
    try:
        with _signals_as_interrupts(received), _checked_output():
            options = _parse(sys.argv[1:] if arguments is None else arguments)
            options.run(options)
    except KeyboardInterrupt:
        return _SIGNALLED + (received[0] if received else signal.SIGINT)
    except BrokenPipeError:
        return _SIGNALLED + _SIGPIPE
    except InputError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("There is not enough memory. Use fewer examples, or smaller settings.")
    except OSError as error:
        return _fail(f"{error.filename or 'Cannot write the output'}: {error.strerror or error}.")
    return 0


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="gemviz",
        description="Explore the Guaranteed Error Machine. With no command, opens the app.",
    )
    serve.add_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in _COMMANDS:
        command.add_parser(commands)
    return parser.parse_args(spelt_out(arguments, list(commands.choices)))


@contextmanager
def _signals_as_interrupts(received: list[int]) -> Iterator[None]:
    """Treat SIGTERM and SIGHUP like Ctrl+C, so that finished work is still written."""

    def interrupt(number: int, _frame: object) -> None:
        received.append(number)
        # A closing terminal sends SIGHUP twice, and the second would cut the writing short.
        if len(received) == 1:
            raise KeyboardInterrupt

    with ExitStack() as restore:
        for number in _ENDING_SIGNALS if current_thread() is main_thread() else ():
            if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup it stays ignored.
                restore.callback(signal.signal, number, signal.signal(number, interrupt))
        yield


@contextmanager
def _checked_output() -> Iterator[None]:
    """Make every failure to write standard output raise in here, and not at exit or never."""
    stream = sys.stdout
    for each in (stream, sys.stderr):
        if isinstance(each, io.TextIOWrapper):
            each.reconfigure(errors=SPELL_OUT)
    if stream is not sys.__stdout__ or stream is None or stream.isatty():
        yield
        return
    # With `python -u` the stream is raw, and takes a short write to a full disk for a whole one.
    buffered = io.BufferedWriter(io.FileIO(os.dup(stream.fileno()), "w"))
    checked = io.TextIOWrapper(buffered, stream.encoding, SPELL_OUT, line_buffering=True)
    with checked, redirect_stdout(checked):
        yield


def _fail(message: str) -> int:
    tell(f"gemviz: {message}")
    return 1
