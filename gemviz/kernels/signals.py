"""Kernels on signals and pictures. A picture comes as its pixels, row after row."""

import math
from dataclasses import KW_ONLY, dataclass
from numbers import Integral

import numpy as np

from gemviz.arrays import Floats
from gemviz.errors import InputError
from gemviz.kernels.base import Kernel, require_number

_BLUR_REACH = 4  # in standard deviations
# NumPy transforms several inputs at once, and any left over by other code, which may round apart.
_FULL_BATCH = 16


@dataclass(frozen=True)
class _OnGrid(Kernel):
    """`row_length` is the width of a picture in pixels, or 0 for a signal."""

    takes = ("pictures", "signals")

    _: KW_ONLY
    row_length: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.row_length, Integral) or self.row_length < 0:
            raise InputError(f"row_length must be a whole number, not {self.row_length!r}.")

    def _on_grid(self, x: Floats) -> Floats:
        """Shape (readings, n) or (rows, columns, n)."""
        if not self.row_length:
            return x
        if len(x) % self.row_length:
            raise InputError(f"{len(x):,} pixels do not make rows of {self.row_length:,}.")
        return x.reshape(len(x) // self.row_length, self.row_length, x.shape[1])


@dataclass(frozen=True)
class Blurred(_OnGrid):
    """The linear kernel after a Gaussian blur, whose standard deviation is `blur` pixels."""

    blur: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("blur", self.blur, 0, above=True)

    def features(self, x: Floats) -> Floats:
        grid = self._on_grid(x)
        for axis in range(grid.ndim - 1):
            grid = self._smoothed(grid.swapaxes(0, axis)).swapaxes(0, axis)
        return grid.reshape(x.shape)

    def _smoothed(self, lines: Floats) -> Floats:
        """Along the first axis, with zeros beyond its ends."""
        reach = round(min(_BLUR_REACH * self.blur, len(lines) - 1))
        weights = [math.exp(-((gap / self.blur) ** 2) / 2) for gap in range(1, reach + 1)]
        total = lines.copy()
        for gap, weight in enumerate(weights, 1):
            total[gap:] += weight * lines[:-gap]
            total[:-gap] += weight * lines[gap:]
        return total / (1 + 2 * sum(weights))

    def written(self) -> str:
        return f"dot(G∗x, G∗y), with G a Gaussian of width {self.blur:g}"


@dataclass(frozen=True)
class ShiftInvariant(_OnGrid):
    """The linear kernel on the magnitudes of the Fourier transform, which no cyclic shift moves."""

    def features(self, x: Floats) -> Floats:
        grid = self._on_grid(np.pad(x, ((0, 0), (0, -x.shape[1] % _FULL_BATCH))))
        waves = np.fft.fftn(grid, axes=range(grid.ndim - 1), norm="ortho")
        waves = waves.reshape(len(x), grid.shape[-1])[:, : x.shape[1]]
        return np.asarray(np.sqrt(np.square(waves.real) + np.square(waves.imag)))

    def written(self) -> str:
        return "dot(|Fx|, |Fy|), with F the Fourier transform"
