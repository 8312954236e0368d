"""Running the Python blocks of a Markdown text."""

import doctest
import re
from pathlib import Path


def python_blocks(text):
    return re.findall(r"(?ms)^```python\n(.*?)^```", text)


def run_examples(text):
    """The blocks share their names. Returns how many >>> lines print something else than shown."""
    names, failures = {"__name__": "example"}, 0
    for block in python_blocks(text):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, "example", None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
            failures += runner.run(example, clear_globs=False).failed
            names = example.globs
        else:
            exec(block, names)
    return failures


def _manuals_learner():
    manual = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")
    definitions, names = python_blocks(manual)[0].partition("\nrng =")[0], {"__name__": __name__}
    exec(definitions, names)
    return names["Box"], names["SmallestBox"]


Box, SmallestBox = _manuals_learner()
