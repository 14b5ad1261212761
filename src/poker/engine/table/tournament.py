"""A sit-and-go: rising blinds, eliminations and final places."""

from typing import Final

from msgspec.structs import replace

from poker.engine.table.draft import Draft
from poker.engine.table.room import Room, Tournament
from poker.engine.table.rules import MAX_CHIPS, Rules, chips
from poker.engine.table.state import Round
from poker.engine.values import Refusal

# Each level as a multiple of the first. Past the end, the same steps are taken ten times larger.
_STEPS: Final = (1, 2, 3, 4, 6, 8)


def rules_at(rules: Rules, level: int) -> Rules:
    decade, step = divmod(level, len(_STEPS))
    times = min(_STEPS[step] * 10 ** min(decade, 10), MAX_CHIPS // max(rules.big_blind, rules.ante))
    return replace(
        rules,
        small_blind=rules.small_blind * times,
        big_blind=rules.big_blind * times,
        ante=rules.ante * times,
    )


def current_rules(room: Room) -> Rules:
    return rules_at(room.rules, room.tournament.level) if room.tournament else room.rules


def start(draft: Draft) -> None:
    room = draft.room
    if room.rules.sit_and_go is None or room.tournament:
        raise Refusal("not_allowed", "There is no sit-and-go waiting to start.")
    if len(room.seats) < 2:
        raise Refusal("too_few_players", "A sit-and-go needs two players.")
    ends_ts = draft.now + room.rules.sit_and_go.level_seconds * 1000
    draft.set_room(
        tournament=Tournament(0, ends_ts, draft.now if room.paused else None),
        seats=tuple(replace(seat, ready=True) for seat in room.seats),
        petitions=(),
    )
    draft.tell("tournament", f"The sit-and-go starts with {len(room.seats)} players.")
    draft.quiet = False


def start_if_full(draft: Draft) -> None:
    room = draft.room
    waiting = room.rules.sit_and_go and not room.tournament
    if waiting and sum(seat.ready for seat in room.seats) == room.rules.seats:
        start(draft)


def hold_clock(draft: Draft, paused: bool) -> None:
    """The level clock stands still while the table is paused."""
    clock = draft.room.tournament
    if clock is None:
        return
    held_ms = 0 if clock.paused_ts is None else draft.now - clock.paused_ts
    ends_ts = clock.level_ends_ts + held_ms
    draft.set_room(tournament=Tournament(clock.level, ends_ts, draft.now if paused else None))


def raise_blinds_if_due(draft: Draft) -> None:
    room = draft.room
    if room.tournament and room.rules.sit_and_go and draft.now >= room.tournament.level_ends_ts:
        # One level at a time, so that an outage or an empty room does not skip any.
        level = room.tournament.level + 1
        ends_ts = draft.now + room.rules.sit_and_go.level_seconds * 1000
        draft.set_room(tournament=Tournament(level, ends_ts))
        rules = current_rules(draft.room)
        blinds = f"{chips(rules.small_blind)}/{chips(rules.big_blind)}"
        draft.tell("level", f"Level {level + 1}: the blinds are {blinds}.")


def eliminate(draft: Draft, finished: Round) -> None:
    """Of those who go out in one hand, the bigger starting stack places higher."""
    setup = finished.hand.setup
    before = dict(zip(setup.seats, setup.stacks, strict=True))
    standing = [seat for seat in draft.room.seats if seat.stack]
    out = [seat for seat in draft.room.seats if not seat.stack and seat.place is None]
    for seat in out:
        place = len(standing) + 1 + sum(before[other.seat] > before[seat.seat] for other in out)
        draft.set_seat(seat, place=place, ready=False)
        draft.tell("eliminated", f"{seat.name} is out, in place {place}.")
    if len(standing) == 1:
        draft.set_seat(standing[0], place=1)
        draft.set_room(ended=True)
        draft.tell("ended", f"{standing[0].name} wins the sit-and-go.")
