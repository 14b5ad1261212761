"""Plays a hand's steps against its deck: for live tables, recovery and replays alike."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from poker.engine.poker import bounty, layout, rake
from poker.engine.poker import hand as reducer
from poker.engine.poker.deck import DealtDeck, SealedDeck, from_seed, order
from poker.engine.poker.entries import HandEnded, HandStarted, HandStep, Outcome
from poker.engine.poker.hand_state import (
    Act,
    Command,
    Deal,
    Event,
    Gather,
    Reveal,
    RunTwice,
    Settle,
    Setup,
)
from poker.engine.poker.state import PokerRound
from poker.engine.poker.variants import VARIANTS
from poker.engine.values import Card


def begin(start: HandStarted, deck: DealtDeck) -> tuple[PokerRound, tuple[Event, ...]]:
    """Deal the hole cards and post the forced bets."""
    hand, events = reducer.start(start.setup, holes(deck, start.setup))
    return PokerRound(start, deck, hand), events


def holes(deck: DealtDeck, setup: Setup) -> tuple[tuple[Card, ...], ...]:
    players, each = len(setup.seats), VARIANTS[setup.variant].hole_cards
    positions = [layout.hole_positions(players, index, each) for index in range(players)]
    return tuple([tuple([deck.cards[at] for at in own]) for own in positions])


def play(current: PokerRound, step: HandStep) -> tuple[PokerRound, tuple[Event, ...]]:
    hand, events = reducer.apply(current.hand, _command(current, step))
    return replace(current, hand=hand, steps=(*current.steps, step)), events


def replay(
    start: HandStarted, deck: DealtDeck, steps: Iterable[HandStep]
) -> Iterator[tuple[PokerRound, tuple[Event, ...]]]:
    """The hand after the deal and after each step, with the events that led there."""
    current, events = begin(start, deck)
    yield current, events
    for step in steps:
        current, events = play(current, step)
        yield current, events


def rebuild(start: HandStarted, deck: DealtDeck, steps: Iterable[HandStep]) -> PokerRound:
    current, _ = list(replay(start, deck, steps))[-1]
    return current


def story(current: PokerRound) -> tuple[Event, ...]:
    """Everything that has happened in the hand so far."""
    replayed = replay(current.start, current.deck, current.steps)
    return tuple([event for _, events in replayed for event in events])


def dealt_deck(start: HandStarted, sealed: SealedDeck) -> DealtDeck:
    return order(sealed, start.entropy, short=VARIANTS[start.setup.variant].short)


def stored_deck(start: HandStarted, seed: bytes) -> DealtDeck:
    """The deck of a finished hand, from what the record keeps of it."""
    return dealt_deck(start, from_seed(seed, start.round_id))


def with_rabbit(finished: PokerRound) -> PokerRound:
    """The hand with the board cards that would have come, if there are any."""
    dealt = len(finished.hand.board)
    second = _board(finished, 1)[dealt:] if finished.hand.setup.double_board else ()
    return replace(finished, rabbit=_board(finished, 0)[dealt:], second_rabbit=second)


def ending(current: PokerRound) -> HandEnded:
    """The record of a settled hand."""
    hand = current.hand
    contested = sum([not player.folded for player in hand.players]) > 1
    outcomes, rakes, wins = [], rake.by_seat(current), dict.fromkeys(hand.setup.seats, 0)
    for award in hand.awards:
        wins[award.seat] += award.amount
    for player, before in zip(hand.players, hand.setup.stacks, strict=True):
        won, best, raked = wins[player.seat], None, rakes.get(player.seat, 0)
        if player.tabled:
            best = max([hand.variant.best(player.cards, board) for board in hand.boards])
        collected = bounty.net(hand, player.seat)
        outcomes.append(
            Outcome(
                cards=player.cards,
                exposed=player.exposed,
                stack=player.stack - raked,
                wagered=before + won + collected - player.stack,
                won=won - raked,
                showdown=contested and not player.folded,
                strength=best,
                rake=raked,
                bounty=collected,
            )
        )
    seed = current.deck.sealed.seed
    return HandEnded(
        current.start, current.steps, seed, hand.board, hand.second_board, tuple(outcomes)
    )


def _command(current: PokerRound, step: HandStep) -> Command:
    match step.kind:
        case "fold" | "check" | "call" | "raise":
            assert step.seat is not None
            return Act(step.seat, step.kind, step.to)
        case "gather":
            return Gather()
        case "reveal":
            return Reveal()
        case "twice":
            return RunTwice()
        case "settle":
            return Settle()
        case "deal":
            return Deal(_next_cards(current))


def _next_cards(current: PokerRound) -> tuple[Card, ...]:
    run, dealt, count = reducer.next_street(current.hand)
    return _board(current, run)[dealt : dealt + count]


def _board(current: PokerRound, run: int) -> tuple[Card, ...]:
    """All five cards, whether or not they have been dealt."""
    hand = current.hand
    players, each = len(hand.players), hand.variant.hole_cards
    if run == 0:
        positions = layout.board_positions(players, each)
    elif hand.setup.double_board:
        positions = layout.second_board_positions(players, 0, each)
    else:
        kinds = [step.kind for step in current.steps]
        shared = (0, 3, 4)[kinds[: kinds.index("twice")].count("deal")]
        positions = layout.second_board_positions(players, shared, each)
    return tuple([current.deck.cards[at] for at in positions])
