"""One measured run against each kind of server. Every run has a fresh one."""

import secrets
import sys
from contextlib import ExitStack
from dataclasses import replace
from tempfile import TemporaryDirectory
from time import monotonic

import psutil

from bench.load import release
from bench.load.baselines import (
    EchoParty,
    PeerParty,
    RelayParty,
    baseline,
    echo_command,
    peer_command,
    relay_command,
)
from poker.load.run import run
from poker.load.throwaway import throwaway_server
from tests.services import PostgresServer, RedisServer, free_port


def ours(plan, paced=False, **environment):
    with throwaway_server({"POKER_PACING": "on" if paced else "off"} | environment) as server:
        plan = replace(plan, urls=(server.url,))
        return run(plan, operator_token=server.operator_token, pids=[server.pid])


def without_pause(plan, paced=False):
    """Ours, reading each move as it comes even under a crowd."""
    return ours(plan, paced, POKER_CROWD_PAUSE_MS="0")


def released(plan, paced=False):
    report = ours(plan, paced, PYTHONPATH=str(release.source()))
    if report.server_version != release.VERSION:
        sys.exit(f"Version {report.server_version} ran in place of {release.VERSION}.")
    return report


def peer(plan):
    with (
        TemporaryDirectory(prefix="poker-peer-") as folder,
        baseline([*peer_command(), f"{folder}/history.db"]) as (url, pid),
    ):
        return run(replace(plan, urls=(url,)), pids=[pid], party=PeerParty)


def relay(plan):
    with baseline(relay_command()) as (url, pid):
        return run(replace(plan, urls=(url,)), pids=[pid], party=RelayParty)


def echo(plan):
    with baseline(echo_command()) as (url, pid):
        return run(replace(plan, urls=(url,)), pids=[pid], party=EchoParty)


class DurablePostgres(PostgresServer):
    """With the defaults that the tests turn off for speed."""

    def command(self):
        return [*super().command(), "-c", "fsync=on", "-c", "shared_buffers=128MB"]


def on_postgresql(plan, nodes=1):
    """Returns the report, and the CPU per action of PostgreSQL and of Redis, in microseconds."""
    with ExitStack() as stack:
        stores = stack.enter_context(DurablePostgres()), stack.enter_context(RedisServer())
        names = "JWT_SECRET", "JWT_REFRESH_SECRET", "POKER_DECK_KEY", "POKER_OPERATOR_TOKEN"
        shared = {name: secrets.token_hex(32) for name in names}
        shared |= {"DATABASE_URL": stores[0].new_database(), "REDIS_URL": stores[1].url}
        servers = []
        for _ in range(nodes):
            port = free_port()
            settings = shared | {"POKER_NODE_URL": f"http://127.0.0.1:{port}"}
            servers.append(stack.enter_context(throwaway_server(settings, port)))
        marks = []

        def mark(progress):
            if progress.phase == "measuring" and progress.done in (0, progress.total):
                marks.append((monotonic(), [family_cpu_s(store.process.pid) for store in stores]))

        report = run(
            replace(plan, urls=tuple(server.url for server in servers)),
            operator_token=shared["POKER_OPERATOR_TOKEN"],
            pids=[server.pid for server in servers],
            on_progress=mark,
        )
    (began, before), (ended, after) = marks
    actions = report.actions_per_second * (ended - began)
    return report, *[1e6 * (b - a) / actions for a, b in zip(before, after, strict=True)]


def family_cpu_s(pid):
    """Of a process and its children, those that have ended included."""
    parent = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in (parent, *parent.children(recursive=True)))
