"""The views of the Bounds page: the calculator, the planner and the comparison with a test set."""

import math
from dataclasses import replace

import streamlit as st

from gemviz.bounds import examples_needed, largest_d
from gemviz.errors import InputError
from gemviz.experiments.bounds import (
    AGAINST,
    RIVAL,
    BoundCurves,
    SplitBounds,
    bound_curves,
    plan_splits,
)
from gemviz.fields import NumberField
from gemviz.formatting import confidence, counted, interval, percent
from gemviz.learners.contract import D
from gemviz.plotting.charts.bounds import curves_figure, holdout_figure, plan_figure
from gemviz.settings import BETA, N, Settings
from gemviz.ui import jobs, sidebar
from gemviz.ui.components import mount
from gemviz.ui.controls import control
from gemviz.ui.elements import download_table, plain, show_chart, show_table

_MOST = 10**9
_ROUND_NUMBERS = (*(step * 10**power for power in range(3, 9) for step in (1, 2, 5)), _MOST)

EXAMPLES = NumberField(
    name="examples",
    label=N.label,
    help="Any number up to a billion. No data are drawn.",
    default=N.default,
    low=1,
    high=_MOST,
    stops=(*N.stops, *_ROUND_NUMBERS),
)
K = NumberField(
    name="k",
    label="Compression size k",
    help="How many of the N examples are in the compression set. It cannot exceed N.",
    default=35,
    low=0,
    high=_MOST,
    stops=(0, *D.stops, *_ROUND_NUMBERS),
)
_AGAINST = replace(AGAINST, options={"k": "Against k", "n": "Against N", "beta": "Against β"})


def show_calculator() -> None:
    with sidebar.place():
        place_for_k = st.container()
        n, beta = control(EXAMPLES), control(BETA)
        with place_for_k:
            asked = control(replace(K, stops=(*(stop for stop in K.stops if stop < n), n)))
    k = min(asked, n)
    st.markdown(
        "The smaller the compression set among N examples, the lower the risk that is certified. "
        "The dots mark your k, N and β."
    )
    if asked > n:
        st.warning(f"k cannot exceed N, so this shows k = N = {n:,}.")
    picture, panel = st.columns([1.8, 1])
    with picture:
        curves = bound_curves(control(_AGAINST, buttons=True, labelled=False), k, n, beta)
        description = f"Four bounds on the risk, against: {AGAINST.title(curves.against)}"
        show_chart(curves_figure(curves), "bounds", description, height=32)
    with panel:
        _show_answer(curves, beta)


def _show_answer(curves: BoundCurves, beta: float) -> None:
    at = curves.chosen
    lower, upper = float(curves.lower[at]), float(curves.upper[at])
    one_sided = float(curves.one_sided[at])
    st.html(
        f'<div class="gv-card"><p class="gv-small">Certified risk, with confidence '
        f"{confidence(beta)}</p>"
        f'<p class="gv-headline">{interval(None, one_sided)}</p>'
        f"<p>or, with a lower end too, <b>{interval(lower, upper)}</b></p></div>"
    )
    label = f"The interval: {interval(lower, upper)}"
    mount("card", "gauge", {"lower": lower, "upper": upper, "label": label})
    rows = {
        "Test-set bound": curves.held_out,
        "Upper bound alone (Theorem 1)": curves.one_sided,
        "Top of the interval (Theorem 2)": curves.upper,
        "Classical compression": curves.classical,
    }
    values = [float(curve[at]) for curve in rows.values()]
    names = {"Bound": list(rows)}
    shown = {**names, "Risk at most": [*map(percent, values)]}
    show_table(shown, "bound-values", {**names, "upper": values})
    columns = {
        "k": curves.k,
        "N": curves.n,
        "beta": curves.beta,
        "Theorem 2, lower": curves.lower,
        "Test-set bound": curves.held_out,
        "Theorem 1": curves.one_sided,
        "Theorem 2": curves.upper,
        "Classical compression": curves.classical,
    }
    listed = {name: column.tolist() for name, column in columns.items()}
    download_table("Curves as CSV", listed, "bound-curves")
    st.caption(
        "An interval shares β between its two ends, so its top is a little higher. Its lower end "
        "is for GEM on continuous data. The test-set bound is for k errors on N further examples."
    )


TARGET = NumberField(
    name="target",
    label="Target risk",
    help="The highest chance of a wrong label that you accept.",
    default=0.05,
    low=1e-6,
    high=0.99,
    stops=(1e-6, 1e-5, 1e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5),
    show=lambda share: f"{100 * share:g}%",
)


def show_planner() -> None:
    with sidebar.place():
        target, beta = control(TARGET), control(BETA)
    st.markdown(
        "GEM's k never exceeds d, so it can promise a risk before seeing any data. The promise is "
        "the upper bound alone (Theorem 1), on wrong labels: with a small d, GEM often abstains."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("##### How many examples do I need?")
        d = control(replace(D, help="The most balls that GEM may use."))
        n = examples_needed(target, d, beta)
        curves = bound_curves("n", d, n, beta)
        _show_promise(f"N = {n:,}", f"or more, with d = {d:,},", curves, beta)
        show_chart(plan_figure(curves, target), "plan-n", "The promised risk against N", height=21)
    with right:
        st.markdown("##### How large a d can I afford?")
        n = control(EXAMPLES)
        try:
            d = largest_d(target, n, beta)
        except InputError as error:
            curves = bound_curves("k", 1, n, beta)
            st.warning(plain(error))
        else:
            curves = bound_curves("k", d, n, beta)
            _show_promise(f"d = {d:,}", f"or less, on {counted(n, 'example')},", curves, beta)
        show_chart(plan_figure(curves, target), "plan-d", "The promised risk against d", height=21)


def _show_promise(answer: str, condition: str, curves: BoundCurves, beta: float) -> None:
    at = curves.chosen
    promise, top = percent(float(curves.one_sided[at])), percent(float(curves.upper[at]))
    st.html(
        f'<div class="gv-card"><p class="gv-headline">{answer}</p><p>{condition} promises a risk '
        f"of at most <b>{promise}</b> with confidence {confidence(beta)}. "
        f"An interval, with a lower end too, reaches {top}.</p></div>"
    )


def show_holdout(settings: Settings) -> None:
    with sidebar.place():
        sidebar.draw(settings.data, sidebar.EVERYTHING)
    data, learner = settings.data, settings.learner
    if data.dataset.by_hand:
        st.info(
            "Points placed by hand are not a random sample, so neither bound applies to them. "
            "Choose another dataset."
        )
        return
    st.markdown(
        f"The same {counted(len(data.sample().y), 'example')}, spent in two ways: all on training, "
        "with a certificate, or some on training and the rest on a test. Lower is better."
    )
    plan = plan_splits(data, learner)
    job = jobs.series(
        "holdout", plan, plan.run_round, plan.rounds, label="Samples", shared=data.dataset.generated
    )
    jobs.show(job)
    if not job.results:
        return
    bounds = plan.judged(job.results, settings.beta)
    picture, panel = st.columns([1.5, 1])
    with picture:
        description = "The certificate's upper bound, and the test-set bounds of each split"
        show_chart(holdout_figure(bounds, learner.title), "holdout", description, height=31)
    with panel:
        _show_verdict(bounds, learner.title, settings.beta)
        _show_splits(bounds, learner.title)
        st.caption(_notes(bounds, settings, len(job.results)))


def _show_verdict(bounds: SplitBounds, learner: str, beta: float) -> None:
    ours, same, rival = bounds.certificate, bounds.same_learner.min(), bounds.rival.min()
    theirs = min(same, rival)
    verdict = "The certificate is tighter" if ours < theirs else "A test set is tighter"
    if math.isclose(ours, theirs, rel_tol=1e-3):
        verdict = "The two are level"
    st.html(
        f'<div class="gv-card"><p class="gv-headline">{percent(ours)} against {percent(theirs)}</p>'
        f"<p><b>{verdict} here.</b> The best split gives {percent(same)} with {learner}, and "
        f"{percent(rival)} with {RIVAL}. Each bounds the chance of a wrong label or an abstention, "
        f"with confidence {confidence(beta)}.</p></div>"
    )


def _show_splits(bounds: SplitBounds, learner: str) -> None:
    rows = {"Train": (bounds.n - bounds.n_test).tolist(), "Test": bounds.n_test.tolist()}
    uppers = {learner: bounds.same_learner.tolist(), "Ordinary SVM": bounds.rival.tolist()}
    shown = {name: [f"{count:,}" for count in counts] for name, counts in rows.items()}
    shown |= {name: [*map(percent, values)] for name, values in uppers.items()}
    certificate = {"Certificate, no test set": [bounds.certificate] * len(bounds.n_test)}
    show_table(shown, "splits", {**rows, **uppers, **certificate})


def _notes(bounds: SplitBounds, settings: Settings, count: int) -> str:
    noun = "sample" if settings.data.dataset.generated else "shuffle"
    notes = [
        f"Means over {count} {noun}s." if count > 1 else f"From one {noun}.",
        "All the bounds are one-sided. Picking the best split in hindsight flatters the test set.",
    ]
    if bounds.abstention >= 0.005:
        notes.append(
            f"At d = {settings.d:,} the certified classifier abstains on "
            f"{percent(bounds.abstention)} of its examples, which its bound pays for. Raise d."
        )
    if settings.sample().edited:
        notes.append("Hand edits are left out.")
    if settings.data.dataset.credit:
        notes.append(f"Data: {settings.data.dataset.credit}")
    return " ".join(notes)
