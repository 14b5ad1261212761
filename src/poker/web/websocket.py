"""One accepted WebSocket, run on the bare socket, so that writes go straight out."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, Final

import trio
from wsproto.frame_protocol import CloseReason, FrameProtocol, Opcode, ParseFailed

from poker.actors.runtime.actor import Actor
from poker.actors.runtime.supervisor import Supervisor
from poker.actors.runtime.token_bucket import TokenBucket
from poker.protocol.messages import FLOODING, TOO_SLOW
from poker.protocol.requests import MAX_MESSAGE_BYTES
from poker.web.framing import PING, PONG_HEAD, read_text, text_frame
from poker.web.reader import Reader

MAX_BACKLOG_BYTES: Final = 256 * 1024
STALL_S: Final = 10.0  # with a backlog, and no byte of it taken
LINGER_S: Final = 1.0
# Pings and the pieces of a fragmented message: a connection's own limit sees none of these.
SPARE_FRAMES_PER_SECOND: Final = 100


class WebSocket:
    """A `Link`. While the kernel has room, `send` writes at once and wakes no task."""

    backlogs: ClassVar[int] = 0  # sockets that have one; while none has, nobody need look for them

    __slots__ = (
        "_at_once",
        "_backlog",
        "_frames",
        "_parent",
        "_parts",
        "_pinged",
        "_quiet",
        "_reader",
        "_ready",
        "_socket",
        "_spare",
        "_supervisor",
        "close_code",
    )

    def __init__(
        self,
        accepted: socket.socket,
        early: bytes,
        reader: Reader,
        supervisor: Supervisor,
        parent: Actor | None = None,
    ) -> None:
        self.close_code: int | None = None
        self._socket, self._reader = accepted, reader
        self._at_once: Callable[[bytes], bool] | None = None
        self._supervisor, self._parent = supervisor, parent  # of the task that drains a backlog
        self._frames: FrameProtocol | None = None  # until a frame needs it, and then for good
        self._backlog: bytearray | None = None
        self._ready: list[bytes] = []
        self._parts = b""
        self._quiet = False
        self._pinged = 0  # and not yet answered
        self._spare: TokenBucket | None = None
        if early:
            self._read(early)

    @property
    def backlog_bytes(self) -> int:
        return len(self._backlog or b"")

    async def receive(self, at_once: Callable[[bytes], bool] | None = None) -> bytes | None:
        if self._ready or self.close_code:
            await trio.lowlevel.checkpoint()
        while not self._ready and not self.close_code:
            self._at_once = at_once
            await self._reader.wait(self._socket, self._take_input)
        return self._ready.pop(0) if self._ready else None

    def send(self, batch: Sequence[bytes]) -> None:
        data = b"".join(map(text_frame, batch))
        if self._backlog is None and not self.close_code:
            self._quiet = False
            try:
                data = data[self._socket.send(data) :]
            except OSError:
                return self._write(data)  # meets it again, and knows what to do
        if data:
            self._write(data)

    def ping_if_quiet(self) -> None:
        """Ping, if nothing has been written since this was last called."""
        if self._quiet:
            self._write(PING)
            self._pinged += 1
        else:
            self._quiet = True

    def close(self, code: int, reason: str) -> None:
        self._ready.clear()
        self._say_goodbye(code, reason)

    async def finish(self) -> None:
        """Close with unread input, and the kernel's reset may overtake our last words."""
        with trio.move_on_after(LINGER_S), suppress(OSError, trio.ClosedResourceError):
            self._socket.shutdown(socket.SHUT_WR)
            for _ in range(64):
                await trio.lowlevel.wait_readable(self._socket)
                if not self._socket.recv(65536):
                    break

    def _take_input(self) -> bool:
        """Runs in the reader's task, and only while `receive` waits. True for a table's input."""
        try:
            data = self._socket.recv(8192)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self._end(CloseReason.ABNORMAL_CLOSURE)
            return False
        self._read(data)
        ready = self._ready
        # Several at once wait for the task, which gives others a turn between them.
        if len(ready) == 1 and self._at_once and self._at_once(ready[0]):
            self._ready = []
            return True
        if ready:
            self._reader.wake(self._socket)
        return False

    def _read(self, data: bytes) -> None:
        while self._frames is None:
            if whole := read_text(data):
                text, data = whole
                self._ready.append(text)
            elif self._pinged and data.startswith(PONG_HEAD) and len(data) >= 6:
                self._pinged -= 1
                data = data[6:]  # or every idle socket would keep a parser
            else:
                break
            if not data:
                return None
        frames = self._frames = self._frames or FrameProtocol(client=False, extensions=[])
        frames.receive_bytes(data)
        try:
            for frame in frames.received_frames():
                if self.close_code:
                    return None
                payload = frame.payload
                if isinstance(payload, tuple):
                    return self._say_goodbye(CloseReason.NORMAL_CLOSURE, "")
                if frame.opcode is Opcode.PING and isinstance(payload, bytes | bytearray):
                    self._write(frames.pong(payload))
                if not frame.opcode.iscontrol():
                    # A binary message is measured, but is never JSON.
                    self._parts += (
                        payload.encode() if isinstance(payload, str) else bytes(len(payload))
                    )
                    if len(self._parts) > MAX_MESSAGE_BYTES:
                        limit = f"a message can be at most {MAX_MESSAGE_BYTES} bytes"
                        return self._say_goodbye(CloseReason.MESSAGE_TOO_BIG, limit)
                if frame.message_finished and not frame.opcode.iscontrol():
                    self._ready.append(self._parts)
                    self._parts = b""
                elif frame.frame_finished:
                    self._count_spare_frame()
        except ParseFailed as error:
            self._say_goodbye(error.code, "not a valid WebSocket frame")

    def _count_spare_frame(self) -> None:
        self._spare = self._spare or TokenBucket(SPARE_FRAMES_PER_SECOND, SPARE_FRAMES_PER_SECOND)
        if not self._spare.spend():
            self.close(FLOODING, "too many frames")

    def _write(self, data: bytes | bytearray) -> None:
        if self.close_code:
            return
        self._quiet = False
        if self._backlog is None:
            sent = self._push(data)
            if sent < len(data) and not self.close_code:
                self._backlog = bytearray(data[sent:])
                self._supervisor.spawn(self._drain, parent=self._parent)
        elif len(self._backlog) + len(data) > MAX_BACKLOG_BYTES:
            self._end(TOO_SLOW)
        else:
            self._backlog += data

    def _push(self, data: bytes | bytearray) -> int:
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self._end(CloseReason.ABNORMAL_CLOSURE)
            return 0

    async def _drain(self) -> None:
        WebSocket.backlogs += 1
        try:
            while self._backlog:
                with trio.move_on_after(STALL_S) as waiting:
                    await trio.lowlevel.wait_writable(self._socket)
                if waiting.cancelled_caught:
                    self._end(TOO_SLOW)
                elif backlog := self._backlog:
                    del backlog[: self._push(backlog)]
        except trio.ClosedResourceError:
            pass
        finally:
            WebSocket.backlogs -= 1
        self._backlog = None

    def _say_goodbye(self, code: int, reason: str) -> None:
        if self._backlog is None and not self.close_code:
            self._push(FrameProtocol(client=False, extensions=[]).close(code, reason))
        self._end(code)

    def _end(self, code: int) -> None:
        if not self.close_code:
            self.close_code, self._backlog, self._at_once = code, None, None
            self._reader.wake(self._socket)
            trio.lowlevel.notify_closing(self._socket)
