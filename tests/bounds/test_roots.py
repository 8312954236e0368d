import numpy as np
import pytest

from gemviz.bounds.numerics import outer_root

SHAPES = {
    "straight": lambda gap: gap,
    "steep": lambda gap: np.expm1(3 * gap),
    "level far out": lambda gap: np.tanh(5 * gap),
    "infinite far out": lambda gap: np.where(gap > 0.5, np.inf, gap),
}


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_answer_lies_just_beyond_the_root(shape, side):
    roots = side * np.array([1e-6, 0.3, 1.0, 7.7])
    ones = np.ones(len(roots))
    found = outer_root(
        lambda x, i: SHAPES[shape](side * (x - roots[i])), 0 * ones, side * ones, side * 50 * ones
    )
    beyond = side * (found - roots)
    assert ((beyond > 0) & (beyond < 1e-10)).all()


def test_without_a_root_the_answer_is_the_limit():
    found = outer_root(lambda x, _: x - 100, np.zeros(1), np.ones(1), np.array([5.0]))
    assert found.tolist() == [5.0]
