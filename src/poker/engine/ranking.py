"""How good a hand is: as one integer for speed, and as a `Ranking` for people.

A strength is six hexadecimal digits: the category, then the ranks that break ties. Kings full of
threes is 0x7D3000, so that comparing hands is comparing integers.

Each card has a key, and a hand's keys are added up. The sum counts the cards of each suit and of
each rank. With no five of a suit, the rank counts index one table; otherwise that suit's ranks
index another. An entry is worked out the first time that it is needed, so importing costs nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Final

from msgspec import Struct

from poker.engine.cards import DECK, RANKS, SUITS, Cards, parse_cards
from poker.engine.values import Card, Refusal

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS = range(1, 9)
STRAIGHT_FLUSH, ROYAL_FLUSH = 9, 10

_ACE: Final = 14
_DOWNWARDS: Final = range(_ACE, 1, -1)
_VALUE: Final = {card: RANKS.index(card[0]) + 2 for card in DECK}
_RANK_BIT: Final = {card: 1 << value for card, value in _VALUE.items()}

# Four bits count each suit, and above them three bits count each rank. A suit's count starts at
# three, so that its top bit is set by the fifth card.
_KEY: Final = {
    card: (1 << 4 * SUITS.index(card[1])) + (1 << 16 + 3 * RANKS.index(card[0])) for card in DECK
}
_NO_CARDS: Final = 0x3333
_FIVE_OF_A_SUIT: Final = 0x8888
_FLUSH_SUIT: Final = {8 << 4 * index: suit for index, suit in enumerate(SUITS)}

_WORDS: Final = (
    *("", "", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
_NAMES: Final = {
    HIGH_CARD: "{top} high",
    PAIR: "pair of {tops}",
    TWO_PAIR: "two pair, {tops} and {seconds}",
    TRIPS: "three {tops}",
    STRAIGHT: "{top}-high straight",
    FLUSH: "{top}-high flush",
    FULL_HOUSE: "{tops} full of {seconds}",
    QUADS: "four {tops}",
    STRAIGHT_FLUSH: "{top}-high straight flush",
    ROYAL_FLUSH: "royal flush",
}
_CATEGORY_NAMES: Final = (
    *("High card", "Pair", "Two pair", "Three of a kind", "Straight", "Flush", "Full house"),
    *("Four of a kind", "Straight flush", "Royal flush"),
)


def _pack(category: int, *values: int) -> int:
    packed = category
    for value in values:
        packed = packed << 4 | value
    return packed << 4 * (5 - len(values))


def _straight_top(rank_bits: int) -> int:
    """The top card of the best straight among these ranks, or 0."""
    bits = rank_bits | (rank_bits >> _ACE) << 1  # the ace plays low too
    runs = bits & bits << 1 & bits << 2 & bits << 3 & bits << 4
    return runs and runs.bit_length() - 1


def _check_size(cards: int) -> None:
    if cards > 7:
        raise Refusal("card_count", f"A hand is ranked from 5 to 7 cards, not {cards}.")


def _judge_flush(rank_bits: int) -> int:
    # Seven cards that hold a flush have no room for a full house or quads.
    if top := _straight_top(rank_bits):
        return _pack(ROYAL_FLUSH if top == _ACE else STRAIGHT_FLUSH, top)
    return _pack(FLUSH, *[value for value in _DOWNWARDS if rank_bits >> value & 1][:5])


def _judge_ranks(counts: int) -> int:
    by_count: tuple[list[int], ...] = ([], [], [], [], [])
    rank_bits = cards = 0
    for value in _DOWNWARDS:
        if count := counts >> 3 * (value - 2) & 7:
            if count > 1:
                by_count[count].append(value)
            rank_bits |= 1 << value
            cards += count
    _check_size(cards)
    pairs, trips, quads = by_count[2:]

    if quads:
        category, made, kickers = QUADS, quads, 1
    elif trips and len(trips + pairs) > 1:
        return _pack(FULL_HOUSE, trips[0], max(trips[1:] + pairs))
    elif top := _straight_top(rank_bits):
        return _pack(STRAIGHT, top)
    elif trips:
        category, made, kickers = TRIPS, trips, 2
    elif len(pairs) > 1:
        category, made, kickers = TWO_PAIR, pairs[:2], 1
    elif pairs:
        category, made, kickers = PAIR, pairs, 3
    else:
        category, made, kickers = HIGH_CARD, [], 5
    others = [value for value in _DOWNWARDS if rank_bits >> value & 1 and value not in made]
    return _pack(category, *made, *others[:kickers])


class _Table(dict[int, int]):
    """A look-up table that fills itself. The larger of the two stops at some 74,000 entries."""

    def __init__(self, judge: Callable[[int], int]) -> None:
        self._judge = judge
        self._strengths: dict[int, int] = {}  # equal strengths share one object

    def __missing__(self, key: int) -> int:
        found = self._judge(key)
        self[key] = self._strengths.setdefault(found, found)
        return found


_BY_RANKS: Final = _Table(_judge_ranks)
_BY_FLUSH: Final = _Table(_judge_flush)


def strength(cards: Sequence[Card]) -> int:
    """The strength of the best five of 5 to 7 cards: higher wins, and equal ties.

    This is the fast path, and trusts cards that are spelled as in `DECK` to be different.
    More than seven are refused, where that costs no time: the best five of nine is no game's rule.

    >>> strength(["As", "Ad", "2c", "7h", "9d"]) > strength(["Ks", "Kd", "Ac", "Qh", "Jd"])
    True
    """
    total = _NO_CARDS
    try:
        for card in cards:
            total += _KEY[card]
    except KeyError:
        if isinstance(cards, Iterator):  # the loop has used some of it up
            raise Refusal("bad_card", "Give the cards as text or as a list.") from None
        return strength(parse_cards(cards))
    if flush := total & _FIVE_OF_A_SUIT:
        _check_size(len(cards))
        suit = _FLUSH_SUIT[flush]
        return _BY_FLUSH[sum([_RANK_BIT[card] for card in cards if card[1] == suit])]
    return _BY_RANKS[total >> 16]


def _words(category: int, top: str, second: str) -> str:
    tops, seconds = ("sixes" if word == "six" else word + "s" for word in (top, second))
    return _NAMES[category].format(top=top, tops=tops, seconds=seconds).capitalize()


_NAME_BY_LEAD: Final[dict[int, str]] = {}


def name_of(strength: int) -> str:
    """A strength in words, without its kickers."""
    lead = strength >> 12
    if lead not in _NAME_BY_LEAD:
        _NAME_BY_LEAD[lead] = _words(lead >> 8, _WORDS[lead >> 4 & 15], _WORDS[lead & 15])
    return _NAME_BY_LEAD[lead]


def describe(hole: Cards, board: Cards = ()) -> str:
    """A player's hand in words, on any street.

    >>> describe(["Ks", "Kd"], []), describe("As7d", "2c9hJd")
    ('Pair of kings', 'Ace high')
    """
    cards = parse_cards(parse_cards(hole) + parse_cards(board))
    if not cards:
        raise Refusal("card_count", "There are no cards to describe.")
    return name_of(strength(cards))


class Ranking(Struct, frozen=True, eq=False):
    """A ranked hand. Rankings compare as the hands do: those that split a pot are equal."""

    name: str  # "Kings full of threes"
    category: int  # from 1, high card, to 10, royal flush
    description: str  # category, high card and four kickers: "07/13/03/00/00/00"
    best: tuple[Card, ...]  # the five cards that play, the most telling first
    strength: int

    @property
    def category_name(self) -> str:
        """Such as "Full house"."""
        return _CATEGORY_NAMES[self.category - 1]

    def __eq__(self, other: object) -> bool:
        return self.strength == other.strength if isinstance(other, Ranking) else NotImplemented

    def __lt__(self, other: "Ranking") -> bool:
        return self.strength < other.strength if isinstance(other, Ranking) else NotImplemented

    def __le__(self, other: "Ranking") -> bool:
        return self.strength <= other.strength if isinstance(other, Ranking) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.strength)


def rank(cards: Cards) -> Ranking:
    """Rank 5 to 7 cards, spelled in any usual way. Anything else is a `Refusal`.

    >>> hand = rank("KS KH KD 3C 3D")
    >>> hand.name, hand.description
    ('Kings full of threes', '07/13/03/00/00/00')
    >>> hand > rank(["As", "Ad", "Kc", "Kh", "2d"])
    True
    """
    held = parse_cards(cards)
    if not 5 <= len(held) <= 7:
        raise Refusal("card_count", f"A hand is ranked from 5 to 7 cards, not {len(held)}.")
    found = strength(held)
    digits = [found >> shift & 15 for shift in range(20, -1, -4)]
    description = "/".join([f"{digit:02}" for digit in digits])
    return Ranking(name_of(found), digits[0], description, _best_five(held, found), found)


def _best_five(cards: Sequence[Card], found: int) -> tuple[Card, ...]:
    five = next(five for five in combinations(cards, 5) if strength(five) == found)
    values = [_VALUE[card] for card in five]
    best = sorted(five, key=lambda card: (values.count(_VALUE[card]), _VALUE[card]), reverse=True)
    if found in (_pack(STRAIGHT, 5), _pack(STRAIGHT_FLUSH, 5)):
        best.append(best.pop(0))
    return tuple(best)
