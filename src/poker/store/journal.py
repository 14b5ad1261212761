"""The journal: every record, in the kernel's hands before any player hears of it.

It is a run of segment files, each named for its position in one endless stream of bytes, and a
mark. Appends are not synced, so they outlive the process but not the machine. Hence the mark:
a journal is trusted only under the boot that wrote it, or where a clean shutdown synced it.

Nothing here raises because of the disk. A journal that cannot keep its promise is abandoned: it
loses its mark, so that no restart trusts it, and `problem` says why.
"""

import logging
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from time import monotonic
from typing import Final

import msgspec

from poker.protocol.spec import Games
from poker.store.codec import Codec, UnknownGame
from poker.store.disk import Disk
from poker.store.frames import MAX_BODY_BYTES, Damaged, frame, unframe
from poker.store.records import Record

log = logging.getLogger(__name__)

FORMAT: Final = 2  # in 1, which is read as it is, every record is poker's
SEGMENT_BYTES: Final = 4 * 1024 * 1024
MAX_BYTES: Final = 1024 * 1024 * 1024
# An append holds up every table, so three of this length within a minute are too many.
STALL_S: Final = 0.5
FIRST_REST_S: Final = 300.0  # before a stalling disk is tried again; it doubles each time
UNMARK_EVERY_S: Final = 1.0

_MARK: Final = "mark.json"
_SEGMENT: Final = re.compile(r"[0-9]{16}\.journal")


class NewerJournal(Exception):
    pass


class _Mark(msgspec.Struct):
    format: int
    boot: str = ""
    synced_to: int | None = None


class Journal:
    def __init__(
        self,
        disk: Disk,
        games: Games,
        *,
        segment_bytes: int = SEGMENT_BYTES,
        max_bytes: int = MAX_BYTES,
        stopwatch: Callable[[], float] = monotonic,
    ) -> None:
        self.problem: str | None = "it has not been opened"
        self.end = 0
        self.max_bytes = max_bytes
        self._disk = disk
        self._codec = Codec(games)
        self._segment_bytes = segment_bytes
        self._stopwatch = stopwatch
        self._starts: list[int] = []
        self._stalls: deque[float] = deque(maxlen=3)
        self._rest_s, self._rests_until = FIRST_REST_S, float("-inf")
        self._unmark_at: float | None = None  # abandoned, but the disk would not let the mark go

    @property
    def start(self) -> int:
        return self._starts[0] if self._starts else self.end

    @property
    def size(self) -> int:
        return self.end - self.start

    def open(self, visit: Callable[[Record], None]) -> str | None:
        """Show `visit` each record, and get ready to append.

        Returns None if the journal can be trusted. Otherwise it has been emptied, the caller must
        forget what it was shown, and the result says why.
        """
        try:
            self._check(visit)
        except UnknownGame as unknown:
            raise NewerJournal(
                f"The journal has a table that cannot be read. {unknown} Start a server that has "
                "it, or remove the folder `journal` and lose whatever the database lacks."
            ) from None
        except (Damaged, OSError) as distrust:
            self.renew()
            return str(distrust)
        self._put_mark()
        if self._unmark_at is None:
            return None
        self._starts = []
        return "the disk takes no changes, so it may have been abandoned without a sign"

    def renew(self) -> None:
        """Start afresh, throwing away all that is there."""
        self._starts = []
        try:
            self._disk.delete(_MARK)
            for name in filter(_SEGMENT.fullmatch, self._disk.sizes()):
                self._disk.delete(name)
        except OSError as error:
            return self._abandon(_reason(error))
        self._put_mark()

    def mend(self) -> None:
        """Renew an abandoned journal, unless the disk is resting: a try holds up every table."""
        began = self._stopwatch()
        if began >= self._rests_until:
            self.renew()
            if self._stopwatch() - began > 3 * STALL_S:
                self._rest()

    def append(self, record: Record) -> bool:
        """Whether the record is now in the journal, up to `end`."""
        if self.problem:
            if self._unmark_at is not None and self._stopwatch() >= self._unmark_at:
                self._unmark()
            return False
        length, starts = len(data := frame(record)), self._starts
        if length > MAX_BODY_BYTES:  # it would read back as damage
            self._abandon(f"table {record.code} made a record of {length:,} bytes")
            return False
        if (self.end - starts[0] if starts else 0) + length > self.max_bytes:
            self._abandon(f"it has reached its limit of {self.max_bytes:,} bytes")
            return False
        if not starts or self.end - starts[-1] >= self._segment_bytes:
            starts.append(self.end)
        began = self._stopwatch()
        try:
            self._disk.append(_name(starts[-1]), data)
        except OSError as error:
            self._abandon(_reason(error))
            return False
        self.end += length
        if self._stopwatch() - began > STALL_S:
            self._stalls.append(began)
            if len(self._stalls) == 3 and began - self._stalls[0] < 60:
                self._rest()
        return True

    def read(self, position: int, most: int) -> tuple[list[Record], int]:
        """Up to `most` records from `position`, and the position after them.

        What cannot be read is given up: the result is then no records, at the end.
        """
        try:
            records, after = self._read(position, most)
            if not records and after < self.end:
                raise Damaged("an entry is cut short")
        except (Damaged, OSError) as error:
            self._abandon(f"it cannot be read back: {error}")
            return [], self.end
        return records, after

    def trim(self, position: int) -> None:
        """Delete the segments that lie wholly before `position`."""
        try:
            while len(self._starts) > 1 and self._starts[1] <= position:
                self._disk.delete(_name(self._starts[0]))
                del self._starts[0]
        except OSError as error:
            self._abandon(_reason(error))

    def close(self) -> None:
        """Sync, and mark the journal as good after a reboot too."""
        if self._unmark_at is not None:
            self._unmark()
        with suppress(OSError):
            if not self.problem:
                for start in self._starts:
                    self._disk.sync(_name(start))
                self._put_mark(synced_to=self.end)
            self._disk.close()
        self.problem = "it is closed"

    def _check(self, visit: Callable[[Record], None]) -> None:
        sizes = self._disk.sizes()
        mark = self._read_mark() if _MARK in sizes else None
        self._starts = sorted(int(name[:16]) for name in sizes if _SEGMENT.fullmatch(name))
        self.end = self.start
        for start in self._starts:
            if start != self.end:
                raise Damaged("a segment is missing or cut short")
            self.end += sizes[_name(start)]
        if mark is None:
            if self._starts:
                raise Damaged("it was abandoned")
            return
        if mark.synced_to is None and mark.boot != self._disk.boot:
            raise Damaged("the machine restarted before it was synced")
        if self._starts and mark.synced_to not in (None, self.end):
            raise Damaged("it has changed since the server stopped")
        position = self.start
        while True:
            records, position = self._read(position, 1000)
            if not records:
                break
            for record in records:
                visit(record)
        if position < self.end:  # the process died inside its last append, which nobody heard of
            if position < self._starts[-1]:
                raise Damaged("an entry is cut short")
            self._disk.truncate(_name(self._starts[-1]), position - self._starts[-1])
            self.end = position

    def _read(self, position: int, most: int) -> tuple[list[Record], int]:
        if position >= self.end:
            return [], self.end
        position = max(position, self.start)
        start = max(start for start in self._starts if start <= position)
        size = min(self.end - position, MAX_BODY_BYTES + 64)
        data = self._disk.read(_name(start), position - start, size)
        records, used = unframe(data, most, self._codec)
        return records, position + used

    def _read_mark(self) -> _Mark:
        try:
            mark = msgspec.json.decode(self._disk.read(_MARK, 0, 1024), type=_Mark)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Damaged("its mark is unreadable") from None
        if mark.format > FORMAT:
            raise NewerJournal(
                f"The journal has format {mark.format}, from a newer release; this one reads "
                f"up to {FORMAT}. Upgrade the server."
            )
        return mark

    def _put_mark(self, synced_to: int | None = None) -> None:
        try:
            self._disk.replace(
                _MARK, msgspec.json.encode(_Mark(FORMAT, self._disk.boot, synced_to))
            )
        except OSError as error:
            return self._abandon(_reason(error))
        self.problem = self._unmark_at = None
        self._stalls.clear()

    def _rest(self) -> None:
        self._abandon("the disk keeps stalling")
        self._rests_until = self._stopwatch() + self._rest_s
        self._rest_s = min(2 * self._rest_s, 16 * FIRST_REST_S)

    def _abandon(self, why: str) -> None:
        if why != self.problem:
            log.error("The journal is abandoned, so a restart would void open hands: %s", why)
        self.problem = why
        self._unmark()

    def _unmark(self) -> None:
        try:
            self._disk.delete(_MARK)
        except OSError:  # until this works, only the database can tell that the journal is stale
            self._unmark_at = self._stopwatch() + UNMARK_EVERY_S
        else:
            self._unmark_at = None


@lru_cache(maxsize=1)
def _name(start: int) -> str:
    return f"{start:016d}.journal"


def _reason(error: OSError) -> str:
    return f"the disk failed ({error.strerror or type(error).__name__})"
