"""The redactor: the only holder of a table's outboxes, and so the only way out of it.

It writes up each of the table's updates for each viewer. Whenever it has missed some, because it
crashed or fell behind, it sends everyone the whole state, and every request still gets its answer.
If it cannot even do that, it is quarantined and its table with it: a game that nobody can see must
not play on.
"""

import logging
from collections.abc import Sequence
from typing import Any, Final, Literal, Protocol, TypeAlias

import trio
from msgspec import Struct

from poker.actors.runtime import Runtime
from poker.actors.runtime.actor import Actor, Policy
from poker.actors.runtime.mailbox import Mailbox, Recipient
from poker.engine.table.reducer import FROZEN
from poker.engine.table.state import Event, Table
from poker.engine.values import TableCode, UserId
from poker.protocol import messages
from poker.protocol.broadcast import Broadcast
from poker.protocol.events import Tagged
from poker.protocol.messages import Batch, encode
from poker.protocol.projection import Projection
from poker.protocol.views import You

log = logging.getLogger(__name__)

ViewerId: TypeAlias = int

CAPACITY: Final = 256
MAX_OWED: Final = 4096  # answers. With more, everyone is hung up on instead, and comes back.
CHAT_LINES: Final = 30
MOST_IN_ONE_WRITE: Final = 8  # messages that were waiting together

_FAULT: Final = (encode(messages.TableError(messages.Error(*FROZEN))),)
_UNSEEN: Final = (
    encode(messages.TableError(messages.Error("internal", "This table cannot be shown to you."))),
)


class Outbox(Protocol):
    """The way to one client. It is a direct call, so neither method blocks or raises."""

    def send(self, batch: Sequence[bytes]) -> None:
        """Send these messages, each one JSON object. A client that falls behind is closed."""

    def close(self, code: int, reason: str) -> None: ...


class Reply(Struct, frozen=True, gc=False):
    """The part of an update that is for one viewer."""

    viewer: ViewerId
    ack: messages.Ack | None
    then: Literal["admit", "sync", "dismiss"] | None = None
    acted_at: float | None = None  # for a move that was taken


class Update(Struct, frozen=True, gc=False):
    table: Table
    events: tuple[Event, ...] = ()
    replies: tuple[Reply, ...] = ()
    skips: bool = False  # over other updates, whose events are lost

    def __repr__(self) -> str:
        return "Update(...)"


class Attach(Struct, frozen=True):
    """A client's outbox. It is sent nothing until the table admits this viewer."""

    viewer: ViewerId
    user_id: UserId
    outbox: Outbox


class MovedOn(Struct, frozen=True):
    """This viewer is going to another table. Once `done`, they are sent only what they asked."""

    viewer: ViewerId
    done: trio.Event


class Answer(Struct, frozen=True, gc=False):
    question: Struct
    message: Tagged  # for everyone, if the question still stands


RedactorMessage: TypeAlias = Update | Attach | MovedOn | Answer


class Question(Struct, frozen=True):
    """To the odds actor. When that is busy, it goes unanswered."""

    about: Struct
    reply_to: Recipient[Answer]


def skip_to(earlier: RedactorMessage, later: RedactorMessage) -> Update | None:
    """Two updates as one: the newer state, and the answers that both owe."""
    if not (isinstance(earlier, Update) and isinstance(later, Update)):
        return None
    return Update(later.table, (), (earlier.replies + later.replies)[:MAX_OWED], skips=True)


class _Viewer:
    __slots__ = ("moved_on", "outbox", "user_id", "you")

    def __init__(self, user_id: UserId, outbox: Outbox) -> None:
        self.user_id = user_id
        self.outbox = outbox
        self.you: You | None = None  # as last sent; None unless they are being sent the news
        self.moved_on = False


class Redactor(Actor):
    kind = "redactor"
    policy = Policy(budget=5, shares_fate=True)
    mailbox: Mailbox[RedactorMessage]

    def __init__(
        self,
        code: TableCode,
        projection: Projection[Any, Any],
        first_version: int,
        runtime: Runtime,
        odds: Recipient[Question],
    ) -> None:
        self.name = f"redactor:{code}"
        self.mailbox = Mailbox(CAPACITY)
        self._projection = projection
        self._first_version = first_version
        self._clock, self._counters = runtime.clock, runtime.counters
        self._odds = odds
        self._viewers: dict[ViewerId, _Viewer] = {}
        self._chat: tuple[messages.Chat, ...] = ()
        self._last: Broadcast | None = None
        self._missed: Update | None = None  # all that has been received, and not published
        self._unsent: dict[_Viewer, Batch] = {}
        self._acted_at: list[float] = []  # of the moves in what is unsent

    async def run(self) -> None:
        self._catch_up()
        while True:
            self._handle(await self.mailbox.receive())
            for _ in range(MOST_IN_ONE_WRITE - 1):
                if (message := self.mailbox.receive_nowait()) is None:
                    break
                self._handle(message)
            self._send()
            self.mailbox.done()

    async def run_quarantined(self) -> None:
        """Tell everyone of the fault, and answer them, with no help from the projection."""
        self._keep({viewer: _FAULT for viewer in self._viewers.values() if viewer.you}, ())
        while True:
            if missed := self._missed:
                self._answer(missed.replies, None, {})
                self._missed = Update(missed.table)
            self._send()
            self._set_aside(await self.mailbox.receive())
            self.mailbox.done()

    def interrupted(self, message: RedactorMessage) -> bool:
        if isinstance(message, Update):
            self._set_aside(message)
        self._send()  # what was finished before this message
        return False

    def stopped(self) -> None:
        for message in self.mailbox.take(len(self.mailbox)):
            self._set_aside(message)  # or a join that is on its way would never be answered
        self._hang_up()

    def _handle(self, message: RedactorMessage) -> None:
        match message:
            case Update() if self._last and not message.skips:
                self._publish(self._last, message)
            case Update():
                self._publish_whole(message)
            case Attach(viewer, user_id, outbox):
                self._viewers[viewer] = _Viewer(user_id, outbox)
            case MovedOn(viewer, done):
                if going := self._viewers.get(viewer):
                    going.you, going.moved_on = None, True
                done.set()
            case Answer():
                self._pass_on(message)

    def _publish(self, last: Broadcast, update: Update) -> None:
        """Give each viewer one batch. All are made before any is kept, so a crash sends none."""
        broadcast = Broadcast(self._projection, update.table, last, update.events)
        batches: dict[_Viewer, Batch] = {}
        if broadcast.has_news:
            common = broadcast.common_news
            for viewer in self._viewers.values():
                if not (you := viewer.you):
                    continue
                if common is None or you.shut_out:
                    viewer.you, batches[viewer] = broadcast.news(you, self._clock.now_ts)
                else:
                    batch, prompts = common
                    asked = you.user_id in prompts
                    batches[viewer] = (*batch, prompts[you.user_id]) if asked else batch
        question = update.events and self._projection.question(update.table, broadcast.view)
        self._answer(update.replies, broadcast, batches)
        if broadcast.chat:
            self._chat = (*self._chat, *broadcast.chat)[-CHAT_LINES:]
        if question:
            self._odds.offer(Question(question, self.mailbox))

    def _publish_whole(self, update: Update) -> None:
        version = self._last.version + 1 if self._last else self._first_version
        broadcast = Broadcast(self._projection, update.table, version)
        if len(update.replies) >= MAX_OWED:
            self._hang_up()
        batches = {v: self._sync(v, broadcast) for v in self._viewers.values() if v.you}
        self._answer(update.replies, broadcast, batches)

    def _catch_up(self) -> None:
        """After a restart: skip what is waiting, and send everyone the whole state."""
        if self._last and not self._missed:
            self._missed = Update(self._last.table)
        if self._missed:
            for message in self.mailbox.take(len(self.mailbox)):
                self._set_aside(message)
            self._publish_whole(self._missed)
            self._missed = None
            self._send()

    def _set_aside(self, message: RedactorMessage) -> None:
        if isinstance(message, Update):
            self._missed = skip_to(self._missed, message) if self._missed else message
        elif not isinstance(message, Answer):
            self._handle(message)

    def _answer(
        self, replies: Sequence[Reply], broadcast: Broadcast | None, batches: dict[_Viewer, Batch]
    ) -> None:
        """Add each reply to its viewer's batch, and keep them all."""
        for reply in replies:
            if viewer := self._viewers.get(reply.viewer):
                ack, news = (encode(reply.ack),) if reply.ack else (), batches.get(viewer, ())
                if reply.then == "admit":
                    batches[viewer] = news + ack + self._sync(viewer, broadcast)
                elif reply.then == "sync":
                    batches[viewer] = news + self._sync(viewer, broadcast) + ack
                else:
                    batches[viewer] = news + ack
        self._last = broadcast or self._last
        self._keep(batches, replies)
        self.mailbox.in_hand = None  # or a crash from here on would have them answered again

    def _sync(self, viewer: _Viewer, broadcast: Broadcast | None) -> Batch:
        if viewer.moved_on:
            return ()
        if broadcast is None:
            viewer.you = You(viewer.user_id)  # so that they get the state once there is one
            return _FAULT
        now_ts = self._clock.now_ts()
        try:
            viewer.you, batch = broadcast.sync(viewer.user_id, now_ts, self._chat)
        except Exception:
            if broadcast.table.room.seat_of(viewer.user_id):
                raise
            # The game can go on without this viewer, and no visitor may be able to freeze it.
            log.exception("A spectator's view cannot be made")
            viewer.you, batch = None, _UNSEEN
        return batch

    def _keep(self, batches: dict[_Viewer, Batch], replies: Sequence[Reply]) -> None:
        for viewer, earlier in self._unsent.items():
            batches[viewer] = earlier + batches[viewer] if viewer in batches else earlier
        self._unsent = batches
        for reply in replies:
            if reply.acted_at is not None:
                self._acted_at.append(reply.acted_at)
            if reply.then == "dismiss":
                self._viewers.pop(reply.viewer, None)

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, {}
        for viewer, batch in unsent.items():
            if batch:
                viewer.outbox.send(batch)
        while self._acted_at:
            self._counters.count_action(self._clock.trio_now() - self._acted_at.pop())

    def _pass_on(self, answer: Answer) -> None:
        last = self._last
        if last and self._projection.question(last.table, last.view) == answer.question:
            batch = (encode(answer.message),)
            self._keep(
                {v: batch for v in self._viewers.values() if v.you and not v.you.shut_out}, ()
            )

    def _hang_up(self) -> None:
        viewers, self._viewers = self._viewers, {}
        for viewer in viewers.values():
            if not viewer.moved_on:
                viewer.outbox.close(messages.RESTARTING, "restarting")
