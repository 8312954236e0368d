"""`gemviz predict`: apply a saved model to a table."""

import argparse
import sys
from collections import Counter
from typing import Any

from gemviz.cli.reading import (
    add_reading_options,
    naming_options,
    reading_options,
    refuse_overwriting,
    say,
)


def add_parser(subparsers: Any) -> None:
    summary = "label the rows of a table with a saved model"
    parser = subparsers.add_parser("predict", help=summary, description=summary.capitalize() + ".")
    parser.add_argument("model", metavar="MODEL", help="from the app or gemviz certify --save")
    parser.add_argument("file", metavar="FILE", help="a table with the model's features, by name")
    parser.add_argument("-o", "--output", metavar="OUT.csv", help="default: standard output")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from gemviz.tabular import load_model, read_table
    from gemviz.tabular.model_file import write_text
    from gemviz.tabular.wording import describe_score

    refuse_overwriting([options.model, options.file], [options.output])
    model = load_model(options.model)
    with naming_options(options):
        predictions = model.predict(read_table(options.file, reading_options(options)))
        score = model.score(predictions)
    if options.output:
        # Excel takes a file without the mark for the local code page.
        write_text(options.output, predictions.to_csv(), "utf-8-sig")
    else:
        sys.stdout.buffer.write(predictions.to_csv().encode())
        sys.stdout.flush()
    counts = Counter(predictions.statuses)
    say("; ".join(f"{status}: {count:,}" for status, count in counts.items()), aside=True)
    for note in predictions.notes:
        say(note, aside=True)
    if score:
        say(describe_score(score, model), aside=True)
