"""A bot in a seat at a real table, where it knows only the messages that any player is sent."""

import logging
from random import Random

from poker.bots.builtin import BUILT_IN
from poker.bots.referee import ask
from poker.bots.view import Action, HandResult, Seat, Street, View
from poker.engine.poker.commands import PlayerAction
from poker.engine.poker.hand_state import Action as Kind
from poker.engine.values import Card, Chips, SeatIndex
from poker.protocol.games.poker.events import (
    Acted,
    Board,
    BountyPaid,
    Posted,
    Returned,
    Shown,
    Started,
)
from poker.protocol.games.poker.mirror import PokerMirror

log = logging.getLogger(__name__)


def view_of(mirror: PokerMirror, roll: float) -> View:
    """The view for the mirror's prompt. Only call this while it has one."""
    table, you, prompt = mirror.public, mirror.you, mirror.prompt
    assert table and table.hand and you and you.cards and prompt
    seats, actions = _seats_and_actions(mirror)
    position = [seat.seat for seat in seats].index(prompt.seat)
    return View(
        you.cards,
        table.hand.board,
        table.hand.pot,
        seats[position].stack,
        prompt.to_call,
        prompt.min_raise_to,
        prompt.max_raise_to,
        table.hand.big_blind,
        position,
        seats,
        actions,
        roll,
        table.hand.variant,
        table.hand.limit,
        table.hand.second_board,
        table.hand.bomb_pot,
        table.hand.id,
    )


def result_of(mirror: PokerMirror, seat: SeatIndex) -> HandResult:
    """Only call this once the mirror's hand is over, for the seat that was dealt into it."""
    table, you = mirror.public, mirror.you
    assert table and table.hand and you
    hand, shown = table.hand, dict[SeatIndex, tuple[Card, ...]]()
    net = sum([award.amount for award in hand.awards if award.seat == seat])
    for event in mirror.log:
        match event:
            case Posted() | Acted() if event.seat == seat:
                net -= event.amount
            case Returned() if event.seat == seat:
                net += event.amount
            case BountyPaid(bounty) if bounty.seat == seat:
                net += sum([each.amount for each in bounty.paid])
            case BountyPaid(bounty):
                net -= sum([each.amount for each in bounty.paid if each.seat == seat])
            case Shown() if event.hand_id in (None, hand.id) and all(event.cards):
                shown[event.seat] = tuple(filter(None, event.cards))
    seats, actions = _seats_and_actions(mirror)
    cards, board, second = you.cards or (), hand.board, hand.second_board
    return HandResult(
        hand.id, seat, cards, seats, actions, board, shown, net, hand.big_blind, second
    )


def _seats_and_actions(mirror: PokerMirror) -> tuple[tuple[Seat, ...], tuple[Action, ...]]:
    assert mirror.public
    order: tuple[int, ...] = ()
    street: Street = "preflop"
    actions = []
    for event in mirror.log:
        if type(event) is Acted:
            actions.append(
                Action(street, event.seat, event.action, event.amount, event.to, event.all_in)
            )
        elif type(event) is Board:
            street = event.street
        elif type(event) is Started:
            order = event.seats
    # Someone who folded may have left since, and another may have taken the chair.
    dealt_in = {
        seat.seat: Seat(seat.seat, seat.stack, seat.bet, seat.status == "folded", seat.name)
        for seat in mirror.public.seats
        if seat.status
    }
    return tuple([dealt_in.get(seat) or Seat(seat, 0, 0, True) for seat in order]), tuple(actions)


def decide(bot_name: str, mirror: PokerMirror, seed: int) -> tuple[Kind, Chips]:
    """A built-in bot's answer to the mirror's prompt: the action, and `to` (0 unless a raise).

    It never raises: if anything fails, that is logged and the bot checks or folds.
    """
    prompt = mirror.prompt
    try:
        move, fault = ask(BUILT_IN[bot_name], view_of(mirror, Random(seed).random()))
    except Exception as error:
        log.error("bot %s could not read the table: %s", bot_name, type(error).__name__)
        return ("fold" if prompt and prompt.to_call else "check"), 0
    if fault:
        # Only the place is logged: the rest of a fault can name cards of an open hand.
        log.error("bot %s failed at %s", bot_name, fault.where)
    return move.action, move.to


def poker_move(bot_name: str, mirror: PokerMirror, seed: int) -> PlayerAction:
    prompt = mirror.prompt
    assert prompt is not None
    return PlayerAction(0, prompt.hand_id, prompt.turn, *decide(bot_name, mirror, seed))
