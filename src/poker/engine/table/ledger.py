"""Who brought what and who has what. The nets always sum to zero."""

from msgspec import Struct

from poker.engine.table.room import Departed, Room
from poker.engine.values import Chips, UserId


class LedgerRow(Struct, frozen=True, rename="camel", gc=False):
    user_id: UserId
    name: str
    bought: Chips
    adjusted: Chips  # by the host; like a buy-in, it is neither won nor lost
    cashed: Chips
    stack: Chips
    net: Chips


def ledger(room: Room) -> tuple[LedgerRow, ...]:
    """A row a person, the biggest winner first, as of the last finished hand."""
    past = {row.user_id: row for row in room.departed}
    stacks = {seat.user_id: seat.stack for seat in room.seats}
    for seat in room.seats:
        before = past.get(seat.user_id, Departed(seat.user_id, seat.name, 0, 0, 0))
        past[seat.user_id] = Departed(
            seat.user_id,
            seat.name,
            before.bought + seat.bought,
            before.adjusted + seat.adjusted,
            before.cashed,
        )
    rows = []
    for row in past.values():
        stack = stacks.get(row.user_id, 0)
        net = stack + row.cashed - row.bought - row.adjusted
        rows.append(
            LedgerRow(row.user_id, row.name, row.bought, row.adjusted, row.cashed, stack, net)
        )
    return tuple(sorted(rows, key=lambda row: -row.net))


def imbalance(room: Room) -> Chips:
    """Chips made, or lost if negative. Anything but zero is a bug."""
    seated = sum([seat.stack - seat.bought - seat.adjusted for seat in room.seats])
    return seated + sum([row.cashed - row.bought - row.adjusted for row in room.departed])
