"""What a load test is asked to do, and what can stop it."""

import resource
import ssl
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from poker.engine.table.rules import Rules

SPARE_FILES: Final = 150  # what a process needs beside its players' sockets


class Stopped(Exception):
    """The test cannot be run as asked. The message names the cause."""

    @staticmethod
    def first_of(group: BaseException) -> BaseException:
        while isinstance(group, BaseExceptionGroup):
            group = group.exceptions[0]
        return group


@dataclass(frozen=True)
class Plan:
    urls: tuple[str, ...]  # origins, such as http://127.0.0.1:8000; tables take them in turn
    tables: int
    seats: int = 6
    seconds: float = 30
    think_s: float = 2  # the mean of an exponential wait
    storm: bool = False  # drop every socket at once, a third of the way through
    slow_share: float = 0  # of tables, each watched by someone who never reads
    spectators: int = 0  # at the first table
    hands_per_table: int | None = None  # then its players leave, and open another
    entropy: bool = False  # every seat adds to every shuffle, as a browser does
    tolerate_faults: bool = False
    patience_s: float = 20  # with no answer, before a table's sockets are opened afresh
    ca_file: Path | None = None
    join_code: str | None = None
    jobs: int | None = None
    rules: Rules | None = None  # of a game other than poker
    entrants: int = 0  # in a tournament, whose levels then last `seconds`
    ranked: bool = False  # the hands count on the leaderboards, and the guests cannot be pruned
    lead_in_s: float = 0.5  # of play before the window opens

    @property
    def sockets(self) -> int:
        players = self.entrants or self.tables * self.seats
        return players + self.spectators + int(self.tables * self.slow_share)

    def as_real_game(self) -> "Plan":
        """For a server with pacing on. The lead-in lets a usual share of tables be in a pause."""
        return replace(self, entropy=True, ranked=True, lead_in_s=min(self.seconds / 3, 10))

    def has_slow_reader(self, table: int) -> bool:
        return int((table + 1) * self.slow_share) > int(table * self.slow_share)

    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise Stopped(f"{self.ca_file} is not a readable PEM certificate: {error}") from None


def raise_file_limit() -> int:
    """Take as many open files as the system allows, and say how many that is."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, 65_536, 10_240):  # macOS refuses its own "unlimited"
        with suppress(ValueError, OSError):
            if wanted >= soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft
