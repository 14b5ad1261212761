import sys

import msgspec
import numpy as np
import pytest

from poker.bots.referee import ask
from poker.bots.view import Action, Move, Seat
from poker.engine.cards import DECK
from tests.bots.kit import spot


def test_a_view_tells_the_hand_so_far():
    view = spot("AhKh", "300 f c 200", "Qh7h2c", players=3)
    assert (view.cards, view.board, view.street) == (("Ah", "Kh"), ("Qh", "7h", "2c"), "flop")
    assert (view.pot, view.stack, view.to_call, view.big_blind) == (850, 9700, 200, 100)
    assert (view.min_raise_to, view.max_raise_to, view.position) == (400, 9700, 2)
    assert view.opponents == (Seat(1, 9500, 200, False),)
    assert view.actions[0] == Action("preflop", 2, "raise", 300, 300, False)
    assert view.actions[-1] == Action("flop", 1, "raise", 200, 200, False)


def test_a_view_holds_no_card_but_the_bot_s_own_and_the_board():
    text = msgspec.json.encode(spot("AhKh", "c c c", "Qh7h2c3d9s", players=3)).decode()
    assert {card for card in DECK if f'"{card}"' in text} == {"Ah", "Kh", "Qh", "7h", "2c"}


def test_sizing_stays_legal():
    view = spot("AhKh", "300")
    assert [view.raise_pot(share).to for share in (0, 1, 500)] == [500, 900, 10_000]
    assert view.raise_to(600.0) == view.raise_to(np.int64(600)) == Move("raise", 600)
    facing_all_in = spot("AhKh", "10000")
    assert facing_all_in.min_raise_to is facing_all_in.max_raise_to is None
    assert facing_all_in.raise_pot() == facing_all_in.all_in() == Move("call")


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: sys.exit(3), "SystemExit"),
        (lambda view: None, "returned None"),
        (lambda view: "call", "returned 'call'"),
        (lambda view: view.raise_to(1), "and 10000, not 1"),
        (lambda view: view.raise_to(600.5), "whole number"),
        (lambda view: view.raise_to(float("nan")), "whole number"),
        (lambda view: Move("raise", 10**9), "must be to between"),
        (lambda view: Move("dance"), "returned Move"),
        (lambda view: setattr(view, "to_call", 0), "AttributeError"),
    ],
)
def test_a_faulty_bot_checks_or_folds_and_is_told_where_and_why(bot, words):
    for moves, fallback in (("300", "fold"), ("c", "check")):
        move, fault = ask(bot, spot("AhKh", moves))
        assert move.action == fallback
        assert words in fault.why and "AhKh" in fault.spot
        assert fault.where == f"test_view.py:{bot.__code__.co_firstlineno} in <lambda>"
