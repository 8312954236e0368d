from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gemviz.errors import InputError
from gemviz.kernels import ByPosition, Spectrum, text
from gemviz.kernels.inputs import as_column

TEXTS = st.lists(st.text("ab é\0😀\ud800", max_size=12), min_size=1, max_size=6)
KERNELS = st.sampled_from([ByPosition(), *map(Spectrum, (1, 2, 3, 7))])


def plain(kernel, x, y):
    if kernel == ByPosition():
        return sum(a == b for a, b in zip(x, y, strict=False))
    n = kernel.length
    one, other = (Counter(t[i : i + n] for i in range(len(t) - n + 1)) for t in (x, y))
    return sum(count * other[piece] for piece, count in one.items())


@pytest.mark.parametrize("dense", [0, 10**6])
@given(KERNELS, TEXTS, TEXTS)
def test_values_and_distances_are_those_of_plain_counting(dense, kernel, xs, ys):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "_MOST_DENSE_COUNTS", dense)
        assert kernel(xs, ys).tolist() == [[plain(kernel, x, y) for y in ys] for x in xs]
        metric, a, b = kernel.metric(1), kernel.embed(as_column(xs)), kernel.embed(as_column(ys))
        expected = [
            [plain(kernel, x, x) + plain(kernel, y, y) - 2 * plain(kernel, x, y) for x in xs]
            for y in ys
        ]
        assert metric.distances_to(a)(b).tolist() == expected
        assert metric.distance(a[:, None, :], b[:, :, None]).tolist() == expected


def test_text_kernels_add_and_multiply():
    xs = ["banana", "bandana", ""]
    one, other = Spectrum(2), ByPosition()
    assert np.array_equal((one + other)(xs, xs), one(xs, xs) + other(xs, xs))
    assert np.array_equal((one * other)(xs, xs), one(xs, xs) * other(xs, xs))


@pytest.mark.parametrize("length", [0, 2.5, 21, "3"])
def test_a_bad_length_is_refused(length):
    with pytest.raises(InputError, match="length must be"):
        Spectrum(length)
