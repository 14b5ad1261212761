"""Lets requests that come together share one trip to the database.

The trip to a thread and the commit cost far more than a row does. Someone who asks alone waits for
nobody; once requests overlap, each batch stays open for a moment.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Final, Generic, TypeVar

import trio

from poker.store.transaction import Rejected, Unavailable

Question = TypeVar("Question")
Answer = TypeVar("Answer")

LINGER_S: Final = 0.01
MOST: Final = 16  # in a batch, since all of them go on in the same pass of the event loop


class _Batch(Generic[Question, Answer]):
    def __init__(self, first: Question) -> None:
        self.questions = [first]
        self.lingering = trio.CancelScope()
        self.over = trio.Event()
        self.result: Sequence[Answer] | Unavailable | None = None


class Batches(Generic[Question, Answer]):
    """`answer_all` gives an answer for each question, in order, and must be safe to repeat.

    It runs in the task of whoever asked first. If that task is cancelled, the others ask again.
    """

    def __init__(self, answer_all: Callable[[list[Question]], Awaitable[Sequence[Answer]]]) -> None:
        self._answer_all = answer_all
        self._open: _Batch[Question, Answer] | None = None
        self._under_way = 0
        self._last_was_shared = False

    async def ask(self, question: Question) -> Answer:
        """Raises what `answer_all` does. A question that is `Rejected` fails nobody else's."""
        while batch := self._open:
            place = len(batch.questions)
            batch.questions.append(question)
            if len(batch.questions) == MOST:
                self._open = None
                batch.lingering.cancel()
            await batch.over.wait()
            if isinstance(batch.result, Unavailable):
                raise Unavailable(*batch.result.args)
            if batch.result is not None:
                return batch.result[place]
        own: _Batch[Question, Answer] = _Batch(question)
        try:
            return await self._lead(own)
        except Rejected:
            if len(own.questions) == 1:
                raise
        return (await self._answer_all([question]))[0]

    async def _lead(self, batch: _Batch[Question, Answer]) -> Answer:
        self._under_way += 1
        try:
            if self._under_way > 1 or self._last_was_shared:
                await self._linger(batch)
            batch.result = await self._answer_all(batch.questions)
            return batch.result[0]
        except Unavailable as error:
            batch.result = Unavailable(*error.args)  # with no traceback, which would make a cycle
            raise
        finally:
            self._under_way -= 1
            batch.over.set()

    async def _linger(self, batch: _Batch[Question, Answer]) -> None:
        self._open = batch
        try:
            with batch.lingering:
                await trio.sleep(LINGER_S)
        finally:
            if self._open is batch:
                self._open = None
        self._last_was_shared = len(batch.questions) > 1
