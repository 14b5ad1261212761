"""What other tests take for granted of `tests.kit.player`."""

import trio

from tests.kit.player import play_hand


async def test_a_hand_is_over_only_once_a_player_on_a_slow_link_has_its_result(club):
    _, (ann, bob) = await club.table(2)
    await ann.do("table:pause", paused=True)
    hear, (on_the_way, arriving) = bob.hear, trio.open_memory_channel(1000)
    bob.hear = on_the_way.send_nowait

    async def deliver_late():
        async for text in arriving:
            await trio.sleep(0.1)
            hear(text)

    async with trio.open_nursery() as nursery:
        nursery.start_soon(deliver_late)
        await play_hand([ann, bob], lambda player: ("fold",) if player is ann else ("all-in",))
        assert bob.stacks == ann.stacks
        assert bob.seat.stack > 1000
        nursery.cancel_scope.cancel()
