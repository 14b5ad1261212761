"""One process of the generator: seats its share of the tables, plays, and reports up a pipe."""

import gc
import os
import random
import signal
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Final

import httpx
import trio

from poker.load.meter import Meter
from poker.load.party import MOST_WARM_UP_MOVES, Party, WorkerContext
from poker.load.plan import Plan, Stopped, raise_file_limit
from poker.load.wire import SocketPool

REPORT_EVERY_S: Final = 0.2
_WARM_UP_S: Final = 30  # enough for two hands with their pauses
_HEAD_START_S: Final = 0.2  # of a table that is warming up, over the next in line
_AT_ONCE: Final = 16  # tables being seated, warmed up or checked against the record


@dataclass(frozen=True)
class WarmUp:
    """The order to deal. Until then the server has done nothing but seat people."""


@dataclass(frozen=True)
class Window:
    """The order to measure. Processes on one machine share the monotonic clock."""

    opens_at: float
    closes_at: float


def work(plan: Plan, kind: type[Party], tables: range, pipe: Connection) -> None:
    """Sends `Reading`s, and last of all None, or else `Stopped`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise_file_limit()
    gc.set_threshold(100_000, 50, 1000)  # a pause here would be blamed on the server
    try:
        trio.run(_Worker(plan, pipe).run, kind, tables)
    except* Stopped as stopped:
        pipe.send(Stopped.first_of(stopped))
    except* (EOFError, ConnectionError):
        os._exit(1)  # nobody is left to report to
    else:
        pipe.send(None)


class _Worker:
    def __init__(self, plan: Plan, pipe: Connection) -> None:
        self._plan = plan
        self._pipe = pipe
        self._meter = Meter(plan.tolerate_faults)
        self._cpu_s = time.process_time()
        self._parties: list[Party] = []
        self._games: dict[Party, trio.CancelScope] = {}

    async def run(self, kind: type[Party], tables: range) -> None:
        plan, tls = self._plan, self._plan.tls()
        unlimited = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        http = httpx.AsyncHTTPTransport(verify=tls, limits=unlimited)
        async with http, trio.open_nursery() as nursery:
            context = WorkerContext(plan, self._meter, SocketPool(tls), http, nursery)
            nursery.start_soon(context.sockets.run)
            nursery.start_soon(self._keep_reporting)
            self._parties = [kind(context, number) for number in tables]
            await self._each(self._seat, _AT_ONCE)
            await self._next_order()
            await self._each(self._start, _AT_ONCE)
            gc.freeze()
            await self._measure()
            await self._each(self._last_action)
            await self._each(lambda party: party.check_record(), _AT_ONCE)
            with trio.move_on_after(plan.patience_s):
                await self._each(lambda party: party.leave(), _AT_ONCE)
            nursery.cancel_scope.cancel()
        self._report()

    async def _seat(self, party: Party) -> None:
        await party.take_seats()
        self._meter.count("seated")

    async def _start(self, party: Party) -> None:
        """A paced table spends most of its warm-up in pauses, so the next does not wait it out."""
        party.start()
        party.context.nursery.start_soon(self._warm_up, party, warm := trio.Event())
        with trio.move_on_after(_HEAD_START_S):
            await warm.wait()

    async def _warm_up(self, party: Party, warm: trio.Event) -> None:
        """Tables that all began a hand together would not show what a hand's end costs."""
        with trio.move_on_after(_WARM_UP_S):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(party.play)
                await party.hurry(random.randint(1, MOST_WARM_UP_MOVES))
                nursery.cancel_scope.cancel()  # it rests, so that the others are ready sooner
        self._meter.count("warmed_up")
        warm.set()

    async def _play(self, party: Party) -> None:
        with trio.CancelScope() as self._games[party]:
            await party.play()

    async def _measure(self) -> None:
        await self._take_window()
        for party in self._parties:
            party.context.nursery.start_soon(self._play, party)
        async with trio.open_nursery() as nursery:
            if self._plan.storm:
                nursery.start_soon(self._storm)
            while (left_s := self._meter.closes_at + 2 * REPORT_EVERY_S - time.monotonic()) > 0:
                with trio.move_on_after(left_s):
                    await self._take_window()

    async def _next_order(self) -> object:
        await trio.lowlevel.wait_readable(self._pipe.fileno())
        return self._pipe.recv()

    async def _take_window(self) -> None:
        window = await self._next_order()
        assert isinstance(window, Window)
        self._meter.opens_at, self._meter.closes_at = window.opens_at, window.closes_at

    async def _storm(self) -> None:
        await trio.sleep(max(self._meter.opens_at + self._plan.seconds / 3 - time.monotonic(), 0))
        began = time.monotonic()
        for party in self._parties:
            party.drop_sockets()
        with trio.move_on_after(3 * self._plan.patience_s):
            await self._each(lambda party: party.reconnected())
        self._meter.reading.recovered_after_s = time.monotonic() - began

    async def _last_action(self, party: Party) -> None:
        """Whatever has happened, each table must still be able to play."""
        plan = self._plan
        with trio.move_on_after(plan.patience_s * (4 if plan.tolerate_faults else 1)) as waiting:
            await party.hurry(1)
        self._games[party].cancel()
        party.forget_decisions()
        if waiting.cancelled_caught:
            self._meter.error(f"Table {party.number} was no longer playing at the end.")
            self._parties.remove(party)
        else:
            self._meter.count("played_again")

    async def _each(self, job: Callable[[Party], Awaitable[None]], at_once: int = 0) -> None:
        waiting = iter(self._parties[:])

        async def take_turns() -> None:
            for party in waiting:
                await job(party)

        async with trio.open_nursery() as nursery:
            for _ in range(at_once or len(self._parties)):
                nursery.start_soon(take_turns)

    async def _keep_reporting(self) -> None:
        while True:
            await trio.sleep(REPORT_EVERY_S)
            self._report()

    def _report(self) -> None:
        reading, cpu_s = self._meter.take(), time.process_time()
        reading.cpu_s, self._cpu_s = cpu_s - self._cpu_s, cpu_s
        self._pipe.send(reading)
