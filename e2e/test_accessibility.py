"""axe on every page and dialog around the table, at a phone's width and in both themes."""

import pytest

from e2e.kit import PHONE, serious_violations, sideways_scrollers
from e2e.tour import tour
from tests.kit.size import SOAK


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(server, visitors):
    page, faults = visitors.open(server.url, PHONE), []

    def use(theme):
        page.emulate_media(color_scheme=theme)
        page.wait_for_selector(f"html[data-theme={theme}]", state="attached")

    for scene in tour(page, server, hands=4):
        if not SOAK and scene not in ("home", "lobby", "create-options", "history", "hand"):
            continue
        use("dark")
        found = serious_violations(page) + sideways_scrollers(page)
        use("light")
        found += serious_violations(page, only="color-contrast")  # all that a theme can change
        faults += [f"{scene}: {fault}" for fault in found]
        if not SOAK and scene == "hand":
            break
    assert not faults, "\n".join(faults)
