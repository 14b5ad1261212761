from types import SimpleNamespace

import jwt
import pytest
import trio
from msgspec.structs import astuple

from poker.engine.values import Refusal
from poker.store.database import Unavailable
from tests.web.http_kit import ask_for_code, open_site, refusal, signed_in, try_code

MINUTE, DAY = 60, 86400
KEY = "0123456789abcdef" * 2


@pytest.fixture
async def site(tmp_path, database_url):
    async with open_site(tmp_path, DATABASE_URL=database_url) as site:
        yield site


def revocations(site):
    heard = []
    site.services.sessions.subscribe(SimpleNamespace(post=lambda who: heard.append(astuple(who))))
    return heard


async def verdict(site, token):
    try:
        return (await site.services.sessions.identify(token)).name
    except Refusal as refused:
        return refused.code


async def recovered(site):
    with trio.fail_after(30):
        while True:
            try:
                return await site.services.sessions.catch_up()
            except Unavailable:
                await trio.sleep(0.05)


async def test_tokens_last_fifteen_minutes_and_cookies_thirty_days(site):
    ana = await site.guest()
    on_socket = await site.services.sessions.identify(ana.token)
    site.clock.now += 15 * MINUTE - 2
    assert await verdict(site, ana.token) == "Ana"
    site.clock.now += 2
    assert refusal(await ana.get("/auth/me")) == (401, "token_expired")
    assert await site.services.sessions.current(on_socket) == on_socket
    site.clock.now += 29 * DAY
    signed_in(ana, await ana.post("/auth/refresh"))
    site.clock.now += 30 * DAY
    assert refusal(await ana.post("/auth/refresh")) == (401, "signed_out")


async def test_only_our_own_access_tokens_identify(site):
    ana = await site.guest()
    claims = jwt.decode(ana.token, options={"verify_signature": False})
    forged = [jwt.encode(claims, None, "none"), jwt.encode(claims, "k" * 32)]
    for token in ["", "é.\ud800.", ana.cookies["poker_refresh"], *forged]:
        assert await verdict(site, token) == "unauthorized"
    assert refusal(await site.refresh_with(ana.token)) == (401, "signed_out")


async def test_guests_who_come_together_each_get_their_own_account(site):
    async def come(name):
        guest = await site.guest(name)
        assert (await guest.get("/auth/me")).json()["user"] == guest.user
        assert guest.user["displayName"] == name

    async with trio.open_nursery() as nursery:
        for number in range(40):
            nursery.start_soon(come, f"Guest {number}")


async def test_tabs_that_refresh_together_all_stay_signed_in(site):
    first = (await site.guest()).cookies["poker_refresh"]
    cookies = []

    async def tab():
        cookies.append((await site.refresh_with(first)).cookies["poker_refresh"])

    async with trio.open_nursery() as nursery:
        for _ in range(4):
            nursery.start_soon(tab)
    assert len(set(cookies)) == 1 and first not in cookies
    site.clock.now += MINUTE
    assert (await site.refresh_with(cookies[0])).status_code == 200


@pytest.mark.parametrize(("rotations", "seconds"), [(1, 11), (2, 0)])
async def test_reusing_an_old_cookie_ends_its_whole_family(site, rotations, seconds):
    heard, ana, ben = revocations(site), await site.guest(), await site.guest("Ben")
    identity = await site.services.sessions.identify(ana.token)
    stolen = ana.cookies["poker_refresh"]
    for _ in range(rotations):
        signed_in(ana, await ana.post("/auth/refresh"))
    site.clock.now += seconds
    assert refusal(await site.refresh_with(stolen)) == (401, "signed_out")
    assert refusal(await ana.post("/auth/refresh")) == (401, "signed_out")
    assert [await verdict(site, b.token) for b in (ana, ben)] == ["signed_out", "Ben"]
    assert heard == [(identity.user_id, identity.session_id)]


async def test_a_lost_reply_is_given_again_to_its_retry_key_until_it_has_been_used(site):
    ana = await site.guest()
    first = ana.cookies["poker_refresh"]
    lost = await site.refresh_with(first, retryKey=KEY)
    for _ in range(2):
        site.clock.now += 5 * DAY
        again = await site.refresh_with(first, retryKey=KEY.upper())
        assert again.cookies["poker_refresh"] == lost.cookies["poker_refresh"]
        assert await verdict(site, again.json()["accessToken"]) == "Ana"
    third = await site.refresh_with(again.cookies["poker_refresh"], retryKey=KEY)
    assert refusal(await site.refresh_with(first, retryKey=KEY)) == (401, "signed_out")
    assert await verdict(site, third.json()["accessToken"]) == "signed_out"


@pytest.mark.parametrize(("sent", "retried"), [(KEY, None), (KEY, "f" * 32), (None, KEY)])
async def test_an_old_cookie_with_another_key_or_none_ends_the_session(site, sent, retried):
    ana = await site.guest()
    first = ana.cookies["poker_refresh"]
    for bad in ("", "abc", KEY + "\n", "g" * 32, 7):
        assert refusal(await site.refresh_with(first, retryKey=bad)) == (400, "bad_request")
    await site.refresh_with(first, retryKey=sent)
    site.clock.now += 11
    assert refusal(await site.refresh_with(first, retryKey=retried)) == (401, "signed_out")
    assert await verdict(site, ana.token) == "signed_out"


async def test_a_page_keeps_its_cookie_for_a_quarter_of_an_hour(site):
    ana = await site.guest()
    first = ana.cookies["poker_refresh"]
    site.clock.now += 14 * MINUTE
    reply = await site.refresh_with(first, keepCookie=True)
    assert "Set-Cookie" not in reply.headers
    assert await verdict(site, reply.json()["accessToken"]) == "Ana"
    site.clock.now += MINUTE
    second = (await site.refresh_with(first, keepCookie=True)).cookies["poker_refresh"]
    await site.refresh_with(second)
    site.clock.now += 11  # it is still young, but has been replaced
    assert refusal(await site.refresh_with(second, keepCookie=True)) == (401, "signed_out")


async def test_a_cookie_that_is_ahead_of_a_restored_database_works(site):
    ana = await site.guest()
    signed_in(ana, await ana.post("/auth/refresh"))
    await site.services.database.write(lambda tx: tx.execute("UPDATE sessions SET generation = 0"))
    signed_in(ana, await ana.post("/auth/refresh"))


async def test_logouts_and_bans_reach_other_nodes(site, tmp_path, database_url, capsys):
    async with open_site(tmp_path, DATABASE_URL=database_url) as other:
        here, there = revocations(site), revocations(other)
        ana, ben = await site.guest(), await site.guest("Ben")
        await try_code(ben, await ask_for_code(ben, capsys))
        await other.services.sessions.catch_up()
        cookie = ana.cookies["poker_refresh"]
        await site.browser(cookies=ana.cookies).post("/auth/logout")
        await site.services.sessions.ban(ben.user["id"])
        assert [user for user, _ in here] == [ana.user["id"], ben.user["id"]]
        assert here[1][1] is None

        assert [await verdict(other, b.token) for b in (ana, ben)] == ["signed_out", "banned"]
        for _ in range(2):
            await other.services.sessions.catch_up()
        assert sorted(u for u, _ in there) == sorted([ana.user["id"], ben.user["id"]])
        assert refusal(await other.refresh_with(cookie)) == (401, "signed_out")

    again = site.browser()
    assert refusal(await try_code(again, await ask_for_code(again, capsys))) == (403, "banned")
    await site.services.sessions.unban(ben.user["id"])
    signed_in(again, await try_code(again, await ask_for_code(again, capsys)))


async def test_an_outage_lets_the_signed_in_back_and_nobody_else(own_postgres, tmp_path, capsys):
    async with (
        open_site(tmp_path, DATABASE_URL=own_postgres.url) as site,
        open_site(tmp_path, DATABASE_URL=own_postgres.url) as other,
    ):
        long_gone = await site.guest("Old")
        site.clock.now = other.clock.now = site.clock.now + 2 * DAY
        lapsed = await site.guest("Lapsed")
        site.clock.now = other.clock.now = site.clock.now + 20 * MINUTE
        ana, leaver, left = [await site.guest(name) for name in ("An", "Leaver", "Left")]
        await ana.post("/auth/profile", json={"displayName": "Ana"})
        rotated = await other.guest()
        replaced = rotated.cookies["poker_refresh"]
        await rotated.post("/auth/refresh", json={"retryKey": KEY})
        await other.browser(cookies=left.cookies).post("/auth/logout")
        newcomer = site.browser()
        code = await ask_for_code(newcomer, capsys)
        await site.services.sessions.catch_up()

        own_postgres.kill()
        leavers_cookie = leaver.cookies["poker_refresh"]
        assert (await leaver.post("/auth/logout")).status_code == 200
        site.clock.now += 60 * MINUTE
        verdicts = [await verdict(site, b.token) for b in (ana, lapsed, leaver, left)]
        assert verdicts == ["Ana", "token_expired", "signed_out", "signed_out"]
        reply = await lapsed.post("/auth/refresh")
        assert await verdict(site, reply.json()["accessToken"]) == "Lapsed"
        assert "Set-Cookie" not in reply.headers
        assert refusal(await left.post("/auth/refresh")) == (401, "signed_out")
        assert refusal(await site.refresh_with(replaced)) == (503, "unavailable")
        assert (await site.refresh_with(replaced, retryKey=KEY)).status_code == 200
        assert refusal(await long_gone.post("/auth/refresh")) == (503, "unavailable")
        assert refusal(await try_code(newcomer, code)) == (503, "unavailable")

        own_postgres.start()
        await recovered(site)
        assert await verdict(site, ana.token) == "token_expired"
        signed_in(lapsed, await lapsed.post("/auth/refresh"))
        signed_in(newcomer, await try_code(newcomer, code))
        assert refusal(await other.refresh_with(leavers_cookie)) == (401, "signed_out")

        own_postgres.freeze()
        assert await verdict(site, lapsed.token) == "Lapsed"
