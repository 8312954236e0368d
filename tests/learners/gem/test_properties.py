"""The properties from which the theorems follow (Garatti and Campi, section II).

They are checked for every statement of the certificate, since each has a compression of its own.
"""

from collections import Counter

import numpy as np
import pytest

from gemviz.learners.balls import ABSTAIN
from gemviz.learners.gem.construction import NEVER, grow_balls
from tests.learners.gem.samples import KERNELS, problems, same_balls

STATEMENTS = ["risk", "wrong or abstains", "class 1"]
with_and_without_ties = pytest.mark.parametrize("tied", [False, True], ids=["continuous", "tied"])
for_each_statement = pytest.mark.parametrize("statement", STATEMENTS)


def cases(tied, count=300):
    kernels = list(KERNELS.values())
    for number, problem in enumerate(problems(count, tied)):
        kernel = kernels[number % len(kernels)]
        # In one dimension the cosine kernel maps continuous inputs to two points.
        if tied or problem.X.shape[1] > 1 or kernel != KERNELS["cosine"]:
            yield problem, kernel


def compress(problem, rows, kernel, statement):
    """The rows that the statement counts; for a class, the other classes' rows are held fixed."""
    run = problem.run(rows, kernel)
    kept = np.isin(np.arange(len(rows)), run.blockers)
    if statement == "wrong or abstains":
        kept |= run.removed_by == NEVER
    if statement == "class 1":
        kept |= run.y != 1
    return [row for row, keep in zip(rows, kept, strict=True) if keep]


def multiset(problem, rows):
    return Counter((*problem.X[row], problem.y[row]) for row in rows)


def changes(problem, rows, extra, kernel, statement):
    before, after = (compress(problem, r, kernel, statement) for r in (rows, rows + extra))
    return multiset(problem, before) != multiset(problem, after)


def new_rows(problem, statement):
    return [row for row in problem.spare if statement != "class 1" or problem.y[row] == 1]


def loses(problem, balls, row, statement):
    predicted = balls.predict(problem.X[[row]])[0]
    return statement == "wrong or abstains" if predicted == ABSTAIN else predicted != problem.y[row]


@with_and_without_ties
@for_each_statement
def test_preference(statement, tied):
    for problem, kernel in cases(tied):
        kept = compress(problem, problem.training, kernel, statement)
        between = [row for row in problem.training if row in kept or problem.rng.random() < 0.5]
        again = compress(
            problem, problem.rng.permutation(np.array(between, int)).tolist(), kernel, statement
        )
        assert multiset(problem, again) == multiset(problem, kept)


@pytest.mark.slow
@with_and_without_ties
@for_each_statement
def test_coherence(statement, tied):
    """A loss always changes the compression. Without ties, nothing else does."""
    losses = harmless_changes = 0
    for problem, kernel in cases(tied, 150):
        balls = problem.run(problem.training, kernel).balls
        kept = compress(problem, problem.training, kernel, statement)
        for row in new_rows(problem, statement)[:3]:
            changed = changes(problem, kept, [row], kernel, statement)
            if loses(problem, balls, row, statement):
                losses += 1
                assert changed
            else:
                harmless_changes += changed
    assert losses > 50
    assert (harmless_changes > 0) == tied


def test_coherence_where_one_input_has_many_labels():
    """Every ball but the last is empty, which is where removing an equal example goes wrong."""
    for problem in problems(300, tied=True, most_rows=6):
        problem.X[:] = problem.X[:, :1] > 1
        kernel = KERNELS["linear"]
        balls = problem.run(problem.training, kernel).balls
        kept = compress(problem, problem.training, kernel, "risk")
        for row in problem.spare[:3]:
            if loses(problem, balls, row, "risk"):
                assert changes(problem, kept, [row], kernel, "risk")


@pytest.mark.slow
@with_and_without_ties
@for_each_statement
def test_non_associativity(statement, tied):
    checked = 0
    for problem, kernel in cases(tied, 90):
        rows = problem.training
        spare = new_rows(problem, statement)
        idle = [row for row in spare if not changes(problem, rows, [row], kernel, statement)]
        if len(idle) > 1:
            checked += 1
            assert not changes(problem, rows, idle, kernel, statement)
    assert checked > 15


@with_and_without_ties
def test_the_compression_set_alone_gives_the_same_classifier(tied):
    for problem, kernel in cases(tied):
        run = problem.run(problem.training, kernel)
        assert same_balls(problem.run(sorted(run.blockers), kernel).balls, run.balls)


@with_and_without_ties
def test_row_order_changes_nothing(tied):
    for problem, kernel in cases(tied):
        run = problem.run(problem.training, kernel)
        shuffled = problem.run(problem.rng.permutation(problem.n), kernel)
        assert same_balls(shuffled.balls, run.balls)
        assert (shuffled.tied.tolist(), shuffled.repeats) == (run.tied.tolist(), run.repeats)


@with_and_without_ties
def test_the_run_for_d_is_a_prefix_of_the_run_for_any_larger_d(tied):
    for problem, kernel in cases(tied, 90):
        full = grow_balls(problem.X, problem.y, problem.initial, kernel)
        for d in {1, 3, max(full.k, 1), full.k + 1}:
            direct = grow_balls(problem.X, problem.y, problem.initial, kernel, d)
            sliced = full.stopped_at(d)
            assert same_balls(sliced.balls, direct.balls)
            for name in ("blockers", "removed_by", "tied", "d", "repeats"):
                assert np.array_equal(getattr(sliced, name), getattr(direct, name)), name
