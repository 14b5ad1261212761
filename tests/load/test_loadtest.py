"""Small load tests on real servers, for correctness only."""

import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import httpx
import pytest
import trio
from msgspec import convert, defstruct

from poker import __version__
from poker.actors.table import HandOver
from poker.engine.table.commands import Drain, Void
from poker.load.account import Account
from poker.load.plan import Plan, Stopped
from poker.load.report import Report
from poker.load.run import run
from poker.load.search import search
from poker.load.tournament import Standings, faults_in_result
from poker.load.verdict import concluded
from poker.store.catalog import sql_tables
from poker.web import handshake, websocket
from tests.kit.commands import poker_json, stored
from tests.kit.live import live_server
from tests.kit.player import http
from tests.kit.process import ServerProcess
from tests.services import free_port


def loadtest(*arguments, **options):
    command = [sys.executable, "-m", "poker", "loadtest", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def at_second(second, act):
    return lambda progress: progress.phase == "measuring" and progress.done == second and act()


def test_a_storm_on_a_throwaway_server_in_two_processes(tmp_path):
    page = tmp_path / "load.html"
    options = "--tables 8 --seconds 2 --think 0.05 --scenario Storm --spectators 5 --entropy"
    done = loadtest(*options.split(), "--jobs", 2, "--json", "--html", page)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["tables"], report["sockets"], report["errors"]) == (8, 53, 0)
    assert (report["reconnects"], report["tablesPlayingAtEnd"], report["lostHands"]) == (53, 8, 0)
    assert report["actions"] > 0
    assert 0 < report["p50Ms"] <= report["p99Ms"] <= report["maxMs"]
    assert report["server"]["cpuUsPerAction"] > 0
    assert page.read_text().count("<svg") >= 4


def test_a_tournament_is_played_to_a_winner(tmp_path):
    with ServerProcess(tmp_path) as server:
        options = "--scenario tournament --entrants 12 --seats 3 --seconds 1 --think 0.002 --json"
        done = loadtest(*options.split(), "--url", server.url)
        assert done.returncode == 0, done.stdout + done.stderr
        assert server.stop() == 0
    report = json.loads(done.stdout)
    played = report["tournament"]
    assert (report["tables"], report["sockets"], played["entrants"]) == (4, 12, 12)
    assert played["moves"] > 0
    assert 0 < played["medianMoveMs"] <= played["longestMoveMs"]
    assert report["actions"] > report["hands"] > 0
    assert loadtest("--entrants", 20, "--scenario", "storm").returncode == 2


def test_a_real_game_is_ranked_and_has_entropy_from_every_seat(tmp_path):
    brisk = {"POKER_PACING": "on", "POKER_CEREMONY_MS": "100", "POKER_GAP_MS": "500"}
    with ServerProcess(tmp_path, **brisk) as server:
        plan = Plan((server.url,), 1, seats=2, seconds=120, think_s=0.01).as_real_game()
        later_hands = "SELECT start, ranked FROM hands WHERE status = 'finished' AND number > 1"
        report = run(replace(plan, lead_in_s=0), enough=lambda: stored(server.data, later_hands))
        assert server.stop() == 0
    assert report.errors == 0, report.error_examples
    hands = stored(server.data, later_hands)
    assert {(len(json.loads(start)["entropy"]), ranked) for start, ranked in hands} == {(2, True)}


def test_a_real_game_is_kept_off_the_leaderboards_of_your_own_server():
    done = loadtest("--real-game", "--url", f"http://127.0.0.1:{free_port()}")
    assert done.returncode == 2
    assert "leaderboards" in done.stderr


def test_a_wrong_result_is_an_error():
    def faults(*rows):
        keys = "stack", "place", "prize"
        players = [{"userId": "", "name": ""} | dict(zip(keys, row, strict=True)) for row in rows]
        last = {"status": "finished", "pool": 300, "players": players}
        return faults_in_result(convert(last, Standings))

    assert faults((9, 1, 200), (0, 2, 50), (0, 2, 50), (0, 4, 0)) == []
    assert "place 4 was due" in faults((9, 1, 300), (0, 2, 0), (0, 2, 0), (0, 3, 0))[0]
    assert "Place 0" in faults((9, 1, 300), (0, None, 0))[0]
    assert "winner" in faults((0, 1, 300), (9, 2, 0))[0]
    assert "come to 299" in faults((9, 1, 299), (0, 2, 0))[0]


def test_a_stalled_server_cannot_hide_and_tables_close_and_nobody_ranks(tmp_path):
    with ServerProcess(tmp_path, POKER_OPERATOR_TOKEN="operator") as server:

        def stall():
            server.process.send_signal(signal.SIGSTOP)
            time.sleep(1)
            server.process.send_signal(signal.SIGCONT)

        plan = Plan((server.url,), 2, seats=2, seconds=3, think_s=0.02, hands_per_table=2)
        report = run(plan, operator_token="operator", on_progress=at_second(1, stall))
        guest = httpx.post(f"{server.url}/auth/guest", json={"displayName": "Ann"}).json()
        bearer = {"Authorization": f"Bearer {guest['accessToken']}"}
        assert httpx.get(f"{server.url}/leaderboard", headers=bearer).json()["rows"] == []
    assert report.errors == 0, report.error_examples
    assert report.max_ms > 500
    assert report.tables_closed > 0
    assert report.server.memory_mb > 0


@pytest.mark.parametrize("tolerate", [True, False])
def test_hands_voided_by_a_crash_are_counted_and_are_errors_unless_tolerated(tmp_path, tolerate):
    with ServerProcess(tmp_path) as server:

        def crash():
            server.kill()
            shutil.rmtree(server.data / "journal")
            server.start()

        plan = Plan((server.url,), 3, seconds=2, think_s=1, tolerate_faults=tolerate)
        report = run(plan, on_progress=at_second(1, crash))
    assert (report.voided_hands, report.tables_playing_at_end) == (3, 3)
    assert bool(report.errors) != tolerate, report.error_examples


def test_a_rate_limit_is_named_before_any_guest_is_made(tmp_path):
    with (
        ServerProcess(tmp_path, POKER_RATE_LIMITS="on", POKER_JOIN_CODE="sesame") as server,
        pytest.raises(Stopped, match=r"rate limit.*POKER_RATE_LIMITS=off.*POKER_JOIN_CODE"),
    ):
        run(Plan((server.url,), 20))
    assert stored(server.data, "SELECT id FROM users") == []


async def test_a_fixed_load_is_gated_and_its_guests_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setenv("POKER_JOIN_CODE", "sesame")
    async with live_server(tmp_path, POKER_JOIN_CODE="sesame") as (server, url):
        namesake = {"displayName": "Load 0-0", "joinCode": "sesame"}
        kept = (await http("POST", f"{url}/auth/guest", json=namesake)).json()["user"]["id"]
        options = f"--url {url} --tables 2 --seats 2 --seconds 1 --think 0.02 --p99 0.01 --json"
        done = await trio.to_thread.run_sync(loadtest, *options.split())
        report = json.loads(done.stdout)
        assert (done.returncode, report["verdict"], report["errors"]) == (1, "fail", 0)
        assert "over 0.01 ms" in report["reason"] and report["search"] is None
        assert report["version"] == report["serverVersion"] == __version__
        assert report["command"] == f"poker loadtest {options}"
        assert report["date"].startswith("20") and "core" in report["machine"]
        assert concluded(convert(report, Report), "", 1e6).verdict == "pass"

        prune = partial(poker_json, tmp_path, "prune", "--load-tests", "--yes", "--data", tmp_path)
        assert await trio.to_thread.run_sync(prune) == {"guests": 0, "tables": 0, "guestsLeft": 4}
        while tables := server.tree.tables():
            for code in tables:
                for message in Drain(), Void("The test is over."), HandOver():  # to sleep, now
                    server.tree.supervisor.children[f"table:{code}"].actor.mailbox.post(message)
            await trio.sleep(0.1)
        assert await trio.to_thread.run_sync(prune) == {"guests": 4, "tables": 2, "guestsLeft": 0}
    left = {each.name for each in sql_tables() if stored(tmp_path, f"SELECT 1 FROM {each.name}")}
    assert left <= {"users", "sessions", "jobs"}
    assert stored(tmp_path, "SELECT id FROM users") == [(kept,)]


def test_the_open_file_limit_is_named():
    done = loadtest(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 256)))
    assert done.returncode == 2
    assert "open-file limit is 256" in done.stderr


def test_a_server_that_is_not_there_is_named():
    url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(Stopped, match=f"Nothing answers at {url}"):
        run(Plan((url,), 1))


async def test_a_slow_reader_is_closed_while_its_table_plays_on(tmp_path, monkeypatch):
    monkeypatch.setattr(handshake, "SEND_BUFFER_BYTES", 1024)
    monkeypatch.setattr(websocket, "STALL_S", 0.1)
    async with live_server(tmp_path) as (server, url):
        plan = Plan((url,), 1, seconds=120, think_s=0.05, slow_share=1)
        counters = server.tree.runtime.counters
        report = await trio.to_thread.run_sync(
            lambda: run(plan, enough=lambda: counters.slow_clients > 1)
        )
    assert (report.errors, report.sockets) == (0, 7)
    assert report.slow_readers_closed > 0
    assert report.seconds < 120


async def test_a_token_is_refreshed_when_it_is_old(tmp_path):
    cookies = set()

    class Spy(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            if request.url.path == "/auth/refresh":
                cookies.add(request.headers["Cookie"])
            return await super().handle_async_request(request)

    async with live_server(tmp_path) as (_, url), Spy() as spy:
        account = Account(spy, url, "Ann")
        me = await account.get("/auth/me")
        for _ in range(2):
            account.expire()
            assert await account.get("/auth/me") == me
    assert len(cookies) == 2


@pytest.mark.parametrize(("knee", "start"), [(730, 100), (30, 100), (0, 4), (9999, 100)])
def test_the_search_closes_in_on_the_knee(knee, start):
    fixed = {"p50_ms": 1, "actions_per_second": 1, "errors": 0, "generator_saturated": False}
    fixed |= {"error_examples": (), "search": None}
    report = defstruct("Report", ["tables", "p99_ms", *[(k, object, v) for k, v in fixed.items()]])
    found = search(lambda tables: report(tables, 5 if tables <= knee else 500), start, 3000, 50)
    assert 0.9 * min(knee, 3000) <= found.search.most_tables <= min(knee, 3000)
    assert len(found.search.trials) < 10


@pytest.mark.parametrize(
    "game", ["blackjack --scenario storm", "last-card --set mode=noMercy --set target=0"]
)
def test_another_game_is_played_and_checked(game):
    options = (
        f"--tables 2 --seats 2 --seconds 2 --think 0 --spectators 1 --entropy --json --game {game}"
    )
    done = loadtest(*options.split())
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["errors"], report["tablesPlayingAtEnd"], report["lostHands"]) == (0, 2, 0)
    assert report["actions"] > 0 and report["game"] in ("blackjack", "lastCard")
