import pytest
from axe_playwright_python.sync_playwright import Axe

from gemviz.lessons import lessons

OURS = "[class^=gv-]"
PATHS = [
    "?d=9&boundary=1&errors=1",
    "?kernel=lifted&view=space",
    "compare",
    "compare?show=setting",
    "coverage?trials=5",
    "bounds",
    "randomized",
    "randomized?topic=bounds",
    "data",
    f"lessons?lesson={list(lessons())[3]}",
]


@pytest.mark.parametrize("dark", [False, True])
def test_axe_finds_no_serious_fault_in_what_we_draw(visit, dark):
    app, faults, checked = visit(dark=dark), [], 0
    for path in PATHS:
        if app.open(path).page.locator(OURS).count():
            found = Axe().run(app.page, context=OURS, options={}).response
            checked += len(found["passes"])
            faults += [
                (path, violation["id"], node["html"][:120])
                for violation in found["violations"]
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"]
            ]
    assert faults == []
    assert checked > len(PATHS)


@pytest.mark.parametrize(
    "path", ["", "compare", "coverage?trials=5", "bounds", "randomized", "data", "lessons"]
)
def test_nothing_spills_over_a_phones_edge(visit, path):
    main = visit(path, size=(390, 844)).page.get_by_test_id("stMain")
    assert main.evaluate("(main) => main.scrollWidth - main.clientWidth") == 0
