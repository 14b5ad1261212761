import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import trio

from poker.store.database import Database


def backup(folder, *arguments, **environ):
    return subprocess.run(
        [sys.executable, "-m", "poker", "backup", *arguments],
        cwd=folder,
        env={**os.environ, "DATABASE_URL": "", **environ},
        capture_output=True,
        text=True,
    )


def count(tx):
    return tx.execute("SELECT COUNT(*) FROM users")[0][0]


async def test_a_copy_taken_during_writes_is_whole_and_restores(tmp_path):
    data, restored = tmp_path / "my data?#", tmp_path / "restored"
    data.mkdir()
    restored.mkdir()
    live = Database(None, data)

    def add_seven(tx):
        for i in range(start := count(tx), start + 7):
            tx.execute("INSERT INTO users (id) VALUES (?)", [str(i)])

    async def keep_writing():
        while True:
            await live.write(add_seven)

    await live.write(add_seven)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(keep_writing)
        done = await trio.to_thread.run_sync(backup, tmp_path, "--data", data, "copy.db")
        nursery.cancel_scope.cancel()
    live.close()
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "copy.db").stat().st_mode & 0o777 == 0o600
    assert len(list(tmp_path.iterdir())) == 3

    shutil.copy(tmp_path / "copy.db", restored / "poker.db")
    with closing(Database(None, restored)) as database:
        users = await database.read(count)
    assert users > 7 and users % 7 == 0


@pytest.mark.parametrize(
    ("arguments", "environ", "message"),
    [
        (["--data", "nowhere", "copy.db"], {}, "--data"),
        (["data/poker.db"], {}, "exists already"),
        (["no/such/copy.db"], {}, "No such file"),
        (["--data", "junk", "copy.db"], {}, "not a database"),
        (["copy.db"], {"DATABASE_URL": "postgresql:///poker"}, "pg_dump"),
    ],
)
def test_a_mistake_is_explained_and_leaves_nothing(tmp_path, arguments, environ, message):
    for folder in ("data", "junk"):
        (tmp_path / folder).mkdir()
    sqlite3.connect(tmp_path / "data" / "poker.db").close()
    (tmp_path / "junk" / "poker.db").write_text("not SQLite " * 100)
    done = backup(tmp_path, *arguments, **environ)
    assert done.returncode == 2 and message in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "junk"]
