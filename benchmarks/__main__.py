"""Run the benchmarks and print their ratios as a Markdown table."""

import argparse

from benchmarks.hardware import describe_hardware
from benchmarks.registry import BENCHMARKS
from benchmarks.rows import HEADER


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    print(f"Hardware: {describe_hardware()}.\n\n{HEADER}")
    for name in names:
        for row in BENCHMARKS[name]():
            print(row.markdown(), flush=True)


if __name__ == "__main__":
    main()
