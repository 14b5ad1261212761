"""Plays a match on real table and redactor actors, with no sockets, storage or waiting.

The actors run on a mock clock that moves one tick whenever all of them are idle. Between ticks,
the bots answer their prompts table by table. So no bot is ever timed out, however many tables it
plays, and bots are asked in the same order on every run, whatever Trio's scheduler chooses.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from random import Random
from typing import Any, Final, Literal

import trio
from trio.testing import wait_all_tasks_blocked

from poker.actors.clients.table import TableClient, TableRef
from poker.actors.redactor import Redactor
from poker.actors.runtime import Runtime
from poker.actors.runtime.clock import Clock
from poker.actors.runtime.mailbox import Mailbox
from poker.actors.runtime.supervisor import Supervisor
from poker.actors.table import TableActor
from poker.bots.arena.direct import as_section
from poker.bots.arena.headless_game import ForBots, MatchPoker
from poker.bots.arena.match import Asker, Match, MatchStopped, Teller, hand_id
from poker.bots.referee import ENDS_THE_MATCH
from poker.bots.seat import result_of, view_of
from poker.bots.stepping import BIG_BLIND, SMALL_BLIND
from poker.engine.phh_write import write_hand
from poker.engine.poker import dealer
from poker.engine.poker.commands import PlayerAction
from poker.engine.poker.entries import HandEnded
from poker.engine.poker.room import PokerRoom, PokerRules
from poker.engine.table import commands
from poker.engine.table.driver import Driver
from poker.engine.table.room import Person
from poker.engine.table.rules import Pacing
from poker.engine.table.seal import Seal
from poker.engine.values import Chips, TableCode
from poker.protocol import messages
from poker.protocol.games.poker.messages import Prompt, Result
from poker.protocol.games.poker.mirror import PokerMirror, decode
from poker.protocol.games.poker.redact import visible_cards
from poker.protocol.games.poker.views import PokerYou
from poker.store.records import Record, Saved

_GAME: Final = MatchPoker()
_PROJECTION: Final = ForBots()
_TICK_MS: Final = 10
# A tick or two in which everyone sits down, or is told of the result.
_PACING: Final = Pacing(2 * _TICK_MS, 2 * _TICK_MS, beats=False)
_MOST_SILENT_TICKS: Final = 100


def play_hands(
    match: Match, ask: Asker, on_hand: Callable[[], None], tell: Teller | None = None
) -> Iterator[tuple[list[Chips], str]]:
    """For each hand, table by table: what each player won, and its PHH if the match is recorded."""
    clock = _Ticks()
    try:
        tables = trio.run(_play, match, ask, on_hand, tell, clock, clock=clock)
    except* ENDS_THE_MATCH as stopped:
        raise stopped.exceptions[0] from None
    for table in tables:
        yield from table.results


async def _play(
    match: Match, ask: Asker, on_hand: Callable[[], None], tell: Teller | None, clock: "_Ticks"
) -> list["_Table"]:
    async with trio.open_nursery() as nursery:
        supervisor = Supervisor(nursery)
        tables = [_Table(match, numbers, supervisor) for numbers in match.split(match.tables)]
        for table in tables:
            await table.seat_everyone()
        playing = tables
        while playing:
            await wait_all_tasks_blocked()
            if supervisor.crashes:
                crash = supervisor.incidents[-1]
                raise MatchStopped(f"{crash.name} crashed: {crash.error} at {crash.place}.")
            for table in playing:
                await table.respond(ask, on_hand, tell)
            playing = [table for table in playing if not table.finished]
            clock.now_ms += _TICK_MS
        nursery.cancel_scope.cancel()
    return tables


class _Ticks(trio.abc.Clock):
    """Moves only by hand. Trio's own mock clock would read the real one each time it is asked."""

    now_ms = 0

    def start_clock(self) -> None:
        pass

    def current_time(self) -> float:
        return self.now_ms / 1000

    def deadline_to_sleep_time(self, deadline: float) -> float:
        return 0 if deadline <= self.current_time() else math.inf


@dataclass(frozen=True, kw_only=True)
class _SeededRuntime(Runtime):
    """Deals decks that follow from the match's seed and each hand's number in the match."""

    first_hand: int
    hands_per_deck: int

    def new_seal(self, game: Driver[Any], number: int) -> Seal:
        number = self.first_hand + number - 1
        nonce = sha256(self.deck_key + b"%d" % (number // self.hands_per_deck)).digest()
        return game.seal(self.deck_key, nonce, hand_id(number))


class _LastHand:
    """Stands in for the journal: a match's tables are not stored."""

    last_hand: HandEnded | None = None

    def record(self, record: Record) -> None:
        for entry in record.entries:
            if isinstance(entry, HandEnded):
                self.last_hand = entry

    def fate_of(self, code: TableCode) -> Literal["stored"]:
        return "stored"


class _Player:
    """One seat's outbox, and what only that seat has been told."""

    def __init__(self, seat: int, name: str, ref: TableRef) -> None:
        self.who = Person(f"player{seat}", name)
        self.client = TableClient(ref, self.who)
        self.you: PokerYou | None = None
        self.prompt: Prompt | None = None
        self.unread: list[bytes] = []

    def send(self, batch: Sequence[bytes]) -> None:
        self.unread += batch

    def close(self, code: int, reason: str) -> None:
        pass  # its silence is noticed


class _Table:
    def __init__(self, match: Match, numbers: range, supervisor: Supervisor) -> None:
        self.results: list[tuple[list[Chips], str]] = []
        self._match, self._numbers, self._supervisor = match, numbers, supervisor
        self._stack = match.stack_bb * BIG_BLIND
        self._rng = Random()
        self._silent_ticks = 0
        self._mirror = PokerMirror()
        self._as_paid = self._mirror.public  # before the stacks were put back
        runtime = _SeededRuntime(
            sha256(b"%d" % match.seed).digest(),
            _PACING,
            Clock(now_ts=0),
            first_hand=numbers.start,
            hands_per_deck=match.hands_per_deck,
        )
        rules = PokerRules(
            small_blind=SMALL_BLIND,
            big_blind=BIG_BLIND,
            min_buy_in=self._stack,
            max_buy_in=self._stack,
            seats=len(match.players),
            variant=match.variant,
            limit=match.limit,
        )
        room = PokerRoom(f"M{numbers.start}", rules, "player0", "player0")
        saved = Saved(room, epoch=0, seq=0, version=0)
        # Nobody is watching, so questions about a runout's odds go to a mailbox with no room.
        self._redactor = Redactor(room.code, _PROJECTION, 1, runtime, Mailbox(0))
        self._recorder, updates = _LastHand(), self._redactor.mailbox
        self._actor = TableActor(_GAME, saved, runtime, self._recorder, updates, Mailbox(0))
        ref = TableRef(room.code, _GAME.name, self._actor.mailbox, updates)
        self._players = [_Player(seat, name, ref) for seat, name in enumerate(match.seat_names)]

    @property
    def finished(self) -> bool:
        return len(self.results) == len(self._numbers)

    async def seat_everyone(self) -> None:
        self._supervisor.start(self._actor, children=[self._redactor])
        self._seed_rolls()
        for seat, player in enumerate(self._players):
            await player.client.join(0, player)
            await player.client.ask(commands.Sit(0, seat, self._stack))
            await player.client.ask(commands.Ready(0, True))

    async def respond(self, ask: Asker, on_hand: Callable[[], None], tell: Teller | None) -> None:
        """Read what each seat has been sent, and make the move that is due."""
        self._silent_ticks += 1
        result = self._read()
        for seat, player in enumerate(self._players):
            if prompt := player.prompt:
                move = ask(seat, view_of(self._seen_by(player), self._rng.random()))
                player.prompt = None
                await player.client.ask(
                    PlayerAction(0, prompt.hand_id, prompt.turn, move.action, move.to)
                )
        if result:
            if tell:
                for seat, player in enumerate(self._players):
                    paid = copy(self._seen_by(player))
                    paid.public = self._as_paid
                    tell(seat, result_of(paid, seat))
            self._end_hand(result)
            on_hand()
        elif self._silent_ticks > _MOST_SILENT_TICKS:
            raise MatchStopped(f"{self._actor.name} has stopped dealing.")

    def _read(self) -> Result | None:
        """Every seat is sent the same patches, so those are read once, into the one mirror."""
        result, first = None, self._players[0]
        read = first.unread
        for player in self._players:
            unread, player.unread = player.unread, []
            for text in unread:
                if player is not first and text in read:
                    continue
                self._silent_ticks = 0
                message = decode(text)
                if type(message) is messages.Patch:
                    self._mirror.feed(message)
                elif type(message) is Prompt:
                    player.prompt = message
                elif type(message) is messages.Ack:
                    if message.error:
                        raise MatchStopped(f"{self._actor.name} refused: {message.error.message}")
                elif type(message) is Result:
                    result, self._as_paid = message, self._mirror.public
                elif isinstance(message, messages.PlayerState | messages.Sync):
                    player.you = message.you
                    if player is first:
                        self._mirror.feed(message)
        return result

    def _seen_by(self, player: _Player) -> PokerMirror:
        self._mirror.you, self._mirror.prompt = player.you, player.prompt
        return self._mirror

    def _end_hand(self, result: Result) -> None:
        won = [row.stack - self._stack for row in result.stacks]
        if sum(won) or len(won) != len(self._players):
            raise MatchStopped(f"{self._actor.name} made or lost chips in {result.hand_id}: {won}")
        self.results.append((won, self._phh() if self._match.record else ""))
        if self.finished:
            self._supervisor.stop(self._actor.name)
            return
        self._seed_rolls()

    def _seed_rolls(self) -> None:
        self._rng.seed(self._match.deck_seed(self._numbers[len(self.results)]))

    def _phh(self) -> str:
        ended = self._recorder.last_hand
        assert ended is not None
        dealt = dealer.stored_deck(ended.start, ended.seed)
        finished = dealer.rebuild(ended.start, dealt, ended.steps)
        holes = [
            [card or "??" for card in visible_cards(finished, entrant.user_id)[entrant.seat]]
            for entrant in finished.start.entrants
        ]
        number = self._numbers[len(self.results)]
        setup, stacks = finished.hand.setup, [player.stack for player in finished.hand.players]
        write = partial(write_hand, setup, holes, dealer.story(finished), stacks)
        return as_section(self._match, number, setup.seats, write)
