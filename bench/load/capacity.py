"""How many tables of a real game one process holds: pacing on, entropy and ranked hands."""

import math
from dataclasses import replace

from bench.load import servers
from bench.load.figures import faultless, show

LEAST_SHARE = 0.99  # of the actions offered
WRITER_KEEPS_UP_MS = 2000  # the age at which the server itself calls its writer behind
STEPS = 6


def capacity(plan, options):
    """Tries three times the tables, and then a sixth fewer each time, until a load is held."""
    target, reports, held = 3 * plan.tables, [], 0
    plan = replace(plan, seconds=4 * plan.seconds).as_real_game()
    for tables in range(target, 0, -math.ceil(target / STEPS)):
        report = servers.ours(replace(plan, tables=tables), paced=True)
        reports.append(show("real game", report))
        print(f"    {described(report)}")
        if not (faults := shortfalls(report, options.p99)):
            held = tables
            break
        print(f"    Not held: {'; '.join(faults)}", flush=True)
    yield f"One process holds {held:,} real-game tables, for a target of {target:,}", held == target
    yield faultless(reports)


def share_of_offered(report):
    """A table that waits for an answer offers nothing, so the share lost is that of its time."""
    return 1 - report.actions * report.mean_ms / 1000 / (report.tables * report.seconds)


def shortfalls(report, most_p99_ms):
    share, age_ms = share_of_offered(report), report.server.writer_age_ms
    checks = {
        f"{report.errors} errors": not report.errors,
        f"{report.reconnects} sockets lost": not report.reconnects,
        f"under {LEAST_SHARE:.0%} of the actions offered": share >= LEAST_SHARE,
        f"a p99 over {most_p99_ms:g} ms": report.p99_ms <= most_p99_ms,
        "the writer fell behind": age_ms is not None and age_ms < WRITER_KEEPS_UP_MS,
    }
    return [fault for fault, met in checks.items() if not met]


def described(report):
    server = report.server
    return (
        f"{share_of_offered(report):.1%} of the actions offered; a table takes "
        f"{60 * report.actions_per_second / report.tables:.1f} actions a minute and "
        f"{3600 * report.hands_per_second / report.tables:.0f} hands an hour; "
        f"worst loop lag {server.loop_lag_ms} ms; the writer's backlog reached "
        f"{server.writer_backlog} records and {server.writer_age_ms or 0:.0f} ms; "
        f"{server.cpu_us_per_player:.0f} µs to seat a player"
    )
