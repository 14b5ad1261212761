"""After every commit, each member must own what they were granted and what their hands won.

That figure comes from the rounds' own entries, and so owes nothing to the ledger. What they own is
looked for in five places: the outside wallet, the moves in flight, their balance, the debits on
their way to a table, and the stored tables.
"""

from collections import Counter, defaultdict, deque
from typing import TypeAlias

from poker.engine.table.entries import End
from poker.engine.table.room import Room
from poker.engine.values import Chips, TableCode, UserId
from poker.simulation.log import Log
from poker.simulation.oracle import Oracle
from poker.simulation.record_checker import RecordChecker
from poker.store.records import Record
from poker.store.transaction import Transaction
from poker.store.wallet import audit, books

Nets: TypeAlias = dict[UserId, Chips]


class WalletChecker(RecordChecker):
    def __init__(self, log: Log, oracle: Oracle) -> None:
        super().__init__(log, oracle)
        self.outside: Counter[UserId] = Counter()  # the wallet's balances
        self.verdicts: dict[str, bool] = {}  # the wallet's, by GUID
        self._due: Counter[UserId] = Counter()
        self._due_to_house: Chips = 0
        self._rooms: dict[TableCode, Room] = {}  # as stored
        self._unstored: defaultdict[TableCode, deque[tuple[int, Nets]]] = defaultdict(deque)

    def grant(self, user_id: UserId, amount: Chips) -> None:
        self.outside[user_id] += amount
        self._due[user_id] += amount

    def made(self, record: Record) -> None:
        rounds = self._unstored[record.code]
        if record.epoch > self.books[record.code].epoch:  # it starts from the stored room
            rounds.clear()
        super().made(record)
        for entry in record.entries:
            if isinstance(entry, End) and entry.start.rules.wallet:
                nets = self.oracle.nets(entry)
                rounds.append((record.seq, {e.user_id: nets[e.seat] for e in entry.start.entrants}))

    def stored(self, record: Record) -> None:
        """A room holds the outcome of every round before it, even one whose record was lost."""
        super().stored(record)
        if record.room and record.room.rules.wallet:
            self._rooms[record.code] = record.room
            rounds = self._unstored[record.code]
            while rounds and rounds[0][0] <= record.seq:
                _, nets = rounds.popleft()
                self._due.update(nets)
                self._due_to_house -= sum(nets.values())
                self._log.counts["hand for wallet chips"] += 1
                self._log.counts.update(["hand with rake or a bank"] * bool(sum(nets.values())))

    def count_every_chip(self, tx: Transaction) -> None:
        accounts: dict[str, Chips] = dict(tx.execute("SELECT name, balance FROM wallet_accounts"))
        away = self._away(tx, accounts)
        for user_id, due in self._due.items():
            if (owned := self.outside[user_id] + away[user_id]) != due:
                self._log.fail("wallet", f"{user_id} owns {owned}, and should own {due}")
            if accounts.get(books.player(user_id), 0) < 0:
                self._log.fail("wallet", f"{user_id} is overdrawn")
        house = accounts.get(books.RAKE, 0) + accounts.get(books.BANK, 0)
        if house != self._due_to_house:
            self._log.fail("wallet", f"the house has {house}, and should have {self._due_to_house}")

    def check_the_audit(self, tx: Transaction) -> None:
        """The operator's own, which reads the whole ledger."""
        for fault in audit.audit(tx).faults:
            self._log.fail("audit", fault)

    def not_yet_home(self) -> list[UserId]:
        return [user_id for user_id, due in self._due.items() if self.outside[user_id] != due]

    def _away(self, tx: Transaction, accounts: dict[str, Chips]) -> Counter[UserId]:
        """Each member's chips that are not in the wallet."""
        chips = Counter({user: accounts.get(books.player(user), 0) for user in self._due})
        for guid, user_id, kind, amount in tx.execute(
            "SELECT guid, user_id, kind, amount FROM wallet_moves WHERE settled_ts IS NULL"
        ):
            # A buy-in is in flight once the wallet has moved it, and a cash-out until then.
            if self.verdicts.get(guid, False) == (kind == "buyin"):
                chips[user_id] += amount
        for user_id, amount in tx.execute("SELECT user_id, debited - taken FROM wallet_stakes"):
            chips[user_id] += amount
        for room in self._rooms.values():
            for seat in room.seats:
                chips[seat.user_id] += seat.stack + seat.rebuy
            for petition in room.petitions:
                chips[petition.user_id] += petition.amount
        return chips
