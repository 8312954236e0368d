import numpy as np
import pytest
from scipy.linalg import dft
from scipy.ndimage import gaussian_filter

from gemviz.errors import InputError
from gemviz.kernels import Blurred, ShiftInvariant

X = np.random.default_rng(0).normal(size=(37, 60))
SHAPES = [(0, (60,)), (10, (6, 10))]


@pytest.mark.parametrize(("row_length", "shape"), SHAPES)
@pytest.mark.parametrize("blur", [0.3, 1.0])
def test_the_blur_is_scipys(row_length, shape, blur):
    blurred = np.array(
        [gaussian_filter(x.reshape(shape), blur, mode="constant").ravel() for x in X]
    )
    np.testing.assert_allclose(
        Blurred(blur, row_length=row_length)(X, X), blurred @ blurred.T, atol=1e-12
    )


@pytest.mark.parametrize(("row_length", "shape"), SHAPES)
def test_a_shift_moves_nothing(row_length, shape):
    kernel = ShiftInvariant(row_length=row_length)
    shifted = np.roll(X.reshape(-1, *shape), 4, axis=tuple(range(1, len(shape) + 1))).reshape(
        X.shape
    )
    waves = dft(60, "sqrtn") if row_length == 0 else np.kron(dft(6, "sqrtn"), dft(10, "sqrtn"))
    np.testing.assert_allclose(kernel(shifted, X), abs(X @ waves) @ abs(X @ waves).T)


@pytest.mark.parametrize("kind", [Blurred, ShiftInvariant])
@pytest.mark.parametrize("row_length", [0, 10])
def test_features_do_not_depend_on_the_other_examples(kind, row_length):
    kernel = kind(row_length=row_length)
    assert np.array_equal(kernel.embed(X), np.hstack([kernel.embed(x[None]) for x in X]))


def test_pixels_must_fill_their_rows():
    with pytest.raises(InputError, match="60 pixels do not make rows of 8"):
        Blurred(row_length=8)(X, X)
