"""Plays stored hands again on the event loop, without holding it.

All readers queue for one turn in each pass of the loop, and a turn is a few steps of one hand. So
however many people are reading, and however long their hands, a table waits for no more than that.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Final, TypeVar

import msgspec
import trio

from poker.engine.table.state import Event
from poker.engine.values import UserId
from poker.protocol.games.poker import story as told
from poker.protocol.games.poker.proof import Proof
from poker.protocol.games.poker.story import Frame, Moment, StoredHand, Story, Summary
from poker.web.hangups import stop_if_hung_up

T = TypeVar("T")

STEPS_A_TURN: Final = 32
REPLAYING: Final = trio.Lock()  # guards nothing: taking it makes all readers queue for a turn


async def summary(stored: StoredHand, reader: UserId) -> Summary:
    if stored.status != "finished":
        return told.summary(stored, reader)
    return (await story(stored, reader)).summary


async def story(stored: StoredHand, reader: UserId) -> Story:
    return told.story(stored, reader, await _ending(stored))


async def proof(stored: StoredHand, reader: UserId) -> Proof:
    return told.proof(stored, reader, await _ending(stored))


async def frames(stored: StoredHand, reader: UserId, keep: Callable[[Frame], T]) -> list[T]:
    """What `keep` makes of each frame."""
    kept: list[T] = []
    if stored.status == "finished":
        replay = told.frames(stored, reader)
        while some := await _turn(map(keep, replay)):
            kept += some
    return kept


def encoded(frame: Frame) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(frame))


async def _ending(stored: StoredHand) -> Moment:
    events: list[Event] = []
    moments = told.moments(stored)
    while True:
        some = await _turn(moments)
        for current, happened in some:
            final = current
            events += happened
        if len(some) < STEPS_A_TURN:
            return final, tuple(events)


async def _turn(steps: Iterator[T]) -> list[T]:
    async with REPLAYING:
        await stop_if_hung_up()
        return list(islice(steps, STEPS_A_TURN))
