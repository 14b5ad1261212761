"""Throwaway PostgreSQL and Redis servers, and the fixtures built on them.

`database` runs a test on SQLite and on PostgreSQL. `postgres_url` and `redis_url` are empty
stores on servers that the session shares. `own_postgres` and `own_redis` are for one test alone,
which may `kill()`, `start()`, `freeze()` and `thaw()` them.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg
import pytest
import redis as redis_client

from poker.store.database import Database
from poker.store.redis import Redis


def missing(what, how):
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(f"{what} is missing: {how}")
    pytest.skip(f"needs {what}: {how}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Daemon:
    """A server in a folder of its own, which keeps its port and data across restarts."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="poker-test-"))
        self.process = None
        self.run_as = {}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, cwd=self.folder, **self.run_as
            )
        deadline = time.monotonic() + 60
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.03)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 2):
            return True
        return False

    def freeze(self):
        self._signal(signal.SIGSTOP)

    def thaw(self):
        self._signal(signal.SIGCONT)

    def kill(self):
        self.freeze()  # so that it forks nothing while its children are listed
        family = self._signal(signal.SIGKILL)
        self.process.wait()
        for member in family:
            with suppress(psutil.NoSuchProcess):
                while member.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.005)

    def stop(self):
        """Shut down properly: a killed PostgreSQL leaves its shared memory behind."""
        if self.process is not None and self.process.poll() is None:
            self.thaw()
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(10)
            except subprocess.TimeoutExpired:
                self.kill()

    def _signal(self, number):
        if self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        family = [parent, *parent.children(recursive=True)]
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)
        return family


class PostgresServer(Daemon):
    stop_signal = signal.SIGQUIT  # no checkpoint: the data is about to be deleted

    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        if initdb is None:
            missing("PostgreSQL", "apt-get install postgresql")
        super().__init__()
        self.bin = Path(initdb).parent
        self.url = f"postgresql://poker@127.0.0.1:{self.port}/postgres"
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.run_as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = "-D data -U poker -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run(
            [initdb, *options.split()],
            check=True,
            capture_output=True,
            cwd=self.folder,
            **self.run_as,
        )

    def command(self):
        # Tests kill the process, never the machine, and that loses nothing without fsync.
        options = (
            f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
            " -c shared_buffers=32MB -c dynamic_shared_memory_type=mmap"
        )
        return [self.bin / "postgres", *options.split()]

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=2):
            return True
        return False

    def new_database(self):
        """The address of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name


class RedisServer(Daemon):
    def __init__(self):
        if shutil.which("redis-server") is None:
            missing("Redis", "apt-get install redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def client(self):
        return redis_client.Redis.from_url(self.url, decode_responses=True, protocol=2)


@pytest.fixture(scope="session")
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def own_postgres():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def own_redis():
    with RedisServer() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    return postgres_server.new_database()


@pytest.fixture
def redis_url(redis_server):
    with redis_server.client() as client:
        client.flushall()
    return redis_server.url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """None for SQLite, as in the settings."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
async def database(database_url, tmp_path):
    database = Database(database_url, tmp_path)
    await database.open()
    yield database
    database.close()


@pytest.fixture
def redis(redis_url):
    redis = Redis(redis_url)
    yield redis
    redis.close()
