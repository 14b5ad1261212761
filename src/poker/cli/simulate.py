"""`poker simulate`: the real actors under faults, replayed exactly from a seed."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from poker.cli.game_options import GameOption, chosen_game
from poker.cli.output import JsonFlag, err, fail, out, print_json
from poker.engine.table.rules import DEFAULT_GAME
from poker.engine.tournament.plan import MAX_ENTRANTS
from poker.simulation.tournament.world import simulate_tournament
from poker.simulation.wallet.world import simulate_wallet
from poker.simulation.world import Report, simulate


def command(
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 1,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to run, in order.")] = 1,
    hands: Annotated[int, typer.Option(min=1, help="Hands under faults, for each seed.")] = 300,
    game: GameOption = DEFAULT_GAME,
    tournament: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=MAX_ENTRANTS,
            metavar="PLAYERS",
            help="Play a tournament on each seed, of two to this many players.",
        ),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print every message and fault to standard error.")
    ] = False,
    json: JsonFlag = False,
    wallet: Annotated[
        bool, typer.Option("--wallet", help="Play for an outside wallet's chips, on the real SQL.")
    ] = False,
    min_hands: Annotated[
        int, typer.Option(min=0, help="Fail if all the seeds together finish fewer hands.")
    ] = 0,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes to share the seeds.")] = 1,
) -> None:
    """Play on a mock clock through crashes, kills and outages, and check every promise.

    It exits 1 if a seed breaks one. With --json it prints a line for each seed.

    Example: poker simulate --seed 7 --seeds 20
    """
    spec = chosen_game(game)
    if tournament and spec.driver.name != DEFAULT_GAME:
        fail("Only poker has tournaments. Leave out --game or --tournament.", 2)
    if wallet and tournament:
        fail("A tournament is not played for wallet chips. Leave out --wallet or --tournament.", 2)
    if wallet and not spec.driver.rules_type.has_chips:
        fail(f"{game} is played for points, not wallet chips. Leave out --game or --wallet.", 2)
    if trace and jobs > 1:
        fail("Several processes would mix their traces. Leave out --jobs or --trace.", 2)
    play = partial(_play, game, hands, tournament, wallet, trace)
    size = f"--tournament {tournament}" if tournament else f"--hands {hands}"
    played = _in_order(play, range(seed, seed + seeds), jobs)
    quiet = trace or json or not err.is_terminal
    reports = []
    for report in track(played, "Simulating", seeds, console=err, transient=True, disable=quiet):
        reports.append(report)
        if json:
            print_json(report)
        elif report.failure:
            out.print(f"Seed {report.seed} broke {report.failure}", soft_wrap=True)
    if not json:
        _summarise(reports)
    if failed := [report.seed for report in reports if report.failure]:
        fail(
            f"{len(failed)} of {seeds} seeds failed. "
            f"To watch the first: poker simulate --seed {failed[0]} {size} --trace"
            + ("" if game == DEFAULT_GAME else f" --game {game}")
            + (" --wallet" if wallet else ""),
            1,
        )
    if (total := sum(report.hands for report in reports)) < min_hands:
        fail(f"Only {total:,} hands were played, and --min-hands is {min_hands:,}.", 1)


def _play(
    game: str, hands: int, tournament: int | None, wallet: bool, trace: bool, seed: int
) -> Report:
    echo = _echo if trace else None
    if tournament:
        return simulate_tournament(seed, tournament, echo)
    return (simulate_wallet if wallet else simulate)(seed, hands, echo, chosen_game(game))


def _in_order(play: Callable[[int], Report], seeds: range, jobs: int) -> Iterator[Report]:
    if jobs == 1:
        yield from map(play, seeds)
        return
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        yield from pool.map(play, seeds)


def _echo(line: str) -> None:
    typer.echo(line, err=True)


def _summarise(reports: list[Report]) -> None:
    counts: Counter[str] = Counter()
    for report in reports:
        counts.update(report.counts)
    crashes = [counts.pop(name) for name in list(counts) if name.startswith("crash at ")]
    table = Table("What happened", "Times", box=None)
    table.columns[1].justify = "right"
    for name, times in sorted(counts.items()):
        if not name.startswith("accepted "):
            table.add_row(name, f"{times:,}")
    table.add_row(f"actor crashed, at {len(crashes)} different awaits", f"{sum(crashes):,}")
    out.print(table)
    if len(reports) == 1:
        out.print(f"Trace {reports[0].trace}", soft_wrap=True)
    clean = sum(report.failure is None for report in reports)
    played = sum(report.hands for report in reports)
    out.print(f"{played:,} hands. Clean seeds: {clean:,} of {len(reports):,}.")
