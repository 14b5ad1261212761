"""The outside wallet. It follows docs/wallet.md, over a line that loses and repeats things."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import TypeVar

import trio

from poker.simulation.log import Log
from poker.simulation.wallet.checker import WalletChecker
from poker.simulation.wallet.machine import WalletMachine
from poker.store.transaction import Transaction, Unavailable
from poker.store.wallet import escrow
from poker.store.wallet.escrow import EscrowRow

T = TypeVar("T")


class Wallet:
    """Its balances and its verdicts are with the checker, and so outlive its crashes."""

    def __init__(
        self, rng: Random, log: Log, checker: WalletChecker, machine: WalletMachine
    ) -> None:
        self.down = self.loses_messages = self.refuses = False
        self._rng, self._log, self._checker, self._machine = rng, log, checker, machine
        self._life = trio.CancelScope()
        self._settled: list[str] = []  # the GUIDs whose verdicts the server has acknowledged

    async def run(self) -> None:
        while True:
            with trio.CancelScope() as self._life:
                await self.poll()

    def crash(self) -> None:
        self._life.cancel()

    async def poll(self) -> None:
        while True:
            await trio.sleep(self._rng.uniform(1, 4))
            with suppress(Unavailable):
                moves = await self._ask(escrow.pending)
                async with trio.open_nursery() as nursery:
                    for move in moves:
                        nursery.start_soon(self._carry_out, move)

    async def report_again(self, *, truthfully: bool) -> None:
        if self._settled:
            guid = self._rng.choice(self._settled[-10:])
            with suppress(Unavailable):
                await self._report(guid, self._checker.verdicts[guid] == truthfully)

    async def _carry_out(self, move: EscrowRow) -> None:
        with suppress(Unavailable):
            await self._ask(partial(escrow.claim, guid=move.guid))
            if move.guid not in self._checker.verdicts:
                self._decide(move)
            await self._report(move.guid, self._checker.verdicts[move.guid])
            self._settled.append(move.guid)

    def _decide(self, move: EscrowRow) -> None:
        change = -move.amount if move.kind == "buyin" else move.amount
        ok = not self.refuses and self._checker.outside[move.user_id] + change >= 0
        self._checker.verdicts[move.guid] = ok
        self._checker.outside[move.user_id] += change if ok else 0
        what = f"{'idle ' * move.idle}{move.kind} {'funded' if ok else 'rejected'}"
        self._log.counts[f"wallet: {what}"] += 1
        self._log.note("wallet", f"{move.user_id} {move.amount} {what}".encode())

    async def _report(self, guid: str, ok: bool) -> None:
        await self._ask(lambda tx: escrow.settle(tx, guid, ok, None, None))

    async def _ask(self, fn: Callable[[Transaction], T]) -> T:
        self._maybe_lose("request")
        result = await self._machine.serve(fn)
        self._maybe_lose("reply")
        return result

    def _maybe_lose(self, what: str) -> None:
        if self.down or (self.loses_messages and self._rng.random() < 0.3):
            self._log.counts[f"wallet: {what} lost"] += 1
            raise Unavailable(f"the {what} was lost")
