"""Keeping an account: across lost replies, tabs, Back, devices, numbers and bans."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from e2e.friends import Friend
from e2e.kit import PHONE, button, open_browser, serious_violations, sideways_scrollers
from e2e.seeding import become
from e2e.table_kit import Crowd, expect_connection
from e2e.weak_signal import WeakSignal, unforgiving_server

NUMBERS = ["+14155552671", "+14155552672"]


@pytest.fixture(scope="module")
def browser():
    with open_browser(back_forward_cache=True) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with unforgiving_server(tmp_path_factory.mktemp("server"), POKER_OPERATOR_TOKEN="op") as served:
        yield served
    assert "Traceback" not in served.log, served.log


@pytest.fixture
def crowd(server):
    with Crowd(server.url) as people:
        people.deal(["Ana", "Ben"])
        yield people


def expect_seated(page, name):
    expect_connection(page, "connected")
    expect(page.locator(".seat[data-you]")).to_have_attribute("data-name", name)


def expect_signed_out(page):
    expect(button(page, "Play as a guest")).to_be_visible()


def go_back(page):
    page.evaluate("history.back()")  # `page.go_back` waits for a load, and the cache has none


def test_lost_replies_and_failed_dials_cost_no_session(server, crowd, visitors):
    with WeakSignal(server) as signal:
        page = visitors.open(signal.url, PHONE)
        signal.lose("/js/table/panels.js", silently=True)
        signal.lose("/auth/refresh", silently=True)
        become(page, signal.url, crowd.players[0])
        page.goto(f"/table/{crowd.code}", wait_until="commit")
        expect_seated(page, "Ana")
        assert len(signal.lost) == 2

        del signal.asked[:]
        for _ in range(2):
            signal.lose("/ws")
        signal.cut()
        expect_connection(page, "reconnecting")
        expect_seated(page, "Ana")
        assert signal.asked.count("/ws") == 3 and "/auth/refresh" not in signal.asked

        # The retry comes from another tab, and the lobby says why it waits.
        for _ in range(3):
            signal.lose("/auth/refresh")
        page.goto("/lobby")
        expect(page.get_by_text("The server is not answering")).to_be_visible()
        other_tab = page.context.new_page()
        page.close()
        other_tab.goto("/lobby")
        expect(other_tab.locator(".table-row")).to_contain_text("Seated")
        expect(other_tab.get_by_text("The server is not answering")).to_have_count(0)


def test_two_tabs_are_one_account_from_the_invite_to_signing_out(server, crowd, visitors):
    first = Friend(visitors.open(server.url, PHONE), "Cy")
    second = Friend(first.page.context.new_page(), "Cy")
    invite = f"/table/{crowd.code}?from=a+b,c"
    for tab in (first, second):
        tab.page.goto(invite)
        expect(tab.page.get_by_role("heading", name="invited to play")).to_be_visible()
    first.sign_in_as_guest()
    first.ask_for_a_seat()
    assert first.page.url == server.url + invite
    expect_seated(second.page, "Cy")

    page = second.page
    page.goto("/auth/profile")
    page.get_by_label("Display name").fill("Cyril")
    for label, number in zip(("Phone number", "New number"), NUMBERS, strict=True):
        page.get_by_label(label).fill(number)
        second.press("Send code")
        page.get_by_label("Six-digit code").fill(server.sms_code(number))
        second.press("Account")
        page.get_by_role("link", name="Your profile").click()
        expect(page.get_by_text(f"You sign in with {number}")).to_be_visible()
        expect(page.get_by_label("Display name")).to_have_value("Cyril")

    page.goto(f"/table/{crowd.code}/history")
    page.evaluate("addEventListener('pageshow', (e) => (sessionStorage.restored = e.persisted))")
    page.get_by_role("link", name="Leaderboard").click()
    page.wait_for_url("**/leaderboard*")
    second.press("Account", "Sign out")
    for tab in (first, second):
        expect_signed_out(tab.page)
    go_back(page)
    expect(page).to_have_url(re.compile("next=.*history"))
    expect_signed_out(page)
    assert page.evaluate("sessionStorage.restored") == "true"

    first.page.close()
    page.get_by_label("Phone number").fill(NUMBERS[1])
    second.press("Send code")
    expect(page.get_by_label("Six-digit code")).to_be_visible()
    page.get_by_label("Six-digit code").fill(server.sms_code(NUMBERS[1]))
    expect(button(page, "Export")).to_be_visible()
    page.evaluate("document.body.dataset.left = true")
    go_back(page)
    expect(page.locator("body:not([data-left]) #export")).to_be_visible()


def test_links_carry_a_guest_to_another_device_and_back_from_a_ban(server, crowd, visitors):
    ana = Friend(visitors.open(server.url), "Ana")
    crowd.show(ana.page, crowd.players[0])
    ana.press("Menu", "Use another device")
    link = ana.page.get_by_label("Sign-in link", exact=True).input_value()
    assert ana.page.locator(".qr").evaluate("(qr) => qr.decode().then(() => qr.naturalWidth)")

    page = visitors.guest(server.url, "Newcomer", PHONE)
    phone = Friend(page, "Ana")
    page.goto(link)
    expect(page.get_by_text("This signs Newcomer out of this browser")).to_be_visible()
    assert serious_violations(page) + sideways_scrollers(page) == []
    phone.press("Continue")
    expect_seated(page, "Ana")
    expect_seated(ana.page, "Ana")
    ana.page.goto(link)
    expect(ana.page.get_by_role("heading", name="This link does not work")).to_be_visible()
    ana.page.context.close()

    page.goto("/lobby")
    phone.press("Account", "Recovery link", "Make a recovery link")
    recovery = phone.download("Save as a file").read_text().strip()
    page.goto(f"/table/{crowd.code}")
    expect_seated(page, "Ana")

    def operate(control):
        route = f"/ops/accounts/{crowd.players[0].user_id}/{control}"
        assert page.request.post(route, headers={"Authorization": "Bearer op"}).ok

    operate("ban")
    expect(page.get_by_role("heading", level=1)).to_have_text("This account is banned")
    expect(button(page, "Play as a guest")).to_be_hidden()
    operate("unban")
    page.goto(recovery)
    phone.press("Continue")
    phone.press("Account")
    expect(page.get_by_role("dialog", name="Ana")).to_be_visible()


def test_a_bot_token_is_shown_once_and_works_until_it_is_revoked(server, visitors):
    page = visitors.guest(server.url, "Ana", PHONE)
    page.goto("/auth/profile")
    button(page, "Tokens for bots").click()
    page.get_by_label("Label").fill("<b>Laptop")
    button(page, "Issue a token").dblclick()
    token = page.get_by_label("Bot token").input_value()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    assert serious_violations(page) + sideways_scrollers(page) == []

    def signs_in():
        body = {"token": token, "displayName": "Shark"}
        return httpx.post(f"{server.url}/auth/bot", json=body).is_success

    assert signs_in()
    button(page, "Revoke <b>Laptop").click()
    expect(page.get_by_label("Bot token")).to_have_count(0)
    assert not signs_in()
