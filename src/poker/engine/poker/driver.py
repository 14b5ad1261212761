"""Poker behind the table's seam: who is dealt in, what a hand waits for, and what it pays."""

from collections.abc import Sequence
from typing import Final, Literal, cast

from msgspec.structs import asdict, replace

from poker.engine.poker import commands, dealer, deck, extras, run_twice, schedule
from poker.engine.poker import hand as reducer
from poker.engine.poker.deck import SealedDeck
from poker.engine.poker.disguise import disguise
from poker.engine.poker.entries import (
    CardsShown,
    HandEnded,
    HandStarted,
    HandStep,
    RabbitHunted,
    Stepped,
)
from poker.engine.poker.hand_state import Setup
from poker.engine.poker.room import PokerRoom, PokerRules, PokerSeat, PokerTournament
from poker.engine.poker.seating import Candidate, Positions, Stakes, arrange
from poker.engine.poker.state import PokerRound, parts
from poker.engine.table import flow, sit_and_go
from poker.engine.table.commands import GameRequest, TurnRequest
from poker.engine.table.draft import Draft
from poker.engine.table.driver import Awaited, Beat, Clock, Driver, Over, Payout, Step, Vote
from poker.engine.table.entries import Entry, Start
from poker.engine.table.room import Person, Seat
from poker.engine.table.seal import Seal
from poker.engine.table.state import Notice, Table
from poker.engine.values import Chips, Millis, Refusal, RoundId, SeatIndex

AT_ONCE: Final = Beat(0)
MATCHED_BETS: Final = Beat(650)
RUNOUT: Final = Beat(1500)
SHOWDOWN: Final = Beat(2000)


class PokerDriver(Driver[PokerRound]):
    name = "poker"
    round_word = "hand"
    rules_type, room_type, seat_type = PokerRules, PokerRoom, PokerSeat
    tournament_type = PokerTournament
    entry_types = (HandStarted, Stepped, HandEnded, CardsShown, RabbitHunted)
    request_types = (
        commands.PlayerAction,
        commands.PokerReady,
        commands.Straddle,
        commands.VoteTwice,
        commands.ShowCards,
        commands.HuntRabbit,
        commands.ChooseGame,
        commands.CallBombPot,
        commands.PokerConfigure,
    )

    def seal(self, deck_key: bytes, nonce: bytes, round_id: RoundId) -> SealedDeck:
        return deck.seal(deck_key, nonce, round_id)

    def lineup(self, table: Table, willing: Sequence[Seat]) -> Sequence[Seat]:
        if len(willing) < 2:
            return ()
        by_index = {seat.seat: seat for seat in willing}
        return [by_index[index] for index in _arrange(table, willing)[1].seats]

    def seats_by_duty(self, table: Table) -> Sequence[SeatIndex]:
        room, _ = parts(table)
        first, count = room.positions.big + 1 if room.positions else 0, room.rules.seats
        return [(first + ahead) % count for ahead in range(count)]

    def forget_positions(self, draft: Draft) -> None:
        draft.set_room(positions=None)

    def start(self, draft: Draft, start: Start) -> Step[PokerRound]:
        table, (room, _) = draft.table, parts(draft.table)
        positions, setup = _arrange(table, flow.willing(room))
        started = HandStarted(**asdict(start), positions=positions, setup=setup)
        if not schedule.is_extra_hand(room.rules, setup):
            seats = tuple([_dealt(seat, seat.seat in setup.seats) for seat in room.seats])
            draft.set_room(seats=seats, positions=positions)
        if not room.rules.is_plain:
            draft.set_room(schedule=schedule.after_dealing(room, setup))
        current, events = dealer.begin(started, _deck(table.next_seal, started))
        return Step(current, events, (started,))

    def waiting_for(self, current: PokerRound) -> Awaited:
        hand = current.hand
        if hand.to_act is not None:
            return Clock((hand.to_act,))
        match hand.phase:
            case "over":
                return Over()
            case "gather" | "settle" if sum([not player.folded for player in hand.players]) > 1:
                return MATCHED_BETS if hand.phase == "gather" else SHOWDOWN
            case "deal" if hand.revealed and run_twice.is_open(current):
                return AT_ONCE if run_twice.is_carried(current) else Vote(run_twice.VOTE_MS)
            case "deal" if hand.setup.double_board and reducer.next_street(hand)[0]:
                return AT_ONCE
            case "deal" if hand.revealed:
                return RUNOUT
        return AT_ONCE

    def apply(
        self, current: PokerRound, seat: SeatIndex, request: TurnRequest, elapsed_ms: Millis
    ) -> Step[PokerRound]:
        assert isinstance(request, commands.PlayerAction)
        if current.hand.phase != "betting":
            raise Refusal("stale_turn", "That decision has already been made.")
        if request.action == "raise" and request.to is None:
            raise Refusal("bad_request", "A raise needs `to`, your total for this street.")
        to = (request.to or 0) if request.action == "raise" else 0
        return _play(current, HandStep(request.action, seat, to))

    def timeout(self, current: PokerRound) -> Step[PokerRound]:
        phase = current.hand.phase
        if options := reducer.options(current.hand):
            late = HandStep("fold" if options.to_call else "check", options.seat, timed_out=True)
            return _play(current, late)
        if run_twice.is_open(current) and run_twice.is_carried(current):
            told = Notice("twice", "All agree: the board is run twice.")
            return replace(_play(current, HandStep("twice")), events=(told,))
        assert phase != "betting" and phase != "over"
        return _play(current, HandStep(phase))

    def leave(self, current: PokerRound, seat: SeatIndex) -> Step[PokerRound]:
        return _play(current, HandStep("fold", seat))

    def settle(self, draft: Draft, finished: PokerRound) -> Payout:
        ended, setup, (room, _) = dealer.ending(finished), finished.hand.setup, parts(draft.table)
        outcomes = dict(zip(setup.seats, ended.outcomes, strict=True))
        seats = [
            _won(seat, outcomes[seat.seat].won) if seat.seat in outcomes else seat
            for seat in room.seats
        ]
        draft.set_room(seats=tuple(seats))
        nets = {seat: outcome.net for seat, outcome in outcomes.items()}
        return Payout(ended, nets, sum([outcome.rake for outcome in ended.outcomes]))

    def request(self, draft: Draft, who: Person, request: GameRequest) -> None:
        match request:
            case commands.PokerReady():
                extras.set_ready(draft, who.id, request)
            case commands.Straddle():
                extras.set_straddle(draft, who.id, request.straddle)
            case commands.VoteTwice():
                run_twice.vote(draft, who.id, request)
            case commands.ShowCards():
                extras.show(draft, who, request)
            case commands.HuntRabbit():
                extras.hunt_rabbit(draft, who.id, request.hand_id)
            case commands.ChooseGame():
                schedule.choose(draft, who.id, request)
            case commands.CallBombPot():
                schedule.call_bomb_pot(draft, who, request)

    def restore(self, entries: Sequence[Entry], seal: Seal) -> PokerRound:
        start, *rest = entries
        assert isinstance(start, HandStarted)
        steps = [entry.step for entry in rest if isinstance(entry, Stepped)]
        return dealer.rebuild(start, _deck(seal, start), steps)

    def stack(self, current: PokerRound, seat: SeatIndex) -> Chips:
        return current.hand.players[current.hand.setup.seats.index(seat)].stack

    def check(self, current: PokerRound) -> None:
        reducer.check_invariants(current.hand)

    def disguise(self, current: PokerRound, seat: SeatIndex | None, seed: bytes) -> PokerRound:
        return disguise(current, seat, seed)


POKER: Final = PokerDriver()


def way_in(table: Table, seat: PokerSeat) -> Literal["in", "post", "wait"] | None:
    """What it takes for someone who owes a blind to play the next hand, as things stand."""
    owes = seat.owes_blind and not table.room.tournament
    if not owes or seat not in (willing := flow.willing(table.room)):
        return None

    def dealt_in(posting: bool) -> bool:
        seats = [replace(seat, will_post=posting) if other is seat else other for other in willing]
        return any(other.seat == seat.seat for other in POKER.lineup(table, seats))

    return "in" if len(willing) < 2 or dealt_in(False) else "post" if dealt_in(True) else "wait"


def _arrange(table: Table, willing: Sequence[Seat]) -> tuple[Positions, Setup]:
    room, _ = parts(table)
    rules = cast(PokerRules, sit_and_go.current_rules(room))
    terms = schedule.next_terms(room, rules)
    candidates = [
        Candidate(
            seat.seat,
            seat.stack,
            owes_blind=seat.owes_blind and not (room.tournament or terms.bomb_ante),
            will_post=seat.will_post or seat.bot is not None,
            straddles=seat.straddles and rules.straddle,
        )
        for seat in _due_a_hand(room, cast("Sequence[PokerSeat]", willing))
    ]
    stakes = Stakes(rules.small_blind, rules.big_blind, rules.ante, rules.big_blind_ante)
    drawn = candidates[int.from_bytes(table.next_seal.nonce[:4]) % len(candidates)]
    previous = room.positions
    if previous and max(previous.button, previous.small, previous.big) >= rules.seats:
        previous = None  # the host has taken that seat away
    arranged = arrange(rules.seats, previous, candidates, stakes, drawn.seat)
    assert arranged is not None
    return arranged[0], terms.applied_to(arranged[1], rules.small_blind)


def _due_a_hand(room: PokerRoom, willing: Sequence[PokerSeat]) -> Sequence[PokerSeat]:
    """In a tournament, a newcomer past the button and up to the small blind waits for one hand."""
    if not (room.directed and (last := room.positions)):
        return willing
    count, gap = room.rules.seats, (last.big - last.small) % room.rules.seats
    due = [s for s in willing if not (s.owes_blind and 0 < (s.seat - last.small) % count <= gap)]
    return due if len(due) > 1 else willing


def _deck(seal: Seal, start: HandStarted) -> deck.DealtDeck:
    assert isinstance(seal, SealedDeck)
    return dealer.dealt_deck(start, seal)


def _dealt(seat: PokerSeat, dealt_in: bool) -> PokerSeat:
    """An offer to post is for one return to the game, and is used up by it."""
    if seat.owes_blind != dealt_in and not seat.will_post:
        return seat
    will_post = seat.will_post and seat.owes_blind and not dealt_in
    return replace(seat, owes_blind=not dealt_in, will_post=will_post)


def _won(seat: PokerSeat, won: Chips) -> PokerSeat:
    if not won:
        return seat
    return replace(seat, hands_won=seat.hands_won + 1, biggest_pot=max(seat.biggest_pot, won))


def _play(current: PokerRound, step: HandStep) -> Step[PokerRound]:
    after, events = dealer.play(current, step)
    return Step(after, events, (Stepped(current.start.round_id, len(current.steps), step),))
