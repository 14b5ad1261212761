"""One port for HTTP and sockets, tried with bare TCP."""

import json
import resource

import pytest
import trio

from poker.web import listener
from tests.kit.live import live_server
from tests.kit.player import guest, http, play_hand
from tests.kit.process import ServerProcess


async def exchange(url, *pieces):
    """Send these, each in a packet of its own, and return all that comes before the close."""
    async with await trio.open_tcp_stream("127.0.0.1", int(url.rpartition(":")[2])) as stream:
        for piece in pieces:
            await stream.send_all(piece)
            await trio.sleep(0.01)
        with trio.fail_after(30):
            return b"".join([data async for data in stream])


async def test_a_request_split_anywhere_reaches_its_route_whole(tmp_path):
    body = b'{"displayName": "Ann"}'
    head = b"POST /auth/guest HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
    whole = head + b"Content-Length: %d\r\n\r\n" % len(body) + body
    async with live_server(tmp_path) as (_, url):
        for cut in 1, 20, len(whole) - len(body) - 1, len(whole) - 5:
            reply_head, _, reply = (await exchange(url, whole[:cut], whole[cut:])).partition(
                b"\r\n\r\n"
            )
            assert b"connection: close" in reply_head.lower()
            assert json.loads(reply)["user"]["displayName"] == "Ann"


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"\x16\x03\x01\x02\x00", b"400"),
        (b"GET / HTTP/1.1\r\nX: ".ljust(listener.MAX_HEAD_BYTES, b"x"), b"431"),
        (b"GET / HT", b"408"),
        (b"GET /ws HTTP/1.1\r\nHost: x\r\n\r\n", b"400"),
    ],
    ids=["tls", "endless", "unfinished", "no upgrade"],
)
async def test_what_is_no_request_is_turned_away(tmp_path, monkeypatch, sent, status):
    monkeypatch.setattr(listener, "HEAD_TIMEOUT_S", 0.5)
    async with live_server(tmp_path) as (_, url):
        assert (await exchange(url, sent)).split()[1] == status


@pytest.mark.parametrize(("proxies", "refused"), [("127.0.0.1", 0), ("192.0.2.1", 1)])
async def test_a_forwarded_address_counts_only_from_a_trusted_proxy(tmp_path, proxies, refused):
    settings = {"POKER_RATE_LIMITS": "on", "POKER_TRUSTED_PROXIES": proxies}
    async with live_server(tmp_path, **settings) as (_, url):
        statuses = [
            (
                await http(
                    "POST",
                    f"{url}/auth/guest",
                    json={"displayName": "Ann"},
                    headers={"X-Forwarded-For": f"198.51.100.{number}"},
                )
            ).status_code
            for number in range(101)
        ]
    assert statuses.count(429) == refused


async def test_a_flood_of_sockets_leaves_descriptors_for_a_bots_first_turn(tmp_path, nursery):
    with ServerProcess(tmp_path) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (128, 128))
        ann = await guest(nursery, server.url, "Ann")
        await ann.sit(await ann.create(), 0)
        flood = [await trio.open_tcp_stream("127.0.0.1", server.port) for _ in range(128)]
        await trio.to_thread.run_sync(server.wait_for, "Cannot accept connections")
        await ann.do("table:addBot", bot="house")
        while not any(event["seat"] == 1 for event in ann.events("acted")):
            await play_hand([ann])
        assert not ann.events("timedOut")
        assert "Traceback" not in server.log and "crashed" not in server.log
        for stream in flood:
            await stream.aclose()
