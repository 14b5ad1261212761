"""A client's copy of a poker table."""

from collections.abc import Callable
from typing import Final, TypeAlias

from msgspec.structs import replace

from poker.protocol.events import Tagged
from poker.protocol.games.poker import events
from poker.protocol.games.poker.messages import Prompt, ServerMessage
from poker.protocol.games.poker.projection import PROJECTION
from poker.protocol.games.poker.views import PokerTableView, PokerYou
from poker.protocol.messages import Unknown
from poker.protocol.mirror import Mirror, decoder

Heard: TypeAlias = ServerMessage | Unknown

decode: Final[Callable[[bytes | str], Heard]] = decoder(ServerMessage, events.PatchEvent)


class PokerMirror(Mirror[PokerTableView, PokerYou, Prompt]):
    @property
    def table(self) -> PokerTableView | None:
        """With the client's own cards, as a sync shows it."""
        return PROJECTION.for_sync(self.public, self.you) if self.public and self.you else None

    def snapshot(self) -> tuple[object, ...]:
        return self.version, self.table, self.you, self.prompt

    def decode(self, text: bytes | str) -> Heard:
        return decode(text)

    def _game_message(self, message: Tagged) -> None:
        if type(message) is Prompt:
            self.prompt = message

    def _game_event(self, table: PokerTableView, event: Tagged) -> PokerTableView:
        if type(event) is events.SetHand:
            if event.hand is None or event.hand.clock is None:
                self.prompt = None
            return replace(table, hand=event.hand)
        if type(event) is events.Acted:
            self.prompt = None
        elif type(event) is events.Started:
            self.prompt, self.log = None, []
        self.log.append(event)
        return table
