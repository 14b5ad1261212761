"""What a host chooses for a table, and the pace that the server keeps."""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from poker.engine.values import Chips, Millis, Refusal

# A full table of these, rebought thousands of times, is still exact in JavaScript.
MAX_CHIPS: Final = 1_000_000_000
MAX_TURN_SECONDS: Final = 30 * 24 * 3600  # by correspondence; a live table takes `ActionSeconds`
MAX_RAKE_PERCENT: Final = 50

Amount = Annotated[int, Meta(ge=1, le=MAX_CHIPS)]
Ante = Annotated[int, Meta(ge=0, le=MAX_CHIPS)]
ActionSeconds = Annotated[int, Meta(ge=10, le=600)]
BankSeconds = Annotated[int, Meta(ge=0, le=600)]


class SitAndGo(Struct, frozen=True, rename="camel", gc=False):
    stack: Amount
    level_seconds: Annotated[int, Meta(ge=10, le=7200)] = 600


class Rules(Struct, frozen=True, kw_only=True, rename="camel", gc=False):
    small_blind: Amount
    big_blind: Amount
    min_buy_in: Amount
    max_buy_in: Amount
    seats: Annotated[int, Meta(ge=2, le=9)] = 9
    action_seconds: Annotated[int, Meta(ge=1, le=MAX_TURN_SECONDS)] = 30
    fairness: Literal["sealed", "open"] = "sealed"
    ante: Ante = 0
    big_blind_ante: bool = False  # the big blind alone pays `ante`
    straddle: bool = False
    time_bank_seconds: BankSeconds = 0
    run_twice: bool = False
    rabbit_hunt: bool = False
    approval: bool = False  # the host approves each seat and buy-in
    spectators: bool = True
    ranked: bool = True
    sit_and_go: SitAndGo | None = None
    wallet: bool = False  # every chip comes from a player's balance, and goes back to one
    rake_percent: Annotated[int, Meta(ge=0, le=MAX_RAKE_PERCENT)] = 0  # the operator's choice


def check_rules(rules: Rules) -> None:
    """Refuse settings that are each in range but make no game together."""
    if rules.small_blind > rules.big_blind:
        raise Refusal("bad_settings", "The small blind cannot be more than the big blind.")
    if rules.min_buy_in > rules.max_buy_in:
        raise Refusal("bad_settings", "The smallest buy-in cannot be more than the largest.")
    if rules.wallet and rules.sit_and_go:
        raise Refusal("bad_settings", "A sit-and-go cannot be played for wallet chips.")
    most = rules.sit_and_go.stack if rules.sit_and_go else rules.max_buy_in
    if most < rules.big_blind:
        raise Refusal(
            "bad_settings", f"A full stack of {most:,} must cover the big blind. Lower the blinds."
        )


class Pacing(Struct, frozen=True, gc=False):
    """How long each moment stays on view."""

    countdown_ms: Millis = 5000
    matched_bets_ms: Millis = 650
    runout_ms: Millis = 1500
    showdown_ms: Millis = 2000
    between_hands_ms: Millis = 5000

    @classmethod
    def with_ceremony(cls, ceremony_ms: Millis, gap_ms: Millis) -> "Pacing":
        """The winner's animation takes 2.7 s, so no setting may cut into it."""
        ceremony_ms = min(max(ceremony_ms, 2700), 60_000)
        return cls(between_hands_ms=ceremony_ms + min(max(gap_ms, 0), 60_000))


UNPACED: Final = Pacing(0, 0, 0, 0, 0)


def chips(amount: Chips) -> str:
    return f"{amount:,}"
