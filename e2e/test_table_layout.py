"""Nothing on the table page overlaps, is cut off or scrolls sideways, and axe is content."""

import os

import pytest

from e2e.kit import serious_violations, sideways_scrollers
from e2e.table_kit import Crowd, collisions
from e2e.table_tour import TOURS
from scripts.screenshots import SIZES
from tests.kit.process import ServerProcess

SOAK = os.environ.get("POKER_SOAK") == "1"
AUDITED = {"turn": "dark", "showdown": "light", "chat": "dark", "9-run-twice": "dark"}


@pytest.fixture(scope="module")
def paced_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with ServerProcess(folder, POKER_DECK_SEED="screenshots", POKER_PACING="on") as process:
        yield process


@pytest.mark.soak
@pytest.mark.timeout(600)
@pytest.mark.parametrize("tour", TOURS if SOAK else ["ordinary", "empty", "9"])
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
