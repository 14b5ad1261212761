"""The server under load, against its targets. docs/performance.md explains the figures.

    python -m bench.load [compare|saturated|games|capacity|scale|storm|nodes|knee|soak ...]

With no part named it runs the first four, which take about 20 minutes.
Runs take turns, so that other load on the machine falls on all alike, and each figure is the
median of its rounds. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median

from bench.load import servers
from bench.load.capacity import WRITER_KEEPS_UP_MS, capacity
from bench.load.compare import OTHERS, compare, games, saturated
from bench.load.figures import at_most, cpu, faultless, show
from bench.load.soak import soak
from poker.load import page
from poker.load.plan import SPARE_FILES, Plan, Stopped, raise_file_limit
from poker.load.search import search


def scale(plan, options):
    def postgresql(plan):
        return servers.on_postgresql(plan)[0]

    for name, measure in ("SQLite", servers.ours), ("PostgreSQL", postgresql):
        small = show(name, measure(replace(plan, tables=plan.tables * 3 // 10)))
        large = show(name, measure(replace(plan, tables=plan.tables * 3)))
        label = f"{name}: CPU per action at {large.tables:,} tables to that at {small.tables:,}"
        yield at_most(label, cpu(large) / cpu(small), 1.25)
        age_ms = large.server.writer_age_ms
        yield f"{name}: the oldest record waited {age_ms:.0f} ms", age_ms < WRITER_KEEPS_UP_MS
        yield faultless([small, large])


def storm(plan, options):
    report = show("storm", servers.ours(replace(plan, storm=True)))
    yield (
        f"{report.reconnects:,} sockets were back in {report.storm_recovery_seconds} s, "
        f"{report.tables_playing_at_end:,} tables played again, {report.lost_hands} hands lost",
        report.tables_playing_at_end == plan.tables and not report.errors,
    )


def nodes(plan, options):
    """One node with all the tables, two that share them, and two with that many each."""
    cases = {"1 node": (1, 1), "2 nodes": (2, 1), "2 nodes, twice the tables": (2, 2)}
    runs = {name: [] for name in cases}
    for _ in range(options.rounds):
        for name, (count, times) in cases.items():
            runs[name].append(
                servers.on_postgresql(replace(plan, tables=plan.tables * times), count)
            )
            show(name, runs[name][-1][0])
    cost = {name: median(cpu(report) for report, *_ in runs[name]) for name in cases}
    for name in cases:
        postgresql, redis = (median(run[place] for run in runs[name]) for place in (1, 2))
        print(
            f"{name}: CPU per action, µs: nodes {cost[name]:.0f}, "
            f"PostgreSQL {postgresql:.0f}, Redis {redis:.0f}"
        )
    for name in list(cases)[1:]:
        yield at_most(f"CPU per action on {name}, to 1 node", cost[name] / cost["1 node"], 1.1)
    yield faultless([report for each in runs.values() for report, *_ in each])


def knee(plan, options):
    def trial(tables):
        return show("knee", servers.ours(replace(plan, tables=tables)))

    most = (raise_file_limit() - SPARE_FILES) // plan.seats
    report = search(trial, plan.tables // 4, most, options.p99)
    if options.plot:
        options.plot.write_text(page.knee(report))
    found = report.search
    yield f"{found.most_tables:,} tables hold {options.p99:g} ms; {found.limit}", not report.errors


def main():
    known = compare, saturated, games, capacity, scale, storm, nodes, knee, soak
    parts = {part.__name__: part for part in known}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=[*parts][:4], metavar="PART")
    parser.add_argument(
        "--tables", type=int, default=1000, help="capacity tries three times as many"
    )
    parser.add_argument(
        "--seconds", type=float, default=15, help="capacity takes four times as long"
    )
    parser.add_argument("--think", type=float, default=2)
    parser.add_argument("--entropy", action="store_true", help="every seat adds to every shuffle")
    parser.add_argument("--paced", action="store_true", help="compare with the beats and pauses on")
    parser.add_argument("--rounds", type=int, default=3, help="of compare, saturated and nodes")
    parser.add_argument(
        "--against", action="append", choices=OTHERS, help="only this server; may be repeated"
    )
    parser.add_argument("--minutes", type=float, default=20, help="of the soak")
    parser.add_argument("--p99", type=float, default=50, help="milliseconds, for knee and capacity")
    parser.add_argument("--plot", type=Path, help="write the knee here, as SVG")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"{unknown.pop()} is not one of {', '.join(parts)}")
    if not min(options.tables, options.seconds, options.rounds) > 0:
        parser.error("--tables, --seconds and --rounds must be above 0")
    raise_file_limit()
    plan = Plan(
        (), options.tables, seconds=options.seconds, think_s=options.think, entropy=options.entropy
    )
    missed = False
    for name in options.parts:
        print(f"{name}:", flush=True)
        try:
            for line, met in parts[name](plan, options):
                print("met   " if met else "MISSED", line, flush=True)
                missed |= not met
        except Stopped as stopped:
            sys.exit(str(stopped))
    sys.exit(missed)


if __name__ == "__main__":
    main()
