"""How a round moves from its deal to its payout, and at what pace.

After every step, `proceed` asks the game what it waits for, and sets the table's one deadline: a
clock, or a beat that keeps a moment on view. When that runs out, `wake` takes the next step. A beat
is nothing but a deadline in the state, so it cannot fail, be lost or fire late for an old round.
"""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from poker.engine.table import deferred, directed, petitions, seats, sit_and_go
from poker.engine.table.commands import AddEntropy, TurnRequest
from poker.engine.table.draft import Draft
from poker.engine.table.driver import Beat, Clock, Over, Payout, Step, Vote
from poker.engine.table.entries import Entrant, InTournament, Start, Voided
from poker.engine.table.room import Room, Seat
from poker.engine.table.seal import Seal
from poker.engine.table.state import Finished, Round, Started, Table, TimedOut, Wait, WaitKind
from poker.engine.values import BrokenInvariant, Millis, Refusal, SeatIndex, UserId

TIMEOUTS_TO_SIT_OUT: Final = 2
RECONNECT_GRACE_MS: Final = 30_000
MAX_GRACES: Final = 3  # in one turn, or a server that keeps stalling would never time anyone out
BANK_REFILL_MS: Final = 1000  # a round, up to the table's time bank
UNATTENDED_GAP_MS: Final = 1000  # the least between rounds that everyone sits out
MAX_STEPS_WITHOUT_A_WAIT: Final = 2000  # or one game's bug would stop every table in the process


def add_entropy(draft: Draft, user_id: UserId, request: AddEntropy) -> None:
    table, index, word = draft.table, draft.own_seat(user_id).seat, draft.round_word
    if request.round_id != table.next_seal.round_id:
        raise Refusal("stale_hand", f"That {word} has been dealt. Use the one in `nextDeal`.")
    entropy = request.entropy.lower()
    # The first word stands: each acknowledgement is a promise that this entropy will be used.
    if dict(table.entropy).get(index, entropy) != entropy:
        raise Refusal("entropy_taken", f"This seat has already added entropy to that {word}.")
    draft.set(entropy=tuple(sorted({*table.entropy, (index, entropy)})))


def move(draft: Draft, user_id: UserId, request: TurnRequest) -> None:
    table = draft.table
    current, wait = table.open_round, table.wait
    if current is None or wait is None or current.start.round_id != request.round_id:
        raise Refusal("stale_hand", f"That {draft.round_word} is over.")
    index = current.seat_of(user_id)
    if index is None:
        raise Refusal("not_in_hand", f"You are not in this {draft.round_word}.")
    if request.turn != table.turn and not table.game.is_aside(request):
        raise Refusal("stale_turn", "That decision has already been made.")
    left_ms = max(wait.until_ts - draft.now, 0)
    elapsed_ms = wait.total_ms if wait.kind == "bank" else max(wait.total_ms - left_ms, 0)
    _take(draft, table.game.apply(current, index, request, elapsed_ms))
    seat = draft.own_seat(user_id)
    if wait.kind == "bank" and index in wait.seats:
        draft.set_seat(seat, timeouts=0, bank_ms=left_ms)
    elif seat.timeouts:
        draft.set_seat(seat, timeouts=0)
    proceed(draft)


def proceed(draft: Draft, grace_ms: Millis = 0) -> None:
    """Take the steps that need no wait, then set the next wait."""
    game = draft.table.game
    for _ in range(MAX_STEPS_WITHOUT_A_WAIT):
        current = draft.table.round
        assert current is not None
        match awaited := game.waiting_for(current):
            case Clock() if (absent := _first_absent(draft, awaited.seats)) is not None:
                _take(draft, game.leave(current, absent))
            case Clock():
                total_ms = awaited.ms or current.start.rules.action_seconds * 1000
                return _wait(draft, current.turn, "clock", total_ms, grace_ms, awaited.seats)
            case Beat(0):
                _take(draft, game.timeout(current))
            case Beat():
                beat_ms = awaited.ms if draft.table.pacing.beats else 0
                return _wait(draft, current.turn, "beat", beat_ms)
            case Vote():
                return _wait(draft, current.turn, "vote", awaited.ms, grace_ms)
            case Over():
                game.check(current)
                return _pay_out(draft, game.settle(draft, current))
    raise BrokenInvariant("The round goes on without ever waiting.")


def wake(draft: Draft, spare: Seal | None, stalled: bool) -> None:
    wait = draft.table.wait
    assert wait is not None
    match wait.kind:
        case "clock" | "bank" | "vote" if stalled and wait.graces < MAX_GRACES:
            start_clock_again(draft)
            if again := draft.table.wait:
                draft.set(wait=replace(again, graces=wait.graces + 1))
        case "clock" if bank_ms := _bank_ms(draft, wait):
            full_ms = _open(draft).start.rules.time_bank_seconds * 1000
            draft.set(wait=Wait("bank", draft.now + bank_ms, full_ms, wait.seats, wait.turn))
        case "clock" | "bank" | "beat" | "vote":
            _time_out(draft, wait)
        case "tidy":
            deferred.apply(draft)
            _wait_ceremony(draft)
        case "countdown" | "ceremony":
            assert spare is not None
            _deal_next(draft, spare)


def start_clock_again(draft: Draft) -> None:
    """After a fault of the server's: a whole clock, and time to reconnect."""
    draft.set(wait=None)
    proceed(draft, RECONNECT_GRACE_MS)


def skip_if_absent(draft: Draft) -> None:
    """Someone who stands up on their own turn is not waited for."""
    wait = draft.table.wait
    if wait and _first_absent(draft, wait.seats) is not None:
        proceed(draft)


def schedule(draft: Draft) -> None:
    """With no round on view, start or cancel the countdown to match who is ready."""
    table = draft.table
    if table.room.last_round and not has_players(table):
        end_game(draft)
    playable = bool(_lineup(draft.table))
    if playable != (table.wait is not None):
        countdown_ms = table.pacing.countdown_ms if _between_rounds_ms(draft.table) else 0
        countdown = Wait("countdown", draft.now + countdown_ms)
        draft.set(wait=countdown if playable else None)


def has_players(table: Table) -> bool:
    """Whether enough are in for a round, even if a pause or a restart holds it back."""
    return bool(table.game.lineup(table, willing(table.room)))


def end_game(draft: Draft) -> None:
    draft.set_room(last_round=False, ended=True)
    draft.tell("ended", "The game is over.")
    if draft.room.rules.has_chips:
        petitions.decline_all(draft, "The game ended before the host answered you.")


def willing(room: Room) -> list[Seat]:
    """Those who want to play the next round, and have whatever chips it is played for."""
    return [
        seat
        for seat in room.seats
        if (seat.stack or not room.rules.has_chips) and (seat.ready or room.blinds_off)
    ]


def void(draft: Draft, reason: str) -> None:
    round_id = draft.room.open_round_id
    if round_id is None:
        return
    draft.entries.append(Voided(round_id, reason))
    # After a crash nobody knows how many decisions the round had, so skip more than any has.
    draft.set_room(open_round_id=None, turns=draft.table.turn + 1000)
    returned = ", and its bets returned" if draft.room.rules.has_chips else ""
    alert = f"{draft.round_word.title()} {draft.room.rounds} was voided{returned}. {reason}"
    draft.set(round=None, wait=None, alert=alert)
    draft.tell("voided", alert)
    deferred.apply(draft)


def _deal_next(draft: Draft, spare: Seal) -> None:
    if finished := draft.table.round:
        draft.set(round=None, previous=finished)
    draft.set(wait=None)
    directed.obey(draft)
    playing = _lineup(draft.table)
    if not playing:
        return
    if sit_and_go.raise_level_if_due(draft):
        playing = _lineup(draft.table)
    table, room, clock = draft.table, draft.room, draft.room.tournament
    code = room.tournament_code or room.code
    start = Start(
        round_id=table.next_seal.round_id,
        number=room.rounds + 1,
        started_ts=draft.now,
        rules=sit_and_go.current_rules(room),
        ranked=room.rules.ranked and not room.tournament and not any(s.bot for s in playing),
        entrants=tuple([Entrant(s.seat, s.user_id, s.name, s.sitting) for s in playing]),
        nonce=table.next_seal.nonce,
        commit=table.next_seal.commit,
        entropy=table.entropy,
        tournament=InTournament(code, clock.level + 1) if clock else None,
    )
    dealt = table.game.start(draft, start)
    draft.set_room(open_round_id=start.round_id, rounds=start.number)
    draft.set(next_seal=spare, entropy=())
    draft.events.append(Started(dealt.state.start))
    _take(draft, dealt)
    proceed(draft)


def _lineup(table: Table) -> Sequence[Seat]:
    """Who plays the next round, if there is to be one."""
    room = table.room
    if room.paused or room.ended or room.closed or table.draining:
        return ()
    if room.rules.sit_and_go and not room.tournament:
        return ()
    if room.directed:
        return table.game.lineup(table, willing(room)) if directed.may_deal(table) else ()
    if not table.present and (room.tournament or any(seat.bot for seat in room.seats)):
        return ()  # these would play on for ever with nobody there
    if room.correspondence and not any(seat.ready and seat.stack for seat in room.seats):
        return ()
    return table.game.lineup(table, willing(room))


def _pay_out(draft: Draft, payout: Payout) -> None:
    room, played = draft.room, {entrant.seat for entrant in payout.entry.start.entrants}
    full_bank_ms = room.rules.time_bank_seconds * 1000
    if not played.issuperset(payout.nets):
        raise BrokenInvariant("A seat that did not play has won or lost.")

    def paid(seat: Seat) -> Seat:
        bank_ms = min(seat.bank_ms + BANK_REFILL_MS, full_bank_ms)
        return replace(seat, stack=seat.stack + payout.nets.get(seat.seat, 0), bank_ms=bank_ms)

    draft.set_room(
        seats=tuple([paid(seat) if seat.seat in played else seat for seat in room.seats]),
        open_round_id=None,
        turns=draft.table.turn,
        raked=room.raked + payout.rake,
        bank=room.bank + payout.bank,
    )
    if room.rules.wallet:
        _keep_active(draft, payout.entry.start)
    draft.set(alert=None)
    draft.entries.append(payout.entry)
    draft.events.append(Finished())
    if room.directed:
        directed.eliminate(draft, before=room)
    elif room.tournament:
        sit_and_go.eliminate(draft, before=room)
    if room.last_round or payout.ends_game:
        end_game(draft)
    # Seats change in a transition of their own, so that the payout is seen with chips conserved.
    room = draft.room
    if any(deferred.is_due(room, seat) for seat in room.seats):
        draft.set(wait=Wait("tidy", draft.now))
    else:
        _wait_ceremony(draft)


def _keep_active(draft: Draft, start: Start) -> None:
    room, played = draft.room, {entrant.user_id for entrant in start.entrants}
    backers = [replace(b, active_ts=draft.now) if b.user_id in played else b for b in room.backers]
    draft.set_room(backers=tuple(backers))


def _time_out(draft: Draft, wait: Wait) -> None:
    draft.events += map(TimedOut, wait.seats)
    _take(draft, draft.table.game.timeout(_open(draft)))
    for index in wait.seats:
        seat = _seat(draft, index)
        seat = draft.set_seat(seat, timeouts=seat.timeouts + 1, bank_ms=0)
        if seat.ready and not seat.bot and seat.timeouts >= TIMEOUTS_TO_SIT_OUT:
            seats.sit_out(draft, seat)
            draft.tell("ready", f"{seat.name} sits out after two timeouts.")
    proceed(draft)


def _take(draft: Draft, step: Step[Round]) -> None:
    draft.table = replace(draft.table, round=step.state)
    draft.events += step.events
    draft.entries += step.entries


def _wait(
    draft: Draft,
    turn: int,
    kind: WaitKind,
    total_ms: Millis,
    grace_ms: Millis = 0,
    on_the_clock: tuple[SeatIndex, ...] = (),
) -> None:
    """Within one turn the deadline stands, whoever answers meanwhile."""
    running = draft.table.wait
    if running and running.turn == turn and running.kind in (kind, "bank"):
        wait = replace(running, seats=on_the_clock)
    else:
        wait = Wait(kind, draft.now + total_ms + grace_ms, total_ms, on_the_clock, turn)
    draft.table = replace(draft.table, wait=wait)


def _wait_ceremony(draft: Draft) -> None:
    gap_ms = _between_rounds_ms(draft.table)
    if _is_unattended(draft.room):
        gap_ms = max(gap_ms, UNATTENDED_GAP_MS)
    draft.set(wait=Wait("ceremony", draft.now + gap_ms))


def _is_unattended(room: Room) -> bool:
    """Such rounds wait for nobody, so without pacing they would take a whole processor."""
    if room.correspondence or not room.blinds_off:
        return False
    return not any(seat.ready and seat.stack for seat in room.seats)


def _between_rounds_ms(table: Table) -> Millis:
    return table.game.between_rounds_ms(table, willing(table.room))


def _bank_ms(draft: Draft, wait: Wait) -> Millis:
    """A time bank is one person's, so it cannot lengthen a clock that several share."""
    if len(wait.seats) != 1:
        return 0
    full_ms = _open(draft).start.rules.time_bank_seconds * 1000
    return min(_seat(draft, wait.seats[0]).bank_ms, full_ms)


def _first_absent(draft: Draft, on_the_clock: tuple[SeatIndex, ...]) -> SeatIndex | None:
    room = draft.table.room
    for index in on_the_clock:
        seat = room.seat_at(index)
        assert seat is not None
        if (seat.leaving or not seat.ready) and room.forfeits(seat):
            return index
    return None


def _seat(draft: Draft, index: SeatIndex) -> Seat:
    seat = draft.room.seat_at(index)
    assert seat is not None
    return seat


def _open(draft: Draft) -> Round:
    current = draft.table.round
    assert current is not None
    return current
