"""Runs one load test: starts the workers, opens the window once all are seated, and sums up."""

import math
import multiprocessing
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Final, Literal

from poker.load import report
from poker.load.game_party import GameParty
from poker.load.meter import Count, Reading
from poker.load.party import Party
from poker.load.plan import SPARE_FILES, Plan, Stopped, raise_file_limit
from poker.load.poker_party import PokerParty
from poker.load.preflight import check_servers
from poker.load.report import Report, Second
from poker.load.watch import Watch
from poker.load.worker import REPORT_EVERY_S, WarmUp, Window, work

_TABLES_A_JOB: Final = 50  # fewer are not worth a process


@dataclass(frozen=True)
class Progress:
    phase: Literal["seating", "measuring", "checking"]
    done: float
    total: float
    errors: int
    latest: Second | None = None


def run(
    plan: Plan,
    *,
    operator_token: str | None = None,
    pids: Sequence[int] = (),
    on_progress: Callable[[Progress], object] = lambda progress: None,
    enough: Callable[[], bool] = lambda: False,
    party: type[Party] | None = None,
) -> Report:
    """Blocks until the test is over, so call it in a thread from Trio. Raises `Stopped`.

    CPU and memory are summed over `pids` if there are any, and otherwise over the servers that
    answer to `operator_token`. `on_progress` is first told "measuring" as the window opens,
    and `enough` is asked once a second whether to close it early.
    """
    server_version = None
    if party is None:
        party = GameParty if plan.rules else PokerParty
        server_version = check_servers(plan)
    watch = Watch(plan, operator_token, pids)
    idle = watch.read()
    with ExitStack() as running:
        workers = _Workers(plan, party, running)
        workers.ramp_until("seated", on_progress)
        seated = watch.read()
        workers.order(WarmUp())
        workers.ramp_until("warmed_up", on_progress)
        opens_at = monotonic() + plan.lead_in_s
        workers.order(Window(opens_at, opens_at + plan.seconds))
        workers.listen(opens_at)
        workers.cpu_s = dict.fromkeys(workers.cpu_s, 0.0)
        readings, timeline = [watch.read()], []
        on_progress(Progress("measuring", 0, plan.seconds, workers.total.errors))
        steps = max(round(plan.seconds), 1)
        for step in range(1, steps + 1):
            at_s, had = plan.seconds * step / steps, len(workers.total.latencies_s)
            workers.listen(opens_at + at_s)
            readings.append(watch.read())
            timeline.append(report.second(at_s, workers.total.latencies_s[had:], *readings[-2:]))
            errors = workers.total.errors
            on_progress(Progress("measuring", at_s, plan.seconds, errors, timeline[-1]))
            if step < steps and enough():
                plan = replace(plan, seconds=round(monotonic() - opens_at, 3))
                workers.order(Window(opens_at, opens_at + plan.seconds))
                break
        busiest_cpu_s = max(workers.cpu_s.values())
        while workers.pipes:
            done = workers.total.counts["played_again"]
            on_progress(Progress("checking", done, plan.tables, workers.total.errors))
            workers.listen(monotonic() + REPORT_EVERY_S)
    found = report.summarise(plan, workers.total, busiest_cpu_s, idle, readings, timeline)
    if found.server and idle.cpu_s is not None and seated.cpu_s is not None:
        found.server.cpu_us_per_player = round(1e6 * (seated.cpu_s - idle.cpu_s) / plan.sockets, 1)
    found.warnings += filter(None, [watch.problem])
    found.server_version = server_version
    return found


class _Workers:
    def __init__(self, plan: Plan, party: type[Party], running: ExitStack) -> None:
        self.total = Reading()
        self._tables = plan.tables
        self.pipes: list[Connection] = []
        context, jobs = multiprocessing.get_context("spawn"), _jobs(plan)
        for job in range(jobs):
            ours, theirs = context.Pipe()
            tables = range(plan.tables * job // jobs, plan.tables * (job + 1) // jobs)
            process = context.Process(target=work, args=(plan, party, tables, theirs), daemon=True)
            process.start()
            for ending in (process.join, process.kill, ours.close):
                running.callback(ending)
            theirs.close()
            self.pipes.append(ours)
        self.cpu_s = dict.fromkeys(self.pipes, 0.0)

    def ramp_until(self, stage: Count, on_progress: Callable[[Progress], object]) -> None:
        counts = self.total.counts
        while counts[stage] < self._tables:
            done = (counts["seated"] + counts["warmed_up"]) // 2
            on_progress(Progress("seating", done, self._tables, self.total.errors))
            self.listen(monotonic() + REPORT_EVERY_S)

    def order(self, order: WarmUp | Window) -> None:
        for pipe in self.pipes:
            with suppress(ConnectionError):  # it has ended, and will say why
                pipe.send(order)

    def listen(self, until: float) -> None:
        while self.pipes:
            ready = wait(self.pipes, max(until - monotonic(), 0))
            if not ready:
                return
            for pipe in [pipe for pipe in self.pipes if pipe in ready]:
                self._receive(pipe)

    def _receive(self, pipe: Connection) -> None:
        try:
            message: Reading | Stopped | None = pipe.recv()
        except (EOFError, ConnectionError):
            raise Stopped("A process of the generator died.") from None
        if isinstance(message, Stopped):
            raise message
        if message is None:
            self.pipes.remove(pipe)
        else:
            self.total.add(message)
            self.cpu_s[pipe] += message.cpu_s


def _jobs(plan: Plan) -> int:
    """By default one core is left for the server, unless the open-file limit demands more."""
    limit = raise_file_limit()
    cores = max((os.cpu_count() or 1) - 1, 1)
    needed = math.ceil(plan.sockets / max(limit - SPARE_FILES, 1))
    jobs = min(plan.jobs or max(min(cores, plan.tables // _TABLES_A_JOB), needed), plan.tables)
    if jobs < needed or needed > 64:
        raise Stopped(
            f"The open-file limit here is {limit:,} a process, too few for {plan.sockets:,} "
            "sockets. Raise `ulimit -Hn`, or use more --jobs."
        )
    return jobs
