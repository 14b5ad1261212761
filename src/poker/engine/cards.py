"""Cards as two-letter strings, and reading them as people type them."""

import re
from collections.abc import Iterable
from typing import Final

from poker.engine.values import Card, Refusal

RANKS: Final = "23456789TJQKA"
SUITS: Final = "cdhs"
UNKNOWN: Final[Card] = "??"

# Stored proofs of fairness shuffle this order, so it can never change.
DECK: Final[tuple[Card, ...]] = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARDS: Final = frozenset(DECK)

_SYMBOLS: Final = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")
_ONE_CARD: Final = re.compile(r"(?:10|[^\s,])[^\s,]?")


def parse_card(text: str) -> Card:
    """Read one card, in either case.

    >>> parse_card("10C"), parse_card("tc"), parse_card("T♣")
    ('Tc', 'Tc', 'Tc')
    """
    card = text.translate(_SYMBOLS).strip().replace("10", "T").capitalize()
    if card not in CARDS:
        raise Refusal(
            "bad_card",
            f"{text[:12]!r} is not a card. Write a rank (2-9, T or 10, J, Q, K, A) "
            "and then a suit (c, d, h, s), as in As or 10c.",
        )
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read different cards, written as one word or with commas or spaces between them.

    >>> parse_cards("AsKs"), parse_cards("10c, jd")
    (('As', 'Ks'), ('Tc', 'Jd'))
    """
    return distinct(parse_card(word[0]) for word in _ONE_CARD.finditer(text.translate(_SYMBOLS)))


def distinct(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The same cards, or a refusal that names the first repeated one."""
    seen: list[Card] = []
    for card in cards:
        if card in seen:
            raise Refusal("repeated_card", f"{card} appears twice. A deck has one of each card.")
        seen.append(card)
    return tuple(seen)
