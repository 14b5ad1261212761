"""Photograph every page and dialog around the table, at four sizes and in both themes.

    python scripts/screenshots.py [SCENE...]

Writes screenshots/pages/SCENE-SIZE-THEME.png, and SCENE.png with all eight side by side.
Exits 1 if anything scrolls sideways, or a page reports an error.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from e2e.kit import ROOT, Visitors, open_browser, sideways_scrollers
from e2e.tour import tour
from tests.kit.process import ServerProcess

FOLDER = ROOT / "screenshots" / "pages"
SIZES = [(360, 740), (740, 360), (768, 1024), (1440, 900)]
THEMES = ["dark", "light"]


def photograph(page, scene):
    """Returns what scrolls sideways."""
    faults = []
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        for theme in THEMES:
            page.emulate_media(color_scheme=theme)
            page.wait_for_selector(f"html[data-theme={theme}]", state="attached")
            page.screenshot(path=FOLDER / f"{scene}-{width}x{height}-{theme}.png")
        faults += [f"{scene} at {width}: {fault}" for fault in sideways_scrollers(page)]
    return faults


def contact_sheet(page, scene):
    rows = [
        "".join(
            f'<img src="{scene}-{w}x{h}-{theme}.png" width={w if w == 360 else w * 0.55}>'
            for w, h in SIZES
        )
        for theme in THEMES
    ]
    sheet = FOLDER / "sheet.html"
    style = "body{background:#777}div{display:flex;gap:8px;align-items:start;margin-bottom:8px}"
    sheet.write_text(f"<style>{style}</style>" + "".join(f"<div>{row}</div>" for row in rows))
    page.goto(sheet.as_uri())
    page.screenshot(path=FOLDER / f"{scene}.png")


def main(wanted):
    FOLDER.mkdir(parents=True, exist_ok=True)
    faults = []
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(folder, POKER_DECK_SEED="screenshots") as server,
        open_browser() as browser,
    ):
        visitors = Visitors(browser)
        page = visitors.open(server.url)
        easel = browser.new_page(viewport={"width": 2022, "height": 1504})
        for scene in tour(page, server, hands=60):
            if scene in wanted or not wanted:
                faults += photograph(page, scene)
                contact_sheet(easel, scene)
                print(FOLDER / f"{scene}.png")
        faults += visitors.faults
    print(*faults, sep="\n", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
