"""The house bot's rules of thumb: position, ranges, equity and pot odds. None of this is CFR."""

from typing import Final

from poker.bots.cfr.buckets import GUTSHOT, draws
from poker.bots.estimate import estimate
from poker.bots.holdings import CLASS, holding_number
from poker.bots.preflop import percentiles
from poker.bots.reads import read
from poker.bots.view import Move, Seat, View

SHORT_STACK_BB: Final = 12

# The share of hands that opens the pot, by the number of players still to act.
_OPENS: Final = (0.3, 0.6, 0.48, 0.3, 0.22, 0.18, 0.15, 0.13, 0.12)


def play(view: View) -> Move:
    if view.board:
        return _postflop(view)
    if any(action.action == "raise" for action in view.actions):
        return _facing_a_raise(view)
    return _opening(view)


def stack_bb(view: View) -> float:
    """The most that we can win from one opponent or lose, from the start of this street."""
    ours = view.stack + view.seats[view.position].bet
    return min(ours, max([other.stack + other.bet for other in view.opponents])) / view.big_blind


def _opening(view: View) -> Move:
    place = percentiles()[CLASS[holding_number(view.cards)]]
    limpers = sum(action.action == "call" for action in view.actions)
    behind = min(max(len(view.opponents) - limpers, 0), len(_OPENS) - 1)
    share = min(_OPENS[behind], 0.22) * 0.85 ** (limpers - 1) if limpers else _OPENS[behind]
    if stack_bb(view) <= SHORT_STACK_BB:
        pushes = share * (10 / stack_bb(view)) ** 0.5 * (0.9 if behind < 2 else 0.75)
        return view.all_in() if place < pushes else view.check_or_fold()
    if place < share:
        return view.raise_pot(1 if limpers else 0.6)
    cheap = view.to_call < view.big_blind
    if limpers and place < (0.55 if cheap else _OPENS[behind]):
        return view.call()
    return view.check_or_fold()


def _facing_a_raise(view: View) -> Move:
    acted = {action.seat for action in view.actions}
    rivals = [other for other in view.opponents if other.seat in acted] or list(view.opponents)
    equity = _equity(view, rivals)
    waiting = len(view.opponents) - len(rivals)
    if equity ** (1 / len(rivals)) > 0.57 + 0.005 * waiting:
        return _raise(view, 0.9)
    if not _settles(view, rivals):
        if stack_bb(view) <= SHORT_STACK_BB:
            stake = stack_bb(view) * view.big_blind - view.seats[view.position].bet
            worth_it = equity > stake / (view.pot + 2 * stake - view.to_call)
            return view.all_in() if worth_it else view.check_or_fold()
        # Weak hands are pushed out of later streets, and so collect less than their equity.
        place = percentiles()[CLASS[holding_number(view.cards)]]
        equity *= (0.98 if _acts_last(view, rivals) else 0.88) - 0.2 * place
    return view.call() if equity * 0.96**waiting > _odds(view) else view.check_or_fold()


def _postflop(view: View) -> Move:
    rivals = list(view.opponents)
    equity = _equity(view, rivals)
    against_one = equity ** (1 / len(rivals))
    river, last = len(view.board) == 5, _acts_last(view, rivals)
    drawing = not river and draws(view.board)[holding_number(view.cards)] >= GUTSHOT
    if not view.to_call:
        if against_one > (0.72 if river else 0.64) and equity > 0.4:
            return _raise(view, 1 if against_one > 0.88 else 0.66)
        # Only bet as a bluff into few players, all of whom can still fold.
        if len(rivals) <= 2 and all(other.stack for other in rivals):
            chance = 0.6 if drawing else 0.15 if river else 0.45 if len(view.board) == 3 else 0.25
            if (drawing or equity < 0.35) and view.roll < chance / len(rivals) ** 2:
                return _raise(view, 0.5)
        return view.call()
    if against_one > (0.86 if river else 0.78):
        return _raise(view, 0.9)
    if not (river or drawing or _settles(view, rivals)):
        equity *= 0.92 if last else 0.85
    return view.call() if equity > _odds(view) else view.fold()


def _equity(view: View, rivals: list[Seat]) -> float:
    samples = 3000 if view.to_call > 10 * view.big_blind else 1000
    return estimate(view, [read(view, other.seat) for other in rivals], samples)


def _odds(view: View) -> float:
    """The share of the pot that a call pays. Bets beyond our stack are not ours to win."""
    reach = view.seats[view.position].bet + view.to_call
    beyond = sum([max(other.bet - reach, 0) for other in view.seats])
    return view.to_call / (view.pot - beyond + view.to_call)


def _settles(view: View, rivals: list[Seat]) -> bool:
    """Whether a call leaves little or nothing more to bet."""
    return min(view.stack - view.to_call, max([other.stack for other in rivals])) < view.pot / 4


def _acts_last(view: View, rivals: list[Seat]) -> bool:
    return not any(other in rivals for other in view.seats[view.position + 1 :])


def _raise(view: View, share: float) -> Move:
    """A raise of half the stack could not be folded afterwards, so it becomes all of it."""
    move = view.raise_pot(share)
    return view.all_in() if move.to > stack_bb(view) * view.big_blind / 2 else move
