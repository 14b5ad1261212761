"""Remembers that a server is down, so that callers hear so at once instead of each timing out."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from poker.store.transaction import Unavailable

RETRY_AFTER_S = 0.25


class Breaker:
    """While tripped, one caller at a time may try the server. Safe to use from any thread."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._retry_at = 0.0
        self._probe = threading.Lock()

    def trip(self, problem: str) -> None:
        self._retry_at = time.monotonic() + RETRY_AFTER_S
        self.problem = problem

    def check(self) -> None:
        """Raise `Unavailable` unless an attempt is worth making now."""
        problem = self.problem
        if problem and (self._probe.locked() or time.monotonic() < self._retry_at):
            raise Unavailable(problem)

    @contextmanager
    def attempt(self, tripped_by: tuple[type[Exception], ...]) -> Iterator[None]:
        self.check()
        problem = self.problem
        if problem and not self._probe.acquire(blocking=False):
            raise Unavailable(problem)
        answered = True  # any other error, too, is an answer from a living server
        try:
            yield
        except tripped_by as error:
            answered = False
            self.trip(str(error))
            raise Unavailable(str(error)) from None
        finally:
            if problem:
                if answered:
                    self.problem = None
                self._probe.release()
