"""A trained strategy as it is shipped: a byte for each action, in a compressed numpy archive."""

import zipfile
import zlib
from pathlib import Path
from typing import Any, Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from poker.bots.cfr import holdem
from poker.bots.cfr.buckets import BUCKETS_BY_STREET
from poker.bots.cfr.game import Tree
from poker.bots.evaluator import Floats

# Names the abstraction (`buckets`, `holdem`) as well as the files' layout.
FORMAT: Final = 1

SHIPPED: Final = Path(__file__).parents[1] / "data" / "house.npz"

# What numpy raises for a file that is not the archive we expect.
UNREADABLE: Final = (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)

_LEVELS: Final = 20
_LEAST_SHARE: Final = 0.04  # rarer actions are mostly left over from early iterations
_LEAST_VISITS: Final = 10


class Strategy(NamedTuple):
    tree: Tree  # stored, since building it would keep a server's other threads waiting
    weights: NDArray[np.uint8]
    seed: int
    iterations: int
    cpu_seconds: float

    @classmethod
    def rounded(cls, average: Floats, seed: int, iterations: int, cpu_seconds: float) -> Self:
        """Round a run's average strategy. Spots that it hardly learned are left all zero.

        A spot is averaged when its player reaches it, but learned only when the opponent does. One
        that the opponent never leads to is full of visits and still plays at random.
        """
        tree = holdem.tree()
        seen = holdem.deal(np.random.default_rng(0), 200_000).buckets
        dealt = [
            np.bincount(seen[:, :, street].ravel(), minlength=count) / (2 * len(seen))
            for street, count in enumerate(BUCKETS_BY_STREET)
        ]
        # A visit adds its iteration's number, which is half the last one's on average.
        visit = iterations / 2
        reached = np.full((len(tree.width), 2), iterations * visit)  # by each player's own choices
        weights = np.zeros(len(average), dtype=np.uint8)
        for node in np.flatnonzero(tree.width).tolist():
            player, first, width = tree.player[node], tree.first_child[node], tree.width[node]
            rows = average[tree.rows(node)].reshape(-1, width)
            reached[first : first + width] = reached[node]
            reached[first : first + width, player] = rows.sum(axis=0)
            totals = rows.sum(axis=1)
            lessons = reached[node, 1 - player] * dealt[tree.street[node]]
            known = np.minimum(totals, lessons) >= _LEAST_VISITS * visit
            shares = rows * (known / np.maximum(totals, 1))[:, None]
            weights[tree.rows(node)] = np.rint(shares * (shares >= _LEAST_SHARE) * _LEVELS).ravel()
        return cls(tree, weights, seed, iterations, cpu_seconds)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Raises `ValueError` if the file is not a strategy that this release can play."""
        try:
            with np.load(path) as saved:
                version, seed, iterations = saved["numbers"].tolist()
                if version == FORMAT:
                    tree = Tree(*(saved[field] for field in Tree._fields))
                    return cls(
                        tree, saved["weights"], seed, iterations, float(saved["cpu_seconds"])
                    )
        except UNREADABLE:
            raise ValueError(f"{path} is not a strategy written by poker train.") from None
        raise ValueError(f"{path} has strategy format {version}, and this release reads {FORMAT}.")

    def save(self, path: Path) -> None:
        write_arrays(
            path,
            compress=True,
            numbers=np.array([FORMAT, self.seed, self.iterations]),
            cpu_seconds=np.array(self.cpu_seconds),
            weights=self.weights,
            **self.tree._asdict(),
        )

    def at(self, node: int) -> NDArray[np.uint8]:
        """A node's weights, by bucket and action."""
        return self.weights[self.tree.rows(node)].reshape(-1, self.tree.width[node])


def write_arrays(path: Path, *, compress: bool = False, **arrays: Any) -> None:
    """Replace the file in one step, so that an interruption leaves the old one whole."""
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        (np.savez_compressed if compress else np.savez)(file, **arrays)
    partial.replace(path)
