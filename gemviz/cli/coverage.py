"""`gemviz coverage`: the Monte Carlo test of the guarantee, as CSV."""

import argparse

from gemviz.cli import studies
from gemviz.cli.terminal import tell
from gemviz.data.catalogue import GENERATED
from gemviz.errors import InputError
from gemviz.experiments.coverage import BestOf, Grouped, Results, Shifted, Study


def add_parser(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "coverage",
        help="test the guarantee on many generated training sets",
        description="Train on many generated samples and compare each certificate with the true "
        "risk. Writes a CSV row for each trial, and a summary to standard error. The defaults "
        "are Figure 4 of Garatti and Campi.",
    )
    studies.add_number(parser, "--trials", Study.trials, "training sets for each kernel")
    studies.add_study_options(parser, list(GENERATED))
    flaws = parser.add_argument_group("breaking an assumption").add_mutually_exclusive_group()
    flaws.add_argument(
        "--shift", type=float, metavar="DISTANCE", help="move the test distribution sideways"
    )
    flaws.add_argument(
        "--groups", type=int, metavar="SIZE", help="train on groups of this many near-copies"
    )
    flaws.add_argument("--best-of", type=int, metavar="M", help="keep the best of M tries")
    parser.add_argument("--corrected", action="store_true", help="with --best-of, certify at β/M")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.corrected and options.best_of is None:
        raise InputError("--corrected applies only with --best-of.")
    flaws = ((Shifted, options.shift), (Grouped, options.groups), (BestOf, options.best_of))
    study = Study(
        dataset=studies.chosen_dataset(options),
        n=options.n,
        noise=options.noise,
        kernels=studies.chosen_contenders(options),
        trials=options.trials,
        seed=options.seed,
        flaw=next((kind(size) for kind, size in flaws if size is not None), None),
    )
    studies.run_and_report(study, options, lambda trials: _report(Results(study, trials), options))


def _report(results: Results, options: argparse.Namespace) -> None:
    studies.write_table(results.columns(options.beta, corrected=options.corrected), options.output)
    lines = [results.study.explain_flaw(corrected=options.corrected)]
    for name, quantity in results.quantities.items():
        judged = results.judged(options.beta, name, corrected=options.corrected)
        line = f"{quantity.title}: {judged.tally()}"
        if judged.close_calls:
            line += f" Too close to a bound to be sure: {judged.close_calls:,}."
        lines.append(line)
        lines += [
            f"  {part.name}: {part.brief}; {part.short_verdict}" for part in judged.tally().parts
        ]
    tell("\n".join(filter(None, lines)))
