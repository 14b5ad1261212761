"""The party that plays poker."""

from collections.abc import Collection, Mapping
from typing import Final

from poker.engine.values import HandId
from poker.load.account import Account
from poker.load.player import Player
from poker.load.table_checker import BUY_IN, NOTHING, TableChecker
from poker.load.table_party import TableParty

RULES: Final = {
    "smallBlind": 50,
    "bigBlind": 100,
    "minBuyIn": BUY_IN,
    "maxBuyIn": BUY_IN,
    "actionSeconds": 600,
}


class PokerParty(TableParty[Player]):
    rounds_word = "hands"

    def _client(self, account: Account, seat: int | None, slow: bool) -> Player:
        return Player(self, account, seat, slow)

    def _rules(self) -> Mapping[str, object]:
        return RULES

    def _start_checking(self) -> None:
        self._checker = TableChecker(self._code, self.context.meter)
        for player in self._players:
            player.checker, player.seen = self._checker, NOTHING

    def _stop_checking(self) -> None:
        for player in self._players:
            player.checker = None

    def _seen_to_end(self) -> tuple[int, Collection[HandId]]:
        return self._checker.hands, self._checker.finished
