"""The connection: decodes and limits what one client sends, and forwards it to a table.

It never sees a table's state. Whatever a table answers comes back through the redactor.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Final, Protocol

from msgspec.structs import replace

from poker.actors.allowance import Allowance
from poker.actors.cashier import Cashier
from poker.actors.feed import Outbox
from poker.actors.house import House
from poker.actors.lobby import Lobby
from poker.actors.mailbox import Closed
from poker.actors.supervisor import NEVER, Actor, Supervisor
from poker.actors.table import NOT_AT_TABLE
from poker.actors.visit import Address, Visit
from poker.bots.builtin import BUILT_IN
from poker.engine.table import commands
from poker.engine.table.room import Person
from poker.engine.table.rules import Rules
from poker.engine.values import Refusal
from poker.protocol import messages, requests
from poker.protocol.codes import read_code
from poker.protocol.edition import encode
from poker.protocol.text import clean_chat
from poker.store.limits import WRONG_TABLE_CODES, Limit, RateLimits

MESSAGES_PER_SECOND: Final = 50
MESSAGE_BURST: Final = 200  # as many again are refused, and then the socket is closed
SYNC_SURCHARGE: Final = 4  # the whole state costs as much as this many more messages
CHATS_PER_SECOND: Final = 0.5
CHAT_BURST: Final = 8
NEW_TABLES: Final = Limit("new-table", 100, 3600, "Too many new tables from this address.")
DEBITS: Final = Limit("debit", 120, 600, "Too many buy-ins. Wait a while.")

_numbers: Final = count(1)


class Link(Outbox, Protocol):
    """Both directions of one client's socket."""

    async def receive(self) -> bytes | None:
        """The next message, or None once the link is closed. Always a checkpoint."""


@dataclass(frozen=True)
class Hall:
    """What every connection is given."""

    supervisor: Supervisor
    lobby: Lobby
    house: House
    limits: RateLimits
    limited: bool = True
    cashier: Cashier | None = None  # on a server with a wallet


class Connection(Actor):
    __slots__ = (
        "_chats",
        "_hall",
        "_pace",
        "_rebuying",
        "_rename",
        "_visit",
        "address",
        "link",
        "who",
    )

    kind = "connection"
    policy = NEVER
    mailbox = None  # its socket is its mailbox

    def __init__(
        self,
        hall: Hall,
        link: Link,
        who: Person,
        address: str,
        rename: Callable[[], Awaitable[Person]] | None = None,
    ) -> None:
        """`rename` is for an account with no name yet. It refuses until there is one."""
        self.name, self.parent = f"connection:{next(_numbers)}", "listener"
        self.link = link
        self.who = who
        self.address = address
        self._hall = hall
        self._rename = rename
        self._visit: Visit | None = None
        self._rebuying = False
        self._pace = Allowance(MESSAGES_PER_SECOND, MESSAGE_BURST) if hall.limited else None
        self._chats = Allowance(CHATS_PER_SECOND, CHAT_BURST) if hall.limited else None

    @property
    def table_code(self) -> str | None:
        return self._visit.address.code if self._visit and not self._visit.ended else None

    async def run(self) -> None:
        while (text := await self.link.receive()) is not None:
            too_fast = self._pace is not None and not self._pace.spend(on_credit=True)
            if self._pace and self._pace.balance < -MESSAGE_BURST:
                return self.link.close(messages.FLOODING, "too many messages")
            try:
                request = requests.decode(text)
            except requests.BadMessage as bad:
                self._refuse(bad.request_id, bad)
                continue
            try:
                if too_fast:
                    raise Refusal("rate_limited", f"Send at most {MESSAGES_PER_SECOND} a second.")
                await self._handle(request)
            except Refusal as refusal:
                self._refuse(request.id, refusal)

    def stopped(self) -> None:
        self.link.close(messages.DROPPED, "dropped")
        if self._visit:
            self._visit.end()

    async def _handle(self, request: requests.ClientMessage) -> None:
        match request:
            case commands.Move():
                await self._forward(request)
            case requests.Ping():
                self._say(messages.Ack(request.id, True, now_ts=self._hall.house.clock.now_ts()))
            case requests.CreateTable():
                await self._require_name()
                await self._hall.limits.spend(NEW_TABLES, self.address)
                code = await self._hall.lobby.create(await self._rules(request), self.who.id)
                self._say(messages.Ack(request.id, True, code=code))
            case commands.Join():
                await self._join(request)
                self._charge_for_sync()
            case commands.Resync():
                await self._forward(request)
                self._charge_for_sync()
            case commands.Leave():
                (await self._forward(request)).end(hear_it_out=True)
            case commands.Say():
                text = clean_chat(request.text)
                if self._chats and not self._chats.spend():
                    raise Refusal("rate_limited", "You are chatting too fast. Wait a moment.")
                await self._forward(replace(request, text=text))
            case commands.Sit() if visit := self._wallet_visit():
                await self._pay(visit, request, request.buy_in)
            case commands.Rebuy() if visit := self._wallet_visit():
                if self._rebuying:
                    raise Refusal("busy", "Your last request for chips is still at the cashier.")
                self._rebuying = True
                self._hall.supervisor.spawn(self._rebuy, visit, request)
            case commands.AddBot() if request.bot not in BUILT_IN:
                raise Refusal("no_such_bot", f"The bots are {', '.join(BUILT_IN)}.")
            case _:
                await self._forward(request)

    def _charge_for_sync(self) -> None:
        if self._pace:
            self._pace.balance -= SYNC_SURCHARGE

    async def _join(self, request: commands.Join) -> None:
        await self._require_name()
        while True:
            address = await self._find(request.code)
            if self._visit:
                self._visit.end()
            self._visit = Visit(address, self.who, self.link, self._hall.supervisor)
            try:
                return await self._visit.begin(request.id)
            except Closed:
                continue  # it retired in that instant, and will load again

    async def _find(self, typed: str) -> Address:
        limits = self._hall.limits
        await limits.check(WRONG_TABLE_CODES, self.address)
        try:
            return await self._hall.lobby.find(read_code(typed))
        except Refusal as refusal:
            if refusal.code == "no_such_table":
                await limits.spend(WRONG_TABLE_CODES, self.address)
            raise

    async def _forward(self, request: commands.TableRequest) -> Visit:
        visit = self._visit
        if visit is None or visit.ended:
            raise Refusal(*NOT_AT_TABLE)
        try:
            await visit.ask(request)
        except Closed:
            raise Refusal(*NOT_AT_TABLE) from None
        return visit

    async def _rules(self, request: requests.CreateTable) -> Rules:
        rules = replace(request.rules(), rake_percent=0)  # which is the operator's to choose
        if not rules.wallet:
            return rules
        if self._hall.cashier is None:
            raise Refusal("no_wallet", "This server has no wallet.")
        return await self._hall.cashier.back(rules, self.who.id)

    def _wallet_visit(self) -> Visit | None:
        visit = self._visit
        if self._hall.cashier and visit and not visit.ended and visit.address.wallet:
            return visit
        return None

    async def _rebuy(self, visit: Visit, request: commands.Rebuy) -> None:
        """Runs beside the loop, so that this player's next move never waits for the database."""
        try:
            await self._pay(visit, request, request.amount)
        except Refusal as refusal:
            self._refuse(request.id, refusal)
        finally:
            self._rebuying = False

    async def _pay(self, visit: Visit, request: commands.Sit | commands.Rebuy, amount: int) -> None:
        """A debit that goes astray after this is found and refunded by the cashier's sweep."""
        assert self._hall.cashier is not None
        await self._hall.limits.spend(DEBITS, self.who.id)
        debit = await self._hall.cashier.debit(
            visit.address.code, self.who.id, amount, self.address
        )
        with suppress(Closed):
            if not visit.ended:  # or the table's answer would have nowhere to go
                return await visit.ask(request, debit)
        raise Refusal(*NOT_AT_TABLE)

    async def _require_name(self) -> None:
        if self._rename:
            self.who, self._rename = await self._rename(), None

    def _refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self._hall.house.tally.refusals += 1
        if request_id is None:
            self._say(messages.TableError(messages.Error(refusal.code, refusal.message)))
        else:
            self._say(messages.refused(request_id, refusal))

    def _say(self, message: messages.Ack | messages.TableError) -> None:
        self.link.send((encode(message),))
