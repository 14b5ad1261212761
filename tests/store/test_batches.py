"""Requests that overlap share a trip to the database, and each gets its own answer."""

import pytest
import trio

from poker.store import batches
from poker.store.batches import Batches
from poker.store.database import Rejected, Unavailable


class Doubler:
    def __init__(self):
        self.trips, self.answers, self.down = [], {}, False
        self.batches = Batches(self._double)

    async def _double(self, numbers):
        self.trips.append(numbers[:])
        await trio.sleep(1)
        if self.down:
            raise Unavailable("down")
        if min(numbers) < 0:
            raise Rejected("negative")
        return [2 * number for number in numbers]

    async def ask(self, number, patience_s=60):
        with trio.move_on_after(patience_s):
            try:
                self.answers[number] = await self.batches.ask(number)
            except (Rejected, Unavailable) as error:
                self.answers[number] = str(error)

    async def in_order(self, *questions):
        async with trio.open_nursery() as nursery:
            for question in questions:
                nursery.start_soon(self.ask, *question)
                await trio.sleep(batches.LINGER_S / 1000)
        return self.answers


async def test_a_burst_shares_trips_and_afterwards_one_who_is_alone_waits_for_nobody(
    autojump_clock,
):
    doubler = Doubler()
    assert await doubler.in_order(*zip(range(40))) == {n: 2 * n for n in range(40)}
    assert list(map(len, doubler.trips)) == [1, 16, 16, 7]
    await doubler.ask(1)
    began = trio.current_time()
    await doubler.ask(1)
    assert trio.current_time() - began == pytest.approx(1)


@pytest.mark.parametrize("patience_s", [batches.LINGER_S / 2, 0.5], ids=["lingering", "asking"])
async def test_the_others_are_answered_if_the_first_of_a_batch_gives_up(autojump_clock, patience_s):
    assert await Doubler().in_order([1], [2, patience_s], [3], [4]) == {1: 2, 3: 6, 4: 8}


@pytest.mark.parametrize("order", [(1, -2, 3, 4), (1, 3, -2, 4)])
async def test_a_rejected_question_fails_only_itself(autojump_clock, order):
    assert await Doubler().in_order(*zip(order)) == {1: 2, -2: "negative", 3: 6, 4: 8}


async def test_everyone_hears_of_an_outage_from_one_trip(autojump_clock):
    doubler = Doubler()
    doubler.down = True
    assert await doubler.in_order([1], [2], [3]) == dict.fromkeys([1, 2, 3], "down")
    assert doubler.trips == [[1], [2, 3]]
