"""What goes wrong only where there is a wallet."""

from functools import partial
from random import Random

import trio

from poker.actors.cashier import PATIENCE_S
from poker.simulation.faults import Faults
from poker.simulation.log import Log
from poker.simulation.party import Party
from poker.simulation.process import Machine
from poker.simulation.record_checker import RecordChecker
from poker.simulation.wallet.outside import Wallet


class WalletFaults(Faults):
    def __init__(
        self,
        rng: Random,
        log: Log,
        checker: RecordChecker,
        machine: Machine,
        parties: list[Party],
        wallet: Wallet,
    ) -> None:
        super().__init__(rng, log, checker, machine, parties)
        self._wallet = wallet
        self.menu |= {
            "wallet outage": partial(self._hold, wallet, "down", True),
            "lost wallet messages": partial(self._hold, wallet, "loses_messages", True),
            "refusing wallet": partial(self._hold, wallet, "refuses", True),
            "wallet crashes": self._crash_the_wallet,
            "two wallet processes": self._poll_twice,
            "stale verdict": partial(wallet.report_again, truthfully=True),
            "contradicted verdict": partial(wallet.report_again, truthfully=False),
            # Some debits then commit after the cashier has given up on them.
            "slow database": partial(self._hold, machine.database, "latency_s", 1.5 * PATIENCE_S),
        }

    async def _crash_the_wallet(self) -> None:
        for _ in range(5):
            await trio.sleep(5 * self._rng.random())
            await self._mid_step(self._wallet.crash)

    async def _poll_twice(self) -> None:
        with trio.move_on_after(60 * self._rng.random()):
            await self._wallet.poll()
