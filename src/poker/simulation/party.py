"""A few people who play together, and keep coming back to their table whatever happens to it."""

from itertools import count
from random import Random

import msgspec
import trio
from msgspec.structs import replace

from poker.engine.table import commands
from poker.engine.table.commands import Request
from poker.engine.table.room import Person
from poker.engine.values import TableCode
from poker.protocol import messages
from poker.protocol.events import Tagged
from poker.protocol.requests import CreateTable, encode_request
from poker.protocol.views import TableView, You
from poker.simulation.games import requests_for
from poker.simulation.link import Link
from poker.simulation.log import Log
from poker.simulation.process import Machine
from poker.simulation.record_checker import RecordChecker


class Party:
    def __init__(
        self, name: str, rng: Random, log: Log, checker: RecordChecker, machine: Machine
    ) -> None:
        self.rng, self.log, self.checker, self.machine = rng, log, checker, machine
        self.requests = requests_for(machine.game, rng)
        self.code: TableCode | None = None
        self.calm = False  # they want only to play
        self.away = False
        self.replaced: list[str] = []  # people who were removed
        self.tightness = rng.choice([0.1, 0.6, 0.8, 0.8])
        self.user_ids = (f"{name}{number}" for number in count(1))
        size = rng.choice([2] * 12 + [3] * 5 + [4, 6, 9])
        self.clients = [Client(self, next(self.user_ids)) for _ in range(size)]
        self._size = size
        if rng.random() < 0.2:  # a spectator, or someone's second tab
            user_id = rng.choice([next(self.user_ids), self.clients[0].user_id])
            self.clients.append(Client(self, user_id, plays=False))

    def new_table(self) -> CreateTable:
        return CreateTable(0, self.requests.rules(self._size))

    def go_away(self) -> None:
        self.away = True
        for client in self.clients:
            client.hang_up()

    def recall(self) -> None:
        """A table that went back may have undone a removal, and be waiting for that person."""
        room = self.checker.books[self.code].room if self.code else None
        for user_id in dict.fromkeys(self.replaced):
            missed = room and (room.host == user_id or room.seat_of(user_id))
            if room and missed and user_id not in room.removed:
                self.replaced.remove(user_id)
                self.clients.append(Client(self, user_id))

    async def run(self) -> None:
        while True:
            await trio.sleep(self.rng.uniform(1, 8 if self.machine.pacing.beats else 2))
            if self.calm:
                self.recall()
            for client in self.clients if not self.away else ():
                client.tend()
            if not self.calm and self.rng.random() < 0.5:
                self.rng.choice(self.clients).ask_anything()


class Client:
    """It has no task: it answers inside `Link.send`, and its link holds the answer until due."""

    def __init__(self, party: Party, user_id: str, *, plays: bool = True) -> None:
        self.user_id = user_id
        self.link: Link | None = None
        self.silent = False  # it has vanished, and the server has yet to notice
        self.lag_s = 0.0
        self.repeats = False
        self._party, self._rng, self._requests = party, party.rng, party.requests
        self._plays = plays
        self._joined = False
        self._ids = count(1)
        self._versions: dict[TableCode, int] = {}

    def ask(self, request: Request, delay_s: float = 0) -> None:
        if self.link and not self.silent:
            request = replace(request, id=next(self._ids))
            for _ in range(1 + self.repeats):
                self.link.post(encode_request(request), request.id, request, delay_s + self.lag_s)

    def lie(self) -> None:
        if self.link and self.link.mirror.public:
            request_id = next(self._ids)
            text = msgspec.json.encode(self._requests.lie(self.link.mirror) | {"id": request_id})
            self.link.post(text, request_id, None, 0)
            self.link.post(text[: self._rng.randrange(len(text))], None, None, 0)

    def ask_anything(self) -> None:
        if self.link and self.link.mirror.public:
            self.ask(self._requests.anything(self.link.mirror))

    def hang_up(self) -> None:
        if self.link:
            self.link.close(1001, "")

    def tend(self) -> None:
        """Do the next thing that stands between this person and a hand."""
        party, link = self._party, self.link
        if link is None or not link.open:
            if party.machine.tree is None or self.silent:
                return
            link = self.link = Link(
                self.user_id, party.machine.game.mirror(), party.log, party.checker, self._versions
            )
            link.listener, self._joined = self._hear, False
            if self.user_id not in self._requests.user_ids:
                self._requests.user_ids.append(self.user_id)
            name = self._rng.choice([self.user_id.title()] * 4 + ["Sam"])
            party.machine.connect(link, Person(self.user_id, name))
        link.check_answers()
        if not link.busy and (step := self._next_step(link)):
            self.ask(step)

    def _next_step(self, link: Link) -> Request | None:
        party, table, you = self._party, link.mirror.public, link.mirror.you
        if party.code is None:
            return party.new_table() if self is party.clients[0] else None
        if not (self._joined and table and you and table.code == party.code):
            return commands.Join(0, party.code)
        if table.room.ended and table.room.rules.sit_and_go:
            party.log.counts["sit-and-go won"] += 1
            party.code = None
        elif step := self._as_host(table, you) or self._as_player(table, you):
            return step
        elif link.mirror.prompt and party.calm:
            return self._requests.move(link.mirror, party.tightness)
        return None

    def _as_host(self, table: TableView, you: You) -> Request | None:
        room = table.room
        if self.user_id != room.host or room.frozen or room.held:
            return None
        if room.paused:
            return commands.Pause(0, False)
        if room.ended:
            return commands.LastRound(0, False)
        if you.petitions:
            return commands.Approve(0, you.petitions[0].user_id, self._rng.random() < 0.8)
        if room.rules.sit_and_go and not _has_started(table) and len(table.seats) > 1:
            return commands.StartTournament(0)
        return None

    def _as_player(self, table: TableView, you: You) -> Request | None:
        rules, rng = table.room.rules, self._rng
        seats = {seat.seat: seat for seat in table.seats}
        seat = None if you.seat is None else seats.get(you.seat)
        if not self._plays or any(asked.user_id == self.user_id for asked in you.petitions):
            return None
        if seat is None:
            free = [index for index in range(rules.seats) if index not in seats]
            buy_in = rng.randint(rules.min_buy_in, rules.max_buy_in) or None
            if (back := you.returning) and self._party.machine.clock.now_ts() < back.until_ts:
                buy_in = max(buy_in or 0, back.stack)
            return (
                commands.Sit(0, rng.choice(free), buy_in)
                if free and not _has_started(table)
                else None
            )
        if self._requests.is_out_of_chips(seat, rules) and not rules.sit_and_go and not you.rebuy:
            return commands.Rebuy(0, rng.randint(rules.min_buy_in, rules.max_buy_in), up_to=True)
        return self._requests.ready(True) if seat.sitting_out else None

    def _hear(self, message: Tagged, request: Request | None) -> None:
        assert self.link is not None
        rng, mirror = self._rng, self.link.mirror
        match message:
            case _ if message is mirror.prompt and self._plays:
                roll = rng.random()
                delay_s = 0 if roll < 0.7 else 0.5 * roll if roll < 0.997 else rng.uniform(9, 18)
                self.ask(self._requests.move(mirror, self._party.tightness), delay_s)
            case messages.Ack():
                self._acknowledged(message, request)
            case messages.TableError() if message.error.code == "removed":
                self._joined = False
            case _ if mirror.public and (reaction := self._requests.reaction(message, mirror)):
                self.ask(*reaction)

    def _acknowledged(self, ack: messages.Ack, request: Request | None) -> None:
        party = self._party
        if ack.ok and request:
            party.log.counts[f"accepted {request.__struct_config__.tag}"] += 1
        if ack.code:
            party.code = party.code or ack.code
        elif isinstance(request, commands.Join | commands.Leave) and ack.ok:
            self._joined = isinstance(request, commands.Join)
        elif ack.error and ack.error.code == "not_at_table":
            self._joined = False
        elif ack.error and ack.error.code == "removed":  # so someone else takes their place
            self.hang_up()
            party.replaced.append(self.user_id)
            self.user_id = next(party.user_ids)
        elif (
            ack.error and ack.error.code == "internal" and isinstance(request, commands.TurnRequest)
        ):
            self.ask(request)


def _has_started(table: TableView) -> bool:
    """Of a sit-and-go."""
    return getattr(table.room, "level", None) is not None
