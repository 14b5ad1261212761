"""Spreads a burst of work over passes of the event loop, so that the tables run in between.

Trio runs every task that is ready before it looks at the sockets again. Five hundred requests that
arrive together would all be served before one player's move.
"""

import trio


class Turns:
    """Lets about `per_pass` tasks go on in each pass of the loop, first come first served."""

    def __init__(self, per_pass: int) -> None:
        self._per_pass = per_pass
        self._left = per_pass
        self._waiting = trio.lowlevel.ParkingLot()
        self._leader: trio.lowlevel.Task | None = None  # sits out one pass, and wakes the others

    async def take(self) -> None:
        """While turns are left this returns at once, and is no checkpoint."""
        if self._left:
            self._left -= 1
            return
        task = trio.lowlevel.current_task()
        if self._leader is None:
            self._leader = task
            await trio.lowlevel.cancel_shielded_checkpoint()
        else:
            await self._waiting.park()
        if self._leader is task:
            woken = self._waiting.unpark(count=self._per_pass)
            self._left = max(self._per_pass - len(woken) - 1, 0)
            self._leader = woken[-1] if woken else None
