"""The games of poker, as values: what is dealt, and which hand is the best.

Whatever ranks a dealt hand asks its `Variant`, and never `poker.engine.ranking`, which would take
any five cards and so make an Omaha flush from one card in the hand.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Final, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from poker.engine import ranking
from poker.engine.cards import CARDS, DECK
from poker.engine.ranking import FLUSH, FULL_HOUSE, STRAIGHT, STRAIGHT_FLUSH, Ranking, strength
from poker.engine.values import Card, Refusal

VariantName: TypeAlias = Literal["holdem", "omaha", "omaha5", "omahaHiLo", "shortDeck"]
Limit: TypeAlias = Literal["none", "pot", "fixed"]

LIMIT_TITLES: Final[dict[Limit, str]] = {
    "none": "No-limit",
    "pot": "Pot-limit",
    "fixed": "Fixed-limit",
}
SHORT_DECK: Final = tuple([card for card in DECK if card[0] not in "2345"])
LOW_RANKS: Final = "A2345678"

_SHORT_CARDS: Final = frozenset(SHORT_DECK)
_LOW_BIT: Final = {card: 1 << LOW_RANKS.index(card[0]) for card in DECK if card[0] in LOW_RANKS}
_NO_LOW: Final = 1 << len(LOW_RANKS)
_CATEGORY: Final = 20  # how far up a strength its category lies
_COUNTS: Final = {2: "two", 4: "four", 5: "five"}


class Low(Struct, frozen=True, gc=False):
    name: str  # "8-6-4-3-A low"
    best: tuple[Card, ...]  # from the top card down


class Variant(Struct, frozen=True, gc=False):
    """Its methods trust their cards, as `strength` does. `check` is for cards that people type."""

    name: VariantName
    title: str
    hole_cards: int = 2  # with more than two, exactly two of them play
    usual_limit: Limit = "none"
    hi_lo: bool = False
    short: bool = False  # six to ace

    @property
    def deck(self) -> tuple[Card, ...]:
        return SHORT_DECK if self.short else DECK

    @property
    def cards(self) -> frozenset[Card]:
        return _SHORT_CARDS if self.short else CARDS

    @property
    def hole_words(self) -> str:
        return f"{_COUNTS[self.hole_cards]} cards"

    def best(self, hole: Sequence[Card], board: Sequence[Card]) -> int:
        """The strength of the high hand, on any street. It compares only within this variant.

        >>> hole, board = ["As", "Kd", "7c", "2h"], ["Qs", "9s", "4s", "3s", "8d"]
        >>> OMAHA.name_of(OMAHA.best(hole, board))
        'Ace high'
        """
        if self.hole_cards > 2:
            return max(map(strength, _two_and_three(hole, board)))
        if self.short:
            return _swap_flush_and_full_house(_short_strength((*hole, *board)))
        return strength((*hole, *board))

    def best_low(self, hole: Sequence[Card], board: Sequence[Card]) -> int:
        """How good the low is: higher wins, and 0 is none."""
        return max(map(_low_strength, _lows(hole, board)), default=0) if self.hi_lo else 0

    def standard(self, best: int) -> int:
        """A strength of this variant's, in the numbering of `poker.engine.ranking`."""
        return _swap_flush_and_full_house(best) if self.short else best

    def name_of(self, best: int) -> str:
        return ranking.name_of(self.standard(best))

    def describe(self, hole: Sequence[Card], board: Sequence[Card]) -> str:
        """A player's hand in words, on any street.

        >>> OMAHA_HI_LO.describe(["As", "2d", "Kc", "Kh"], ["8s", "6d", "3c"])
        'Pair of kings; 8-6-3-2-A low'
        """
        if self is HOLDEM:
            return ranking.name_of(strength((*hole, *board)))
        high, low = self.name_of(self.best(hole, board)), self.low(hole, board)
        return f"{high}; {low.name}" if low else high

    def rank(self, hole: Sequence[Card], board: Sequence[Card]) -> Ranking:
        """The high hand, from the flop on."""
        if self.hole_cards > 2:
            return ranking.rank(max(_two_and_three(hole, board), key=strength))
        if not self.short:
            return ranking.rank((*hole, *board))
        five = max(combinations((*hole, *board), 5), key=lambda five: self.best(five, ()))
        if _short_strength(five) == strength(five):
            return replace(ranking.rank(five), strength=self.best(five, ()))
        ranked = ranking.rank(_aces_as_fives(five))
        cards = tuple([card.replace("5", "A") for card in ranked.best])
        return replace(ranked, best=cards)

    def low(self, hole: Sequence[Card], board: Sequence[Card]) -> Low | None:
        five = max(_lows(hole, board), key=_low_strength, default=None) if self.hi_lo else None
        if five is None:
            return None
        cards = tuple(sorted(five, key=_LOW_BIT.__getitem__, reverse=True))
        return Low(f"{'-'.join([card[0] for card in cards])} low", cards)

    def check(self, cards: Sequence[Card]) -> None:
        """Refuse a card of the full deck that this variant leaves out."""
        for card in cards:
            if card in CARDS and card not in self.cards:
                raise Refusal("bad_card", f"{card} is not in the short deck, which is six to ace.")


HOLDEM: Final = Variant("holdem", "Hold'em")
OMAHA: Final = Variant("omaha", "Omaha", 4, "pot")
OMAHA_HI_LO: Final = Variant("omahaHiLo", "Omaha hi-lo", 4, "pot", hi_lo=True)
VARIANTS: Final[dict[VariantName, Variant]] = {
    variant.name: variant
    for variant in (
        HOLDEM,
        OMAHA,
        Variant("omaha5", "five-card Omaha", 5, "pot"),
        OMAHA_HI_LO,
        Variant("shortDeck", "short deck", short=True),
    )
}


@cache
def game_title(variant: VariantName, limit: Limit) -> str:
    """
    >>> game_title("omaha5", "pot")
    'Pot-limit five-card Omaha'
    """
    return f"{LIMIT_TITLES[limit]} {VARIANTS[variant].title}"


def variant_named(text: str) -> Variant:
    """A variant's name as people type it.

    >>> variant_named("Omaha hi-lo").name, variant_named("hold'em").name
    ('omahaHiLo', 'holdem')
    """
    for variant in VARIANTS.values():
        if _letters(text) in (_letters(variant.name), _letters(variant.title)):
            return variant
    raise Refusal("no_such_variant", f"The variants are {', '.join(VARIANTS)}.")


def limit_named(text: str) -> Limit:
    for limit, title in LIMIT_TITLES.items():
        if _letters(text) in (limit, _letters(title)):
            return limit
    raise Refusal("no_such_limit", f"The limits are {', '.join(LIMIT_TITLES)}.")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _two_and_three(hole: Sequence[Card], board: Sequence[Card]) -> list[tuple[Card, ...]]:
    threes = list(combinations(board, min(len(board), 3)))
    return [two + three for two in combinations(hole, 2) for three in threes]


def _lows(hole: Sequence[Card], board: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
    low_hole, low_board = ([card for card in cards if card in _LOW_BIT] for cards in (hole, board))
    for five in _two_and_three(low_hole, low_board):
        if len({card[0] for card in five}) == 5:
            yield five


def _low_strength(five: Sequence[Card]) -> int:
    """With a bit for each rank, the lower number is the lower hand from the top card down."""
    return _NO_LOW - sum([_LOW_BIT[card] for card in five])


def _aces_as_fives(cards: Sequence[Card]) -> list[Card]:
    return [card.replace("A", "5") for card in cards]


def _short_strength(cards: Sequence[Card]) -> int:
    """An ace plays below the six, where the five would be."""
    high, low = strength(cards), strength(_aces_as_fives(cards))
    return max(high, low) if low >> _CATEGORY in (STRAIGHT, STRAIGHT_FLUSH) else high


def _swap_flush_and_full_house(best: int) -> int:
    if best >> _CATEGORY in (FLUSH, FULL_HOUSE):
        return best ^ (FLUSH ^ FULL_HOUSE) << _CATEGORY
    return best
