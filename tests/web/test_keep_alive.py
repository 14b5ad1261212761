"""Many requests on one connection, with h11 as the judge of each reply."""

import json
import resource
from contextlib import asynccontextmanager
from itertools import islice

import h11
import pytest
import trio
import trio.testing
from trio_websocket import wrap_client_stream

from poker.web import http, listener, replays
from tests.kit.live import live_server
from tests.kit.player import guest, play_hand, seat_all
from tests.kit.process import ServerProcess

GUEST = b'{"displayName": "Ann"}'
SIGN_IN = b"POST /auth/guest HTTP/1.1\r\nHost: x\r\n"
OPTIONS = b"GET /auth/options HTTP/1.1\r\nHost: x\r\n\r\n"


class Client:
    def __init__(self, stream):
        self.stream, self._unread = stream, b""

    async def reply(self, to="GET"):
        """Its status, headers and body."""
        parser = h11.Connection(h11.CLIENT)
        parser.send(h11.Request(method=to, target="/", headers=[("Host", "x")]))
        if self._unread:
            parser.receive_data(self._unread)
        body = b""
        while not isinstance(event := parser.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                parser.receive_data(await self.stream.receive_some())
            elif isinstance(event, h11.Response):
                head = event
            elif isinstance(event, h11.Data):
                body += event.data
        self._unread = parser.trailing_data[0]
        return head.status_code, dict(head.headers), body

    async def ask(self, request):
        await self.stream.send_all(request)
        return await self.reply(request.split()[0])

    async def is_closed(self):
        with trio.fail_after(30):
            return not (self._unread or await self.stream.receive_some())


@asynccontextmanager
async def connect(url):
    async with await trio.open_tcp_stream("127.0.0.1", int(url.rpartition(":")[2])) as stream:
        yield Client(stream)


@pytest.fixture
async def url(tmp_path):
    async with live_server(tmp_path) as (_, url):
        yield url


def with_length(head, body):
    return head + b"Content-Length: %d\r\n\r\n" % len(body) + body


async def test_one_connection_carries_every_kind_of_reply_and_then_a_socket(url):
    async with connect(url) as client, trio.open_nursery() as nursery:
        _, headers, page = await client.ask(b"GET /lobby HTTP/1.1\r\nHost: x\r\n\r\n")
        _, same, nothing = await client.ask(b"HEAD /lobby HTTP/1.1\r\nHost: x\r\n\r\n")
        assert (int(same[b"content-length"]), nothing) == (len(page), b"")
        again = b"GET /lobby HTTP/1.1\r\nHost: x\r\nIf-None-Match: %b\r\n\r\n" % headers[b"etag"]
        assert (await client.ask(again))[0] == 304
        assert (await client.ask(b"GET /nothing HTTP/1.1\r\nHost: x\r\n\r\n"))[0] == 404
        token = json.loads((await client.ask(with_length(SIGN_IN, GUEST)))[2])["accessToken"]

        offered = ["poker", f"bearer.{token}"]
        socket = await wrap_client_stream(nursery, client.stream, "x", "/ws", subprotocols=offered)
        await socket.send_message('{"type": "ping", "id": 1}')
        assert json.loads(await socket.get_message())["ok"]
        await socket.aclose()


async def test_a_blank_line_between_requests_is_passed_over(url):
    async with connect(url) as client:
        assert (await client.ask(OPTIONS))[0] == 200
        await client.stream.send_all(b"\r\n")
        await trio.testing.wait_all_tasks_blocked(0.01)
        assert (await client.ask(OPTIONS))[0] == 200


async def test_a_stream_of_blank_lines_ends_the_connection(url):
    async with connect(url) as client:
        assert (await client.ask(OPTIONS))[0] == 200
        with pytest.raises(trio.BrokenResourceError):
            await client.stream.send_all(b"\r\n" * 16_000_000)  # more than the kernel will hold


async def test_a_hand_is_replayed_only_for_a_reader_who_still_waits(url, nursery, monkeypatch):
    players = [await guest(nursery, url, name) for name in ("Ann", "Bob")]
    await seat_all(players)
    hand_id, turns = (await play_hand(players))["handId"], []
    monkeypatch.setattr(replays, "islice", lambda *given: turns.append(1) or islice(*given))
    ask = f"GET /hands/{hand_id} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {players[0].token}"

    async def turns_taken(hang_up):
        turns.clear()
        async with connect(url) as client:
            async with replays.REPLAYING:
                await client.stream.send_all(f"{ask}\r\n\r\n".encode())
                while not replays.REPLAYING.statistics().tasks_waiting:
                    await trio.testing.wait_all_tasks_blocked(0.01)
                if hang_up:
                    await client.stream.send_eof()
            assert await client.is_closed() if hang_up else (await client.reply())[0] == 200
        return len(turns)

    assert await turns_taken(hang_up=True) == 0 < await turns_taken(hang_up=False)


async def test_a_download_leaves_its_connection_fit_for_more(url, nursery):
    players = [await guest(nursery, url, name) for name in ("Ann", "Bob")]
    code = await seat_all(players)
    await play_hand(players)
    request = f"GET /tables/{code}/export HTTP/1.1\r\nAuthorization: Bearer {players[0].token}\r\n"
    async with connect(url) as client:
        _, headers, body = await client.ask(f"{request}Host: x\r\n\r\n".encode())
        assert headers[b"transfer-encoding"] == b"chunked" and b"actions" in body
        assert (await client.ask(f"{request}\r\n".replace("/1.1", "/1.0").encode()))[2] == body
        assert await client.is_closed()


async def test_requests_sent_together_are_answered_in_order_and_no_body_is_taken_for_one(url):
    unread = with_length(b"POST /nothing HTTP/1.1\r\nHost: x\r\n", OPTIONS)
    last = with_length(SIGN_IN + b"Connection: close\r\n", GUEST)
    async with connect(url) as client:
        await client.stream.send_all(OPTIONS + unread + b"\r\n" + last)
        replies = [await client.reply() for _ in range(3)]
        assert [status for status, _, _ in replies] == [200, 404, 200]
        assert b"accessToken" in replies[2][2] and await client.is_closed()


async def test_a_client_that_asks_first_is_told_to_send_its_body(url):
    async with connect(url) as client:
        request = with_length(SIGN_IN + b"Expect: 100-continue\r\n", GUEST)
        await client.stream.send_all(request.removesuffix(GUEST))
        assert await client.stream.receive_some() == b"HTTP/1.1 100 Continue\r\n\r\n"
        await client.stream.send_all(GUEST)
        assert (await client.reply())[0] == 200


CHUNKED = SIGN_IN + b"Transfer-Encoding: chunked\r\n"


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (CHUNKED + b"\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(GUEST), GUEST), 200),
        (CHUNKED + b"\r\nzz\r\n", 400),
        (CHUNKED + b"\r\n5000\r\n" + b" " * 0x5000, 413),
        (with_length(CHUNKED, b"0\r\n\r\n"), 400),
        (with_length(SIGN_IN + b"Content-Length: 0\r\n", GUEST), 400),
        (SIGN_IN + b"Content-Length: 1000000000\r\n\r\n", 413),
        (SIGN_IN + b"Content-Length: 999\r\n\r\n", 408),
        (SIGN_IN + b"Content-Length : 0\r\n\r\n", 400),
    ],
    ids=["chunks", "bad chunks", "long chunks", "both", "two lengths", "long", "slow", "space"],
)
async def test_where_a_body_is_in_doubt_nothing_after_it_is_read(
    tmp_path, monkeypatch, sent, status
):
    monkeypatch.setattr("poker.web.app.BODY_TIMEOUT_S", 0.2)
    async with live_server(tmp_path) as (_, url), connect(url) as client:
        answered, headers, body = await client.ask(sent + OPTIONS)
        assert (answered, headers[b"connection"]) == (status, b"close")
        assert ("error" in json.loads(body)) == (status != 200)
        assert await client.is_closed()


async def test_an_idle_connection_is_closed(url, monkeypatch):
    monkeypatch.setattr(listener, "IDLE_S", 0.05)
    async with connect(url) as client:
        await client.ask(OPTIONS)
        assert await client.is_closed()


async def test_one_idle_connection_too_many_closes_the_longest_idle(url, monkeypatch):
    monkeypatch.setattr(listener, "MAX_IDLE", 2)
    async with connect(url) as first, connect(url) as second, connect(url) as third:
        for client in first, second, first, third:
            await client.ask(OPTIONS)
        assert await second.is_closed()
        assert (await first.ask(OPTIONS))[0] == (await third.ask(OPTIONS))[0] == 200


async def test_a_client_that_reads_no_replies_is_dropped(url, monkeypatch):
    monkeypatch.setattr(http, "SEND_TIMEOUT_S", 0.05)
    async with connect(url) as client:
        with pytest.raises(trio.BrokenResourceError), trio.fail_after(60):
            while True:
                await client.stream.send_all(b"GET /static/demo/recording.json HTTP/1.1\r\n")
                await client.stream.send_all(b"Host: x\r\n\r\n")


async def test_stopping_closes_idle_connections_and_unfinished_requests(tmp_path):
    async with live_server(tmp_path) as (_, url):
        port = int(url.rpartition(":")[2])
        idle, busy = [Client(await trio.open_tcp_stream("127.0.0.1", port)) for _ in range(2)]
        await busy.stream.send_all(SIGN_IN + b"Content-Length: 9\r\n\r\n")
        await idle.ask(OPTIONS)
    for client in idle, busy:
        async with client.stream:
            assert await client.is_closed()


async def test_idle_connections_give_way_when_descriptors_run_short(tmp_path):
    with ServerProcess(tmp_path) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (128, 128))
        clients = []
        for _ in range(200):
            clients.append(Client(await trio.open_tcp_stream("127.0.0.1", server.port)))
            assert (await clients[-1].ask(OPTIONS))[0] == 200
        assert await clients[0].is_closed() and "Cannot accept" not in server.log
        for client in clients:
            await client.stream.aclose()
