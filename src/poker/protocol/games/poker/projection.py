"""What each viewer sees of a poker table. `redact.visible_cards` decides which cards."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from poker.engine.poker import dealer
from poker.engine.poker.driver import way_in
from poker.engine.poker.hand_state import Player
from poker.engine.poker.room import PokerRules, PokerSeat
from poker.engine.poker.state import PokerRound, parts
from poker.engine.poker.variants import VariantName
from poker.engine.table.state import Event, Round, Started, Table
from poker.engine.values import Card, HandId, SeatIndex, UserId
from poker.protocol import projection as shell
from poker.protocol.events import Tagged
from poker.protocol.games.poker import hand_views, messages
from poker.protocol.games.poker.events import SetHand
from poker.protocol.games.poker.hand_views import hand_view, whole
from poker.protocol.games.poker.proof import Prover
from poker.protocol.games.poker.redact import proof_for, visible_cards
from poker.protocol.games.poker.tellings import telling
from poker.protocol.games.poker.views import (
    LevelView,
    PokerRoomView,
    PokerSeatView,
    PokerTableView,
    PokerYou,
)
from poker.protocol.messages import Batch, encode
from poker.protocol.projection import Announcement, Projection


class Runout(Struct, frozen=True, gc=False):
    """An all-in with cards to come, as everyone sees it. Its chances are worth showing."""

    hand_id: HandId
    board: tuple[Card, ...]
    holes: dict[SeatIndex, tuple[Card, ...]]
    variant: VariantName = "holdem"
    second_board: tuple[Card, ...] | None = None  # of a double board


class PokerProjection(Projection[PokerTableView, PokerYou]):
    def public(self, table: Table) -> PokerTableView:
        room, current = parts(table)
        players: dict[int, Player] = {}  # by sitting, as a seat may have changed hands
        face_up = {}
        if current is not None:
            face_up = visible_cards(current, None)
            for entrant, player in zip(current.start.entrants, current.hand.players, strict=True):
                players[entrant.sitting] = player
        seats = [
            _seat_view(table, seat, players.get(seat.sitting), face_up.get(seat.seat))
            for seat in room.seats
        ]
        return PokerTableView(
            code=room.code,
            seats=tuple(seats),
            next_deal=shell.next_deal(table),
            room=shell.room_view(
                PokerRoomView,
                table,
                level=_level_view(table),
                next_hand=hand_views.next_hand_view(room),
            ),
            hand=None if current is None else hand_view(table, current),
        )

    def private(self, table: Table, viewer: UserId) -> PokerYou:
        room, current = parts(table)
        seat = cast("PokerSeat | None", room.seat_of(viewer))
        if seat is None:
            return shell.you_view(PokerYou, table, viewer)
        hand_id = cards = name = None
        names: tuple[str, ...] = ()
        if current and shell.dealt_in(current, seat):
            hand_id, cards = current.id, whole(visible_cards(current, viewer)[seat.seat])
            name, names = hand_views.own_hand_names(current, cards)
        return shell.you_view(
            PokerYou,
            table,
            viewer,
            hand_id=hand_id,
            cards=cards,
            hand_name=name,
            will_post=seat.will_post,
            next_hand=way_in(table, seat) if seat.owes_blind else None,
            straddles=seat.straddles,
            hand_names=names,
            choice=seat.choice if seat.choice and seat.choice in room.rules.games else None,
        )

    def prompts(self, table: Table) -> Mapping[UserId, bytes]:
        asked = hand_views.prompt(table)
        return {asked[0]: encode(asked[1])} if asked else {}

    def tell(self, event: Event, table: Table) -> Tagged | None:
        return telling(event, parts(table)[1])

    def history(self, current: Round) -> Iterable[Event]:
        assert isinstance(current, PokerRound)
        return Started(current.start), *dealer.story(current)

    def set_round(self, old: PokerTableView, new: PokerTableView) -> SetHand | None:
        return None if old.hand == new.hand else SetHand(new.hand)

    def announce(self, table: Table, started: bool, finished: bool) -> Announcement[PokerYou]:
        _, current = parts(table)
        assert current is not None
        prover = Prover(current.deck) if finished else None

        def personal(you: PokerYou, batch: Batch) -> Batch:
            if started and you.hand_id and you.cards:
                batch = (encode(messages.Dealt(you.hand_id, you.cards)), *batch)
            if prover:
                proof = proof_for(current, you.user_id, prover)
                batch += (encode(messages.Revealed(current.id, proof)),)
            return batch

        result = (encode(hand_views.result(table, current)),) if finished else ()
        return Announcement(result, personal)

    def for_sync(self, view: PokerTableView, you: PokerYou) -> PokerTableView:
        if you.cards is None:
            return view
        seats = [replace(s, cards=you.cards) if s.seat == you.seat else s for s in view.seats]
        return replace(view, seats=tuple(seats))

    def question(self, table: Table, view: PokerTableView) -> Runout | None:
        hand, (_, current) = view.hand, parts(table)
        running_out = current and current.hand.revealed and table.pacing.beats
        if hand is None or not running_out or len(hand.board) == 5:
            return None
        holes = {
            seat.seat: whole(seat.cards) for seat in view.seats if seat.cards and seat.hand_name
        }
        second = hand.second_board if hand.double_board else None
        return Runout(hand.id, hand.board, holes, hand.variant, second)

    def public_after_play(self, view: PokerTableView, old: Table, new: Table) -> PokerTableView:
        (_, earlier), (room, current), seats = parts(old), parts(new), list(view.seats)
        assert earlier is not None and current is not None
        playing, face_up = room.open_round_id is not None, None
        everyone = earlier.hand.players, current.hand.players, current.start.entrants
        for before, player, entrant in zip(*everyone, strict=True):
            if player is before and not player.tabled:  # a tabled hand's name follows the board
                continue
            for index, seat in enumerate(room.seats):
                if seat.sitting != entrant.sitting:
                    continue
                if playing and True not in player.exposed:
                    seats[index] = _after_betting(seats[index], seat, player)
                else:
                    face_up = face_up or visible_cards(current, None)
                    seats[index] = _seat_view(new, seat, player, face_up.get(player.seat))
                break
        return replace(view, seats=tuple(seats), hand=hand_view(new, current))

    def private_after_play(self, you: PokerYou, new: Table) -> PokerYou:
        _, current = parts(new)
        if not (you.cards and current):
            return you
        name, names = hand_views.own_hand_names(current, you.cards)
        same = name == you.hand_name and names == you.hand_names
        return you if same else replace(you, hand_name=name, hand_names=names)

    def private_may_differ(self, old: Round, new: Round) -> bool:
        """Most transitions are a bet, which changes nothing that is private."""
        assert isinstance(old, PokerRound) and isinstance(new, PokerRound)
        return old.hand.board != new.hand.board


PROJECTION: Final = PokerProjection()


def _seat_view(
    table: Table, seat: PokerSeat, player: Player | None, face_up: tuple[Card | None, ...] | None
) -> PokerSeatView:
    room, current = parts(table)
    stack, bet, status, action, name = seat.stack, 0, None, None, None
    names: tuple[str, ...] = ()
    if player is None or current is None:
        face_up = None
    else:
        playing = room.open_round_id is not None
        status, action = _status(player, playing), player.last_action
        if playing:
            stack, bet = player.stack, player.bet
        if player.tabled and face_up:
            name, names = hand_views.hand_names(current, seat.seat, whole(face_up))
    return shell.seat_view(
        PokerSeatView,
        table,
        seat,
        stack,
        cards=face_up,
        bet=bet,
        status=status,
        last_action=action,
        hand_name=name,
        hand_names=names,
        waiting=seat.ready and seat.owes_blind and room.positions is not None,
        hands_won=seat.hands_won,
        biggest_pot=seat.biggest_pot,
    )


def _after_betting(view: PokerSeatView, seat: PokerSeat, player: Player) -> PokerSeatView:
    """All that can change in mid-hand about a seat whose cards are face down."""
    return replace(
        view,
        stack=player.stack,
        net=player.stack - seat.bought - seat.adjusted,
        bet=player.bet,
        status=_status(player, True),
        last_action=player.last_action,
    )


def _status(player: Player, playing: bool) -> Literal["live", "allIn", "folded", "mucked"]:
    if player.mucked:
        return "mucked"
    if player.folded:
        return "folded"
    return "allIn" if playing and not player.stack else "live"


def _level_view(table: Table) -> LevelView | None:
    room, _ = parts(table)
    if (clock := room.tournament) is None or (room.directed and not table.orders):
        return None
    if table.orders and table.orders.dismissed:
        return None
    coming = cast(PokerRules, table.orders.coming) if table.orders else None
    coming = coming or room.rules.at_level(clock.level + 1)
    blinds = coming.small_blind, coming.big_blind
    return LevelView(clock.level + 1, clock.level_ends_ts, *blinds, clock.paused_ts, clock.on_break)
