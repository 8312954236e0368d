"""Which finalist won and why, and what to do about a poor bound."""

from gemviz.formatting import confidence, counted, percent, scientific
from gemviz.tabular.describing.wording import Listing, errors_outside
from gemviz.tabular.model.table_model import TableModel

USUAL_BETA = 0.05
# A bound is poor if it is above this share of the error of always giving the commonest class.
_POOR = 0.4


def verdict(model: TableModel) -> str:
    race, found = model.race, model.certificate
    if race is None:
        return ""
    bound = percent(found.wrong_or_abstains.upper)
    why = (
        f"It needed only {found.wrong_or_abstains.k:,} of the {found.n:,} certified rows, so "
        "it could learn from all of them and still be certified."
    )
    if (errors := errors_outside(model)) is not None:
        why = f"It is made of {found.k:,} certified rows, and gets {errors:,} of the others wrong."
    said = f"{race.winner.title} won, with {bound}. {why}"
    if not found.k and errors is not None:
        said = (
            f"A plain hold-out won, with {bound}: a model learnt from "
            f"{race.winner.set_aside:,} set-aside rows got {errors:,} of the other {found.n:,} "
            "wrong. No compression certificate was as tight."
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
    """For a poor bound, what would lower it and keep it valid."""
    origin, upper = model.provenance, model.certificate.wrong_or_abstains.upper
    if upper <= _POOR * (1 - max(origin.class_counts) / origin.usable):
        return None
    steps = []
    if model.beta < USUAL_BETA:
        relaxed = model.at(USUAL_BETA).certificate.wrong_or_abstains.upper
        steps.append(
            f"At the usual {confidence(USUAL_BETA)} confidence the bound is {percent(relaxed)}."
        )
    if model.race:
        steps.append(
            "More rows or more telling features would lower it. Trying other seeds would void it."
        )
    else:
        half = scientific(model.beta / 2)
        steps.append(
            "The learner “best” usually gives a lower one. These rows have now shown a result, so "
            f"run it once, and quote whichever you keep at half of β: {half}."
        )
    return " ".join(steps)
