"""The long checks, side by side, with a log for each: `make soak`.

Parts that run real servers against the wall clock come first in line for the processor. Parts that
only compute run at the lowest priority, and take whatever is left. A failure is told at once, and
the other parts go on.
"""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import trio

ROOT = Path(__file__).resolve().parents[1]
CORES = os.cpu_count() or 1
SERVER_SLOTS = 3  # those that share them spend most of their time waiting
LINES_SHOWN = 15  # of a failed part's log


@dataclass(frozen=True)
class Part:
    name: str
    command: str
    slots: int = 0  # of `SERVER_SLOTS`. With none, it only computes.


def all_parts(pythons: list[str], small: bool) -> list[Part]:
    """Each kind starts in this order: the likeliest to fail first, and last what fills any gap."""

    def size(full: object, trial: object) -> object:
        return trial if small else full

    python = shlex.quote(sys.executable)
    pytest = f"env POKER_SOAK={size(1, 0)} {python} -m pytest -q -m soak -rsP --durations=20"
    pytest += " --timeout=1800"  # for those with no limit of their own: they share the processor
    simulate = f"{python} -m poker simulate"
    own_part = {
        "nodes": "tests/test_cluster.py",
        "kills": "tests/reliability/test_kills.py tests/wallet/test_chaos.py",
        "browser": "e2e",
        "blackjack": "tests/engine/blackjack/test_figures.py",
        "headless": "tests/bots/arena/test_headless.py",
    }
    others = " ".join(f"--ignore {path}" for path in " ".join(own_part.values()).split())
    tests = {name: f"{pytest} {paths}" for name, paths in own_part.items()}
    some_tests = size("", "env TESTS=tests/test_formatting.py")
    return [
        Part("nodes", tests["nodes"], SERVER_SLOTS),
        Part("pythons", f"{some_tests} scripts/check-pythons {shlex.join(pythons)}", SERVER_SLOTS),
        Part("load", f"{python} -m bench.load soak {size('', '--tables 10 --minutes 1')}", 1),
        Part("browser", tests["browser"], 1),
        Part("fuzz", f"{python} fuzz/all.py {size('', '-max_total_time=2')}", 1),
        Part("other-tests", f"{pytest} {others} tests", 1),
        Part("kills", tests["kills"], 1),
        Part(
            "wallet",
            f"{simulate} --wallet --seeds {size(900, 2)} --min-hands {size(250_000, 300)}"
            f" --jobs {CORES}",
        ),
        Part("poker", f"{simulate} --seeds {size(175, 1)}"),
        *[
            Part(f"simulated-{game}", f"{simulate} --seeds {size(20, 1)} --game {game}")
            for game in ("blackjack", "lastCard", "hangman", "trivia")
        ],
        Part("headless", tests["headless"]),
        Part("blackjack", tests["blackjack"]),
        Part("tournaments", f"{simulate} --seeds {size(500, 2)} --tournament 200 --jobs {CORES}"),
    ]


def run_part(part: Part, log: Path, running: set[int]) -> bool:
    command = ["nice", "-n", "0" if part.slots else "19", *shlex.split(part.command)]
    began = time.monotonic()
    with log.open("w") as file:
        print("$", part.command, file=file, flush=True)
        # A group of its own, but no session: Linux would weigh that as a whole, nice or not.
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "CI": "true"},  # a missing service fails
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            process_group=0,
        )
    running.add(process.pid)
    _, status, usage = os.wait4(process.pid, 0)
    running.remove(process.pid)
    process.returncode = os.waitstatus_to_exitcode(status)
    wall_min, cpu_min = (time.monotonic() - began) / 60, (usage.ru_utime + usage.ru_stime) / 60
    verdict = "FAILED" if status else "passed"
    shown = log.read_text(errors="replace").splitlines()[-LINES_SHOWN:] if status else []
    line = f"{verdict} {part.name:20} {wall_min:5.1f} min, {cpu_min:5.1f} of CPU  {log}"
    print("\n    ".join([line, *shown]), flush=True)
    return not status


async def run_parts(parts: list[Part], logs: Path) -> list[str]:
    """The names of those that failed."""
    failed: list[str] = []
    running: set[int] = set()

    async def run(part: Part, slots: trio.Semaphore) -> None:
        log = logs / f"{part.name}.log"
        if not await trio.to_thread.run_sync(run_part, part, log, running, abandon_on_cancel=True):
            failed.append(part.name)
        for _ in range(part.slots or 1):
            slots.release()

    async def start_in_order(queue: list[Part], slots: trio.Semaphore) -> None:
        for part in queue:
            for _ in range(part.slots or 1):
                await slots.acquire()
            nursery.start_soon(run, part, slots)

    try:
        async with trio.open_nursery() as nursery:
            servers = [part for part in parts if part.slots]
            computing = [part for part in parts if not part.slots]
            nursery.start_soon(start_in_order, servers, trio.Semaphore(SERVER_SLOTS))
            nursery.start_soon(start_in_order, computing, trio.Semaphore(CORES))
    finally:
        for group in running.copy():
            with suppress(ProcessLookupError):
                os.killpg(group, signal.SIGINT)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="run only these")
    parser.add_argument("--pythons", default="python3.11 python3.14", help="to run the tests on")
    parser.add_argument("--small", action="store_true", help="try the parts at a small size")
    parser.add_argument("--logs", type=Path, default=ROOT / "soak-logs")
    options = parser.parse_args()
    parts = all_parts(options.pythons.split(), options.small)
    names = [part.name for part in parts]
    if unknown := set(options.parts) - set(names):
        parser.error(f"{unknown.pop()} is not one of {', '.join(names)}")
    chosen = options.parts or names
    for python in options.pythons.split() if "pythons" in chosen else ():
        if not shutil.which(python):
            parser.error(f"There is no {python}. Name yours: make soak PYTHONS='/path/to/python'")
    options.logs.mkdir(parents=True, exist_ok=True)
    began = time.monotonic()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` would have it ignored
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        failed = trio.run(run_parts, [part for part in parts if part.name in chosen], options.logs)
    except* KeyboardInterrupt:
        raise SystemExit("Interrupted.") from None
    print(f"{len(chosen) - len(failed)} of {len(chosen)} parts passed", end=" ")
    print(f"in {(time.monotonic() - began) / 60:.0f} min{', at a small size' * options.small}.")
    if failed:
        sys.exit(f"To run the others again: make soak PARTS='{' '.join(failed)}'")


if __name__ == "__main__":
    main()
