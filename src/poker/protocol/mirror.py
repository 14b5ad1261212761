"""A client's copy of a table, kept up from the server's messages. It knows no rule of any game."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from operator import attrgetter
from typing import Any, Final, Generic, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from poker.engine.table.commands import TurnRequest
from poker.protocol import events, messages
from poker.protocol.events import Tagged
from poker.protocol.views import SeatView, TableView, You

Public = TypeVar("Public", bound=TableView)
Private = TypeVar("Private", bound=You)
Prompt = TypeVar("Prompt", bound=Tagged)

_SHELLS_EVENTS: Final = {events.Vacated, events.SetRoom, events.SetNextDeal, events.Notice}
_NUMBER: Final = attrgetter("seat")


class VersionGap(Exception):
    """A patch was missed. Ask for the whole state with `state:resync`."""


def decoder(message_types: Any, event_types: Any) -> Callable[[bytes | str], Any]:
    """Reads messages of these types, and skips any other message or event."""
    strict = msgspec.json.Decoder(message_types).decode
    known_messages, known_events = _tags(message_types), _tags(event_types)

    def decode(text: bytes | str) -> Any:
        try:
            return strict(text)
        except msgspec.ValidationError:
            message = msgspec.json.decode(text, type=dict[str, Any])
        if message.get("type") not in known_messages:
            return messages.Unknown()
        for key in message.keys() & {"events", "log"}:
            message[key] = [event for event in message[key] if event.get("type") in known_events]
        return strict(msgspec.json.encode(message))

    return decode


class Mirror(ABC, Generic[Public, Private, Prompt]):
    """Feed it every message. `public` and `you` then equal what a fresh sync would hold."""

    def __init__(self) -> None:
        self.version: int | None = None
        self.public: Public | None = None
        self.you: Private | None = None
        self.prompt: Prompt | None = None  # while this client has a decision to make
        self.log: list[Tagged] = []  # of the round on view

    @abstractmethod
    def decode(self, text: bytes | str) -> Tagged: ...

    def snapshot(self) -> tuple[object, ...]:
        """What must be the same whether it came by patches or in one sync."""
        return self.version, self.public, self.you, self.prompt

    def sent(self, move: TurnRequest) -> None:
        """The client has made this move, and need not make another until it is prompted again."""
        self.prompt = None

    def feed(self, message: Any) -> None:
        match message:
            case messages.Patch():
                self._patch(message)
            case messages.PlayerState():
                self.you = message.you
            case messages.Sync():
                self.version, self.public, self.you = message.version, message.table, message.you
                self.prompt, self.log = None, list(message.log)
            case _:
                self._game_message(message)

    @abstractmethod
    def _game_message(self, message: Tagged) -> None: ...

    @abstractmethod
    def _game_event(self, table: Public, event: Tagged) -> Public: ...

    def _patch(self, patch: messages.Patch[Any]) -> None:
        table = self.public
        if table is None or self.version is None or patch.version != self.version + 1:
            raise VersionGap(f"Expected the patch after {self.version}, not {patch.version}.")
        seats = list(table.seats)
        for event in patch.events:
            kind = type(event)
            if kind is events.SetSeat:
                _put(seats, event.seat)
            elif kind not in _SHELLS_EVENTS:
                table = self._game_event(table, event)
            elif kind is events.Vacated:
                del seats[[seat.seat for seat in seats].index(event.seat)]
            elif kind is events.SetRoom:
                table = replace(table, room=event.room)
            elif kind is events.SetNextDeal:
                table = replace(table, next_deal=event.next_deal)
        self.version = patch.version
        self.public = replace(table, seats=tuple(seats))


def _put(seats: list[SeatView], seat: SeatView) -> None:
    """In place of the one with its number, or else in order."""
    place = bisect_left(seats, seat.seat, key=_NUMBER)
    taken = place < len(seats) and seats[place].seat == seat.seat
    seats[place : place + taken] = [seat]


def _tags(union: Any) -> set[object]:
    info = inspect.type_info(union)
    assert isinstance(info, inspect.UnionType)
    return {each.tag for each in info.types if isinstance(each, inspect.StructType)}
