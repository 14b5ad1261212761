"""Real nginx, PostgreSQL, Redis and three nodes, with players at the tables throughout."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import httpx
import pytest
import trio

from poker.load import player, tournament
from poker.load.plan import Plan
from poker.load.run import run
from poker.protocol.messages import SIGNED_OUT
from poker.web.forwarding import FORWARDED
from tests.kit.cluster import SECRETS, open_cluster, wait_until
from tests.kit.player import Hangup, Player, guest, http, play_hand, seat_all
from tests.kit.size import SOAK
from tests.kit.wallet import WALLET, Bank, eventually, gamble

TABLES, THINK_S = (120, 0.5) if SOAK else (6, 0.15)

FREE = "room::jsonb #> '{rules, wallet}' <> 'true'"

# The database's own account of who committed what, whatever the nodes believe.
WITNESS = """
CREATE TABLE witnessed (at BIGSERIAL, code TEXT, epoch BIGINT, seq BIGINT, writer TEXT);
CREATE FUNCTION witness() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO witnessed (code, epoch, seq, writer)
    VALUES (NEW.code, NEW.epoch, NEW.seq, current_setting('application_name'));
    RETURN NULL;
END $$;
CREATE TRIGGER witness AFTER UPDATE ON tables FOR EACH ROW
    WHEN (OLD.seq <> NEW.seq) EXECUTE FUNCTION witness();
"""


@pytest.fixture
def cluster(tmp_path, own_postgres, redis_url, monkeypatch):
    settings = WALLET | {"POKER_WALLET_RAKE_PERCENT": "5"}
    with open_cluster(tmp_path, own_postgres.url, redis_url, **settings) as opened:
        monkeypatch.setenv("SSL_CERT_FILE", str(opened.nginx.ca_file))
        opened.query(WITNESS)
        yield opened


async def play_through(cluster, faults, **options):
    """Run the load test, with members at a wallet table on each node, until `faults` returns."""
    plan = Plan((cluster.url,), TABLES, 3, 400, THINK_S, ca_file=cluster.nginx.ca_file, **options)
    seated, over = threading.Event(), threading.Event()

    def on_progress(progress):
        if progress.phase == "measuring":
            seated.set()

    def misbehave():
        try:
            assert seated.wait(120)
            faults()
        finally:
            over.set()

    with Bank.beside(cluster.nodes[0]) as bank:
        bank.start(cluster.url)
        members = [await bank.member(f"Member{number}") for number in range(6)]
        async with trio.open_nursery() as nursery:
            codes = []
            for node in cluster.nodes:
                await members[0].connect(nursery, node.url)
                codes.append(await members[0].create(wallet=True, seats=3, maxBuyIn=400))
            for number, member in enumerate(members):
                await bank.fund(cluster.url, member, 2000)
                table = [codes[number % 3]]
                nursery.start_soon(gamble, cluster.url, member, table, Random(number), 4)
            nursery.start_soon(trio.to_thread.run_sync, misbehave)
            load = partial(run, plan, on_progress=on_progress, enough=over.is_set)
            report = await trio.to_thread.run_sync(load)
            assert over.is_set(), "The faults outlasted the load."
            nursery.cancel_scope.cancel()
        await bank.count()
        assert (await bank.settle_up(cluster.url, members))["rake"] > 0
    assert report.errors == 0, report.error_examples
    assert report.tables_playing_at_end == TABLES
    return report


def check_the_record(cluster):
    owners = "SELECT code FROM witnessed GROUP BY code, epoch HAVING COUNT(DISTINCT writer) > 1"
    assert cluster.query(owners) == []
    backwards = """
        SELECT code FROM (
            SELECT code, epoch - lag(epoch) OVER turn AS epochs, seq - lag(seq) OVER turn AS seqs
            FROM witnessed WINDOW turn AS (PARTITION BY code ORDER BY at)
        ) AS steps WHERE epochs < 0 OR seqs <= 0"""
    assert cluster.query(backwards) == []
    # Each player's net, over all their sittings, is what the recorded hands gave and took.
    unexplained = """
        SELECT code, sat FROM tables, jsonb_array_elements(room::jsonb -> 'seats') AS sat
        WHERE (sat ->> 'stack')::bigint - (sat ->> 'bought')::bigint + (
            SELECT COALESCE(SUM(cashed - bought), 0) FROM table_sessions
            WHERE table_code = code AND user_id = sat ->> 'user_id' AND ended_ts IS NOT NULL
        ) <> (
            SELECT COALESCE(SUM(won - wagered), 0) FROM hand_players JOIN hands ON id = hand_id
            WHERE table_code = code AND user_id = sat ->> 'user_id' AND status = 'finished'
        )"""
    assert cluster.query(unexplained) == []
    unbalanced = """
        SELECT id FROM hands JOIN hand_players ON id = hand_id
        GROUP BY id HAVING SUM(wagered - won) <> COALESCE(hands.rake, 0)"""
    assert cluster.query(unbalanced) == []
    assert cluster.query("SELECT 1 FROM fenced_hands JOIN hands USING (id) WHERE pot > 0") == []


def epochs(cluster):
    return dict(cluster.query("SELECT code, epoch FROM tables"))


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_play_goes_on_through_a_kill_a_freeze_and_a_database_restart(cluster, own_postgres):
    takeovers_s = []

    def lose(node, how):
        lost, began = cluster.tables_of(node), time.monotonic()
        node.process.send_signal(how)
        wait_until(lambda: len(cluster.tables_of(node)) < len(lost))
        takeovers_s.append(time.monotonic() - began)
        wait_until(lambda: not cluster.tables_of(node))

    def faults():
        before = epochs(cluster)
        own_postgres.kill()
        time.sleep(12 if SOAK else 1)  # the longer one outlasts every lease
        own_postgres.start()
        cluster.wait_until_acquainted()
        assert epochs(cluster) == before

        killed, frozen, _ = cluster.nodes
        with ThreadPoolExecutor() as together:
            list(together.map(lose, (killed, frozen), (signal.SIGKILL, signal.SIGSTOP)))
        frozen.process.send_signal(signal.SIGCONT)
        killed.process.wait()
        killed.start()
        cluster.wait_until_acquainted()

    report = await play_through(cluster, faults, tolerate_faults=True, patience_s=4)
    print(f"Takeovers began after {takeovers_s} s; {report.voided_hands} hands were voided.")
    assert report.voided_hands
    assert min(takeovers_s) > 8  # a lease, less the second between renewals
    check_the_record(cluster)


@pytest.mark.soak
@pytest.mark.timeout(600)
async def test_a_rolling_restart_voids_nothing_and_loses_no_seat(cluster):
    def faults():
        for node in cluster.nodes:
            cluster.roll(node)

    report = await play_through(cluster, faults)
    assert (report.voided_hands, report.rollbacks, report.lost_hands) == (0, 0, 0)
    assert min(epochs(cluster).values()) >= 1
    assert cluster.query("SELECT id FROM hands WHERE status = 'voided'") == []
    reseated = "SELECT code FROM tables WHERE (room::jsonb -> 'sittings')::int > 3 AND " + FREE
    assert cluster.query(reseated) == []
    check_the_record(cluster)


@pytest.mark.timeout(400)
def test_a_drain_and_then_a_takeover_each_carry_a_whole_tournament(cluster, monkeypatch):
    survived = threading.Event()

    def choose(to_call, raises):
        if survived.is_set() and raises:
            return {"action": "raise", "to": max(raises)}
        return {"action": "call" if to_call else "check"}

    def every_table_plays_on(node):
        sql = """SELECT code FROM tables WHERE tournament <> code AND node = %s AND EXISTS (
            SELECT 1 FROM hands WHERE table_code = code
            AND status = 'finished' AND started_ts > %s)"""
        since_ts = time.time_ns() // 10**6
        wait_until(lambda: len(cluster.query(sql, node.settings["POKER_NODE_URL"], since_ts)) == 3)

    def every_node_answers(code):
        late = cluster.request("POST", "/auth/guest", json={"displayName": "Late"}).json()
        bearer = {"Authorization": f"Bearer {late['accessToken']}"}
        with httpx.Client(headers=bearer, trust_env=False, timeout=30) as client:
            for node in cluster.nodes:
                address = f"{node.url}/tournaments/{code}"
                seen = client.get(address, params={"players": "none"}).json()
                assert (seen["playersLeft"], seen["players"]) == (9, [])
                refused = client.post(f"{address}/remove", json={"userId": "anyone"})
                assert (refused.status_code, refused.json()["error"]["code"]) == (403, "forbidden")
                second_hop = client.get(address, headers={FORWARDED: "1"})
                assert second_hop.status_code == (200 if node is cluster.owner(code) else 503)

    def faults():
        try:
            wait_until(lambda: cluster.query("SELECT 1 FROM hands"))
            [(code,)] = cluster.query("SELECT code FROM tables WHERE code = tournament")
            every_table_plays_on(first := cluster.owner(code))
            every_node_answers(code)
            assert first.stop(signal.SIGUSR1, patience_s=120) == 0
            wait_until(lambda: code not in cluster.tables_of(first))
            every_table_plays_on(second := cluster.owner(code))
            assert cluster.query("SELECT id FROM hands WHERE status = 'voided'") == []
            second.kill()
            every_table_plays_on(*[node for node in cluster.nodes if node not in (first, second)])
        finally:
            survived.set()

    monkeypatch.setattr(player, "choose_move", choose)
    options = {"ca_file": cluster.nginx.ca_file, "tolerate_faults": True, "entrants": 9}
    with ThreadPoolExecutor() as beside:
        misbehaving = beside.submit(faults)
        report = tournament.run(Plan((cluster.url,), 3, 3, 600, 0.03, **options))
        misbehaving.result()
    assert report.errors == 0, report.error_examples
    assert report.tournament.moves > 0


async def test_every_node_knows_the_same_people_tables_and_limits(
    tmp_path, postgres_url, redis_url, nursery
):
    settings = {"POKER_RATE_LIMITS": "on", "POKER_MAX_TABLES": "1"}
    with open_cluster(tmp_path, postgres_url, redis_url, **settings) as cluster:
        first, second, third = (node.url for node in cluster.nodes)
        ann, bob = [await guest(nursery, first, name) for name in ("Ann", "Bob")]
        code = await seat_all([ann, bob])
        hand_id = (await play_hand([ann, bob]))["handId"]

        tab = await Player(ann.user_id, "Ann", ann.token).connect(nursery, second)
        moved = await tab.ask("table:join", code=code)
        assert moved["error"]["code"] == "moved"
        assert moved["url"] == cluster.url.replace("https", "wss") + "/node/1/ws"
        passed_on = await bob.ask("table:join", code=await bob.create())  # the first node is full
        assert passed_on["url"].endswith(("/node/2/ws", "/node/3/ws"))

        async def recorded():
            return (await http("GET", f"{third}/hands/{hand_id}", ann.token)).is_success

        await eventually(recorded)
        board = (await http("GET", f"{second}/leaderboard?metric=hands", ann.token)).json()
        assert {row["name"] for row in board["rows"]} == {"Ann", "Bob"}

        phone = {"phone": "+1 202 555 0143"}
        asked = [cluster.request("POST", "/auth/otp/request?x=1", json=phone) for _ in range(6)]
        assert [reply.is_success for reply in asked] == [True] * 5 + [False]

        cookie = "; ".join(f"{name}={value}" for name, value in ann.cookies.items())
        await http("POST", f"{third}/auth/logout", headers={"Cookie": cookie})
        for each in ann, tab:
            with pytest.raises(Hangup, match=str(SIGNED_OUT)):
                await each.until(lambda: False, patience=30)

        game = {"seats": 2, "smallBlind": 5, "bigBlind": 10, "buyIn": 500, "turnHours": 24}
        invite = cluster.request("POST", "/correspondence", bob.token, json=game).json()
        assert invite["inviteUrl"].startswith(cluster.url)
        operator = SECRETS["POKER_OPERATOR_TOKEN"]
        actors = cluster.request("GET", "/ops/actors?kind=table", operator, follow_redirects=True)
        assert [actor["name"] for actor in actors.json()["actors"]] == [f"table:{code}"]

        cluster.request("GET", "/correspondence/seat/private-word")
        assert cluster.request("GET", "/node/7/health").status_code == 404
        logged = cluster.nginx.access_log.read_text()
        assert "/auth/otp/request " in logged
        assert "private-word" not in logged
