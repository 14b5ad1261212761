"""Kuhn and Leduc poker: small enough to measure exactly how well the update rule solves them."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from poker.bots.cfr.game import FOLDED, SHOWDOWN, Deals, Node, Tree, flatten
from poker.bots.evaluator import Floats


class SmallGame(NamedTuple):
    tree: Tree
    every_deal: Deals  # equally likely

    def deal(self, rng: np.random.Generator, count: int) -> Deals:
        picked = rng.integers(len(self.every_deal.root), size=count)
        return Deals(*(column[picked] for column in self.every_deal))

    def value(self, weights: Floats, responder: int | None = None) -> float:
        """Player 0's winnings when actions are taken in proportion to `weights`.

        A `responder` ignores them, and plays the best response.
        """
        tree, deals = self

        def walk(node: int, reach: Floats) -> Floats:
            player, width = tree.player[node], tree.width[node]
            if player < 0:
                won: Floats = reach * tree.stake[node] * (1 if player == FOLDED else deals.winner)
                return won
            bucket = deals.buckets[:, player, tree.street[node]]
            children = range(tree.first_child[node], tree.first_child[node] + width)
            if player == responder:
                values = np.array([walk(child, reach) for child in children])
                totals = np.array([np.bincount(bucket, row) for row in values])
                best = totals.argmin(axis=0) if player else totals.argmax(axis=0)
                return np.asarray(values[best[bucket], np.arange(len(bucket))])
            rows = weights[tree.rows(node)].reshape(-1, width)[bucket] + 1e-300
            shares = (rows / rows.sum(axis=1, keepdims=True)).T
            branches = zip(children, shares, strict=True)
            return np.asarray(sum(walk(child, reach * share) for child, share in branches))

        return float(walk(0, np.ones(len(deals.root))).mean())

    def exploitability(self, weights: Floats) -> float:
        """What a best response wins, in antes a hand, averaged over the two seats."""
        return (self.value(weights, responder=0) - self.value(weights, responder=1)) / 2


def _limit_betting(bets: tuple[int, ...], most_raises: int) -> Node:
    """Both players ante 1, and each street has its own fixed bet."""

    def decision(street: int, player: int, mine: int, theirs: int, raises: int) -> Node:
        children = [Node(FOLDED, stake=mine if player else -mine)] if theirs > mine else []
        if player == 0 and not raises:
            children.append(decision(street, 1, mine, theirs, 0))
        elif street + 1 < len(bets):
            children.append(decision(street + 1, 0, theirs, theirs, 0))
        else:
            children.append(Node(SHOWDOWN, stake=theirs))
        if raises < most_raises:
            children.append(decision(street, 1 - player, theirs, theirs + bets[street], raises + 1))
        return Node(player, street, children=children)

    return decision(0, 0, 1, 1, 0)


def kuhn() -> SmallGame:
    cards = np.array(list(permutations(range(3), 2)))
    winner = np.sign(cards[:, 0] - cards[:, 1])
    deals = Deals(np.zeros_like(winner), cards[:, :, None].copy(), winner)
    return SmallGame(flatten([_limit_betting((1,), 1)], (3,)), deals)


def leduc() -> SmallGame:
    ranks = np.array(list(permutations(range(6), 3))) // 2
    held, board = ranks[:, :2], ranks[:, 2:]
    strength = held + 3 * (held == board)
    winner = np.sign(strength[:, 0] - strength[:, 1])
    deals = Deals(np.zeros_like(winner), np.stack([held, held * 3 + board], axis=2), winner)
    return SmallGame(flatten([_limit_betting((2, 4), 2)], (3, 9)), deals)
