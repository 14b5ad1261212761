"""A party at one of our tables: it opens a table, fills it, and at the end checks the record."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, ClassVar, Final, Generic, TypeVar

import trio

from poker.engine.values import RoundId
from poker.load.account import GUEST_NAME, Account
from poker.load.client import Client
from poker.load.party import Party, WorkerContext
from poker.load.plan import Stopped

AnyClient = TypeVar("AnyClient", bound=Client)

_BOARDS_CHECKED_EVERY: Final = 20  # tables


class TableParty(Party, Generic[AnyClient]):
    rounds_word: ClassVar[str]  # in the record's route and its reply

    def __init__(self, context: WorkerContext, number: int) -> None:
        super().__init__(context, number)
        plan = context.plan
        places = [*range(plan.seats), *[None] * (0 if number else plan.spectators)]
        self._viewers = [self._player(n, seat) for n, seat in enumerate(places)]
        slow = [self._player(len(places), None, True)] if plan.has_slow_reader(number) else []
        self._players = self._viewers + slow
        self._host = self._players[0]
        self._code = ""
        self._tasks: trio.Nursery | None = None
        self._tasks_ended = trio.Event()
        self._playing = False

    @abstractmethod
    def _client(self, account: Account, seat: int | None, slow: bool) -> AnyClient: ...

    @abstractmethod
    def _rules(self) -> Mapping[str, object]: ...

    @abstractmethod
    def _start_checking(self) -> None:
        """Have every player check what the new table sends."""

    @abstractmethod
    def _stop_checking(self) -> None: ...

    @abstractmethod
    def _seen_to_end(self) -> tuple[int, Collection[RoundId]]:
        """How many rounds at this table, and the ids of the latest."""

    def _check_listed(self, rounds: list[Any]) -> None:
        """Compare the record's summaries with what was seen."""

    async def sit_down(self) -> None:
        await self.take_seats()
        self.start()

    async def take_seats(self) -> None:
        context, host = self.context, self._host
        settings = {**self._rules(), "seats": context.plan.seats, "ranked": context.plan.ranked}
        self._playing = False
        with self._patience(host):
            created = await host.ask_until_accepted({"type": "table:create"} | settings)
        self._code = created.code or ""
        self._start_checking()
        self._tasks, self._tasks_ended = await context.nursery.start(self._hold_tasks), trio.Event()
        for player in self._players:
            self._tasks.start_soon(player.stay_joined, self._code, self._resume)
            with self._patience(player):
                await player.present.wait()
            if player is host:  # so that everyone is dealt into the first hand
                await host.ask({"type": "table:pause", "paused": True})

    def start(self) -> None:
        self._playing = True
        self._host.unpause()

    def versions(self) -> list[int]:
        return [player.version for player in self._viewers]

    def drop_sockets(self) -> None:
        for player in self._players:
            player.drop()

    async def reconnected(self) -> None:
        for player in self._viewers:
            await player.present.wait()

    async def between_decisions(self) -> None:
        most = self.context.plan.hands_per_table
        if most and self._seen_to_end()[0] >= most and not self._unseen and not self._hurried:
            await self.change_table()

    async def check_record(self) -> None:
        """Every hand that was seen to end must be in the table's history."""
        missing = set(self._seen_to_end()[1])
        with trio.move_on_after(self.context.plan.patience_s):
            while missing:
                try:
                    listed = await self._host.account.get(
                        f"/tables/{self._code}/{self.rounds_word}"
                    )
                except OSError:
                    listed = {self.rounds_word: [], "statsPaused": True}
                missing -= {hand["id"] for hand in listed[self.rounds_word]}
                self._check_listed(listed[self.rounds_word])
                if not missing or not listed["statsPaused"]:
                    break
                await trio.sleep(0.5)
        for hand_id in missing:
            self.context.meter.fault(
                "lost_hands", f"Table {self._code}: hand {hand_id} is not in the record."
            )
        if self.context.plan.ranked and not self.number % _BOARDS_CHECKED_EVERY:
            await self._check_board()

    async def _check_board(self) -> None:
        """The host was dealt into every hand, so the leaderboard must count them all."""
        seen, ranked = self._seen_to_end()[0], 0
        query = f"metric={self.rounds_word}"
        if rules := self.context.plan.rules:
            query += f"&game={rules.game}"
        with trio.move_on_after(self.context.plan.patience_s):
            while ranked < seen:
                with suppress(OSError):
                    board = await self._host.account.get(f"/leaderboard?{query}")
                    ranked = (board["you"] or {}).get("value") or 0
                await trio.sleep(0.25 if ranked < seen else 0)
        if ranked < seen:
            self.context.meter.error(
                f"Table {self._code}: the leaderboard has {ranked} of {seen} {self.rounds_word}."
            )

    async def leave(self) -> None:
        self._stop_checking()  # chips are about to leave the table
        self.forget_decisions()
        for player in self._players:
            if player.seat is not None:
                await player.ask({"type": "table:leave"})
        if self._tasks:
            self._tasks.cancel_scope.cancel()
            await self._tasks_ended.wait()

    async def _hold_tasks(self, task_status: trio.TaskStatus[trio.Nursery]) -> None:
        async with trio.open_nursery() as nursery:
            task_status.started(nursery)
            await trio.sleep_forever()
        self._tasks_ended.set()

    @contextmanager
    def _patience(self, player: Client) -> Iterator[None]:
        plan = self.context.plan
        with trio.move_on_after(plan.patience_s * (4 if plan.tolerate_faults else 1)) as waiting:
            yield
        if waiting.cancelled_caught:
            raise Stopped(
                f"{self.origin} would not seat table {self.number + 1:,}: {player.trouble}. "
                "If it has stopped accepting connections, raise its open-file limit."
            )

    def _player(self, place: int, seat: int | None, slow: bool = False) -> AnyClient:
        plan, name = self.context.plan, GUEST_NAME.format(f"{self.number}-{place}")
        account = Account(self.context.http, self.origin, name, plan.join_code, plan.ranked)
        return self._client(account, seat, slow)

    def _resume(self) -> None:
        if self._playing and self._host.paused:
            self._host.paused = False
            self._host.unpause()
