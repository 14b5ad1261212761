import pytest
import trio

from poker.actors.redactor import CAPACITY, MOST_IN_ONE_WRITE, Reply, Update
from poker.engine.table.commands import Hold, Void
from poker.protocol.games.poker import hand_views, projection
from poker.protocol.messages import RESTARTING, Ack
from tests.kit.player import act, on_the_clock, play_hand


async def test_patched_state_equals_a_fresh_sync_at_every_step(club):
    code, players = await club.table()
    await (watcher := club.player("Zed")).join(code)
    while len(watcher.of("hand:result")) < 2:
        await act(players, "call")
        for viewer in *players, watcher:
            patched = viewer.mirror.version, viewer.table, viewer.mirror.you, viewer.mirror.log
            await viewer.do("state:resync")
            mirror = viewer.mirror
            assert patched == (mirror.version, viewer.table, mirror.you, mirror.log)


async def test_a_returning_player_gets_their_cards_their_prompt_and_the_chat(club):
    code, players = await club.table()
    player = await on_the_clock(players)
    await players[0].do("chat:send", text="still there?")
    cards, prompt = player.seat.cards, player.mirror.prompt
    player.link.close(1006)
    await club.rejoin(code, [player])
    assert (player.seat.cards, player.mirror.prompt) == (cards, prompt)
    assert player.of("state:sync")[-1]["chat"][0]["text"] == "still there?"


async def test_after_a_crash_everyone_gets_the_whole_state_and_the_request_its_answer(
    club, monkeypatch
):
    code, players = await club.table()
    syncs = [len(player.of("state:sync")) for player in players]
    monkeypatch.setattr(hand_views, "prompt", lambda table: (monkeypatch.undo(), 1 / 0))
    await act(players, "raise", 50)
    assert [len(player.of("state:sync")) - 1 for player in players] == syncs
    assert {player.table.hand.pot for player in players} == {65}
    assert club.child(f"redactor:{code}").restarts == 1
    await play_hand(players)


@pytest.mark.parametrize("waiting", [1, MOST_IN_ONE_WRITE])
async def test_a_crash_just_after_a_write_answers_nobody_twice(club, monkeypatch, waiting):
    code, (ann, _) = await club.table(2)
    redactor = club.child(f"redactor:{code}").actor
    send = redactor._send
    monkeypatch.setattr(redactor, "_send", lambda: (monkeypatch.undo(), send(), 1 / 0))
    viewer = next(id for id, each in redactor._viewers.items() if each.user_id == ann.user_id)
    asked = list(range(9000, 9000 + waiting))
    for request_id in asked:
        reply = Reply(viewer, Ack(request_id, True))
        redactor.mailbox.post(Update(redactor._last.table, replies=(reply,)))
    await trio.sleep(5)
    assert club.child(redactor.name).restarts == 1
    assert [ack["id"] for ack in ann.of("ack") if ack["id"] in asked] == asked


async def test_a_stuck_redactor_stops_no_clock_and_loses_no_answer(club):
    code, (ann, _) = await club.table(2)
    redactor = club.child(f"redactor:{code}").actor
    redactor.run = trio.sleep_forever
    club.supervisor.restart(redactor.name)
    asked = [await ann.post("table:ledger") for _ in range(2 * CAPACITY)]
    await trio.sleep(31)
    assert club.tree.runtime.counters.hands == 1
    del redactor.run
    club.supervisor.restart(redactor.name)
    for request_id in asked:
        await ann.answer_to(request_id)
    assert ann.table.hand.over


async def test_joining_another_table_ends_the_news_from_the_first(club):
    code, players = await club.table(2)
    zed = club.player("Zed")
    await zed.join(code)
    await zed.join(await zed.create())
    heard = len(zed.heard)
    await play_hand(players)
    assert len(zed.heard) == heard


async def test_a_table_claimed_by_another_process_stops_and_sends_its_players_on(club):
    code, players = await club.table(2)
    await club.writer.flush()
    await club.database.claim(code)
    await act(players, "call")
    await trio.sleep(1)
    assert [player.close_code for player in players] == [RESTARTING] * 2
    assert code not in club.tree.tables()


def break_the_view(monkeypatch):
    monkeypatch.setattr(projection, "hand_view", lambda table, current: 1 / 0)


def states(club, code):
    return [club.child(f"{kind}:{code}").state for kind in ("table", "redactor")]


async def test_a_broken_view_quarantines_the_table_too_and_times_nobody_out(club, monkeypatch):
    code, players = await club.table()
    break_the_view(monkeypatch)
    prompt = (mover := await on_the_clock(players)).mirror.prompt
    await mover.do("player:action", handId=prompt.hand_id, turn=prompt.turn, action="raise", to=50)
    await trio.sleep(3600)
    assert states(club, code) == ["quarantined"] * 2
    assert (club.supervisor.crashes, club.tree.runtime.counters.hands) == (6, 0)

    await (latecomer := club.player("Zed")).do("table:join", code=code)
    assert await mover.refusal("table:stand") == "table_frozen"
    for viewer in *players, latecomer:
        assert [error["error"]["code"] for error in viewer.of("table:error")] == ["table_frozen"]

    monkeypatch.undo()
    club.supervisor.restart(f"table:{code}")
    await trio.sleep(1)
    assert states(club, code) == ["running"] * 2
    assert {viewer.table.hand.pot for viewer in (*players, latecomer)} == {65}
    assert (await play_hand(players))["handId"] == prompt.hand_id
    assert not mover.events("timedOut")


async def test_a_refund_releases_a_table_and_its_redactor(club, monkeypatch):
    code, players = await club.table(2)
    break_the_view(monkeypatch)
    await (await on_the_clock(players)).act("raise", 50)
    club.tree.tell(code, Void("The operator refunded it."))
    await trio.sleep(1)
    assert states(club, code) == ["running"] * 2
    assert (players[0].table.hand, players[0].stacks) == (None, {0: 1000, 1: 1000})


async def test_a_redactor_that_is_behind_sends_no_news_to_someone_who_has_moved_on(club):
    code, players = await club.table(2)
    await (zed := club.player("Zed")).join(code)
    other = await zed.create()
    redactor = club.child(f"redactor:{code}").actor
    run, redactor.run = redactor.run, lambda: late(run)
    club.supervisor.restart(redactor.name)
    await players[0].post("table:pause", paused=True)
    await zed.join(other)
    await trio.sleep(5)
    assert (zed.table.code, zed.close_code) == (other, None)
    assert zed.heard[-1]["table"]["code"] == other


async def late(run):
    await trio.sleep(1)
    await run()


async def test_orders_keep_their_order_when_a_tables_mailbox_is_full(club):
    code, (ann, _) = await club.table(2)
    mailbox = club.child(f"table:{code}").actor.mailbox
    while mailbox.offer(Hold(False)):
        pass
    for paused in True, False:
        club.tree.tell(code, Hold(paused))
    await trio.sleep(1)
    assert not ann.table.room.paused and mailbox.statistics().peak > mailbox.statistics().capacity


async def test_a_view_that_is_broken_for_one_spectator_freezes_nothing(club, monkeypatch):
    code, players = await club.table(2)
    private = projection.PokerProjection.private
    monkeypatch.setattr(
        projection.PokerProjection,
        "private",
        lambda self, table, viewer: 1 / 0 if viewer == "id-Zed" else private(self, table, viewer),
    )
    await (zed := club.player("Zed")).do("table:join", code=code)
    await play_hand(players)
    assert [error["error"]["code"] for error in zed.of("table:error")] == ["internal"]
    assert club.supervisor.crashes == 0


async def test_a_visitor_who_is_shut_out_hears_nothing_of_a_hand_or_of_a_rebuy_in_it(club):
    code, players = await club.table(spectators=False)
    await (zed := club.player("Zed")).join(code)
    heard = len(zed.heard)
    await players[0].do("player:rebuy", amount=50)
    for _ in range(4):
        await act(players, "call")
    assert len(zed.heard) == heard
