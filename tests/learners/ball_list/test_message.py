"""The prior, added up by enumeration on a tiny sample."""

from collections import defaultdict
from itertools import combinations, product
from math import pi

import numpy as np
import pytest

from gemviz.bounds import Posterior
from gemviz.bounds.inversion import log_prior
from gemviz.learners.ball_list.lists import Ball, Lists, RowList, log_message_prior

LABELS = [[0, 0, 0, 0], [0, 1, 0, 1], [2, 0, 1, 0], [0, 1, 2, 3]]


def total_of_p(counts):
    return sum(6 / (pi * (count + 1)) ** 2 for count in counts)


@pytest.mark.parametrize("y", LABELS)
def test_all_pairs_of_set_and_message_add_up_to_at_most_1(y):
    total = 0.0
    for size in range(1, 5):
        for rows in combinations(range(4), size):
            labels = {y[row] for row in rows}
            for length in range(3):
                message = log_message_prior(length, size, len(labels))
                each = np.exp(log_prior(4, size, message))
                total += sum(each for _ in product(labels, *[rows] * (2 * length)))
    # Longer lists would fill the second factor up to 1, and no further.
    assert total == pytest.approx(total_of_p(range(1, 5)) * total_of_p(range(3)))
    assert total < 1


@pytest.mark.parametrize("y", LABELS)
def test_every_list_that_a_search_could_offer_is_priced_once(y):
    balls = [Ball(*pair) for pair in product(range(4), repeat=2)]
    offered = [
        RowList(chosen, default)
        for length in range(4)
        for chosen in product(balls, repeat=length)
        for default in range(4)
    ]
    lists = Lists.merged(offered, np.array(y))
    by_set = defaultdict(dict)
    for number in range(len(lists)):
        rows, message = lists.compression(number), lists.message(number)
        spelt = (message.centres, message.edges, y[rows[message.default]])
        by_set[tuple(rows)][spelt] = np.exp(lists.log_messages[number])
    assert sum(map(len, by_set.values())) == len(lists)
    assert (
        max(sum(messages.values()) for messages in by_set.values()) <= total_of_p(range(4)) + 1e-12
    )
    assert np.exp(Posterior.of(4, lists.sizes, 0, lists.log_messages, 1).log_priors).sum() < 1
