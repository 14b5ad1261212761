"""The `Archive` on SQLite or PostgreSQL: tables, and the one transaction that stores a batch."""

from functools import partial
from typing import Final

import msgspec

from poker.engine.table.entries import Sitting
from poker.engine.table.room import Room
from poker.engine.values import Millis, TableCode
from poker.store import hand_writes
from poker.store.board_mirror import BoardMirror
from poker.store.database import Database, Rejected, Row, Transaction, pack
from poker.store.records import Record, Saved
from poker.store.stats import Scores

_NEW_COLUMNS: Final = ("code", "creator", "room", "created_ts", "updated_ts")
_SITTING_COLUMNS: Final = ("table_code", *Sitting.__struct_fields__)
_REPLACE_SITTING: Final = "ON CONFLICT (table_code, sitting) DO UPDATE SET " + ", ".join(
    f"{column} = excluded.{column}" for column in ("bought", "adjusted", "ended_ts", "cashed")
)
_ROOM: Final = msgspec.json.Decoder(Room)


class SqlArchive:
    """See `poker.store.records.Archive` for what each call promises."""

    def __init__(self, database: Database, mirror: BoardMirror | None = None) -> None:
        self._database = database
        self._mirror = mirror

    async def create(self, room: Room, now_ts: Millis) -> bool:
        rows, tail = [_new_row(room, now_ts)], "ON CONFLICT DO NOTHING RETURNING code"
        return bool(
            await self._database.write(
                lambda tx: tx.insert_many("tables", _NEW_COLUMNS, rows, tail)
            )
        )

    async def claim(self, code: TableCode) -> Saved | None:
        sql = (
            "UPDATE tables SET epoch = epoch + 1, claimed_seq = seq WHERE code = ?"
            " RETURNING room, epoch, seq, version"
        )
        rows = await self._database.write(lambda tx: tx.execute(sql, [code]))
        return Saved(_ROOM.decode(rows[0][0]), *rows[0][1:]) if rows else None

    async def write(self, batch: list[Record]) -> set[TableCode]:
        try:
            fenced, scores = await self._database.write(partial(_write, batch), bulk=True)
        except BaseException as error:
            if self._mirror and not isinstance(error, Rejected):
                self._mirror.distrust()  # it may have committed, and a retry will change no score
            raise
        if self._mirror:
            await self._mirror.update(scores)
        return fenced

    async def progress(self, codes: list[TableCode]) -> dict[TableCode, tuple[int, int]]:
        def ask(tx: Transaction) -> dict[TableCode, tuple[int, int]]:
            sql = f"SELECT code, epoch, seq FROM tables WHERE code IN ({_codes(tx)})"
            return {row[0]: row[1:] for row in tx.execute(sql, [pack([c] for c in codes)])}

        return await self._database.read(ask)

    async def void_open_hands(self, keep: list[TableCode]) -> int:
        # Each room still names its open hand, so that the table is told when it is next loaded.
        def void(tx: Transaction) -> int:
            sql = (
                "UPDATE hands SET status = 'voided', nonce = NULL, ended_ts = ?, void_reason = ?"
                f" WHERE status = 'open' AND table_code NOT IN ({_codes(tx)}) RETURNING id"
            )
            reason = "The server stopped before the hand was over."
            return len(tx.execute(sql, [tx.now_ms(), reason, pack([code] for code in keep)]))

        return await self._database.write(void, bulk=True)


def _write(batch: list[Record], tx: Transaction) -> tuple[set[TableCode], list[Scores]]:
    fresh, fenced = _sift(tx, batch)
    latest = {record.code: record for record in fresh}
    rooms = {record.code: record.room for record in fresh if record.room is not None}
    progress = ("epoch", "seq", "version", "updated_ts")
    rows = [(r.code, r.epoch, r.seq, r.version, r.ts) for r in latest.values()]
    tx.update_many("tables", ("code",), progress, [row for row in rows if row[0] not in rooms])
    with_rooms = [(*row, _json(rooms[row[0]])) for row in rows if row[0] in rooms]
    tx.update_many("tables", ("code",), (*progress, "room"), with_rooms)

    sittings = {
        (record.code, entry.sitting): (record.code, *msgspec.structs.astuple(entry))
        for record in fresh
        for entry in record.entries
        if type(entry) is Sitting
    }
    tx.insert_many("table_sessions", _SITTING_COLUMNS, list(sittings.values()), _REPLACE_SITTING)
    return fenced, hand_writes.write(tx, fresh)


def _sift(tx: Transaction, batch: list[Record]) -> tuple[list[Record], set[TableCode]]:
    """The records still to store, and the tables that their writer no longer owns."""
    # The lock holds off a claim, and a retry whose first attempt is still committing.
    lock = " ORDER BY code FOR UPDATE" if tx.dialect == "postgresql" else ""
    rows = tx.execute(
        f"SELECT code, epoch, claimed_seq, seq FROM tables WHERE code IN ({_codes(tx)}){lock}",
        [pack([code] for code in {record.code for record in batch})],
    )
    epochs = {code: (epoch, claimed_seq) for code, epoch, claimed_seq, _ in rows}
    stored = {code: seq for code, _, _, seq in rows}
    # A restored backup may lack a table that is being played at.
    unknown = {r.code: (r.room, r.ts) for r in batch if r.room and r.code not in stored}
    recreated = [_new_row(room, ts) for room, ts in unknown.values()]
    tx.insert_many("tables", _NEW_COLUMNS, recreated, "ON CONFLICT DO NOTHING")
    epochs |= dict.fromkeys(unknown, (0, 0))
    stored |= dict.fromkeys(unknown, 0)

    fresh, fenced = [], set()
    for record in batch:
        if record.code not in epochs:
            continue
        epoch, claimed_seq = epochs[record.code]
        if record.epoch < epoch:
            # What was stored before the table was last claimed is a repeat, and nobody's fault.
            if record.epoch < epoch - 1 or record.seq > claimed_seq:
                fenced.add(record.code)
            continue
        fenced.discard(record.code)
        if record.seq > stored[record.code]:
            stored[record.code] = record.seq
            fresh.append(record)
    return fresh, fenced


def _new_row(room: Room, now_ts: Millis) -> Row:
    return room.code, room.creator, _json(room), now_ts, now_ts


def _codes(tx: Transaction) -> str:
    return tx.unpack({"code": "TEXT"})


def _json(room: Room) -> str:
    try:
        return msgspec.json.encode(room).decode()
    except UnicodeError:
        raise Rejected("A value cannot be stored (UnicodeError)") from None
