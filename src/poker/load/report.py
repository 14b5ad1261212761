"""What a load test found. As JSON, this is what `poker loadtest --json` prints."""

import math
from collections.abc import Iterable, Sequence
from typing import Final, TypeVar

from msgspec import Struct

from poker.engine.table.rules import DEFAULT_GAME
from poker.load.meter import LATE_S, Reading
from poker.load.plan import Plan
from poker.load.watch import ServerReading

SATURATED: Final = 0.85  # of a core
_MB: Final = 1e6

Number = TypeVar("Number", int, float)


class Second(Struct, rename="camel"):
    at_s: float
    actions: float
    p50_ms: float | None
    p99_ms: float | None
    cpu_percent: float | None
    memory_mb: float | None
    loop_lag_ms: float | None
    writer_backlog: int | None
    tasks: int | None


class ServerFigures(Struct, rename="camel"):
    """CPU and memory are sums over the processes, and the rest are the worst that was seen."""

    cpu_percent: float
    cpu_us_per_action: float | None
    memory_mb: float
    memory_kb_per_socket: float  # the growth since before the first player came
    loop_lag_ms: float | None
    writer_backlog: int | None
    writer_age_ms: float | None
    cpu_us_per_player: float | None = None  # to sign in, connect and be seated


class Trial(Struct, rename="camel"):
    tables: int
    actions_per_second: float
    p50_ms: float | None
    p99_ms: float | None
    errors: int
    held: bool
    generator_saturated: bool


class Search(Struct, rename="camel"):
    target_p99_ms: float
    most_tables: int
    limit: str  # what kept it from going higher
    trials: list[Trial]


class TournamentFigures(Struct, rename="camel"):
    """A move lasts from a player seeing their seat vacated to their sync at the new table."""

    code: str
    entrants: int
    moves: int
    median_move_ms: float | None
    longest_move_ms: float | None


class Report(Struct, rename="camel", kw_only=True):
    game: str = DEFAULT_GAME
    tables: int
    sockets: int
    seconds: float
    think_seconds: float
    actions: int
    hands: int  # or rounds
    errors: int
    p50_ms: float | None
    p99_ms: float | None
    max_ms: float | None
    mean_ms: float | None = None
    actions_per_second: float
    hands_per_second: float
    # From here on the counts are of the whole run, ramp included.
    reconnects: int
    moves: int
    stalls: int
    voided_hands: int
    rollbacks: int
    lost_hands: int
    tables_playing_at_end: int
    tables_closed: int
    slow_readers_closed: int
    storm_recovery_seconds: float | None
    generator_cpu_percent: float  # of its busiest process
    generator_saturated: bool
    server: ServerFigures | None
    error_examples: list[str]
    warnings: list[str]
    timeline: list[Second]
    search: Search | None = None
    tournament: TournamentFigures | None = None
    server_version: str | None = None
    # The command adds these.
    date: str = ""
    version: str = ""
    machine: str = ""
    command: str = ""
    verdict: str = ""  # "pass" or "fail"
    reason: str = ""


def percentile_ms(ordered_s: Sequence[float], share: float) -> float | None:
    """By nearest rank, so it is always a latency that someone had."""
    return round(1000 * ordered_s[math.ceil(share * len(ordered_s)) - 1], 3) if ordered_s else None


def second(
    at_s: float, latencies_s: list[float], before: ServerReading, after: ServerReading
) -> Second:
    ordered, elapsed_s = sorted(latencies_s), after.at - before.at
    cpu_s = _cpu_s(before, after)
    return Second(
        round(at_s, 1),
        round(len(ordered) / elapsed_s, 1),
        percentile_ms(ordered, 0.5),
        percentile_ms(ordered, 0.99),
        None if cpu_s is None else round(100 * cpu_s / elapsed_s, 1),
        after.memory_bytes and round(after.memory_bytes / _MB, 1),
        after.loop_lag_ms,
        after.writer_backlog,
        after.tasks,
    )


def summarise(
    plan: Plan,
    total: Reading,
    busiest_cpu_s: float,
    idle: ServerReading,
    readings: list[ServerReading],
    timeline: list[Second],
) -> Report:
    ordered, counts = sorted(total.latencies_s), total.counts
    busy = busiest_cpu_s / plan.seconds
    late = counts["late"] / max(len(ordered), 1)
    warnings = []
    saturated = busy > SATURATED or late > 0.01
    if busy > SATURATED:
        warnings.append(
            f"The generator was saturated: one process used {busy:.0%} of a core, so the latency "
            "is partly its own. Give it more --jobs."
        )
    elif saturated:
        warnings.append(
            f"The generator fell behind: {late:.1%} of actions left over {1000 * LATE_S:g} ms "
            "late, so the latency is partly its own. Is the machine saturated?"
        )
    if counts["reconnects"] and not (plan.storm or plan.slow_share or plan.tolerate_faults):
        warnings.append(f"{counts['reconnects']:,} sockets were lost, and opened again.")
    return Report(
        game=plan.rules.game if plan.rules else DEFAULT_GAME,
        tables=plan.tables,
        sockets=plan.sockets,
        seconds=plan.seconds,
        think_seconds=plan.think_s,
        actions=len(ordered),
        hands=counts["hands"],
        errors=total.errors,
        p50_ms=percentile_ms(ordered, 0.5),
        p99_ms=percentile_ms(ordered, 0.99),
        max_ms=percentile_ms(ordered, 1),
        mean_ms=round(1000 * sum(ordered) / len(ordered), 3) if ordered else None,
        actions_per_second=round(len(ordered) / plan.seconds, 1),
        hands_per_second=round(counts["hands"] / plan.seconds, 1),
        reconnects=counts["reconnects"],
        moves=counts["moves"],
        stalls=counts["stalls"],
        voided_hands=counts["voided_hands"],
        rollbacks=counts["rollbacks"],
        lost_hands=counts["lost_hands"],
        tables_playing_at_end=counts["played_again"],
        tables_closed=counts["tables_closed"],
        slow_readers_closed=counts["slow_readers_closed"],
        storm_recovery_seconds=round(total.recovered_after_s, 2) if plan.storm else None,
        generator_cpu_percent=round(100 * busy, 1),
        generator_saturated=saturated,
        server=_server(plan, len(ordered), idle, readings),
        error_examples=total.examples,
        warnings=warnings,
        timeline=timeline,
    )


def lines(report: Report) -> list[tuple[str, str]]:
    """The report for people, as labelled lines."""
    rows = [
        ("Load", f"{report.tables:,} tables, {report.sockets:,} sockets, {report.seconds:g} s"),
        ("Actions", f"{report.actions:,} ({report.actions_per_second:,g} a second)"),
        (
            "Hands" if report.game == DEFAULT_GAME else "Rounds",
            f"{report.hands:,} ({report.hands_per_second:,g} a second)",
        ),
    ]
    if report.actions:
        spread = f"p50 {report.p50_ms:,.2f}, p99 {report.p99_ms:,.2f}, max {report.max_ms:,.2f} ms"
        rows.append(("Latency", spread))
    if played := report.tournament:
        rows.append(("Tournament", f"{played.entrants:,} entrants, {played.moves:,} moves"))
        if played.moves:
            took = f"median {played.median_move_ms:,.1f}, longest {played.longest_move_ms:,.1f} ms"
            rows.append(("A move took", took))
    if server := report.server:
        each = f", {server.cpu_us_per_action:,.0f} µs an action" if report.actions else ""
        growth = f"{server.memory_kb_per_socket:,.1f} kB a socket"
        rows.append(("Server CPU", f"{server.cpu_percent:.0f}% of a core{each}"))
        if server.cpu_us_per_player is not None:
            rows.append(("Seating", f"{server.cpu_us_per_player:,.0f} µs of its CPU a player"))
        rows.append(("Server memory", f"{server.memory_mb:,.0f} MB, grown by {growth}"))
        if server.loop_lag_ms is not None:
            rows.append(("Loop lag", f"at most {server.loop_lag_ms:,.1f} ms"))
        if server.writer_backlog is not None:
            age = f"{server.writer_age_ms:,.0f} ms"
            rows.append(("Writer backlog", f"at most {server.writer_backlog:,} records, {age}"))
    if report.storm_recovery_seconds is not None:
        back = f"everyone back in {report.storm_recovery_seconds:g} s"
        rows.append(("Storm", f"{back}; {report.tables_playing_at_end:,} tables played again"))
    counts = {
        "Reconnects": report.reconnects,
        "Moves followed": report.moves,
        "Slow readers closed": report.slow_readers_closed,
        "Tables closed": report.tables_closed,
        "Stalls": report.stalls,
        "Voided hands": report.voided_hands,
        "Rollbacks": report.rollbacks,
        "Lost hands": report.lost_hands,
    }
    rows += [(label, f"{count:,}") for label, count in counts.items() if count]
    rows.append(("Generator CPU", f"{report.generator_cpu_percent:.0f}% of a core"))
    if search := report.search:
        held = f"{search.most_tables:,} hold a p99 of {search.target_p99_ms:g} ms"
        rows.append(("Most tables", f"{held}; {search.limit}"))
    rows.append(("Errors", f"{report.errors:,}"))
    if not report.verdict:
        return rows
    theirs = report.server_version
    against = f", against {theirs}" if theirs not in (None, report.version) else ""
    return [
        ("Date", report.date),
        ("Version", report.version + against),
        ("Machine", report.machine),
        ("Command", report.command),
        *rows,
        ("Verdict", f"{report.verdict}: {report.reason}"),
    ]


def _server(
    plan: Plan, actions: int, idle: ServerReading, readings: list[ServerReading]
) -> ServerFigures | None:
    known = [each for each in readings if each.cpu_s is not None]
    if len(known) < 2:
        return None
    first, last = known[0], known[-1]
    share = (_cpu_s(first, last) or 0) / (last.at - first.at)
    memory = last.memory_bytes or 0
    return ServerFigures(
        round(100 * share, 1),
        round(1e6 * share * plan.seconds / actions, 1) if actions else None,
        round(memory / _MB, 1),
        round((memory - (idle.memory_bytes or 0)) / 1000 / plan.sockets, 2),
        # The first reading looks back at the ramp.
        _worst(each.loop_lag_ms for each in known[1:]),
        _worst(each.writer_backlog for each in known[1:]),
        _worst(each.writer_age_ms for each in known[1:]),
    )


def _cpu_s(before: ServerReading, after: ServerReading) -> float | None:
    return None if before.cpu_s is None or after.cpu_s is None else after.cpu_s - before.cpu_s


def _worst(values: Iterable[Number | None]) -> Number | None:
    return max((value for value in values if value is not None), default=None)
