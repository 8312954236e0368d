"""`gemviz predict`: apply a saved model to a table."""

import argparse
import sys
from typing import Any

from gemviz.cli.reading import add_reading_options, naming_options, reading_options
from gemviz.cli.terminal import progress_line, say, warn
from gemviz.files import check_outputs, write_file


def add_parser(subparsers: Any) -> None:
    summary = "label the rows of a table with a saved model"
    parser = subparsers.add_parser("predict", help=summary, description=summary.capitalize() + ".")
    parser.add_argument("model", metavar="MODEL", help="from the app or gemviz certify --save")
    parser.add_argument("file", metavar="FILE", help="a table with the model's features, by name")
    parser.add_argument("-o", "--output", metavar="OUT.csv", help="default: standard output")
    # The model decides the columns' types.
    add_reading_options(parser, without=("as_text", "not_missing", "keep_case"))
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from gemviz.tabular import load_model, read_table
    from gemviz.tabular.describing.wording import (
        describe_predictions,
        describe_score,
        score_cautions,
    )

    check_outputs([options.model, options.file], [options.output])
    model = load_model(options.model)
    with naming_options(options):
        with progress_line("Reading") as progress:
            table = read_table(options.file, reading_options(options), progress)
        with progress_line("Predicting") as progress:
            predictions = model.predict(table, progress)
        score = model.score(predictions)
    if options.output:
        # Excel takes a file without the mark for the local code page.
        write_file(options.output, predictions.to_csv(), "utf-8-sig")
    else:
        sys.stdout.buffer.write(predictions.to_csv().encode())
        sys.stdout.flush()
    certified = f"{model.statement} {model.certificate.abstention_claim}"
    for sentence in (certified, *model.provenance.answers):
        say(sentence, aside=True)
    warn(model.provenance.doubts, aside=True)
    for sentence in (describe_predictions(predictions), *predictions.notes):
        say(sentence, aside=True)
    if score:
        say(describe_score(score), aside=True)
    warn(score_cautions(score, model) if score else predictions.cautions, aside=True)
