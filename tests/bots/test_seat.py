import threading

import trio

from poker.bots.builtin import BUILT_IN
from tests.kit.live import live_server
from tests.kit.player import guest


async def against_a_bot(nursery, url, bot):
    ann = await guest(nursery, url, "Ann")
    await ann.sit(await ann.create(), 0)
    await ann.do("table:addBot", bot=bot)
    await ann.until(lambda: ann.table.hand)
    return ann


async def call_down(player):
    while True:
        await player.act("call")


async def test_a_table_answers_while_its_bot_thinks(tmp_path, nursery, monkeypatch):
    thinking, released, waits = threading.Event(), threading.Event(), []

    def slow(view):
        thinking.set()
        waits.append(released.wait(30))
        return view.call()

    monkeypatch.setitem(BUILT_IN, "caller", slow)
    async with live_server(tmp_path) as (_, url), trio.open_nursery() as playing:
        ann = await against_a_bot(nursery, url, "caller")
        playing.start_soon(call_down, ann)
        assert await trio.to_thread.run_sync(thinking.wait, 60)
        await ann.do("chat:send", text="Take your time.")
        released.set()
        await ann.until(lambda: ann.of("hand:result"))
        playing.cancel_scope.cancel()
    assert waits and all(waits)


async def test_a_bot_that_fails_moves_anyway_and_logs_no_card(
    tmp_path, nursery, monkeypatch, caplog
):
    def broken(view):
        raise ValueError(f"holding {view.cards}")

    monkeypatch.setitem(BUILT_IN, "caller", broken)
    async with live_server(tmp_path) as (_, url), trio.open_nursery() as playing:
        ann = await against_a_bot(nursery, url, "caller")
        playing.start_soon(call_down, ann)
        await ann.until(lambda: ann.of("hand:result"))
        playing.cancel_scope.cancel()
    assert not ann.events("timedOut")
    assert "bot caller failed at test_seat.py" in caplog.text and "holding" not in caplog.text
