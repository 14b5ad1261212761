"""The recorded demo, which also shows what the page weighs and how it moves."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from e2e.kit import ROOT, button
from e2e.table_kit import expect_connection, move, step_until
from poker.protocol.games.poker.mirror import decode
from scripts import record_demo

pytest_plugins = ["e2e.table_fixtures"]

DEMO = "/table/FELT42?fixture=1"
STEPS = json.loads(record_demo.TARGET.read_text())["steps"]
BUDGET_BYTES = 200_000


@pytest.fixture
def file_server():
    """It serves the repository, so the client is not even at the root."""
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def version(page):
    return int(page.locator("body").get_attribute("data-version"))


def test_the_recording_is_in_todays_protocol_and_its_shove_makes_two_pots():
    messages = [decode(json.dumps(m)) for step in STEPS for m in step["messages"]]
    events = [event for message in messages for event in getattr(message, "events", ())]
    tags = [event.__struct_config__.tag for event in events]
    assert len(events[tags.index("started")].seats) == 6
    shove = next(index for index, event in enumerate(events) if getattr(event, "all_in", False))
    assert tags[:shove].count("board") == 1
    main, side = events[tags.index("won")].awards
    assert (main.pot, side.pot) == (0, 1)
    assert main.seat != side.seat


async def test_the_script_still_records_the_same_hands(autojump_clock):
    def endings(steps):
        messages = [message for step in steps for message in step["messages"]]
        return [(m["board"], m["stacks"]) for m in messages if m["type"] == "hand:result"]

    assert endings(json.loads(await record_demo.record())["steps"]) == endings(STEPS)


def test_the_clients_store_reaches_each_whole_state_from_the_patches(page):
    page.goto("/fairness")
    reached = page.evaluate(
        """async (steps) => {
          const { EMPTY, reduce } = await import("/static/js/table/store.js");
          const poker = await import("/static/js/games/poker/state.js");
          let state = EMPTY;
          return steps.map(({ messages }) => {
            for (const message of messages) state = reduce(state, message, poker.reduce);
            const { version, table: { round, ...table }, you, log, chat } = state;
            const seats = poker.seatsWithOwnCards(state);
            return { version, table: { ...table, seats }, you, log, chat };
          });
        }""",
        STEPS,
    )
    assert [m["type"] for step in STEPS for m in step["messages"]].count("state:sync") == 1
    for state, step in zip(reached, STEPS, strict=True):
        assert state == {part: step["state"].get(part, []) for part in state}


def test_playback_pauses_steps_speeds_up_waits_for_the_viewer_and_starts_over(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # it runs until then, and cannot go back
    page.goto(DEMO)
    expect_connection(page, "connected")
    first = version(page)
    button(page, "Pause").click()
    page.clock.run_for(5000)
    assert version(page) == first
    button(page, "Step").click()
    assert version(page) == first + 1

    button(page, "Play").click()
    button(page, "Speed: 1\u00d7").click()
    button(page, "Speed: 2\u00d7").click()
    page.clock.run_for(800)  # the viewer's turn is 2.5 s on
    expect(page.locator(".clock b")).to_have_text("30")
    page.clock.run_for(10_000)
    expect(page.locator(".clock b")).to_have_text("20")
    move(page, "fold").click()
    expect(page.locator("#toasts")).to_have_text("In the recording, you make it 90.")

    button(page, "Start over").click()
    assert version(page) == first


def test_under_a_plain_file_server_any_phone_signs_in_and_the_demo_plays(file_server, visitors):
    page = visitors.open(file_server)
    page.goto("/static/index.html")
    page.get_by_label("Phone number").fill("555 0100")
    button(page, "Send code").click()
    page.get_by_label("Six-digit code").fill("424242")
    expect_connection(page, "connected")
    step_until(page, ".felt[data-over]")
    expect(page.locator(".side-pot")).to_contain_text(["Jonas", "Alex"])
    expect(page.locator(".fair-mark")).to_have_attribute("data-verdict", "ok")


ANIMATED = """async () => {
  const found = new Set();
  const step = document.querySelector("[aria-label=Step]");
  while (!step.disabled) {
    step.click();
    for (const animation of document.getAnimations()) {
      for (const name of animation.effect.getKeyframes().flatMap(Object.keys)) found.add(name);
    }
  }
  for (const timing of ["offset", "computedOffset", "easing", "composite"]) found.delete(timing);
  return [...found].sort();
}"""
STYLED = """() => {
  const flat = (parent) => [...(parent.cssRules ?? [])].flatMap((rule) => [rule, ...flat(rule)]);
  return [...document.styleSheets].flatMap(flat).flatMap((rule) =>
    rule instanceof CSSKeyframeRule ? [...rule.style] : rule.style?.transitionProperty.split(", "));
}"""


@pytest.mark.parametrize(
    ("motion", "animated"), [("no-preference", ["opacity", "transform"]), ("reduce", [])]
)
def test_only_transform_and_opacity_move_and_nothing_if_so_asked(page, motion, animated):
    page.emulate_media(reduced_motion=motion)
    page.goto(DEMO)
    expect_connection(page, "connected")
    assert page.evaluate(ANIMATED) == animated
    assert set(page.evaluate(STYLED)) - {None, "", "none"} == {"opacity", "transform"}


@pytest.mark.parametrize("live", [True, False])
def test_the_page_loads_within_its_budget(page, crowd, live):
    if live:
        crowd.deal(["Ana", "Ben"])
        crowd.show(page, crowd.players[0])
    else:
        page.goto(DEMO)
        expect_connection(page, "connected")
    sizes = page.evaluate(
        """["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
          .map((entry) => entry.transferSize)"""
    )
    print(f"{sum(sizes):,} bytes in {len(sizes)} replies")
    assert 10 < len(sizes) < 30
    assert all(sizes)
    assert sum(sizes) <= BUDGET_BYTES
