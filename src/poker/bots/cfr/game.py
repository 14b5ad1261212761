"""A two-player game as the trainer sees it: a betting tree in arrays, and batches of deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from poker.bots.evaluator import Floats, Ints

# In place of a player to act.
FOLDED: Final = -1
SHOWDOWN: Final = -2


@dataclass(frozen=True)
class Node:
    player: int
    street: int = 0
    # FOLDED: what player 0 wins. SHOWDOWN: what the better hand wins.
    stake: float = 0
    # The move that led here, as a raise's share of the pot or one of the game's own codes.
    move: float = 0
    children: Sequence["Node"] = ()


class Tree(NamedTuple):
    """Nodes by number, the roots first. A node's children are consecutive.

    A table with one entry for each action of each bucket of each node keeps the entry at
    `offset[node] + bucket * width[node] + action`. The last offset is such a table's size.
    """

    player: Ints
    street: Ints
    stake: Floats
    move: Floats
    first_child: Ints
    width: Ints
    offset: Ints

    def rows(self, node: int) -> slice:
        return slice(self.offset[node], self.offset[node + 1])


class Deals(NamedTuple):
    """Everything that chance decides, a row for each deal."""

    root: Ints
    buckets: Ints  # by deal, player and street
    winner: Ints  # at a showdown: 1 for player 0, -1 for player 1, 0 for a tie


def flatten(roots: Sequence[Node], buckets_by_street: Sequence[int]) -> Tree:
    nodes, first_child = list(roots), []
    for node in nodes:
        first_child.append(len(nodes))
        nodes.extend(node.children)
    street = np.array([node.street for node in nodes])
    width = np.array([len(node.children) for node in nodes])
    return Tree(
        player=np.array([node.player for node in nodes]),
        street=street,
        stake=np.array([node.stake for node in nodes], dtype=np.float64),
        move=np.array([node.move for node in nodes], dtype=np.float64),
        first_child=np.array(first_child),
        width=width,
        offset=np.concatenate([[0], np.cumsum(width * np.array(buckets_by_street)[street])]),
    )
