"""Streams the hands of a table, or of all a tournament's tables, in an export's format."""

from collections.abc import AsyncIterator, Iterable
from functools import partial
from itertools import count
from typing import Final

from msgspec.structs import replace

from poker.engine.tournament.state import Tournament
from poker.engine.values import TableCode
from poker.store import history
from poker.store.database import Database
from poker.web import replays
from poker.web.exports import phh, pokerstars
from poker.web.exports.event import Events

PAGE: Final = 20  # hands, held in memory by each export


async def stream(
    database: Database,
    tables: Iterable[TableCode],
    tournament: Tournament | None,
    wanted: history.Wanted,
    kind: str,
) -> AsyncIterator[bytes]:
    """If the database fails half-way this raises, and the client sees a broken download."""
    sections = count(1)
    for table in tables:
        events, asked = None, wanted
        while hands := await database.read(
            partial(history.table_hands, code=table, wanted=asked, order="ASC", limit=PAGE)
        ):
            if events is None:  # only now is it known to be a poker table
                room = await database.read(partial(history.poker_room, code=table))
                events = Events(room, tournament)
            texts = []
            for stored in [each for each in hands if each.status == "finished"]:
                told = await replays.story(stored, wanted.reader)
                async with replays.REPLAYING:
                    event = events.of(stored.start, told.summary)
                    if kind == "phh":
                        texts.append(phh.write(told, table, next(sections), event))
                    else:
                        texts.append(pokerstars.write(told, table, event))
            yield "".join(texts).encode()
            if len(hands) < PAGE:
                break
            asked = replace(asked, after=hands[-1].start.number)
