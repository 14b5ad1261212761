"""What one worker has seen since it last reported."""

import math
from collections import Counter
from dataclasses import dataclass, field
from time import monotonic
from typing import Final, Literal

Count = Literal[
    "seated",
    "warmed_up",
    "hands",
    "reconnects",
    "moves",
    "stalls",
    "voided_hands",
    "rollbacks",
    "lost_hands",
    "slow_readers_closed",
    "tables_closed",
    "played_again",
    "refused_moves",
    "late",
]

LATE_S: Final = 0.01  # an action sent this long after it was due was held up by the generator
_EXAMPLES: Final = 5


@dataclass
class Reading:
    counts: Counter[Count] = field(default_factory=Counter)
    latencies_s: list[float] = field(default_factory=list)
    errors: int = 0
    examples: list[str] = field(default_factory=list)  # of the errors
    recovered_after_s: float = 0  # from the storm until the latest table had everyone back
    cpu_s: float = 0

    def add(self, other: "Reading") -> None:
        self.counts.update(other.counts)
        self.latencies_s += other.latencies_s
        self.errors += other.errors
        self.examples = (self.examples + other.examples)[:_EXAMPLES]
        self.recovered_after_s = max(self.recovered_after_s, other.recovered_after_s)
        self.cpu_s += other.cpu_s


class Meter:
    """Errors and faults always count. Actions and hands count only inside the window."""

    def __init__(self, tolerate_faults: bool) -> None:
        self.reading = Reading()
        self.opens_at = self.closes_at = math.inf
        self._tolerate_faults = tolerate_faults

    def take(self) -> Reading:
        taken, self.reading = self.reading, Reading()
        return taken

    def count(self, what: Count) -> None:
        self.reading.counts[what] += 1

    def action(self, due: float, late_s: float) -> None:
        """Everyone has now seen an action."""
        if self.opens_at <= due < self.closes_at:
            self.reading.latencies_s.append(monotonic() - due)
            if late_s > LATE_S:
                self.count("late")

    def hand(self) -> None:
        if self.opens_at <= monotonic() < self.closes_at:
            self.count("hands")

    def error(self, text: str) -> None:
        self.reading.errors += 1
        if len(self.reading.examples) < _EXAMPLES:
            self.reading.examples.append(text)

    def fault(self, what: Count, text: str) -> None:
        """Something that only a crash, a freeze or a takeover excuses."""
        self.count(what)
        if not self._tolerate_faults:
            self.error(text)
