"""One seed: play under faults, heal everything, demand progress, and balance the books.

The server is the real supervisor, lobby, tables, redactors, connections, writer and journal.
Only the clock, the sockets, the disk, the database and the people are made up.
"""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Final

import trio
from msgspec import Struct

from poker.actors.root import Tree
from poker.actors.wall_clock import TOLERANCE_S
from poker.engine.table.rules import DEFAULT_GAME
from poker.games import GAMES
from poker.protocol.spec import GameSpec
from poker.simulation.faults import Faults
from poker.simulation.games import oracle_for
from poker.simulation.log import Log
from poker.simulation.party import Party
from poker.simulation.process import SETTLE_S, Machine
from poker.simulation.record_checker import RecordChecker
from poker.simulation.scheduler import run_seeded
from poker.simulation.spin_check import SpinCheck

HEAL_S: Final = 600  # for every table to finish a new hand, and the writer to catch up
_MOST_S_A_HAND: Final = 60  # a seed whose faults allow fewer hands is cut short
_MOST_MOVES_A_ROUND: Final = 15  # of a `Game`: a longer one counts as several hands


class Report(Struct, frozen=True):
    seed: int
    hands: int  # finished, and in the database
    trace: str  # a hash of every message and fault, with its time
    failure: str | None
    counts: dict[str, int]


def simulate(
    seed: int,
    hands: int,
    echo: Callable[[str], None] | None = None,
    game: GameSpec = GAMES[DEFAULT_GAME],
) -> Report:
    """`echo` is given each line of the trace."""
    log = Log(echo)
    checker = RecordChecker(log, oracle_for(game, log))
    return run_seed(seed, log, checker, partial(_run, game, Random(seed), log, checker, hands))


def run_seed(
    seed: int, log: Log, checker: RecordChecker, world: Callable[[], Awaitable[None]]
) -> Report:
    async def main() -> None:
        trio.lowlevel.add_instrument(SpinCheck(log))
        with log.scope:
            await world()

    logger = logging.getLogger("poker")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # every injected fault would be logged
    try:
        run_seeded(seed, main)
    finally:
        logger.setLevel(level)
    return Report(seed, checker.hands, log.trace, log.failure, dict(sorted(log.counts.items())))


async def _run(game: GameSpec, rng: Random, log: Log, checker: RecordChecker, hands: int) -> None:
    async with trio.open_nursery() as nursery:
        machine = Machine(game, rng, log, checker, nursery)
        parties = [Party(name, rng, log, checker, machine) for name in "abcd"[: rng.randint(1, 4)]]
        faults = Faults(rng, log, checker, machine, parties)
        nursery.start_soon(machine.run)
        for party in parties:
            nursery.start_soon(party.run)
        await play_and_heal(log, checker, machine, faults, parties, hands)
        await settle_up(log, checker, machine, parties)
        nursery.cancel_scope.cancel()


async def play_and_heal(
    log: Log,
    checker: RecordChecker,
    machine: Machine,
    faults: Faults,
    parties: list[Party],
    hands: int,
) -> None:
    async with trio.open_nursery() as storm:
        storm.start_soon(faults.run)
        storm.cancel_scope.relative_deadline = hands * _MOST_S_A_HAND
        while _hands_played(log, checker) < hands:
            await trio.sleep(2)
            machine.check_crashes()
        storm.cancel_scope.cancel()

    log.note("fault", b"all healed")
    await _demand_progress(log, checker, machine, faults, parties)


def _hands_played(log: Log, checker: RecordChecker) -> int:
    by_moves = log.counts["accepted game:move"] // _MOST_MOVES_A_ROUND
    return max(sum(book.hands for book in checker.books.values()), by_moves)


async def _demand_progress(
    log: Log, checker: RecordChecker, machine: Machine, faults: Faults, parties: list[Party]
) -> None:
    before = {code: book.hands for code, book in checker.books.items()}
    for party in parties:
        party.calm = True
    waiting = parties
    # A round of another game may be a hundred moves, with a bot's pause before each.
    with trio.move_on_after(HEAL_S * (1 if machine.game.driver.name == DEFAULT_GAME else 10)):
        while waiting:
            await trio.sleep(2)
            faults.release_frozen_tables()
            # Two, as the first may have been dealt before the healing.
            waiting = [
                party
                for party in waiting
                if not party.code or checker.books[party.code].hands < before.get(party.code, 0) + 2
            ]
    for party in waiting:
        log.fail("progress", f"table {party.code} deals no more")


async def settle_up(
    log: Log, checker: RecordChecker, machine: Machine, parties: list[Party]
) -> None:
    """Everyone goes home. Each table must then be stored whole and retire, leaving nothing."""
    for party in parties:
        party.go_away()
    with trio.move_on_after(10 * HEAL_S):
        while not (tree := machine.tree) or _has_work(tree):  # noqa: ASYNC110
            await trio.sleep(5)
        await trio.sleep(10)
        machine.check_crashes()
        checker.check_all_is_stored()
        await trio.sleep(2 * SETTLE_S)
        if abs(error_s := machine.clock.now_ts() / 1000 - machine.wall_s()) > TOLERANCE_S:
            log.fail("clocks", f"the server's is still {error_s:.0f} s out")
        if problem := tree.writer.status.journal_problem or tree.writer.status.behind:
            log.fail("progress", f"the writer has not recovered: {problem}")
        return
    log.fail("progress", "an empty table never retires, or the writer never catches up")


def _has_work(tree: Tree) -> bool:
    return bool(tree.tables() or tree.directors() or tree.writer.status.age_s)
