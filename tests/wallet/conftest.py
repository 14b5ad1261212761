from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
import trio

from tests.kit.live import live_server
from tests.kit.wallet import WALLET, Bank


@pytest.fixture
def open_club(tmp_path):
    """A live server with a wallet, on SQLite unless told otherwise. Its books are counted last."""

    @asynccontextmanager
    async def open_club(database_url=None, **settings):
        settings |= WALLET | ({"DATABASE_URL": database_url} if database_url else {})
        async with live_server(tmp_path, **settings) as (server, url), trio.open_nursery() as tasks:
            with Bank(tmp_path, server.services.settings) as bank:

                async def member(name, balance=1000, units=5000):
                    player = await bank.member(name, units)
                    if balance:
                        await bank.fund(url, player, balance)
                    return await player.connect(tasks, url)

                cashier = server.tree.supervisor.children["cashier"].actor
                yield SimpleNamespace(
                    server=server, url=url, bank=bank, member=member, cashier=cashier, tasks=tasks
                )
                await server.tree.writer.flush()
                await bank.count()
            tasks.cancel_scope.cancel()

    return open_club
