"""People in real browsers, for tests that read like an evening at the table."""

import shutil
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error, expect, sync_playwright

from tests.services import missing

ROOT = Path(__file__).parents[1]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE_MS = 30_000
FILE_TYPES = (".js", ".css", ".svg", ".png", ".webmanifest")
# Browsers trust 127.0.0.1. Under this name for it they withhold the clipboard and crypto.subtle,
# as they do on a home network.
HOME_NETWORK = "home-network.test"

_SWITCHES = [
    f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1",
    # Each window would spend a second of CPU on an address bar that nobody sees. This list
    # replaces Playwright's own, so it repeats what matters of that.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,DestroyProfileOnBrowserClose,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,LensOverlay,"
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
]

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def open_browser(*, back_forward_cache=False):
    """Playwright turns that cache off, as its own waits know nothing of it."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        missing("Chromium", "apt-get install chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=_SWITCHES,
            ignore_default_args=["--disable-back-forward-cache"] * back_forward_cache,
        )
        yield browser
        browser.close()


class Visitors:
    """Opens a browser context for each person, and keeps what goes wrong in any of them."""

    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self.faults = []

    def open(self, url, device=LAPTOP, **options):
        """A page, not yet loaded, on which `goto("/lobby")` is relative to `url`."""
        options = {"reduced_motion": "reduce", "locale": "en-GB"} | device | options
        context = self._browser.new_context(base_url=url, **options)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on(
            "weberror", lambda fault: self.faults.append(fault.error.stack or f"{fault.error}")
        )
        context.on("console", self._hear)
        return context.new_page()

    def guest(self, url, name, device=LAPTOP, **options):
        """The same, already signed in."""
        page = self.open(url, device, **options)
        signed_in = page.context.request.post("/auth/guest", data={"displayName": name})
        assert signed_in.ok, signed_in.text()
        return page

    def photograph(self, folder):
        for number, page in enumerate(page for each in self._contexts for page in each.pages):
            with suppress(Error):
                page.screenshot(path=folder / f"page-{number}.png", timeout=5000)

    def close(self):
        while self._contexts:
            self._contexts.pop().close()

    def _hear(self, message):
        # A refusal or a dropped connection is logged too, and is no fault. A missing file is.
        text, url = message.text, message.location["url"]
        lost_file = "status of 404" in text and url.endswith(FILE_TYPES)
        network = text.startswith(("Failed to load resource", "WebSocket connection"))
        if message.type == "error" and (lost_file or not network):
            self.faults.append(f"{text} ({url})")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def serious_violations(page, only=None):
    """What axe finds on the page as it stands, as lines of text."""
    if not AXE.exists():
        missing("axe-core", "npm ci")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    found = page.evaluate("(options) => axe.run(options).then((r) => r.violations)", options)
    return [
        f"{rule['id']}: {node['html'][:120]}: {node['failureSummary']}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


def sideways_scrollers(page):
    """The page, or any part of it, that can be scrolled sideways."""
    return page.evaluate(
        """() => [...document.querySelectorAll("html, dialog, dialog *, main *")]
          .filter((e) => e.scrollWidth > e.clientWidth + 1 && !e.matches("input, textarea"))
          .filter((e) => e.matches("html") || /auto|scroll/.test(getComputedStyle(e).overflowX))
          .map((e) => `${e.tagName}.${e.className}: ${e.scrollWidth} > ${e.clientWidth}`)"""
    )
