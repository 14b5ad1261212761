"""A table's worst wait while the server takes a burst of HTTP: `python -m bench.waits`.

One table plays without a pause to speak of, and each move is timed to the next prompt. Meanwhile
another process sends a whole burst at once, each request on a connection of its own. The server
is frozen while it does, so that it finds them all in one look, and that moment counts in no wait.
Beside the worst wait is the most CPU that the server spent during any one, which a busy machine
distorts less. Exits 1 over the target.
"""

import argparse
import gc
import multiprocessing
import socket
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import trio

from poker.load.plan import raise_file_limit
from poker.load.throwaway import throwaway_server
from tests.kit.player import act, guest, on_the_clock, play_hand, seat_all

TARGET_S = 0.05
THINK_S = 0.005
HANDS = 50  # a page of the history
GUEST = '{"displayName": "Ann"}'


def request(line, token="", body=""):
    return (
        f"{line} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
        f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def burst(port, pid, text, count):
    """Returns when the server was frozen, and when it was let go."""
    with ExitStack() as stack:
        sockets = []
        for _ in range(count):
            sockets.append(stack.enter_context(socket.create_connection(("127.0.0.1", port))))
        time.sleep(0.3)  # for the server to accept them
        psutil.Process(pid).suspend()
        frozen_at = time.monotonic()
        try:
            for each in sockets:
                each.sendall(text)
        finally:
            thawed_at = time.monotonic()
            psutil.Process(pid).resume()
        for each in sockets:
            reply = b"".join(iter(partial(each.recv, 65536), b""))
            assert reply.startswith(b"HTTP/1.1 200"), reply[:500]
    return frozen_at, thawed_at


async def make_record(nursery, url, raises):
    """Gives each burst's request and size, by name."""
    six = [await guest(nursery, url, f"Player {seat}") for seat in range(6)]
    code = await seat_all(six)
    for _ in range(HANDS):
        usual = (await play_hand(six))["handId"]
    two = [await guest(nursery, url, name) for name in ("Cy", "Di")]
    await seat_all(two, [10**6] * 2, maxBuyIn=10**6)
    for number in range(raises):
        await act(two, "raise", 20 + 10 * number)
    long = (await play_hand(two))["handId"]
    get = partial(request, token=six[0].token)
    return {
        "240 replays": (get(f"GET /hands/{usual}"), 240),
        "450 sign-ins": (request("POST /auth/guest", body=GUEST), 450),
        "400 pages": (get(f"GET /table/{code}"), 400),
        "240 proofs": (get(f"GET /hands/{usual}/verify"), 240),
        f"60 lists of {HANDS} hands": (get(f"GET /tables/{code}/hands"), 60),
        f"60 exports of {HANDS} hands": (get(f"GET /tables/{code}/export?format=pokerstars"), 60),
        f"10 replays of {raises:,} raises": (get(f"GET /hands/{long}"), 10),
    }


async def waits_during(job, players, process):
    """The longest from a move to the prompt for the next, and the most CPU in such a wait."""
    moves, cpu, frozen = [], [], []

    async def run_job():
        frozen.extend(await trio.to_thread.run_sync(job) or (0, 0))

    async with trio.open_nursery() as nursery:
        nursery.start_soon(run_job)
        while nursery.child_tasks:
            began, cpu_s = time.monotonic(), sum(process.cpu_times()[:2])
            await act(players, "call")
            await on_the_clock(players)
            moves.append((began, time.monotonic()))
            cpu.append(sum(process.cpu_times()[:2]) - cpu_s)
            await trio.sleep(THINK_S)
    waits = [b - a - max(min(b, frozen[1]) - max(a, frozen[0]), 0) for a, b in moves]
    return max(waits), max(cpu)


async def measure(server, pool, options):
    port, process, worst_s = int(server.url.rpartition(":")[2]), psutil.Process(server.pid), 0

    def send(text, count):
        return pool.submit(burst, port, server.pid, text, count).result()

    async with trio.open_nursery() as nursery:
        bursts = await make_record(nursery, server.url, options.raises)
        players = [await guest(nursery, server.url, name) for name in ("Ed", "Flo")]
        await seat_all(players, [10**6] * 2, maxBuyIn=10**6)
        jobs = {name: partial(send, *each) for name, each in bursts.items()}
        for name, job in ({"nothing": partial(time.sleep, 1)} | jobs).items():
            began = time.monotonic()
            rounds = [await waits_during(job, players, process) for _ in range(options.rounds)]
            waits, cpu = zip(*rounds, strict=True)
            worst_s = max(worst_s, *waits)
            print(
                f"{name:28} worst wait {1000 * max(waits):5.0f} ms, "
                f"in the median burst {1000 * statistics.median(waits):5.0f} ms; "
                f"most CPU {1000 * max(cpu):5.0f} ms; "
                f"a burst takes {(time.monotonic() - began) / options.rounds:.2f} s"
            )
        nursery.cancel_scope.cancel()
    return worst_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of each burst")
    parser.add_argument("--raises", type=int, default=2000, help="in the long hand")
    parser.add_argument("--source", type=Path, help="the `src` of another release, to time that")
    options = parser.parse_args()
    raise_file_limit()
    gc.disable()  # a pause here would be blamed on the server
    settings = {"PYTHONPATH": str(options.source.resolve())} if options.source else {}
    with (
        throwaway_server(settings) as server,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        pool.submit(request, "").result()  # so that it has started
        worst_s = trio.run(measure, server, pool, options)
    print(f"The target of {1000 * TARGET_S:.0f} ms is {'MISSED' if worst_s > TARGET_S else 'met'}.")
    return int(worst_s > TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
