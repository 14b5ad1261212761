"""Python and C calls per action on the event loop, under cProfile: `python -m bench.calls`.

A real server plays the load of `make bench`, with its journal, history and health checks. The count
hardly varies with the machine, so steer by it, and then confirm with CPU time. Only Trio's share
moves, since a busier loop serves more actions each time that it wakes. Exits 1 over the target.
"""

import argparse
import os
import pstats
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from poker.load.plan import Plan, raise_file_limit
from poker.load.run import run
from poker.load.throwaway import throwaway_server

TARGET = 400
PARTS = {
    "Trio": ("/trio/", "/outcome/", "/sortedcontainers/"),
    "rules": ("/poker/engine/",),
    "views": ("/poker/protocol/",),
    "actors": ("/poker/actors/",),
    "sockets": ("/poker/web/",),
    "journal": ("/poker/store/",),
    "health": ("/poker/ops/", "/psutil/"),
}


def profile(plan, settings, source):
    """Gives the load's report, and the server's profile of the same seconds."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "profile"
        path = [Path(__file__).parent / "profiled", *([source.resolve()] if source else [])]
        own = {"PYTHONPATH": os.pathsep.join(map(str, path)), "PROFILE_TO": str(saved)}
        with throwaway_server(settings | own) as server:

            def mark(progress):
                if progress.phase == "measuring" and progress.done in (0, progress.total):
                    os.kill(server.pid, signal.SIGUSR2)

            report = run(Plan((server.url,), **plan), pids=[server.pid], on_progress=mark)
            while not saved.exists():
                time.sleep(0.1)
        return report, pstats.Stats(str(saved)).stats


def part_of(file):
    return next((name for name, marks in PARTS.items() if any(m in file for m in marks)), "other")


def calls_by_function(stats):
    """A C function's calls go to the Python function that made them."""
    calls = Counter()
    for function, (_, count, _, _, callers) in stats.items():
        if function[0] == "~":
            calls.update({caller: each[0] for caller, each in callers.items()})
        else:
            calls[function] += count
    return calls


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--think", type=float, default=2)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--paced", action="store_true", help="with the beats, and with entropy")
    parser.add_argument("--source", type=Path, help="the `src` of another release, to count that")
    parser.add_argument("--top", type=int, default=0, help="list this many functions")
    options = parser.parse_args()
    raise_file_limit()
    plan = {"tables": options.tables, "think_s": options.think, "seconds": options.seconds}
    settings = {"POKER_PACING": "on" if options.paced else "off"}
    report, stats = profile(plan | {"entropy": options.paced}, settings, options.source)

    calls, parts = calls_by_function(stats), Counter()
    for (file, _, _), count in calls.items():
        parts[part_of(file)] += count
    for (file, line, name), count in calls.most_common(options.top):
        print(f"{count / report.actions:7.2f}  {Path(file).name}:{line} {name}")
    print(", ".join(f"{name} {count / report.actions:.0f}" for name, count in parts.most_common()))
    each = sum(stat[1] for stat in stats.values()) / report.actions
    print(
        f"{each:.0f} calls per action, for a target of {TARGET}, "
        f"at {report.actions_per_second:.0f} actions a second, with {report.errors} errors"
    )
    return int(each > TARGET or report.errors > 0)


if __name__ == "__main__":
    sys.exit(main())
