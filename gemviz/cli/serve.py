"""`gemviz` with no command: open the app."""

import argparse


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, help="the port to listen on (default: 8501 or the next)"
    )
    parser.add_argument(
        "--address",
        default="127.0.0.1",
        help="the address to listen on (default: this machine only); give the machine's "
        "network address to serve a class",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from gemviz.ui.entry import serve

    serve(options.address, options.port, open_browser=not options.no_browser)
