"""What the history and leaderboard routes cost as the record grows. Prints one line of JSON.

    python -m bench.history [--postgresql] [--hands 100000 1000000]

For each size, 1,000 three-handed hands are played and stored the real way, and then copied back
through time inside the database. So the table and the player that are asked about grow with the
record, and so do the boards, by a player for each 100 hands. The sizes take turns to answer, which
spreads any other load evenly, and the boards' cache is off.
"""

import argparse
import json
import secrets
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path

import trio

from poker.store import leaderboards, stats
from poker.store.database import Transaction
from tests.services import PostgresServer
from tests.store.record_kit import Game
from tests.web.history_kit import get, guests, open_record

PLAYED = 1000
CODES = ("ABCDEF", "GHJKMN")
HANDS_A_PLAYER = 100
REQUESTS = 41


def copy_rows(tx: Transaction, table: str, changes: dict[str, str], source: str) -> None:
    columns = list(tx.column_types(table))
    cells = ", ".join(changes.get(column, column) for column in columns)
    tx.execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT {cells} FROM {source}")


def copy_hands(copy: int, tx: Transaction) -> None:
    prefix = f"'{secrets.token_hex(6)}' || "
    changes = {
        "id": prefix + "id",
        "hand_id": prefix + "hand_id",
        "number": f"number - {copy * PLAYED}",
        "ended_ts": f"ended_ts - CAST({copy} AS BIGINT) * {stats.DAY_MS}",
    }
    for table in ("hands", "hand_players", "hand_actions"):
        copy_rows(tx, table, changes, f"played_{table}")


def add_players(count: int, now_ts: int, tx: Transaction) -> None:
    ids = ["u" + secrets.token_hex(10) for _ in range(count)]
    tx.insert_many("users", ("id", "display_name"), [(id, id[:8]) for id in ids])
    for id in ids:
        # Each breaks even on average, with just enough hands for the rates.
        wins = [secrets.randbelow(3) == 0 for _ in range(stats.HANDS_FOR_A_RATE)]
        stake = 1 + secrets.randbelow(2000)
        stats.add(
            tx, [stats.Played(id, "h", now_ts, 10, stake, 3 * stake * w, False) for w in wins]
        )


def keep_played(hands: int, tx: Transaction) -> None:
    for table in ("hands", "hand_players"):
        tx.execute(f"UPDATE {table} SET number = number + {hands}")
    for table in ("hands", "hand_players", "hand_actions"):
        tx.execute(f"CREATE TABLE played_{table} AS SELECT * FROM {table}")


async def fill(site, hands: int):
    """Returns a signed-in browser, and the routes to ask it for."""
    browsers = await guests(site, "Ann", "Bob", "Cat")
    for code in CODES:
        game = Game([browser.person for browser in browsers], code=code)
        newest = game.play(PLAYED // len(CODES))
        await game.store(site.archive)
    write = partial(site.services.database.write, bulk=True)
    await write(partial(keep_played, hands))
    # A rank counts the players above it, so the reader is put in the middle of the boards.
    for table in ("player_stats", "player_stat_periods"):
        await write(lambda tx, table=table: tx.execute(f"UPDATE {table} SET net = 0, bb100 = 0"))
    for copy in range(1, hands // PLAYED):
        await write(partial(copy_hands, copy))
        await write(partial(add_players, PLAYED // HANDS_A_PLAYER, game.now))
    if site.services.database.dialect == "postgresql":
        await write(lambda tx: tx.execute("ANALYZE"))  # as autovacuum would have
    [(stored,)] = await write(lambda tx: tx.execute("SELECT COUNT(*) FROM hands"))
    print(f"Stored {stored:,} hands", file=sys.stderr)
    return browsers[0], {
        "hands": f"/tables/{CODES[0]}/hands",
        "olderHands": f"/tables/{CODES[0]}/hands?before={hands // 2 + 100}",
        "hand": f"/hands/{newest.id}",
        "verify": f"/hands/{newest.id}/verify",
        "leaderboard": "/leaderboard?metric=net&period=alltime",
        "weeklyRate": "/leaderboard?metric=bb100&period=week",
        "player": f"/players/{browsers[0].person.id}",
    }


async def measure(sizes: list[int], folder: Path, postgres: PostgresServer | None) -> dict:
    leaderboards.CACHE_S = 0
    async with AsyncExitStack() as stack:
        readers = {}
        for hands in sizes:
            url = postgres and postgres.new_database()
            opened = open_record(folder / str(hands), url, POKER_RATE_LIMITS="off")
            site = await stack.enter_async_context(opened)
            readers[hands] = await fill(site, hands)

        timings: dict[str, dict[int, list[float]]] = {}
        for _ in range(REQUESTS):
            for hands, (browser, routes) in readers.items():
                for name, path in routes.items():
                    began = time.perf_counter()
                    await get(browser, path)
                    spent_ms = (time.perf_counter() - began) * 1000
                    timings.setdefault(name, {}).setdefault(hands, []).append(spent_ms)
    return {
        name: {hands: round(statistics.median(each), 1) for hands, each in by_size.items()}
        for name, by_size in timings.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--hands", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--postgresql", action="store_true", help="start a throwaway server")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(PostgresServer()) if options.postgresql else None
        medians = trio.run(measure, options.hands, folder, postgres)
    print(json.dumps({"database": "postgresql" if postgres else "sqlite", "medianMs": medians}))


if __name__ == "__main__":
    main()
