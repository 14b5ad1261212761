"""Every transition of a table starts here.

`request` and `order` take a state and give a `Change`, or raise a `Refusal` that names the
mistake. Time and seals are passed in, and nothing is sent or stored: the table actor does that.
"""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from poker.engine.table import (
    backing,
    commands,
    daily_cap,
    deferred,
    directed,
    flow,
    hosting,
    names,
    petitions,
    presence,
    seats,
    sit_and_go,
    succession,
    waiting_list,
)
from poker.engine.table.direction import Orders
from poker.engine.table.draft import Draft
from poker.engine.table.entries import Entry, Start
from poker.engine.table.ledger import imbalance
from poker.engine.table.room import Person, is_bot
from poker.engine.table.state import Change, Table
from poker.engine.values import RESTORED, BrokenInvariant, Millis, Refusal, UserId

FROZEN: Final = ("table_frozen", "This table has a fault. Its chips are safe, and frozen.")


def request(
    table: Table,
    who: Person,
    asked: commands.TableRequest,
    now: Millis,
    debit: commands.Debit | None = None,
) -> Change:
    """A request that comes with a `debit` and is refused still gives a change: the refund."""
    draft = Draft(table, now)
    if debit is None:
        return _request(draft, table, who, asked, paid=False)
    if not backing.take(draft, debit):
        raise Refusal("debit_lapsed", "That took too long, and your chips went back. Try again.")
    taken = draft.table
    try:
        daily_cap.require_room_to_win(draft, who.id)
        return _request(draft, table, who, asked, paid=True)
    except Refusal as refusal:
        refund = _finish(Draft(taken, now), table)
        return replace(refund, refusal=Refusal(refusal.code, refusal.message))


def _request(
    draft: Draft, table: Table, who: Person, asked: commands.TableRequest, paid: bool
) -> Change:
    if not isinstance(asked, commands.Leave):
        check_admission(table, who.id)
    if table.frozen and not isinstance(asked, _WHILE_FROZEN):
        raise Refusal(*FROZEN)
    if table.room.directed:
        directed.check_request(table, who.id, asked)
    match asked:
        case commands.TurnRequest():
            flow.move(draft, who.id, asked)
        case commands.AddEntropy():
            flow.add_entropy(draft, who.id, asked)
        case commands.Join():
            presence.arrive(draft, who)
        case commands.Resync() | commands.AskLedger():
            pass
        case commands.Leave() | commands.Stand():
            _leave(draft, who.id, asked)
        case commands.Sit():
            backing.require_payment(table.room, paid)
            seats.ask_to_sit(draft, who, asked.seat, asked.buy_in)
        case commands.WaitForSeat(waiting=True):
            waiting_list.join(draft, who)
        case commands.WaitForSeat():
            waiting_list.drop(draft, who.id)
        case commands.Ready():
            seats.set_ready(draft, who.id, asked.ready)
        case commands.Rebuy():
            backing.require_payment(table.room, paid)
            seats.ask_to_rebuy(draft, who.id, asked.amount, asked.up_to)
        case commands.GameRequest():
            table.game.request(draft, who, asked)
        case commands.Say():
            presence.say(draft, who, asked.text)
        case commands.Pause():
            hosting.ask_to_pause(draft, who, asked.paused)
        case _:
            hosting.handle(draft, who, asked)
    return _finish(draft, table)


def order(table: Table, ordered: commands.Order, now: Millis) -> Change:
    draft = Draft(table, now)
    match ordered:
        case commands.Wake():
            flow.wake(draft, ordered.spare, ordered.stalled)
        case commands.NameStandIn():
            succession.name_stand_in(draft)
        case commands.LapseOffers():
            waiting_list.lapse(draft)
        case commands.Shift():
            _shift(draft, ordered.by_ms)
        case commands.Rename():
            presence.rename(draft, ordered.who)
        case commands.Disconnect():
            presence.depart(draft, ordered.user_id)
        case commands.Drain():
            draft.set(draining=True)
        case commands.Hold():
            hosting.hold(draft, ordered.paused)
        case commands.Close():
            draft.set_room(closed=True)
            draft.tell("closed", "The operator is closing this table.")
        case commands.Void():
            flow.void(draft, ordered.reason)
        case commands.Freeze():
            _freeze(draft, ordered.frozen)
        case commands.Evict() if not table.room.directed:  # or else it is for the director to do
            hosting.remove(draft, ordered.user_id)
        case commands.Forget():
            names.forget(draft, ordered.user_id)
        case commands.Lapse():
            backing.lapse(draft, ordered.user_id, ordered.total)
        case commands.Reclaim():
            backing.reclaim(draft, ordered.idle_before_ts)
        case Orders():
            directed.take_orders(draft, ordered)
            if ordered.dismissed:
                flow.void(draft, "The tournament has seated its players elsewhere.")
            elif ordered.removed and not table.frozen:
                flow.skip_if_absent(draft)
    return _finish(draft, table)


def restore(table: Table, entries: Sequence[Entry], key: bytes, now: Millis) -> Change:
    """Bring back a stored table. Its open round goes on only if `entries` and `key` rebuild it."""
    draft, game = Draft(table, now), table.game
    start = entries[0] if entries else None
    if table.room.open_round_id is None:
        deferred.apply(draft)
    elif not isinstance(start, Start):
        how_far = f"how far the {game.round_word} had gone"
        unsure = f"The server stopped, and could not be sure {how_far}."
        flow.void(draft, RESTORED if RESTORED in (table.alert or "") else unsure)
    elif (seal := game.seal(key, start.nonce, start.round_id)).commit != start.commit:
        flow.void(draft, "The server's deck key has changed.")
    else:
        draft.set(round=game.restore(entries, seal))
        flow.start_clock_again(draft)
    draft.set_room(asleep=False)
    return _finish(draft, table)


def needs_seal(table: Table) -> bool:
    """Whether the end of this wait may start a round, and so needs a spare seal."""
    return table.wait is not None and table.wait.kind in ("countdown", "ceremony")


def check_admission(table: Table, user_id: UserId) -> None:
    """Refuse someone who may not be at this table at all."""
    room = table.room
    # A tournament's table stays open to visitors, since it tells its players where they have gone.
    if room.closed and table.round is None and not room.directed:
        raise Refusal("table_closed", "The operator has closed this table.")
    if user_id in room.removed and not is_bot(user_id):  # 0.1.0 could list a bot by mistake
        raise Refusal("removed", "You were removed from this table.")


_WHILE_FROZEN: Final = (
    commands.Join,
    commands.Resync,
    commands.Say,
    commands.AskLedger,
)


def _leave(draft: Draft, user_id: UserId, asked: commands.Leave | commands.Stand) -> None:
    room, still_watching = draft.room, isinstance(asked, commands.Stand)
    seat = room.seat_of(user_id)
    if still_watching and not any(each.user_id == user_id for each in room.petitions):
        seat = draft.own_seat(user_id)
    petitions.drop(draft, user_id)
    waiting_list.drop(draft, user_id)
    if seat:
        seats.stand(draft, seat, isinstance(asked, commands.Stand) and asked.play_out)
    if user_id == room.host and not still_watching:
        succession.give_up(draft)
    flow.skip_if_absent(draft)


def _shift(draft: Draft, by_ms: Millis) -> None:
    wait, stand_in_ts = draft.table.wait, draft.table.stand_in_ts
    draft.set(
        wait=wait and replace(wait, until_ts=wait.until_ts + by_ms),
        stand_in_ts=stand_in_ts and stand_in_ts + by_ms,
    )
    sit_and_go.shift_clock(draft, by_ms)
    waiting_list.shift(draft, by_ms)


def _freeze(draft: Draft, frozen: bool) -> None:
    draft.set(frozen=frozen)
    if not frozen and draft.table.open_round:
        flow.start_clock_again(draft)


def _finish(draft: Draft, before: Table) -> Change:
    if draft.table.orders:
        directed.obey(draft)
    if draft.table.round is None and not draft.table.frozen:
        if draft.room.closed and draft.room.rules.wallet:
            backing.clear(draft)
        deferred.refill_bots(draft)
        sit_and_go.start_if_full(draft)
        flow.schedule(draft)
    if draft.table.room is not before.room or draft.table.present is not before.present:
        succession.watch(draft)
    if draft.table.offers or draft.table.room.waiting:
        waiting_list.watch(draft)
    _check_invariants(draft.table, before)
    return draft.finish()


def _check_invariants(table: Table, before: Table) -> None:
    room, current = table.room, table.open_round
    if current is not None and current is not before.round:
        table.game.check(current)
    if room is before.room:
        return
    if imbalance(room) or any(seat.stack < 0 for seat in room.seats):
        raise BrokenInvariant("The stacks do not add up to what was bought.")
    if room.rules.wallet:
        backing.check(before.room, room)
    # A tournament's table takes people in and tops them up in the transition that deals to them.
    if current is not None and (current.id == before.room.open_round_id or not room.directed):
        was = {seat.sitting: seat.stack for seat in before.room.seats}
        now = {(seat.sitting, seat.stack) for seat in room.seats}
        if not now.issuperset([(e.sitting, was[e.sitting]) for e in current.start.entrants]):
            raise BrokenInvariant("A seat changed under an open round.")
