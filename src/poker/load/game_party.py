"""The party that plays any `Game`. Its players move as the game's first bot would."""

import random
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from poker.bots.games.turn import turn_of
from poker.engine.table.rules import Rules
from poker.engine.values import RoundId, SeatIndex
from poker.games import GAMES
from poker.load.account import Account
from poker.load.client import Client
from poker.load.party import Party
from poker.load.round_checker import RoundChecker
from poker.load.table_party import TableParty
from poker.load.wire import Wire
from poker.protocol import messages
from poker.protocol.mirror import VersionGap
from poker.protocol.standard.messages import GamePrompt, GameResult, GameTableView
from poker.protocol.standard.mirror import GameMirror
from poker.protocol.views import SeatView


class GamePlayer(Client):
    def __init__(
        self, party: Party, account: Account, seat: SeatIndex | None, slow: bool = False
    ) -> None:
        super().__init__(party, account, seat, slow)
        self.mirror = GameMirror()
        self.checker: RoundChecker | None = None
        self._rules = _rules_of(party)
        self._bot = next(iter(GAMES[self._rules.game].players.values()))
        self._offered: GamePrompt | None = None
        self._stirred: RoundId | None = None  # the last deal that it added entropy to

    @property
    def version(self) -> int:
        return -1 if self.mirror.version is None else self.mirror.version

    def hear(self, text: bytes) -> None:
        message, checker, before = self._read(self.mirror.decode, text), self.checker, self.version
        if message is None or checker is None:
            return
        try:
            self.mirror.feed(message)
        except VersionGap:
            checker.breach(f"version {message.version} followed {before}")
            return self.drop()
        if self.version < before:
            checker.breach(f"the version went back from {before} to {self.version}")
        if self.version != before and not self.slow:
            self._party.advanced(before, self.version)
        if table := self.mirror.public:
            self._follow(checker, table, message, text)
            self._offer_if_first(table)

    def _follow(
        self, checker: RoundChecker, table: GameTableView, message: Any, text: bytes
    ) -> None:
        match message:
            case messages.Patch():
                checker.patch(message.version, text)
            case GamePrompt(seat=seat) if seat != self.seat:
                checker.breach(f"the prompt of seat {seat} went to someone else")
            case messages.PlayerState(you) if self.seat is None and you.state is not None:
                checker.breach("a spectator was sent a player's own view")
            case GameResult():
                checker.result(message, table)
                self._rebuy_if_broke()
        if isinstance(message, messages.Sync):
            self.paused = table.room.paused
        if isinstance(message, messages.Sync | GameResult):
            checker.table(table)
            if self.seat == 0 and table.room.ended:
                self._tell({"type": "table:lastHand", "last": False})
        if self._own_seat() and self._stirred != table.next_deal.round_id:
            checker.table(table)
            self._add_entropy(round_id := table.next_deal.round_id)
            self._stirred = round_id

    def _offer_if_first(self, table: GameTableView) -> None:
        """Seats that share a clock move one after another, since a party times one at a time."""
        prompt, clock = self.mirror.prompt, table.round.clock if table.round else None
        if prompt and clock and clock.seats[0] == self.seat and prompt is not self._offered:
            self._offered, key = prompt, (prompt.round_id, prompt.turn, prompt.seat)
            self._party.offer(key, partial(self._act, prompt, key, self._wire), self.version)

    def _act(self, prompt: GamePrompt, key: Any, prompted_on: Wire | None) -> None:
        if self._wire is not prompted_on or self.mirror.prompt is not prompt:
            return  # there will be another
        move = self._bot(replace(turn_of(self.mirror, random.random()), asides=()))
        request = {"type": "game:move", "roundId": prompt.round_id, "turn": prompt.turn}
        self._tell(request | {"move": move}, partial(self._acted, key))

    def _own_seat(self) -> SeatView | None:
        seats = self.mirror.public.seats if self.mirror.public else ()
        return next((seat for seat in seats if seat.seat == self.seat), None)

    def _to_be_dealt_in(self) -> list[dict[str, Any]]:
        mine = self._own_seat()
        sit = {"type": "table:sit", "seat": self.seat, "buyIn": self._rules.usual_buy_in() or None}
        ready = {"type": "player:ready", "ready": True}
        if self.seat is None or (mine and not mine.sitting_out):
            return []
        return [ready] if mine else [sit, ready]

    def _rebuy_if_broke(self) -> None:
        mine, table = self._own_seat(), self.mirror.public
        staked = table and table.round and not table.round.over and self.seat in table.round.seats
        if mine and mine.stack < self._rules.smallest_stack() and not staked:
            self._tell({"type": "player:rebuy", "amount": self._rules.usual_buy_in() - mine.stack})


class GameParty(TableParty[GamePlayer]):
    rounds_word = "rounds"

    def _client(self, account: Account, seat: int | None, slow: bool) -> GamePlayer:
        return GamePlayer(self, account, seat, slow)

    def _rules(self) -> Mapping[str, object]:
        chosen: dict[str, object] = msgspec.to_builtins(_rules_of(self))
        return chosen | {"actionSeconds": 600}

    def _start_checking(self) -> None:
        self._checker = RoundChecker(self._code, self.context.meter)
        for player in self._players:
            player.checker, player.mirror = self._checker, GameMirror()

    def _stop_checking(self) -> None:
        for player in self._players:
            player.checker = None

    def _seen_to_end(self) -> tuple[int, Collection[RoundId]]:
        return self._checker.rounds, self._checker.finished

    def _check_listed(self, rounds: list[Any]) -> None:
        for summary in rounds:
            self._checker.listed(summary)


def _rules_of(party: Party) -> Rules:
    rules = party.context.plan.rules
    assert rules is not None
    return rules
