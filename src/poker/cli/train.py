"""`poker train`: the house bot's heads-up strategy, by Monte Carlo CFR."""

import signal
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.progress import Progress

from poker.cli.output import JsonFlag, err, fail, out, print_json

if TYPE_CHECKING:
    from poker.bots.cfr.trainer import Run

_CHECKPOINT_SECONDS = 120


class Game(StrEnum):
    holdem = "holdem"
    kuhn = "kuhn"
    leduc = "leduc"


def command(
    iterations: Annotated[
        int, typer.Option(min=1, help="The total to reach, rounded up to a batch of 20,000.")
    ] = 1_000_000,
    game: Annotated[Game, typer.Option(help="Kuhn and Leduc check the trainer.")] = Game.holdem,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="One seed, one result.")] = 0,
    output: Annotated[
        Path, typer.Option("--out", dir_okay=False, help="Where the Hold'em strategy goes.")
    ] = Path("house.npz"),
    checkpoint: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Saved every two minutes and on Ctrl-C; resumed from."),
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Train a heads-up strategy with Monte Carlo CFR.

    Example: poker train --iterations 5000000 --checkpoint run.npz --out house.npz
    """
    try:
        from poker.bots.cfr.strategy import Strategy
        from poker.bots.cfr.trainer import SMALL_GAMES, Run
    except ModuleNotFoundError as error:
        fail(f"Training needs {error.name}. Install it with: pip install 'trio-poker[train]'")

    for path in (output, checkpoint):
        if path and not path.parent.is_dir():
            fail(f"There is no folder {path.parent} to write {path.name} in.")
    report: dict[str, object] = {}
    try:
        resuming = checkpoint is not None and checkpoint.exists()
        run = Run.resume(checkpoint) if checkpoint and resuming else Run.start(game.value, seed)
        if (run.game, run.seed) != (game.value, seed):
            fail(f"{checkpoint} is a run with --game {run.game} --seed {run.seed}.")
        _train(run, iterations, checkpoint)
        if game is Game.holdem:
            Strategy.rounded(run.average, seed, run.iterations, run.cpu_seconds).save(output)
            report = {"out": str(output), "bytes": output.stat().st_size}
        else:
            small = SMALL_GAMES[game.value]()
            report["exploitability"] = round(small.exploitability(run.average), 6)
            report["value"] = round(small.value(run.average), 6)
    except (OSError, ValueError) as error:
        fail(str(error))

    if json:
        spent = round(run.cpu_seconds, 1)
        print_json({"game": run.game, "iterations": run.iterations, "cpuSeconds": spent, **report})
    else:
        out.print(f"{run.iterations:,} iterations of {run.game} in {run.cpu_seconds:.0f} CPU s")
        for name, value in report.items():
            out.print(f"{name}: {value}")


def _train(run: "Run", iterations: int, checkpoint: Path | None) -> None:
    # An interrupt waits for the batch to end: half a batch could not be reproduced.
    interrupts: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: interrupts.append(number))
    saved_at = time.monotonic()
    with Progress(console=err, transient=True, disable=not err.is_terminal) as progress:
        task = progress.add_task("Training", total=iterations, completed=run.iterations)
        while run.iterations < iterations and not interrupts:
            run.advance()
            progress.update(task, completed=run.iterations)
            if checkpoint and time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                run.save(checkpoint)
                saved_at = time.monotonic()
                err.print(f"Saved {run.iterations:,} iterations, {run.cpu_seconds:.0f} CPU s")
    if checkpoint:
        run.save(checkpoint)
    if interrupts:
        err.print(f"Stopped after {run.iterations:,} iterations.")
        raise typer.Exit(130)
