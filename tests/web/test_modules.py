"""Packing the browser's modules. The browser tests all run the table from its packs."""

import re
import shutil
import subprocess

import pytest

from poker.web import modules
from poker.web.assets import Assets
from poker.web.pages import STATIC
from tests.services import missing

DUEL, RULES = "js/games/duel/index.js", "js/games/duel/rules.js"
SOURCES = {
    "js/count.js": "let n = 0;\nexport const next = () => ++n;\n"
    "export const url = import.meta.url;",
    "js/table/page.js": 'import { next } from "../count.js";\nexport const first = next();',
    "js/table/connection.js": "export async function connect() {\n  await 0;\n}",
    modules.SHELL: 'import { first as one } from "./page.js";\nexport class Panel { n = one; }',
    RULES: 'import { next } from "../../count.js";\nexport const turn = next();',
    DUEL: 'import { turn } from "./rules.js";\nexport const game = { turn };',
}
OUTSIDER = """
import { game } from "./js/games/duel/index.js";
import { turn } from "./js/games/duel/rules.js";
import { Panel } from "./js/table/panels.js";
import { next, url } from "./js/count.js";
console.log(game.turn, turn, new Panel().n, next(), url.split("/").slice(-2).join("/"));
"""


def test_each_packed_module_runs_once_in_order_and_knows_its_address(tmp_path):
    if not shutil.which("node"):
        missing("Node", "apt-get install nodejs")
    packed = modules.packed(SOURCES)
    assert packed.keys() == SOURCES.keys()
    for path, text in (packed | {"package.json": '{"type": "module"}', "a.js": OUTSIDER}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    said = subprocess.check_output(["node", tmp_path / "a.js"], text=True)
    assert said == "2 2 1 3 js/count.js\n"


@pytest.mark.parametrize(
    "line",
    [
        "export let turn = 1;",
        "export default 1;",
        "export const first = 0, turn = 1;",
        'import * as all from "../../count.js";',
        'import { game } from "./index.js";',
        'import { gone } from "./gone.js";',
        'const later = () => import("./later.js");',
        'const words = await fetch("words");',
    ],
)
def test_a_game_that_is_not_plain_is_served_as_it_is(line):
    packed = modules.packed(
        SOURCES | {RULES: line if "turn" in line else f"{line}\n{SOURCES[RULES]}"}
    )
    assert modules.SHELL in packed and not any("duel" in path for path in packed)


async def test_the_shell_and_all_our_games_are_packed_and_pages_preload_their_imports():
    edition = await Assets(STATIC).current()
    games = [f"js/games/{game.name}/index.js" for game in (STATIC / "js" / "games").iterdir()]
    for path in modules.SHELL, *games:
        assert edition.packed[path] != edition.files[path]

    def scripts(page):
        return re.findall(r'"([^"]+\.js)"', edition.files[page].plain.decode())

    assert len(scripts("table.html")) < 10
    assert "js/page-owner.js" in scripts("lobby.html")  # which only session.js imports
