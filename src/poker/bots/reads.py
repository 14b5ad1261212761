"""What an opponent's actions in this hand say about their cards: a weight for each holding."""

from functools import lru_cache
from typing import Final

import numpy as np

from poker.bots.cfr.buckets import draws
from poker.bots.evaluator import Floats
from poker.bots.holdings import CLASS, strengths
from poker.bots.preflop import percentiles
from poker.bots.view import BOARD_SIZES, Action, View
from poker.engine.values import Card, SeatIndex

# Some players act without regard to their cards. Each raise that a sound player would rarely make
# adds to the odds that this is one of them, so a string of raises does not read as the nuts.
_WILD_PRIOR: Final = 0.03
_WILD_CHANCE: Final = {"raise": 0.75, "call": 0.5, "check": 0.4}

# What each kind of draw is played like, as a made hand's strength.
_DRAW_STRENGTH: Final = np.array([0, 0.4, 0.55, 0.74, 0.78])


def read(view: View, seat: SeatIndex) -> Floats:
    sound, wild = np.ones(len(CLASS)), _WILD_PRIOR
    pot = max(view.pot - sum([action.amount for action in view.actions]), view.big_blind)
    street, raises, size = "preflop", 0, 0.0
    for action in view.actions:
        if action.street != street:
            street, raises, size = action.street, 0, 0.0
        if action.action == "raise":
            raises, size = raises + 1, action.amount / pot
        if action.seat == seat and action.action != "fold":
            if street == "preflop":
                sound *= _preflop(view, action, raises)
            else:
                board = view.board[: BOARD_SIZES[action.street]]
                sound *= _postflop(board, action, raises, size)
            wild *= _WILD_CHANCE[action.action]
        pot += action.amount
    return sound + wild


def _preflop(view: View, action: Action, raises: int) -> Floats:
    """How likely a sound player is to do this with each holding."""
    price = max(action.to / view.big_blind, 1)
    width = (6 / len(view.seats)) ** 0.8
    if action.action == "raise":
        share = 0.22 * width * min(3 / price, 1) ** 0.45 * 0.6 ** (raises - 1)
        if action.all_in and price <= 20:
            share *= 2
        return _best(max(share, 0.015))
    if action.action == "call" and raises:
        share = 0.4 * width * min(3 / price, 1) ** 0.65
        return _best(share) - 0.6 * _best(share / 8)
    return (_best(0.5 * width) if action.action == "call" else 1) - 0.7 * _best(0.1 * width)


def _best(share: float) -> Floats:
    """Near 1 for the best `share` of starting hands, and fading beyond it."""
    weights: Floats = 1 / (1 + (percentiles() / share) ** 5)
    return weights[CLASS]


def _postflop(board: tuple[Card, ...], action: Action, raises: int, size: float) -> Floats:
    size = min(size, 2.5)
    if action.action == "check":
        return 1 - 0.6 * _stronger(board, 0.2)
    if action.action == "call":
        return 0.03 + 0.9 * _stronger(board, 0.62 / (1 + size) / max(raises, 1))
    bluffs = 0.1 / raises**2
    return bluffs + 0.75 * _stronger(board, 0.36 / (1 + size) / raises**1.3)


def _stronger(board: tuple[Card, ...], share: float) -> Floats:
    weights: Floats = 1 / (1 + (_weakness(board) / share) ** 4)
    return weights


@lru_cache(maxsize=64)
def _weakness(board: tuple[Card, ...]) -> Floats:
    made = strengths(board)
    return 1 - (np.maximum(made, _DRAW_STRENGTH[draws(board)]) if len(board) < 5 else made)
