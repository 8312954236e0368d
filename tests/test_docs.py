"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.pages import run_page

ROOT = Path(__file__).parents[1]
TEXTS = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
EXAMPLES = {
    path.name: re.findall(r"(?ms)^```python\n(.*?)^```", text) for path, text in TEXTS.items()
}
LINKS = [(path, link) for path, text in TEXTS.items() for link in re.findall(r"\]\((\S+?)\)", text)]
APP = "http://localhost:8501/"


@pytest.mark.parametrize("name", sorted(name for name, blocks in EXAMPLES.items() if blocks))
def test_examples(name, tmp_path, monkeypatch):
    """A page's blocks share their names. Those with >>> must print what they show."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in EXAMPLES[name]:
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            assert runner.run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(block, names)


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_files():
    broken = []
    for path, link in LINKS:
        if not link.startswith("http"):
            file, _, anchor = link.partition("#")
            target = (path.parent / file).resolve() if file else path
            if not target.exists() or (anchor and anchor not in anchors(TEXTS[target])):
                broken.append((path.name, link))
    assert broken == []


@pytest.mark.parametrize("link", sorted({link for _, link in LINKS if link.startswith(APP)}))
def test_links_into_the_app_open_without_a_notice(link):
    parts = urlsplit(link)
    app = run_page(parts.path.strip("/") or "explore", **dict(parse_qsl(parts.query)))
    assert [message.value for message in [*app.warning, *app.error]] == []
