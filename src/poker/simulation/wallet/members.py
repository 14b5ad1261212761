"""People who play for wallet chips, and go to the cashier for them between hands."""

from itertools import count
from random import Random

import trio
from msgspec.structs import replace

from poker.engine.values import Chips, Refusal, UserId
from poker.protocol.requests import CreateTable
from poker.simulation.log import Log
from poker.simulation.party import Client, Party
from poker.simulation.wallet.machine import WalletMachine
from poker.store.transaction import Unavailable
from poker.store.wallet import books, escrow


class WalletParty(Party):
    def new_table(self) -> CreateTable:
        rules = self.requests.rules(self._size)
        return CreateTable(0, replace(rules, wallet=True, sit_and_go=None))


class Members:
    def __init__(self, rng: Random, log: Log, machine: WalletMachine, parties: list[Party]) -> None:
        self._rng, self._log, self._machine, self._parties = rng, log, machine, parties
        self._at_the_cashier: set[UserId] = set()
        self._request_ids = map(str, count())

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                await trio.sleep(self._rng.uniform(0.5, 3))
                for party in self._parties:
                    for client in party.clients if not party.away else ():
                        if errand := self._errand(party, client):
                            self._at_the_cashier.add(client.user_id)
                            nursery.start_soon(self._request, client.user_id, *errand)

    def _errand(self, party: Party, client: Client) -> tuple[escrow.Kind, Chips] | None:
        rng, mirror = self._rng, client.link.mirror if client.link else None
        if not (mirror and mirror.public and mirror.you and mirror.public.room.rules.wallet):
            return None
        if client.user_id in self._at_the_cashier:
            return None
        balance = books.balance(self._machine.tx, books.player(client.user_id))
        needed, back = mirror.public.room.rules.max_buy_in, mirror.you.returning
        if (short := max(needed, back.stack if back else 0) - balance) > 0:
            return "buyin", short + rng.randrange(needed)
        if not party.calm and rng.random() < 0.05:
            return "cashout", rng.choice([balance, rng.randint(1, 2 * balance)])
        return None

    async def _request(self, user_id: UserId, kind: escrow.Kind, amount: Chips) -> None:
        """As the page does, it asks again under the same id until it has an answer."""
        asked = user_id, kind, amount, self._machine.terms.cap, next(self._request_ids)
        self._log.note(f"{user_id} >", f"{kind} {amount}".encode())
        while user_id in self._at_the_cashier:
            try:
                await self._machine.serve(lambda tx: escrow.request(tx, *asked))
            except Unavailable:
                await trio.sleep(2)
                continue
            except Refusal as refusal:
                self._log.counts[f"wallet: refused as {refusal.code}"] += 1
            await trio.sleep(self._rng.uniform(1, 8))
            self._at_the_cashier.remove(user_id)
