import pytest

from gemviz.errors import InputError
from gemviz.lessons import FOLDER, read_course

GOOD = (FOLDER / "10-balls.toml").read_text(encoding="utf-8")


def course(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    return read_course(folder)


def test_our_own_lessons_have_no_mistake():
    assert read_course().mistakes == []
    assert len(read_course().lessons) == len(list(FOLDER.glob("*.toml")))


def test_lessons_sort_by_number(tmp_path):
    found = course(tmp_path, **dict.fromkeys(["100-c", "9-a", "20-b"], GOOD))
    assert list(found.lessons) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("question =", "questoin =", "“questoin” is not a key"),
        ("{n} training", "{n training", "question has a lone brace"),
        ("answer = 1", "answer = 0", "answer must be from 1 to 3"),
        ("answer = 1", 'answer = "None"', "“answer”"),
        ("dataset = {", "datset = {", "no control “datset”"),
        ('"xor"', '"xorr"', "dataset must be one of"),
        ("low = 5", "lowest = 5", "“controls.n.lowest” is not a key"),
        ('"regions"', '"region"', "figure must be one of"),
        ('"explore"', '"home"', "“page”"),
        ("n = 50", "n = -1", "n must be a whole number"),
        ('balls"', "balls", "line 1"),
    ],
)
def test_a_mistake_names_its_file_and_cause_and_spares_the_others(tmp_path, old, new, cause):
    assert old in GOOD
    found = course(tmp_path, **{"1-good": GOOD, "2-bad": GOOD.replace(old, new, 1)})
    assert list(found.lessons) == ["good"]
    [mistake] = found.mistakes
    assert mistake.startswith("2-bad.toml")
    assert cause in mistake


def test_an_unknown_fact_names_its_file(tmp_path):
    lesson = course(tmp_path, **{"1-a": GOOD.replace("{n}", "{m}")}).lessons["a"]
    with pytest.raises(InputError, match=r"1-a\.toml: 'm' is not one of the facts n"):
        lesson.words({"n": "5"})
