"""The 169 starting hands against one another, and the push-or-fold game that follows from it."""

from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from poker.bots.evaluator import Floats
from poker.bots.holdings import CLASS, CLASS_NAMES

MATCHUPS: Final = Path(__file__).parent / "data" / "matchups.npz"

COMBOS: Final = np.bincount(CLASS)


@cache
def matchups() -> tuple[Floats, Floats]:
    """Each class's exact equity against each class, and in how many ways the two can be dealt."""
    with np.load(MATCHUPS) as saved:
        return saved["equity"].astype(np.float64), saved["pairs"].astype(np.float64)


def equities_against(weights: Floats) -> Floats:
    """Each class's equity against one hand from a range, given as a weight for each class."""
    equity, pairs = matchups()
    against: Floats = (equity * pairs * weights).sum(axis=1) / (pairs * weights).sum(axis=1)
    return against


@cache
def percentiles() -> Floats:
    """How far down the starting hands each class comes: about 0 for aces, 1 for the worst.

    The order is by equity against any hand and against a good one, plus a little for being
    suited or paired, since those hands win their big pots after the flop.
    """
    against_any = equities_against(np.ones(169))
    good = against_any >= np.quantile(against_any[CLASS], 0.8)
    bonus = np.array([0 if name.endswith("o") else 0.03 for name in CLASS_NAMES])
    against_good = equities_against(good.astype(np.float64))
    order = np.argsort(-(against_any + 2 * against_good + bonus), kind="stable")
    places = np.empty(169)
    places[order] = (np.cumsum(COMBOS[order]) - COMBOS[order] / 2) / 1326
    return places


class PushFold(NamedTuple):
    push: Floats  # how often the small blind moves in with each class
    call: Floats  # how often the big blind calls
    value: float  # to the small blind, in big blinds a hand


@cache
def push_fold(stack_bb: float) -> PushFold:
    """The heads-up equilibrium when the small blind may only fold or move in, solved by CFR+."""
    equity, pairs = matchups()
    chance = pairs / pairs.sum()
    # What a push gains over a fold, when the big blind folds and when it calls.
    stolen = 1.5 * chance
    called = (stack_bb * (2 * equity - 1) + 0.5) * chance
    steals, swing = stolen.sum(axis=1), called - stolen
    regrets = np.zeros((2, 2, 169))
    current, average = np.full((2, 169), 0.5), np.zeros((2, 169))
    for iteration in range(1, 801):
        for player in range(2):
            gain = -(current[0] @ swing) if player else steals + swing @ current[1]
            going, folding = regrets[player]
            going[:] = np.maximum(going + gain * (1 - current[player]), 0)
            folding[:] = np.maximum(folding - gain * current[player], 0)
            current[player] = going / np.maximum(going + folding, 1e-300)
        average += (current - average) * 3 / (iteration + 2)
    push, call = average
    return PushFold(push, call, float(push @ (steals + swing @ call)) - 0.5)
