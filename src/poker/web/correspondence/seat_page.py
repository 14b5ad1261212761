"""Everything that a seat's page says, worked out once for HTML, plain text and JSON.

Its cards come from the projection's sync and from a stored hand's replay, and nowhere else.
"""

from typing import Final, Literal, TypeAlias

from msgspec import Struct

from poker.engine.poker.terms import hand_title
from poker.engine.table.ledger import LedgerRow
from poker.engine.table.room import Room
from poker.engine.values import Card, Chips, Millis, UserId
from poker.formatting import counted
from poker.protocol.games.poker.messages import Prompt
from poker.protocol.games.poker.narration import Line, narrate
from poker.protocol.games.poker.story import StoredHand, Summary
from poker.protocol.games.poker.views import PokerRoomView, PokerSeatView, PokerTableView, PokerYou
from poker.store import history
from poker.store.database import Database
from poker.web import replays
from poker.web.correspondence.games import SeatState
from poker.web.correspondence.wording import listed, moment

RECALLED_HANDS: Final = 5  # finished ones, for someone who has not moved in a long while

Stage: TypeAlias = Literal["filling", "playing", "waiting", "over"]


class Standing(Struct, frozen=True, gc=False):
    name: str
    chips: Chips
    net: Chips
    left: bool  # before the end, with those chips


class SeatPage(Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    table: PokerTableView
    cards: tuple[Card, ...] | None
    prompt: Prompt | None
    you: PokerYou
    name: str
    version: int
    now_ts: Millis
    stage: Stage
    headline: str
    news: tuple[Line, ...]  # since the reader's last move
    earlier: tuple[Line, ...]  # in the open hand, up to that move
    chat_line: str
    deck_commit: str | None
    last_hand: Summary | None
    invite_url: str | None  # while there are seats to take
    claim_ts: Millis | None  # from when the reader, as the only one still in, may claim the game
    result: tuple[Standing, ...]  # once it is over, the winner first


async def seat_page(state: SeatState, invite_url: str, database: Database) -> SeatPage:
    sync, table, you = state.sync, state.sync.table, state.sync.you
    before = table.hand.number if table.hand else history.LAST_NUMBER
    wanted = history.Wanted(insider=True, before=before)
    finished = await database.read(
        lambda tx: history.table_hands(tx, table.code, wanted, "DESC", RECALLED_HANDS)
    )
    lines: list[Line] = []
    if table.hand:
        names = {seat.seat: seat.name for seat in table.seats}
        lines = [Line("hand", f"Hand {table.hand.number}"), *narrate(sync.log, names)]
    seen = _through_last_move(lines, you.seat)
    earlier, news = lines[:seen], lines[seen:]
    for stored in finished:
        if seen:
            break
        summary, told = await narrate_stored(stored, you.user_id)
        seen = _through_last_move(told, summary.your_seat)
        news, lines = _abridged(told, seen) + news, told + lines
    stage = stage_of(table.room, dealing=table.hand is not None)
    return SeatPage(
        table=table,
        cards=you.cards,
        prompt=state.prompt,
        you=you,
        name=state.name,
        version=sync.version,
        now_ts=sync.now_ts,
        stage=stage,
        headline="Your turn" if state.prompt else _headline(table, stage),
        news=tuple(news),
        earlier=tuple(earlier),
        chat_line=_chat_line(table, stage, lines, invite_url),
        deck_commit=state.deck_commit,
        last_hand=await replays.summary(finished[0], you.user_id) if finished else None,
        invite_url=invite_url if stage == "filling" else None,
        claim_ts=state.claim_ts,
        result=_result(table, state.ledger) if stage == "over" else (),
    )


async def narrate_stored(stored: StoredHand, reader: UserId) -> tuple[Summary, list[Line]]:
    """A hand that is over, under a heading that has the reader's own cards."""
    summary, title = await replays.summary(stored, reader), f"Hand {stored.start.number}"
    if not stored.start.rules.is_plain:
        title += f" ({hand_title(stored.start.setup)})"
    if summary.status == "voided":
        reason = f"It was voided, and its bets returned. {summary.void_reason}"
        return summary, [Line("hand", title), Line("other", reason)]
    held = [card for p in summary.players if p.user_id == reader for card in p.cards if card]
    heading = Line("hand", f"{title}, in which you held" if held else title, tuple(held))
    steps = await replays.frames(stored, reader, lambda frame: frame.events)
    events = [event for step in steps for event in step]
    return summary, [heading, *narrate(events, {p.seat: p.name for p in summary.players})]


def seat_notes(seat: PokerSeatView, page: SeatPage) -> list[str]:
    """What stands beside a name in the list of players."""
    hand = page.table.hand
    notes = {
        "you": seat.seat == page.you.seat,
        "button": hand and hand.button == seat.seat,
        "to move": hand and hand.clock and hand.clock.seat == seat.seat,
        "folded": seat.status == "folded",
        "all in": seat.status == "allIn",
        "sitting out": seat.sitting_out and (seat.stack or seat.status),
        "out of chips": not (seat.stack or seat.status),
    }
    return [note for note, applies in notes.items() if applies]


def stage_of(room: Room | PokerRoomView, *, dealing: bool) -> Stage:
    if room.closed and not dealing:
        return "over"
    if room.paused:
        return "filling"
    return "over" if room.ended else "playing" if dealing else "waiting"


def _result(table: PokerTableView, ledger: tuple[LedgerRow, ...]) -> tuple[Standing, ...]:
    seated = {seat.user_id for seat in table.seats}
    return tuple(
        Standing(row.name, row.stack + row.cashed, row.net, row.user_id not in seated)
        for row in sorted(ledger, key=lambda row: not row.stack)
    )


def _through_last_move(lines: list[Line], seat: int | None) -> int:
    own = [at for at, line in enumerate(lines, 1) if line.kind == "move" and line.seat == seat]
    return max(own, default=0)


def _abridged(hand: list[Line], seen: int) -> list[Line]:
    """What followed the lines that were seen, with the cards that it takes to make sense of it."""
    heading, *known = hand[: seen or 1]
    boards = [
        Line("other", title, tuple([c for line in known if line.run == run for c in line.cards]))
        for run, title in enumerate(("Board:", "Second board:"))
    ]
    return [heading, *[board for board in boards if board.cards], *hand[seen or 1 :]]


def _headline(table: PokerTableView, stage: Stage) -> str:
    match stage:
        case "filling":
            missing = table.room.rules.seats - len(table.seats)
            return f"Waiting for {counted(missing, 'more player')}"
        case "playing":
            return f"{_on_the_clock(table)[0]}'s turn"
        case "waiting":
            away = [seat.name for seat in table.seats if seat.stack and seat.sitting_out]
            return f"Waiting for {listed(away)} to come back"
        case "over" if table.room.closed and not table.room.ended:
            return "The operator has closed this game"
        case "over":
            holders = [seat.name for seat in table.seats if seat.stack]
            return f"{holders[0]} wins the game" if len(holders) == 1 else "The game is over"


def _chat_line(table: PokerTableView, stage: Stage, lines: list[Line], invite_url: str) -> str:
    """It is for everyone's eyes, so it holds no card and no private address."""
    moves = [at for at, line in enumerate(lines) if line.kind in ("move", "timeout")]
    recent = lines[max(moves, default=len(lines)) :]
    latest = [line.text for line in recent if line.kind in ("move", "timeout", "win")]
    if stage == "playing":
        name, deadline_ts = _on_the_clock(table)
        ending = f"It is {name}'s turn, until {moment(deadline_ts)}."
    else:
        ending = f"{_headline(table, stage)}."
    invitation = [f"Take a seat: {invite_url}"] if stage == "filling" else []
    return " ".join([f"Poker {table.code}:", *latest, ending, *invitation])


def _on_the_clock(table: PokerTableView) -> tuple[str, Millis]:
    clock = table.hand.clock if table.hand else None
    assert clock is not None
    return next(seat.name for seat in table.seats if seat.seat == clock.seat), clock.deadline_ts
