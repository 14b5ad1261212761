import json
import os
import subprocess
import sys
from collections import Counter

import pytest
import trio
from msgspec.structs import replace

from poker.actors.runtime.clock import Clock
from poker.actors.table import TableActor
from poker.actors.writer import HistoryWriter
from poker.engine.poker.variants import VARIANTS
from poker.engine.table import commands, reducer, seats
from poker.engine.table.draft import Draft
from poker.protocol import events
from poker.protocol.broadcast import Broadcast
from poker.protocol.games.poker import projection
from poker.protocol.standard.projection import StandardProjection
from poker.simulation.poker_requests import PokerRequests
from poker.simulation.scheduler import raise_in, run_seeded
from poker.simulation.world import simulate
from poker.store.recovery import Recovered
from poker.store.transaction import Unavailable
from tests.kit.games import ALL_GAMES
from tests.kit.simulation import only_these_faults

# Any change to the server sends a seed down another path, so tests look along the seeds for what
# they need, and rely on no one of them.
SEEDS = range(1, 200)

TO_BE_MET = {
    *("hand with forced ante", "hand with big blind ante", "hand with forced straddle"),
    *("hand with run twice", "hand with sit-and-go", "hand with bot", "hand with open seed"),
    *(f"hand with {name}" for name in (*VARIANTS, "limit pot", "limit fixed", "rotation")),
    *("hand with bomb pot", "hand with double board", "hand with bounty paid"),
    *("time bank seen", "accepted player:rabbit", "accepted player:show"),
    *("accepted table:approve", "accepted table:correct", "sync compared"),
    *("fault: actor crashes", "fault: kill", "fault: database outage", "fault: lost commits"),
    *("fault: stall", "fault: clock jump", "fault: sleeping machine", "accepted table:host"),
    *(f"fault: {kind} client" for kind in ("slow", "vanishing", "duplicating", "lying")),
}


def test_the_first_seeds_are_clean_and_meet_every_option_and_fault():
    met = Counter()
    for seed in SEEDS:
        report = simulate(seed, hands=50)
        assert report.failure is None, f"poker simulate --seed {seed} --hands 50 --trace"
        met.update(report.counts)
        if seed >= 10 and TO_BE_MET.issubset(+met):
            break
    assert TO_BE_MET.issubset(+met)


@pytest.mark.parametrize("game", [name for name in ALL_GAMES if name != "poker"])
def test_every_other_game_is_clean_under_the_same_faults(game):
    reports = [simulate(seed, hands=30, game=ALL_GAMES[game]) for seed in range(1, 7)]
    assert [report.failure for report in reports] == [None] * 6
    assert all(report.hands and report.counts["accepted game:move"] for report in reports)


def test_a_private_view_that_goes_to_the_wrong_seat_is_caught(monkeypatch):
    private = StandardProjection.private

    def crossed(projection, table, viewer):
        you, first = (
            private(projection, table, viewer),
            table.round and table.round.start.entrants[0],
        )
        return (
            replace(you, state=private(projection, table, first.user_id).state)
            if you.state
            else you
        )

    monkeypatch.setattr(StandardProjection, "private", crossed)
    assert simulate(1, hands=5, game=ALL_GAMES["highCard"]).failure.startswith("cards:")


def test_one_seed_gives_one_trace_across_processes():
    simulate(5, hands=5)  # what ran before must not matter
    here = simulate(4, hands=40)
    there = subprocess.run(
        [sys.executable, "-m", "poker", "simulate", "--seed", "4", "--hands", "40", "--json"],
        env=os.environ | {"PYTHONHASHSEED": "random"},
        capture_output=True,
        check=True,
    )
    assert json.loads(there.stdout)["trace"] == here.trace != simulate(5, hands=5).trace


def mucked_hands_are_shown(monkeypatch):
    visible = projection.visible_cards

    def leaky(current, viewer):
        mucked = {player.seat: player.cards for player in current.hand.players if player.mucked}
        return visible(current, viewer) | mucked

    monkeypatch.setattr(projection, "visible_cards", leaky)


def a_rebuy_makes_a_chip(monkeypatch):
    set_seat = Draft.set_seat

    def generous(draft, seat, **fields):
        if "bought" in fields:
            fields["stack"] += 1
        return set_seat(draft, seat, **fields)

    monkeypatch.setattr(Draft, "set_seat", generous)
    monkeypatch.setattr(reducer, "imbalance", lambda room: 0)  # or the table would catch it


def recovery_forgets_the_last_move(monkeypatch):
    add = Recovered.add

    def forgetful(found, record):
        add(found, record)
        if (saved := found.tables.get(record.code)) and record.room is None:
            found.tables[record.code] = replace(saved, entries=saved.entries[:-1])

    monkeypatch.setattr(Recovered, "add", forgetful)


def a_crash_swallows_its_request(monkeypatch):
    only_these_faults(monkeypatch, "bug in a handler", "duplicating client", "lying client")
    monkeypatch.setattr(TableActor, "interrupted", lambda table, message: True)


def patches_leave_out_the_next_deal(monkeypatch):
    difference = Broadcast._settings

    def partial(old, new):
        return [each for each in difference(old, new) if not isinstance(each, events.SetNextDeal)]

    monkeypatch.setattr(Broadcast, "_settings", partial)


def the_writer_gives_up_in_an_outage(monkeypatch):
    write = HistoryWriter._write

    async def careless(writer, records):
        try:
            await write(writer, records)
        except Unavailable:
            return

    monkeypatch.setattr(HistoryWriter, "_write", careless)


def only_time_goes_wrong(monkeypatch):
    only_these_faults(monkeypatch, "stall", "clock jump", "sleeping machine")


def a_stall_earns_no_grace(monkeypatch):
    only_time_goes_wrong(monkeypatch)
    monkeypatch.setattr(TableActor, "_stalled_during", lambda table, wait: False)


def the_clock_is_never_set(monkeypatch):
    only_time_goes_wrong(monkeypatch)
    monkeypatch.setattr(Clock, "step", lambda clock, by_ms: None)


def the_writer_confirms_nothing(monkeypatch):
    monkeypatch.setattr(HistoryWriter, "fate_of", lambda writer, code: "pending")


@pytest.mark.parametrize(
    ("plant", "check"),
    [
        (mucked_hands_are_shown, "cards"),
        (a_rebuy_makes_a_chip, "chips"),
        (recovery_forgets_the_last_move, "durability"),
        (a_crash_swallows_its_request, "one answer"),
        (patches_leave_out_the_next_deal, "patches"),
        (the_writer_gives_up_in_an_outage, "record"),
        (the_writer_confirms_nothing, "progress"),
        (a_stall_earns_no_grace, "clocks"),
        (the_clock_is_never_set, "clocks"),
    ],
)
def test_a_planted_bug_is_caught(plant, check, monkeypatch):
    plant(monkeypatch)
    failures = (simulate(seed, hands=50).failure or "" for seed in SEEDS)
    assert any(failure.startswith(f"{check}:") for failure in failures)


def test_someone_who_must_bring_back_their_stack_sits_down_again(monkeypatch):
    rules, sat_with = PokerRequests.rules, []

    def one_buy_in(requests, people):
        chosen = rules(requests, people)
        fixed = {"min_buy_in": 200, "max_buy_in": 200, "return_with_stack": True}
        return replace(chosen, sit_and_go=None, approval=False, **fixed)

    def watched(draft, who, index, buy_in, sit=seats.sit):
        sit(draft, who, index, buy_in)
        sat_with.append(buy_in)

    monkeypatch.setattr(PokerRequests, "rules", one_buy_in)
    monkeypatch.setattr(PokerRequests, "anything", lambda requests, mirror: commands.Stand(0))
    monkeypatch.setattr(seats, "sit", watched)
    for seed in SEEDS:
        assert simulate(seed, hands=20).failure is None
        if max(sat_with) > 200:
            break
    assert max(sat_with) > 200


def test_a_table_that_spins_ends_its_seed_with_a_failure(monkeypatch):
    monkeypatch.setattr(TableActor, "_deadline", lambda table: 0)
    monkeypatch.setattr(TableActor, "_time_is_up", lambda table: None)
    assert simulate(1, hands=5).failure.startswith("spin: table:")


def test_trio_still_lets_a_seed_order_its_tasks():
    async def order():
        ran = []

        async def note(number):
            ran.append(number)

        async with trio.open_nursery() as nursery:
            for number in range(20):
                nursery.start_soon(note, number)
        return ran

    assert run_seeded(1, order) == run_seeded(1, order) != run_seeded(2, order)
    assert run_seeded(1, order) not in (list(range(20)), list(range(19, -1, -1)))


@pytest.mark.parametrize("wait", [trio.sleep_forever, trio.lowlevel.checkpoint])
async def test_trio_still_lets_an_await_be_made_to_raise(wait):
    async def victim(task_status):
        task_status.started(trio.lowlevel.current_task())
        with pytest.raises(ZeroDivisionError):
            while True:
                await wait()

    async with trio.open_nursery() as nursery:
        assert raise_in(await nursery.start(victim), ZeroDivisionError())
