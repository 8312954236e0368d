"""The options of `gemviz certify`. They need none of the libraries that the work does."""

import argparse
from typing import Any

from gemviz.cli.learner_options import add_learner_options
from gemviz.cli.reading import add_reading_options, comma_list
from gemviz.learners.catalogue import LEARNERS
from gemviz.settings import KERNEL


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "certify",
        usage="%(prog)s FILE [options]",
        help="learn a classifier from a table, and certify its error rate",
        description="Learn a classifier from a table, and certify its error rate. "
        "For the tightest bound, use --learner best.",
    )
    parser.add_argument("file", metavar="FILE", help="text, a workbook, Parquet, ARFF or LIBSVM")
    _add_columns(parser)
    _add_learner(parser)
    _add_certificate(parser)
    _add_answers(parser)
    _add_outputs(parser)
    _add_reading(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    from gemviz.cli.certifying import certify

    certify(options)


def _add_columns(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns", "Each is a name, or a number from 1.").add_argument
    add("--label", metavar="COLUMN", help="what to predict (default: the last column)")
    add("--features", type=comma_list, metavar="A,B", help="default: the others, less any IDs")
    add("--group", metavar="COLUMN", help="certify one random row of each subject in this column")
    add("--one-class", metavar="CLASS", help="predict this class against the rest")
    add("--threshold", type=float, metavar="X", help="predict whether the label is at least X")


def _add_learner(parser: argparse.ArgumentParser) -> None:
    add = add_learner_options(parser, d=None, names=(*LEARNERS, "best")).add_argument
    kernels = ", ".join(KERNEL.options)
    add("--kernel", default=KERNEL.default, metavar="K", help=f"{kernels} (default: %(default)s)")
    add("--standardise", "--standardize", action="store_true", help="scale on set-aside rows")
    add(
        "--try",
        type=comma_list,
        dest="trials",
        metavar="K1,K2",
        help="try kernels on the set-aside rows, then certify the best",
    )


def _add_certificate(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the certificate")
    either = group.add_mutually_exclusive_group().add_argument
    either("--confidence", metavar="PERCENT", help="such as 95 (default: 99.99)")
    either("--beta", metavar="B", help="1 - confidence (default: 1e-4)")
    add = group.add_argument
    add("--set-aside", type=float, default=0, metavar="PERCENT", help="rows to keep out of N")
    add("--seed", type=int, default=0, help="for every random draw (default: 0)")
    add("--dry-run", action="store_true", help="show the plan and any trials; certify nothing")


def _add_answers(parser: argparse.ArgumentParser) -> None:
    about = "A table with evidence against its certificate gets a question, which names these."
    add = parser.add_argument_group("answers", about).add_argument
    add("--assume-independent", action="store_true", help="vouch for rows that look dependent")
    add("--one-per-clump", action="store_true", help="use one row of each clump of near-copies")
    add("--one-per-run", type=int, metavar="N", help="use one row of each run of N")
    add("--keep-copies", action="store_true", help="vouch for rows that look like copies")
    add("--id", type=comma_list, default=(), metavar="A,B", help="these are IDs: leave them out")
    add("--not-id", type=comma_list, default=(), metavar="A,B", help="these are measurements")
    add("--unlabelled", choices=("drop", "class"), help="what becomes of rows with no label")


def _add_outputs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("further results").add_argument
    add("--test", metavar="FILE", help="score the classifier on a second table")
    add("--test-sheet", metavar="NAME", help="the sheet of --test or, without it, of FILE")
    add("--save", metavar="MODEL.json", help="write the model, for gemviz predict")
    add("--save-rows", metavar="ROWS.csv", help="write what became of every row")
    add("--report", metavar="REPORT.html", help="write a one-file report")
    add("--report-rows", action="store_true", help="append the model's own rows to the report")
    add("--json", action="store_true", help="print the result as JSON")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = add_reading_options(parser).add_argument
    add("--as-text", type=comma_list, default=(), metavar="A,B", help="read numbers as categories")
    add(
        "--not-missing",
        action="append",
        default=[],
        metavar="TEXT",
        help="a text such as NA that is a category; may be repeated",
    )
    add("--keep-case", action="store_true", help="treat AA and Aa as different categories")
