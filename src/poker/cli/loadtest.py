"""`poker loadtest`: thousands of tables of signed-in players on real sockets."""

import math
import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import rich.progress
import typer
from rich.table import Table

from poker.bots.arena.remote import origin_of
from poker.cli.game_options import GameOption, SettingsOption, chosen_game, chosen_rules
from poker.cli.output import JsonFlag, err, fail, out, print_json
from poker.engine.table.rules import DEFAULT_GAME, MAX_SEATS
from poker.engine.tournament.plan import MAX_ENTRANTS
from poker.engine.values import Refusal
from poker.load import tournament
from poker.load.page import page
from poker.load.plan import SPARE_FILES, Plan, Stopped, raise_file_limit
from poker.load.report import Report, lines
from poker.load.run import Progress, run
from poker.load.search import search
from poker.load.throwaway import throwaway_server
from poker.load.verdict import concluded

_SCENARIOS: Final = "Scenarios"
_SERVER: Final = "Against your own server"
_MOST_TABLES: Final = 1_000_000


class Scenario(StrEnum):
    STEADY = "steady"
    STORM = "storm"
    SLOW = "slow"
    CROWD = "crowd"
    CHURN = "churn"
    SEARCH = "search"
    TOURNAMENT = "tournament"


def command(
    tables: Annotated[
        int | None, typer.Option(min=1, max=_MOST_TABLES, help="100 if unset, or 1 for a crowd.")
    ] = None,
    seats: Annotated[int, typer.Option(min=1, max=MAX_SEATS)] = 6,
    game: GameOption = DEFAULT_GAME,
    settings: SettingsOption = None,
    seconds: Annotated[
        float, typer.Option(min=0.1, max=604_800, help="To measure, once every table is seated.")
    ] = 30,
    think: Annotated[float, typer.Option(min=0, max=120, help="Mean seconds a decision.")] = 2,
    entropy: Annotated[
        bool, typer.Option("--entropy", help="Every seat adds to every shuffle, as browsers do.")
    ] = False,
    real_game: Annotated[
        bool, typer.Option("--real-game", help="With pacing, entropy and ranked hands.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; up to all cores but one.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write a page of plots.")
    ] = None,
    scenario: Annotated[
        Scenario,
        typer.Option(
            case_sensitive=False,
            help="storm drops every socket at once, slow adds readers that stall, crowd adds "
            "spectators, churn closes and opens tables, search finds the most tables, "
            "tournament plays one to a winner, with levels of --seconds.",
            rich_help_panel=_SCENARIOS,
        ),
    ] = Scenario.STEADY,
    slow_share: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="Share of tables with a slow reader; 0.1.",
            rich_help_panel=_SCENARIOS,
        ),
    ] = None,
    spectators: Annotated[
        int | None,
        typer.Option(min=0, max=990, help="In the crowd; 300.", rich_help_panel=_SCENARIOS),
    ] = None,
    entrants: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=MAX_ENTRANTS,
            help="In the tournament; enough to fill --tables.",
            rich_help_panel=_SCENARIOS,
        ),
    ] = None,
    p99: Annotated[
        float | None,
        typer.Option(
            min=0.01,
            help="Milliseconds. With --tables, fail above it; to search, 50 if unset.",
            rich_help_panel=_SCENARIOS,
        ),
    ] = None,
    url: Annotated[
        list[str] | None,
        typer.Option(help="Repeat it to share tables among nodes.", rich_help_panel=_SERVER),
    ] = None,
    ca_file: Annotated[
        Path | None, typer.Option(help="Trust this PEM certificate.", rich_help_panel=_SERVER)
    ] = None,
    tolerate_faults: Annotated[
        bool,
        typer.Option(
            "--tolerate-faults",
            help="Count voided hands, rollbacks and stalls, without failing on them.",
            rich_help_panel=_SERVER,
        ),
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Load a server with tables of players, check all that it sends, and time it.

    With no --url it starts a throwaway server. Your own needs POKER_RATE_LIMITS=off and guests on.
    Set POKER_OPERATOR_TOKEN to have its CPU, memory, loop lag and writer backlog reported.

    Example: poker loadtest --tables 1000 --seconds 60 --html load.html

    Example: poker loadtest --game lastCard --set mode=noMercy

    Example: poker loadtest --scenario tournament --entrants 1000 --seats 9
    """
    if any(math.isnan(number or 0) for number in (seconds, think, slow_share, p99)):
        fail("--seconds, --think, --slow-share and --p99 take numbers.")
    if html and not os.access(html.parent, os.W_OK):
        fail(f"{html} cannot be written: there is no such folder, or it is read-only.")
    if real_game and (url or entrants or scenario is Scenario.TOURNAMENT):
        fail("--real-game puts its guests on the leaderboards, so it takes no --url or tournament.")
    spec = chosen_game(game)
    rules = None if spec.driver.name == DEFAULT_GAME else chosen_rules(spec, settings, seats)
    if rules is None and (settings or not 2 <= seats <= 9):
        fail("Poker takes 2 to 9 --seats, and no --set.")
    if entrants or scenario is Scenario.TOURNAMENT:
        others = rules or slow_share or spectators or jobs or (entrants and tables)
        if others or scenario not in (Scenario.STEADY, Scenario.TOURNAMENT):
            fail(
                "A tournament is poker, with either --entrants or --tables. It takes no other "
                "scenario, and no --slow-share, --spectators or --jobs."
            )
        entrants = entrants or (tables or 100) * seats
        tables = math.ceil(entrants / seats)
        if entrants > MAX_ENTRANTS or seconds > 7200:
            fail(f"A tournament has at most {MAX_ENTRANTS:,} entrants, and levels of two hours.")
    searching = scenario is Scenario.SEARCH or (p99 and not tables and scenario is Scenario.STEADY)
    tables = tables or (1 if scenario is Scenario.CROWD else 100)
    if slow_share is None:
        slow_share = max(0.1, 1.001 / tables) if scenario is Scenario.SLOW else 0
    if spectators is None:
        spectators = 300 if scenario is Scenario.CROWD else 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that nothing is left running
    try:
        plan = Plan(
            urls=tuple(map(origin_of, url or ())),
            tables=tables,
            seats=seats,
            seconds=seconds,
            think_s=think,
            storm=scenario is Scenario.STORM,
            slow_share=min(slow_share, 1),
            spectators=spectators,
            hands_per_table=3 if scenario is Scenario.CHURN else None,
            entropy=entropy,
            tolerate_faults=tolerate_faults,
            ca_file=ca_file,
            join_code=os.environ.get("POKER_JOIN_CODE"),
            jobs=jobs,
            rules=rules,
            entrants=entrants or 0,
        )
        if real_game:
            plan = plan.as_real_game()
        report = _search(plan, p99 or 50, json) if searching else _run(plan, json)
    except (Stopped, Refusal) as stopped:
        fail(str(stopped))
    report = concluded(report, shlex.join(["poker", *sys.argv[1:]]), None if searching else p99)
    _show(report, json)
    if url and not json:
        err.print("To delete its guests, run this on the server: poker prune --load-tests")
    if html:
        try:
            html.write_text(page(report), encoding="utf-8")
        except OSError as error:
            fail(f"{html} cannot be written: {error.strerror}.")
    if report.verdict == "fail":
        raise typer.Exit(1)


def _run(plan: Plan, quiet: bool) -> Report:
    play = tournament.run if plan.entrants else run
    with _progress(quiet) as on_progress:
        if plan.urls:
            token = os.environ.get("POKER_OPERATOR_TOKEN", "").strip() or None
            return play(plan, operator_token=token, on_progress=on_progress)
        if plan.sockets > (limit := raise_file_limit()) - SPARE_FILES:
            raise Stopped(
                f"The open-file limit is {limit:,}, too few for a server with {plan.sockets:,} "
                "sockets. Raise `ulimit -Hn`, or use fewer --tables."
            )
        with throwaway_server({"POKER_PACING": "on" if plan.ranked else "off"}) as server:
            return play(
                replace(plan, urls=(server.url,)),
                operator_token=server.operator_token,
                pids=[server.pid],
                on_progress=on_progress,
            )


def _search(plan: Plan, target_ms: float, quiet: bool) -> Report:
    def trial(tables: int) -> Report:
        report = _run(replace(plan, tables=tables), quiet)
        if not quiet:
            took = f"p99 {report.p99_ms:,.2f} ms" if report.actions else "no action"
            out.print(f"{tables:>7,} tables: {took}, {report.errors:,} errors")
        return report

    room = raise_file_limit() - SPARE_FILES - plan.spectators
    most = _MOST_TABLES if plan.urls else max(int(room / (plan.seats + plan.slow_share)), 1)
    return search(trial, plan.tables, most, target_ms)


@contextmanager
def _progress(quiet: bool) -> Iterator[Callable[[Progress], None]]:
    with rich.progress.Progress(
        rich.progress.TextColumn("{task.description}"),
        rich.progress.BarColumn(20),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TextColumn("{task.fields[now]}"),
        console=err,
        transient=True,
        auto_refresh=False,
        disable=quiet or not err.is_terminal,
    ) as bar:
        task = bar.add_task("Starting", now="")

        def show(progress: Progress) -> None:
            now, latest = f"{progress.errors:,} errors", progress.latest
            if latest and latest.p99_ms is not None:
                now = f"{latest.actions:,.0f} actions/s, p99 {latest.p99_ms:,.1f} ms, {now}"
            title, done, total = progress.phase.title(), progress.done, progress.total
            bar.update(task, description=title, completed=done, total=total, now=now, refresh=True)

        yield show


def _show(report: Report, json: bool) -> None:
    if json:
        print_json(report)
    else:
        table = Table.grid(padding=(0, 2))
        for row in lines(report):
            table.add_row(*row)
        out.print(table)
    for text in report.warnings:
        err.print(f"Warning: {text}", soft_wrap=True)
    for text in report.error_examples:
        err.print(f"Error: {text}", soft_wrap=True)
