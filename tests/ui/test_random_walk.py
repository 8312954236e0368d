"""A seeded walk over every page and every setting, favouring the extremes."""

import importlib
import pkgutil
import random

import numpy as np
import pytest

import gemviz
from gemviz.data.tables import own_table
from gemviz.fields import ChoiceField, ChoicesField, Field, FlagField, NumberField
from gemviz.lessons import read_course
from gemviz.ui import TITLES
from tests.pages import page_text, run_page

pytestmark = pytest.mark.slow

STEPS = 10
NONSENSE = ("", "-1", "nan", "1e999", "<b>", "a,b")
# The largest of these are slow, and have tests of their own.
CAPS = {"n": 150, "trials": 3, "best_of": 3, "samples": 3, "d": 60}
TEXTS = ("x1", "1", "x1*0, x2*0", "1/x1, exp(x2**4)", "sqrt(x1), x2", "x3", "d,beta")
ROWS = np.random.default_rng(0).normal(size=(40, 2))
LABELS = np.arange(40) % 2


def table(X, y):
    classes = ("<b>a</b>", "*b*")[: y.max() + 1]
    return own_table(X, y, ("=1+1", "$x$"), classes)


TABLES = {
    "one class": table(ROWS, 0 * LABELS),
    "a constant feature": table(ROWS * [1, 0], LABELS),
    "every cell the same": table(np.ones_like(ROWS), LABELS),
    "two rows": table(ROWS[:2], LABELS[:2]),
    "huge numbers": table(ROWS * 1e150, LABELS),
}


def all_fields():
    """Every setting that a module defines, so that a new one is walked without being listed."""
    names = [module.name for module in pkgutil.walk_packages(gemviz.__path__, "gemviz.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    found = [thing for module in modules for thing in vars(module).values()]
    made_by_pages = [read_course().field, *TABLES["two rows"].fields]
    return list(dict.fromkeys(thing for thing in found + made_by_pages if isinstance(thing, Field)))


FIELDS = all_fields()


def any_text(field, rng):
    if rng.random() < 0.03:
        return rng.choice(NONSENSE)
    match field:
        case NumberField():
            value = rng.choice([field.low, field.high, rng.choice(field.stops or [field.default])])
            return field.spell(min(value, CAPS.get(field.name, value)))
        case ChoiceField():
            return rng.choice([*field.options] or ["risk"])
        case ChoicesField():
            return ",".join(rng.sample(list(field.options), rng.randint(field.fewest, field.most)))
        case FlagField():
            return rng.choice("01")
    return rng.choice(TEXTS)


def press_something(app, rng):
    if buttons := [button for button in app.button if not button.disabled]:
        rng.choice(buttons).click().run()
        assert [error.value for error in app.exception] == []


@pytest.mark.parametrize("route", TITLES)
def test_no_setting_ends_in_a_traceback(route):
    rng, link = random.Random(route), {"n": 100, "trials": 2, "samples": 2}
    for _ in range(STEPS):
        link |= {field.name: any_text(field, rng) for field in rng.sample(FIELDS, len(FIELDS) // 3)}
        print(link)  # shown if the step fails
        press_something(run_page(route, **link), rng)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("route", TITLES)
def test_no_table_ends_in_a_traceback(route, name):
    rng = random.Random(route + name)
    for _ in range(2):
        link = {field.name: any_text(field, rng) for field in rng.sample(FIELDS, len(FIELDS) // 2)}
        link |= {"dataset": "table", "trials": 2, "n": 50, "lesson": "properties"}
        print(link)
        assert "nan%" not in page_text(run_page(route, table=TABLES[name], **link))
