"""`poker serve`."""

import gc
import logging
import os
import signal
import socket
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Final

import psutil
import trio
import typer

from poker import __version__
from poker.actors.runtime.actor import Actor
from poker.actors.runtime.clock import PlainClock
from poker.cli.logs import Lines, open_log
from poker.cli.output import fail, out
from poker.cli.running import leave_note
from poker.engine.values import HandId
from poker.games import GAMES
from poker.load.plan import raise_file_limit
from poker.ops.health.actors import code_of
from poker.protocol.spec import Games
from poker.server import Server, open_server
from poker.settings import Settings, SettingsError, load_settings, secret_path
from poker.settings_source import read_source
from poker.store.database import NewerDatabase, Unavailable
from poker.store.folder_lock import FolderInUse, lock_folder
from poker.store.journal import NewerJournal
from poker.store.move import require_right_store
from poker.web.listener import listen

log = logging.getLogger(__name__)

STOP_DEADLINE_S: Final = 8

_EVERYWHERE: Final = ("0.0.0.0", "::")
_TOKEN: Final = "POKER_OPERATOR_TOKEN"


def command(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets in others on the network.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    data: Annotated[Path, typer.Option(help="For accounts, hands and secrets.")] = Path("data"),
) -> None:
    """Serve the game. Ctrl-C or SIGTERM stops it, and SIGUSR1 lets open hands finish first.

    Example: poker serve --host 0.0.0.0
    """
    serve(GAMES, host, port, data)


def serve(games: Games, host: str, port: int, data: Path) -> None:
    raise_file_limit()
    try:
        settings = load_settings(os.environ, data)
        with (
            open_log(json=settings.production) as lines,
            lock_folder(settings.data_dir),
            _listen(host, port) as listening,
        ):
            for warning in read_source(os.environ).warnings:
                log.warning(warning)
            require_right_store(settings.data_dir, settings.database_url)
            trio.run(_serve, games, settings, listening, lines, clock=PlainClock())
    except (SettingsError, FolderInUse, NewerDatabase, NewerJournal, Unavailable) as error:
        fail(str(error))
    except OSError as error:
        fail(f"Cannot use {error.filename or data}: {error.strerror}.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        fail(f"Cannot listen on {host}, port {port}: {reason}. Choose another --host or --port.")


async def _serve(games: Games, settings: Settings, listening: socket.socket, lines: Lines) -> None:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM, signal.SIGUSR1) as signals:
        async with open_server(settings, listening, games) as server:

            async def obey() -> None:
                async for number in signals:
                    server.drain() if number == signal.SIGUSR1 else server.stopping.set()

            server.tree.supervisor.spawn(obey)
            # Messages make no cycles, so there is little to collect; a full pass stops every table.
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
            lines.hand_of = partial(_hand_of, server)
            host, port = listening.getsockname()[:2]
            with leave_note(_local_url(host, port), settings.data_dir):
                _announce(settings, lines, host, port)
                await server.stopping.wait()
            # Whatever hangs from here on, the journal already has all that was acknowledged.
            signal.alarm(STOP_DEADLINE_S)


def _hand_of(server: Server, actor: Actor) -> HandId | None:
    table = server.tree.table(code_of(actor) or "")
    return table.round_id if table else None


def _local_url(host: str, port: int) -> str:
    shown = "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    return f"http://{shown}:{port}"


def _announce(settings: Settings, formatter: Lines, host: str, port: int) -> None:
    url = _local_url(host, port)
    lines = [f"Open {url} to play."]
    if settings.public_url:
        public = f"Version {__version__}. Players open {settings.public_url} to play."
        lines = [public, f"Open {url} to reach it without the proxy."]
    if settings.production:
        if not settings.operator_token:
            lines.append(f"{_TOKEN} is not set, so /ops and /metrics are shut.")
        record = logging.LogRecord(__name__, logging.INFO, "", 0, " ".join(lines), None, None)
        return print(formatter.format(record), flush=True)
    if host in _EVERYWHERE and not settings.public_url:
        lines += [f"Friends on your network open http://{own}:{port}" for own in _own_addresses()]
    elif host in ("127.0.0.1", "::1") and not settings.public_url:
        lines.append(
            "To let in friends on your network: `make run HOST=0.0.0.0`, "
            "or `poker serve --host 0.0.0.0`."
        )
    kept = not read_source(os.environ).text(_TOKEN)
    token = f"the token in {secret_path(settings.data_dir, _TOKEN)}" if kept else _TOKEN
    lines.append(f"To check its health: `poker top`, or {url}/ops with {token}")
    out.print("\n".join(lines), soft_wrap=True)
    sys.stdout.flush()


def _own_addresses() -> list[str]:
    return [
        found.address
        for interface in psutil.net_if_addrs().values()
        for found in interface
        if found.family == socket.AF_INET and not found.address.startswith(("127.", "169.254."))
    ]
