"""A lesson's Markdown as HTML. Its LaTeX becomes MathML, which needs no script and no font file."""

from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors have no common base. The writer sees the source, as in the app.
        return f"<code>{escape(latex)}</code>"
    for node in root.iter():
        node.text = node.text and unescape(node.text)
        for name in ("href", "style"):
            node.attrib.pop(name, None)
    return tostring(root, encoding="unicode", method="html")


_parser = MarkdownIt("commonmark", {"html": False})
_parser.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, renderer=_mathml
)


def to_html(markdown: str) -> str:
    return str(_parser.render(markdown))
