"""A quick estimate of a bot's equity against weighted ranges: a fraction of a millisecond."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from poker.bots.evaluator import Floats, evaluate, numbers, pack
from poker.bots.holdings import HOLDINGS, PACKED, without
from poker.bots.showdowns import board_sample
from poker.bots.view import View

ANY_HAND: Final = np.ones(len(HOLDINGS))


def estimate(view: View, ranges: Sequence[Floats], samples: int = 1000) -> float:
    """Our share of the pot against one hand from each range, a weight for each holding.

    Each opponent avoids our cards and the board's, but two may hold the same card: rejecting
    those deals would leave few at a full table, and changes little.
    """
    rng = np.random.default_rng(int(view.roll * 2**53))
    ours, shown = pack(numbers(view.cards)), pack(numbers(view.board))
    runouts = board_sample(5 - len(view.board))
    start = rng.integers(len(runouts.key) - samples)
    runouts = runouts.take(slice(start, start + samples))
    boards = runouts.take(runouts.mask & (ours.mask | shown.mask) == 0).plus(shown)
    value = evaluate(boards.plus(ours))

    free = without(view.cards + view.board)
    chance, sharers = np.ones(len(value)), np.ones(len(value))
    for weights in ranges:
        ladder = np.cumsum(weights * free)
        # Evenly spaced draws cover a range better than independent ones, and are found faster.
        rungs = (np.arange(len(value)) + rng.random()) * (ladder[-1] / (len(value) + 1e-6))
        theirs = PACKED.take(rng.permutation(np.searchsorted(ladder, rungs, side="right")))
        possible = theirs.mask & boards.mask == 0
        against = evaluate(boards.take(possible).plus(theirs.take(possible)))
        holds_up = value[possible] >= against
        chance[possible] *= holds_up
        chance[~possible] *= holds_up.mean()
        sharers[possible] += value[possible] == against
    return float((chance / sharers).mean())
