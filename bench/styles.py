"""The simple styles that people try on a bot: `poker bots house bench/styles.py:shover`."""

from poker.bots.view import Move, View
from poker.engine.cards import RANKS


def shover(view: View) -> Move:
    return view.all_in()


def min_raiser(view: View) -> Move:
    return view.raise_pot(0)


def pot_raiser(view: View) -> Move:
    return view.raise_pot(1)


def stabber(view: View) -> Move:
    """Bets the minimum whenever it can open, and otherwise calls."""
    return view.call() if view.to_call else view.raise_pot(0)


def _strong(view: View) -> bool:
    """Eights or better, ace-jack or better, and king-queen: 8% of hands."""
    low, high = sorted(RANKS.index(card[0]) + 2 for card in view.cards)
    return low >= 8 if low == high else low + high >= 25


def rock(view: View) -> Move:
    """Plays only strong hands, and bets the pot with them to the end."""
    return view.raise_pot(1) if _strong(view) else view.check_or_fold()


def strong_shover(view: View) -> Move:
    return view.all_in() if _strong(view) else view.check_or_fold()


def fit_or_fold(view: View) -> Move:
    """Sees cheap flops, bets top pair or an overpair, calls with any other pair, and else folds."""
    if not view.board:
        cheap = view.to_call <= 3 * view.big_blind
        return view.call() if cheap or _strong(view) else view.fold()
    first, second = (RANKS.index(card[0]) for card in view.cards)
    board = [RANKS.index(card[0]) for card in view.board]
    pairs = [rank for rank in (first, second) if rank in board or first == second]
    if not pairs:
        return view.check_or_fold()
    return view.raise_pot(0.75) if max(pairs) >= max(board) and not view.to_call else view.call()
