"""Runs actors in a tree of nested nurseries, and restarts them when they crash. It knows no game.

An actor that has children runs inside a nursery of its own, and so do they. That nursery is opened
outside its restart loop: its children outlive its crashes, and end when it stops or is cancelled.
"""

import logging
import traceback
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from pathlib import PurePath
from types import FrameType
from typing import Literal, Protocol, TypeVarTuple

import trio
from msgspec import Struct

from poker.actors.runtime.actor import Actor, current_actor

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")


def place_of(frame: FrameType, line: int) -> str:
    """A point in the code, and nothing of the values there."""
    return f"{PurePath(frame.f_code.co_filename).name}:{line} in {frame.f_code.co_name}"


class Incident(Struct, frozen=True):
    """An error is only ever kept as its type and place, because its text might hold a secret."""

    at: float
    name: str
    what: Literal["crashed", "restarted", "quarantined"]
    error: str | None = None
    place: str | None = None


class Stopped(Struct, frozen=True):
    """For whoever asked to be told: this actor and all its children have ended."""

    actor: Actor


class Notified(Protocol):
    """Usually a mailbox. It must neither wait nor fail."""

    def post(self, stopped: Stopped, /) -> None: ...


class Child:
    """The supervisor's record of one actor."""

    __slots__ = (
        "actor",
        "born_at",
        "children",
        "crashes",
        "last_crash",
        "nursery",
        "parent",
        "restarts",
        "scope",
        "started_at",
        "state",
        "task",
    )

    def __init__(self, actor: Actor, parent: "Child | None") -> None:
        self.actor = actor
        self.parent = parent
        self.children: dict[Child, None] | None = {} if actor.has_children else None
        self.nursery: trio.Nursery | None = None  # theirs
        self.state: Literal["running", "restarting", "quarantined", "stopping"] = "running"
        self.born_at = self.started_at = trio.current_time()
        self.restarts = 0
        self.crashes: tuple[float, ...] = ()  # recent, and charged to the budget
        self.last_crash: Incident | None = None
        self.scope = trio.CancelScope()  # of this run
        self.task: trio.lowlevel.Task | None = None

    def held_by(self) -> list["Child"]:
        """Those of its children whose quarantine it shares."""
        children = self.children or ()
        return [c for c in children if c.actor.policy.shares_fate and c.state == "quarantined"]


class Supervisor:
    """A `parent` is an actor that is running. Without one, it is the root."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self.children: dict[str, Child] = {}  # the whole tree, in the order of starting
        self.kinds: dict[str, dict[str, Child]] = {}  # the same, so that counting scans nothing
        self.incidents: deque[Incident] = deque(maxlen=200)
        self.crashes = 0
        self._root = nursery

    def start(
        self,
        actor: Actor,
        parent: Actor | None = None,
        *,
        children: Sequence[Actor] = (),
        notify: Notified | None = None,
    ) -> None:
        """Run `actor` in a task of its own, with `children` under it, unless `parent` has gone."""
        if nursery := self._nursery_of(parent):
            child = self._adopt(actor, parent)
            for each in children:
                self._adopt(each, actor)
            nursery.start_soon(self._supervise, child, notify, name=actor.name)

    def spawn(
        self,
        job: Callable[[*Arguments], Awaitable[object]],
        *arguments: *Arguments,
        parent: Actor | None = None,
    ) -> None:
        """Run a job that comes to an end. Its failure is logged and goes no further."""

        async def run() -> None:
            try:
                await job(*arguments)
            except* Exception as errors:
                self._note_crash(job.__name__, errors)

        if nursery := self._nursery_of(parent):
            nursery.start_soon(run)

    def restart(self, name: str) -> None:
        """Interrupt an actor and run it again, with a fresh budget. Raises KeyError."""
        child = self.children[name]
        if child.parent and child in child.parent.held_by():
            child = child.parent
        for each in *child.held_by(), child:
            self._restart(each)

    def stop(self, name: str) -> None:
        """Cancel an actor and its children for good. Their names are free at once."""
        if child := self.children.get(name):
            self._disown(child)
            (child.nursery.cancel_scope if child.nursery else child.scope).cancel()

    def _nursery_of(self, parent: Actor | None) -> trio.Nursery | None:
        if parent is None:
            return self._root
        child = self.children.get(parent.name)
        return child.nursery if child and child.actor is parent else None

    def _adopt(self, actor: Actor, parent: Actor | None) -> Child:
        assert actor.name not in self.children, f"{actor.name} is already running"
        child = Child(actor, self.children[parent.name] if parent else None)
        self.children[actor.name] = self.kinds.setdefault(actor.kind, {})[actor.name] = child
        if child.parent and child.parent.children is not None:
            child.parent.children[child] = None
        return child

    def _disown(self, child: Child) -> None:
        actor, child.state = child.actor, "stopping"
        if actor.mailbox is not None:
            actor.mailbox.close()
        if self.children.get(actor.name) is child:
            del self.children[actor.name], self.kinds[actor.kind][actor.name]
            for each in child.children or ():
                self._disown(each)

    def _restart(self, child: Child) -> None:
        child.state, child.crashes = "restarting", ()
        self.incidents.append(Incident(trio.current_time(), child.actor.name, "restarted"))
        child.scope.cancel()

    async def _supervise(self, child: Child, notify: Notified | None = None) -> None:
        child.task, actor = trio.lowlevel.current_task(), child.actor
        current_actor.set(actor)
        try:
            if child.children is None:
                return await self._keep_running(child)
            async with trio.open_nursery() as child.nursery:
                for each in child.children:
                    child.nursery.start_soon(self._supervise, each, name=each.actor.name)
                await self._keep_running(child)
                self._disown(child)
                child.nursery.cancel_scope.cancel()
        finally:
            self._disown(child)
            if child.parent and child.parent.children is not None:
                del child.parent.children[child]
            child.task = child.nursery = None
            self._guarded(child, actor.stopped)
            if notify is not None:
                notify.post(Stopped(actor))

    async def _keep_running(self, child: Child) -> None:
        actor = child.actor
        while child.state != "stopping":
            quarantined, crashed = child.state == "quarantined", False
            # `except*`, because an error raised during cancellation arrives in a group.
            try:
                with child.scope:
                    await (actor.run_quarantined() if quarantined else actor.run())
            except* Exception as errors:
                crashed = True
                child.last_crash = self._note_crash(actor.name, errors)
            returned = not (crashed or child.scope.cancel_called)
            retired = actor.mailbox is not None and actor.mailbox.closed
            if retired or (returned and not quarantined) or not actor.policy.restart:
                return
            for each in child.held_by() if returned else ():
                self._restart(each)
            await self._revive(child, crashed)

    async def _revive(self, child: Child, crashed: bool) -> None:
        """Get a child ready to run again, unless it is stopped meanwhile."""
        actor, policy, now = child.actor, child.actor.policy, trio.current_time()
        excused = False
        if actor.mailbox is not None and (message := actor.mailbox.in_hand) is not None:
            excused = self._guarded(child, lambda: actor.interrupted(message))
            actor.mailbox.done()
        if crashed and not excused:
            recent = [at for at in child.crashes[-16:] if now - at < policy.within_s]
            child.crashes = (*recent, now)
            if child.state != "stopping":
                child.state = "restarting"
                with trio.CancelScope() as child.scope:
                    await trio.sleep(min(policy.backoff_s * 2 ** len(recent), policy.max_backoff_s))
        elif not crashed:
            child.crashes = ()
        if child.state == "stopping":
            return
        child.scope, child.state = trio.CancelScope(), "running"
        if child.held_by() or (policy.budget is not None and len(child.crashes) > policy.budget):
            self._quarantine(child)
        else:
            child.restarts += 1
            child.started_at = trio.current_time()

    def _quarantine(self, child: Child) -> None:
        name, child.state = child.actor.name, "quarantined"
        self.incidents.append(Incident(trio.current_time(), name, "quarantined"))
        if held_by := child.held_by():
            log.error("%s is quarantined with %s", name, held_by[0].actor.name)
        else:
            log.error("%s keeps crashing, and is quarantined", name)
        if child.actor.policy.shares_fate and child.parent:
            child.parent.scope.cancel()  # and as it revives, it finds that it is held

    def _guarded(self, child: Child, hook: Callable[[], bool | None]) -> bool:
        """An actor's hooks are its own code, and may fail like the rest of it."""
        try:
            return bool(hook())
        except Exception as error:
            child.last_crash = self._note_crash(child.actor.name, error)
            return False

    def _note_crash(self, name: str, error: BaseException) -> Incident:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        places = [place_of(*step) for step in traceback.walk_tb(error.__traceback__)]
        place = places[-1] if places else None
        crash = Incident(trio.current_time(), name, "crashed", type(error).__name__, place)
        self.incidents.append(crash)
        self.crashes += 1
        log.error("%s crashed: %s at %s", name, crash.error, " < ".join(reversed(places)))
        return crash
