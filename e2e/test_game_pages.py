"""What the table's shell does for a game that is not poker."""

import re

import pytest
from playwright.sync_api import expect

from e2e.friends import Friend
from e2e.kit import button, serious_violations, sideways_scrollers
from e2e.scripted_table import (
    DUEL,
    NEXT_DEAL,
    QUIZ,
    ScriptedTable,
    in_seconds,
    prompt,
    round_of,
    seat,
    setting,
    sync,
)
from e2e.table_kit import collisions, expect_connection, until
from scripts.screenshots import SIZES

pytest_plugins = ["e2e.table_fixtures"]

ANA, BEN, CY = (seat(i, name, stack=500) for i, name in enumerate(["Ana", "Ben", "Cy"]))
BET, PASS, TAUNT = {"kind": "bet", "amount": 10}, {"kind": "pass"}, {"kind": "taunt"}
DEALT = {"seat": 0, "roundId": "r1", "state": {"cards": ["As", "Kd", "7c"]}}
DUEL_SOUND_HZ = 333


@pytest.fixture
def table(page):
    return ScriptedTable(page)


def bout(deciding=(0, 1, 2), bets=None, **more):
    return round_of([0, 1, 2], {"upcard": "9h", "bets": bets or {}}, deciding, **more)


def open_at_a_decision(table):
    table.open(sync(DUEL, [ANA, BEN, CY], first := bout(), DEALT), prompt(first, 0, [BET, PASS]))
    expect(button(table.page, "Pass")).to_be_enabled()


def layout_faults(page):
    faults = serious_violations(page)
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        faults += sideways_scrollers(page)
    return faults


def test_a_player_buys_in_is_dealt_in_moves_and_checks_the_deal(page, table):
    page.add_init_script(
        """window.heard = [];
        OscillatorNode.prototype.start = function () { heard.push(this.frequency.value) };
        OscillatorNode.prototype.stop = () => {};"""
    )
    page.emulate_media(reduced_motion="no-preference")
    ana = Friend(page, "Ana")
    table.open(sync(DUEL, [BEN, CY]))
    expect(page.locator("#stakes")).to_have_text("Stake 10")
    ana.ask_for_a_seat(300)
    assert table.request("table:sit") == {"seat": 0, "buyIn": 300}
    table.patch(setting("seat", ANA | {"sittingOut": True}))
    ana.press("I'm in")
    assert table.request("player:ready") == {"ready": True}
    room = {"rules": DUEL, "host": "ana", "startsTs": in_seconds(60)}
    table.patch(setting("seat", ANA), setting("room", room))
    expect(page.locator(".sign")).to_contain_text("Dealing in ")
    offered = table.request("player:entropy")
    assert offered["handId"] == "r1"

    started = {"type": "roundStarted", "roundId": "r1", "number": 1, "seats": [0, 1, 2]}
    table.patch(started, setting("round", first := bout()))
    table.send({"type": "player:state", "you": {"userId": "ana"} | DEALT})
    table.send(prompt(first, 0, [BET, PASS]))
    expect(ana.seat_of(ana).locator("[data-card]")).to_have_count(3)
    expect(page.locator(".duel")).to_contain_text("Beat it, for 10")
    expect(page.locator(".seat[data-acting] .clock")).to_have_count(3)
    expect(page).to_have_title(re.compile("^● Your turn"))
    ana.press("Bet 10")
    assert table.request("game:move") == {"roundId": "r1", "turn": 1, "move": BET}

    table.patch({"type": "bet", "seat": 0, "amount": 10}, setting("round", bout([1, 2], {0: 10})))
    expect(page.locator("#controls")).to_have_text("Waiting for 2 players")
    expect(ana.seat_of(ana).locator(".front")).to_have_text("bet 10")
    until(page, lambda: DUEL_SOUND_HZ in page.evaluate("heard"))
    table.patch({"type": "timedOut", "seat": 1}, setting("round", bout([], over=True)))
    expect(page.locator("#controls")).to_have_text("The bout is over")
    lines = ["Bout 1", "Ana bets 10.", "Ben runs out of time."]
    expect(page.locator(".log-lines li")).to_have_text(lines)

    proof = {"deckCommit": NEXT_DEAL["deckCommit"], "entropy": [offered["entropy"]]}
    table.send({"type": "game:result", "roundId": "r1", "stacks": [], "proof": proof})
    expect(page.locator(".fair-mark")).to_have_attribute("data-verdict", "ok")
    assert [url for url in table.fetched if "/games/" in url and "/duel/" not in url] == []


def test_the_buttons_outlast_the_moves_of_others_and_lock_until_the_answer(page, table):
    open_at_a_decision(table)
    pressed = button(page, "Pass").element_handle()
    later = bout([0, 2], {1: 10})
    later["clock"] |= {"kind": "bank", "deadlineTs": in_seconds(400)}
    table.patch(setting("round", later))
    expect(page.locator(".seat[data-you] .seat-tag")).to_have_text("Time bank")
    assert pressed.evaluate("(button) => button.isConnected")

    table.answers["game:move"] = {"ok": False, "error": {"code": "no", "message": "Not that."}}
    page.keyboard.press("2")
    expect(page.locator("#toasts")).to_have_text("Not that.")
    table.answers["game:move"] = None
    button(page, "Bet 10").click()
    expect(button(page, "Pass")).to_be_disabled()
    table.request("game:move", 2)
    assert [request["move"] for request in table.requests("game:move")] == [PASS, BET]


def test_a_move_that_is_legal_out_of_turn_has_a_button(page, table):
    table.open(sync(DUEL, [ANA, BEN, CY], bout([1], turn=4), DEALT | {"moves": [TAUNT]}))
    expect(page.locator("#controls .note")).to_have_text("Waiting for Ben")
    button(page, "Taunt").click()
    assert table.request("game:move") == {"roundId": "r1", "turn": 4, "move": TAUNT}


def test_the_menu_and_the_hosts_tools_take_the_games_words_fields_and_bots(page, table):
    rows = [("ana", "Ana", 40), ("bank", "Bank", -40)]
    sums = {"bought": 500, "adjusted": 0, "cashed": 0, "stack": 540}
    ledger = [sums | {"userId": user, "name": name, "net": net} for user, name, net in rows]
    table.answers["table:ledger"] = {"ledger": ledger}
    table.open(sync(DUEL, [ANA, BEN, CY], bout([1]), DEALT, paused=True))
    ana = Friend(page, "Ana")
    expect(page.locator("#strip")).to_contain_text("Pausing after this bout.")
    ana.press("Menu")
    expect(page.get_by_role("link", name="How to duel")).to_be_visible()
    expect(page.locator("dialog .hint")).to_have_text("A stake of 10, 30 s to act.")

    ana.press("Close", "Host", "Add bot: timid Always passes", "Last bout", "Settings")
    ana.fill({"Stake": 25, "Time to act": "1 min"})
    ana.press("Save for the next bout")
    assert table.request("table:configure") == {"stake": 25, "actionSeconds": 60}
    assert table.requests("table:addBot") == [{"bot": "timid"}]
    assert table.requests("table:lastHand") == [{"last": True}]

    expect(page.locator("dialog")).to_have_count(1)
    ana.press("Ledger")
    assert ana.ledger() == {"Ana": 40, "Bank": -40}
    bank = page.locator(".ledger tbody th").last
    expect(bank).to_have_text("Bankthe house\u2019s side of the bets")
    table.send({"type": "game:result", "roundId": "r1", "stacks": []})
    table.request("table:ledger", 2)


def test_a_game_without_chips_seats_a_player_in_one_tap_and_never_speaks_of_chips(page, table):
    table.open(sync(QUIZ))
    ana = Friend(page, "Ana")
    ana.press("Take a seat")
    assert table.request("table:sit") in [{"seat": any_free} for any_free in range(50)]
    table.patch(setting("seat", seat(0, "Ana", sittingOut=True)))
    ana.press("I'm in")
    room = {"rules": QUIZ, "host": "ana", "startsTs": in_seconds(60)}
    table.patch(setting("seat", seat(0, "Ana")), setting("room", room))
    expect(page.locator(".sign")).to_contain_text("Starting in ")
    expect(page.locator("#controls")).to_have_text("You're in")

    shown = page.locator("body").inner_text()
    for buttons in (["Menu"], ["Close", "Host"], ["Settings"]):
        ana.press(*buttons)
        shown += page.locator("dialog").last.inner_text()
    assert "Time to act" in shown
    words = ("chip", "buy-in", "ledger", "stack", "hand", "bot")
    assert [word for word in words if word in shown.lower()] == []
    expect(button(page, "Ledger")).to_have_count(0)


def test_fifty_players_fit_any_screen_under_one_clock(page, table):
    seats = [seat(0, "Ana"), *(seat(i, f"{'W' * (i % 22)}{i}") for i in range(1, 50))]
    seats[20]["place"] = 21
    state = {"question": "Is the Nile longer than the Danube?", "scores": list(range(50))}
    current = round_of(list(range(50)), state, list(range(0, 50, 2)))
    moves = [{"kind": "yes"}, {"kind": "no"}]
    table.open(sync(QUIZ, seats, current, {"seat": 0}), prompt(current, 0, moves))
    expect(page.locator(".quiz")).to_have_css("font-size", "24px")
    expect(page.locator(".seat")).to_have_count(50)
    expect(page.locator(".seat[data-acting]")).to_have_count(25)
    expect(page.locator(".clock")).to_have_count(1)
    expect(page.locator(".seat-tag", has_text="place")).to_have_text("21st place")
    for part in (page.locator(".quiz"), page.locator(".seat[data-you]"), button(page, "Yes")):
        expect(part).to_be_in_viewport(ratio=1)
    assert layout_faults(page) == []
    expect(page.locator(".standings thead th")).to_have_text(["Seat", "Player", "Score"])
    expect(page.locator(".standings tbody tr").first.locator("td")).to_have_text(["50", "49"])


def test_a_ring_of_another_game_fits_any_screen(page, table):
    open_at_a_decision(table)
    assert collisions(page) + layout_faults(page) + collisions(page) == []


@pytest.mark.parametrize(("seats", "layout", "free"), [(1, ".felt", 1), (11, ".seat-list", 0)])
def test_a_ring_takes_one_seat_and_becomes_a_list_when_too_full(page, table, seats, layout, free):
    table.open(sync(DUEL | {"seats": seats}))
    expect(button(page, "Take a seat")).to_be_visible()
    expect(page.locator(layout)).to_contain_text("Waiting for players")
    expect(page.locator(".vacancy")).to_have_count(free)


def test_messages_wait_in_order_while_the_games_files_are_on_their_way(page, table):
    waiting = []
    page.route("**/duel/style.css", lambda route: waiting.append(route))
    table.open(sync(DUEL, [ANA, BEN, CY], first := bout(), DEALT))
    table.patch({"type": "bet", "seat": 1, "amount": 10}, setting("round", bout([0], {1: 10})))
    table.send(prompt(first, 0, [PASS]))
    until(page, lambda: waiting)
    expect(page.locator(".sign")).to_have_text("Finding the table…")
    waiting[0].fallback()
    expect(button(page, "Pass")).to_be_enabled()
    expect(page.locator(".log-lines li")).to_have_text(["Ben bets 10."])
    assert table.requests("state:resync") == []


@pytest.mark.parametrize("lost", ["index.js", "style.css"])
def test_a_game_that_fails_to_load_says_so_and_is_tried_again(page, table, lost):
    page.route(f"**/duel/{lost}", lambda route: route.abort())
    table.open(sync(DUEL, [ANA, BEN]))
    expect(page.locator(".sign")).to_contain_text("This game could not be loaded.")
    expect_connection(page, "disconnected")
    expect(page.get_by_role("link", name="Try again")).to_be_visible()
    page.unroute(f"**/duel/{lost}")
    expect(page.locator(".seat")).to_have_count(2)


def test_a_bug_in_a_games_files_is_reported(page, table, visitors):
    page.route(
        "**/duel/index.js",
        lambda route: route.fulfill(body="null.oops;", content_type="text/javascript"),
    )
    table.open(sync(DUEL, [ANA, BEN]))
    assert "oops" in until(page, lambda: visitors.faults)[0]
    page.close()  # or it would reload, and meet the bug again
    visitors.faults.clear()
