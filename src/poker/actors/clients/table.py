"""One client's stay at one table: a socket's, or a bot's."""

from itertools import count
from typing import Final

import trio
from msgspec import Struct

from poker.actors.redactor import Attach, MovedOn, Outbox, RedactorMessage
from poker.actors.runtime.mailbox import Closed, Mailbox
from poker.actors.table import Asked, Gone, TableMessage
from poker.engine.table.commands import Debit, Join, Leave, Rename, TableRequest
from poker.engine.table.room import Person
from poker.engine.values import TableCode

_viewer_ids: Final = count()


class TableRef(Struct, frozen=True):
    """All that anyone outside is given of a table."""

    code: TableCode
    game: str
    table: Mailbox[TableMessage]
    redactor: Mailbox[RedactorMessage]
    wallet: bool = False  # a seat or a rebuy has to be paid for first


class TableClient:
    """`join` and `ask` raise `Closed` if the table has stopped. Answers come by the outbox."""

    __slots__ = ("_viewer", "_who", "ended", "ref")

    def __init__(self, ref: TableRef, who: Person) -> None:
        self.ref = ref
        self.ended = False
        self._who = who
        self._viewer = next(_viewer_ids)

    async def join(self, request_id: int, outbox: Outbox) -> None:
        if self.ref.table.closed:
            raise Closed
        # The outbox goes straight to the redactor, ahead of the table's word to admit it.
        await self.ref.redactor.send(Attach(self._viewer, self._who.id, outbox))
        await self.ask(Join(request_id, self.ref.code))

    async def ask(self, request: TableRequest, debit: Debit | None = None) -> None:
        asked = Asked(self._viewer, self._who, request, trio.current_time(), debit)
        await self.ref.table.send(asked)

    def offer(self, request: TableRequest) -> bool:
        """As `ask`, but False where that would wait or raise."""
        table = self.ref.table
        return table.offer(Asked(self._viewer, self._who, request, table.now()))

    async def leave(self, request: Leave, patience_s: float) -> bool:
        """False if the table refuses. One that is slow to answer is taken to agree."""
        answer, taken = trio.open_memory_channel[bool](1)
        asked = Asked(self._viewer, self._who, request, trio.current_time(), taken=answer)
        await self.ref.table.send(asked)
        with trio.move_on_after(patience_s):
            return await taken.receive()
        return True

    def rename(self, who: Person) -> None:
        self._who = who
        if not self.ended:
            self.ref.table.post(Rename(who))

    def end(self) -> None:
        """Answers that are owed still arrive, and so does the news until then."""
        if not self.ended:
            self.ended = True
            self.ref.table.post(Gone(self._viewer))

    async def move_on(self) -> None:
        """End, and wait until no more news can come. The outbox is then free for another table."""
        done = trio.Event()
        self.ref.redactor.post(MovedOn(self._viewer, done))
        self.end()
        if not self.ref.redactor.closed:
            await done.wait()
