"""Finds a real heads-up hand's place in the trained tree, whatever its stacks and bet sizes."""

from math import log
from random import Random
from typing import NamedTuple

from poker.bots.cfr.game import Tree
from poker.bots.cfr.holdem import ALL_IN, CALL, DEPTHS
from poker.bots.view import STREETS, View

_STREET_NAMES = tuple(STREETS.values())


class Place(NamedTuple):
    node: int
    depth: int
    path: tuple[tuple[int, int], ...]  # for each of the hand's actions: its node, and which it was

    def sizes(self, tree: Tree) -> list[float]:
        """The node's moves, with all-in as a share of the pot like any other raise."""
        first, called = tree.first_child[self.node], tree.stake[self.node]
        moves = tree.move[first : first + tree.width[self.node]].tolist()
        return [(self.depth - called) / (2 * called) if move == ALL_IN else move for move in moves]

    def awaits(self, tree: Tree, view: View) -> bool:
        """Whether this is the view's own decision, and not where the hand left the tree."""
        return len(self.path) == len(view.actions) and _is_at(
            tree, self.node, 1 - view.position, view.street
        )

    def overstates_price(self, tree: Tree, view: View) -> bool:
        """Whether the bet to be called offers far better odds than the one it was taken for."""
        called, folded = tree.stake[self.node], abs(tree.stake[tree.first_child[self.node]])
        odds = (called - folded) / (2 * called)
        return bool(view.to_call / (view.pot + view.to_call) < 0.8 * odds)


def starting_stack(view: View) -> float:
    """The shorter stack as the hand began. Heads-up, each has paid half of the earlier streets."""
    earlier = view.pot - sum([seat.bet for seat in view.seats])
    return min([seat.stack + seat.bet for seat in view.seats]) + earlier / 2


def locate(tree: Tree, view: View, rng: Random) -> Place:
    """Follow the hand's actions for as long as the tree has them.

    An opponent's bet between two of the tree's sizes is taken for either, at random, by the
    pseudo-harmonic rule: any fixed boundary could be exploited by betting just beside it.
    """
    stack = starting_stack(view)
    root = min(range(len(DEPTHS)), key=lambda n: abs(log(DEPTHS[n] * view.big_blind / stack)))
    place = Place(root, DEPTHS[root], ())
    players = {view.seats[1].seat: 0, view.seats[0].seat: 1}
    # Each player's chips in the pot, once the last bet is called.
    antes = view.pot - sum([action.amount for action in view.actions]) - 1.5 * view.big_blind
    called = view.big_blind + max(antes, 0) / 2
    street, street_bet = "preflop", view.big_blind

    for action in view.actions:
        if not _is_at(tree, place.node, players[action.seat], action.street):
            break
        if action.street != street:
            street, street_bet = action.street, 0
        sizes = place.sizes(tree)
        if action.action == "raise":
            raised = min(action.to - street_bet, stack - called)
            roll = 0.5 if action.seat == view.seat else rng.random()
            taken = _nearby_raise(sizes, raised / (2 * called), roll)
            called, street_bet = called + raised, action.to
        else:
            taken = sizes.index(CALL)
        if taken is None:
            break
        child = int(tree.first_child[place.node]) + taken
        place = Place(child, place.depth, (*place.path, (place.node, taken)))
    return place


def _is_at(tree: Tree, node: int, player: int, street: str) -> bool:
    return bool(tree.player[node] == player) and _STREET_NAMES[tree.street[node]] == street


def _nearby_raise(sizes: list[float], size: float, roll: float) -> int | None:
    raises = [index for index, move in enumerate(sizes) if move > 0]
    below = [index for index in raises if sizes[index] <= size]
    above = [index for index in raises if sizes[index] > size]
    if not below or not above:
        return below[-1] if below else above[0] if above else None
    low, high = sizes[below[-1]], sizes[above[0]]
    as_low = (high - size) * (1 + low) / ((high - low) * (1 + size))
    return below[-1] if roll < as_low else above[0]
