"""The cashier: debits a balance before its table hears of it, and fetches back forgotten chips.

A debit runs in the task of whoever asked, so no table ever waits for the database. The actor's
own loop only sweeps, and holds nothing that a restart could lose.
"""

import hashlib
import hmac
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Final

import trio
from msgspec.structs import replace

from poker.actors.root import Tree
from poker.actors.runtime.actor import Actor
from poker.engine.table.commands import Debit, Order, Reclaim
from poker.engine.table.daily_cap import day_of
from poker.engine.table.rules import Rules
from poker.engine.values import Chips, Millis, Refusal, TableCode, UserId
from poker.store.database import Database, Transaction, Unavailable
from poker.store.nodes import Nodes
from poker.store.wallet import collusion, escrow, stakes, winnings

PATIENCE_S: Final = 5.0
SWEEP_EVERY_S: Final = 2.0
IDLE_MS: Final = 30 * 60_000
# Only a matter of taste: a debit that is called lost too soon is refused when it does arrive.
LOST_AFTER_MS: Final = 5000


@dataclass(frozen=True, repr=False)
class Terms:
    cap: Chips
    rake_percent: int
    bank_rake_percent: int  # in a game against a bank
    daily_win_cap: Chips  # from a bank; 0 for none
    secret: str  # keys the hashes of addresses and devices


class Cashier(Actor):
    kind = "cashier"
    has_children = True
    mailbox = None

    def __init__(
        self,
        tree: Tree,
        database: Database,
        terms: Terms,
        nodes: Nodes,
    ) -> None:
        self.name = "cashier"
        self.terms = terms
        self.idle_ms: Millis = IDLE_MS
        self._tree = tree
        self._database = database
        self._nodes = nodes
        self._calling: set[TableCode] = set()

    async def back(self, rules: Rules, host: UserId) -> Rules:
        """The rules of a new wallet table, with the operator's rake."""
        try:
            await self._database.read(partial(escrow.wallet_name, user_id=host))
        except Unavailable:
            raise _unavailable() from None
        if rules.min_buy_in > self.terms.cap:
            raise Refusal(
                "bad_settings",
                f"Nobody may bring more than {self.terms.cap:,} chips. Lower the smallest buy-in.",
            )
        if 0 < self.terms.daily_win_cap < rules.smallest_win():
            raise Refusal(
                "bad_settings",
                f"Nobody may win more than {self.terms.daily_win_cap:,} from the bank in a day. "
                "Lower the smallest bet.",
            )
        percent = self.terms.bank_rake_percent if rules.has_bank else self.terms.rake_percent
        return replace(rules, rake_percent=percent)

    async def debit(
        self, code: TableCode, user_id: UserId, amount: Chips, address: str, has_bank: bool = False
    ) -> Debit:
        """If this is refused as unavailable or cancelled, and yet commits, a sweep refunds it."""

        day = day_of(self._tree.runtime.clock.now_ts())

        def charge(tx: Transaction) -> Debit:
            escrow.wallet_name(tx, user_id)
            debit = stakes.debit(tx, code, user_id, amount)
            if has_bank:
                today = winnings.admit(tx, code, user_id, day, self.terms.daily_win_cap)
                debit = replace(debit, winnings=today)
            collusion.note_address(tx, user_id, self.mark(address), code)
            return debit

        with suppress(Unavailable), trio.move_on_after(PATIENCE_S):
            await self.catch_up()
            return await self._database.write(charge)
        raise _unavailable()

    async def catch_up(self) -> None:
        """Let the chips that someone has just stood up with reach their balance."""
        await self._tree.writer.catch_up()

    def mark(self, text: str) -> str:
        key = b"sighting:" + self.terms.secret.encode()
        return hmac.new(key, text.encode(), hashlib.sha256).hexdigest()[:32]

    async def run(self) -> None:
        while True:
            await trio.sleep(SWEEP_EVERY_S)
            with suppress(Unavailable):
                await self.sweep()

    async def sweep(self) -> None:
        """Each node tells its own tables. One also wakes those that sleep or have lost theirs."""
        idle_before_ts = self._tree.runtime.clock.now_ts() - self.idle_ms
        found = await self._database.read(
            lambda tx: stakes.neglected(tx, LOST_AFTER_MS, idle_before_ts)
        )
        orders: dict[TableCode, list[Order]] = {
            code: [Reclaim(idle_before_ts)] for code in sorted(found.idle)
        }
        for code, lapse in found.lost:
            orders.setdefault(code, []).append(lapse)
        my_turn = await self._nodes.my_turn("cashier")
        for code in orders:
            if code not in self._calling and (my_turn or self._tree.table(code)):
                self._calling.add(code)
                self._tree.supervisor.spawn(self._tell, code, orders[code], parent=self)
        if my_turn:
            await self._database.write(self._tidy)

    def _tidy(self, tx: Transaction) -> None:
        escrow.cash_out_idle(tx, self.idle_ms)
        collusion.forget_old(tx)

    async def _tell(self, code: TableCode, orders: list[Order]) -> None:
        try:
            with suppress(Refusal):  # it is another node's, or the next sweep will try again
                ref = await self._tree.lobby.find(code)
                for order in orders:
                    ref.table.offer(order)
        finally:
            self._calling.discard(code)


def _unavailable() -> Refusal:
    return Refusal("unavailable", "The cashier cannot reach the books just now. Try again shortly.")
