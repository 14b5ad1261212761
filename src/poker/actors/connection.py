"""The connection: decodes and limits what one client sends, and forwards it to a table.

It never sees a table's state. Whatever a table answers comes back through the redactor.
"""

from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Final, Protocol, Self

import trio
from msgspec import Struct
from msgspec.structs import replace

from poker.actors.cashier import Cashier
from poker.actors.clients.table import TableClient, TableRef
from poker.actors.lobby import Lobby
from poker.actors.redactor import Outbox
from poker.actors.root import Tree
from poker.actors.runtime import Runtime
from poker.actors.runtime.actor import NEVER, Actor
from poker.actors.runtime.mailbox import Closed
from poker.actors.runtime.supervisor import Supervisor
from poker.actors.runtime.token_bucket import TokenBucket
from poker.actors.table import NOT_AT_TABLE
from poker.engine.table import commands
from poker.engine.table.room import Person
from poker.engine.table.rules import Rules
from poker.engine.values import Refusal, TableCode
from poker.protocol import messages, requests
from poker.protocol.codes import read_code
from poker.protocol.messages import encode
from poker.protocol.spec import Games
from poker.protocol.text import clean_chat, clean_table_name
from poker.store.limits import WRONG_TABLE_CODES, Limit, RateLimits

MESSAGES_PER_SECOND: Final = 50
MESSAGE_BURST: Final = 200  # as many again are refused, and then the socket is closed
SYNC_SURCHARGE: Final = 4  # the whole state costs as much as this many more messages
MOVE_ON_S: Final = 3.0
CHATS_PER_SECOND: Final = 0.5
CHAT_BURST: Final = 8
NEW_TABLES: Final = Limit("new-table", 100, 3600, "Too many new tables from this address.")
DEBITS: Final = Limit("debit", 120, 600, "Too many buy-ins. Wait a while.")

_FREQUENT: Final = (commands.TurnRequest, commands.AddEntropy)
_numbers: Final = count(1)


class Link(Outbox, Protocol):
    """Both directions of one client's socket."""

    @property
    def backlog_bytes(self) -> int:
        """Sent, and not yet taken by the client."""

    async def receive(self, at_once: Callable[[bytes], bool] | None = None) -> bytes | None:
        """The next message, or None once the link is closed. Always a checkpoint.

        While this waits, a link may show a message to `at_once`, and is done with it on True.
        """


@dataclass(frozen=True)
class Dependencies:
    """What every connection is given."""

    supervisor: Supervisor
    lobby: Lobby
    runtime: Runtime
    games: Games
    decoder: requests.RequestDecoder
    limits: RateLimits
    limited: bool
    cashier: Cashier | None  # on a server with a wallet

    @classmethod
    def of(
        cls, tree: Tree, limits: RateLimits, limited: bool, cashier: Cashier | None = None
    ) -> Self:
        decoder = requests.RequestDecoder(tree.games)
        return cls(
            tree.supervisor, tree.lobby, tree.runtime, tree.games, decoder, limits, limited, cashier
        )


class ConnectionStatus(Struct, frozen=True, gc=False):
    who: Person
    table_code: TableCode | None
    unsent_bytes: int


class Connection(Actor):
    __slots__ = (
        "_address",
        "_chats",
        "_client",
        "_dependencies",
        "_link",
        "_pace",
        "_parent",
        "_rebuying",
        "_rename",
        "_who",
    )

    kind = "connection"
    policy = NEVER
    mailbox = None  # its socket is its mailbox

    def __init__(
        self,
        dependencies: Dependencies,
        link: Link,
        who: Person,
        address: str,
        rename: Callable[[], Awaitable[Person]] | None = None,
        parent: Actor | None = None,
    ) -> None:
        """`rename` is for an account with no name yet. It refuses until there is one."""
        self.name = f"connection:{next(_numbers)}"
        self._link = link
        self._who = who
        self._address = address
        self._dependencies = dependencies
        self._rename = rename
        self._parent = parent
        self._client: TableClient | None = None
        self._rebuying = False
        self._pace = (
            TokenBucket(MESSAGES_PER_SECOND, MESSAGE_BURST) if dependencies.limited else None
        )
        self._chats = TokenBucket(CHATS_PER_SECOND, CHAT_BURST) if dependencies.limited else None

    @property
    def status(self) -> ConnectionStatus:
        code = self._client.ref.code if self._client and not self._client.ended else None
        return ConnectionStatus(self._who, code, self._link.backlog_bytes)

    async def run(self) -> None:
        while (text := await self._link.receive(self._forward_at_once)) is not None:
            too_fast = self._pace is not None and not self._pace.spend(on_credit=True)
            if self._pace and self._pace.balance < -MESSAGE_BURST:
                return self._link.close(messages.FLOODING, "too many messages")
            try:
                request = self._dependencies.decoder.decode(text, self._game())
            except requests.BadMessage as bad:
                self._refuse(bad.request_id, bad)
                continue
            try:
                if too_fast:
                    raise Refusal("rate_limited", f"Send at most {MESSAGES_PER_SECOND} a second.")
                await self._handle(request)
            except Refusal as refusal:
                self._refuse(request.id, refusal)

    def renamed(self, name: str) -> None:
        """Runs in the caller's task: a connection has no mailbox but its socket."""
        self._who = Person(self._who.id, name)
        if self._client:
            self._client.rename(self._who)

    def stopped(self) -> None:
        self._link.close(messages.DROPPED, "dropped")
        if self._client:
            self._client.end()

    def _forward_at_once(self, text: bytes) -> bool:
        """Pass on a move or entropy, if nothing stands in its way. Otherwise `run` has it."""
        client = self._client
        if client is None or client.ended:
            return False
        try:
            request = self._dependencies.decoder.decode(text, client.ref.game)
        except requests.BadMessage:
            return False
        if not isinstance(request, _FREQUENT) or (self._pace and not self._pace.spend()):
            return False
        taken = client.offer(request)
        if self._pace and not taken:
            self._pace.balance += 1  # `run` charges for it
        return taken

    async def _handle(self, request: requests.ClientMessage) -> None:
        match request:
            case requests.Ping():
                self._say(
                    messages.Ack(request.id, True, now_ts=self._dependencies.runtime.clock.now_ts())
                )
            case requests.CreateTable():
                await self._require_name()
                await self._dependencies.limits.spend(NEW_TABLES, self._address)
                code = await self._dependencies.lobby.create(
                    await self._rules(request), self._who.id
                )
                self._say(messages.Ack(request.id, True, code=code))
            case commands.Join():
                await self._join(request)
                self._charge_for_sync()
            case commands.Resync():
                await self._forward(request)
                self._charge_for_sync()
            case commands.Leave():
                await self._leave(request)
            case commands.Say():
                text = clean_chat(request.text)
                if self._chats and not self._chats.spend():
                    raise Refusal("rate_limited", "You are chatting too fast. Wait a moment.")
                await self._forward(replace(request, text=text))
            case commands.Configure() if request.name:
                await self._forward(replace(request, name=clean_table_name(request.name)))
            case commands.Sit() if request.buy_in and (client := self._wallet_client()):
                await self._pay(client, request, request.buy_in)
            case commands.Rebuy() if client := self._wallet_client():
                if self._rebuying:
                    raise Refusal("busy", "Your last request for chips is still at the cashier.")
                self._rebuying = True
                self._dependencies.supervisor.spawn(
                    self._rebuy, client, request, parent=self._parent
                )
            case commands.AddBot() if (bots := self._bots()) and request.bot not in bots:
                if request.bot != "house":
                    raise Refusal("no_such_bot", f"The bots are {', '.join(bots)}.")
                await self._forward(replace(request, bot=next(iter(bots))))
            case _:
                await self._forward(request)

    def _game(self) -> str | None:
        return self._client.ref.game if self._client and not self._client.ended else None

    def _bots(self) -> Collection[str]:
        return self._dependencies.games[game].bots if (game := self._game()) else ()

    def _charge_for_sync(self) -> None:
        if self._pace:
            self._pace.balance -= SYNC_SURCHARGE

    async def _join(self, request: commands.Join) -> None:
        await self._require_name()
        while True:
            ref = await self._find(request.code)
            if self._client:
                with trio.move_on_after(MOVE_ON_S) as waiting:
                    await self._client.move_on()
                if waiting.cancelled_caught:  # two tables' news would mix, so start again
                    return self._link.close(messages.RESTARTING, "restarting")
            self._client = TableClient(ref, self._who)
            try:
                return await self._client.join(request.id, self._link)
            except Closed:
                continue  # it retired in that instant, and will load again

    async def _find(self, typed: str) -> TableRef:
        limits = self._dependencies.limits
        await limits.check(WRONG_TABLE_CODES, self._address)
        try:
            return await self._dependencies.lobby.find(read_code(typed))
        except Refusal as refusal:
            if refusal.code == "no_such_table":
                await limits.spend(WRONG_TABLE_CODES, self._address)
            raise

    async def _forward(self, request: commands.TableRequest) -> None:
        try:
            await self._joined().ask(request)
        except Closed:
            raise Refusal(*NOT_AT_TABLE) from None

    async def _leave(self, request: commands.Leave) -> None:
        client = self._joined()
        try:
            taken = await client.leave(request, MOVE_ON_S)
        except Closed:
            raise Refusal(*NOT_AT_TABLE) from None
        if taken:
            client.end()

    def _joined(self) -> TableClient:
        if self._client is None or self._client.ended:
            raise Refusal(*NOT_AT_TABLE)
        return self._client

    async def _rules(self, request: requests.CreateTable) -> Rules:
        name = clean_table_name(request.rules.name)
        rules = replace(request.rules, name=name, rake_percent=0)  # the operator chooses the rake
        if not rules.wallet:
            return rules
        if self._dependencies.cashier is None:
            raise Refusal("no_wallet", "This server has no wallet.")
        return await self._dependencies.cashier.back(rules, self._who.id)

    def _wallet_client(self) -> TableClient | None:
        client = self._client
        if self._dependencies.cashier and client and not client.ended and client.ref.wallet:
            return client
        return None

    async def _rebuy(self, client: TableClient, request: commands.Rebuy) -> None:
        """Runs beside the loop, so that this player's next move never waits for the database."""
        try:
            await self._pay(client, request, request.amount)
        except Refusal as refusal:
            self._refuse(request.id, refusal)
        finally:
            self._rebuying = False

    async def _pay(
        self, client: TableClient, request: commands.Sit | commands.Rebuy, amount: int
    ) -> None:
        """A debit that goes astray after this is found and refunded by the cashier's sweep."""
        assert self._dependencies.cashier is not None
        await self._dependencies.limits.spend(DEBITS, self._who.id)
        has_bank = self._dependencies.games[client.ref.game].driver.rules_type.has_bank
        debit = await self._dependencies.cashier.debit(
            client.ref.code, self._who.id, amount, self._address, has_bank
        )
        with suppress(Closed):
            if not client.ended:  # or the table's answer would have nowhere to go
                return await client.ask(request, debit)
        raise Refusal(*NOT_AT_TABLE)

    async def _require_name(self) -> None:
        if self._rename:
            self._who, self._rename = await self._rename(), None

    def _refuse(self, request_id: int | None, refusal: Refusal) -> None:
        self._dependencies.runtime.counters.refusals += 1
        if request_id is None:
            self._say(messages.TableError(messages.Error(refusal.code, refusal.message)))
        else:
            self._say(messages.refused(request_id, refusal))

    def _say(self, message: messages.Ack | messages.TableError) -> None:
        self._link.send((encode(message),))
