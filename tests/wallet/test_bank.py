"""Blackjack for wallet chips, on a live server: the bank's account, the rake and the daily cap."""

import pytest

from poker.engine.blackjack import game
from poker.engine.blackjack.hands import SHOE
from poker.engine.table import daily_cap
from poker.protocol.standard.mirror import GameMirror
from poker.settings import load_settings
from tests.kit.player import move
from tests.kit.wallet import eventually, statement

# The player's first card, the upcard, the player's second, the hole card, and what follows.
WIN, LOSE, PUSH, NATURAL = "TTT9", "TT89", "TT99", "A9K9"
SPLIT_AND_BREAK_EVEN = "8T87" + "T2"


@pytest.fixture
def shoes(monkeypatch):
    """The ranks on top of each round's shoe, in order. When they run out, the player wins."""
    tops = []
    monkeypatch.setattr(
        game, "shuffled", lambda *_: (*[r + "s" for r in (tops.pop(0) if tops else WIN)], *SHOE)
    )
    return tops


async def member(club, name):
    player = await club.member(name)
    player.mirror = GameMirror()
    return player


async def new_table(host):
    return (await host.do("table:create", game="blackjack", wallet=True))["code"]


async def play(player, bet, *kinds):
    rounds = len(player.of("game:result"))
    await move(player, kind="bet", amount=bet)
    for kind in kinds:
        await move(player, kind=kind)
    return (await player.until(lambda: player.of("game:result")[rounds:]))[0]


async def stood_up_with(club, player):
    async def balance():
        now = await statement(club.url, player)
        return not now["tables"] and now["balance"]

    return await eventually(balance)


async def test_the_bank_is_in_the_books_and_only_a_rounds_profit_is_raked(
    open_club, database_url, shoes
):
    shoes += [WIN, LOSE, PUSH, SPLIT_AND_BREAK_EVEN, WIN, NATURAL]
    async with open_club(database_url) as club:
        ann = await member(club, "Ann")
        await ann.sit(await new_table(ann), 0, 1000)
        results, banks = [], []
        for bet, *kinds in [
            *[(100, "stand"), (300, "stand"), (100, "stand"), (100, "split", "stand", "stand")],
            *[(18, "stand"), (200,)],
        ]:
            results.append(await play(ann, bet, *kinds))
            await club.server.tree.writer.flush()
            banks.append((await club.bank.count())["bank"])
        assert [r["stacks"][0]["stack"] for r in results] == [1095, 795, 795, 795, 813, 1098]
        rakes = [[{"seat": 0, "rake": rake}] for rake in (5, 15)]
        assert [r.get("rakes") for r in results] == [rakes[0], *[None] * 4, rakes[1]]
        assert banks == [-100, 200, 200, 200, 182, -118]
        assert ann.events("notice")[-1]["text"] == "Ann pays 15 in rake."
        rows = (await ann.do("table:ledger"))["ledger"]
        assert [(r["name"], r["net"]) for r in rows] == [("Ann", 98), ("Bank", -118), ("Rake", 20)]
        await ann.do("table:stand")
        assert (await club.bank.settle_up(club.url, [ann]))["wallet"] == 5098


async def test_the_daily_cap_holds_across_tables_and_ends_with_the_day(
    open_club, database_url, shoes, monkeypatch
):
    shoes += [LOSE, WIN, WIN, NATURAL]  # the third round is left without a bet
    settings = {"POKER_WALLET_DAILY_WIN_CAP": "300", "POKER_WALLET_BANK_RAKE_PERCENT": "0"}
    async with open_club(database_url, **settings) as club:
        for module in "poker.actors.cashier", "poker.engine.table.daily_cap":
            monkeypatch.setattr(f"{module}.day_of", lambda ts: today)
        today, ann = 1, await member(club, "Ann")
        too_high = {"game": "blackjack", "wallet": True, "minBet": 202}
        assert await ann.refusal("table:create", **too_high) == "bad_settings"
        first, second = await new_table(ann), await new_table(ann)
        await ann.sit(first, 0, 500)
        await play(ann, 100, "stand")
        await play(ann, 250, "stand")

        await ann.join(second)
        assert await ann.refusal("table:sit", seat=0, buyIn=100) == "one_bank_table"
        await ann.join(first)
        await ann.do("table:stand")
        assert await stood_up_with(club, ann) == 1150

        await ann.sit(second, 0, 500)
        prompt = await ann.until(lambda: ann.mirror.prompt)
        assert (ann.mirror.you.state["mayWin"], ann.mirror.you.state["maxBet"]) == (150, 100)
        asked = {"roundId": prompt.round_id, "turn": prompt.turn}
        assert (
            await ann.refusal("game:move", **asked, move={"kind": "bet", "amount": 102})
            == "bad_bet"
        )
        await play(ann, 100)
        assert await stood_up_with(club, ann) == 1300
        assert await ann.refusal("table:sit", seat=0, buyIn=100) == "daily_cap"
        assert ann.of("player:notice")[-1]["kind"] == "daily_cap"
        assert await stood_up_with(club, ann) == 1300

        today = 2
        await ann.sit(first, 0, 500)
        await ann.until(lambda: ann.mirror.prompt)
        assert ann.mirror.you.state["mayWin"] == 300


def test_a_day_is_utcs():
    assert [daily_cap.day_of(ts) for ts in (86_399_999, 86_400_000)] == [0, 1]


@pytest.mark.parametrize(
    ("given", "rakes"),
    [
        ({}, (0, 5)),
        ({"POKER_WALLET_RAKE_PERCENT": "0"}, (0, 0)),
        ({"POKER_WALLET_RAKE_PERCENT": "10"}, (10, 10)),
        ({"POKER_WALLET_RAKE_PERCENT": "10", "POKER_WALLET_BANK_RAKE_PERCENT": "2"}, (10, 2)),
    ],
)
def test_the_banks_rake_is_five_percent_unless_the_operator_sets_another(given, rakes, tmp_path):
    settings = load_settings(given, tmp_path, None)
    assert (settings.wallet_rake_percent, settings.wallet_bank_rake_percent) == rakes
