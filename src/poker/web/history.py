"""Routes that read hands back: your tables, their hands, proofs and exports."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from functools import partial
from typing import Final, Protocol, cast, get_args

import msgspec
from quart import Blueprint, Response, current_app, request

from poker.actors.writer import WriterStatus
from poker.engine.table.room import Room
from poker.engine.tournament.state import Tournament
from poker.engine.values import HandId, Refusal, TableCode, UserId
from poker.protocol.codes import no_such_table, read_code
from poker.protocol.games.poker.proof import verify
from poker.protocol.games.poker.story import StoredHand, Summary
from poker.protocol.signature import Signer
from poker.store import history, table_list, tournaments
from poker.store.database import Transaction, Unavailable
from poker.store.history import LAST_NUMBER
from poker.store.limits import WRONG_TABLE_CODES, Limit
from poker.web import replays
from poker.web.exports import ledger
from poker.web.exports.hands import stream
from poker.web.requests import (
    HttpRefusal,
    current_services,
    current_user,
    json_response,
    request_address,
)

PAGE_HANDS: Final = 50
EXPORT_PATIENCE_S: Final = 1800
EXPORTS: Final = Limit("export", 60, 600, "Too many exports.")
READS: Final = Limit("history", 240, 60, "Too many requests for the history.")

_FORMATS: Final = {
    "phh": ("application/toml", "phhs"),
    "pokerstars": ("text/plain", "txt"),
    "ledger": ("text/csv", "csv"),
}


class Writer(Protocol):
    """The history writer, as a reader needs it."""

    @property
    def status(self) -> WriterStatus: ...

    async def catch_up(self) -> None: ...


def blueprint(writer: Writer) -> Blueprint:
    routes = Blueprint("history", __name__)
    views: dict[str, Callable[..., Awaitable[Response]]] = {
        "/tables": _tables,
        "/tables/<code>/hands": _table_hands,
        "/tables/<code>/export": _export,
        "/hands/<hand_id>": _hand,
        "/hands/<hand_id>/verify": _verify,
    }
    for rule, view in views.items():
        routes.add_url_rule(rule, view.__name__, partial(view, writer))
    routes.add_url_rule("/fairness/key", "public_key", _public_key)
    routes.register_error_handler(Unavailable, stats_are_paused)
    return routes


async def stats_are_paused(_: Exception) -> Response:
    message = "The record cannot be read just now. Tables play on, and it will catch up."
    error = {"code": "unavailable", "message": message}
    response = json_response({"error": error, "statsPaused": True}, 503)
    response.headers["Retry-After"] = "2"
    return response


async def current_reader(writer: Writer) -> UserId:
    """Who is asking, once the record holds the hand that they have just seen end."""
    reader = (await current_user()).user_id
    await current_services().limits.spend(READS, reader)
    await writer.catch_up()
    return reader


async def summaries(hands: Iterable[StoredHand], reader: UserId) -> list[Summary]:
    return [await replays.summary(stored, reader) for stored in hands]


def choice(name: str, choices: Iterable[str]) -> str:
    """A query parameter that is one of `choices`, the first by default."""
    allowed = list(choices)
    value = request.args.get(name, "").strip().lower() or allowed[0]
    if value not in allowed:
        raise Refusal("bad_request", f"`{name}` must be one of: {', '.join(allowed)}.")
    return value


def _show() -> history.Show:
    return cast(history.Show, choice("show", get_args(history.Show)))


async def _tables(writer: Writer) -> Response:
    reader = await current_reader(writer)
    offset = number("offset", 0, LAST_NUMBER, default=0)
    listed, next_offset = await current_services().database.read(
        lambda tx: table_list.page(tx, reader, offset)
    )
    return json_response(
        {
            "tables": [_describe(each, reader) for each in listed],
            "nextOffset": next_offset,
            "statsPaused": writer.status.behind,
        }
    )


def _describe(listed: table_list.Listed, reader: UserId) -> dict[str, object]:
    room = listed.room
    return {
        "code": room.code,
        "name": room.rules.name,
        "rules": listed.rules,
        "names": [seat.name for seat in room.seats],
        "seated": room.seat_of(reader) is not None,
        "host": room.hosted_by(reader),
        "hands": room.rounds,
        "ended": room.ended,
        "practice": listed.practice,
        "updatedTs": listed.played_ts,
        "tournament": _standing(room, listed, reader) if isinstance(room, Tournament) else None,
    }


def _standing(room: Tournament, listed: table_list.Listed, reader: UserId) -> dict[str, object]:
    entrant = room.entrants.get(reader)
    return {
        "status": room.status,
        "startTs": room.plan.start_ts,
        "people": len(room.entrants),
        "entered": entrant is not None,
        "place": entrant and entrant.place,
        "lastTable": listed.last_table,
    }


async def _table_hands(writer: Writer, code: str) -> Response:
    reader = await current_reader(writer)
    limit = number("limit", 1, PAGE_HANDS, default=PAGE_HANDS)
    room = await readable_room(code, reader)
    wanted = history.Wanted(
        reader=reader,
        insider=history.belongs(room, reader),
        before=number("before", 1, LAST_NUMBER, default=LAST_NUMBER),
        after=number("after", 0, LAST_NUMBER, default=0),
        show=_show(),
        min_pot=number("minPot", 0, LAST_NUMBER, default=0),
    )
    hands = await current_services().database.read(
        lambda tx: history.table_hands(tx, room.code, wanted, "DESC", limit + 1)
    )
    return json_response(
        {
            "hands": await summaries(hands[:limit], reader),
            "nextBefore": hands[limit - 1].start.number if len(hands) > limit else None,
            "tournament": await _own_part(room.directed.tournament, reader)
            if room.directed
            else None,
            "statsPaused": writer.status.behind,
        }
    )


async def _own_part(code: TableCode, reader: UserId) -> dict[str, object]:
    sat_at = await current_services().database.read(lambda tx: tournaments.sat_at(tx, code, reader))
    return {"code": code, "tables": [{"code": table, "number": n} for table, n in sat_at]}


async def _hand(writer: Writer, hand_id: HandId) -> Response:
    reader = await current_reader(writer)
    stored, insider = await _readable_hand(writer, hand_id, reader)
    return json_response(
        msgspec.to_builtins(await replays.summary(stored, reader))
        | {
            "tableCode": stored.table if insider else None,
            "deckCommit": stored.start.commit,
            "frames": await replays.frames(stored, reader, replays.encoded),
        }
    )


async def _verify(writer: Writer, hand_id: HandId) -> Response:
    reader = await current_reader(writer)
    stored, _ = await _readable_hand(writer, hand_id, reader)
    if stored.status == "voided":
        raise HttpRefusal(409, "hand_voided", "That hand was voided, so its deck stays sealed.")
    proof = await replays.proof(stored, reader)
    signed = {"proof": proof, "signature": Signer(current_services().settings.deck_key).sign(proof)}
    return json_response(msgspec.structs.asdict(verify(proof)) | signed)


async def _public_key() -> Response:
    signer = Signer(current_services().settings.deck_key)
    return json_response({"algorithm": "Ed25519", "publicKey": signer.public_key})


async def _export(writer: Writer, code: str) -> Response:
    services, reader = current_services(), await current_reader(writer)
    kind = choice("format", _FORMATS)
    room = await readable_room(code, reader)
    table = room.code
    await services.limits.spend(EXPORTS, reader)
    body: AsyncIterator[bytes] | str
    event_code = room.tournament_code or table
    tournament = await services.database.read(partial(tournaments.stored, code=event_code))
    whole = tournament is not None and tournament.code == table
    if kind == "ledger" and whole:
        raise Refusal("bad_request", "A tournament has places and prizes, and no ledger.")
    if kind == "ledger":
        body = await services.database.read(partial(_ledger, table))
    else:
        wanted = history.Wanted(reader=reader, insider=history.belongs(room, reader), show=_show())
        tables = [table]
        if whole:
            tables = await services.database.read(partial(tournaments.tables, code=table))
        body = stream(services.database, tables, tournament, wanted, kind)
    media_type, suffix = _FORMATS[kind]
    response = current_app.response_class(body, content_type=f"{media_type}; charset=utf-8")
    response.headers["Content-Disposition"] = f'attachment; filename="{table}-{kind}.{suffix}"'
    response.headers["X-Stats-Paused"] = str(writer.status.behind).lower()
    response.timeout = EXPORT_PATIENCE_S
    return response


def _ledger(table: TableCode, tx: Transaction) -> str:
    # In one snapshot, unlike the hands, or the nets would not sum to zero.
    room = history.room(tx, table)
    assert room is not None
    return ledger.HEADER + ledger.write(room, history.sittings(tx, table))


async def readable_room(typed: str, reader: UserId) -> Room:
    services, address = current_services(), request_address()
    await services.limits.check(WRONG_TABLE_CODES, address)
    try:
        code = read_code(typed)
        room = await services.database.read(lambda tx: history.room(tx, code))
        if room is None:
            raise no_such_table()
    except Refusal as refusal:
        await services.limits.spend(WRONG_TABLE_CODES, address)
        raise HttpRefusal(404, refusal.code, refusal.message) from None
    welcome = room.rules.spectators and reader not in room.removed
    if not (welcome or history.belongs(room, reader)):
        raise Refusal("forbidden", "Only those who have played at this table can read its history.")
    return room


async def _readable_hand(
    writer: Writer, hand_id: HandId, reader: UserId
) -> tuple[StoredHand, bool]:
    """The hand, and whether the reader belongs to its table."""
    stored = await _closed_hand(writer, hand_id)
    room = await current_services().database.read(lambda tx: history.room(tx, stored.table))
    insider = room is not None and history.belongs(room, reader)
    # Its id is no permit: a visitor who is shut out is told it too, as that of the next deal.
    if not (insider or history.is_public_to(stored, reader)):
        raise Refusal(
            "forbidden", "This hand was played with spectators off, so only its table can see it."
        )
    return stored, insider


async def _closed_hand(writer: Writer, hand_id: HandId) -> StoredHand:
    stored = await current_services().database.read(lambda tx: history.hand(tx, hand_id))
    if stored is not None and stored.status != "open":
        return stored
    if writer.status.behind:
        raise Unavailable("The history writer is behind")
    if stored is None:
        raise Refusal("not_found", "No hand has that address.")
    raise HttpRefusal(409, "hand_not_over", "That hand is still being played.")


def number(name: str, least: int, most: int, *, default: int) -> int:
    text = request.args.get(name, "").strip() or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise Refusal("bad_request", f"`{name}` must be a whole number from {least} to {most}.")
    return int(text)
