"""Who is the host. A host hands over, leaves for good, or is away and has a stand-in."""

from typing import Final

from poker.engine.table import names, petitions
from poker.engine.table.draft import Draft
from poker.engine.table.room import Room, Seat
from poker.engine.table.state import Table
from poker.engine.values import UserId

AWAY_MS: Final = 60_000  # longer than a reload, a tunnel or a restart


def make_host(draft: Draft, heir: Seat) -> None:
    _set_host(draft, heir.user_id)
    draft.tell("host", f"{heir.name} is now the host.")


def give_up(draft: Draft) -> None:
    """A new host would betray that the old one is leaving, so it waits for the round's end."""
    seat = draft.room.seat_of(draft.room.host)
    if seat and seat.leaving:
        draft.set_seat(seat, abdicates=True)
    else:
        pass_on(draft)


def pass_on(draft: Draft) -> None:
    """Give the table to a co-host, or else to whoever has sat longest and is still here."""
    room, present = draft.room, draft.table.present

    def rank(seat: Seat) -> tuple[bool, bool, bool, int]:
        user_id = seat.user_id
        return seat.leaving, user_id not in present, not room.hosted_by(user_id), seat.sitting

    if heirs := _heirs(room):
        return make_host(draft, min(heirs, key=rank))
    draft.set_room(hostless=True)
    if not room.cohosts:
        petitions.decline_all(draft, "The host has left. Take a seat to host.")


def host_is_away(table: Table) -> bool:
    """Whether no host or co-host is here. One who has left in mid-round still seems to be."""
    room = table.room
    if room.directed or room.host in table.present:
        return False
    return not any(
        user_id in table.present or ((seat := room.seat_of(user_id)) and seat.leaving)
        for user_id in (room.host, *room.cohosts)
    )


def watch(draft: Draft) -> None:
    """Give the table back to a host who has returned, and time the absence of one who has not."""
    table, owner = draft.table, draft.room.away_host
    if owner and owner in table.present and not table.room.asleep:
        _set_host(draft, owner)
        draft.tell("host", f"{names.of(table, owner)} is back, and is the host again.")
    needed = host_is_away(draft.table) and bool(_stand_ins(draft.table))
    if needed != (table.stand_in_ts is not None):
        draft.set(stand_in_ts=draft.now + AWAY_MS if needed else None)


def name_stand_in(draft: Draft) -> None:
    room, here = draft.room, _stand_ins(draft.table)
    draft.set(stand_in_ts=None)
    if not here:
        return
    heir = min(here, key=lambda seat: seat.sitting)
    if room.hostless:
        return make_host(draft, heir)
    draft.set_room(away_host=room.away_host or room.host)
    _set_host(draft, heir.user_id)
    draft.tell("host", f"The host is away, so {heir.name} hosts until they are back.")


def _set_host(draft: Draft, user_id: UserId) -> None:
    room = draft.room
    draft.set_room(
        host=user_id,
        cohosts=tuple(cohost for cohost in room.cohosts if cohost != user_id),
        hostless=False,
        away_host=None if room.away_host == user_id else room.away_host,
    )


def _heirs(room: Room) -> list[Seat]:
    unfit = (room.host, *room.removed)  # someone removed keeps their seat until the round is over
    return [seat for seat in room.seats if seat.user_id not in unfit and not seat.bot]


def _stand_ins(table: Table) -> list[Seat]:
    if table.room.asleep:  # its last record has been made
        return []
    return [seat for seat in _heirs(table.room) if seat.user_id in table.present]
