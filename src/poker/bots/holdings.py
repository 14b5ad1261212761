"""The 1,326 two-card holdings as arrays, and how each stands on a board."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np

from poker.bots.evaluator import NUMBER, Flags, Floats, Ints, evaluate, numbers, pack
from poker.engine.cards import RANKS
from poker.engine.values import Card

# The higher card first. A holding's number is its row.
HOLDINGS: Final[Ints] = np.column_stack(np.tril_indices(52, -1))
PACKED: Final = pack(HOLDINGS)

_HIGH, _LOW = (HOLDINGS // 4).T
_SUITED = HOLDINGS[:, 0] % 4 == HOLDINGS[:, 1] % 4

# Before the flop only 169 classes differ: a 13 by 13 grid, suited on one side of the pairs.
CLASS: Final[Ints] = np.where(_SUITED, _HIGH * 13 + _LOW, _LOW * 13 + _HIGH)
CLASS_NAMES: Final = tuple(
    first + second + "s" if row > column else second + first + ("o" if row < column else "")
    for row, first in enumerate(RANKS)
    for column, second in enumerate(RANKS)
)


def holding_number(cards: Sequence[Card]) -> int:
    low, high = sorted(NUMBER[card] for card in cards)
    return high * (high - 1) // 2 + low


def without(cards: Sequence[Card]) -> Flags:
    """Which holdings use none of these cards."""
    free: Flags = PACKED.mask & pack(numbers(cards)).mask == 0
    return free


@lru_cache(maxsize=64)
def strengths(board: tuple[Card, ...]) -> Floats:
    """The share of holdings that each one beats as the board stands, a tie counting half.

    The nuts are 1 however many share them, and a holding that uses a board card is 0.
    """
    free = without(board)
    values = evaluate(PACKED.take(free).plus(pack(numbers(board))))
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    shares = (np.cumsum(counts) - counts / 2) / len(values)
    shares[-1] = 1
    result = np.zeros(len(HOLDINGS))
    result[free] = shares[level]
    result.flags.writeable = False
    return result
