"""The example wallet against a real server, while each is killed and replies go astray."""

import random
import re
import shutil
import time
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
import trio

from poker.store.database import Unavailable
from tests.kit.process import ServerProcess
from tests.kit.size import SOAK
from tests.kit.wallet import WALLET, Bank, eventually, gamble

ROUNDS = 6 if SOAK else 1
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed")


class BadLine:
    """Carries the wallet's requests to the server: mostly once, and mostly with their reply."""

    def __init__(self, port, chance):
        self.port, self.chance, self.fates = port, chance, Counter()
        self._sent, self._replies = [], {}

    async def carry(self, wallet):
        with suppress(OSError, trio.BrokenResourceError, EOFError):
            request = await _read_request(wallet)
            fate = self.chance.choice(["lost", "unanswered", "twice", "echo", "stale", *[""] * 7])
            self.fates[fate] += 1
            if fate == "lost":
                return
            self._sent.append(request)
            if fate in ("twice", "echo"):
                await self._send(request if fate == "twice" else self.chance.choice(self._sent))
            replies = self._replies.setdefault(request, [])
            replies.append(await self._send(request))
            if fate != "unanswered":
                await wallet.send_all(replies[-1] if fate != "stale" else replies[-20:][0])

    async def _send(self, request):
        async with await trio.open_tcp_stream("127.0.0.1", self.port) as server:
            await server.send_all(request.replace(b"keep-alive", b"close", 1))
            return b"".join([chunk async for chunk in server])


async def _read_request(stream):
    request = b""
    async for chunk in stream:
        request += chunk
        head, blank_line, body = request.partition(b"\r\n\r\n")
        length = re.search(rb"Content-Length: (\d+)", head)
        if blank_line and len(body) >= int(length[1] if length else 0):
            return request
    raise EOFError


@pytest.mark.soak
@pytest.mark.timeout(1500 if SOAK else 300)
@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"] if SOAK else ["postgresql"])
async def test_every_unit_is_somewhere_whatever_is_killed(dialect, request, tmp_path, nursery):
    seed = random.randrange(2**32) if SOAK else 1
    print(f"seed {seed}")
    chance, settings = random.Random(seed), WALLET | {"POKER_WALLET_RAKE_PERCENT": "10"}
    postgres = request.getfixturevalue("own_postgres") if dialect == "postgresql" else None
    settings |= {"DATABASE_URL": postgres.url} if postgres else {}
    with ServerProcess(tmp_path, **settings) as server, Bank.beside(server) as bank:
        line = BadLine(server.port, chance)
        serving = partial(trio.serve_tcp, line.carry, 0, host="127.0.0.1")
        [listener] = await nursery.start(serving)
        line_url = f"http://127.0.0.1:{listener.socket.getsockname()[1]}"
        bank.start(line_url)
        members = [await bank.member(name, 20_000) for name in NAMES]
        for member in members:
            await bank.fund(server.url, member, 1500)
        host = await members[0].connect(nursery, server.url)
        codes = [await host.create(wallet=True, seats=4, minBuyIn=100, maxBuyIn=1000)]
        await host.socket.aclose()
        counts = []

        async def keep_counting():
            while True:
                with suppress(Unavailable):
                    counts.append(await bank.count())
                await trio.sleep(0.3)

        async def kill_the_wallet_now_and_then():
            while True:
                await trio.sleep(chance.uniform(0.3, 3))
                bank.kill()
                bank.start(line_url)

        def restart(lose_journal):
            server.kill()
            if lose_journal:
                shutil.rmtree(server.data / "journal")
            server.start()

        async def stored(sql):
            with suppress(Unavailable):
                return (await bank.database.read(lambda tx: tx.execute(sql)))[0][0]
            return 0

        async def play_on():
            """Every fault is followed by raked hands, or there would be nothing to lose."""
            raked = "SELECT COUNT(*) FROM hands WHERE rake > 0"
            await eventually(partial(stored, "SELECT 1"))
            before = await stored(raked)

            async def more():
                return await stored(raked) > before

            await eventually(more)
            await trio.sleep(chance.uniform(0, 2 if SOAK else 0.3))

        async def seen_it_all():
            return len(line.fates) == 6 and any(count["in flight"] for count in counts)

        def outage(meanwhile):
            postgres.kill()
            time.sleep(chance.uniform(0, 2 if SOAK else 0.5))
            meanwhile()
            postgres.start()

        faults = [partial(restart, False), partial(restart, True)]
        if postgres:
            outages = [partial(outage, then) for then in (*faults, lambda: None)]
            faults = faults + outages if SOAK else outages[:2]
        async with trio.open_nursery() as storm:
            storm.start_soon(keep_counting)
            storm.start_soon(kill_the_wallet_now_and_then)
            for member in members:
                storm.start_soon(gamble, server.url, member, codes, random.Random(chance.random()))
            for _ in range(ROUNDS):
                for fault in chance.sample(faults, len(faults)):
                    await play_on()
                    await trio.to_thread.run_sync(fault)
            await play_on()
            await eventually(seen_it_all)
            storm.cancel_scope.cancel()

        end = await bank.settle_up(server.url, members)
        moves = await stored("SELECT COUNT(*) FROM wallet_moves")
        hands = await stored("SELECT COUNT(*) FROM hands WHERE status = 'finished'")
        print(f"{len(counts)} counts, {moves} moves, {hands} hands, {line.fates}; {end}")
        assert end["rake"] > 0
        assert all(any(count[place] for count in counts) for place in end)
        assert await stored("SELECT COUNT(*) FROM wallet_moves WHERE flagged_ts IS NOT NULL") == 0
        assert "crashed" not in server.log and "Traceback" not in server.log, server.log
