"""A built-in bot at a table. It joins, listens and asks exactly as a browser does."""

from collections.abc import Sequence
from functools import partial
from typing import Final

import trio

from poker.actors.house import House
from poker.actors.mailbox import Closed, Mailbox
from poker.actors.supervisor import Actor, Supervisor
from poker.actors.visit import Address, Visit
from poker.bots.seat import decide
from poker.engine.table.commands import Move
from poker.engine.table.room import Person, Seat
from poker.protocol.mirror import Mirror, decode

CAPACITY: Final = 256
PAUSE_S: Final = (0.7, 2.0)  # a human moment


class FellBehind(Exception):
    pass


class _Ear:
    """The bot's outbox for one visit."""

    def __init__(self, mailbox: Mailbox[tuple["_Ear", Sequence[bytes]]]) -> None:
        self._mailbox = mailbox
        self.overflowed = False

    def send(self, batch: Sequence[bytes]) -> None:
        self.overflowed = self.overflowed or not self._mailbox.offer((self, batch))

    def close(self, code: int, reason: str) -> None:
        self.send(())
        self.overflowed = True


class BotSeat(Actor):
    kind = "bot"
    mailbox: Mailbox[tuple[_Ear, Sequence[bytes]]]

    def __init__(self, seat: Seat, address: Address, house: House, supervisor: Supervisor) -> None:
        assert seat.bot is not None
        self.name, self.parent = f"bot:{address.code}:{seat.sitting}", f"table:{address.code}"
        self.mailbox = Mailbox(CAPACITY)
        self._bot = seat.bot
        self._who = Person(seat.user_id, seat.name)
        self._address = address
        self._house = house
        self._supervisor = supervisor

    async def run(self) -> None:
        ear, mirror = _Ear(self.mailbox), Mirror()
        visit = Visit(self._address, self._who, ear, self._supervisor)
        try:
            await visit.begin(request_id=0)
            while True:
                heard_by, batch = await self.mailbox.receive()
                if ear.overflowed:
                    raise FellBehind  # and a restart joins again
                if heard_by is ear:
                    for message in batch:
                        mirror.feed(decode(message))
                if mirror.prompt and not len(self.mailbox):
                    await visit.ask(await self._think(mirror))
                    mirror.prompt = None
        except Closed:
            return
        finally:
            visit.end()

    async def _think(self, mirror: Mirror) -> Move:
        prompt, noise = mirror.prompt, self._house.noise(8)
        assert prompt is not None
        pause_s = PAUSE_S[0] + (PAUSE_S[1] - PAUSE_S[0]) * noise[0] / 255
        ready_at = trio.current_time() + (pause_s if self._house.pacing.matched_bets_ms else 0)
        job = partial(decide, self._bot, mirror, int.from_bytes(noise[1:]))
        action, to = await self._house.think(job)
        self.mailbox.done()
        await trio.sleep_until(ready_at)
        return Move(0, prompt.hand_id, prompt.turn, action, to)
