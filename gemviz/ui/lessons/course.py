"""Moving between lessons, and asking a lesson's question."""

from collections.abc import Mapping

import streamlit as st

from gemviz.fields import ChoiceField
from gemviz.lessons import Lesson, lessons
from gemviz.ui import state
from gemviz.ui.lessons.setup import PREFIX

_NAMES = list(lessons())
LESSON = ChoiceField(
    "lesson", "Lesson", "Each takes a few minutes.", _NAMES[0],
    {name: f"{number}. {lessons()[name].title}" for number, name in enumerate(_NAMES, 1)},
)  # fmt: skip


def _open(name: str) -> None:
    state.forget(*(setting for setting in state.texts() if setting.startswith(PREFIX)))
    state.write(LESSON, name)


def show_contents(current: str) -> None:
    st.session_state["contents"] = current
    st.radio(
        "Lessons", _NAMES, format_func=lambda name: LESSON.title(name).replace(".", r"\.", 1),
        key="contents", on_change=lambda: _open(st.session_state["contents"]), help=LESSON.help,
    )  # fmt: skip


def show_steps(current: str) -> None:
    place = _NAMES.index(current)
    if place > 0:
        st.button("Back", on_click=_open, args=(_NAMES[place - 1],))
    show_next(current, "next-above")


def show_next(current: str, key: str) -> None:
    if current != _NAMES[-1]:
        following = _NAMES[_NAMES.index(current) + 1]
        st.button("Next lesson", key=key, on_click=_open, args=(following,), type="primary")


def ask(name: str, lesson: Lesson, facts: Mapping[str, str]) -> bool:
    """Whether an answer has been chosen. Until then the explanation stays hidden."""
    chosen = st.radio(
        f"**{lesson.question.format_map(facts)}**", lesson.choices, index=None,
        key=f"answer-{name}", on_change=state.touch, persist_state="session",
    )  # fmt: skip
    if chosen is None:
        return False
    right = lesson.choices[lesson.answer - 1]
    reveal = lesson.reveal.format_map(facts)
    if chosen == right:
        st.success(f"**Yes.** {reveal}")
    else:
        st.info(f"**Not quite.** The answer is “{right}”.\n\n{reveal}")
    return True
