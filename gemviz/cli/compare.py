"""`gemviz compare`: several kernels or learners on the same many samples, as CSV."""

import argparse

from gemviz.cli import studies
from gemviz.cli.terminal import tell
from gemviz.data.catalogue import GENERATED
from gemviz.data.tables import BUNDLED
from gemviz.errors import InputError
from gemviz.experiments.paired import PairedResults, PairedStudy
from gemviz.experiments.standings import MEASURES


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "compare",
        help="ask whether one kernel or learner really beats another",
        description="Fit every contender on the same many samples. Writes a CSV row for each "
        "sample and contender, and the means, wins and paired differences to standard error.",
    )
    studies.add_number(parser, "--samples", PairedStudy.samples, "samples for every contender")
    studies.add_study_options(parser, [*GENERATED, *BUNDLED])
    parser.add_argument(
        "--measure",
        choices=list(MEASURES),
        help="what picks the winner (default: the bound, with abstentions counted as errors)",
    )
    real = parser.add_argument_group("real data")
    real.add_argument("--features", metavar="3,4", help="column numbers from 1")
    real.add_argument("--standardise", action="store_true", help="scale by rows that are left out")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    study = PairedStudy(
        studies.chosen_dataset(options),
        studies.chosen_contenders(options),
        samples=options.samples,
        n=options.n,
        noise=options.noise,
        seed=options.seed,
        features=_features(options),
        standardise=options.standardise,
    )
    if study.table and options.measure and MEASURES[options.measure].needs_truth:
        raise InputError("Real data have no known true risk. Choose another --measure.")

    def report(results: PairedResults) -> None:
        studies.write_table(results.columns(options.beta, options.measure), options.output)
        tell(str(results.judged(options.beta, options.measure)))

    studies.run_and_report(study, options, lambda trials: report(PairedResults(study, trials)))


def _features(options: argparse.Namespace) -> tuple[int, ...] | None:
    if options.features is None:
        return None
    if options.dataset not in BUNDLED:
        raise InputError("--features applies only to real data.")
    count = len(BUNDLED[options.dataset].features)
    places = {str(column + 1): column for column in range(count)}
    try:
        return tuple(places[number.strip()] for number in options.features.split(","))
    except KeyError:
        raise InputError(f"--features must be numbers from 1 to {count}, such as 1,2.") from None
