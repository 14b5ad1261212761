"""Heads-up no-limit Hold'em cut down to a few stack depths and bet sizes, in big blinds.

Player 0 is the button. A change here calls for a new `strategy.FORMAT` and a new training run.
"""

from functools import cache
from typing import Final

import numpy as np

from poker.bots.cfr.buckets import BUCKETS_BY_STREET, buckets
from poker.bots.cfr.game import FOLDED, SHOWDOWN, Deals, Node, Tree, flatten
from poker.bots.evaluator import Ints
from poker.bots.holdings import PACKED, strengths, without
from poker.engine.cards import DECK

DEPTHS: Final = (18, 40, 100, 220)
_DEPTH_SHARES: Final = (0.12, 0.2, 0.48, 0.2)  # of the deals: a deeper tree needs more

# Moves. A positive move is a raise by that share of the pot after calling.
FOLD: Final = -1.0
CALL: Final = 0.0
ALL_IN: Final = float("inf")

# By street, then by the raises already made on it. All-in is always there too.
_SIZES: Final = (
    ((0.7, 2.0), (1.0,), (0.7,)),
    ((0.33, 0.75, 1.5), (0.8,)),
    ((0.33, 0.75, 1.5), (0.8,)),
    ((0.33, 0.75, 1.5), (0.8,)),
)
# A raise that would leave less than this share of the stack behind is only offered as all-in.
_LEAST_BEHIND: Final = 0.35

# Bucketing a board costs as much as some twenty iterations, so each serves many deals.
_DEALS_PER_BOARD: Final = 200


def _decision(
    depth: int, street: int, player: int, mine: float, theirs: float, raises: int, move: float
) -> Node:
    """`player` has put in `mine` against `theirs`. `raises` is -1 where nobody has acted yet."""
    other = 1 - player
    children = []
    if theirs > mine:
        children.append(Node(FOLDED, stake=mine if player else -mine, move=FOLD))
    if raises < 0:
        children.append(_decision(depth, street, other, theirs, theirs, 0, CALL))
    elif street == 3 or theirs == depth:
        children.append(Node(SHOWDOWN, stake=theirs, move=CALL))
    else:
        children.append(_decision(depth, street + 1, 1, theirs, theirs, -1, CALL))
    if theirs < depth:
        made = max(raises, 0)
        for size in _SIZES[street][made] if made < len(_SIZES[street]) else ():
            total = theirs + size * 2 * theirs
            if depth - total >= _LEAST_BEHIND * depth:
                children.append(_decision(depth, street, other, theirs, total, made + 1, size))
        children.append(_decision(depth, street, other, theirs, depth, made + 1, ALL_IN))
    # A decision's stake is what a call brings the player's total to.
    return Node(player, street, theirs, move, children)


@cache
def tree() -> Tree:
    """One root for each of `DEPTHS`."""
    return flatten(
        [_decision(depth, 0, 0, 0.5, 1, -1, CALL) for depth in DEPTHS], BUCKETS_BY_STREET
    )


def deal(rng: np.random.Generator, count: int) -> Deals:
    seen: list[Ints] = []
    winners: list[Ints] = []
    while sum(map(len, winners)) < count:
        board = tuple(DECK[card] for card in rng.permutation(52)[:5])
        pairs = rng.choice(np.flatnonzero(without(board)), (_DEALS_PER_BOARD, 2))
        pairs = pairs[PACKED.mask[pairs[:, 0]] & PACKED.mask[pairs[:, 1]] == 0]
        seen.append(np.stack([buckets(board[:shown])[pairs] for shown in (0, 3, 4, 5)], axis=2))
        first, second = strengths(board)[pairs].T
        winners.append(np.sign(first - second).astype(np.int64))
    order = rng.permutation(sum(map(len, winners)))[:count]
    roots = rng.choice(len(DEPTHS), count, p=_DEPTH_SHARES)
    return Deals(roots, np.concatenate(seen)[order], np.concatenate(winners)[order])
