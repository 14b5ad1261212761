import trio

from tests.kit.player import act, on_the_clock, play_hand


def others(players, player):
    return [each for each in players if each is not player]


async def test_one_account_has_one_seat_and_every_tab_keeps_up(club):
    code, players = await club.table(2)
    tab = club.player("Ann")
    await tab.join(code)
    assert await tab.refusal("table:sit", seat=5, buyIn=100) == "already_seated"
    await play_hand(players)
    await tab.until(lambda: len(tab.of("hand:dealt")) == 1)
    assert tab.table == players[0].table
    assert tab.seat.cards


async def test_a_seat_is_refused_with_the_reason(club):
    code, _ = await club.table(2, seats=3, minBuyIn=100)
    zed = club.player("Zed")
    assert await zed.refusal("table:sit", seat=2, buyIn=100) == "not_at_table"
    assert await zed.refusal("table:join", code="AAAAAA") == "no_such_table"
    await zed.join(f" {code[:3]} {code[3:].lower()} ")
    assert await zed.refusal("table:sit", seat=0, buyIn=100) == "seat_taken"
    assert await zed.refusal("table:sit", seat=3, buyIn=100) == "no_such_seat"
    assert await zed.refusal("table:sit", seat=2, buyIn=99) == "bad_buy_in"
    assert await zed.refusal("table:sit", seat=2, buyIn=2001) == "bad_buy_in"
    assert await zed.refusal("player:ready", ready=True) == "not_seated"


async def test_sitting_out_counts_from_the_next_hand(club):
    _, players = await club.table()
    cy = players[2]
    await cy.do("player:ready", ready=False)
    await play_hand(players)
    assert cy.of("action:prompt")
    await play_hand(players)
    assert (len(cy.of("hand:dealt")), len(players[0].of("hand:dealt"))) == (1, 2)


async def test_a_latecomer_waits_for_the_big_blind_or_posts(club):
    code, players = await club.table()
    waits, posts = club.player("Waits"), club.player("Posts")
    await waits.sit(code, 3)
    await posts.sit(code, 4, post=True)
    for _ in range(6):
        await play_hand([*players, waits, posts])
    paid = [(each["seat"], each["kind"], each["amount"]) for each in players[0].events("posted")]
    assert next(each for each in paid if each[0] == 3) == (3, "big", 10)
    assert next(each for each in paid if each[0] == 4) == (4, "post", 10)


async def test_nobody_is_told_of_a_leaver_before_their_turn(club):
    code, players = await club.table()
    watcher = club.player("Zed")
    await watcher.join(code)
    first = await on_the_clock(players)
    leaver = players[(first.seat.seat + 1) % 3]
    staying = [watcher, *others(players, leaver)]
    heard, before = len(watcher.heard), watcher.table
    await leaver.do("table:leave")
    leaver.link.close(1000)
    await trio.sleep(1)
    assert len(watcher.heard) == heard
    await watcher.do("state:resync")
    assert watcher.table == before
    await act(staying, "call")
    assert watcher.events("acted")[-1] == {
        "type": "acted",
        "seat": leaver.seat.seat,
        "action": "fold",
        "to": 5,
    }
    result = await play_hand(staying)
    assert sum(each["stack"] for each in result["stacks"]) == 3000
    await watcher.until(lambda: len(watcher.table.seats) == 2)


async def test_an_all_in_stays_live_after_its_player_leaves(club):
    _, players = await club.table(2)
    leaver = await act(players, "all-in")
    await leaver.do("table:leave")
    result = await play_hand(stays := others(players, leaver))
    assert len(result["shown"]) == len(result["stacks"]) == 2
    await stays[0].until(lambda: len(stays[0].table.seats) == 1)
    rows = (await stays[0].do("table:ledger"))["ledger"]
    assert (len(rows), sum(row["net"] for row in rows)) == (2, 0)


async def test_a_rebuy_waits_for_the_end_of_the_hand(club):
    _, players = await club.table(2)
    ann = players[0]
    stack = ann.seat.stack
    await ann.do("player:rebuy", amount=500)
    assert (ann.seat.stack, ann.mirror.you.rebuy) == (stack, 500)
    assert await ann.refusal("player:rebuy", amount=600) == "over_max_stack"
    result = await play_hand(players)
    await trio.sleep(1)
    assert ann.seat.stack == result["stacks"][0]["stack"] + 500
    assert ann.seat.net == result["stacks"][0]["stack"] - 1000


async def test_a_rebuy_that_no_longer_fits_is_turned_down_whole(club):
    _, players = await club.table(2)
    raiser = await act(players, "raise", 500)
    await raiser.do("player:rebuy", amount=1400)
    await act(players, "fold")
    await trio.sleep(1)
    assert raiser.seat.stack == 1010
    assert [each["kind"] for each in raiser.of("player:notice")] == ["rebuy_refused"]
    assert not others(players, raiser)[0].of("player:notice")


async def test_only_its_player_can_show_a_folded_hand_and_only_afterwards(club):
    code, players = await club.table()
    await (watcher := club.player("Zed")).join(code)
    folder = await act(players, "fold")
    hand_id, cards = folder.table.hand.id, list(folder.seat.cards)
    assert await folder.refusal("player:show", handId=hand_id) == "hand_not_over"
    await act(players, "fold")
    assert await watcher.refusal("player:show", handId=hand_id) == "not_in_hand"
    await folder.do("player:show", handId=hand_id, card=1)
    assert watcher.table.seats[folder.seat.seat].cards == (None, cards[1])
    await watcher.until(lambda: watcher.table.hand.id != hand_id)
    await folder.do("player:show", handId=hand_id)
    assert watcher.events("shown")[-1]["cards"] == cards
    assert watcher.table.seats[folder.seat.seat].cards is None


async def test_whoever_takes_a_seat_next_does_not_get_its_cards(club):
    code, players = await club.table()
    leaver = await act(players, "fold")
    await act(players, "fold")
    index, cards = leaver.seat.seat, leaver.seat.cards
    await leaver.do("table:leave")
    await (heir := club.player("Zed")).sit(code, index)
    await heir.do("state:resync")
    assert heir.table.hand.over
    assert not any(f'"{card}"' in text for card in cards for text in heir.raw)
