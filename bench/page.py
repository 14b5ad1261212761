"""How long the table page takes to open in Chromium, over a slow link: `python -m bench.page`.

The link delays every byte by half its round trip, and a new connection by a whole one, as TCP's
handshake would. It has no limit of bandwidth, and no TLS. The visitor is signed in, and the clock
runs from the navigation until the table is connected and shows its players. A request is one that
reaches the server, the socket's included. Exits 1 over a target.
"""

import argparse
import re
import statistics
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import trio

from e2e.kit import LAPTOP, PHONE, open_browser
from poker.load.throwaway import throwaway_server
from tests.kit.player import guest, seat_all

COLD, WARM, CONNECTED = "cache empty", "cache warm", "cache warm, connections still open"
TARGETS = {COLD: (None, 2.5), WARM: (6, 1.0), CONNECTED: (6, 1.0)}  # requests, seconds
REQUEST = re.compile(rb"^(?:GET|POST) (/\S*) HTTP/1\.1\r$", re.MULTILINE)
STOPWATCH = """
window.opened = new Promise((resolve) => new MutationObserver(() => {
  if (document.querySelector("[data-connection=connected] .seat[data-name=Ann]")) {
    resolve(performance.now() / 1000);
  }
}).observe(document, { subtree: true, childList: true, attributes: true }));
"""


class Visit(NamedTuple):
    seconds: float
    requests: float
    connections: float
    server_cpu_s: float


class SlowLink:
    def __init__(self, port, round_trip_s):
        self.asked = []  # when, and for what
        self.connections = 0
        self._port, self._round_trip_s = port, round_trip_s
        self._open = set()

    async def listen(self, task_status):
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        self.url = f"http://127.0.0.1:{listeners[0].socket.getsockname()[1]}"
        self._token = trio.lowlevel.current_trio_token()
        await trio.serve_listeners(self._relay, listeners, task_status=task_status)

    def close_connections(self):
        trio.from_thread.run_sync(lambda: [s.cancel() for s in self._open], trio_token=self._token)

    async def _relay(self, browser):
        self.connections += 1
        connected_at = trio.current_time() + self._round_trip_s
        server = await trio.open_tcp_stream("127.0.0.1", self._port)
        async with server, trio.open_nursery() as nursery:
            self._open.add(nursery.cancel_scope)
            for source, sink in (browser, server), (server, browser):
                sending, arriving = trio.open_memory_channel(float("inf"))
                nursery.start_soon(self._take, source, sending, connected_at)
                nursery.start_soon(self._deliver, arriving, sink, nursery.cancel_scope)
        self._open.discard(nursery.cancel_scope)

    async def _take(self, source, sending, connected_at):
        with sending, suppress(trio.BrokenResourceError):
            async for data in source:
                self.asked += [(time.monotonic(), path.decode()) for path in REQUEST.findall(data)]
                sent_at = max(trio.current_time(), connected_at)
                sending.send_nowait((sent_at + self._round_trip_s / 2, data))

    async def _deliver(self, arriving, sink, both_ways):
        with suppress(trio.BrokenResourceError):
            async for due, data in arriving:
                await trio.sleep_until(due)
                await sink.send_all(data)
        both_ways.cancel()


@contextmanager
def table_behind_a_link(server, round_trip_s):
    """Gives the link, and the code of a table with a hand open. Both run in a thread."""
    ready, link = Future(), SlowLink(int(server.url.rpartition(":")[2]), round_trip_s)

    async def keep():
        async with trio.open_nursery() as nursery:
            await nursery.start(link.listen)
            players = [await guest(nursery, server.url, name) for name in ("Ann", "Bob", "Cy")]
            code = await seat_all(players, actionSeconds=600)
            ready.set_result((code, trio.lowlevel.current_trio_token(), nursery.cancel_scope))

    thread = threading.Thread(target=trio.run, args=[keep], daemon=True)
    thread.start()
    code, token, scope = ready.result(60)
    try:
        yield link, code
    finally:
        token.run_sync_soon(scope.cancel)
        thread.join()


def visit(page, link, code, server, verbose):
    process = psutil.Process(server.pid)
    link.asked, link.connections, cpu_s = [], 0, sum(process.cpu_times()[:2])
    page.goto(f"{link.url}/table/{code}", wait_until="commit")
    seconds = page.evaluate("opened")
    page.wait_for_timeout(1000)  # so that whatever is fetched afterwards is counted too
    cpu_s = sum(process.cpu_times()[:2]) - cpu_s
    if verbose:
        for at, path in link.asked:
            print(f"{at - link.asked[0][0]:6.2f}  {path}")
        print(f"{seconds:6.2f}  open\n")
    return Visit(seconds, len(link.asked), link.connections, cpu_s)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--round-trip", type=float, default=150, help="in milliseconds")
    parser.add_argument("--rounds", type=int, default=5, help="of which the medians are given")
    parser.add_argument("--source", type=Path, help="the `src` of another release, to time that")
    parser.add_argument("--phone", action="store_true", help="360 pixels wide")
    parser.add_argument("--screenshot", type=Path, help="where to save the page as it opened")
    parser.add_argument("--verbose", action="store_true", help="list the requests")
    options = parser.parse_args()
    settings = {"PYTHONPATH": str(options.source.resolve())} if options.source else {}
    visits = {case: [] for case in TARGETS}
    with (
        throwaway_server(settings) as server,
        table_behind_a_link(server, options.round_trip / 1000) as (link, code),
        open_browser() as browser,
    ):
        for _ in range(options.rounds):
            with browser.new_context(**PHONE if options.phone else LAPTOP) as context:
                context.add_init_script(STOPWATCH)
                context.request.post(f"{server.url}/auth/guest", data={"displayName": "Di"})
                page = context.new_page()
                for case, found in visits.items():
                    page.goto("about:blank")
                    if case != CONNECTED:
                        link.close_connections()
                    page.wait_for_timeout(500)
                    found.append(visit(page, link, code, server, options.verbose))
                if options.screenshot:
                    page.screenshot(path=options.screenshot)
    met = [report(case, found) for case, found in visits.items()]
    return int(not all(met))


def report(case, visits):
    usual = Visit(*map(statistics.median, zip(*visits, strict=True)))
    most_requests, most_s = TARGETS[case]
    met = usual.seconds <= most_s and usual.requests <= (most_requests or usual.requests)
    target = f"{most_s} s" + (f" and {most_requests} requests" if most_requests else "")
    print(
        f"{case}: {usual.seconds:.2f} s ({min(visits).seconds:.2f} to {max(visits).seconds:.2f}), "
        f"{usual.requests:.0f} requests, {usual.connections:.0f} new connections, "
        f"{usual.server_cpu_s:.2f} s of server CPU. "
        f"The target of {target} is {'met' if met else 'MISSED'}."
    )
    return met


if __name__ == "__main__":
    sys.exit(main())
