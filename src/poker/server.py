"""Puts a whole server together, and takes it down in order."""

import hashlib
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

import trio

from poker.actors.boards import Boards
from poker.actors.cashier import Cashier, Terms
from poker.actors.connection import Dependencies
from poker.actors.deadlines import Deadlines
from poker.actors.lease import Draining, Lease
from poker.actors.question_bank import QuestionBank
from poker.actors.redis_watch import RedisWatch
from poker.actors.root import Tree, open_tree
from poker.actors.runtime import Runtime
from poker.actors.wall_clock import WallClock
from poker.engine.table.commands import Drain
from poker.engine.table.rules import UNPACED, Pacing
from poker.formatting import counted, duration
from poker.games import GAMES, trivia_from
from poker.ops import routes as ops_routes
from poker.ops import wallet
from poker.ops.housekeeping import Housekeeping
from poker.ops.monitor import Monitor
from poker.ops.overview import Operations
from poker.protocol.spec import Games
from poker.settings import Settings
from poker.store.archive import SqlArchive
from poker.store.board_mirror import BoardMirror
from poker.store.disk import Folder
from poker.store.journal import Journal
from poker.store.leaderboards import Leaderboards
from poker.web import history, leaderboards, rounds, tournaments, trivia
from poker.web.app import create_app
from poker.web.correspondence import routes as correspondence_routes
from poker.web.correspondence.games import Correspondence
from poker.web.handshake import Handshakes
from poker.web.http import Http
from poker.web.listener import Listener
from poker.web.reader import Reader
from poker.web.services import Services, open_services
from poker.web.session_watch import SessionWatch
from poker.web.wallet import cashier as cashier_routes
from poker.web.wallet import escrow as escrow_routes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    services: Services
    tree: Tree
    ops: Operations
    stopping: trio.Event  # set to ask whoever opened the server to close it

    def drain(self) -> None:
        """Stop once the open rounds are over."""
        self.ops.drain_asked.set()


@asynccontextmanager
async def open_server(
    settings: Settings, listening: socket.socket, games: Games = GAMES
) -> AsyncIterator[Server]:
    """Serve on `listening` for the length of the block."""
    reader = Reader(settings.crowd_pause_ms / 1000)
    async with aclosing(reader), open_services(settings) as services:
        database, redis, nodes = services.database, services.redis, services.nodes
        questions = QuestionBank(database)
        if "trivia" in games:
            games = {**games, "trivia": trivia_from(questions.current)}
        mirror = BoardMirror(database, redis) if redis else None
        archive = SqlArchive(database, games, mirror, nodes)
        journal = Journal(Folder(settings.data_dir / "journal"), games)
        runtime = _runtime(settings)
        async with open_tree(
            runtime, games, archive, journal, max_tables=settings.max_tables
        ) as tree:
            ops, correspondence = Operations(services, tree), Correspondence(database, runtime)
            cashier = _cashier(services, tree) if settings.wallet_token else None
            if cashier:
                wallet.add_to(ops.sections, database)
            routes = [
                history.blueprint(tree.writer),
                leaderboards.blueprint(tree.writer, Leaderboards(database, mirror), games),
                rounds.blueprint(tree.writer, games),
                *([trivia.blueprint(questions, tree.lobby)] if "trivia" in games else []),
                tournaments.blueprint(tree),
                ops_routes.blueprint(ops),
                cashier_routes.blueprint(cashier),
                escrow_routes.blueprint(),
                *correspondence_routes.blueprints(correspondence),
            ]
            http = Http(create_app(services, routes))
            dependencies = Dependencies.of(tree, services.limits, settings.rate_limits, cashier)
            handshakes = Handshakes(services, dependencies, reader)
            listener = Listener(listening, settings, tree.supervisor, handshakes, http)
            services.sessions.subscribe(listener.mailbox)
            monitor = Monitor(ops)
            lease = Lease(nodes, tree, monitor) if nodes.url else None
            for actor in (
                WallClock(runtime.clock, tree.lobby.mailbox),
                monitor,
                lease,
                SessionWatch(services.sessions, nodes),
                redis and RedisWatch(redis),
                mirror and Boards(mirror),
                Housekeeping(ops.bans, ops.audit, database),
                Deadlines(correspondence, nodes),
                questions,
                cashier,
                reader,
                listener,
            ):
                if actor:
                    tree.supervisor.start(actor)
            server = Server(services, tree, ops, trio.Event())
            tree.supervisor.spawn(_drain_when_asked, server, lease)
            try:
                yield server
            finally:
                handshakes.hang_up()


async def _drain_when_asked(server: Server, lease: Lease | None) -> None:
    await server.ops.drain_asked.wait()
    began_s, tables = trio.current_time(), counted(server.tree.lobby.status.tables, "table")
    log.info("Draining %s: no more hands start, and open ones are played out.", tables)
    server.tree.lobby.mailbox.post(Drain())
    if lease:
        lease.mailbox.post(draining := Draining(trio.Event()))
        await draining.said.wait()
    await server.tree.drain()
    log.info("Drained after %s, and stopping.", duration(trio.current_time() - began_s))
    server.stopping.set()


def _cashier(services: Services, tree: Tree) -> Cashier:
    settings = services.settings
    terms = Terms(
        settings.wallet_cap,
        settings.wallet_rake_percent,
        settings.wallet_bank_rake_percent,
        settings.wallet_daily_win_cap,
        settings.jwt_secret,
    )
    return Cashier(tree, services.database, terms, services.nodes)


def _runtime(settings: Settings) -> Runtime:
    paced = Pacing.with_ceremony(settings.ceremony_ms, settings.gap_ms)
    seed = settings.deck_seed
    return Runtime(
        deck_key=settings.deck_key if seed is None else hashlib.sha256(seed.encode()).digest(),
        pacing=paced if settings.pacing else UNPACED,
        fixed_decks=seed is not None,
    )
