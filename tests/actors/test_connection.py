import pytest
import trio

from poker.actors.clients.table import TableClient
from poker.actors.connection import CHAT_BURST, MESSAGE_BURST
from poker.protocol.messages import FLOODING
from tests.kit.club import Club
from tests.kit.player import play_hand


@pytest.fixture
async def club():
    async with Club(limited=True).open() as opened:
        yield opened


@pytest.mark.parametrize(
    "text",
    ["", "hello", "[]", "null", '{"type":"ping"}', '{"type":"ping","id":"1"}', "[" * 4000],
)
async def test_what_is_no_request_gets_a_table_error_and_the_socket_stays(club, text):
    ann = club.player("Ann")
    await ann.transmit(text)
    await ann.do("ping")
    assert [message["type"] for message in ann.heard] == ["table:error", "ack"]


async def test_a_malformed_request_is_answered_by_its_id_with_the_cause(club):
    ann = club.player("Ann")
    assert await ann.refusal("table:burn") == "bad_request"
    assert await ann.refusal("ping", extra=[[[[[[[[[[1]]]]]]]]]]) == "too_deep"
    await ann.do("ping", extra="[[[[[[[[[[ is only text")
    stakes = {"smallBlind": 5, "bigBlind": 10, "minBuyIn": 100, "maxBuyIn": 200}
    for field, value in ("seats", 11), ("actionSeconds", 9), ("bigBlind", 2**53), ("fairness", "x"):
        ack = await ann.ask("table:create", **stakes | {field: value})
        assert field in ack["error"]["message"]
    assert await ann.refusal("table:create", **stakes | {"minBuyIn": 300}) == "bad_settings"


async def test_chat_is_limited_in_length_and_rate(club):
    _, (ann, bob) = await club.table(2)
    assert not (await ann.ask("chat:send", text="x" * 1000))["ok"]
    for _ in range(CHAT_BURST):
        await ann.do("chat:send", text="<b>hi</b>")
    assert await ann.refusal("chat:send", text="hi") == "rate_limited"
    await trio.sleep(2.1)
    await ann.do("chat:send", text="hi")
    assert [line["text"] for line in bob.of("chat:message")][-2:] == ["<b>hi</b>", "hi"]


async def test_a_flood_is_refused_and_then_closed_while_the_table_plays(club):
    code, players = await club.table(2)
    await (flooder := club.player("Zed")).join(code)
    for _ in range(3 * MESSAGE_BURST):
        flooder.link.incoming.send_nowait('{"type": "chat:send", "text": "", "id": "x"}')
    await play_hand(players)
    assert flooder.close_code == FLOODING


FREQUENT = {
    "player:action": {"handId": "0" * 24, "turn": 1, "action": "fold"},
    "player:entropy": {"handId": "0" * 24, "entropy": "0" * 64},
}


@pytest.mark.parametrize("kind", FREQUENT)
async def test_what_skips_the_connections_task_keeps_to_the_rate_too(club, kind):
    _, (ann, _) = await club.table(2)
    await trio.sleep(5)
    codes = [await ann.refusal(kind, **FREQUENT[kind]) for _ in range(MESSAGE_BURST + 1)]
    assert codes == ["stale_hand"] * MESSAGE_BURST + ["rate_limited"]


async def test_a_move_that_meets_a_full_mailbox_is_charged_for_once(club, monkeypatch):
    _, (ann, _) = await club.table(2)
    await trio.sleep(5)
    monkeypatch.setattr(TableClient, "offer", lambda self, request: False)
    move = FREQUENT["player:action"]
    codes = [await ann.refusal("player:action", **move) for _ in range(MESSAGE_BURST + 1)]
    assert codes == ["stale_hand"] * MESSAGE_BURST + ["rate_limited"]


async def test_past_the_rate_each_request_is_still_answered(club):
    ann = club.player("Ann")
    asked = [await ann.post("ping") for _ in range(MESSAGE_BURST + 10)]
    acks = [await ann.answer_to(request_id) for request_id in asked]
    assert [ack["ok"] for ack in acks] == [True] * MESSAGE_BURST + [False] * 10


async def test_codes_cannot_be_guessed_at_speed(club):
    ann = club.player("Ann")
    code, refusals = await ann.create(), []
    for _ in range(101):
        refusals.append(await ann.refusal("table:join", code="AAAAAA"))
    assert refusals == ["no_such_table"] * 100 + ["rate_limited"]
    assert await ann.refusal("table:join", code=code) == "rate_limited"


async def test_one_address_can_create_only_so_many_tables(club):
    ann = club.player("Ann")
    assert len({await ann.create() for _ in range(100)}) == 100
    stakes = {"smallBlind": 5, "bigBlind": 10, "minBuyIn": 100, "maxBuyIn": 200}
    assert await ann.refusal("table:create", **stakes) == "rate_limited"


async def test_asking_for_the_whole_state_uses_up_the_allowance_sooner(club):
    ann = club.player("Ann")
    await ann.join(await ann.create())
    await trio.sleep(60)
    answers = [(await ann.ask("state:resync"))["ok"] for _ in range(41)]
    assert answers == [True] * 40 + [False]
