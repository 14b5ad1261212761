"""A server with a wallet."""

from collections.abc import Callable
from random import Random
from typing import Final, TypeVar

import trio

from poker.actors.cashier import IDLE_MS, Cashier, Terms
from poker.actors.root import Tree
from poker.engine.table.room import Person
from poker.protocol.spec import GameSpec
from poker.simulation.link import Link
from poker.simulation.log import Log
from poker.simulation.process import Machine
from poker.simulation.wallet.checker import WalletChecker
from poker.simulation.wallet.sql import FaultyArchive, FaultySql, InstantSql, MemorySqlite
from poker.store.nodes import Nodes
from poker.store.transaction import Transaction, Unavailable

T = TypeVar("T")

GRANT: Final = 10**9  # so that no table stops for want of chips


class WalletMachine(Machine):
    def __init__(
        self, game: GameSpec, rng: Random, log: Log, checker: WalletChecker, nursery: trio.Nursery
    ) -> None:
        super().__init__(game, rng, log, checker, nursery)
        self.tx = MemorySqlite(self.wall_s)  # a way to the books that no fault touches
        instant = InstantSql(self.tx, log, lambda: checker.count_every_chip(self.tx))
        self.database = FaultyArchive(rng, checker, nursery, instant, self._games)
        self.terms = Terms(
            cap=rng.choice([10_000, 100_000]),
            rake_percent=rng.choice([0, 5, 50]),
            bank_rake_percent=rng.choice([0, 5]),
            daily_win_cap=0,  # someone who reached it would stop, as a stuck table does
            secret="simulated",
        )
        self._wallet_checker = checker
        self._sql = FaultySql(instant, self.database)
        self._idle_ms = rng.choice([30_000, 120_000, IDLE_MS])

    def connect(self, link: Link, who: Person) -> None:
        """Everyone is a member, from their first visit."""
        columns = "id", "display_name", "wallet_name", "created_ts"
        account, tail = (who.id, who.name, who.id, self.tx.now_ms()), "ON CONFLICT DO NOTHING"
        if self.tx.insert_many("users", columns, [account], f"{tail} RETURNING id"):
            self._wallet_checker.grant(who.id, GRANT)
        super().connect(link, who)

    def new_cashier(self, tree: Tree) -> Cashier:
        cashier = Cashier(tree, self._sql, self.terms, Nodes(None, self._sql))
        cashier.idle_ms = self._idle_ms
        return cashier

    async def serve(self, fn: Callable[[Transaction], T]) -> T:
        """Stands in for one of the wallet's or the cashier's routes. Each is one transaction."""
        if (tree := self.tree) is None:
            raise Unavailable("the server is down")
        result = await self._sql.write(fn)
        if self.tree is not tree:
            raise Unavailable("the server died before it answered")
        return result
