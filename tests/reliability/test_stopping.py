"""Every way that a real server stops, short of being killed, and what the next one finds."""

import resource
import signal
import socket
import subprocess
import sys

import psutil
import pytest
import trio
from trio_websocket import connect_websocket_url

from poker.protocol.messages import RESTARTING
from tests.kit.player import Hangup, act, guest, http, play_hand, seat_all
from tests.kit.process import ServerProcess


async def mid_hand(nursery, server):
    players = [await guest(nursery, server.url, name) for name in ("Ann", "Bob")]
    code = await seat_all(players, actionSeconds=600)
    await act(players, "raise", 40)
    return code, players


async def come_back(nursery, server, code, players):
    for player in players:
        await player.connect(nursery, server.url)
        await player.join(code)


async def close_code(player):
    with pytest.raises(Hangup):
        await player.until(lambda: False, 60)
    return player.close_code


def felt(player):
    return player.table.hand.id, player.table.hand.pot, player.stacks, player.mirror.you.cards


async def get_until(url, wanted, token=None):
    with trio.fail_after(60):
        while not wanted(body := (await http("GET", url, token)).json()):  # noqa: ASYNC110
            await trio.sleep(0.1)
    return body


async def recorded(server, code, player, hand_ids):
    """Wait until the table's list of hands holds these, and return it."""

    def listed(body):
        return [hand["id"] for hand in body.get("hands", ())]

    url = f"{server.url}/tables/{code}/hands"
    return listed(
        await get_until(url, lambda body: set(hand_ids) <= set(listed(body)), player.token)
    )


async def test_sigterm_waits_for_no_stuck_client_and_the_hand_goes_on(tmp_path, nursery):
    with ServerProcess(tmp_path) as server:
        code, players = await mid_hand(nursery, server)
        before = felt(players[0])
        headers = [(b"Authorization", f"Bearer {players[0].token}".encode())]
        address = f"ws://127.0.0.1:{server.port}/ws"
        deaf = await connect_websocket_url(nursery, address, extra_headers=headers)
        await deaf.send_message(f'{{"type": "table:join", "id": 0, "code": "{code}"}}')
        for _ in range(100):
            await deaf.send_message('{"type": "state:resync", "id": 1}')
        with (
            socket.create_connection(("127.0.0.1", server.port)) as half_a_head,
            socket.create_connection(("127.0.0.1", server.port)) as half_a_body,
        ):
            half_a_head.sendall(b"GET /ws HTT")
            half_a_body.sendall(
                b"POST /auth/guest HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                b"Content-Type: application/json\r\nContent-Length: 50\r\n\r\n{"
            )
            await http("GET", f"{server.url}/health")
            assert server.stop() == 0  # past its deadline it would die of an alarm
        assert [await close_code(player) for player in players] == [RESTARTING] * 2

        await come_back(nursery, server.start(), code, players)
        assert felt(players[0]) == before
        assert (await play_hand(players))["handId"] == before[0]


async def test_sigterm_waits_for_no_dead_database_and_its_hands_are_recorded_later(
    tmp_path, nursery, own_postgres
):
    with ServerProcess(tmp_path, DATABASE_URL=own_postgres.url) as server:
        code, players = await mid_hand(nursery, server)
        own_postgres.freeze()
        played = [(await play_hand(players))["handId"] for _ in range(3)]
        assert server.stop() == 0
        assert await close_code(players[0]) == RESTARTING

        own_postgres.kill()
        own_postgres.start()
        assert await recorded(server.start(), code, players[0], played) == played[::-1]


async def test_a_drain_finishes_the_hand_and_a_second_server_is_refused(tmp_path, nursery):
    with ServerProcess(tmp_path) as server:
        _, players = await mid_hand(nursery, server)
        second = await trio.run_process(
            [sys.executable, "-m", "poker", "serve", "--port", "0", "--data", server.data],
            cwd=tmp_path,
            check=False,
            capture_stdout=True,
            stderr=subprocess.STDOUT,
        )
        assert second.returncode == 2
        assert b"Another server is using the data folder" in second.stdout

        server.process.send_signal(signal.SIGUSR1)
        await players[0].until(lambda: players[0].table.room.draining, 60)
        await play_hand(players)
        assert await close_code(players[0]) == RESTARTING
        assert len(players[0].of("hand:dealt")) == 1
        assert server.process.wait(30) == 0


async def test_a_changed_deck_key_voids_the_open_hand_and_spoils_no_history(tmp_path, nursery):
    with ServerProcess(tmp_path, POKER_DECK_KEY="the first deck key, of enough length") as server:
        code, players = await mid_hand(nursery, server)
        ann, result = players[0], await play_hand(players)
        await act(players, "raise", 40)
        voided = ann.table.hand.id
        assert server.stop() == 0

        server.settings["POKER_DECK_KEY"] = "the second deck key, of enough length"
        await come_back(nursery, server.start(), code, players)
        assert "deck key has changed" in ann.table.room.alert
        await ann.until(lambda: ann.table.hand, 60)
        assert ann.table.hand.id != voided
        stacks = {seat.seat: seat.stack + seat.bet for seat in ann.table.seats}
        assert stacks == {each["seat"]: each["stack"] for each in result["stacks"]}
        await recorded(server, code, ann, [voided])
        proof = await http("GET", f"{server.url}/hands/{result['handId']}/verify", ann.token)
        assert (proof.json()["commitment"], proof.json()["deal"]) == (True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
async def test_a_full_disk_shows_in_health_and_leaves_no_stale_journal(tmp_path, nursery):
    def allow_files_of(size):  # past which every write fails, the journal's and SQLite's alike
        limits = size, resource.RLIM_INFINITY
        psutil.Process(server.process.pid).rlimit(resource.RLIMIT_FSIZE, limits)

    with ServerProcess(tmp_path) as server:
        code, players = await mid_hand(nursery, server)
        ann, health = players[0], f"{server.url}/health"
        allow_files_of(1)
        played = [(await play_hand(players))["handId"] for _ in range(2)]
        body = await get_until(health, lambda body: "journal" in body.get("problems", ()))
        assert body["status"] == "degraded"

        allow_files_of(resource.RLIM_INFINITY)
        await get_until(health, lambda body: "journal" not in body.get("problems", ()))
        assert await recorded(server, code, ann, played) == played[::-1]

        await play_hand(players)
        await act(players, "raise", 40)  # a hand that the new journal holds from its deal
        seen = ann.table.hand.id
        allow_files_of(1)
        await act(players, "raise", 100)
        server.kill()
        await come_back(nursery, server.start(), code, players)
        assert ann.table.room.alert
        await ann.until(lambda: ann.table.hand, 60)
        assert ann.table.hand.id != seen
        assert sum(ann.stacks.values()) + ann.table.hand.pot == 2000
