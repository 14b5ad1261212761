"""The reducer: every transition of a hand starts in `apply`.

A hand is always waiting for exactly one kind of command, and its phase says which:

    betting --Act--> betting, or gather once nobody has a choice left
    gather --Gather--> deal, reveal (the river is bet, or all are all-in) or settle (one is left)
    deal --Deal--> betting; or deal again, for a double board or after a reveal; finally settle
    reveal --Reveal--> deal or settle
    settle --Settle--> over, where players may still `Show`

The dealer's steps are commands of their own so that whoever drives the hand chooses the pace: a
table lets each be seen, and a replay or a bot match takes them at once. A refused command changes
nothing, and nothing raised about a live hand names a card.
"""

from collections.abc import Sequence
from typing import Final, Literal

from msgspec.structs import replace

from poker.engine.cards import UNKNOWN, distinct
from poker.engine.poker import betting, limits, pots, showdown
from poker.engine.poker.betting import options
from poker.engine.poker.hand_state import (
    Act,
    Command,
    Deal,
    Dealt,
    Event,
    Gather,
    Hand,
    Muck,
    Phase,
    Reveal,
    RunTwice,
    Settle,
    Setup,
    Show,
    TurnUp,
)
from poker.engine.poker.variants import VARIANTS
from poker.engine.values import BrokenInvariant, Card, Refusal

__all__ = [
    "apply",
    "check_invariants",
    "contested",
    "next_street",
    "options",
    "start",
]

_STREETS: Final[dict[int, Literal["flop", "turn", "river"]]] = {0: "flop", 3: "turn", 4: "river"}
_WAITING_FOR: Final[dict[Phase, str]] = {
    "betting": "The betting is not finished.",
    "gather": "The bets have not been gathered.",
    "reveal": "The hands have not been turned up.",
    "deal": "There are board cards still to come.",
    "settle": "The hand has been decided, and is about to be paid.",
    "over": "The hand is over.",
}


def start(setup: Setup, holes: Sequence[Sequence[Card]]) -> tuple[Hand, tuple[Event, ...]]:
    """Begin a hand. `holes` has the cards of each of `setup.seats`, in that order."""
    count = len(setup.seats)
    if count < 2 or not count == len(set(setup.seats)) == len(setup.stacks) == len(holes):
        raise Refusal("bad_setup", "A hand needs two or more seats, each with a stack and cards.")
    if min(setup.stacks) < 1 or setup.min_bet < 1:
        raise Refusal("bad_setup", "Every stack, and the minimum bet, must be above zero.")
    for forced in setup.forced:
        if forced.amount < 0 or forced.seat not in setup.seats:
            raise Refusal("bad_setup", "A forced bet must be an amount owed by a player.")
    if setup.limit == "fixed" and setup.big_bet < 1:
        raise Refusal("bad_setup", "The big bet must be above zero.")
    variant = VARIANTS[setup.variant]
    if set(map(len, holes)) != {variant.hole_cards}:
        raise Refusal("card_count", f"Each player is dealt {variant.hole_words}.")
    _check_cards(setup, [card for hole in holes for card in hole])
    return betting.post_forced(setup, holes)


def apply(hand: Hand, command: Command) -> tuple[Hand, tuple[Event, ...]]:
    """The hand after a command and what everyone saw happen, or a `Refusal`."""
    if type(command) is Act:
        return betting.act(hand, command)
    phase = hand.phase
    match command:
        case Gather() if phase == "gather":
            return pots.gather(hand)
        case Deal() if phase == "deal":
            return _deal(hand, command.cards)
        case Settle() if phase == "settle" or (phase == "deal" and not contested(hand)):
            return showdown.settle(hand)
        case Reveal() if phase == "reveal":
            return showdown.reveal(hand)
        case RunTwice() if phase == "deal" and hand.revealed and hand.second_board is None:
            return replace(hand, second_board=hand.board), ()
        case RunTwice():
            raise Refusal(
                "cannot_run_twice", "A board is run twice only after an all-in with cards to come."
            )
        case Show() if phase == "over":
            return showdown.show(hand, command)
        case Show():
            raise Refusal("hand_not_over", "You can show your cards once the hand is over.")
        case TurnUp() | Muck() if not hand.setup.recorded:
            raise Refusal("wrong_phase", "At a live table the dealer runs the showdown.")
        case TurnUp() if phase == "settle" or (phase == "deal" and hand.revealed):
            after, events = showdown.turn_up(hand, command.seat, command.cards)
            _check_cards(hand.setup, _cards_out(after))
            return after, events
        case Muck() if phase == "settle" or (phase == "deal" and hand.revealed):
            return showdown.muck(hand, command.seat)
    raise Refusal("wrong_phase", _WAITING_FOR[phase])


def next_street(hand: Hand) -> tuple[int, int, int]:
    """For the next `Deal`: its run (0 or 1), how many cards that board has, how many to add."""
    if hand.phase != "deal":
        raise Refusal("wrong_phase", _WAITING_FOR[hand.phase])
    run, dealt, second = 0, len(hand.board), hand.second_board
    if second is not None and (dealt == 5 or (hand.setup.double_board and len(second) < dealt)):
        run, dealt = 1, len(second)
    return run, dealt, 1 if dealt else 3


def contested(hand: Hand) -> bool:
    """Whether any gathered pot still has two claimants."""
    return any(len(pot.seats) > 1 for pot in hand.pots)


def _deal(hand: Hand, cards: tuple[Card, ...]) -> tuple[Hand, tuple[Event, ...]]:
    run, dealt, count = next_street(hand)
    street = _STREETS[dealt]
    if len(cards) != count:
        size = "one card" if count == 1 else "three cards"
        raise Refusal("card_count", f"The {street} is {size}, not {len(cards)}.")
    cards = tuple(cards)
    _check_cards(hand.setup, [*_cards_out(hand), *cards])
    events = (Dealt(street, run, cards),)

    board, second = hand.board, hand.second_board
    if run and second is not None:
        second += cards
    else:
        board += cards
    if hand.revealed or (second is not None and not run):
        phase = "settle" if len(board if second is None else second) == 5 else "deal"
        return replace(hand, board=board, second_board=second, phase=phase), events

    after = replace(
        hand,
        board=board,
        second_board=second,
        phase="betting",
        to_act=betting.next_to_act(hand.players, -1, 0),
        full_raise=limits.smallest_bet(hand.setup, len(board)),
        aggressor=None,
        bets=0,
    )
    return after, events


def _cards_out(hand: Hand) -> list[Card]:
    cards = list(hand.board)
    if hand.second_board:
        cards += [card for card in hand.second_board if card not in hand.board]
    for player in hand.players:
        cards += player.cards
    return cards


def _check_cards(setup: Setup, cards: list[Card]) -> None:
    variant = VARIANTS[setup.variant]
    if len(variant.cards.intersection(cards)) == len(cards):
        return
    if setup.recorded:
        variant.check(cards)
        if variant.cards.issuperset(distinct(card for card in cards if card != UNKNOWN)):
            return
    raise Refusal("bad_deal", "The deal holds a card twice, or something that is no card.")


def check_invariants(hand: Hand) -> None:
    """Raise `BrokenInvariant` unless every chip is accounted for and the hand can go on."""
    behind = paid = bets = antes = gathered = brought = live = 0
    actor_can_act = False
    for player, start_stack in zip(hand.players, hand.setup.stacks, strict=True):
        if player.stack < 0 or not 0 <= player.bet <= player.paid <= start_stack:
            raise BrokenInvariant(f"seat {player.seat} holds an impossible amount")
        behind += player.stack
        paid += player.paid
        bets += player.bet
        antes += player.ante
        brought += start_stack
        if not player.folded:
            live += 1
            if player.seat == hand.to_act:
                actor_can_act = player.stack > 0

    for pot in hand.pots:
        gathered += pot.amount
    if hand.phase == "over":
        behind -= paid
        gathered += sum([award.amount for award in hand.awards])
    elif not hand.pots:
        gathered = antes
    if behind + paid != brought:
        raise BrokenInvariant("chips were made or lost")
    if gathered + bets != paid:
        raise BrokenInvariant("the pots do not hold what was paid in")
    if not live:
        raise BrokenInvariant("everyone has folded")
    if not actor_can_act if hand.phase == "betting" else hand.to_act is not None:
        raise BrokenInvariant("the turn is with someone who cannot act")
