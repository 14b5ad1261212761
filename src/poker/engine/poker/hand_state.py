"""One hand of poker as values: its state, its commands and its events.

`poker.engine.poker.hand` has the transitions. A hand holds no deck: the dealer's commands bring the
cards, so that a live table and a recorded hand drive the same reducer.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from poker.engine.poker.variants import VARIANTS, Limit, Variant, VariantName
from poker.engine.values import Card, Chips, SeatIndex

ForcedKind: TypeAlias = Literal["ante", "small", "big", "straddle", "post"]
Action: TypeAlias = Literal["fold", "check", "call", "raise"]
Half: TypeAlias = Literal["high", "low"]

# What the hand waits for: a player's `Act`, or the dealer's command of the same name.
Phase: TypeAlias = Literal["betting", "gather", "reveal", "deal", "settle", "over"]


class Forced(Struct, frozen=True, gc=False):
    """A forced bet. The amount is nominal: a short stack posts what it has."""

    seat: SeatIndex
    kind: ForcedKind
    amount: Chips


class Setup(Struct, frozen=True, omit_defaults=True, gc=False):
    """Everything about a hand that is known before the cards."""

    seats: tuple[SeatIndex, ...]  # clockwise from the left of the button
    stacks: tuple[Chips, ...]  # in the order of `seats`
    forced: tuple[Forced, ...]  # in the order they are paid
    min_bet: Chips
    trim_antes: bool = False  # a player short of the ante wins only what they matched
    # A hand from a history, never a live one: cards may be unknown, players `TurnUp` or `Muck`
    # in any order, a straddle leaves the minimum raise alone, and a refusal may name any card.
    recorded: bool = False
    variant: VariantName = "holdem"
    limit: Limit = "none"
    big_bet: Chips = 0  # at fixed limit, on the turn and the river. Before them it is `min_bet`.
    missing_blind: Chips = 0  # at pot limit, a small blind that nobody posts
    bomb_pot: bool = False  # there is no betting before the flop
    double_board: bool = False
    bounty: Chips = 0  # what each player pays to a seven-deuce that wins


class Player(Struct, frozen=True, gc=False):
    seat: SeatIndex
    stack: Chips  # behind: chips already bet are not in it
    cards: tuple[Card, ...]
    bet: Chips = 0  # on this street
    paid: Chips = 0  # in the whole hand, `bet` and antes included
    folded: bool = False
    mucked: bool = False
    tabled: bool = False  # face up at the showdown
    exposed: tuple[bool, ...] = (False, False)  # which cards everyone may see
    last_action: Action | None = None  # on this street
    ante: Chips = 0  # the part of `paid` that is no bet

    def __repr__(self) -> str:
        return "Player(...)"


class Pot(Struct, frozen=True, gc=False):
    amount: Chips
    seats: tuple[SeatIndex, ...]  # who can win it


class Award(Struct, frozen=True, gc=False):
    """One player's share of one pot. Pot 0 is the main pot; run 1 is a second board."""

    pot: int
    run: int
    seat: SeatIndex
    amount: Chips
    half: Half | None = None  # where a low takes half


class Bounty(Struct, frozen=True, gc=False):
    """What a seven-deuce was paid. It is also the event that says so."""

    seat: SeatIndex
    payments: tuple[tuple[SeatIndex, Chips], ...]

    @property
    def amount(self) -> Chips:
        return sum([amount for _, amount in self.payments])


class Hand(Struct, frozen=True, gc=False):
    setup: Setup
    players: tuple[Player, ...]  # in the order of `setup.seats`
    phase: Phase
    to_act: SeatIndex | None = None
    current_bet: Chips = 0
    board: tuple[Card, ...] = ()
    # When run twice: the cards that both runs share, then the second run's as they come. A double
    # board shares none.
    second_board: tuple[Card, ...] | None = None
    pots: tuple[Pot, ...] = ()  # as of the last `Gather`; empty once settled
    awards: tuple[Award, ...] = ()
    full_raise: Chips = 0  # the least that a raise must add to `current_bet`
    aggressor: SeatIndex | None = None  # the last to bet or raise in the latest betting round
    revealed: bool = False  # `Reveal` has happened, so no more betting will
    bets: int = 0  # at fixed limit, on this street
    bounty: Bounty | None = None

    def __repr__(self) -> str:
        return "Hand(...)"

    def player(self, seat: SeatIndex) -> Player | None:
        for player in self.players:
            if player.seat == seat:
                return player
        return None

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.setup.variant]

    @property
    def boards(self) -> tuple[tuple[Card, ...], ...]:
        """By run."""
        return (self.board,) if self.second_board is None else (self.board, self.second_board)

    @property
    def pot(self) -> Chips:
        """Every chip put in and not yet paid out."""
        paid = 0
        for player in self.players:
            paid += player.paid
        return 0 if self.phase == "over" else paid


class Options(Struct, frozen=True, gc=False):
    """What the player on the clock may do. Folding is always allowed."""

    seat: SeatIndex
    to_call: Chips  # the extra chips needed, capped by the stack; 0 is a check
    min_raise_to: Chips | None
    max_raise_to: Chips | None


# Commands


class Act(Struct, frozen=True, gc=False):
    seat: SeatIndex
    action: Action
    to: Chips = 0  # the street's total, for a raise


class Gather(Struct, frozen=True, gc=False):
    """Return an uncalled bet, and sweep the rest into pots."""


class Reveal(Struct, frozen=True, gc=False):
    """Turn up or muck every live hand, in the order the rules give."""


class RunTwice(Struct, frozen=True, gc=False):
    """Deal the rest of the board twice. Only before a `Deal` with no betting left."""


class Deal(Struct, frozen=True, gc=False):
    """The next street's cards. A double board takes turns; a second run waits for the first."""

    cards: tuple[Card, ...]

    def __repr__(self) -> str:
        return "Deal(...)"


class Settle(Struct, frozen=True, gc=False):
    """Pay the pots."""


class Show(Struct, frozen=True, gc=False):
    """A player exposes their own cards by choice, once the hand is over."""

    seat: SeatIndex
    which: tuple[bool, ...] | None = None  # by default, all


class TurnUp(Struct, frozen=True, gc=False):
    """In a recorded hand, one player shows down. This may tell us cards that were unknown."""

    seat: SeatIndex
    cards: tuple[Card, ...]


class Muck(Struct, frozen=True, gc=False):
    """In a recorded hand, one player gives up every pot that someone else still claims."""

    seat: SeatIndex


Command: TypeAlias = Act | Gather | Reveal | RunTwice | Deal | Settle | Show | TurnUp | Muck


# Events. Each is public: none holds a card that is not face up.


class Posted(Struct, frozen=True, gc=False):
    seat: SeatIndex
    kind: ForcedKind
    amount: Chips


class Acted(Struct, frozen=True, gc=False):
    seat: SeatIndex
    action: Action
    amount: Chips  # added by this action
    to: Chips  # the player's total on this street
    all_in: bool
    opens: bool  # a raise that is the street's first bet


class Returned(Struct, frozen=True, gc=False):
    seat: SeatIndex
    amount: Chips


class Gathered(Struct, frozen=True, gc=False):
    pots: tuple[Pot, ...]


class Dealt(Struct, frozen=True, gc=False):
    street: Literal["flop", "turn", "river"]
    run: int
    cards: tuple[Card, ...]


class Shown(Struct, frozen=True, gc=False):
    seat: SeatIndex
    cards: tuple[Card | None, ...]  # None for a card that stays face down
    by_choice: bool


class Mucked(Struct, frozen=True, gc=False):
    seat: SeatIndex


class Settled(Struct, frozen=True, gc=False):
    awards: tuple[Award, ...]


Event: TypeAlias = Posted | Acted | Returned | Gathered | Dealt | Shown | Mucked | Settled | Bounty
