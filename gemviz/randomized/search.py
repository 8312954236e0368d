"""Looking for good ball lists: greedy growth and refitting, then variations on the best."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from gemviz.arrays import Floats
from gemviz.randomized.lists import Ball, BallList, Progress
from gemviz.randomized.message import log_message_prior
from gemviz.randomized.pool import Gains, Pool
from gemviz.randomized.price import Price

MOST_BALLS = 40
MOST_VARIATIONS = 1000
# Tables of gains for each default label tried. This bounds the time.
_MOST_STEPS = 150
_DEFAULTS_TRIED = 2
# Growth goes on for this many balls that do not pay, since the next may.
_PATIENCE = 2
# Past this multiple of the rows searched, more balls would mostly fit those rows' noise.
_MOST_TRUST = 4


def _with(others: BallList, slot: int, ball: Ball) -> BallList:
    return BallList((*others.balls[:slot], ball, *others.balls[slot:]), others.default)


def _without(full: BallList, slot: int) -> BallList:
    return BallList(full.balls[:slot] + full.balls[slot + 1 :], full.default)


@dataclass
class _Climb:
    """A local search from one default label. Lists are in the pool's numbering."""

    pool: Pool
    n: int
    progress: Progress
    best: BallList
    target: float = 1.0  # the best list's bound
    steps: int = 0
    prices: dict[BallList, Price] = field(default_factory=dict)
    visited: list[BallList] = field(default_factory=list)

    def price(self, candidate: BallList) -> Price:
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

    def energy(self, candidate: BallList) -> float:
        return float(self.price(candidate).energy(self.target))

    def offer(self, candidate: BallList) -> bool:
        """Note a list, and say whether it is the best so far."""
        self.visited.append(candidate)
        if better := self.energy(candidate) < self.energy(self.best) - 1e-9:
            self.best, self.target = candidate, self.price(candidate).best_bound()
        return better

    def nats_per_pool_error(self) -> float:
        return self.price(self.best).nats_per_error(self.target) * self.n / len(self.pool.y)

    def gains(self, others: BallList, slot: int) -> Gains:
        self.steps += 1
        self.progress(min(self.steps / _MOST_STEPS, 1.0))
        nats_per_example = max(np.log(self.n / (2 * len(others.balls) + 1)), 0.0)
        return self.pool.gains(others, slot, nats_per_example / self.nats_per_pool_error())

    def filled(self, others: BallList, slot: int) -> BallList:
        return _with(others, slot, self.pool.ball_at(int(self.gains(others, slot).argmax())))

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
            others = _without(self.best, slot)
            self.offer(min(others, self.filled(others, slot), key=self.energy))
        return self.best != before

    def run(self) -> "_Climb":
        self.target = self.price(self.best).best_bound()
        self.visited.append(self.best)
        self.grow()
        while self.refit() and self.steps < _MOST_STEPS:
            self.grow()
        return self

    def rivals(self, slot: int, count: int) -> tuple[list[Ball], Floats]:
        """The best balls for one place in the best list, and chances that fall with their cost."""
        gains = self.gains(_without(self.best, slot), slot).ravel()
        count = min(count, len(gains))
        cells = np.flatnonzero(gains >= np.partition(gains, -count)[-count])
        cells = cells[np.argsort(-gains[cells], kind="stable")[:count]]
        # Half the true rate, so that the variations reach lists that a warm posterior wants.
        chances = softmax(gains[cells] * self.nats_per_pool_error() / 2)
        return [self.pool.ball_at(cell) for cell in cells.tolist()], chances


def _variations(climb: _Climb, most_balls: int, rng: np.random.Generator) -> list[BallList]:
    """The best list with one ball changed, then with several."""
    best, y = climb.best, climb.pool.y
    length = len(best.balls)
    # Any example with the default label can name it, which is room to spread at no cost.
    namers = rng.choice(np.flatnonzero(y == y[best.default]), MOST_VARIATIONS).tolist()
    lists, columns = [], []
    for slot in range(length):
        rivals, chances = climb.rivals(slot, max(most_balls // length, 1))
        lists += [_with(_without(best, slot), slot, rival) for rival in rivals]
        options = [*rivals, best.balls[slot]]
        picks = rng.choice(len(rivals), MOST_VARIATIONS, p=chances)
        picks[rng.random(MOST_VARIATIONS) * length > 3] = len(rivals)
        columns.append([options[pick] for pick in picks.tolist()])
    lists += [BallList(tuple(balls), namer) for namer, *balls in zip(namers, *columns, strict=True)]
    return lists[:MOST_VARIATIONS]


def search_lists(
    pool: Pool, n: int, most_balls: int, rng: np.random.Generator, progress: Progress
) -> list[BallList]:
    """Lists for a sample of n rows, in its own row numbers; some may be repeats.

    The variations bring in at most about `most_balls` new balls.
    """
    _, firsts, counts = np.unique(pool.y, return_index=True, return_counts=True)
    defaults = firsts[np.argsort(-counts, kind="stable")[:_DEFAULTS_TRIED]].tolist()
    trusted = min(n, _MOST_TRUST * len(pool.y))
    climbs = [
        _Climb(pool, trusted, part(progress, turn, len(defaults)), BallList((), default)).run()
        for turn, default in enumerate(defaults)
    ]
    winner = min(climbs, key=lambda climb: climb.target)
    winner.progress = lambda _: progress(1.0)
    found = [visit for climb in climbs for visit in climb.visited]
    found += _variations(winner, most_balls, rng)
    rows = pool.rows.tolist()
    renamed = {
        ball: Ball(rows[ball.centre], rows[ball.edge])
        for ball in {ball for balls, _ in found for ball in balls}
    }
    return [
        BallList(tuple(map(renamed.__getitem__, balls)), rows[default]) for balls, default in found
    ]


def part(progress: Progress, number: int, count: int) -> Progress:
    """Progress within part `number` of `count` equal parts."""
    return lambda share: progress((number + share) / count)
