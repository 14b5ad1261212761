"""Where a match's poker differs from a server's: no pauses, fresh stacks, and less to read."""

from msgspec.structs import replace

from poker.engine.poker.driver import AT_ONCE, PokerDriver
from poker.engine.poker.state import PokerRound, parts
from poker.engine.table.draft import Draft
from poker.engine.table.driver import Awaited, Beat, Payout
from poker.engine.table.state import Round, Table
from poker.engine.values import UserId
from poker.protocol.games.poker import hand_views
from poker.protocol.games.poker.projection import PokerProjection
from poker.protocol.games.poker.redact import visible_cards
from poker.protocol.games.poker.views import PokerYou
from poker.protocol.messages import encode
from poker.protocol.projection import Announcement


class MatchPoker(PokerDriver):
    def waiting_for(self, current: PokerRound) -> Awaited:
        """Even a beat that takes no time would cost a transition and a patch."""
        awaited = super().waiting_for(current)
        return AT_ONCE if type(awaited) is Beat else awaited

    def settle(self, draft: Draft, finished: PokerRound) -> Payout:
        """Leaves a host's correction waiting for each seat, to undo the payout once it is seen."""
        payout = super().settle(draft, finished)
        seats = [replace(seat, correction=-payout.nets[seat.seat]) for seat in draft.room.seats]
        draft.set_room(seats=tuple(seats))
        return payout


class ForBots(PokerProjection):
    """The server's patches and prompts. A bot reads no proof, and no name for its own hand."""

    def private(self, table: Table, viewer: UserId) -> PokerYou:
        _, current = parts(table)
        if current is None or (seat := current.seat_of(viewer)) is None:
            return PokerYou(viewer)
        cards = hand_views.whole(visible_cards(current, viewer)[seat])
        return PokerYou(viewer, seat, hand_id=current.id, cards=cards)

    def private_may_differ(self, old: Round, new: Round) -> bool:
        return False

    def announce(self, table: Table, started: bool, finished: bool) -> Announcement[PokerYou]:
        _, current = parts(table)
        assert current is not None
        return Announcement((encode(hand_views.result(table, current)),) if finished else ())
