"""Photograph the table page, at four sizes and in both themes.

    python scripts/table_screenshots.py [TOUR...]

A tour is `ordinary`, `empty`, `demo`, or a number of seats from 2 to 9. Writes beside the
pictures of scripts/screenshots.py, and exits 1 if anything overlaps, is cut off or scrolls.
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from e2e.kit import Visitors, open_browser
from e2e.table_kit import Crowd, collisions
from e2e.table_tour import TOURS
from scripts.screenshots import FOLDER, SIZES, contact_sheet, photograph
from tests.kit.process import ServerProcess


def inspect(page, scene):
    faults = photograph(page, scene)
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        faults += [f"{scene} at {width}: {fault}" for fault in collisions(page)]
    return faults


def poster(page):
    """The README's picture: copy it to docs/table.png."""
    sheet = FOLDER / "sheet.html"
    sheet.write_text(
        "<style>body{display:flex;gap:28px;align-items:center;margin:28px;background:#22332d}"
        "img{border-radius:16px;box-shadow:0 0 0 1px #fff2,0 8px 24px #0006}</style>"
        '<img src="table-demo-river-1440x900-dark.png" height=740>'
        '<img src="table-demo-pots-360x740-light.png">'
    )
    page.set_viewport_size({"width": 1628, "height": 796})
    page.goto(sheet.as_uri())
    page.screenshot(path=FOLDER / "table.png")


def main(wanted):
    FOLDER.mkdir(parents=True, exist_ok=True)
    faults = []
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(folder, POKER_DECK_SEED="screenshots", POKER_PACING="on") as server,
        open_browser() as browser,
    ):
        visitors = Visitors(browser)
        easel = browser.new_page(viewport={"width": 2022, "height": 1504})
        for name in wanted or TOURS:
            page = visitors.open(server.url)
            with Crowd(server.url) as crowd:
                for scene in TOURS[name](page, crowd):
                    faults += inspect(page, f"table-{scene}")
                    contact_sheet(easel, f"table-{scene}")
                    print(FOLDER / f"table-{scene}.png", flush=True)
            visitors.close()
        if "demo" in (wanted or TOURS):
            poster(easel)
        faults += visitors.faults
    print(*faults, sep="\n", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
