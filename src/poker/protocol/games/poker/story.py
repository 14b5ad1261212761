"""A stored hand, played again by the dealer and told as one reader may know it.

Lists, replays and exports are all made here. They get their cards from `visible_cards`, as the
sockets do, and none of their types could hold a deck.
"""

from collections.abc import Iterator
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from poker.engine.poker import bounty, dealer, hand_state, rake
from poker.engine.poker import hand as reducer
from poker.engine.poker.driver import POKER
from poker.engine.poker.entries import HandStarted, HandStep
from poker.engine.poker.hand_state import Award, Setup, Show, Shown
from poker.engine.poker.room import PokerRoom, PokerSeat
from poker.engine.poker.state import PokerRound, Rabbit, ShownLater
from poker.engine.poker.variants import VARIANTS, Limit, VariantName
from poker.engine.table import state
from poker.engine.table.rules import UNPACED
from poker.engine.table.state import Table
from poker.engine.values import Card, Chips, HandId, Millis, SeatIndex, TableCode, UserId
from poker.protocol.games.poker.events import Telling
from poker.protocol.games.poker.hand_views import hand_names, whole
from poker.protocol.games.poker.projection import PROJECTION
from poker.protocol.games.poker.proof import Proof
from poker.protocol.games.poker.redact import proof_for, visible_cards
from poker.protocol.games.poker.views import HandView, PokerSeatView
from poker.protocol.projection import tell

Moment = tuple[PokerRound, tuple[state.Event, ...]]


class StoredHand(Struct, frozen=True, kw_only=True, gc=False):
    """All that it takes to play a finished hand again, mucks included. Never sent to anyone."""

    table: TableCode
    status: Literal["open", "finished", "voided"]
    start: HandStarted
    ended_ts: Millis | None
    ranked: bool
    steps: tuple[HandStep, ...]
    seed: bytes
    exposed: dict[SeatIndex, tuple[bool, ...]]  # by now, later Shows included
    rabbit_hunted: bool
    void_reason: str | None

    def __repr__(self) -> str:
        return f"StoredHand({self.start.round_id})"


class Participant(Struct, frozen=True, rename="camel", gc=False):
    seat: SeatIndex
    user_id: UserId
    name: str
    stack: Chips  # at the deal
    won: Chips = 0  # less the rake
    net: Chips = 0
    cards: tuple[Card | None, ...] = (None, None)
    showdown: bool = False
    tabled: bool = False
    hand_name: str | None = None  # of a hand that was tabled, on the board where it won
    rake: Chips = 0
    hand_names: tuple[str, ...] = ()  # with two boards, on each
    bounty: Chips = 0  # received, or paid if negative. It is in `net`, and not in `won`.


class Winner(Struct, frozen=True, rename="camel", gc=False):
    seat: SeatIndex
    user_id: UserId
    name: str
    amount: Chips
    hand_name: str | None


class Summary(Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    id: HandId
    number: int
    status: Literal["open", "finished", "voided"]
    void_reason: str | None
    started_ts: Millis
    ended_ts: Millis | None
    fairness: Literal["sealed", "open"]
    ranked: bool
    seat_count: int
    button: SeatIndex
    small_blind: Chips
    big_blind: Chips
    players: tuple[Participant, ...]  # clockwise from the left of the button
    your_seat: SeatIndex | None
    pot: Chips = 0  # the rake included
    rake: Chips = 0
    winners: tuple[Winner, ...] = ()
    split: bool = False  # the winners tied for every pot, and did not each win their own
    board: tuple[Card, ...] = ()
    second_board: tuple[Card, ...] | None = None
    rabbit: tuple[Card, ...] = ()
    variant: VariantName = "holdem"
    limit: Limit = "none"
    bomb_pot: bool = False
    double_board: bool = False  # or else a `second_board` is a second run
    hundredths: bool = False  # how its table showed chips


class Story(Struct, frozen=True, gc=False):
    """What an export needs of a finished hand."""

    summary: Summary
    setup: Setup
    events: tuple[hand_state.Event, ...]
    awards: tuple[Award, ...]  # less the rake


class Frame(Struct, frozen=True, rename="camel", gc=False):
    """One step of a replay, in the socket's shapes: what happened, and how the felt then stood."""

    events: tuple[Telling, ...]
    seats: tuple[PokerSeatView, ...]
    hand: HandView | None
    to_act: SeatIndex | None


def summary(stored: StoredHand, reader: UserId) -> Summary:
    return (
        story(stored, reader).summary if stored.status == "finished" else _outline(stored, reader)
    )


def story(stored: StoredHand, reader: UserId, ending: Moment | None = None) -> Story:
    """`ending` is for a caller who has played the `moments`: the last, with the events of all."""
    (final, happened), outline = ending or _ending(stored), _outline(stored, reader)
    hand, visible = final.hand, visible_cards(final, reader, in_record=True)
    contested = sum([not player.folded for player in hand.players]) > 1
    rakes = rake.by_seat(final)
    pairs = zip(hand.awards, rake.by_award(final), strict=True)
    paid = tuple([replace(award, amount=award.amount - raked) for award, raked in pairs])
    players = []
    for entrant, player in zip(outline.players, hand.players, strict=True):
        cards = visible.get(player.seat, entrant.cards)
        name, names = hand_names(final, player.seat, whole(cards)) if player.tabled else (None, ())
        players.append(
            replace(
                entrant,
                won=sum([award.amount for award in paid if award.seat == player.seat]),
                net=player.stack - entrant.stack - rakes.get(player.seat, 0),
                rake=rakes.get(player.seat, 0),
                cards=cards,
                showdown=contested and not player.folded,
                tabled=player.tabled,
                hand_name=name,
                hand_names=names,
                bounty=bounty.net(hand, player.seat),
            )
        )
    winners = [Winner(p.seat, p.user_id, p.name, p.won, p.hand_name) for p in players if p.won]
    contests = {(award.pot, award.run, award.half) for award in hand.awards}
    told = replace(
        outline,
        players=tuple(players),
        pot=sum([award.amount for award in hand.awards]),
        rake=sum(rakes.values()),
        winners=tuple(sorted(winners, key=lambda winner: -winner.amount)),
        split=len(winners) > 1 and len(hand.awards) == len(winners) * len(contests),
        board=hand.board,
        second_board=hand.second_board,
        rabbit=final.rabbit,
    )
    events = [e.shown if type(e) is ShownLater else e for e in happened]
    of_the_hand = tuple([event for event in events if isinstance(event, hand_state.Event)])
    return Story(told, hand.setup, of_the_hand, paid)


def frames(stored: StoredHand, reader: UserId) -> Iterator[Frame]:
    """Of a finished hand."""
    for current, events in moments(stored):
        if events:
            view = PROJECTION.public(table := _table_showing(current))
            visible = visible_cards(current, reader, in_record=True)
            seats = tuple([replace(seat, cards=visible.get(seat.seat)) for seat in view.seats])
            told = cast("tuple[Telling, ...]", tuple(tell(PROJECTION, events, table)))
            yield Frame(told, seats, view.hand, current.hand.to_act)


def proof(stored: StoredHand, reader: UserId, ending: Moment | None = None) -> Proof:
    final, _ = ending or _ending(stored)
    # The commitment that players were shown, so that a stored seed that was altered fails.
    return replace(proof_for(final, reader), deck_commit=stored.start.commit)


def _outline(stored: StoredHand, reader: UserId) -> Summary:
    start, rules = stored.start, stored.start.rules
    entrants = zip(start.entrants, start.setup.stacks, strict=True)
    unseen = (None,) * VARIANTS[start.setup.variant].hole_cards
    return Summary(
        id=start.round_id,
        number=start.number,
        status=stored.status,
        void_reason=stored.void_reason,
        started_ts=start.started_ts,
        ended_ts=stored.ended_ts,
        fairness=rules.fairness,
        ranked=stored.ranked,
        seat_count=rules.seats,
        button=start.positions.button,
        small_blind=rules.small_blind,
        big_blind=rules.big_blind,
        players=tuple(
            [Participant(e.seat, e.user_id, e.name, stack, cards=unseen) for e, stack in entrants]
        ),
        your_seat=next((e.seat for e in start.entrants if e.user_id == reader), None),
        variant=start.setup.variant,
        limit=start.setup.limit,
        bomb_pot=start.setup.bomb_pot,
        double_board=start.setup.double_board,
        hundredths=start.rules.hundredths,
    )


def _ending(stored: StoredHand) -> Moment:
    played = list(moments(stored))
    return played[-1][0], tuple([event for _, events in played for event in events])


def moments(stored: StoredHand) -> Iterator[Moment]:
    """The hand after the deal and after each step, with what everyone saw happen."""
    start = stored.start
    dealt = dealer.stored_deck(start, stored.seed)
    for current, events in dealer.replay(start, dealt, stored.steps):
        if not current.steps:
            yield current, (state.Started(start), *events)
        elif (step := current.steps[-1]).timed_out and step.seat is not None:
            yield current, (state.TimedOut(step.seat), *events)
        else:
            yield current, events
    for entrant, player in zip(start.entrants, current.hand.players, strict=True):
        if (exposed := stored.exposed[player.seat]) != player.exposed:
            hand, (shown,) = reducer.apply(current.hand, Show(player.seat, exposed))
            assert isinstance(shown, Shown)
            current = replace(current, hand=hand)
            yield current, (ShownLater(start.round_id, entrant.name, shown),)
    if stored.rabbit_hunted:
        current = dealer.with_rabbit(current)
        yield current, (Rabbit(start.round_id, current.rabbit, current.second_rabbit),)


def _table_showing(current: PokerRound) -> Table:
    """A table with only this hand's players at it, whose `net` is then for this hand."""
    start = current.start
    rakes = rake.by_seat(current) if current.over else {}
    stacks = [player.stack - rakes.get(player.seat, 0) for player in current.hand.players]
    seats = [
        PokerSeat(e.seat, e.user_id, e.name, e.sitting, start.started_ts, stack, before, ready=True)
        for e, stack, before in zip(start.entrants, stacks, start.setup.stacks, strict=True)
    ]
    seats.sort(key=lambda seat: seat.seat)
    room = PokerRoom(
        "", start.rules, "", "", tuple(seats), open_round_id=None if current.over else current.id
    )
    present = tuple([seat.user_id for seat in seats])
    return Table(POKER, room, UNPACED, current.deck.sealed, round=current, present=present)
