"""Which finalist won and why, and what to do about a poor bound."""

from gemviz.formatting import counted, percent
from gemviz.learners.hold_out.learner import MOST_TRAINING_ROWS, HoldOut
from gemviz.tabular.describing.wording import Listing, errors_outside
from gemviz.tabular.model.table_model import TableModel

USUAL_BETA = 0.05
# A bound is poor if it is above this share of the error of always giving the commonest class.
_POOR = 0.4


def verdict(model: TableModel) -> str:
    race, found = model.race, model.certificate
    if race is None:
        return ""
    bound, winner = percent(found.wrong_or_abstains.upper), race.winner
    if model.may_abstain:
        bound += " for being wrong or abstaining"
    said = (
        f"{winner.title} won, with {bound}. It learnt from the {found.n:,} certified rows too, "
        f"and its compression set has {found.k:,} of them."
    )
    if isinstance(model.method, HoldOut):
        said = (
            f"A plain hold-out won, with {bound}: a model learnt from "
            f"{min(winner.set_aside, MOST_TRAINING_ROWS):,} set-aside rows got "
            f"{errors_outside(model):,} of the {found.n:,} certified rows wrong."
        )
    count = counted(len(race.finalists), "finalist")
    return f"{said} The {count} shared β, so the choice among them is paid for."


def race_listing(model: TableModel) -> Listing:
    race, rows = model.race, list[tuple[str, ...]]()
    if race is not None:
        bounds = race.bounds(model.beta, model.target.classes)
        for place, (finalist, bound) in enumerate(zip(race.finalists, bounds, strict=True)):
            won = " (won)" if place == race.chosen else ""
            rows.append((finalist.title, finalist.portion, percent(bound) + won))
    return Listing(("Finalist", "Share of β", "Wrong or abstains, at most"), rows)


def next_step(model: TableModel) -> str | None:
    """For a poor bound, what may lower it and keep it valid."""
    origin, upper = model.provenance, model.certificate.wrong_or_abstains.upper
    if upper <= _POOR * (1 - max(origin.class_counts) / origin.usable):
        return None
    change = "more telling features" if model.race else "the learner “best”"
    if model.may_abstain and not model.race:
        change = "a larger d"
    return (
        f"More rows or {change} may do better. Certify any change on new rows: keeping the best "
        "of several tries on these voids the bound."
    )
