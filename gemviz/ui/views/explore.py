"""The parts of the Explore page."""

import streamlit as st

from gemviz.data.edits import MOST_LINKED
from gemviz.experiments.outcome import Outcome
from gemviz.formatting import counted
from gemviz.kernels import Lifted, Linear
from gemviz.plotting.building import MOST_POINTS
from gemviz.plotting.exhibit import REPLAY, Exhibit, explore_exhibit
from gemviz.plotting.scene import BOUNDARY, EDITED, ERRORS, ONLY_COMPRESSION, OUTLINES, VIEW, Look
from gemviz.settings import Settings
from gemviz.ui import editing, lecture, pictures, state
from gemviz.ui.certificate import show_equation, show_statements
from gemviz.ui.controls import control, fold
from gemviz.ui.elements import plain
from gemviz.ui.page import current_settings
from gemviz.ui.saving import explain_saving, offer_code, offer_files

_PICTURE_HEIGHT = "max(18rem, 100vh - 16.2rem)"


def lead(settings: Settings) -> str:
    dataset, note = settings.data.dataset, settings.data.dataset.note
    if not dataset.planar:
        about = f"{settings.learner.summary} {dataset.summary}"
        return f"**No plane is needed, only a kernel.** {about}" + (note and f" **{note}**")
    return (
        f"**A guarantee with no test set.** {settings.learner.summary} The ringed examples are its "
        f"*compression set*: the fewer, the lower the error rate it guarantees."
        + (note and f" **{note}**")
    )


def choose_view(settings: Settings) -> str:
    """Only the classifier can be shown without a plane."""
    if settings.data.dataset.planar:
        return control(VIEW, buttons=True, labelled=False)
    if (view := state.read(VIEW)) != VIEW.default:
        reason = f"“{VIEW.title(view)}” needs points of the plane. Showing the classifier here."
        state.stand_in(VIEW, VIEW.default, reason)
    return VIEW.default


def exhibit_for(settings: Settings) -> Exhibit:
    step = state.read(REPLAY) if lecture.shown("replay", "Replay") else None
    return pictures.zoomed(explore_exhibit(settings, Look.read(state.read), step), pictures.MAIN)


def is_editable(settings: Settings) -> bool:
    return settings.data.dataset.planar and lecture.shown("edit", "Editing tools")


def show_regions() -> None:
    settings = current_settings()
    pictures.show_pictures(
        exhibit_for(settings),
        pictures.MAIN,
        _PICTURE_HEIGHT,
        follow=pictures.SHARED_SLIDERS,
        history=editing.history(settings.data) if is_editable(settings) else None,
        apart=True,
    )


def look_controls(outcome: Outcome) -> None:
    lesser = fold("Show more on the picture", (OUTLINES, BOUNDARY, ERRORS, ONLY_COMPRESSION))
    with lesser, st.container(horizontal=True, gap="small", key="looks"):
        if outcome.fit.balls and outcome.sample.planar:
            control(OUTLINES)
        if outcome.sample.population and outcome.sample.planar:
            control(BOUNDARY)
            control(ERRORS)
        if outcome.fit.stepwise:
            control(ONLY_COMPRESSION)


def show_remarks(outcome: Outcome, look: Look) -> None:
    for note in outcome.fit.notes:
        st.info(plain(note))
    if look.only_compression and outcome.fit.stepwise:
        st.success(
            f"Fitted again on only {counted(outcome.certificate.k, 'example')} and the initial "
            f"one: {'the very same' if outcome.refit_agrees else 'a different'} classifier."
        )


def show_notes(settings: Settings, outcome: Outcome) -> None:
    """Whatever a reader should know about this particular result."""
    dataset, sample, notes = settings.data.dataset, outcome.sample, []
    as_published = (Settings().with_kernel(kernel) for kernel in (Linear(), Lifted()))
    if sample.edited:
        if len(settings.edits.changes) > MOST_LINKED:
            notes.append(f"A link carries at most {MOST_LINKED} edited points. This tab keeps all.")
        elif not dataset.private:
            notes.append("The link carries your edits.")
    elif dataset.real:
        if outcome.certificate.lower is not None:
            notes.append("The lower bound assumes continuous measurements.")
        notes.append(
            "The bound assumes independent rows, and settings and a seed that were not picked by "
            "eye. The Your data page lets you tune on set-aside rows, and certifies on the others."
        )
    elif settings in as_published:
        notes.append("This seed was picked to match the paper: k = 35 linear, k = 11 lifted.")
    else:
        notes.append("If you tune the settings by eye, trust only a new sample's interval.")
    if sample.population:
        notes.append("The true risk is known because these data are made up.")
    if len(sample.y) > 1.5 * MOST_POINTS:
        notes.append(f"About {MOST_POINTS:,} of the {len(sample.y):,} examples are drawn.")
    if dataset.credit:
        notes.append(f"{dataset.summary * dataset.planar} Data: {dataset.credit}")
    if dataset.private:
        notes.append("A link cannot carry your table.")
    st.caption("\n\n".join(notes))


def show_details(settings: Settings, outcome: Outcome, exhibit: Exhibit, view: str) -> None:
    """Panels that are worked out only while they are open."""
    with st.container(horizontal=True, gap="xsmall"):
        if lecture.shown("details", "More bounds"):
            more = st.popover("More bounds", key="bounds-panel", on_change="rerun")
            if more.open:
                with more:
                    if outcome.sample.edited:
                        st.warning(EDITED)
                    show_statements(outcome.certificate, outcome.truth, "certificates")
                    show_equation(outcome.certificate)
        if view == VIEW.default:
            offer_files(exhibit)
            offer_code(settings, exhibit)
        else:
            explain_saving(VIEW.title(view), VIEW.title(VIEW.default))
