"""The bots that come with the server. Those that need numpy import it on their first turn."""

from typing import Final

from poker.bots.view import Bot, Move, View


def caller(view: View) -> Move:
    """Checks or calls, whatever it holds."""
    return view.call()


def random(view: View) -> Move:
    """Folds, calls or raises up to twice the pot, without a look at its cards."""
    if view.roll < 0.25:
        return view.check_or_fold()
    if view.roll < 0.75:
        return view.call()
    return view.raise_pot((view.roll - 0.75) * 8)


def tight(view: View) -> Move:
    """Plays few hands, bets the strong ones, and wants much more than pot odds to call."""
    from poker.bots.equity_players import TIGHT

    return TIGHT.play(view)


def loose(view: View) -> Move:
    """Plays many hands, bets thinly, bluffs, and calls on little more than pot odds."""
    from poker.bots.equity_players import LOOSE

    return LOOSE.play(view)


def house(view: View) -> Move:
    """Plays a trained strategy heads-up, and by position, ranges and pot odds otherwise."""
    from poker.bots.house import play

    return play(view)


BUILT_IN: Final[dict[str, Bot]] = {
    bot.__name__: bot for bot in (caller, random, tight, loose, house)
}
