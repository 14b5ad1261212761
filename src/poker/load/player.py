"""A client at a poker table."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

from poker.engine.values import Card, Chips, HandId, SeatIndex
from poker.load.account import Account
from poker.load.client import Client
from poker.load.party import Party
from poker.load.table_checker import BUY_IN, NOTHING, Snapshot, TableChecker
from poker.load.wire import Wire
from poker.protocol import messages
from poker.protocol.games.poker.messages import Dealt, Prompt, Result
from poker.protocol.games.poker.mirror import Heard, decode

# The chances of each move, which make a hand of about twelve decisions at six seats.
FOLD, RAISE, BET = 0.55, 0.12, 0.35


class Player(Client):
    def __init__(
        self, party: Party, account: Account, seat: SeatIndex | None, slow: bool = False
    ) -> None:
        super().__init__(party, account, seat, slow)
        self.seen = NOTHING
        self.checker: TableChecker | None = None
        self._own: tuple[HandId | None, tuple[Card, ...]] = None, ()

    @property
    def version(self) -> int:
        return self.seen.version

    def hear(self, text: bytes) -> None:
        checker = self.checker
        if checker and (known := checker.patches.get(self.seen.version)) and known[0] == text:
            return self._see(known[1])
        if (message := self._read(decode, text)) and checker:
            self._follow(checker, message, text)

    def _to_be_dealt_in(self) -> list[dict[str, Any]]:
        if self.seat is None or self.checker is None:
            return []
        mine = self.seen.seats.get(self.seat)
        requests: list[dict[str, Any]] = []
        if mine is None:
            self.checker.buy_ins[self.seat] += 1
            requests.append({"type": "table:sit", "seat": self.seat, "buyIn": BUY_IN})
        if mine is None or mine.sitting_out:
            requests.append({"type": "player:ready", "ready": True, "post": True})
        return requests

    def _follow(self, checker: TableChecker, message: Heard, text: bytes) -> None:
        match message:
            case messages.Patch():
                return self._see(checker.patch(self.seen, message, text))
            case Prompt(hand_id, turn):
                act = partial(self._act, message, self._wire)
                self._party.offer((hand_id, turn), act, self.seen.version)
            case Dealt(hand_id, cards):
                self._hold(checker, hand_id, cards)
            case Result():
                checker.result(message, self.seen)
                self._rebuy_if_broke()
            case messages.Sync(you=you):
                self.paused = message.table.room.paused
                self._see(checker.sync(self.seen, message))
                if you.hand_id and you.cards:
                    self._hold(checker, you.hand_id, you.cards)
        hand, (own_hand, own) = self.seen.hand, self._own
        checker.cards(text, self.seen, own if hand and hand.id == own_hand else ())

    def _see(self, snapshot: Snapshot) -> None:
        before, self.seen = self.seen, snapshot
        if not self.slow:
            self._party.advanced(before.version, snapshot.version)

    def _hold(self, checker: TableChecker, hand_id: HandId, cards: tuple[Card, ...]) -> None:
        checker.dealt(hand_id, self.seat, cards)
        if hand_id != self._own[0]:
            self._add_entropy(self.seen.next_hand)
        self._own = hand_id, cards

    def _rebuy_if_broke(self) -> None:
        mine = None if self.seat is None else self.seen.seats.get(self.seat)
        if self.checker and mine and not mine.stack and mine.status != "allIn":
            self.checker.buy_ins[mine.seat] += 1
            self._tell({"type": "player:rebuy", "amount": BUY_IN})

    def _act(self, prompt: Prompt, prompted_on: Wire | None) -> None:
        if self._wire is not prompted_on:
            return  # the new socket will be prompted once it has joined
        request = {"type": "player:action", "handId": prompt.hand_id, "turn": prompt.turn}
        move = choose_move(prompt.to_call, prompt.pot_raises)
        self._tell(request | move, partial(self._acted, (prompt.hand_id, prompt.turn)))


def choose_move(to_call: Chips, raises: Sequence[Chips]) -> dict[str, Any]:
    chance = random.random()
    if raises and chance < (RAISE if to_call else BET):
        return {"action": "raise", "to": random.choice(raises)}
    if not to_call:
        return {"action": "check"}
    return {"action": "fold" if chance > 1 - FOLD else "call"}
