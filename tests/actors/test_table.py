"""The clock, stale actions and crashes."""

import pytest
import trio

from poker.engine.table import flow, reducer
from poker.engine.table.commands import Void
from tests.kit.player import act, on_the_clock, play_hand


def chips(player):
    hand = player.table.hand
    return sum(player.stacks.values()) + (hand.pot if hand else 0)


async def test_a_double_click_acts_once(club):
    _, players = await club.table()
    player = await on_the_clock(players)
    prompt = player.mirror.prompt
    move = {"handId": prompt.hand_id, "turn": prompt.turn, "action": "raise", "to": 40}
    first, second = [await player.post("player:action", **move) for _ in range(2)]
    assert (await player.answer_to(first))["ok"]
    assert (await player.answer_to(second))["error"]["code"] == "stale_turn"
    assert player.table.hand.pot == 55


async def test_no_move_or_amount_is_taken_on_trust(club):
    _, players = await club.table()
    player = await on_the_clock(players)
    other = next(each for each in players if each is not player)
    prompt = player.mirror.prompt
    move = {"handId": prompt.hand_id, "turn": prompt.turn, "action": "raise", "to": 40}
    for wrong, code in [
        ({"to": 19}, "raise_too_small"),
        ({"to": 1001}, "raise_too_large"),
        ({"to": -5}, "bad_request"),
        ({"to": 40.5}, "bad_request"),
        ({"to": "40"}, "bad_request"),
        ({"to": True}, "bad_request"),
        ({"to": None}, "bad_request"),
        ({"to": 2**70}, "bad_request"),
        ({"action": "bluff"}, "bad_request"),
        ({"handId": "another"}, "stale_hand"),
        ({"turn": prompt.turn - 1}, "stale_turn"),
    ]:
        assert await player.refusal("player:action", **move | wrong) == code
    assert await other.refusal("player:action", **move) == "not_your_turn"
    assert player.table.hand.pot == 15


async def test_an_ack_follows_the_state_that_it_caused(club):
    _, players = await club.table()
    player = await act(players, "fold")
    assert [message["type"] for message in player.heard[-2:]] == ["state:patch", "ack"]


async def test_a_timeout_checks_or_folds_and_two_in_a_row_sit_the_player_out(club):
    _, players = await club.table(2)
    await act(players, "call")
    sleeper = await on_the_clock(players)
    awake = next(each for each in players if each is not sleeper)
    began = trio.current_time()
    sleeper.link.close(1006)
    await awake.until(lambda: awake.events("timedOut"))
    assert trio.current_time() - began == pytest.approx(30, abs=0.01)
    assert awake.events("acted")[-1]["action"] == "check"
    await awake.act("raise", 20)  # the sleeper has checked the flop too
    await awake.until(lambda: awake.of("hand:result"))
    assert awake.events("acted")[-1]["action"] == "fold"
    away = next(seat for seat in awake.table.seats if seat.user_id == sleeper.user_id)
    assert away.sitting_out
    assert away.disconnected


async def test_acting_forgives_a_timeout(club):
    _, players = await club.table(2)
    slow = await on_the_clock(players)
    for _ in range(3):
        timeouts = len(players[0].events("timedOut"))
        while await on_the_clock(players) is not slow:
            await act(players, "call")
        await players[0].until(lambda n=timeouts: len(players[0].events("timedOut")) > n)
        while await act(players, "call") is not slow:
            pass
    assert not slow.seat.sitting_out


async def test_a_busy_mailbox_cannot_starve_the_clock(club, autojump_clock):
    _, players = await club.table(2)
    ann = players[0]
    for number in range(1000, 2000):
        ann.link.incoming.send_nowait(f'{{"type": "table:ledger", "id": {number}}}')
    await ann.until(lambda: len(ann.of("ack")) > 50)
    autojump_clock.jump(31)
    await ann.until(lambda: ann.events("timedOut"))
    assert len(ann.of("ack")) < 100


async def test_a_request_that_crashes_the_table_gets_an_error_and_the_hand_goes_on(
    club, monkeypatch
):
    code, players = await club.table()
    _, neighbours = await club.table(2)
    player = await on_the_clock(players)
    before, prompt = player.table, player.mirror.prompt
    with monkeypatch.context() as broken:
        broken.setattr(flow, "proceed", lambda draft: 1 / 0)  # after the chips have moved
        for _ in range(20):
            move = {"handId": prompt.hand_id, "turn": prompt.turn, "action": "call"}
            assert await player.refusal("player:action", **move) == "internal"
    await player.do("state:resync")
    assert (player.table, player.mirror.prompt) == (before, prompt)
    assert (await play_hand(players))["handId"] == prompt.hand_id
    assert club.child(f"table:{code}").restarts == 20
    assert len(neighbours[0].of("state:sync")) == 2  # those of joining, and no more


async def test_a_request_that_wakes_a_table_and_then_crashes_it_is_answered(club, monkeypatch):
    code = await (ann := club.player("Ann")).create()
    await trio.sleep(club.tree.runtime.idle_s + 0.5)
    assert club.database.tables[code].room.asleep
    with monkeypatch.context() as broken:
        broken.setattr(reducer, "request", lambda *_: 1 / 0)
        assert await ann.refusal("table:join", code=code) == "internal"
    await ann.join(code)
    assert not club.child(f"table:{code}").crashes


async def test_a_transition_that_makes_a_chip_is_thrown_away(club, monkeypatch):
    _, players = await club.table(2)
    pay_out = flow._pay_out

    def generous(draft, finished):
        pay_out(draft, finished)
        draft.set_seat(draft.room.seats[0], stack=draft.room.seats[0].stack + 1)

    monkeypatch.setattr(flow, "_pay_out", generous)
    player = await on_the_clock(players)
    prompt = player.mirror.prompt
    move = {"handId": prompt.hand_id, "turn": prompt.turn, "action": "fold"}
    assert await player.refusal("player:action", **move) == "internal"
    assert chips(player) == 2000


async def test_a_restart_does_not_renew_the_clock(club):
    code, players = await club.table(2)
    began = trio.current_time()
    await trio.sleep(20)
    club.supervisor.restart(f"table:{code}")
    await players[0].until(lambda: players[0].events("timedOut"))
    assert trio.current_time() - began == pytest.approx(30, abs=0.01)


@pytest.fixture
async def frozen(club, monkeypatch):
    code, players = await club.table()
    await act(players, "raise", 100)
    order = reducer.order
    with monkeypatch.context() as broken:
        broken.setattr(
            reducer,
            "order",
            lambda t, o, now: 1 / 0 if t.wait.until_ts <= now else order(t, o, now),
        )
        await players[0].until(lambda: players[0].table.room.frozen)
    return code, players


async def test_a_table_that_keeps_crashing_freezes_its_hand_until_resumed(club, frozen):
    code, players = frozen
    hand = players[0].table.hand
    await trio.sleep(3600)
    await (visitor := club.player("Zed")).join(code)
    assert (visitor.table.hand.id, visitor.table.hand.pot) == (hand.id, 115)
    assert await visitor.refusal("table:sit", seat=8, buyIn=100) == "table_frozen"
    club.supervisor.restart(f"table:{code}")
    assert (await play_hand(players))["handId"] == hand.id


async def test_refunding_a_frozen_table_returns_every_bet(club, frozen):
    code, (ann, *_) = frozen
    club.tree.tell(code, Void("The operator refunded it."))
    await ann.until(lambda: not ann.table.room.frozen)
    assert (ann.table.hand, ann.stacks) == (None, {0: 1000, 1: 1000, 2: 1000})
    assert "refunded" in ann.table.room.alert
    await ann.until(lambda: ann.table.hand)
