"""The actor that keeps the operator's figures, and the reading that every view is drawn from."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from typing import Final, NoReturn

import trio
from msgspec import Struct
from msgspec.structs import replace

from poker.actors.supervisor import Actor
from poker.actors.tree import Tree
from poker.engine.values import Millis
from poker.store.database import Unavailable
from poker.store.nodes import Standing
from poker.web.ops import verdict
from poker.web.ops.audit import Audit, Entry
from poker.web.ops.bans import Bans
from poker.web.ops.census import ActorRow, Branch, Census, Event
from poker.web.ops.cluster import Cluster
from poker.web.ops.patrol import Patrol
from poker.web.ops.sections import Section, Sections
from poker.web.ops.verdict import Problem, Verdict
from poker.web.ops.vitals import Figures, Point, Vitals
from poker.web.services import Services

log = logging.getLogger(__name__)

ROUND_S: Final = 1.0
CHORES_S: Final = 2.0
LOW_DISK_BYTES: Final = 200_000_000
EVENTS: Final = 20


class Overview(Struct, frozen=True, rename="camel"):
    now_ts: Millis
    node: str | None
    verdict: Verdict
    process: Figures
    points: list[Point]
    tree: list[Branch]
    actors: list[ActorRow]
    elsewhere: str | None  # the page of the node that has the table searched for
    events: list[Event]
    audit: list[Entry]
    sections: list[Section]


class Monitor(Actor):
    kind = "monitor"
    mailbox = None

    def __init__(self, services: Services, tree: Tree, drain: Callable[[], None]) -> None:
        self.name, self.parent = "monitor", "root"
        self.services = services
        self.tree = tree
        self.drain = drain
        self.vitals = Vitals(services, tree)
        self.patrol = Patrol(tree)
        self.census = Census(tree, self.patrol)
        self.audit = Audit(services.database, tree.house.clock, services.settings.node_url or "")
        self.bans = Bans(services.database, tree.lobby)
        self.sections = Sections(tree.supervisor)
        self.sections.add("disk", self._disk_space, every_s=10)
        self.sections.add("audit", self._refresh_audit, every_s=10)
        self.cluster = Cluster(services)
        if services.nodes.url:
            self.sections.add("nodes", self.cluster.nodes, every_s=1)
            self.sections.add("tables", self.cluster.tables, every_s=10)
        self._summary = ""
        self._standing, services.nodes.standing = services.nodes.standing, self._fuller_standing

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.vitals.loop.run)
            nursery.start_soon(self._do_chores)
            logged: set[str] = set()
            while True:
                await trio.sleep(ROUND_S)
                self.vitals.tick()
                await self.patrol.go_round()
                logged = self._log_the_stuck(logged)
                own = verdict.judge(self.problems())
                self._summary = "" if own.status == "ok" else own.summary

    def problems(self) -> list[Problem]:
        """Those that this process knows of without asking anyone."""
        return [*verdict.actor_problems(self.tree, self.patrol), *self.server_problems()]

    def server_problems(self) -> list[Problem]:
        return [
            *verdict.process_problems(self.tree, self.vitals),
            *verdict.storage_problems(self.services, self.tree),
        ]

    async def examine(self) -> tuple[Verdict, list[Section]]:
        sections = await self.sections.read()
        added = [Problem("warning", topic, text) for topic, s in sections for text in s.problems]
        return verdict.judge(self.problems() + added), [s for _, s in sections if s.columns]

    async def overview(self, kind: str, search: str, limit: int, since_ts: Millis) -> Overview:
        judged, sections = await self.examine()
        elsewhere = await self.cluster.search(search)
        return Overview(
            self.tree.house.clock.now_ts(),
            self.services.settings.node_url,
            judged,
            self.vitals.figures(),
            [point for point in self.vitals.points if point.ts > since_ts],
            self.census.branches(),
            self.census.rows(kind, search, limit),
            elsewhere,
            self.census.events(EVENTS),
            self.audit.newest,
            sections,
        )

    def _fuller_standing(self) -> Standing:
        sockets = self.census.counts()["connection"]
        return replace(self._standing(), sockets=sockets, verdict=self._summary)

    def _log_the_stuck(self, logged: set[str]) -> set[str]:
        """Crashes and outages log themselves. A stuck actor cannot."""
        stuck = {
            child.actor.name
            for child, status in self.patrol.unwell()
            if status == "stuck" and child.actor.mailbox is not None
        }
        for name in sorted(stuck - logged):
            log.error(
                "%s is stuck", name, extra={"actor": self.tree.supervisor.children[name].actor}
            )
        for name in sorted(logged - stuck):
            log.info("%s is no longer stuck", name)
        return stuck

    async def _do_chores(self) -> NoReturn:
        while True:
            await trio.sleep(CHORES_S)
            with suppress(Unavailable):
                await self.bans.follow()
                await self.audit.save()

    async def _refresh_audit(self) -> list[Section]:
        await self.audit.refresh()
        return []

    async def _disk_space(self) -> list[Section]:
        folder = self.services.settings.data_dir
        try:
            usage = await trio.to_thread.run_sync(shutil.disk_usage, folder, abandon_on_cancel=True)
        except OSError as error:
            return [Section("Disk", problems=[f"The data folder is unreadable: {error.strerror}."])]
        low = f"The data folder's disk has only {usage.free // 1_000_000} MB free."
        return [Section("Disk", problems=[low] if usage.free < LOW_DISK_BYTES else [])]
