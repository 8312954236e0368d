"""A paragraph of methods with its references, ready to paste into a paper."""

from gemviz import __version__
from gemviz.formatting import confidence, counted, percent
from gemviz.tabular.describing.wording import describe_kernel
from gemviz.tabular.model.table_model import TableModel


def methods_paragraph(model: TableModel) -> str:
    origin, found, race = model.provenance, model.certificate, model.race
    sentences = [
        f"We predicted “{model.target.column}” ({len(model.target.classes)} classes) from "
        f"{counted(len(model.encoding.features), 'feature')}, in {origin.rows_in_file:,} rows."
    ]
    if origin.dropped:
        sentences.append(f"We dropped {counted(origin.dropped, 'row')} with a missing value.")
    if origin.group:
        sentences.append(f"We kept one random row for each “{origin.group}”.")
    if race:
        sentences.append(
            f"We divided the chance of failure β = {model.beta:g} among "
            f"{counted(len(race.finalists), 'candidate classifier')} (a union bound). Each was set "
            "up, and given its share, from the first rows of one random order, and certified on "
            f"the rest. The one with the lowest bound, kept here, had {race.winner.portion} of β."
        )
    if origin.set_aside:
        use = "tuning and training" if race else "scaling and choosing settings"
        sentences.append(f"A random {counted(origin.set_aside, 'row')} were set aside for {use}.")
    kernel = "" if race else f" (kernel: {describe_kernel(model.kernel)})"
    sentences.append(f"The classifier{kernel} was {model.method.method}.")
    counts = f"N = {found.n:,} rows"
    if found.k:
        counts = f"a compression set of k = {found.k:,} among {counts}"
    units = "groups" if origin.group else "rows"
    sentences.append(
        f"From {counts}, and assuming independent, identically distributed {units}, its chance of "
        f"giving a wrong label is at most {percent(found.upper)} with confidence "
        f"{confidence(model.beta)}."
    )
    if model.may_abstain:
        both = percent(found.wrong_or_abstains.upper)
        sentences.append(f"It may abstain; counting that as wrong, the bound is {both}.")
    sentences += origin.scope
    sentences.append(f"We used gemviz {__version__} with seed {origin.seed}.")
    return " ".join(sentences)
