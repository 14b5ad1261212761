"""Six-handed matches per CPU second, beside two other engines: `python bench/engines.py`.

Needs `pip install pokerkit texasholdem`. All play one policy from fresh stacks of 100 big blinds:
fold 15% of the time when there is a bet, make the smallest raise 15% of the time, and else call.
Ours is the whole of `poker bots`: a view for each decision, the referee and the watchdog.
`--source` names the `src` of an earlier release, whose real actors then play in each round too.
The rounds are interleaved and the median is kept. Exits 1 unless every target is met.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import poker
from poker.bots.view import Move, View

try:
    from poker.bots.arena.batch import play_batch
    from poker.bots.arena.match import Match
except ModuleNotFoundError:  # as 0.1.0 named them
    from poker.load.match import Match
    from poker.load.match_workers import play_lane as play_batch

# How many times as fast as each other one, and which of ours.
TARGETS = {"texasholdem": (2, "engine"), "PokerKit": (10, "engine"), "released": (3, "real actors")}
ACTOR_HANDS = 600
FOLDS, RAISES = 0.15, 0.85

decisions = 0


def policy(roll: float, owes: bool, can_raise: bool) -> str:
    global decisions
    decisions += 1
    return "fold" if roll < FOLDS and owes else "raise" if roll > RAISES and can_raise else "call"


def bot(view: View) -> Move:
    choice = policy(view.roll, view.to_call > 0, view.min_raise_to is not None)
    if choice == "raise":
        return view.raise_to(view.min_raise_to)
    return view.fold() if choice == "fold" else view.call()


def ours(hands: int, seed: int, tables: int = 0) -> None:
    match = Match((f"{__file__}:counted",) * 6, hands, seed, tables=tables)
    outcome = play_batch(match, range(hands), Path(os.devnull), [0, 0])
    assert not any(faults.count for faults in outcome.faults)
    assert len(outcome.winnings[0]) == hands and sum(map(sum, outcome.winnings)) == 0


# A match runs this file anew for each player, and their decisions are counted in the first copy.
counted = getattr(sys.modules["__main__"], "bot", bot)


def with_texasholdem(hands: int, seed: int) -> None:
    from texasholdem import ActionType, TexasHoldEm

    rng = Random(seed)
    game = TexasHoldEm(buyin=10_000, big_blind=100, small_blind=50, max_players=6)
    for _ in range(hands):
        for player in game.players:
            player.chips = 10_000
        game.start_hand()
        while game.is_hand_running():
            seat = game.current_player
            owed, chips = game.chips_to_call(seat), game.players[seat].chips
            least = game.min_raise()
            choice = policy(rng.random(), owed > 0, game.raise_option and chips >= owed + least)
            if choice == "raise":
                game.take_action(ActionType.RAISE, total=game.value_to_total(least, seat))
            elif choice == "fold":
                game.take_action(ActionType.FOLD)
            else:
                game.take_action(ActionType.CALL if owed else ActionType.CHECK)


def with_pokerkit(hands: int, seed: int) -> None:
    from pokerkit import Automation, NoLimitTexasHoldem

    rng = Random(seed)
    game = NoLimitTexasHoldem(tuple(Automation), True, 0, (50, 100), 100)
    for _ in range(hands):
        state = game(10_000, 6)
        while state.status:
            least = state.min_completion_betting_or_raising_to_amount
            choice = policy(rng.random(), state.checking_or_calling_amount > 0, least is not None)
            if choice == "raise":
                state.complete_bet_or_raise_to(least)
            elif choice == "fold":
                state.fold()
            else:
                state.check_or_call()


def measure(play: Callable[[int, int], None], hands: int, seed: int) -> tuple[float, float]:
    """Hands per CPU second, and decisions a hand."""
    global decisions
    decisions, began = 0, time.process_time()
    play(hands, seed)
    return hands / (time.process_time() - began), decisions / hands


def on_actors(source: Path, seed: int) -> tuple[float, float]:
    """In a process of its own, so that every release is measured alike."""
    command = [sys.executable, __file__, "--source", source, "--one-round", str(seed)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)})
    return tuple(json.loads(printed))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--source", type=lambda path: Path(path).resolve())
    parser.add_argument("--one-round", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    here = Path(poker.__file__).resolve().parents[1]
    if options.source and not (options.source / "poker" / "__init__.py").exists():
        parser.error(f"{options.source} has no package `poker` in it")
    if options.one_round is not None:
        assert here == options.source
        play = partial(ours, tables=10)
        play(ACTOR_HANDS // 2, 0)
        print(json.dumps(measure(play, ACTOR_HANDS, options.one_round)))
        return 0

    engines: dict[str, Callable[[int], tuple[float, float]]] = {
        "engine": partial(measure, ours, 4000),
        "texasholdem": partial(measure, with_texasholdem, 1000),
        "PokerKit": partial(measure, with_pokerkit, 150),
    }
    for run in engines.values():
        run(0)  # pays for imports and tables
    engines["real actors"] = partial(on_actors, here)
    if options.source:
        engines["released"] = partial(on_actors, options.source)
    seeds = range(1, options.rounds + 1)
    rounds = [{name: run(seed) for name, run in engines.items()} for seed in seeds]

    rate = {name: statistics.median(each[name][0] for each in rounds) for name in engines}
    missed = False
    for name in engines:
        line = f"{name:12} {rate[name]:7,.0f} hands per CPU second"
        line += f"  {statistics.mean(each[name][1] for each in rounds):.1f} decisions a hand"
        if name in TARGETS:
            target, which = TARGETS[name]
            line += f"  {which}: {rate[which] / rate[name]:.1f} times this (target {target})"
            missed |= rate[which] < target * rate[name]
        print(line)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
