"""Nothing on the table page overlaps, is cut off or scrolls sideways, and axe is content."""

import pytest

from e2e.kit import serious_violations, sideways_scrollers
from e2e.table_kit import COLLISIONS, Crowd, collisions
from e2e.table_tour import TOURS
from scripts.screenshots import SIZES
from tests.kit.process import ServerProcess
from tests.kit.size import SOAK

AUDITED = {"turn": "dark", "showdown": "light", "chat": "dark", "9-run-twice": "dark"}


@pytest.fixture(scope="module")
def paced_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with ServerProcess(folder, POKER_DECK_SEED="screenshots", POKER_PACING="on") as process:
        yield process


@pytest.mark.soak
@pytest.mark.timeout(600)
@pytest.mark.parametrize("tour", TOURS if SOAK else ["ordinary"])
def test_every_scene_fits_every_screen(paced_server, visitors, tour):
    page, faults = visitors.open(paced_server.url), []
    with Crowd(paced_server.url) as crowd:
        for scene in TOURS[tour](page, crowd):
            for width, height in reversed(SIZES):
                page.set_viewport_size({"width": width, "height": height})
                found = collisions(page) + sideways_scrollers(page)
                faults += [f"{scene} at {width}: {fault}" for fault in found]
            for theme in ("dark", "light"):
                if SOAK or AUDITED.get(scene) == theme:
                    page.emulate_media(color_scheme=theme)
                    page.wait_for_selector(f"html[data-theme={theme}]")
                    faults += [f"{scene}, {theme}: {fault}" for fault in serious_violations(page)]
    assert faults == []


EVERY_ARRANGEMENT = """async ([collisions, sizes]) => {
  const { createFelt } = await import("/static/js/games/poker/felt.js");
  const found = new Set();
  for (const [width, height, most] of sizes) for (let count = 2; count <= most; count++) {
    const box = document.createElement("div");
    Object.assign(box.style, { width: `${width}px`, height: `${height}px` });
    document.body.replaceChildren(box);
    const felt = createFelt(box);
    const all = [...Array(count).keys()];
    const seats = (more) => all.map((seat) =>
      ({ seat, userId: `${seat}`, name: "W".repeat(24), stack: 8888888, status: "live", ...more }));
    const board = ["Ts", "Th", "Td", "Qc", "Qs"];
    const pots = all.slice(1).map(() => ({ amount: 88888 }));
    const awards = all.map((seat) => ({ pot: Math.max(seat - 1, 0), run: 0, seat, amount: 88888 }));
    const shown = seats({ cards: ["Ts", "Th"], handName: "Queens full of sevens" });
    const betting = seats({ bet: 88888, lastAction: "raise", disconnected: true });
    const [hiLo, double] = [{ variant: "omahaHiLo" }, { secondBoard: board, doubleBoard: true }];
    const handName = "Pair of queens; 8-7-6-4-A low";
    const lows = seats({ cards: board.slice(1), handName, handNames: [handName, handName] });
    const halves = (run) => [[0, "high"], [0, "low"], [1, "low"]]
      .map(([seat, half]) => ({ pot: 0, run, seat, half, amount: 8888 }));
    const scenes = {
      bets: [betting, { pots }],
      won: [shown, { awards }],
      three: [shown, { awards: awards.slice(0, 4) }],
      twice: [shown, { awards, secondBoard: board }],
    };
    const omaha = {
      "five down": [betting, { variant: "omaha5", pots }],
      "two boards": [betting, { ...hiLo, ...double, pots: pots.slice(0, 2) }],
      "five up": [seats({ cards: board, handName: "Pair of tens" }), { variant: "omaha5", awards }],
      "bomb pot": [betting, { ...hiLo, ...double, bombPot: true }],
      quartered: [lows, { ...hiLo, awards: halves(0) }],
      "four halves": [lows, { ...hiLo, ...double, awards: [...halves(0), ...halves(1)] }],
    };
    const longest = ["Pair of queens", "Three queens", "Four queens", "Queen-high straight flush"]
      .map((handName) => [handName, [seats({ cards: ["Ts", "Th"], handName }), { awards }], 1]);
    const chances = all.map((seat) => ({ seat, chance: 0.999 }));
    const timed = (clock) => ({ pots, clock: { deadlineTs: 0, totalMs: 1, ...clock } });
    const tagged = {
      vote: [shown, timed({ kind: "vote", agreed: all }), chances],
      "low to come": [lows, { ...hiLo, pots }, chances],
      "all win": [lows, { ...hiLo, awards }],
      "all win twice": [lows, { ...hiLo, ...double, awards }],
      "knocked out": [shown.map((seat) => ({ ...seat, place: 188 })), { awards }],
      "sitting out": [seats({ status: undefined, sittingOut: true }), { pots }],
    };
    const drawn = [
      ...longest,
      ...all.map((seat) => ["time bank", [betting, timed({ kind: "bank", seat })], 1]),
      ...Object.entries(scenes).flatMap((scene) => all.map((button) => [...scene, button])),
      ...Object.entries({ ...omaha, ...tagged }).map((scene) => [...scene, 1]),
    ];
    for (const [name, [seats, more, chances], button] of drawn) {
      if (count > (more.variant === "omaha5" ? 8 : more.doubleBoard ? 9 : 10)) continue;
      const hand = { id: "h", board, pot: 8888888, bigBlind: 2, button, ...more };
      felt.show({ seats, hand, chances }, { seatCount: count, viewerSeat: 0 });
      for (const fault of collisions()) found.add(`${count} seats, ${name}, ${width}: ${fault}`);
    }
  }
  return [...found];
}"""


def test_the_felt_has_room_for_any_number_of_seats_with_the_button_anywhere(paced_server, visitors):
    page = visitors.open(paced_server.url)
    page.goto("/fairness")
    for sheet in ("css/cards", "css/seats", "js/games/poker/style"):
        page.add_style_tag(url=f"/static/{sheet}.css")
    smallest_of_each_shape = [[360, 510, 10], [440, 440, 9], [640, 410, 10]]  # and its most seats
    # So small that text no longer shrinks with the table.
    sideways = [[504, 360, 10], [564, 360, 10], [608, 390, 10], [679, 412, 10]]
    collide = page.evaluate_handle(f"() => {COLLISIONS}")
    faults = page.evaluate(EVERY_ARRANGEMENT, [collide, smallest_of_each_shape + sideways])
    assert not faults, "\n".join(faults)
