"""Keeps a second server out of a data folder, whose journal has room for one writer."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FolderInUse(Exception):
    pass


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """The kernel releases the lock when the process dies, however it dies."""
    with (folder / "lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FolderInUse(
                f"Another server is using the data folder {folder}. "
                "Stop it, or give this one its own with --data."
            ) from None
        yield
