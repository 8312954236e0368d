"""The search for candidates: a climb to one good list, and then many variations on it."""

from dataclasses import dataclass, field

import numpy as np

from gemviz.arrays import Floats, Ints
from gemviz.kernels.metrics import Metric
from gemviz.learners.ball_list.lists import Ball, RowList, log_message_prior
from gemviz.learners.ball_list.pool import MOST_ROWS, Gains, Pool, count_centres
from gemviz.learners.ball_list.price import Price
from gemviz.progress import Progress, part
from gemviz.special import softmax

MOST_BALLS = 40
# Tables of gains that one climb may work out. This bounds the time.
_MOST_STEPS = 150
# Growth goes on for this many balls that do not pay, since the next may.
_PATIENCE = 2


@dataclass
class Climb:
    """`best` is where it starts. Lists are in the pool's numbering, and priced for n rows."""

    pool: Pool
    n: int
    progress: Progress
    best: RowList
    target: float = 1.0  # the best list's bound
    steps: int = 0
    prices: dict[RowList, Price] = field(default_factory=dict)
    visited: list[RowList] = field(default_factory=list)

    def price(self, candidate: RowList) -> Price:
        if candidate not in self.prices:
            y, (balls, default) = self.pool.y, candidate
            rows = {row for ball in balls for row in ball}
            if y[default] not in y[list(rows)]:
                rows.add(default)
            wrong = self.pool.predict(balls, y[default]) != y
            wrong[list(rows)] = False
            size = min(len(rows), len(y) - 1)
            rate = wrong.sum() / (len(y) - size) if size == len(rows) else 1.0
            message = log_message_prior(len(balls), size, len(set(y[list(rows)].tolist())))
            self.prices[candidate] = Price.of(self.n, size, rate, message)
        return self.prices[candidate]

    def energy(self, candidate: RowList) -> float:
        return float(self.price(candidate).energy(self.target))

    def offer(self, candidate: RowList) -> bool:
        """Note a list, and say whether it is the best so far."""
        self.visited.append(candidate)
        if better := self.energy(candidate) < self.energy(self.best) - 1e-9:
            self.best, self.target = candidate, self.price(candidate).best_bound()
        return better

    def nats_per_pool_error(self) -> float:
        return self.price(self.best).nats_per_error(self.target) * self.n / len(self.pool.y)

    def gains(self, others: RowList, slot: int) -> Gains:
        self.steps += 1
        self.progress(min(self.steps / _MOST_STEPS, 1.0))
        nats_per_example = max(np.log(self.n / (2 * len(others.balls) + 1)), 0.0)
        return self.pool.gains(others, slot, nats_per_example / self.nats_per_pool_error())

    def filled(self, others: RowList, slot: int) -> RowList:
        return others.inserting(slot, self.pool.ball_at(int(self.gains(others, slot).argmax())))

    def grow(self) -> None:
        current, misses = self.best, 0
        while misses <= _PATIENCE and len(current.balls) < MOST_BALLS and self.steps < _MOST_STEPS:
            ends = {0, len(current.balls)}
            current = min((self.filled(current, slot) for slot in ends), key=self.energy)
            misses = 0 if self.offer(current) else misses + 1

    def refit(self) -> bool:
        """Drop or replace each ball in turn, and say whether that helped."""
        before = self.best
        for slot in reversed(range(len(before.balls))):
            others = self.best.without(slot)
            self.offer(min(others, self.filled(others, slot), key=self.energy))
        return self.best != before

    def run(self) -> "Climb":
        self.target = self.price(self.best).best_bound()
        self.visited.append(self.best)
        self.grow()
        while self.refit() and self.steps < _MOST_STEPS:
            self.grow()
        return self

    def rivals(self, slot: int, count: int) -> tuple[list[Ball], Floats]:
        """The best balls for one place in the best list, and chances that fall with their cost."""
        gains = self.gains(self.best.without(slot), slot).ravel()
        count = min(count, len(gains))
        cells = np.flatnonzero(gains >= np.partition(gains, -count)[-count])
        cells = cells[np.argsort(-gains[cells], kind="stable")[:count]]
        # Half the true rate, so that the variations reach lists that a warm posterior wants.
        chances = softmax(gains[cells] * self.nats_per_pool_error() / 2)
        return [self.pool.ball_at(cell) for cell in cells.tolist()], chances


_DEFAULTS_TRIED = 2
# Past this multiple of the rows searched, more balls would mostly fit those rows' noise.
_MOST_TRUST = 4
_MOST_VARIATIONS, _MOST_CONSTANTS = 1000, 250
_BALLS_CHANGED = 3
# Each new ball is measured against every row, so large tables get fewer.
_MOST_NEW_BALLS, _MOST_MEASUREMENTS = 400, 10**9


def _classes_in_turn(y: Ints) -> Ints:
    """Places in y: the first of each class, then the second of each, so that rare ones come up."""
    by_class = np.argsort(y, kind="stable")
    turns = np.arange(len(y)) - np.searchsorted(y[by_class], y[by_class])
    return by_class[np.argsort(turns, kind="stable")]


def _first_climbs(pool: Pool, n: int, progress: Progress) -> list[Climb]:
    """One from each of the commonest labels as the default."""
    _, firsts, counts = np.unique(pool.y, return_index=True, return_counts=True)
    defaults = firsts[np.argsort(-counts, kind="stable")[:_DEFAULTS_TRIED]].tolist()
    return [
        Climb(pool, n, part(progress, turn, len(defaults)), RowList((), default)).run()
        for turn, default in enumerate(defaults)
    ]


def _closer_climb(
    metric: Metric, points: Floats, y: Ints, climb: Climb, progress: Progress
) -> Climb:
    """Go on from the best list, now with centres from all over the sample that are near its own."""
    ((balls, default),) = climb.pool.in_sample([climb.best])
    each = count_centres(len(climb.pool.y)) // len(balls) - 2
    wanted = [row for ball in balls for row in ball]
    for number, (centre, _) in enumerate(balls):
        alike = np.flatnonzero(y == y[centre])
        separations = metric.scan(points, points[:, centre])[alike]
        wanted += alike[np.argpartition(separations, min(each, len(alike) - 1))[:each]].tolist()
        part(progress, 0, 3)(number / len(balls))
    rows = list(dict.fromkeys([*wanted, default, *climb.pool.rows.tolist()]))[:MOST_ROWS]
    pool = Pool.of(metric, points, y, np.array(rows), part(progress, 1, 3))
    start = RowList(tuple(Ball(*map(rows.index, ball)) for ball in balls), rows.index(default))
    return Climb(pool, climb.n, part(progress, 2, 3), start).run()


def _variations(climb: Climb, most_balls: int, rng: np.random.Generator) -> list[RowList]:
    """The best list with one ball changed, then with several."""
    best, length = climb.best, len(climb.best.balls)
    lists, columns = [], []
    for slot in range(length):
        rivals, chances = climb.rivals(slot, max(most_balls // length, 1))
        lists += [best.without(slot).inserting(slot, rival) for rival in rivals]
        options = [*rivals, best.balls[slot]]
        picks = rng.choice(len(rivals), _MOST_VARIATIONS, p=chances)
        picks[rng.random(_MOST_VARIATIONS) * length > _BALLS_CHANGED] = len(rivals)
        columns.append([options[pick] for pick in picks.tolist()])
    lists += [RowList(balls, best.default) for balls in zip(*columns, strict=True)]
    return lists[:_MOST_VARIATIONS]


def _constants(y: Ints) -> list[RowList]:
    """No balls, and the commonest label. Spreading over its examples repays the cost of one."""
    labels, counts = np.unique(y, return_counts=True)
    rows = np.flatnonzero(y == labels[counts.argmax()])
    return [RowList((), row) for row in rows[:_MOST_CONSTANTS].tolist()]


def search_lists(
    metric: Metric, points: Floats, y: Ints, rng: np.random.Generator, progress: Progress
) -> list[RowList]:
    """Lists of the sample's rows, some of them repeats. At most MOST_ROWS rows steer the search."""
    rows = rng.choice(len(y), min(len(y), MOST_ROWS), replace=False)
    pool = Pool.of(metric, points, y, rows[_classes_in_turn(y[rows])], part(progress, 0, 3))
    climbs = _first_climbs(pool, min(len(y), _MOST_TRUST * len(rows)), part(progress, 1, 3))
    best = min(climbs, key=lambda climb: climb.target)
    if best.best.balls and count_centres(len(rows)) < len(y):
        best = _closer_climb(metric, points, y, best, part(progress, 2, 3))
        climbs.append(best)
    best.progress = lambda _: progress(1.0)
    variations = _variations(best, min(_MOST_NEW_BALLS, _MOST_MEASUREMENTS // points.size), rng)
    visited = [found for climb in climbs for found in climb.pool.in_sample(climb.visited)]
    return visited + best.pool.in_sample(variations) + _constants(y)
