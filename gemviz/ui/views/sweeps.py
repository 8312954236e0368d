"""The two sweeps."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import streamlit as st

from gemviz.experiments.contenders import Contender, own_fields, with_value
from gemviz.experiments.outcome import Outcome
from gemviz.experiments.sweeps import SAMPLES, SettingSweep, sweep_d
from gemviz.fields import ChoiceField, NumberField
from gemviz.figures.sweeps import d_sweep_figure, setting_sweep_figure
from gemviz.kernels.catalogue import kernel_name
from gemviz.settings import Settings
from gemviz.ui import jobs, state
from gemviz.ui.controls import control
from gemviz.ui.elements import download_table, show_chart

_HEIGHT = 27
_MOST_BUTTONS = 4


def _choose(name: str, label: str, about: str, options: dict[str, str]) -> str:
    """A choice among options that follow the list of contenders, and so may lose the chosen one."""
    if state.texts().get(name) not in options:
        state.forget(name)
    field = ChoiceField(name, label, about, next(iter(options)), options)
    return control(field, buttons=len(options) <= _MOST_BUTTONS, labelled=False)


def _by_link_name(contenders: Sequence[Contender]) -> dict[str, Contender]:
    """A link names a contender by its kernel and, if that is taken, by its place too."""
    named: dict[str, Contender] = {}
    for place, contender in enumerate(contenders, 1):
        name = kernel_name(contender.learner.kernel)
        named[f"{name}{place}" if name in named else name] = contender
    return named


def choose_contender(contenders: Sequence[Contender]) -> Contender:
    named = _by_link_name(contenders)
    options = {key: contender.name for key, contender in named.items()}
    return named[_choose("swept", "Kernel to sweep", "Whose run to slice.", options)]


def show_d_sweep(outcome: Outcome) -> None:
    sweep = sweep_d(outcome)
    figure = d_sweep_figure(sweep, outcome.learner.d or outcome.step)
    description = "The risk interval, the true risk and abstention against d"
    show_chart(figure, "sweep-d", description, height=_HEIGHT)
    if not sweep.finished:
        st.caption(
            f"The learner has not finished at d = {sweep.numbers[-1]:,}, where this chart ends."
        )
    columns: dict[str, Sequence[Any]] = {
        "d": sweep.numbers.tolist(),
        "k": sweep.k.tolist(),
        "lower": [*map(sweep.lower_of, range(len(sweep)))],
        "upper": sweep.upper.tolist(),
        "abstains": sweep.abstention.tolist(),
    }
    if sweep.has_truth:
        columns["true risk"] = sweep.truth.tolist()
    download_table("Numbers as CSV", columns, "sweep-d")


def show_setting_sweep(settings: Settings, contenders: Sequence[Contender]) -> None:
    swept = {
        f"{name}.{field.name}": (contender, field)
        for name, contender in _by_link_name(contenders).items()
        for field in own_fields(contender.learner)
        if isinstance(field, NumberField)
    }
    if not swept:
        st.info("There is no number to sweep. Add Lifted or Polynomial, or choose the SVM.")
        return
    options = {key: f"{each.name}: {field.label}" for key, (each, field) in swept.items()}
    contender, field = swept[_choose("setting", "Setting to sweep", "What to vary.", options)]
    # The sweep is the same wherever the setting's own slider stands.
    learner = with_value(contender.learner, field, field.default)
    sweep = SettingSweep(settings.data, learner, SAMPLES, field)
    public = not settings.data.dataset.private
    job = jobs.series("sweep", sweep, sweep.run_round, SAMPLES, label="Samples", shared=public)
    jobs.show(job)
    if not job.results:
        return
    frame, values = sweep.frame(chain(*job.results), settings.beta), sweep.values
    unit = "sample" if settings.data.dataset.generated else "initial example"
    figure = setting_sweep_figure(frame, field.label, list(map(field.show, values)), unit)
    description = f"k and the upper bound against {field.label}, for several {unit}s"
    show_chart(figure, "sweep-setting", description, height=_HEIGHT)
    if frame.at_limit.any():
        st.caption("△ marks a fit that the step limit d stopped: k is not what it needs. Raise d.")
    columns = {
        "seed": frame.seeds.tolist(),
        field.name: values * len(job.results),
        "k": frame.k.tolist(),
        "upper": frame.upper.tolist(),
        "stopped by d": frame.at_limit.tolist(),
    }
    download_table("Numbers as CSV", columns, "sweep-setting")
