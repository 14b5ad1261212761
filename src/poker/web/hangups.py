"""Lets a long read stop once nobody waits for it. A request that may write runs to its end."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Final

import trio

_watched: Final[ContextVar[tuple[socket.socket, trio.CancelScope] | None]] = ContextVar(
    "watched", default=None
)


@contextmanager
def abandonable(accepted: socket.socket) -> Iterator[None]:
    """Raises `ConnectionAbortedError` if `stop_if_hung_up` ends the block."""
    with trio.CancelScope() as scope:
        token = _watched.set((accepted, scope))
        try:
            yield
        finally:
            _watched.reset(token)
    if scope.cancelled_caught:
        raise ConnectionAbortedError


async def stop_if_hung_up() -> None:
    if (watched := _watched.get()) and _has_hung_up(watched[0]):
        watched[1].cancel()
        await trio.lowlevel.checkpoint()


def _has_hung_up(accepted: socket.socket) -> bool:
    try:
        return not accepted.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
