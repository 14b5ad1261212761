"""The actor that waits on every WebSocket at once, so that a move need not wake its socket's task.

Under a crowd it also looks less often. Waking the process costs about as much as playing a move,
so one look that finds ten moves is far cheaper than ten looks. See docs/performance.md.
"""

import logging
import selectors
import socket
from collections.abc import Callable
from typing import Final

import outcome
import trio

from poker.actors.runtime.actor import Actor

log = logging.getLogger(__name__)

# A crowd is this many sockets that have sent moves within a second, at the pace of people. Programs
# that answer at once would only be slowed by the pause, as would a rush to join and sit down.
CROWD: Final = 200
MOST_READS_EACH: Final = 3  # in that second, on average


class Reader(Actor):
    """`wait` and `wake` run in the caller's task."""

    kind = "reader"

    def __init__(self, pause_s: float = 0) -> None:
        """`pause_s` is the time from one look to the next, under a crowd."""
        self.name, self.mailbox = "reader", None
        self._pause_s = pause_s
        self._selector = selectors.DefaultSelector()
        self._waiting: dict[socket.socket, trio.lowlevel.Task] = {}
        self._moved: list[int] = []  # a descriptor for each move
        self._counted_at = trio.current_time()
        self._crowded = False

    async def aclose(self) -> None:
        self._selector.close()

    async def wait(self, watched: socket.socket, read: Callable[[], bool]) -> None:
        """Have `read` called whenever there is input, until `wake`. What it raises comes here.

        It returns whether the input was a move.
        """

        def abort(_: object) -> trio.lowlevel.Abort:
            self._forget(watched)
            return trio.lowlevel.Abort.SUCCEEDED

        self._selector.register(watched, selectors.EVENT_READ, read)
        self._waiting[watched] = trio.lowlevel.current_task()
        await trio.lowlevel.wait_task_rescheduled(abort)

    def wake(self, watched: socket.socket) -> None:
        """End any `wait`. The socket is left unread until the next, which holds its client back."""
        if watched in self._waiting:
            trio.lowlevel.reschedule(self._forget(watched))

    async def run(self) -> None:
        looked_at = 0.0
        while True:
            if self._crowded:
                await trio.sleep_until(looked_at + self._pause_s)
            else:
                await trio.lowlevel.wait_readable(self._selector.fileno())
            looked_at = trio.current_time()
            for key, _ in self._selector.select(0):
                try:
                    if key.data() and self._pause_s:
                        self._moved.append(key.fd)
                except Exception as error:
                    self._fail(key.fileobj, error)
            if self._pause_s and looked_at >= self._counted_at + 1:
                self._count_the_crowd(looked_at)

    def _forget(self, watched: socket.socket) -> trio.lowlevel.Task:
        self._selector.unregister(watched)
        return self._waiting.pop(watched)

    def _fail(self, watched: object, error: Exception) -> None:
        """A fault in reading one socket is a crash of that socket's actor, and of no other."""
        if isinstance(watched, socket.socket) and watched in self._waiting:
            trio.lowlevel.reschedule(self._forget(watched), outcome.Error(error))
        else:  # its task is already awake. The error's text might quote a message.
            log.error("Reading a socket that had just ended gave %s", type(error).__name__)

    def _count_the_crowd(self, now: float) -> None:
        movers, seconds = len(set(self._moved)), now - self._counted_at
        self._crowded = CROWD * seconds <= movers >= len(self._moved) / MOST_READS_EACH
        self._moved, self._counted_at = [], now
