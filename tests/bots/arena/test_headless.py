from random import Random

import pytest
from msgspec.structs import replace

from poker.bots.arena import headless
from poker.bots.arena.direct import play_hand, seating
from poker.bots.arena.match import Match, MatchStopped
from poker.bots.arena.workers import run_match
from poker.bots.builtin import random
from poker.engine.cards import DECK
from poker.engine.phh import replay
from poker.engine.poker import showdown
from tests.bots.arena.test_match import MOODY, bot_file
from tests.kit.size import SOAK


@pytest.mark.soak
@pytest.mark.timeout(7200 if SOAK else 180)
def test_many_tables_play_at_once_with_chips_conserved():
    tables, each, seats = (2000, 100, 2) if SOAK else (30, 4, 6)
    outcome = run_match(Match(("random",) * seats, tables * each, tables=tables))
    hands = list(zip(*outcome.winnings, strict=True))
    assert len(hands) == tables * each
    assert all(sum(won) == 0 for won in hands) and sum(map(any, hands)) > 0.9 * len(hands)


def test_tables_deal_a_variant_and_tell_its_bots():
    games = set()

    def watch(seat, view):
        games.add((view.variant, view.limit, len(view.cards)))
        return random(view)

    match = Match(("random",) * 3, 6, tables=2, record=True, variant="omaha5", limit="fixed")
    hands = "".join(text for _, text in headless.play_hands(match, watch, lambda: None))
    assert games == {("omaha5", "fixed", 5)}
    assert [hand.status for hand in replay(hands)] == ["ok"] * 6


def test_one_seed_gives_one_result_whatever_the_scheduler_does(tmp_path):
    match = Match((bot_file(tmp_path, MOODY), "random"), 61, seed=3, tables=8)
    assert run_match(match) == run_match(match)


@pytest.mark.parametrize("players", [2, 3, 9])
def test_a_bot_sees_on_the_engine_exactly_what_a_table_s_messages_tell_it(players):
    hands = [[]]

    def watch(seat, view):
        hands[-1].append(view)
        return random(view)

    match = Match(("random",) * players, 20, tables=1)
    list(headless.play_hands(match, watch, lambda: hands.append([])))
    for views in hands[:-1]:
        held = {view.position: view.cards for view in views}
        used = {*views[-1].board, *sum(held.values(), ())}
        spare = (card for card in DECK if card not in used)
        cards = [card for n in range(players) for card in held.get(n) or (next(spare), next(spare))]
        expected = iter(views)

        def compare(seat, view, expected=expected):
            told = next(expected)
            assert replace(view, roll=told.roll) == told
            return random(told)

        setup = seating(players, views[0].seats[0].seat, 10_000)
        cards += [*views[-1].board, *spare]
        play_hand(setup, cards, compare, Random(), match.seat_names, views[0].hand_id)
        assert next(expected, None) is None


def test_a_table_that_loses_chips_stops_the_match(monkeypatch):
    monkeypatch.setattr(showdown, "split", lambda amount, ways: [0] * ways)
    with pytest.raises(MatchStopped, match="table:M0"):
        list(headless.play_hands(Match(("a", "b"), 5, tables=1), lambda _, v: v.call(), list))


def test_a_bot_is_told_the_stacks_as_paid_and_starts_afresh_even_after_losing_all():
    told, match = [], Match(("a", "b", "c"), 8, tables=1)
    hands = headless.play_hands(match, lambda _, v: v.all_in(), list, lambda _, r: told.append(r))
    assert [net for won, _ in hands for net in won] == [result.net for result in told]
    assert -10_000 in [result.net for result in told[:-3]]
    for result in told:
        stacks = {seat.seat: seat.stack for seat in result.seats}
        assert len(stacks) == 3 and stacks[result.seat] == 10_000 + result.net
        assert result.cards == result.shown.get(result.seat, result.cards)
