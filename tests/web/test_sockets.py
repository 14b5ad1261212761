"""Who gets a socket, and how one is lost."""

import json

import pytest
import trio
import wsproto
from trio_websocket import ConnectionRejected, connect_websocket_url, open_websocket_url

from poker.protocol.messages import SIGNED_OUT
from poker.protocol.requests import MAX_MESSAGE_BYTES
from poker.web import handshake
from poker.web.handshake import SOCKETS_PER_ACCOUNT
from tests.kit.live import live_server
from tests.kit.player import Hangup, Player, guest, http, play_hand, seat_all


@pytest.fixture
async def url(tmp_path):
    async with live_server(tmp_path, POKER_RATE_LIMITS="on") as (_, address):
        yield address


async def knock(url, path="/ws", **options):
    """The status of the handshake."""
    try:
        async with open_websocket_url(url.replace("http", "ws") + path, **options):
            return 101
    except ConnectionRejected as rejected:
        return rejected.status_code


async def close_code(player):
    with pytest.raises(Hangup):
        await player.until(lambda: False, patience=30)
    return player.close_code


async def test_the_token_comes_in_the_handshake_and_never_the_address(url, nursery):
    token = (await guest(nursery, url, "Ann")).token
    assert await knock(url, subprotocols=["poker", f"bearer.{token}"]) == 101
    assert await knock(url, subprotocols=["poker", f"bearer.{token[:-2]}"]) == 401
    assert await knock(url, f"/ws?token={token}") == 401


async def test_the_handshake_can_join_a_table(url, nursery):
    ann = await guest(nursery, url, "Ann")
    code, address = await ann.create(), url.replace("http", "ws") + "/ws"
    for asked, error in (code.lower(), None), ("ZZZZZZ", "no_such_table"):
        offered = ["poker", f"bearer.{ann.token}", f"join.{asked}"]
        async with open_websocket_url(address, subprotocols=offered) as socket:
            ack = json.loads(await socket.get_message())
            assert (socket.subprotocol, ack["id"]) == (offered[2], 0)
            assert ack.get("error", {}).get("code") == error
            assert error or json.loads(await socket.get_message())["table"]["code"] == code
    async with open_websocket_url(
        address, subprotocols=[*offered[:2], "join." + "Z" * 33]
    ) as socket:
        assert socket.subprotocol == "poker"


async def test_another_sites_page_gets_no_socket(url, nursery):
    offered = ["poker", f"bearer.{(await guest(nursery, url, 'Ann')).token}"]
    for origin, status in (url, 101), ("https://elsewhere.example", 403), ("null", 403):
        headers = [(b"Origin", origin.encode())]
        assert await knock(url, subprotocols=offered, extra_headers=headers) == status


async def test_twenty_friends_fit_behind_one_router_but_one_account_has_a_limit(url, nursery):
    friends = [await guest(nursery, url, f"Friend {number}") for number in range(20)]
    code = await friends[0].create()
    for friend in friends:
        await friend.join(code)
    ann = friends[0]
    for _ in range(SOCKETS_PER_ACCOUNT - 1):
        await Player(ann.user_id, ann.name, ann.token).connect(nursery, url)
    assert await knock(url, subprotocols=["poker", f"bearer.{ann.token}"]) == 429


async def test_a_logout_closes_every_tab(url, nursery):
    ann = await guest(nursery, url, "Ann")
    tab = await Player(ann.user_id, "Ann", ann.token).connect(nursery, url)
    cookie = "; ".join(f"{name}={value}" for name, value in ann.cookies.items())
    await http("POST", f"{url}/auth/logout", headers={"Cookie": cookie})
    assert [await close_code(each) for each in (ann, tab)] == [SIGNED_OUT] * 2


async def test_a_message_past_the_size_limit_closes_the_socket(url, nursery):
    ann = await guest(nursery, url, "Ann")
    await ann.do("ping", padding="x" * (MAX_MESSAGE_BYTES - 100))
    await ann.post("ping", padding="x" * MAX_MESSAGE_BYTES)
    assert await close_code(ann) == 1009


async def test_a_client_that_stops_reading_is_dropped_and_the_table_plays_on(tmp_path, nursery):
    async with live_server(tmp_path) as (server, url):
        players = [await guest(nursery, url, name) for name in ("Ann", "Bob")]
        code = await seat_all(players)
        headers = [(b"Authorization", f"Bearer {players[0].token}".encode())]
        deaf = await connect_websocket_url(
            nursery, url.replace("http", "ws") + "/ws", extra_headers=headers
        )
        await deaf.send_message(f'{{"type": "table:join", "id": 0, "code": "{code}"}}')
        counters = server.tree.runtime.counters
        with trio.fail_after(60):
            while not counters.slow_clients:
                await players[1].do("chat:send", text="\N{PLAYING CARD ACE OF SPADES}" * 200)
        assert sum(each["stack"] for each in (await play_hand(players))["stacks"]) == 2000
        assert counters.slow_clients == 1


async def test_a_new_name_reaches_a_seat_whose_page_stays_open(tmp_path, nursery):
    async with live_server(tmp_path) as (_, url):
        ann = await guest(nursery, url, "Ann")
        await ann.sit(code := await ann.create(), 0)
        await http("POST", f"{url}/auth/profile", ann.token, json={"displayName": "Annie"})
        await ann.until(lambda: ann.seat.name == "Annie", patience=30)
        await ann.join(code)
        await ann.do("chat:send", text="it is still me")
        assert (ann.seat.name, ann.of("chat:message")[0]["name"]) == ("Annie", "Annie")


async def test_a_wrong_version_is_told_the_right_one(url):
    headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "8"}
    reply = await http("GET", f"{url}/ws", headers=headers | {"Sec-WebSocket-Key": "a" * 22 + "=="})
    assert (reply.status_code, reply.headers["Sec-WebSocket-Version"]) == (400, "13")


async def test_a_quiet_socket_is_pinged_and_its_answers_cost_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(handshake, "QUIET_S", 0.02)
    async with live_server(tmp_path) as (server, url):
        token = (await http("POST", f"{url}/auth/guest", json={"displayName": "Ann"})).json()
        offer = wsproto.events.Request("x", "/ws", subprotocols=[f"bearer.{token['accessToken']}"])
        client, pings = wsproto.WSConnection(wsproto.ConnectionType.CLIENT), 0
        async with await trio.open_tcp_stream("127.0.0.1", int(url.rpartition(":")[2])) as stream:
            await stream.send_all(client.send(offer))
            while pings < 3:
                client.receive_data(await stream.receive_some())
                for event in client.events():
                    if isinstance(event, wsproto.events.Ping):
                        pings += 1
                        await stream.send_all(client.send(event.response()))
            [connection] = server.tree.supervisor.kinds["connection"].values()
            assert connection.actor._link._frames is None
