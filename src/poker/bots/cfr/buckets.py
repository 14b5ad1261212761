"""The card abstraction: holdings that share a bucket are played alike.

Before the flop a bucket is one of the 169 classes. After it, a bucket is the board's texture, the
holding's draw and its strength as the board stands. Training and play call this same code, and a
change to it calls for a new `strategy.FORMAT` and a new training run.
"""

from functools import lru_cache
from typing import Final

import numpy as np

from poker.bots.evaluator import STRAIGHT, Ints, numbers
from poker.bots.holdings import CLASS, HOLDINGS, strengths
from poker.engine.values import Card

# Finer towards the top, where the big pots are decided.
_EARLY_EDGES: Final = np.array(
    [12, 24, 35, 45, 54, 62, 69, 75, 80, 84.5, 88, 91, 93.5, 95.5, 97.2, 98.5, 99.4]
)
_RIVER_EDGES: Final = np.array(
    [7, 14, 22, 30, 38, 45, 51, 57, 62, 67, 71, 75,
     79, 82, 85, 87.5, 90, 92, 94, 95.5, 97, 98, 99, 99.9]
)  # fmt: skip
_TEXTURES: Final = 3  # plain, paired, and a flush possible

NO_DRAW, BACKDOOR, GUTSHOT, OPEN_ENDED, FLUSH_DRAW = range(5)

_EARLY: Final = _TEXTURES * 5 * (len(_EARLY_EDGES) + 1)
BUCKETS_BY_STREET: Final = (169, _EARLY, _EARLY, _TEXTURES * (len(_RIVER_EDGES) + 1))

_RANKS, _SUITS = np.divmod(HOLDINGS, 4)
_RANK_SETS: Final = 1 << _RANKS[:, 0] | 1 << _RANKS[:, 1]
_SUIT_COUNTS: Final = (_SUITS[None] == np.arange(4)[:, None, None]).sum(axis=2)
_STRAIGHT_WITH: Final = STRAIGHT[np.arange(8192)[:, None] | 1 << np.arange(13)].astype(np.int8)


@lru_cache(maxsize=64)
def draws(board: tuple[Card, ...]) -> Ints:
    """Each holding's best draw on a flop or turn. Two overcards count as `BACKDOOR`."""
    ranks, suits = np.divmod(numbers(board), 4)
    shared = np.bitwise_or.reduce(1 << ranks)
    held = _RANK_SETS | shared
    completing = (_STRAIGHT_WITH[held] > _STRAIGHT_WITH[shared]).sum(axis=1) * (STRAIGHT[held] == 0)
    suited = ((_SUIT_COUNTS + np.bincount(suits, minlength=4)[:, None]) * (_SUIT_COUNTS > 0)).max(0)
    kind = np.zeros(len(HOLDINGS), dtype=np.int64)
    kind[(_RANKS[:, 1] > ranks.max()) & (_RANKS[:, 0] != _RANKS[:, 1])] = BACKDOOR
    if len(board) == 3:
        kind[suited == 3] = BACKDOOR
    kind[completing == 1] = GUTSHOT
    kind[completing > 1] = OPEN_ENDED
    kind[suited == 4] = FLUSH_DRAW
    return kind


@lru_cache(maxsize=64)
def buckets(board: tuple[Card, ...]) -> Ints:
    """The bucket of each of the 1,326 holdings."""
    if not board:
        return CLASS
    suits = [card[1] for card in board]
    paired = len({card[0] for card in board}) < len(board)
    texture = 2 if max(map(suits.count, suits)) >= 3 else int(paired)
    percent = strengths(board) * 100
    if len(board) == 5:
        return texture * (len(_RIVER_EDGES) + 1) + np.searchsorted(_RIVER_EDGES, percent)
    kind = texture * 5 + draws(board)
    return kind * (len(_EARLY_EDGES) + 1) + np.searchsorted(_EARLY_EDGES, percent)
