"""Ranges of starting hands, in the notation players use."""

import re
from itertools import combinations, product
from typing import Final, TypeAlias

from poker.engine.cards import DECK, RANKS, SUITS, parse_cards
from poker.engine.values import Card, Refusal

Holding: TypeAlias = tuple[Card, Card]

_SHAPE: Final = r"([2-9TJQKA])([2-9TJQKA])([SO]?)"
_TERM: Final = re.compile(rf"{_SHAPE}(?:(\+)|-{_SHAPE})?")
_TWO_CARDS: Final = re.compile(r"(?:(?:10|.)[cdhs♣♦♥♠♧♢♡♤][\ufe0e\ufe0f]?[\s,]?){2}", re.IGNORECASE)
_LONGEST: Final = 10_000  # characters: room to spell out all 1,326 holdings


def parse_range(text: str) -> tuple[Holding, ...]:
    """Every holding in a range such as `QQ+,AKs`, `A5s-A2s`, `AsKs` or `random`, once each.

    >>> len(parse_range("QQ+,AKs")), parse_range("as ks")
    (22, (('As', 'Ks'),))
    """
    if len(text) > _LONGEST:
        raise Refusal("bad_range", f"A range can be {_LONGEST:,} characters at most.")
    text = " ".join(text.split())
    if _TWO_CARDS.fullmatch(text.replace(", ", ",")):
        first, second = parse_cards(text)
        return ((first, second),)
    terms = re.sub(r" ?- ?", "-", text).replace(" +", "+").replace(",", " ").split()
    found = {frozenset(held): held for term in dict.fromkeys(terms) for held in _holdings(term)}
    if not found:
        raise _not_a_range(text)
    return tuple(found.values())


def _holdings(term: str) -> list[Holding]:
    if term.lower() in ("random", "any"):
        return list(combinations(DECK, 2))
    if _TWO_CARDS.fullmatch(term):
        return list(parse_range(term))
    match = _TERM.fullmatch(term.upper().replace("10", "T"))
    if match is None:
        raise _not_a_range(term)
    low, high = sorted(map(RANKS.index, match.group(1, 2)))
    suits, gap = match[3], high - low
    if suits and not gap:
        raise _not_a_range(term)
    if match[5]:
        other_low, other_high = sorted(map(RANKS.index, match.group(5, 6)))
        lows = range(min(low, other_low), max(low, other_low) + 1)
        sliding = other_high - other_low == gap
        if match[7] != suits or not (sliding or (other_high == high and high not in lows)):
            raise _not_a_range(term)
    else:
        lows = range(low, (high if gap else len(RANKS)) if match[4] else low + 1)
        sliding = not gap
    return [held for n in lows for held in _shape(n + gap if sliding else high, n, suits)]


def _shape(high: int, low: int, suits: str) -> list[Holding]:
    ways = combinations(SUITS, 2) if high == low else product(SUITS, repeat=2)
    return [
        (RANKS[high] + first, RANKS[low] + second)
        for first, second in ways
        if suits != ("O" if first == second else "S")
    ]


def _not_a_range(term: str) -> Refusal:
    return Refusal(
        "bad_range",
        f"{term[:20]!r} is not a hand or a range. Write two cards (AsKs), "
        "or a range such as QQ+,AKs or A5s-A2s or random.",
    )
