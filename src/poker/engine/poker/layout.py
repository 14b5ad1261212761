"""Where each card of a hand lies in the deck, counting from 0 at the top.

Hole cards go round one at a time from the left of the button, and a card is burned before each
street. A second run, or a second board, follows the first, with burns of its own.
"""

from functools import cache
from typing import Final

from poker.engine.poker.variants import Variant

MOST_SEATS: Final = 10

# For each board card: how far it lies past the hole cards, burns included.
_BOARD_OFFSETS: Final = (1, 2, 3, 5, 7)
_BOARD_AND_BURNS: Final = 8


@cache
def hole_positions(players: int, index: int, hole_cards: int = 2) -> tuple[int, ...]:
    """The cards of the player `index` places clockwise from the left of the button."""
    return tuple(range(index, hole_cards * players, players))


@cache
def board_positions(players: int, hole_cards: int = 2) -> tuple[int, ...]:
    return tuple(hole_cards * players + offset for offset in _BOARD_OFFSETS)


def second_board_positions(players: int, shared: int, hole_cards: int = 2) -> tuple[int, ...]:
    """All five cards of a second board, whose first `shared` (0, 3 or 4) are the first one's."""
    first = board_positions(players, hole_cards)
    used = _BOARD_OFFSETS[shared - 1] + 1 if shared else 0
    return first[:shared] + tuple(at + _BOARD_AND_BURNS - used for at in first[shared:])


def most_seats(variant: Variant, boards: int = 1) -> int:
    """How many players one deck can serve."""
    return min((len(variant.deck) - boards * _BOARD_AND_BURNS) // variant.hole_cards, MOST_SEATS)
