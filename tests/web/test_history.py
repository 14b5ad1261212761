import re
from functools import partial

import msgspec
import pytest
import trio

from poker.engine.poker.commands import HuntRabbit, PokerConfigure, ShowCards
from poker.engine.table import commands
from poker.engine.table.room import Person
from poker.protocol.games.poker.proof import Proof, ProofCheck, verify
from poker.protocol.signature import Signature, signature_holds
from poker.store import history, net_over_time
from poker.store.sqlite import Sqlite
from poker.store.stats import COLUMNS
from poker.web import replays
from tests.store.record_kit import Game
from tests.web.history_kit import get, guests, open_record
from tests.web.http_kit import refusal


@pytest.fixture
async def site(tmp_path, database_url):
    async with open_record(tmp_path, database_url) as site:
        yield site


@pytest.fixture
async def people(site):
    return await guests(site, "Ann", "Bob", "Cat", "Stranger")


def game_of(people, **rules):
    return Game([browser.person for browser in people[:3]], **rules)


async def cards_told(browser, finished):
    """Every card in anything that this reader can fetch about a table's only hand."""
    paths = [f"/hands/{finished.id}", f"/hands/{finished.id}/verify", "/tables/ABCDEF/hands"]
    paths += [f"/players/{entrant.user_id}" for entrant in finished.start.entrants]
    told = set()
    for path in paths:
        told.update(re.findall(r'"([2-9TJQKA][cdhs])"', (await browser.get(path)).text))
    for kind in ("phh", "pokerstars"):
        text = (await browser.get(f"/tables/ABCDEF/export?format={kind}")).text
        for word in re.findall(r"(?<![\w?])(?:[2-9TJQKA][cdhs]|\?\?)+(?![\w?])", text):
            told.update(re.findall("[2-9TJQKA][cdhs]", word))
    return told


async def test_hands_are_listed_newest_first_fifty_at_a_time(site, people):
    game = game_of(people)
    game.play(53)
    game.deal()
    await game.store(site.archive)

    page = await get(people[3], "/tables/abcdef/hands")
    older = await get(people[3], f"/tables/ABCDEF/hands?before={page['nextBefore']}")
    assert (len(page["hands"]), older["nextBefore"], page["statsPaused"]) == (50, None, False)
    for hand, ended in zip(page["hands"] + older["hands"], game.endings[::-1], strict=True):
        pairs = zip(ended.start.entrants, ended.outcomes, strict=True)
        won = {entrant.name: outcome.won for entrant, outcome in pairs if outcome.won}
        assert (hand["id"], hand["pot"]) == (ended.start.round_id, sum(won.values()))
        assert {winner["name"]: winner["amount"] for winner in hand["winners"]} == won
    site.recorder.behind = True
    assert (await get(people[0], "/tables/ABCDEF/hands?limit=1"))["statsPaused"]


async def test_a_reader_is_told_their_own_cards_and_those_shown_and_no_others(site, people):
    games = (game_of(people, seed=seed) for seed in range(50))
    game = next(g for g in games if any(p.mucked for p in g.play(style="call").hand.players))
    await game.store(site.archive)
    finished = game.table.round
    public = {
        *finished.hand.board,
        *(c for p in finished.hand.players if p.tabled for c in p.cards),
    }
    for browser in people:
        own = finished.player_of(browser.person.id)
        assert await cards_told(browser, finished) == public | set(own.cards if own else ())

    mucker = next(b.person.id for b in people if finished.player_of(b.person.id).mucked)
    game.ask(mucker, ShowCards, finished.id, 1)
    await game.store(site.archive)
    assert await cards_told(people[3], finished) == public | {finished.player_of(mucker).cards[1]}


async def test_cards_follow_the_account_and_not_the_seat(site, people):
    game = game_of(people)
    finished = game.play(style="fold")
    game.ask(people[1].person.id, commands.Stand)
    game.sit(people[3].person, 1)
    await game.store(site.archive)
    assert await cards_told(people[3], finished) == set()
    assert await cards_told(people[1], finished) == set(finished.hand.player(1).cards)


async def test_an_open_table_publishes_its_seed_and_so_every_hand(site, people):
    game = game_of(people, fairness="open")
    finished = game.play(style="fold")
    await game.store(site.archive)
    proof = (await get(people[3], f"/hands/{finished.id}/verify"))["proof"]
    assert proof["seed"] == finished.deck.sealed.seed.hex()
    assert len(await cards_told(people[3], finished)) == 6


async def test_a_replay_steps_through_the_hand_as_it_stood(site, people):
    game = game_of(people, ante=2, run_twice=True)
    game.deal()
    stood = [game.table.round.hand]
    while game.table.open_round:
        game.step("shove")
        stood.append(game.table.round.hand)
    await game.store(site.archive)

    hand = await get(people[0], f"/hands/{game.table.round.id}")
    replayed = [
        ([seat["stack"] for seat in frame["seats"]], frame["hand"]["pot"], frame["hand"]["board"])
        for frame in hand["frames"]
    ]
    assert all(sum(stacks) + pot == 3000 for stacks, pot, _ in replayed)
    remaining = iter(replayed)
    expected = [([h.player(s).stack for s in range(3)], h.pot, list(h.board)) for h in stood]
    distinct = [state for at, state in enumerate(expected) if state not in expected[:at]]
    assert all(state in remaining for state in distinct)  # each is there, and in order
    assert [bool(seat["cards"]) for seat in hand["frames"][0]["seats"]] == [True, False, False]
    assert hand["secondBoard"] == list(stood[-1].second_board)
    assert hand["frames"][-1]["events"][-1]["type"] == "won"


@pytest.mark.parametrize("style", ["fold", "shove", "sleep"])
async def test_the_proof_verifies_with_a_rabbit_hunt_or_a_second_run(site, people, style):
    game = game_of(people, run_twice=True, rabbit_hunt=True)
    finished = game.play(style=style)
    if style != "shove":
        game.ask(people[0].person.id, HuntRabbit, finished.id)
    await game.store(site.archive)

    reply = await get(people[0], f"/hands/{finished.id}/verify")
    proof = msgspec.convert(reply["proof"], Proof)
    assert (reply["commitment"], reply["deal"], verify(proof)) == (
        True,
        True,
        ProofCheck(True, True),
    )
    assert (proof.deck_commit, proof.seed) == (finished.start.commit, None)
    assert len(proof.second_board or proof.rabbit) == 5
    assert [given.seat for given in proof.entropy] == [1]
    signature = msgspec.convert(reply["signature"], Signature)
    assert signature_holds(reply["proof"], signature)


async def test_a_seed_that_was_altered_in_the_database_fails_the_commitment(site, people):
    game = game_of(people)
    finished = game.play(style="fold")
    await game.store(site.archive)
    await site.services.database.write(
        lambda tx: tx.execute("UPDATE hands SET seed = ?", ["0" * 64])
    )
    assert not (await get(people[0], f"/hands/{finished.id}/verify"))["commitment"]


async def test_open_and_voided_hands_show_no_card(site, people):
    game = game_of(people, fairness="open")
    game.deal()
    while not game.table.round.hand.board:
        game.step("call")
    current, ann = game.table.round, people[0]
    await game.store(site.archive)
    assert refusal(await ann.get(f"/hands/{current.id}")) == (409, "hand_not_over")
    assert await cards_told(ann, current) == set()

    game.order(commands.Void("A fault."))
    await game.store(site.archive)
    [listed] = (await get(ann, "/tables/ABCDEF/hands"))["hands"]
    assert (listed["status"], listed["voidReason"]) == ("voided", "A fault.")
    assert refusal(await ann.get(f"/hands/{current.id}/verify")) == (409, "hand_voided")
    assert await cards_told(ann, current) == set()


async def test_a_stranger_never_learns_the_code_from_a_hand_or_a_player(site, people):
    game = game_of(people)
    finished = game.play(style="call")
    await game.store(site.archive)
    for path in (f"/hands/{finished.id}", f"/hands/{finished.id}/verify"):
        assert "ABCDEF" not in str(await get(people[3], path))
    assert "ABCDEF" not in str(await get(people[3], f"/players/{people[0].person.id}"))
    assert (await get(people[1], f"/hands/{finished.id}"))["tableCode"] == "ABCDEF"


async def test_with_spectators_off_the_history_is_for_those_who_have_sat(site, people):
    game = game_of(people, spectators=False)
    finished = game.play(style="call")
    game.ask(people[1].person.id, commands.Leave)
    await game.store(site.archive)
    for path in ("/tables/ABCDEF/hands", "/tables/ABCDEF/export?format=ledger"):
        assert refusal(await people[3].get(path)) == (403, "forbidden")
        assert (await people[1].get(path)).status_code == 200
    for browser in people[:3]:
        assert finished.id not in str(await get(people[3], f"/players/{browser.person.id}"))
        assert finished.id in str(await get(people[1], f"/players/{browser.person.id}"))


async def test_a_hand_dealt_with_spectators_off_stays_private_once_they_are_on(site, people):
    ann, bob, _, stranger = people
    bob.person = Person(bob.person.id, '"spectators":false')
    game = game_of(people, spectators=False)
    private = game.play(style="call")
    game.ask(ann.person.id, partial(PokerConfigure, spectators=True))
    public = game.play(style="call")
    await game.store(site.archive)
    for reader, numbers in ((stranger, [2]), (bob, [2, 1])):
        page = await get(reader, "/tables/ABCDEF/hands")
        assert [hand["number"] for hand in page["hands"]] == numbers
        export = (await reader.get("/tables/ABCDEF/export?format=pokerstars")).text
        assert export.count("*** HOLE CARDS ***") == len(numbers)
    for path in ("/hands/{}", "/hands/{}/verify"):
        assert refusal(await stranger.get(path.format(private.id))) == (403, "forbidden")
        await get(stranger, path.format(public.id))
        await get(bob, path.format(private.id))


async def test_hands_can_be_filtered_and_followed(site, people):
    game, ann = game_of(people), people[0]
    game.play(20)
    game.ask(ann.person.id, commands.Stand)
    game.play(2)
    await game.store(site.archive)
    hands = (await get(ann, "/tables/ABCDEF/hands"))["hands"]

    def own(hand):
        return next((p for p in hand["players"] if p["name"] == "Ann"), {"won": 0, "net": 0})

    for query, wanted in {
        "show=dealt": lambda hand: hand["yourSeat"] is not None,
        "show=won": lambda hand: own(hand)["won"] > 0,
        "show=lost": lambda hand: own(hand)["net"] < 0,
        "show=showdown": lambda hand: any(player["showdown"] for player in hand["players"]),
        "show=won&minPot=40": lambda hand: own(hand)["won"] > 0 and hand["pot"] >= 40,
        "after=17&before=21": lambda hand: 17 < hand["number"] < 21,
    }.items():
        found = (await get(ann, f"/tables/ABCDEF/hands?{query}"))["hands"]
        assert found == list(filter(wanted, hands)) and 0 < len(found) < len(hands), query


async def test_a_past_week_or_month_has_its_own_board(site, people):
    game = game_of(people, now=1_735_560_000_000)  # 30 December 2024, in the first week of 2025
    game.play(3)
    await game.store(site.archive)
    for key, period, earlier, later in (
        ("2025-w01", "week", "2024-W52", "2025-W02"),
        ("2024-12", "month", "2024-11", "2025-01"),
    ):
        board = await get(people[0], f"/leaderboard?metric=hands&period={key}")
        assert (board["period"], board["earlier"], board["later"]) == (period, earlier, later)
        assert board["startTs"] < game.now < board["endTs"]
        assert [row["value"] for row in [*board["rows"], board["you"]]] == [3] * 4
        current = await get(people[0], f"/leaderboard?metric=hands&period={period}")
        assert (current["rows"], current["later"]) == ([], None)


async def test_practice_games_push_out_no_seat_and_every_table_is_on_some_page(site, people):
    ann, bob, *_ = people
    waiting = Game([ann.person, bob.person], now=1000)
    over = Game([ann.person, bob.person], code="GHJKMN", now=2000)
    waiting.play()
    over.ask(ann.person.id, commands.LastRound)
    over.play()
    while not over.table.room.ended:
        over.wake()
    practice = [Game([ann.person], code=f"PRAC{n:02}", now=5000 + 100 * n) for n in range(25)]
    for game in practice:
        game.ask(ann.person.id, commands.AddBot)
    for game in (waiting, over, *practice):
        await game.store(site.archive)
    waiting.now = 9999  # what is not play does not count as play
    waiting.ask(bob.person.id, commands.Stand)
    await waiting.store(site.archive)

    first = await get(ann, "/tables")
    second = await get(ann, f"/tables?offset={first['nextOffset']}")
    codes = [game.table.room.code for game in practice[::-1]]
    assert [table["code"] for table in first["tables"]] == [*codes[:19], "ABCDEF"]
    assert [table["code"] for table in second["tables"]] == [*codes[19:], "GHJKMN"]
    assert [table["practice"] for table in first["tables"]] == [True] * 19 + [False]
    assert first["tables"][-1]["updatedTs"] == waiting.endings[0].start.started_ts
    assert second["nextOffset"] is None


async def test_winners_share_only_a_pot_that_they_tied_for(site, people):
    game, met = game_of(people, run_twice=True), set()
    for _ in range(12):
        finished = game.play(1, "shove")
        await game.store(site.archive)
        hand = await get(people[0], f"/hands/{finished.id}")
        awards = hand["frames"][-1]["hand"]["awards"]
        takers = {}
        for award in awards:
            takers.setdefault((award["pot"], award["run"]), set()).add(award["seat"])
        tied = all(len(seats) == len(hand["winners"]) > 1 for seats in takers.values())
        assert hand["split"] == tied
        for player in hand["players"]:
            if runs := [award["run"] for award in awards if award["seat"] == player["seat"]]:
                assert player["handName"] == player["handNames"][min(runs)]
                met.add((min(runs), len(hand["winners"]) > 1 and not tied))
    assert (1, True) in met


async def test_your_tables_are_those_you_created_or_sat_at(site, people):
    ann, bob, cat, stranger = people
    first = Game([ann.person, bob.person], now=1000, name="Friday night")
    second = Game([cat.person, bob.person], code="GHJKMN", now=2000)
    second.ask(bob.person.id, commands.Leave)
    await first.store(site.archive)
    await second.store(site.archive)
    tables = (await get(bob, "/tables"))["tables"]
    assert [(t["code"], t["seated"], t["names"]) for t in tables] == [
        ("GHJKMN", False, ["Cat"]),
        ("ABCDEF", True, ["Ann", "Bob"]),
    ]
    assert [table["name"] for table in tables] == ["", "Friday night"]
    assert (await get(stranger, "/tables"))["tables"] == []


async def test_a_players_page_has_totals_positions_a_plot_and_twenty_hands(site, people):
    game, ann = game_of(people), people[0].person
    game.play(25)
    await game.store(site.archive)
    nets = [
        outcome.won - outcome.wagered
        for ended in game.endings
        for entrant, outcome in zip(ended.start.entrants, ended.outcomes, strict=True)
        if entrant.user_id == ann.id
    ]

    page = await get(people[3], f"/players/{ann.id}")
    assert (page["name"], page["stats"]["hands"], page["stats"]["net"]) == ("Ann", 25, sum(nets))
    assert [point["net"] for point in page["netOverTime"]] == [sum(nets[:n]) for n in range(26)]
    assert [hand["number"] for hand in page["hands"]] == list(range(25, 5, -1))
    assert len(page["stats"]["bestHand"]["cards"]) == 5
    board = await get(people[0], "/leaderboard?metric=NET&period=week")
    assert board["you"] == page["positions"]["week"]["net"]
    assert board["you"] in board["rows"]
    newcomer = await get(people[0], f"/players/{people[3].person.id}")
    assert (newcomer["stats"]["hands"], newcomer["hands"], newcomer["netOverTime"]) == (0, [], [])


async def test_mistakes_are_named(site, people):
    await game_of(people).store(site.archive)
    for path, expected in {
        "/tables/ZZZZZZ/hands": (404, "no_such_table"),
        "/tables/';--/export": (404, "no_such_table"),
        "/tables/ABCDEF/export?format=xml": (400, "bad_request"),
        "/tables/ABCDEF/hands?limit=51": (400, "bad_request"),
        "/tables/ABCDEF/hands?before=-1": (400, "bad_request"),
        "/tables/ABCDEF/hands?before=" + "9" * 5000: (400, "bad_request"),
        "/hands/nothing": (404, "not_found"),
        "/hands/%ed%a0%80/verify": (404, "not_found"),
        "/players/nobody": (404, "not_found"),
        "/leaderboard?metric=luck": (400, "bad_request"),
        "/leaderboard?period=day": (400, "bad_request"),
        "/leaderboard?period=2025-W53": (400, "bad_request"),
        "/leaderboard?period=9999-12": (400, "bad_request"),
        "/tables/ABCDEF/hands?show=bluffs": (400, "bad_request"),
        "/tables?offset=-1": (400, "bad_request"),
    }.items():
        assert refusal(await people[0].get(path)) == expected, path
        assert (await site.browser().get(path)).status_code == 401, path


async def test_guessing_codes_is_cut_off_even_for_a_right_guess(tmp_path):
    async with open_record(tmp_path) as site:
        people = await guests(site, "Ann", "Bob")
        await game_of(people).store(site.archive)
        for _ in range(100):
            assert (await people[0].get("/tables/ZZZZZZ/hands")).status_code == 404
        assert refusal(await people[0].get("/tables/ABCDEF/hands")) == (429, "rate_limited")


async def test_routes_answer_503_while_postgresql_is_down_and_then_recover(tmp_path, own_postgres):
    async with open_record(tmp_path, own_postgres.url) as site:
        [ann] = await guests(site, "Ann")
        own_postgres.kill()
        for path in ("/tables/ABCDEF/hands", "/hands/any", "/leaderboard", "/players/any"):
            reply = await ann.get(path)
            assert (reply.status_code, reply.json()["statsPaused"]) == (503, True)
        own_postgres.start()
        with trio.fail_after(30):
            while (await ann.get("/leaderboard")).status_code != 200:  # noqa: ASYNC110
                await trio.sleep(0.1)


async def test_no_statement_of_the_record_scans_a_table(tmp_path, monkeypatch):
    plans, execute = {}, Sqlite.execute

    def explained(tx, sql, params=()):
        if sql.startswith(("SELECT", "INSERT", "UPDATE")):
            plans[sql] = [row[3] for row in execute(tx, f"EXPLAIN QUERY PLAN {sql}", params)]
        return execute(tx, sql, params)

    async with open_record(tmp_path) as site:
        people = await guests(site, "Ann", "Bob", "Cat")
        monkeypatch.setattr(Sqlite, "execute", explained)
        monkeypatch.setattr(net_over_time, "READ_HANDS", 1)
        game, ann = game_of(people, rabbit_hunt=True), people[0].person.id
        finished = game.play(2, style="fold")
        game.ask(ann, ShowCards, finished.id)
        game.ask(ann, HuntRabbit, finished.id)
        game.deal()
        await game.store(site.archive)
        game.step("call")
        await game.store(site.archive)
        await site.archive.void_open_hands([])
        game.order(commands.Void("A fault."))
        await game.store(site.archive)
        paths = ["/tables", "/tables/ABCDEF/hands", f"/hands/{finished.id}", f"/players/{ann}"]
        paths += [
            f"/leaderboard?metric={m}&period={p}" for m in COLUMNS for p in ("alltime", "week")
        ]
        paths += ["/tables/ABCDEF/hands?show=won&minPot=1", "/leaderboard?period=2026-W01"]
        for path in paths:
            await get(people[0], path)
        await people[0].get("/tables/ABCDEF/export?format=ledger")

    # The open hands have an index of their own, and a board stops 50 rows down its index.
    bounded = " USING (COVERING )?INDEX (hands_open|player_stats_by_)"
    scan = re.compile(rf"SCAN (s|users|table\w+|hand\w+|player\w+)\b(?!{bounded})")
    assert len(plans) > 30
    assert {sql: plan for sql, plan in plans.items() if any(map(scan.match, plan))} == {}


async def test_a_hand_is_told_the_same_however_many_turns_it_takes(site, people, monkeypatch):
    game = game_of(people)
    game.play(1)
    await game.store(site.archive)
    hand = f"/hands/{game.endings[0].start.round_id}"
    paths = [hand, f"{hand}/verify", "/tables/ABCDEF/hands", "/tables/ABCDEF/export"]
    told = []
    for steps in 1000, 2, 1:
        monkeypatch.setattr(replays, "STEPS_A_TURN", steps)
        told.append([(await people[0].get(path)).raise_for_status().text for path in paths])
    assert told[0] == told[1] == told[2]


async def test_readers_together_get_one_turn_in_each_pass_of_the_loop(site, people, monkeypatch):
    monkeypatch.setattr(replays, "STEPS_A_TURN", 2)
    game = game_of(people)
    game.play(1)
    await game.store(site.archive)
    hand_id = game.endings[0].start.round_id
    stored = await site.services.database.read(lambda tx: history.hand(tx, hand_id))
    passes = [[]]
    async with trio.open_nursery() as nursery:
        for _ in range(20):
            nursery.start_soon(replays.frames, stored, "u", lambda frame: passes[-1].append(frame))
        while nursery.child_tasks:
            await trio.lowlevel.checkpoint()
            passes.append([])
    # Trio shuffles each pass, so between two looks of ours there may be parts of two.
    assert sum(map(len, passes)) > 40 and max(map(len, passes)) <= 2 * 2
