"""What the operator's bookkeeping costs, with the page open. Prints one line of JSON.

    python -m bench.bookkeeping [--tables 2500] [--think 4] [--seconds 110]

Two runs differ by more than the cost being looked for, so one loaded server takes turns instead.
In one turn it is as shipped, and is asked what the open page asks, as often. In the next it has
untimed mail, no latency histogram, no monitor and no page. Both processes tell the turn from
the machine's clock. The result compares the server's CPU per action, turn with neighbouring turn.
"""

import argparse
import json
import math
import statistics
import sys
import tempfile
import threading
import time
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import trio
import trio.testing

from poker.actors.runtime.counters import Counters
from poker.actors.runtime.mailbox import Mailbox
from poker.cli import main as poker
from poker.cli import serve
from poker.load.plan import Plan
from poker.load.run import run
from poker.ops.monitor import Monitor
from tests.kit.process import ServerProcess

ROOT = str(Path(__file__).resolve().parents[1])
TOKEN = "bookkeeping"
TURN_S = 3.6
MEASURED_S = (0.5, 3.5)  # within a turn: three health checks
PAGE_ASKS_S = (1.0, 2.5)


def bare_count(self, latency_s):
    self.actions += 1


# A `receive` often begins in one turn and ends in the next, so it cannot be replaced. Its clock
# can, by a built-in that does nothing.
def bare_init(self, capacity, shipped=Mailbox.__init__):
    shipped(self, capacity)
    self.now = float


BARE = {
    (Mailbox, "__init__"): bare_init,
    (Mailbox, "done"): lambda self: None,
    (Counters, "count_action"): bare_count,
}


def next_turn() -> int:
    return math.floor(time.monotonic() / TURN_S) + 1


def until(turn: int, offset_s: float = 0) -> float:
    return max(turn * TURN_S + offset_s - time.monotonic(), 0)


async def take_turns(server) -> None:
    supervisor, counters = server.tree.supervisor, server.tree.runtime.counters
    clock = trio.lowlevel.current_clock()
    shipped = {key: getattr(*key) for key in BARE}
    while True:
        await trio.sleep(until(turn := next_turn()))
        with trio.move_on_after(MEASURED_S[0] / 2) as busy:
            await trio.testing.wait_all_tasks_blocked()  # so that no message is on its way
        if busy.cancelled_caught:
            continue
        for key, method in (shipped if turn % 2 else BARE).items():
            setattr(*key, method)
        for child in supervisor.children.values():
            if (mailbox := child.actor.mailbox) is not None:
                mailbox.now = clock.current_time if turn % 2 else float
                mailbox._busy_since = mailbox.in_hand = None
        supervisor.stop("monitor")
        await trio.sleep(0.01)
        if turn % 2:
            supervisor.start(Monitor(server.ops))
        await trio.sleep(until(turn, MEASURED_S[0]))
        cpu_s, actions = time.process_time(), counters.actions
        await trio.sleep(until(turn, MEASURED_S[1]))
        spent = time.process_time() - cpu_s, counters.actions - actions
        print("turn", turn, *spent, len(supervisor.children), supervisor.crashes, flush=True)


def serve_in_turns() -> None:
    open_server = serve.open_server

    @asynccontextmanager
    async def opened(*arguments):
        async with open_server(*arguments) as server:
            server.tree.supervisor.spawn(take_turns, server)
            yield server

    serve.open_server = opened
    poker()


def keep_the_page_open(url: str, done: threading.Event, took_s: list[float]) -> None:
    since_ts, headers = 0, {"Authorization": f"Bearer {TOKEN}"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=30) as client:
        while True:
            turn = next_turn() | 1
            for offset_s in PAGE_ASKS_S:
                if done.wait(until(turn, offset_s)):
                    return
                reply = client.get("/ops/overview", params={"limit": 25, "sinceTs": since_ts})
                since_ts = reply.raise_for_status().json()["nowTs"]
                took_s.append(reply.elapsed.total_seconds())


def measure(tables: int, think_s: float, seconds: float) -> dict:
    command = (sys.executable, "-P", __file__)
    done, took_s, window = threading.Event(), [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerProcess(folder, command, POKER_OPERATOR_TOKEN=TOKEN, PYTHONPATH=ROOT) as server,
    ):
        page = threading.Thread(target=keep_the_page_open, args=(server.url, done, took_s))
        page.start()
        try:
            report = run(
                Plan((server.url,), tables, seconds=seconds, think_s=think_s),
                pids=[server.process.pid],
                on_progress=lambda now: now.phase == "measuring" and window.append(next_turn()),
            )
            assert page.is_alive(), "the page failed"
        finally:
            done.set()
            page.join()
        lines = [line.split() for line in server.log.splitlines() if line.startswith("turn ")]
    turns = {int(line[1]): [float(word) for word in line[2:]] for line in lines}
    cost = {n: turns[n][0] / turns[n][1] for n in range(window[0], window[-1] - 1) if n in turns}
    pairs = [(cost[n], cost[n + 1]) for n in cost if n % 2 and n + 1 in cost]
    if len(pairs) < 2:
        sys.exit(
            "The server was too busy to change turns. Use fewer --tables, or a longer --think."
        )
    shipped, bare = (statistics.mean(each) for each in zip(*pairs, strict=True))
    spread = statistics.stdev(on - off for on, off in pairs) / math.sqrt(len(pairs))
    *_, actors, crashes = turns[max(cost)]
    return {
        "tables": tables,
        "actors": int(actors),
        "actionsPerSecond": report.actions_per_second,
        "errors": report.errors + int(crashes),
        "pairs": len(pairs),
        "cpuUsPerAction": round(1e6 * shipped),
        "bareCpuUsPerAction": round(1e6 * bare),
        "costPercent": round(100 * (shipped - bare) / shipped, 1),
        "standardErrorPercent": round(100 * spread / shipped, 1),
        "pageMedianMs": round(1000 * statistics.median(took_s[-2 * len(pairs) :]), 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tables", type=int, default=2500, help="each is eight actors")
    parser.add_argument("--think", type=float, default=4)
    parser.add_argument("--seconds", type=float, default=110, help="15 pairs of turns")
    asked = parser.parse_args()
    if asked.seconds < 7 * TURN_S:
        parser.error(f"--seconds must be at least {math.ceil(7 * TURN_S)}")
    print(json.dumps(measure(asked.tables, asked.think, asked.seconds)))


if __name__ == "__main__":
    serve_in_turns() if sys.argv[1:2] == ["serve"] else main()
