"""Epoch milliseconds that run on Trio's clock, so that a mock clock moves them too."""

import time
from typing import Final

import trio

from poker.engine.values import Millis

STALL_S: Final = 2.0  # anything later than this was held up by the whole process standing still


class PlainClock(trio.abc.Clock):
    """For `trio.run`. Trio's own adds an offset in Python, and every move reads it often."""

    current_time = staticmethod(time.perf_counter)

    def start_clock(self) -> None:
        pass

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return deadline - time.perf_counter()


class Clock:
    """Only the `clock` actor calls `step` and `tick`."""

    stepped_ms: Millis = 0  # in all. Whoever holds a deadline moves it as this moves.
    _tick_due_at = float("inf")
    _stalled_at = float("-inf")

    def __init__(self, now_ts: Millis | None = None) -> None:
        now_s = time.time() if now_ts is None else now_ts / 1000
        self.trio_now = trio.lowlevel.current_clock().current_time  # cheaper than Trio's own
        self._offset_s = now_s - self.trio_now()

    def now_ts(self) -> Millis:
        return int((self.trio_now() + self._offset_s) * 1000) + self.stepped_ms

    def trio_time(self, ts: Millis) -> float:
        """A Trio deadline by which `now_ts()` has reached `ts`."""
        return (ts - self.stepped_ms + 0.01) / 1000 - self._offset_s

    def stalled_since(self, moment: float) -> bool:
        """Whether the process has stood still at some point after this time on Trio's clock."""
        return self._stalled_at > moment or trio.current_time() > self._tick_due_at + STALL_S

    def step(self, by_ms: Millis) -> None:
        self.stepped_ms += by_ms

    def tick(self, next_in_s: float, *, slept: bool = False) -> None:
        now = trio.current_time()
        if slept or now > self._tick_due_at + STALL_S:
            self._stalled_at = now
        self._tick_due_at = now + next_in_s
