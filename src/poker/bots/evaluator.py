"""Ranks millions of hands at once with numpy, for equity and training. It never awards a pot.

A set of cards is a `Packed` pair of integers, each the sum of one term a card, so a board is
added to every holding in one operation. The key counts the ranks in base 5 (the low seven ranks in
bits 0-16, the high six in bits 17-31) and the suits in four nibbles above. The mask has a bit for
each card, 13 to a suit. The tables take under 1 MB.
"""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from poker.engine.cards import DECK
from poker.engine.values import Card

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]

# A card's number is its place in `DECK`: four times its rank, plus its suit.
NUMBER: Final = {card: number for number, card in enumerate(DECK)}

# A value is its category (0 high card, 8 straight flush), then two 13-bit sets of ranks.
CATEGORY_SHIFT: Final = 26

_RANK, _SUIT = np.divmod(np.arange(52, dtype=np.int64), 4)
_KEYS: Final = (5 ** (_RANK % 7) << 17 * (_RANK // 7)) + (1 << 32 + 4 * _SUIT)
MASKS: Final = 1 << 13 * _SUIT + _RANK


class Packed(NamedTuple):
    key: Ints
    mask: Ints

    def plus(self, other: "Packed") -> "Packed":
        return Packed(self.key + other.key, self.mask | other.mask)

    def take(self, index: Any) -> "Packed":
        return Packed(self.key[index], self.mask[index])


def numbers(cards: Iterable[Card]) -> Ints:
    return np.array([NUMBER[card] for card in cards], dtype=np.int64)


def pack(cards: Ints) -> Packed:
    """Pack card numbers along their last axis."""
    return Packed(_KEYS[cards].sum(axis=-1), MASKS[cards].sum(axis=-1))


def combinations(cards: Ints, size: int) -> Packed:
    """Every set of `size` of these cards."""
    key = mask = np.zeros(1, dtype=np.int64)
    # Sets are kept in order of their last card, so those that end before a card are a prefix.
    prefixes = np.ones(len(cards), dtype=np.int64)
    for _ in range(size):
        pairs = list(zip(prefixes, cards, strict=True))
        key = np.concatenate([key[:count] + _KEYS[card] for count, card in pairs])
        mask = np.concatenate([mask[:count] + MASKS[card] for count, card in pairs])
        prefixes = np.cumsum(prefixes) - prefixes
    return Packed(key, mask)


def evaluate(hands: Packed) -> Ints:
    """The value of each hand of up to seven different cards. The higher value wins."""
    key = hands.key
    values: Ints = _PLAIN[_LOW[key & 0x1FFFF] + _HIGH[key >> 17 & 0x7FFF]]
    # Adding 3 carries a count of five or more into its nibble's top bit.
    flushed = (key + (0x3333 << 32)) & (0x8888 << 32)
    where = np.nonzero(flushed)
    if len(where[0]):
        suit = np.bitwise_count(flushed[where] - 1).astype(np.int64) - 35 >> 2
        # Seven cards that hold a flush cannot also hold a full house or quads.
        values[where] = _FLUSH[hands.mask[where] >> 13 * suit & 0x1FFF]
    return values


def _top(ranks: Ints, count: int) -> Ints:
    """The `count` highest members of each set of ranks."""
    kept = np.arange(8192)
    for _ in range(13 - count):
        kept = np.where(np.bitwise_count(kept) > count, kept & kept - 1, kept)
    return kept[ranks]


def _straights() -> Ints:
    sets = np.arange(8192)
    wrapped = sets << 1 | sets >> 12
    best = np.zeros(8192, dtype=np.int64)
    for low in range(10):
        best[wrapped >> low & 31 == 31] = low + 1
    return best


# For each set of ranks: 0 without a straight, 1 for the wheel, up to 10 for ace high.
STRAIGHT: Final = _straights()


def _value(category: int, major: Ints | int, minor: Ints | int = 0) -> Any:
    return category << CATEGORY_SHIFT | major << 13 | minor


def _plain_values(held: Ints, twice: Ints, thrice: Ints, quads: Ints) -> Ints:
    """Values without a flush, from the sets of ranks held at least one to four times."""
    trips, pairs = _top(thrice, 1), _top(twice, 2)
    cases = [
        (quads > 0, _value(7, quads, _top(held & ~quads, 1))),
        ((trips > 0) & (twice != trips), _value(6, trips, _top(twice & ~trips, 1))),
        (STRAIGHT[held] > 0, _value(4, STRAIGHT[held])),
        (trips > 0, _value(3, trips, _top(held & ~trips, 2))),
        (np.bitwise_count(pairs) == 2, _value(2, pairs, _top(held & ~pairs, 1))),
        (pairs > 0, _value(1, pairs, _top(held & ~pairs, 3))),
    ]
    conditions, values = zip(*cases, strict=True)
    return np.asarray(np.select(conditions, values, _value(0, _top(held, 5))), dtype=np.int32)


def _patterns(ranks: int) -> tuple[Ints, Ints]:
    """Base-5 codes of at most seven cards among `ranks` ranks, fewest first, and their digits."""
    digits = np.indices((5,) * ranks, dtype=np.int8).reshape(ranks, -1)[::-1].T
    sizes = digits.sum(axis=1)
    codes = np.argsort(sizes, kind="stable")[: np.count_nonzero(sizes <= 7)]
    return codes, digits[codes]


def _rank_tables() -> tuple[Ints, Ints, Ints]:
    """A perfect hash of the rank counts: each high pattern owns a run of the low ones that fit."""
    low_codes, low_digits = _patterns(7)
    high_codes, high_digits = _patterns(6)
    runs = np.searchsorted(low_digits.sum(axis=1), 7 - high_digits.sum(axis=1), side="right")
    starts = np.cumsum(runs) - runs
    low, high = np.zeros(5**7, dtype=np.int32), np.zeros(5**6, dtype=np.int32)
    low[low_codes], high[high_codes] = np.arange(len(low_codes)), starts
    owner = np.repeat(np.arange(len(runs)), runs)
    place = np.arange(len(owner)) - starts[owner]
    bits = 1 << np.arange(13)
    sets = [
        ((low_digits > times) @ bits[:7])[place] | ((high_digits > times) @ bits[7:])[owner]
        for times in range(4)
    ]
    return low, high, _plain_values(*sets)


_LOW, _HIGH, _PLAIN = _rank_tables()
_FLUSH: Final = np.where(STRAIGHT > 0, _value(8, STRAIGHT), _value(5, _top(np.arange(8192), 5)))
