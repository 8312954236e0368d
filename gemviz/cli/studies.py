"""What `gemviz coverage` and `gemviz compare` share: their options, and running the trials."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from gemviz.bounds.arguments import probabilities
from gemviz.cli.learner_options import add_learner_options, chosen_learners
from gemviz.cli.terminal import on_terminal, tell
from gemviz.data.catalogue import DatasetLike
from gemviz.data.planar import RULE
from gemviz.errors import InputError
from gemviz.experiments.contenders import (
    COMPARED,
    NAME,
    Contender,
    field_at,
    named,
    read_contender,
    reader_at,
)
from gemviz.experiments.engine import Columns, Series, Trial, run_trials
from gemviz.fields import Field, T, reader
from gemviz.files import check_outputs, write_file
from gemviz.kernels.rule import Rule
from gemviz.learners.catalogue import ALGORITHM
from gemviz.settings import BETA, DATASET, KERNEL, NOISE, SEED, N
from gemviz.spreadsheet import to_csv

# Beyond this the system may end the process for want of memory, with no message.
_MOST_EXAMPLES = 10_000_000


def add_study_options(parser: argparse.ArgumentParser, datasets: list[str]) -> None:
    parser.add_argument(
        "--dataset", metavar="NAME", help=f"{', '.join(datasets)} (default: {DATASET.default})"
    )
    parser.add_argument("--rule", help=f'class B lies where this holds, such as "{RULE.default}"')
    for flag, field in (("-n", N), ("--noise", NOISE), ("--beta", BETA), ("--seed", SEED)):
        # A link's limits keep a server quick. A shell's are far wider.
        add_number(parser, flag, field.default, field.label)
    parser.add_argument(
        "--kernels",
        default=COMPARED.spell(COMPARED.default),
        help="names, separated by commas; one may come twice. --set formula.2=…, name.2=… or "
        "algorithm.2=svm applies to the second alone (default: %(default)s)",
    )
    add_learner_options(parser)
    add_number(parser, "--jobs", 1, "worker processes, or -1 for one a core")
    parser.add_argument("--dask", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )


def add_number(parser: argparse.ArgumentParser, flag: str, default: Any, meaning: str) -> None:
    parser.add_argument(
        flag, type=type(default), default=default, help=f"{meaning} (default: %(default)s)"
    )


def chosen_dataset(options: argparse.Namespace) -> DatasetLike:
    if options.rule is None and options.dataset != RULE.name:
        return str(options.dataset or DATASET.default)
    if options.dataset not in (None, RULE.name):
        raise InputError("Give either --dataset or --rule, not both.")
    return Rule(RULE.default if options.rule is None else options.rule)


def chosen_contenders(options: argparse.Namespace) -> tuple[Contender, ...]:
    """Each of --kernels with the chosen learner, and any settings for its place in the list."""
    bare = argparse.Namespace(**vars(options) | {"kernel_settings": []})
    (shared,) = chosen_learners(bare, [KERNEL.default])
    given = dict(text.partition("=")[::2] for text in options.kernel_settings)
    from_options = {field.name: getattr(shared, field.name) for field in shared.settings}
    from_options[ALGORITHM.name] = shared.name
    known: set[str] = set()

    def read(field: Field[T], /) -> T:
        known.add(field.name)
        return reader(given)(replace(field, default=from_options.get(field.name, field.default)))

    kernels = [KERNEL.parse(name.strip()) for name in options.kernels.split(",")]
    places = range(1, len(kernels) + 1)
    learners = [read_contender(kernels[place - 1], reader_at(place, read)) for place in places]
    names = [read(field_at(place, NAME, read)) for place in places]
    if unknown := sorted(given.keys() - known):
        offered = ", ".join(sorted({name.partition(".")[0] for name in known}))
        raise InputError(f"--set {unknown[0]} is not a setting here. These are: {offered}.")
    return named(learners, names)


def run_and_report(
    study: Series, options: argparse.Namespace, report: Callable[[tuple[Trial, ...]], None]
) -> None:
    """Report the trials that finish, even after Ctrl+C, a signal or a trial that fails."""
    probabilities("--beta", options.beta)
    if options.n > _MOST_EXAMPLES:
        raise InputError(f"-n must be at most {_MOST_EXAMPLES:,}, so that a sample fits in memory.")
    if options.jobs == 0:
        raise InputError("--jobs must be 1 or more, or -1 for one worker a core.")
    check_outputs([], [options.output])
    trials: list[Trial] = []
    try:
        with _workers(options) as n_jobs:
            for trial in run_trials(study, n_jobs):
                trials.append(trial)
                if on_terminal():
                    tell(f"{len(trials):,} of {study.total:,} trials", end="\r")
    except KeyboardInterrupt:
        tell(f"Stopped after {len(trials):,} of {study.total:,} trials.")
        raise
    finally:
        if len(trials) >= len(study.lineup):
            report(tuple(trials))


@contextmanager
def _workers(options: argparse.Namespace) -> Iterator[int]:
    if options.dask is None:
        yield options.jobs
        return
    from joblib import parallel_config

    try:
        from distributed import Client

        client = Client(options.dask)  # type: ignore[no-untyped-call]
    except (ImportError, OSError, ValueError) as error:
        raise InputError(f"Cannot use the Dask scheduler {options.dask}: {error}.") from None
    with client, parallel_config(backend="dask"):
        try:
            yield -1
        except OSError as error:
            idle = isinstance(error, TimeoutError)  # joblib has waited for a first worker
            cause = f"has no workers. Start one with: dask worker {options.dask}"
            cause = cause if idle else f"was lost: {error}."
            raise InputError(f"The Dask scheduler {options.dask} {cause}") from None


def write_table(columns: Columns, output: Path | None) -> None:
    if output:
        write_file(output, to_csv(columns))
    else:
        sys.stdout.write(to_csv(columns))
