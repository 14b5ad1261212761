"""`poker accounts`, `poker prune` and a player's own deletion, beside a running server."""

import json
from functools import partial

import pytest
import trio
from prometheus_client.parser import text_string_to_metric_families

from poker import __version__
from poker.engine.values import DELETED_NAME, Refusal
from poker.protocol.standard.mirror import GameMirror
from poker.store import accounts, catalog, directory, erasure
from tests.kit.commands import poker
from tests.kit.live import live_server
from tests.kit.player import Player, guest, http, move, play_hand, seat_all, seat_at_game
from tests.kit.wallet import eventually
from tests.wallet.conftest import open_club  # noqa: F401


async def command(server, *arguments, status=0, typed=""):
    settings = server.services.settings
    options = {"status": status, "typed": typed, "DATABASE_URL": settings.database_url or ""}
    run = partial(poker, settings.data_dir, *arguments, "--data", settings.data_dir, **options)
    return await trio.to_thread.run_sync(run)


async def ledger_of(player):
    return (await player.do("table:ledger"))["ledger"]


def everything(tx):
    return {each.name: tx.execute(f"SELECT * FROM {each.name}") for each in catalog.sql_tables()}


def test_deletion_has_decided_about_every_table_that_names_an_account():
    """For a new table: add it to EMPTIED if its rows are the player's alone, or else to KEPT."""
    assert {each.name for each in catalog.having("user_id")} == {*erasure.EMPTIED, *erasure.KEPT}


async def test_an_account_is_found_by_name_and_never_guessed_at(database):
    def make(name, tx):
        return accounts.store_guests(tx, [accounts.new_guest(1, name, unranked=False)])[0].user.id

    zoe, *bobs = [await database.write(partial(make, name)) for name in ("Zoë Ü", "Bob", "BOB")]
    await database.write(partial(make, zoe))
    assert (await database.read(partial(directory.one, typed=" zoË  ü"))).id == zoe
    assert (await database.read(partial(directory.one, typed=zoe))).id == zoe
    assert await database.read(partial(directory.search, text="%")) == []
    for typed, code in ("bob", "ambiguous"), ("bo", "not_found"):
        with pytest.raises(Refusal) as refusal:
            await database.read(partial(directory.one, typed=typed))
        assert refusal.value.code == code and all(id in refusal.value.message for id in bobs)


async def test_the_operator_bans_by_name_and_a_running_server_follows(tmp_path, nursery):
    async with live_server(tmp_path) as (server, url):
        ann, bob = [await guest(nursery, url, name) for name in ("Ann", "Bob Lee")]
        await ann.sit(code := await ann.create(), 0)
        await bob.sit(code, 1)
        assert bob.user_id in await command(
            server, "accounts", "ban", "bob lee", typed="n", status=1
        )
        assert "is banned" in await command(server, "accounts", "ban", "bob lee", typed="y")
        await ann.until(lambda: len(ann.table.seats) == 1, patience=60)
        assert (await http("GET", f"{url}/auth/me", bob.token)).status_code == 403
        found = json.loads(await command(server, "accounts", "find", "LEE", "--json"))
        assert [(a["id"], bool(a["bannedTs"])) for a in found["accounts"]] == [(bob.user_id, True)]
        assert [entry.control for entry in await server.ops.audit.read(5)] == ["ban"]


async def test_a_deleted_name_is_nowhere_and_ledgers_balance(tmp_path, nursery, database_url):
    async with live_server(tmp_path, DATABASE_URL=database_url or "") as (server, url):
        database = server.services.database
        ann, gone = players = [await guest(nursery, url, name) for name in ("Ann", "Zebedee")]
        profile = {"displayName": "Zebedee", "email": "zebedee@example.org"}
        await http("POST", f"{url}/auth/profile", gone.token, json=profile)
        await http("POST", f"{url}/auth/recovery", gone.token)
        issued = await http("POST", f"{url}/auth/bot-tokens", gone.token, json={"label": "Zebedee"})
        as_bot = {"token": issued.json()["token"], "displayName": "Robot"}
        bot = (await http("POST", f"{url}/auth/bot", json=as_bot)).json()["accessToken"]
        await seat_all(players, actionSeconds=600)
        hand_id = (await play_hand(players))["handId"]
        await server.tree.writer.flush()  # a hand stored after the deletion would not be ranked
        second_tab = await Player(gone.user_id, gone.name, gone.token, GameMirror).connect(
            nursery, url
        )
        await seat_at_game(
            [second_tab], "blackjack", minBet=10, maxBet=100, minBuyIn=100, maxBuyIn=500
        )
        await move(second_tab, kind="bet", amount=10)

        assert (await http("DELETE", f"{url}/auth/account", gone.token)).json() == {"ok": True}
        assert (await http("GET", f"{url}/auth/me", gone.token)).status_code == 401
        assert (await http("GET", f"{url}/auth/me", bot)).status_code == 403
        await ann.until(lambda: ann.table.hand is None or ann.mirror.prompt, patience=60)
        if ann.mirror.prompt:
            await ann.act("fold")
        await ann.until(lambda: len(ann.table.seats) == 1, patience=60)

        async def erased():
            await server.tree.writer.flush()
            await database.write(lambda tx: tx.execute("UPDATE users SET erase_ts = deleted_ts"))
            await erasure.erase_due(database)
            rows = await database.read(everything)
            return rows["rounds"] and "zebedee" not in str(rows).lower()

        await eventually(erased)
        await ann.do("table:pause", paused=True)  # which stores the room again, from memory
        await server.tree.writer.flush()
        assert "Zebedee" not in str(await database.read(everything))

        async def get(path):
            return (await http("GET", url + path, ann.token)).json()

        ledger = await ledger_of(ann)
        assert {row["name"] for row in ledger} == {"Ann", DELETED_NAME}
        assert sum(row["net"] for row in ledger) == 0
        assert (await get(f"/hands/{hand_id}/verify"))["deal"] is True
        assert [row["name"] for row in (await get("/leaderboard"))["rows"]] == ["Ann"]


async def test_the_books_balance_after_deleting_and_pruning(open_club, database_url):  # noqa: F811
    async with open_club(database_url) as club:
        ann, bob = members = [await club.member(name) for name in ("Ann", "Bob")]
        code = await seat_all(members, wallet=True)
        await ann.do("table:pause", paused=True)
        await play_hand(members)
        refused = await http("DELETE", f"{club.url}/auth/account", bob.token)
        assert refused.json()["error"]["code"] == "holds_chips"
        for member in members:
            await member.socket.aclose()
        await club.bank.settle_up(club.url, members)
        await (await ann.connect(club.tasks, club.url)).join(code)

        async def figures():
            paths = f"/tables/{code}/hands", f"/players/{ann.user_id}"
            hands, page = [(await http("GET", club.url + p, ann.token)).json() for p in paths]
            return (
                [row["net"] for row in await ledger_of(ann)],
                page["stats"]["net"],
                len(hands["hands"]),
            )

        *totals, hands = await figures()
        assert hands == 1
        assert "0 hands" in await command(club.server, "prune", "--older-than", 1)
        assert "1 hand" in await command(club.server, "prune", "--older-than", 0, "--yes")
        assert "is deleted" in await command(club.server, "accounts", "delete", "bob", "--yes")
        assert await figures() == (*totals, 0)
        rows = await club.server.services.database.read(everything)
        assert not any(rows[each.name] for each in catalog.having("hand_id"))


async def test_metrics_count_requests_and_sign_ins_by_rule(tmp_path):
    settings = {"POKER_OPERATOR_TOKEN": "operator", "POKER_JOIN_CODE": "sesame"}
    async with live_server(tmp_path, **settings) as (_, url):
        for code in "sesame", "barley", "oats":
            await http("POST", f"{url}/auth/guest", json={"displayName": "Ann", "joinCode": code})
        for path in "/table/SECRET", "/SECRET":
            await http("GET", url + path)
        text = (await http("GET", f"{url}/metrics", "operator")).text
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    values = {(s.name, *sorted(s.labels.values())): s.value for s in samples}
    assert (
        values["poker_build_info", __version__]
        == values["poker_sign_ins_total", "guest", "ok"]
        == 1
    )
    assert values["poker_sign_ins_total", "guest", "wrong_join_code"] == 2
    assert values["poker_http_requests_total", "/table/<code>", "200"] == 1
    assert values["poker_http_request_seconds_count",] == 5 and "SECRET" not in text
