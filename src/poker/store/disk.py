"""The few file operations that the journal needs, so that a simulation can supply its own."""

import os
import socket
from pathlib import Path
from typing import Protocol

import psutil


class Disk(Protocol):
    """A flat folder. Every method may raise `OSError`."""

    boot: str  # differs after a reboot and on another machine, where unsynced writes may be gone

    def sizes(self) -> dict[str, int]: ...

    def read(self, name: str, offset: int, size: int) -> bytes: ...

    def append(self, name: str, data: bytes) -> None:
        """Hand all of `data` to the kernel, where it survives this process."""

    def replace(self, name: str, data: bytes) -> None:
        """Write a whole file, atomically and durably."""

    def truncate(self, name: str, size: int) -> None: ...

    def sync(self, name: str) -> None: ...

    def delete(self, name: str) -> None: ...

    def close(self) -> None: ...


class Folder:
    def __init__(self, path: Path) -> None:
        self.boot = _boot_id()
        self._path = path
        self._appending: tuple[str, int] | None = None

    def sizes(self) -> dict[str, int]:
        self._path.mkdir(mode=0o700, exist_ok=True)
        return {file.name: file.stat().st_size for file in self._path.iterdir()}

    def read(self, name: str, offset: int, size: int) -> bytes:
        with (self._path / name).open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def append(self, name: str, data: bytes) -> None:
        if self._appending is None or self._appending[0] != name:
            self.close()
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
            self._appending = name, os.open(self._path / name, flags, 0o600)
        while data:
            data = data[os.write(self._appending[1], data) :]

    def replace(self, name: str, data: bytes) -> None:
        draft = self._path / f"{name}.new"
        draft.write_bytes(data)
        _sync(draft)
        draft.replace(self._path / name)
        _sync(self._path)

    def truncate(self, name: str, size: int) -> None:
        os.truncate(self._path / name, size)

    def sync(self, name: str) -> None:
        _sync(self._path / name)

    def delete(self, name: str) -> None:
        if self._appending and self._appending[0] == name:
            self.close()
        (self._path / name).unlink(missing_ok=True)

    def close(self) -> None:
        appending, self._appending = self._appending, None
        if appending:
            os.close(appending[1])


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _boot_id() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return f"{socket.gethostname()} {psutil.boot_time():.0f}"
