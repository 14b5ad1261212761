"""A hand at a table, and what can happen to it besides the events of the hand itself."""

from collections.abc import Callable
from operator import attrgetter
from typing import Final

from msgspec import Struct

from poker.engine.poker.deck import DealtDeck
from poker.engine.poker.entries import HandStarted, HandStep
from poker.engine.poker.hand_state import Hand, Player, Shown
from poker.engine.poker.room import PokerRoom
from poker.engine.table.state import Round, Table
from poker.engine.values import Card, HandId, SeatIndex, UserId


class PokerRound(Round, frozen=True):
    """A hand with its deck and the people in it."""

    start: HandStarted
    deck: DealtDeck
    hand: Hand
    steps: tuple[HandStep, ...] = ()
    agreed: tuple[SeatIndex, ...] = ()  # to run it twice
    declined: bool = False
    rabbit: tuple[Card, ...] = ()
    second_rabbit: tuple[Card, ...] = ()  # of a double board

    @property
    def turn(self) -> int:
        return len(self.steps)

    @property
    def over(self) -> bool:
        return self.hand.phase == "over"

    def player_of(self, user_id: UserId | None) -> Player | None:
        seat = self.seat_of(user_id)
        return None if seat is None else self.hand.player(seat)


class ShownLater(Struct, frozen=True, gc=False):
    hand_id: HandId
    name: str
    shown: Shown


class Rabbit(Struct, frozen=True, gc=False):
    hand_id: HandId
    cards: tuple[Card, ...]
    second: tuple[Card, ...] = ()


# A poker table's room and its hand on view, as the types that they are.
parts: Final[Callable[[Table], tuple[PokerRoom, PokerRound | None]]] = attrgetter("room", "round")
