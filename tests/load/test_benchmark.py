"""Each part of `make bench` at a small size. No figure is held to its target here."""

import re
import sys
from argparse import Namespace
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from bench.load import __main__ as command
from bench.load import compare, release, servers
from bench.load.capacity import capacity, shortfalls
from poker.games import GAMES
from poker.load.plan import Plan
from poker.settings_source import NAMES
from tests.services import missing

PEER_IS_INSTALLED = (Path(command.__file__).parents[1] / "node_modules/better-sqlite3").exists()


@pytest.fixture
def bench(monkeypatch, capsys):
    def printed(arguments):
        monkeypatch.setattr(sys, "argv", ["bench.load", "--rounds", "1", *arguments.split()])
        with pytest.raises(SystemExit) as ended:
            command.main()
        text = capsys.readouterr().out
        assert ended.value.code == ("MISSED" in text), text
        return text

    return printed


def test_ours_is_compared_with_the_first_release_and_with_no_pause(bench):
    try:
        release.source()
    except SystemExit:
        pytest.skip("needs the repository's history, which a shallow clone or an export lacks")
    others = "--against 0.1.0 --against no-pause --against echo"
    text = bench(f"compare {others} --tables 3 --seconds 1 --think 0.02")
    assert "POKER_CROWD_PAUSE_MS" in NAMES
    for own in "ours", "no-pause":
        assert re.search(rf"CPU per action, µs: {own} .*, 0\.1\.0 .*p50/p99", text)
    assert re.search(r"seat a player, µs: ours .*, for a target of 0\.333x", text)
    assert "met    0 errors in 4 runs" in text


def test_the_peer_plays_whole_hands_and_keeps_its_chips(bench):
    if not PEER_IS_INSTALLED:
        missing("the Node servers", "run `make node-servers`, which may compile SQLite")
    text = bench("saturated --against peer --against relay --tables 30 --seconds 1")
    assert re.search(r"peer +3 tables .* actions a hand", text)
    assert re.search(r"when saturated, µs: ours .*, peer .*, for a target of 1\.2x", text)
    assert "met    0 errors in 3 runs" in text


def test_every_game_has_a_cost(bench):
    text = bench("games --tables 10 --seconds 1 --think 0.1")
    assert re.findall(r"(\w+) +1 tables .* µs each", text) == list(GAMES)
    assert f"met    0 errors in {len(GAMES)} runs" in text


def test_a_row_is_the_ratio_of_medians_and_only_the_default_has_a_target(capsys):
    runs = {"ours": [8, 9, 99], "no-pause": [50], "peer": [10, 1, 10], "relay": [4]}
    rows = compare.rows(runs, "Cost", float, {"peer": 0.9, "relay": 1.25, "0.1.0": 1})
    assert list(rows) == [
        ("Cost: ours 9.0, peer 10.0: 0.90x, for a target of 0.9x", True),
        ("Cost: ours 9.0, relay 4.0: 2.25x, for a target of 1.25x", False),
    ]
    assert "Cost: no-pause 50.0, peer 10.0: 5.00x\n" in capsys.readouterr().out


def test_capacity_steps_down_to_the_first_load_that_is_held(monkeypatch):
    quick = Plan((), 1, seconds=1, think_s=0.02).as_real_game()
    real, tried = servers.ours(quick), []
    assert real.errors == 0, real.error_examples

    def slow_above_2000_tables(plan, paced):
        assert paced and plan.entropy and plan.ranked
        tried.append(plan.tables)
        p99_ms, server = 51 if plan.tables > 2000 else 50, replace(real.server, writer_age_ms=1)
        return replace(real, tables=plan.tables, p99_ms=p99_ms, server=server)

    monkeypatch.setattr(servers, "ours", slow_above_2000_tables)
    verdict, _ = capacity(Plan((), 1000), Namespace(p99=50))
    assert tried == [3000, 2500, 2000]
    assert verdict == ("One process holds 2,000 real-game tables, for a target of 3,000", False)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"errors": 2}, "2 errors"),
        ({"reconnects": 3}, "3 sockets lost"),
        ({"mean_ms": 21}, "under 99% of the actions offered"),
        ({"server": SimpleNamespace(writer_age_ms=2000)}, "the writer fell behind"),
        ({"server": SimpleNamespace(writer_age_ms=None)}, "the writer fell behind"),
    ],
)
def test_any_one_shortfall_means_that_a_load_is_not_held(change, fault):
    held = {"tables": 100, "seconds": 10, "actions": 500, "mean_ms": 19, "p99_ms": 40}
    held |= {"errors": 0, "reconnects": 0, "server": SimpleNamespace(writer_age_ms=300)}
    assert shortfalls(SimpleNamespace(**held), 50) == []
    assert shortfalls(SimpleNamespace(**held | change), 50) == [fault]
