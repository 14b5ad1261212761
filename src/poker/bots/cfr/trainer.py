"""A training run: batches of deals through the update rule, and checkpoints to resume from."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self

import numpy as np

from poker.bots.cfr import holdem, small_games
from poker.bots.cfr.strategy import FORMAT, UNREADABLE, write_arrays
from poker.bots.cfr.update import update
from poker.bots.evaluator import Floats

SMALL_GAMES: Final = {"kuhn": small_games.kuhn, "leduc": small_games.leduc}

# Each batch has a generator of its own, so a resumed run gives what an unbroken one would.
BATCH: Final = 20_000


@dataclass
class Run:
    game: str
    seed: int
    table: Floats
    iterations: int = 0
    cpu_seconds: float = 0

    @classmethod
    def start(cls, game: str, seed: int) -> Self:
        tree = holdem.tree() if game == "holdem" else SMALL_GAMES[game]().tree
        return cls(game, seed, np.zeros((tree.offset[-1], 2)))

    @classmethod
    def resume(cls, path: Path) -> Self:
        """Raises `ValueError` if the file is not a checkpoint of this release's abstraction."""
        try:
            with np.load(path) as saved:
                version, seed, iterations = saved["numbers"].tolist()
                run = cls(str(saved["game"]), seed, saved["table"], iterations)
                run.cpu_seconds = float(saved["cpu_seconds"])
        except UNREADABLE:
            raise ValueError(f"{path} is not a training checkpoint.") from None
        # The compiled update checks no bounds.
        known = version == FORMAT and run.game in ("holdem", *SMALL_GAMES)
        if not known or run.table.shape != cls.start(run.game, seed).table.shape:
            raise ValueError(f"{path} was written by a release with another abstraction.")
        return run

    @property
    def average(self) -> Floats:
        """Each action's weight in the average strategy, which is the one that converges."""
        return self.table[:, 1]

    def advance(self) -> None:
        """Run one more batch."""
        began = time.process_time()
        rng = np.random.default_rng([self.seed, self.iterations])
        if self.game == "holdem":
            tree, deals = holdem.tree(), holdem.deal(rng, BATCH)
        else:
            game = SMALL_GAMES[self.game]()
            tree, deals = game.tree, game.deal(rng, BATCH)
        update(tree, deals, self.table, self.iterations, rng)
        self.iterations += BATCH
        self.cpu_seconds += time.process_time() - began

    def save(self, path: Path) -> None:
        write_arrays(
            path,
            numbers=np.array([FORMAT, self.seed, self.iterations]),
            game=np.array(self.game),
            cpu_seconds=np.array(self.cpu_seconds),
            table=self.table,
        )
