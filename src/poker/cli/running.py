"""How `poker top` finds a server on this machine, whatever its port and its data folder.

Each server keeps a note in a folder that only its user can open, and holds a lock on it. So a note
that is not locked is a dead server's. A note says where the token is kept, never what it is.
"""

import fcntl
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec


class Running(msgspec.Struct, frozen=True):
    url: str
    data_dir: str
    env_file: str


@contextmanager
def leave_note(url: str, data_dir: Path) -> Iterator[None]:
    """Serving does not depend on it, so a failure is let pass."""
    with ExitStack() as stack:
        with suppress(OSError):
            running_servers()
            server = Running(url, os.path.abspath(data_dir), os.path.abspath(".env"))
            draft = _folder() / f"{os.getpid()}.draft"
            note = stack.enter_context(draft.open("wb", buffering=0))
            fcntl.flock(note, fcntl.LOCK_EX)
            note.write(msgspec.json.encode(server))
            stack.callback(draft.replace(draft.with_suffix(".json")).unlink, missing_ok=True)
        yield


def running_servers() -> list[Running]:
    """This user's live servers. The notes of dead ones are cleared away."""
    servers = []
    with suppress(OSError):
        for path in sorted(_folder().glob("*.json")):
            with suppress(OSError, msgspec.DecodeError), path.open("rb") as note:
                try:
                    fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    servers.append(msgspec.json.decode(note.read(), type=Running))
                else:
                    path.unlink()
    return servers


def _folder() -> Path:
    folder = Path(tempfile.gettempdir()) / f"trio-poker-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    # Whoever could write here could have the token sent to an address of their own.
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise PermissionError(folder)
    return folder
