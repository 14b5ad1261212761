"""The routes of correspondence games. Only creating one needs an account."""

from contextlib import suppress
from functools import partial
from typing import Final

import msgspec
from quart import Blueprint, Response, request

from poker.actors.connection import NEW_TABLES
from poker.engine.table.room import Room
from poker.engine.values import Refusal, UserId
from poker.protocol.codes import read_code
from poker.protocol.games.poker.proof import verify
from poker.protocol.games.poker.story import StoredHand
from poker.protocol.signature import Signer
from poker.protocol.text import clean_name
from poker.store import correspondence as store
from poker.store import history
from poker.store.database import Unavailable
from poker.store.limits import Limit, RateLimited
from poker.web import replays
from poker.web.correspondence import forms
from poker.web.correspondence.games import Correspondence
from poker.web.correspondence.replies import reply, see_other, wanted
from poker.web.correspondence.seat_page import narrate_stored, seat_page, stage_of
from poker.web.pages import send_static
from poker.web.requests import (
    HttpRefusal,
    current_services,
    current_user,
    json_response,
    over_https,
    own_origin,
    read_body,
    request_address,
)

INVITES: Final = "/correspondence/invite/"
SEATS: Final = "/correspondence/seat/"
SEAT_COOKIE: Final = "seat"  # sent only to its own game's invite, which then leads to the seat
SEAT_COOKIE_S: Final = 365 * 86_400
LISTED_GAMES: Final = 50
PAGE_HANDS: Final = 20
REQUESTS: Final = Limit("correspondence", 600, 60, "Too many requests from here.")

_LAST_NUMBER: Final = 2**53
_CONFLICTS: Final = {
    *("stale_hand", "stale_turn", "not_your_turn", "not_in_hand", "not_seated"),
    *("game_started", "game_over", "name_taken", "table_full", "hand_voided", "too_soon"),
}
_OUTAGE: Final = (
    "The server's storage is not answering. Try again shortly: "
    "a form that is sent twice acts only once."
)


def blueprints(games: Correspondence) -> list[Blueprint]:
    creator = Blueprint("correspondence", __name__)
    creator.add_url_rule("/correspondence", "page", partial(send_static, "correspondence.html"))
    creator.add_url_rule("/correspondence", "create", partial(_create, games), methods=["POST"])
    creator.add_url_rule("/correspondence/games", "games", _games)
    remove = "/correspondence/games/<code>/remove"
    creator.add_url_rule(remove, "remove", partial(_remove, games), methods=["POST"])

    links = Blueprint("correspondence_links", __name__)
    links.add_url_rule(INVITES + "<invite>", "invitation", partial(_invitation, games))
    links.add_url_rule(INVITES + "<invite>", "join", partial(_join, games), methods=["POST"])
    seat = SEATS + "<secret>"
    links.add_url_rule(seat, "seat", partial(_seat, games))
    links.add_url_rule(seat, "act", partial(_act, games), methods=["POST"])
    links.add_url_rule(seat + "/hands", "hands", partial(_hands, games))
    links.add_url_rule(seat + "/hands/<int:number>", "hand", partial(_hand, games))
    links.add_url_rule(seat + "/hands/<int:number>/proof", "proof", partial(_proof, games))
    links.before_request(_count_request)
    links.after_request(_hide_from_crawlers)
    links.register_error_handler(Refusal, _explain)
    links.register_error_handler(Unavailable, _explain)
    return [creator, links]


async def _create(games: Correspondence) -> Response:
    creator = await current_user()
    if not creator.profile_complete:
        raise HttpRefusal(403, "profile_incomplete", "Choose a display name first.")
    rules = (await read_body(forms.NewGame)).rules()
    await current_services().limits.spend(NEW_TABLES, request_address())
    code, invite = await games.create(rules, creator.user_id)
    return json_response({"code": code, "inviteUrl": _invite_url(invite)})


async def _games() -> Response:
    creator = (await current_user()).user_id
    await _count_request()
    rooms = await current_services().database.read(
        lambda tx: store.created_by(tx, creator, LISTED_GAMES)
    )
    games = [
        {
            "code": room.code,
            "inviteUrl": _invite_url(invite),
            "rules": room.rules,
            "names": [seat.name for seat in room.seats],
            "players": [{"userId": seat.user_id, "name": seat.name} for seat in room.seats],
            "stage": stage_of(room, dealing=room.open_round_id is not None),
            "hands": room.rounds,
            "updatedTs": updated_ts,
        }
        for room, invite, updated_ts in rooms
    ]
    return json_response({"games": games})


async def _remove(games: Correspondence, code: str) -> Response:
    creator = (await current_user()).user_id
    await _count_request()
    try:
        await games.remove(read_code(code), creator, (await read_body(forms.Removal)).user_id)
    except Refusal as refusal:
        raise HttpRefusal(_status(refusal), refusal.code, refusal.message) from None
    return json_response({})


async def _own_seat(games: Correspondence, room: Room) -> dict[str, str] | None:
    """The seat that this browser has opened in this game, if it is still taken."""
    secret = request.cookies.get(SEAT_COOKIE)
    with suppress(Refusal):
        if secret and (seat := room.seat_of((await games.correspondent(secret)).user_id)):
            return {"name": seat.name, "path": SEATS + secret}
    return None


async def _invitation(
    games: Correspondence, invite: str, problem: Refusal | None = None
) -> Response:
    room = await games.invitation(invite)
    game = {
        "code": room.code,
        "rules": room.rules,
        "names": [seat.name for seat in room.seats],
        "freeSeats": room.rules.seats - len(room.seats) if room.paused and not room.closed else 0,
    }
    return reply(
        "invite",
        game,
        _status(problem) if problem else 200,
        game=game,
        closed=room.closed,
        own_seat=await _own_seat(games, room),
        path=INVITES + invite,
        ticket=games.new_ticket(),
        problem=problem,
    )


async def _join(games: Correspondence, invite: str) -> Response:
    try:
        fields = await forms.read_fields()
        stale = SEAT_COOKIE in request.cookies and "another" not in fields  # left open in a tab
        if stale and (own_seat := await _own_seat(games, await games.invitation(invite))):
            return see_other(own_seat["path"])
        name, ticket = clean_name(fields.get("name", "")), forms.ticket(fields)
        return see_other(SEATS + await games.join(invite, name, ticket or games.new_ticket()))
    except Refusal as refusal:
        if wanted() == "json":
            raise
        return await _invitation(games, invite, refusal)


async def _seat(games: Correspondence, secret: str, problem: Refusal | None = None) -> Response:
    state = await games.look(secret)
    page = await seat_page(state, _invite_url(state.invite), current_services().database)
    response = reply(
        "seat",
        page,
        _status(problem) if problem else 200,
        page=page,
        path=SEATS + secret,
        ticket=games.new_ticket(),
        problem=problem,
        replaced="new" in request.args,
        asks_to_leave="leave" in request.args,
    )
    if wanted() == "html" and page.you.seat is not None:
        response.set_cookie(
            SEAT_COOKIE,
            secret,
            max_age=SEAT_COOKIE_S,
            path=INVITES + state.invite,
            secure=over_https(),
            httponly=True,
            samesite="Lax",
        )
    return response


async def _act(games: Correspondence, secret: str) -> Response:
    try:
        fields = await forms.read_fields()
        if forms.action(fields) == "replace":
            new = await games.replace_address(secret, forms.ticket(fields) or games.new_ticket())
            return see_other(SEATS + new + ("?new" if wanted() == "html" else ""))
        if forms.action(fields) == "claim":
            await games.claim(secret)
        else:
            await games.ask(secret, forms.seat_request(fields))
    except Refusal as refusal:
        if wanted() == "json":
            raise
        return await _seat(games, secret, refusal)
    # A browser is redirected, so that reloading its page sends nothing again.
    return see_other(SEATS + secret) if wanted() == "html" else await _seat(games, secret)


async def _hands(games: Correspondence, secret: str) -> Response:
    player = await games.correspondent(secret)
    before = min(max(request.args.get("before", _LAST_NUMBER, type=int), 0), _LAST_NUMBER)
    wanted = history.Wanted(insider=True, before=before)
    stored = await current_services().database.read(
        lambda tx: history.table_hands(tx, player.table_code, wanted, "DESC", PAGE_HANDS + 1)
    )
    hands = [await replays.summary(hand, player.user_id) for hand in stored[:PAGE_HANDS]]
    page = {"hands": hands, "nextBefore": hands[-1].number if len(stored) > PAGE_HANDS else None}
    return reply("hands", page, page=page, code=player.table_code, path=SEATS + secret)


async def _hand(games: Correspondence, secret: str, number: int) -> Response:
    stored, reader = await _finished_hand(games, secret, number)
    summary, lines = await narrate_stored(stored, reader)
    checks = verify(await replays.proof(stored, reader)) if stored.status == "finished" else None
    more = {"lines": lines, "deckCommit": stored.start.commit, "checks": checks}
    hand = msgspec.to_builtins(summary) | more
    return reply("hand", hand, summary=summary, code=stored.table, path=SEATS + secret, more=more)


async def _proof(games: Correspondence, secret: str, number: int) -> Response:
    stored, reader = await _finished_hand(games, secret, number)
    if stored.status == "voided":
        raise Refusal("hand_voided", "That hand was voided, so its deck stays sealed.")
    proof = await replays.proof(stored, reader)
    signature = Signer(current_services().settings.deck_key).sign(proof)
    response = json_response(msgspec.to_builtins(proof) | {"signature": signature})
    name = f"{stored.table}-{number}-proof.json"
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


async def _finished_hand(
    games: Correspondence, secret: str, number: int
) -> tuple[StoredHand, UserId]:
    player, after = await games.correspondent(secret), min(number, _LAST_NUMBER) - 1
    wanted = history.Wanted(insider=True, after=after)
    found = await current_services().database.read(
        lambda tx: history.table_hands(tx, player.table_code, wanted, "ASC", 1)
    )
    if not found or found[0].start.number != number:
        raise Refusal("not_found", "This game has no finished hand with that number.")
    return found[0], player.user_id


async def _count_request() -> None:
    await current_services().limits.spend(REQUESTS, request_address())


async def _hide_from_crawlers(response: Response) -> Response:
    response.headers["X-Robots-Tag"] = "noindex, nofollow"
    return response


async def _explain(error: Exception) -> Response:
    refusal = error if isinstance(error, Refusal) else Refusal("unavailable", _OUTAGE)
    body = {"error": {"code": refusal.code, "message": refusal.message}}
    response = reply("problem", body, _status(refusal), problem=refusal)
    if isinstance(error, RateLimited | Unavailable):
        response.headers["Retry-After"] = str(getattr(error, "retry_after_s", 2))
    return response


def _status(refusal: Refusal) -> int:
    others = {
        "removed": 403,
        "table_closed": 410,
        "not_found": 404,
        "no_such_table": 404,
        "rate_limited": 429,
        "unavailable": 503,
    }
    return 409 if refusal.code in _CONFLICTS else others.get(refusal.code, 400)


def _invite_url(invite: str) -> str:
    return own_origin() + INVITES + invite
