"""Routes for the record of every game but poker: a table's rounds, and one round's replay."""

from functools import partial
from typing import Any, Final, cast

import msgspec
from quart import Blueprint, Response

from poker.engine.table.round_entries import RoundEnded
from poker.engine.values import Refusal, RoundId, UserId
from poker.protocol.spec import Games, GameSpec
from poker.protocol.standard import replay
from poker.store import history, rounds
from poker.store.database import Unavailable
from poker.store.history import LAST_NUMBER
from poker.web.history import (
    Writer,
    current_reader,
    number,
    readable_room,
    stats_are_paused,
)
from poker.web.replays import REPLAYING
from poker.web.requests import current_services, json_response

PAGE_ROUNDS: Final = 50


def blueprint(writer: Writer, games: Games) -> Blueprint:
    routes = Blueprint("rounds", __name__)
    routes.add_url_rule("/games", "games", partial(_games, games))
    routes.add_url_rule("/tables/<code>/rounds", "table_rounds", partial(_table_rounds, writer))
    routes.add_url_rule("/rounds/<round_id>", "round", partial(_round, writer, games))
    routes.register_error_handler(Unavailable, stats_are_paused)
    return routes


async def _games(games: Games) -> Response:
    return json_response({"games": list(games)})


async def _table_rounds(writer: Writer, code: str) -> Response:
    reader = await current_reader(writer)
    limit = number("limit", 1, PAGE_ROUNDS, default=PAGE_ROUNDS)
    room = await readable_room(code, reader)
    read = partial(
        rounds.at_table,
        code=room.code,
        insider=history.belongs(room, reader),
        before=number("before", 1, LAST_NUMBER, default=LAST_NUMBER),
        after=number("after", 0, LAST_NUMBER, default=0),
        limit=limit + 1,
    )
    found, game = await current_services().database.read(
        lambda tx: (read(tx), rounds.game_at(tx, room.code))
    )
    return json_response(
        {
            "game": game,
            "rounds": found[:limit],
            "nextBefore": found[limit - 1].number if len(found) > limit else None,
            "statsPaused": writer.status.behind,
        }
    )


async def _round(writer: Writer, games: Games, round_id: RoundId) -> Response:
    reader, database = await current_reader(writer), current_services().database
    stored = await database.read(partial(rounds.by_id, round_id=round_id))
    if stored is None and writer.status.behind:
        raise Unavailable("The history writer is behind")
    if stored is None or stored.game not in games:
        raise Refusal("not_found", "No finished round has that address.")
    room = await database.read(partial(history.room, code=stored.table))
    insider = room is not None and history.belongs(room, reader)
    if not (insider or stored.public):
        raise Refusal(
            "forbidden", "This round was played with spectators off, so only its table can see it."
        )
    return json_response(
        msgspec.to_builtins(stored.summary)
        | {
            "game": stored.game,
            "tableCode": stored.table if insider else None,
            "steps": await _steps(games[stored.game], stored.record, reader),
        }
    )


async def _steps(game: GameSpec, record: str | None, reader: UserId) -> list[list[msgspec.Raw]]:
    """One step in each turn of the event loop, so that a long round holds up no table."""
    if record is None:
        return []
    ended = cast(
        "RoundEnded[Any, Any]", msgspec.json.decode(record, type=game.driver.entry_types[-1])
    )
    steps = []
    for batch in replay.steps(game, ended, reader):
        async with REPLAYING:
            steps.append([msgspec.Raw(message) for message in batch])
    return [step for step in steps if step]
