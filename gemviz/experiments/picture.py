"""What a classifier does across a window of the plane, as plain arrays to be drawn."""

from dataclasses import dataclass

import numpy as np
from contourpy import LineType, contour_generator

from gemviz.arrays import Floats, Ints
from gemviz.data.generators import Generator
from gemviz.data.sample import Window
from gemviz.gem.balls import Balls
from gemviz.gem.blocks import Boxes, suits_blocks
from gemviz.gem.owners import NO_BALL, block_owners, scan_owners
from gemviz.gem.space import embed_where_defined

FULL_SIDE = 896
_TILE = 16
_VALUES_PER_CHUNK = 1_500_000
# The most coordinate gaps that one picture may measure; beyond it the picture gets coarser.
_WORK_LIMIT = 6e8
_SHARE_MEASURED_WITH_BOXES = 0.05
_SEARCH_SIDE, _OUTLINE_SIDE, _BOUNDARY_SIDE = 96, 64, 240


def _pixel_centres(window: Window, side: int) -> tuple[Floats, Floats]:
    """Across from the left, and down from the top."""
    steps = (np.arange(side) + 0.5) / side
    return (
        window.left + steps * (window.right - window.left),
        window.top - steps * (window.top - window.bottom),
    )


def _grid(xs: Floats, ys: Floats) -> Floats:
    """Every pair, row by row, shape (len(ys)·len(xs), 2)."""
    return np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]).T


def owner_image(balls: Balls, window: Window, side: int = FULL_SIDE) -> Ints:
    """The ball that labels the centre of each pixel, or NO_BALL; at most `side` pixels square."""
    metric, centres = balls.metric, balls.embedded_centres
    boxed = suits_blocks(metric, centres)
    work = len(centres) * (1 + len(balls) * (_SHARE_MEASURED_WITH_BOXES if boxed else 1))
    tiles = max(4, int(min(side, np.sqrt(_WORK_LIMIT / work))) // _TILE)
    xs, ys = (axis.reshape(tiles, _TILE) for axis in _pixel_centres(window, tiles * _TILE))
    bands = max(1, _VALUES_PER_CHUNK // (len(centres) * tiles * _TILE**2))
    parts = []
    for start in range(0, tiles, bands):
        band = ys[start : start + bands]
        # Ordered tile by tile, so that each run of pixels is a compact block.
        plane = np.empty((2, len(band), tiles, _TILE, _TILE))
        plane[0], plane[1] = xs[:, None, :], band[:, None, :, None]
        points, defined = embed_where_defined(balls.kernel, plane.reshape(2, -1).T)
        if not defined.all():
            points[:, ~defined] = centres[:, :1]
        if boxed:
            blocks = points.reshape(len(points), -1, _TILE**2)
            owners = block_owners(
                metric, blocks, Boxes.around(blocks), centres, balls.reaches
            ).ravel()
        else:
            owners = scan_owners(metric, points, centres, balls.reaches)
        owners[~defined] = NO_BALL
        parts.append(owners.reshape(plane.shape[1:]).swapaxes(1, 2).reshape(-1, tiles * _TILE))
    return np.vstack(parts)


def _level_lines(xs: Floats, ys: Floats, values: Floats, level: float) -> Floats:
    """Where `values` cross `level`, shape (points, 2), with a row of NaN between lines."""
    heights = np.ma.masked_invalid(values.reshape(len(ys), len(xs)))
    generator = contour_generator(xs, ys, heights, line_type=LineType.ChunkCombinedNan)
    lines = generator.lines(level)[0][0]
    return np.empty((0, 2)) if lines is None else np.asarray(lines)


def ball_outlines(balls: Balls, window: Window) -> list[Floats]:
    """The whole outline of each finite ball, also where earlier balls hide it."""

    def embedded(xs: Floats, ys: Floats) -> Floats:
        points, defined = embed_where_defined(balls.kernel, _grid(xs, ys))
        return np.where(defined, points, np.nan)

    coarse = _pixel_centres(window, _SEARCH_SIDE)
    places, search = _grid(*coarse), embedded(*coarse)
    corners = np.array([[window.left, window.bottom], [window.right, window.top]])
    cell = (corners[1] - corners[0]) / _SEARCH_SIDE
    outlines = []
    for ball, edge in enumerate(balls.edges):
        middle, centre = balls.centres[ball], balls.embedded_centres[:, ball, None]
        inside = places[balls.metric.separation(search, centre) < balls.reaches[ball]]
        # A grid fitted around the ball draws a small one as smoothly as a large one.
        extent = np.vstack([inside, edge, 2 * middle - edge])
        low, high = extent.min(axis=0) - 2 * cell, extent.max(axis=0) + 2 * cell
        low, high = np.clip([low, high], *corners)
        xs, ys = np.linspace(low, high, _OUTLINE_SIDE).T
        distances = np.sqrt(balls.metric.separation(embedded(xs, ys), centre))
        outlines.append(_level_lines(xs, ys, distances, np.sqrt(balls.reaches[ball])))
    return outlines


@dataclass(frozen=True, eq=False)
class TruePicture:
    likelier: Ints  # the likelier class at each pixel
    boundary: Floats

    @classmethod
    def of(cls, generator: Generator, window: Window, side: int) -> "TruePicture":
        xs, ys = _pixel_centres(window, side)
        likelier = (generator.margin(xs[None, :], ys[:, None]) > 0).astype(np.intp)
        xs, ys = _pixel_centres(window, _BOUNDARY_SIDE)
        return cls(likelier, _level_lines(xs, ys, generator.margin(xs[None, :], ys[:, None]), 0.0))
