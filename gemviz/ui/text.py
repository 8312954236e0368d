"""Keeping users' text as text."""

import re


def plain(text: object) -> str:
    """`text`, escaped for anything that Streamlit reads as Markdown: messages, labels, help."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, icons and emoji are found after escapes are removed; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)
