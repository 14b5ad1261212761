"""A local best response to the house bot, heads-up. What it wins is a floor on exploitability.

    poker bots bench/best_response.py:late house --hands 40000 --duplicate

It knows the trained strategy, and from it works out the range that the house bot has in this hand.
Then it takes whichever action is best on the assumption that the hand is checked down afterwards.
Its bets include sizes that the strategy was not trained on. Where the house bot is outside its
tree, the responder learns nothing from its actions and expects a call; since the match is played
against the real bot, such errors can only lower the figure.
"""

from random import Random

import numpy as np
from msgspec.structs import replace

from poker.bots.cfr.buckets import buckets
from poker.bots.evaluator import evaluate, numbers, pack
from poker.bots.holdings import CLASS, PACKED, holding_number, without
from poker.bots.house import shipped
from poker.bots.preflop import matchups
from poker.bots.showdowns import board_sample
from poker.bots.translation import locate
from poker.bots.view import BOARD_SIZES, Action, Move, Seat, View

SIZES = (0.2, 0.33, 0.5, 0.75, 1, 1.5, 2.5)
READINGS = 6  # of the bets that lie between two of the tree's sizes
RUNOUTS = 120


def early(view: View) -> Move:
    """Responds on every street."""
    return _respond(view)


def late(view: View) -> Move:
    """Calls until the turn. A greedy responder often does better by waiting for information."""
    return _respond(view) if len(view.board) > 3 else view.call()


def _respond(view: View) -> Move:
    wins = _chances(view)
    ranges = [_range(view, reading) for reading in range(READINGS)]
    overall = sum(ranges) / sum(ranges).sum()
    equity = overall @ wins
    values = {view.call(): equity * (view.pot + view.to_call) - view.to_call}
    if view.to_call:
        values[view.fold()] = 0
    if view.max_raise_to is not None:
        for move in dict.fromkeys([*map(view.raise_pot, SIZES), view.all_in()]):
            theirs = _after(view, move)
            staying = sum(held * (1 - _folds(theirs, n)) for n, held in enumerate(ranges))
            staying /= sum(ranges).sum()
            added = move.to - view.seats[view.position].bet
            called = (view.pot + 2 * added - view.to_call) * (
                staying @ wins
            ) - added * staying.sum()
            values[move] = (1 - staying.sum()) * view.pot + called
    return max(values, key=values.get)


def _chances(view: View) -> np.ndarray:
    """Our equity against each holding: exact, except on the flop."""
    if not view.board:
        return matchups()[0][CLASS[holding_number(view.cards)]][CLASS]
    ours, shown = pack(numbers(view.cards)), pack(numbers(view.board))
    runouts = board_sample(5 - len(view.board)).take(slice(2000))
    distinct = np.sort(np.unique(runouts.mask, return_index=True)[1])
    runouts = runouts.take(distinct[runouts.mask[distinct] & (ours.mask | shown.mask) == 0])
    boards = runouts.take(slice(RUNOUTS)).plus(shown)
    board, holding = np.nonzero(boards.mask[:, None] & PACKED.mask == 0)
    theirs = evaluate(boards.take(board).plus(PACKED.take(holding)))
    shares = (np.sign(evaluate(boards.plus(ours))[board] - theirs) + 1) / 2
    return np.bincount(holding, shares, 1326) / np.maximum(np.bincount(holding, None, 1326), 1)


def _shares(node: int, board: tuple[str, ...], action: int, unknown: float) -> np.ndarray:
    """How often the house bot takes this action with each holding."""
    rows = shipped().at(node)
    totals = rows.sum(axis=1)
    return np.where(totals, rows[:, action] / np.maximum(totals, 1), unknown)[buckets(board)]


def _range(view: View, reading: int) -> np.ndarray:
    """The house bot's holdings, weighted by how likely each was to have played this way."""
    weights = without(view.cards + view.board).astype(float)
    # Read from the house bot's side, since it is our bets that it has to interpret.
    path = locate(shipped().tree, replace(view, position=1 - view.position), Random(reading)).path
    for action, (node, taken) in zip(view.actions, path, strict=False):
        if action.seat != view.seat:
            weights *= _shares(node, view.board[: BOARD_SIZES[action.street]], taken, 0.3) + 1e-4
    return weights


def _folds(theirs: View, reading: int) -> np.ndarray | float:
    tree = shipped().tree
    place = locate(tree, theirs, Random(reading))
    if not place.awaits(tree, theirs) or place.overstates_price(tree, theirs):
        return 0
    return _shares(place.node, theirs.board, 0, 0)


def _after(view: View, move: Move) -> View:
    """The public part of what the house bot would see after this raise."""
    ours, theirs = view.seats[view.position], view.seats[1 - view.position]
    added = move.to - ours.bet
    ours = Seat(ours.seat, ours.stack - added, move.to, False)
    return replace(
        view,
        pot=view.pot + added,
        to_call=move.to - theirs.bet,
        position=1 - view.position,
        seats=(theirs, ours) if view.position else (ours, theirs),
        actions=(*view.actions, Action(view.street, ours.seat, "raise", added, move.to, False)),
    )
