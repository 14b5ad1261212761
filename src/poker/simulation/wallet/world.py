"""One seed with a wallet. At the end everyone goes home, and every chip must follow them."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Final

import trio

from poker.engine.table.rules import DEFAULT_GAME
from poker.games import GAMES
from poker.protocol.spec import GameSpec
from poker.simulation.games import oracle_for
from poker.simulation.log import Log
from poker.simulation.party import Party
from poker.simulation.wallet.checker import WalletChecker
from poker.simulation.wallet.faults import WalletFaults
from poker.simulation.wallet.machine import WalletMachine
from poker.simulation.wallet.members import Members, WalletParty
from poker.simulation.wallet.outside import Wallet
from poker.simulation.world import HEAL_S, Report, play_and_heal, run_seed, settle_up

AUDIT_EVERY_S: Final = 30
_DAY_S: Final = 86_400
_MOST_DAYS: Final = 10


def simulate_wallet(
    seed: int,
    hands: int,
    echo: Callable[[str], None] | None = None,
    game: GameSpec = GAMES[DEFAULT_GAME],
) -> Report:
    """As `simulate`, for a game that has chips."""
    log = Log(echo)
    checker = WalletChecker(log, oracle_for(game, log))
    return run_seed(seed, log, checker, partial(_run, game, Random(seed), log, checker, hands))


async def _run(game: GameSpec, rng: Random, log: Log, checker: WalletChecker, hands: int) -> None:
    async with trio.open_nursery() as nursery:
        machine = WalletMachine(game, rng, log, checker, nursery)
        parties: list[Party] = [
            (WalletParty if name != "d" else Party)(name, rng, log, checker, machine)
            for name in "abcd"[: rng.randint(1, 4)]
        ]
        wallet = Wallet(rng, log, checker, machine)
        faults = WalletFaults(rng, log, checker, machine, parties, wallet)
        nursery.start_soon(machine.run)
        nursery.start_soon(wallet.run)
        nursery.start_soon(Members(rng, log, machine, parties).run)
        for party in parties:
            nursery.start_soon(party.run)
        nursery.start_soon(_audit, checker, machine)

        await play_and_heal(log, checker, machine, faults, parties, hands)
        await _bring_every_chip_home(log, checker, machine, parties)
        await settle_up(log, checker, machine, parties)
        checker.check_the_audit(machine.tx)
        nursery.cancel_scope.cancel()


async def _audit(checker: WalletChecker, machine: WalletMachine) -> None:
    while True:
        await trio.sleep(AUDIT_EVERY_S)
        checker.check_the_audit(machine.tx)


async def _bring_every_chip_home(
    log: Log, checker: WalletChecker, machine: WalletMachine, parties: list[Party]
) -> None:
    """Nobody stands up or cashes out: it is all left to the cashier's sweep."""
    for party in parties:
        party.go_away()
    for _ in range(_MOST_DAYS):
        with trio.move_on_after(HEAL_S):
            while _is_busy(machine):  # noqa: ASYNC110
                await trio.sleep(5)
        machine.sleep(_DAY_S)  # chips lie idle, even those last used while the clock was ahead
        await trio.sleep(60)
        if not checker.not_yet_home():
            return
    log.fail("cash-out", f"the chips of {checker.not_yet_home()[0]} never return to the wallet")


def _is_busy(machine: WalletMachine) -> bool:
    """A sleep would start an open hand's clock again, and no chip moves until it is stored."""
    if (tree := machine.tree) is None:
        return True
    return bool(tree.writer.status.age_s or any(t.round_id for t in tree.tables().values()))
