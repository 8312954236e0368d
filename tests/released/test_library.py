"""The examples in the released manuals keep working."""

from pathlib import Path

import pytest

from tests.examples import run_examples

HERE = Path(__file__).parent


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(path.name for path in (HERE / "manual").iterdir()))
def test_the_manuals_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples((HERE / "manual" / page).read_text(encoding="utf-8")) == 0
