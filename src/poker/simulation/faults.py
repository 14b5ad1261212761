"""Everything that goes wrong. Each fault is a coroutine that undoes itself when it is cancelled."""

from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Literal

import trio

from poker.actors.table import Asked
from poker.engine.table import commands
from poker.simulation.crashes import after_each_step, maybe_crash
from poker.simulation.log import Log
from poker.simulation.party import Client, Party
from poker.simulation.process import Injected, Machine
from poker.simulation.record_checker import REFUND, RecordChecker
from poker.simulation.scheduler import raise_in


class Faults:
    def __init__(
        self,
        rng: Random,
        log: Log,
        checker: RecordChecker,
        machine: Machine,
        parties: list[Party],
        gaps_s: tuple[int, ...] = (3, 10, 30),
    ) -> None:
        self._gaps_s = gaps_s
        self._rng, self._log, self._checker = rng, log, checker
        self._machine, self._parties = machine, parties
        self.menu: dict[str, Callable[[], Awaitable[None]]] = {
            "actor crashes": self._crashes,
            "bug in a handler": self._bug,
            "operator": self._operator,
            "kill": self._kill,
            "kill inside an append": self._tear,
            "stop": self._stop,
            "stop and reboot": partial(self._stop, reboot=True),
            "drain": self._drain,
            "power cut": partial(self._kill, self._reboot),
            "damaged journal": partial(self._kill, self._damage),
            "new deck key": partial(self._kill, self._change_key),
            "stall": self._stall,
            "sleeping machine": self._sleep,
            "clock jump": self._jump,
            "full disk": partial(self._disk, "full"),
            "unreadable disk": partial(self._disk, "unreadable"),
            "database outage": partial(self._hold, machine.database, "down", True),
            "lost commits": partial(self._hold, machine.database, "loses_replies", True),
            "rejected records": self._reject,
            "slow client": self._slow,
            "vanishing client": self._vanish,
            "duplicating client": lambda: self._hold(self._client(), "repeats", True),
            "lying client": self._lie,
            "flooding client": self._flood,
            "everyone leaves": self._desert,
        }

    async def run(self) -> None:
        """Each seed has its own mix, as some bugs hide behind a fault that always comes first."""
        rng = self._rng
        mix = rng.sample(list(self.menu), rng.randint(3, len(self.menu)))
        gap_s = rng.choice(self._gaps_s) * (4 if self._machine.pacing.beats else 1)
        active: set[str] = set()

        async def inject(name: str) -> None:
            self._log.counts[f"fault: {name}"] += 1
            self._log.note("fault", name.encode())
            await self.menu[name]()
            active.remove(name)

        async with trio.open_nursery() as nursery:
            while True:
                await trio.sleep(rng.expovariate(1 / gap_s))
                if rng.random() < 0.5:
                    self.release_frozen_tables()
                if (name := rng.choice(mix)) not in active:
                    active.add(name)
                    nursery.start_soon(inject, name)

    def release_frozen_tables(self) -> None:
        """As the operator would: end a pause, and resume a frozen hand or refund it."""
        if (tree := self._machine.tree) is None:
            return
        for director in tree.directors().values():
            if director.status.frozen:
                self._log.counts["director quarantined"] += 1
                tree.supervisor.restart(director.name)
        for code, table in tree.tables().items():
            if table.held:
                tree.tell(code, commands.Hold(False))
            if tree.supervisor.children[f"table:{code}"].state == "quarantined":
                self._log.counts["table quarantined"] += 1
                if self._rng.random() < 0.5:
                    tree.supervisor.restart(f"table:{code}")
                else:
                    tree.tell(code, commands.Void(REFUND))

    async def _a_while(self) -> None:
        await trio.sleep(self._rng.choice([1, 10, 60]) * self._rng.random())

    async def _hold(self, target: object, name: str, value: object) -> None:
        before = getattr(target, name)
        setattr(target, name, value)
        try:
            await self._a_while()
        finally:
            setattr(target, name, before)

    async def _mid_step(self, strike: Callable[[], None]) -> None:
        steps, struck = self._rng.randrange(200), trio.Event()

        def count_down(task: trio.lowlevel.Task) -> None:
            nonlocal steps
            if (steps := steps - 1) == -1:
                strike()
                struck.set()

        with after_each_step(count_down):
            await struck.wait()

    # Actors.

    async def _crashes(self) -> None:
        with after_each_step(partial(maybe_crash, self._machine, self._rng, self._log)):
            await trio.sleep(8 * self._rng.random())

    async def _bug(self) -> None:
        def trap() -> None:
            tree, name = self._machine.tree, trio.lowlevel.current_task().name
            child = tree.supervisor.children.get(name) if tree else None
            if child and child.actor.mailbox is not None and self._rng.random() < 0.05:
                # An order that crashes its table is dropped by design, so none is made to.
                asked = isinstance(child.actor.mailbox.in_hand, Asked | None)
                kind = child.actor.kind
                if kind in ("redactor", "director") or (kind == "table" and asked):
                    raise Injected

        await self._hold(self._machine.clock, "trap", trap)

    async def _operator(self) -> None:
        def meddle() -> None:
            if tree := self._machine.tree:
                tree.supervisor.restart(self._rng.choice(list(tree.supervisor.children)))
                if tree.tables() and self._rng.random() < 0.3:
                    code = self._rng.choice(list(tree.tables()))
                    tree.tell(code, commands.Hold(True))

        await self._mid_step(meddle)

    # The process and its machine.

    async def _kill(self, aftermath: Callable[[], None] | None = None) -> None:
        def kill() -> None:
            self._machine.while_down += [aftermath] if aftermath else []
            self._machine.kill()

        await self._mid_step(kill)

    async def _tear(self) -> None:
        self._machine.disk.on_tear = self._machine.kill
        try:
            await trio.sleep(10)
        finally:
            self._machine.disk.on_tear = None

    async def _stop(self, *, reboot: bool = False) -> None:
        def stop() -> None:
            if reboot and self._machine.tree:
                self._machine.while_down.append(self._reboot)
            self._machine.stop()

        await self._mid_step(stop)

    async def _drain(self) -> None:
        machine = self._machine
        if (tree := machine.tree) is None:
            return
        try:
            async with trio.open_nursery() as nursery:

                async def drain() -> None:
                    await tree.drain()
                    tables = tree.tables().values()
                    if machine.tree is tree and any(t.round_id and not t.frozen for t in tables):
                        self._log.fail("drain", "it ended with a hand open")
                    nursery.cancel_scope.cancel()

                nursery.start_soon(drain)
                while machine.tree is tree:  # noqa: ASYNC110
                    await trio.sleep(1)
                nursery.cancel_scope.cancel()
        finally:
            if machine.tree is tree:
                machine.stop()

    async def _stall(self) -> None:
        """Time passes for everyone at once, so what was due meanwhile comes in any order."""
        await self._mid_step(partial(self._machine.stall, self._rng.uniform(3.1, 90)))

    async def _sleep(self) -> None:
        await self._mid_step(partial(self._machine.sleep, self._rng.choice([10, 3600, 86_400])))

    async def _jump(self) -> None:
        wrong_s = self._rng.choice([-1, 1]) * self._rng.choice([6, 3600, 86_400])
        self._checker.clock_went_back = True  # now, or when it is put right
        await self._hold(self._machine, "wall_is_wrong_s", wrong_s)

    def _reboot(self) -> None:
        if not self._machine.stopped_cleanly:
            self._checker.excuse_loss()
        self._machine.disk.lose_power()

    def _damage(self) -> None:
        self._checker.excuse_loss()
        self._machine.disk.flip_a_bit()

    def _change_key(self) -> None:
        self._checker.excuse_voids()
        self._machine.deck_key = self._rng.randbytes(32)

    # Storage.

    async def _disk(self, fault: Literal["full", "unreadable"]) -> None:
        self._machine.disk.faults.add(fault)
        try:
            await self._a_while()
        finally:
            self._machine.disk.faults.remove(fault)

    async def _reject(self) -> None:
        await self._hold(self._machine.database, "rejects", self._rng.choice(self._parties).code)

    # Clients.

    def _client(self) -> Client:
        return self._rng.choice(self._rng.choice(self._parties).clients)

    async def _slow(self) -> None:
        client = self._client()
        if client.link:
            client.link.room_bytes = self._rng.randrange(50_000)
        await self._hold(client, "lag_s", self._rng.uniform(0.1, 12))

    async def _vanish(self) -> None:
        client = self._client()
        if self._rng.random() < 0.5:
            await self._mid_step(client.hang_up)
        await self._hold(client, "silent", True)
        client.hang_up()

    async def _lie(self) -> None:
        client = self._client()
        for _ in range(10):
            await self._mid_step(client.lie)

    async def _flood(self) -> None:
        party, tree = self._rng.choice(self._parties), self._machine.tree
        client = self._rng.choice(party.clients)
        for _ in range(self._rng.choice([20, 20, 300])):
            client.ask(commands.AskLedger(0))
        # A redactor that is down meanwhile lets its mailbox overflow.
        child = tree.supervisor.children.get(f"redactor:{party.code}") if tree else None
        if child and child.task and child.state == "running":
            raise_in(child.task, Injected())

    async def _desert(self) -> None:
        party = self._rng.choice(self._parties)
        party.go_away()
        try:
            await trio.sleep(self._rng.uniform(10, 150))
        finally:
            party.away = False
