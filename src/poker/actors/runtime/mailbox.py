"""An actor's queue, which keeps the figures by which that actor's health is judged.

There are three ways to send, by what the sender can afford when the mailbox is full:

    await send(m)   wait for room.        For a connection, which then stops reading its socket.
    offer(m)        be told no.           For what can be dropped, or fetched another way.
    post(m)         queue it regardless.  For what is bounded by something else: one goodbye for
                                          each socket, or one order for each table.

However they are mixed, one sender's messages arrive in the order in which they were sent. That is
why this is not a memory channel, which can take nothing past its capacity without a waiting task.
"""

from collections import deque
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import trio
from msgspec import Struct

Message = TypeVar("Message")
Kind = TypeVar("Kind")
Sent = TypeVar("Sent", contravariant=True)


class Closed(Exception):
    """The actor has stopped for good."""


class Recipient(Protocol[Sent]):
    """A mailbox, to a sender that knows only the messages that it sends there."""

    def offer(self, message: Sent) -> bool: ...

    def post(self, message: Sent) -> None: ...


class MailboxStatistics(Struct, frozen=True, gc=False):
    depth: int
    peak: int
    capacity: int
    blocked_senders: int
    oldest_s: float  # how long the next message has waited
    received: int
    handling_s: float  # in all
    busy_s: float | None  # on the message in hand; None while waiting for one


class Mailbox(Generic[Message]):
    """It outlives any one run of its actor, so messages wait in it during a restart."""

    __slots__ = (
        "_busy_since",
        "_capacity",
        "_peak",
        "_promised",
        "_queue",
        "_receiver",
        "_senders",
        "closed",
        "handling_s",
        "in_hand",
        "now",
        "received",
    )

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._queue: deque[tuple[float, Message]] = deque()  # each with when it was sent
        self._receiver: trio.lowlevel.Task | None = None  # while it waits
        self._senders: trio.lowlevel.ParkingLot | None = None  # until one has to wait
        self._promised = 0  # places kept for senders that have been woken
        self.now = trio.lowlevel.current_clock().current_time  # a third of the cost of trio's own
        self._busy_since: float | None = None
        self.handling_s = 0.0
        self._peak = self.received = 0
        self.closed = False
        self.in_hand: Message | None = None  # received, and not yet done with

    def __len__(self) -> int:
        return len(self._queue)

    def post(self, message: Message) -> None:
        """Send without waiting, even past the capacity. A closed mailbox drops the message."""
        self.offer(message, even_if_full=True)

    def offer(self, message: Message, even_if_full: bool = False) -> bool:
        """Send without waiting. False if the mailbox is full or closed."""
        depth = len(self._queue)
        if self.closed or (depth + self._promised >= self._capacity and not even_if_full):
            return False
        self._queue.append((self.now(), message))
        if depth >= self._peak:
            self._peak = depth + 1
        if task := self._receiver:
            self._receiver = None
            trio.lowlevel.reschedule(task)
        return True

    def merge(self, message: Message, join: Callable[[Message, Message], Message | None]) -> None:
        """Post, but when full, put any `join(newest, message)` in place of the newest."""
        if self.offer(message):
            return
        if self._queue and (joined := join(self._queue[-1][1], message)) is not None:
            self._queue[-1] = self._queue[-1][0], joined
        else:
            self.post(message)

    async def send(self, message: Message) -> None:
        """Wait for room, or raise `Closed`. If cancelled, the message was not sent.

        Where there is room this is no checkpoint, which saves a trip through the scheduler.
        """
        if self.offer(message):
            return
        if not self.closed:
            if self._senders is None:
                self._senders = trio.lowlevel.ParkingLot()
            await self._senders.park()
            self._promised -= 1
        if self.closed:
            raise Closed
        self.post(message)

    async def receive(self) -> Message:
        """Wait for a message, which says that the last one is done with. Always a checkpoint."""
        if self._busy_since is not None or self.in_hand is not None:
            self.done()
        if self._queue:
            await trio.lowlevel.checkpoint()
        while not self._queue:
            assert self._receiver is None, "a mailbox has one receiver"
            self._receiver = trio.lowlevel.current_task()
            await trio.lowlevel.wait_task_rescheduled(self._stop_waiting)
        if self.closed:  # an actor that was stopped after it was woken must take no more
            await trio.lowlevel.checkpoint_if_cancelled()
        self._busy_since = self.now()
        self.in_hand = message = self._pop()
        return message

    def receive_nowait(self) -> Message | None:
        """As `receive`, but None unless a message is already here."""
        self.in_hand = self._pop() if self._queue else None
        return self.in_hand

    def take(self, most: int) -> list[Message]:
        """Up to `most` of the messages that are already here."""
        if self._senders or most < len(self._queue):
            return [self._pop() for _ in range(min(most, len(self._queue)))]
        taken = [message for _, message in self._queue]
        self._queue.clear()
        self.received += len(taken)
        return taken

    def take_leading(self, kind: type[Kind]) -> list[Kind]:
        """The next messages that are already here, as far as the first of another kind."""
        taken = []
        while self._queue and isinstance(message := self._queue[0][1], kind):
            taken.append(message)
            self._pop()
        return taken

    def done(self) -> None:
        if self._busy_since is not None:
            self.handling_s += self.now() - self._busy_since
        self._busy_since = self.in_hand = None

    def close(self) -> None:
        """Take no more. What is here can still be taken."""
        self.closed = True
        if self._senders:
            self._senders.unpark_all()

    def statistics(self) -> MailboxStatistics:
        now = self.now()
        return MailboxStatistics(
            depth=len(self._queue),
            peak=self._peak,
            capacity=self._capacity,
            blocked_senders=len(self._senders or ()),
            oldest_s=now - self._queue[0][0] if self._queue else 0.0,
            received=self.received,
            handling_s=self.handling_s,
            busy_s=None if self._busy_since is None else now - self._busy_since,
        )

    def _stop_waiting(self, _: object) -> trio.lowlevel.Abort:
        self._receiver = None
        return trio.lowlevel.Abort.SUCCEEDED

    def _pop(self) -> Message:
        _, message = self._queue.popleft()
        self.received += 1
        if self._senders and len(self._queue) + self._promised < self._capacity:
            self._promised += len(self._senders.unpark())
        return message
