"""Who is dealt in, and where the button and the blinds fall.

The big blind leads: it moves to the next player on every hand. The small blind falls on the seat
that had the big blind, and the button on the seat that had the small, whether or not anyone still
sits there. So nobody pays the big blind twice or skips it, however players come and go.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from poker.engine.poker.hand_state import Forced, Setup
from poker.engine.values import Chips, SeatIndex


class Positions(Struct, frozen=True, gc=False):
    """The button and the small blind may be dead: on a seat that is not dealt in."""

    button: SeatIndex
    small: SeatIndex
    big: SeatIndex


class Candidate(Struct, frozen=True, gc=False):
    """Someone who wants to play the next hand. Being dealt in settles `owes_blind`."""

    seat: SeatIndex
    stack: Chips
    owes_blind: bool = False  # a latecomer, or back from sitting out
    will_post: bool = False  # would rather post what is owed than wait for the big blind
    straddles: bool = False


class Stakes(Struct, frozen=True, gc=False):
    small_blind: Chips
    big_blind: Chips
    ante: Chips = 0
    big_blind_ante: bool = False  # the big blind alone pays `ante`, for the whole table


def arrange(
    seat_count: int,
    previous: Positions | None,
    candidates: Iterable[Candidate],
    stakes: Stakes,
    first_button: SeatIndex,
) -> tuple[Positions, Setup] | None:
    """The next hand's positions and forced bets, or None while fewer than two can play.

    `first_button` matters only without a `previous` hand: the button goes to the first candidate
    at or after it.
    """

    def after(seat: SeatIndex, players: Iterable[Candidate]) -> list[Candidate]:
        by_distance = {(player.seat - seat - 1) % seat_count: player for player in players}
        return [by_distance[distance] for distance in sorted(by_distance)]

    def between(first: SeatIndex, seat: SeatIndex, last: SeatIndex) -> bool:
        return (seat - first) % seat_count <= (last - first) % seat_count

    able = [candidate for candidate in candidates if candidate.stack > 0]
    if len(able) < 2:
        return None

    posting: list[SeatIndex] = []
    if previous is None:
        playing = after(first_button - 1, able)
        button, small, big = (playing[index % len(playing)].seat for index in range(3))
        if len(playing) == 2:
            small, big = button, small
    else:
        able = after(previous.big, able)
        button, small, big = previous.small, previous.big, able[0].seat
        # Nobody buys in from the button round to the small blind: those have paid for their place.
        playing = [
            player
            for player in able
            if player.seat == big
            or not player.owes_blind
            or (player.will_post and not between(button, player.seat, small))
        ]
        if len(playing) < 2:
            playing = able
        elif len(playing) > 2:
            posting = [player.seat for player in playing[1:] if player.owes_blind]

        last = [player.seat for player in playing if player.seat != small][-1]
        if len(playing) == 2:
            button = small = playing[1].seat
        elif between(small, button, big) or between(button, last, small):
            # When a game fills up again the old button may be anywhere. The blinds must follow it.
            button = last

    positions = Positions(button, small, big)
    playing = after(button, playing)
    setup = Setup(
        seats=tuple([player.seat for player in playing]),
        stacks=tuple([player.stack for player in playing]),
        forced=_forced_bets(playing, positions, posting, stakes),
        min_bet=stakes.big_blind,
        trim_antes=stakes.ante > 0 and not stakes.big_blind_ante,
    )
    return positions, setup


def _forced_bets(
    playing: Sequence[Candidate], positions: Positions, posting: list[SeatIndex], stakes: Stakes
) -> tuple[Forced, ...]:
    seats = [player.seat for player in playing]
    each_ante = 0 if stakes.big_blind_ante else stakes.ante
    forced = [Forced(seat, "ante", each_ante) for seat in seats] if each_ante else []
    if positions.small in seats:
        forced.append(Forced(positions.small, "small", stakes.small_blind))
    forced.append(Forced(positions.big, "big", stakes.big_blind))
    if stakes.big_blind_ante and stakes.ante:
        forced.append(Forced(positions.big, "ante", stakes.ante))

    first = playing[(seats.index(positions.big) + 1) % len(seats)]
    straddle = 2 * stakes.big_blind
    if first.straddles and len(seats) > 2 and first.stack - each_ante >= straddle:
        forced.append(Forced(first.seat, "straddle", straddle))
        posting = [seat for seat in posting if seat != first.seat]
    forced += [Forced(seat, "post", stakes.big_blind) for seat in posting]
    return tuple(forced)
