"""A hand's own views and messages. Their cards all come from `visible_cards`."""

from typing import Final

from msgspec.structs import replace

from poker.engine.poker import hand as reducer
from poker.engine.poker import limits, rake, run_twice, schedule
from poker.engine.poker.hand_state import Award, Bounty
from poker.engine.poker.room import PokerRoom
from poker.engine.poker.state import PokerRound, parts
from poker.engine.poker.variants import Variant
from poker.engine.table.state import Table
from poker.engine.values import Card, SeatIndex, UserId
from poker.protocol.games.poker import messages, views
from poker.protocol.games.poker.redact import visible_cards
from poker.protocol.messages import SeatStack

_POT_TWELFTHS: Final = (4, 6, 9, 12)


def hand_view(table: Table, current: PokerRound) -> views.HandView:
    hand, start, over = current.hand, current.start, current.hand.phase == "over"
    return views.HandView(
        id=start.round_id,
        number=start.number,
        board=hand.board,
        pot=hand.pot,
        button=start.positions.button,
        big_blind=start.rules.big_blind,
        current_bet=hand.current_bet,
        pots=tuple([views.PotView(pot.amount, pot.seats) for pot in hand.pots])
        if hand.pots
        else (),
        clock=_clock_view(table, current),
        second_board=hand.second_board,
        over=over,
        awards=awards(current) if over else (),
        rabbit=current.rabbit,
        variant=hand.setup.variant,
        limit=hand.setup.limit,
        bomb_pot=hand.setup.bomb_pot,
        double_board=hand.setup.double_board,
        second_rabbit=current.second_rabbit,
        bounty=bounty_view(hand.bounty) if hand.bounty else None,
    )


def bounty_view(bounty: Bounty) -> views.BountyView:
    return views.BountyView(bounty.seat, tuple([views.Payment(*each) for each in bounty.payments]))


def next_hand_view(room: PokerRoom) -> views.NextHandView | None:
    if room.rules.is_plain:
        return None
    terms, standing = schedule.next_terms(room, room.rules), schedule.standing(room)
    games, rotation = room.rules.games, room.rules.rotation
    return views.NextHandView(
        game=schedule.next_game(room),
        bomb_pot=terms.bomb_ante > 0,
        double_board=terms.double_board,
        hands_to_bomb=schedule.hands_to_bomb(room),
        bomb_called=standing.bomb_called and room.rules.bomb_pot is not None,
        chooser=standing.chooser,
        hands_left=standing.hands_left,
        then=games[(standing.place + 1) % len(games)]
        if rotation and rotation.by != "button"
        else None,
    )


def prompt(table: Table) -> tuple[UserId, messages.Prompt] | None:
    """Who is on the clock, and what they may do."""
    (_, current), wait = parts(table), table.wait
    options = reducer.options(current.hand) if current and not table.frozen else None
    if current is None or options is None or wait is None:
        return None
    hand, low, high = current.hand, options.min_raise_to, options.max_raise_to
    index, pot = hand.setup.seats.index(options.seat), hand.pot
    raises: tuple[int, ...] = ()
    if low is not None and high is not None:
        counted = limits.counted_pot(hand) if hand.setup.limit == "pot" else pot
        after_call = counted + options.to_call
        for part in _POT_TWELFTHS:
            size = hand.current_bet + after_call * part // 12
            raises += (low if size < low else high if size > high else size,)
    odds = 0
    if options.to_call:
        matched, in_reach = hand.players[index].bet + options.to_call, pot
        for player in hand.players:
            if player.bet > matched:
                in_reach -= player.bet - matched
        odds = round(100 * options.to_call / (in_reach + options.to_call))
    return current.start.entrants[index].user_id, messages.Prompt(
        current.start.round_id,
        table.turn,
        options.seat,
        options.to_call,
        low,
        high,
        wait.until_ts,
        raises,
        odds,
    )


def result(table: Table, finished: PokerRound) -> messages.Result:
    face_up = visible_cards(finished, None)
    return messages.Result(
        finished.id,
        finished.hand.board,
        tuple([messages.ShownHand(seat, cards) for seat, cards in sorted(face_up.items())]),
        tuple([SeatStack(seat.seat, seat.stack) for seat in table.room.seats]),
        finished.hand.second_board,
        sum(rake.by_seat(finished).values()),
    )


def awards(finished: PokerRound) -> tuple[views.AwardView, ...]:
    hand, face_up = finished.hand, visible_cards(finished, None)
    viewed = []
    for award, raked in zip(hand.awards, rake.by_award(finished), strict=True):
        winner = hand.player(award.seat)
        cards = whole(face_up[award.seat]) if winner and winner.tabled else None
        view = award_view(award, hand.variant, cards, hand.boards[award.run])
        viewed.append(replace(view, amount=award.amount - raked, rake=raked))
    return tuple(viewed)


def award_view(
    award: Award, variant: Variant, cards: tuple[Card, ...] | None, board: tuple[Card, ...]
) -> views.AwardView:
    """`cards` are the winner's, if they are face up."""
    view = views.AwardView(award.pot, award.run, award.seat, award.amount, half=award.half)
    won_with = cards and (variant.low if award.half == "low" else variant.rank)(cards, board)
    return replace(view, hand_name=won_with.name, best=won_with.best) if won_with else view


def hand_names(
    current: PokerRound, seat: SeatIndex, cards: tuple[Card, ...]
) -> tuple[str, tuple[str, ...]]:
    """A hand's name on the board where it won, and with two boards its name on each."""
    hand = current.hand
    if hand.second_board is None:
        return hand.variant.describe(cards, hand.board), ()
    names = tuple([hand.variant.describe(cards, board) for board in hand.boards])
    return names[min([award.run for award in hand.awards if award.seat == seat], default=0)], names


def own_hand_names(current: PokerRound, cards: tuple[Card, ...]) -> tuple[str, tuple[str, ...]]:
    """A player's own hand on the first board, and with a double board on each."""
    hand = current.hand
    if not (hand.setup.double_board and hand.board):
        return hand.variant.describe(cards, hand.board), ()
    names = tuple([hand.variant.describe(cards, board) for board in hand.boards])
    return names[0], names


def _clock_view(table: Table, current: PokerRound) -> views.ClockView | None:
    wait = table.wait
    if wait is None or table.frozen:
        return None
    match wait.kind:
        case "clock" | "bank":
            return views.ClockView(wait.kind, wait.until_ts, wait.total_ms, current.hand.to_act)
        case "vote":
            agreed = run_twice.in_favour(current)
            return views.ClockView("vote", wait.until_ts, wait.total_ms, agreed=agreed)
    return None


def whole(cards: tuple[Card | None, ...]) -> tuple[Card, ...]:
    return tuple([card for card in cards if card is not None])
