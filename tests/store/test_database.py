import shutil
import sqlite3
import threading
import time

import pytest
import trio
import trio.testing

from poker.store import schema
from poker.store.database import Database, NewerDatabase, Rejected, Unavailable, pack

AWKWARD = 'it\'s 100% "text"? \\ ; -- ♠ 🂡'
COLUMNS = ("id", "display_name", "unranked", "created_ts", "email")


def add(user_id):
    return lambda tx: tx.execute("INSERT INTO users (id) VALUES (?)", [user_id])


def ids(tx):
    return [user_id for (user_id,) in tx.execute("SELECT id FROM users ORDER BY id")]


def everything(tx):
    return tx.execute(f"SELECT {', '.join(COLUMNS)} FROM users ORDER BY id")


async def once_it_answers(database, fn):
    with trio.fail_after(30):
        while True:
            try:
                return await database.read(fn)
            except Unavailable:
                await trio.sleep(0.05)


async def test_marks_inside_strings_are_not_placeholders(database):
    rows = await database.read(lambda tx: tx.execute("SELECT 'what? 5%', 7 % 4, ?", [AWKWARD]))
    assert rows == [("what? 5%", 3, AWKWARD)]


async def test_many_rows_are_inserted_upserted_and_updated(database):
    rows = [("a", AWKWARD, True, 2**53 + 1, None), ("b", "007", False, -1, "[1]")]
    await database.write(lambda tx: tx.insert_many("users", COLUMNS, rows))
    assert await database.read(everything) == rows

    def change(tx):
        tail = "ON CONFLICT (id) DO UPDATE SET created_ts = users.created_ts + excluded.created_ts"
        tx.insert_many("users", ["id", "created_ts"], [("b", 5), ("c", 6)], tail)
        tx.update_many("users", ["id"], ["email"], [("a", "x"), ("c", "y"), ("nobody", "z")])
        chosen = f"SELECT SUM(created_ts) FROM users WHERE id IN ({tx.unpack({'id': 'TEXT'})})"
        return tx.execute(chosen, [pack([("b",), ("c",)])])

    [(total,)] = await database.write(change)
    assert (total, type(total)) == (10, int)
    assert [row[4] for row in await database.read(everything)] == ["x", "[1]", "y"]


@pytest.mark.parametrize("bad", ["a", "\ud800"], ids=["duplicate", "half a character"])
async def test_bad_data_is_rejected_and_its_transaction_undone(database, bad):
    with pytest.raises(Rejected):
        await database.write(lambda tx: (add("a")(tx), add(bad)(tx)))
    assert await database.read(ids) == []
    assert database.problem is None


async def test_a_rejection_does_not_quote_the_row(database):
    row = ("a", None, True, 1, "AsKs")
    with pytest.raises(Rejected) as caught:
        await database.write(lambda tx: tx.insert_many("users", COLUMNS, [row]))
    assert "display_name" in str(caught.value)
    assert "AsKs" not in str(caught.value)


async def test_busy_readers_leave_room_for_the_writer_and_it_for_them(database):
    release = threading.Event()
    async with trio.open_nursery() as nursery:
        for _ in range(10):
            nursery.start_soon(database.read, lambda tx: release.wait(30))
        await trio.testing.wait_all_tasks_blocked()
        with trio.fail_after(20):
            await database.write(add("a"), bulk=True)
        release.set()
    release.clear()
    async with trio.open_nursery() as nursery:
        nursery.start_soon(
            lambda: database.write(lambda tx: (add("b")(tx), release.wait(30)), bulk=True)
        )
        await trio.testing.wait_all_tasks_blocked()
        assert await database.read(ids) == ["a"]
        release.set()


async def test_servers_that_start_together_migrate_once(postgres_url, tmp_path):
    nodes = [Database(postgres_url, tmp_path) for _ in range(4)]
    async with trio.open_nursery() as nursery:
        for node in nodes:
            nursery.start_soon(node.open)
    for node in nodes:
        assert node.problem is None
        assert await node.read(ids) == []
        node.close()


async def test_a_failed_migration_changes_nothing(database, database_url, tmp_path, monkeypatch):
    later = shutil.copytree(schema.MIGRATIONS, tmp_path / "later")
    (later / "9000_next.sql").write_text("CREATE TABLE t (a TEXT); -- a; b\nNONSENSE;")
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    upgraded = Database(database_url, tmp_path)
    with pytest.raises(Rejected):
        await upgraded.open()
    assert await database.read(lambda tx: tx.column_types("t")) == {}
    (later / "9000_next.sql").write_text("CREATE TABLE t (a TEXT DEFAULT ';') -- the end")
    await upgraded.open()
    assert list(await upgraded.read(lambda tx: tx.column_types("t"))) == ["a"]
    upgraded.close()


async def test_a_newer_database_is_refused_untouched(database, database_url, tmp_path):
    await database.write(lambda tx: tx.execute("INSERT INTO schema_migrations VALUES (9999,'',0)"))
    database.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    older = Database(database_url, tmp_path)
    with pytest.raises(NewerDatabase, match="9999"):
        await older.open()
    with pytest.raises(Unavailable, match="newer release"):
        await older.write(add("a"))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


async def test_a_full_sqlite_disk_shows_until_a_write_succeeds(tmp_path):
    database = Database(None, tmp_path)
    await database.open()
    with pytest.raises(Unavailable, match="full"):
        await database.write(
            lambda tx: (tx.execute("PRAGMA max_page_count=1"), add("a" * 10**6)(tx))
        )
    assert await database.read(ids) == []
    assert "full" in database.problem
    await database.write(add("a"), bulk=True)
    assert database.problem is None
    assert sqlite3.connect(tmp_path / "poker.db").execute("PRAGMA journal_mode").fetchone() == (
        "wal",
    )


async def test_postgres_may_be_absent_restarted_or_frozen(own_postgres, tmp_path):
    own_postgres.kill()
    database = Database(own_postgres.url, tmp_path)
    await database.open()
    assert "refuses connections" in database.problem
    own_postgres.start()
    assert await once_it_answers(database, ids) == []
    await database.write(add("a"))

    own_postgres.kill()
    own_postgres.start()
    assert await database.read(ids) == ["a"]  # the dead connection is replaced unnoticed

    own_postgres.freeze()
    with pytest.raises(Unavailable, match="stopped answering"):
        await database.read(ids)
    began = time.monotonic()
    with pytest.raises(Unavailable):
        await database.write(add("b"), bulk=True)
    assert time.monotonic() - began < 15  # it did not sit out the bulk lane's 30 s
    own_postgres.thaw()
    assert await once_it_answers(database, ids) == ["a"]
    assert database.problem is None
    database.close()
