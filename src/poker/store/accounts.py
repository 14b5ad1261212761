"""Accounts and their sessions. Each function is one step inside a transaction."""

import secrets
from collections.abc import Sequence

import msgspec

from poker.engine.values import Millis, Refusal, UserId
from poker.store.database import Row, Transaction


class User(msgspec.Struct, frozen=True):
    id: UserId
    name: str = ""  # empty until the profile is complete
    email: str | None = None
    guest: bool = True
    unranked: bool = False
    wallet_name: str | None = None
    banned: bool = False  # of a bot, also once its token is gone or its owner is banned
    bot: bool = False


class Session(msgspec.Struct, frozen=True):
    id: str
    user: User
    generation: int
    issued_ts: Millis
    revoked: bool = False
    retry_key: str | None = None  # of the request that replaced the last cookie


_USER = (
    "users.id, display_name, email, phone IS NULL AND oidc_subject IS NULL, unranked,"
    " wallet_name, banned_ts IS NOT NULL OR (bot_token_id IS NOT NULL AND NOT EXISTS ("
    "SELECT 1 FROM bot_tokens JOIN users AS owner ON owner.id = bot_tokens.user_id"
    " WHERE bot_tokens.id = users.bot_token_id AND owner.banned_ts IS NULL"
    ")), bot_token_id IS NOT NULL"
)


def _user(row: Row) -> User:
    user_id, name, email, guest, unranked, wallet_name, banned, bot = row
    return User(
        user_id, name, email, bool(guest), bool(unranked), wallet_name, bool(banned), bool(bot)
    )


def _find(tx: Transaction, where: str, *params: str) -> User | None:
    rows = tx.execute(f"SELECT {_USER} FROM users WHERE {where}", params)
    return _user(rows[0]) if rows else None


def _new_user_id() -> UserId:
    return "u" + secrets.token_hex(10)


def _insert(tx: Transaction, now_ts: Millis, **columns: object) -> UserId:
    """Does nothing where a unique column is taken: two first sign-ins may race."""
    user_id = _new_user_id()
    tx.execute(
        f"INSERT INTO users (id, created_ts, {', '.join(columns)})"
        f" VALUES (?, ?{', ?' * len(columns)}) ON CONFLICT DO NOTHING",
        [user_id, now_ts, *columns.values()],
    )
    return user_id


def find_user(tx: Transaction, user_id: UserId) -> User | None:
    return _find(tx, "id = ? AND deleted_ts IS NULL", user_id)


def create_bot(tx: Transaction, now_ts: Millis, name: str, token_id: str) -> UserId:
    return _insert(tx, now_ts, display_name=name, unranked=True, bot_token_id=token_id)


def user_for_phone(tx: Transaction, now_ts: Millis, phone: str) -> User:
    _insert(tx, now_ts, phone=phone)
    user = _find(tx, "phone = ?", phone)
    assert user is not None
    return user


def set_phone(tx: Transaction, user_id: UserId, phone: str) -> None:
    """Give a guest a number, or someone who has one another."""
    if _find(tx, "id = ? AND oidc_subject IS NOT NULL", user_id):
        raise Refusal("forbidden", "A club account signs in through its club, and has no number.")
    if _find(tx, "phone = ? AND id <> ?", phone, user_id):
        raise Refusal(
            "phone_taken",
            "That number already has an account. Sign out to use it, or add another number.",
        )
    tx.execute("UPDATE users SET phone = ? WHERE id = ?", [phone, user_id])


def phone_of(tx: Transaction, user_id: UserId) -> str | None:
    rows = tx.execute("SELECT phone FROM users WHERE id = ?", [user_id])
    return rows[0][0] if rows else None


def user_for_subject(
    tx: Transaction, now_ts: Millis, issuer: str, subject: str, name: str, wallet_name: str | None
) -> User:
    """The account of an OpenID subject. `name` and `wallet_name` count only the first time."""
    # A wallet name that another account holds stays with it: the newcomer gets none.
    for wallet in (wallet_name, None):
        identity = {"oidc_issuer": issuer, "oidc_subject": subject}
        _insert(tx, now_ts, display_name=name, wallet_name=wallet, **identity)
        if user := _find(tx, "oidc_issuer = ? AND oidc_subject = ?", issuer, subject):
            return user
    raise AssertionError("an account without a wallet name conflicts with nothing but itself")


def set_profile(tx: Transaction, user_id: UserId, name: str, email: str | None) -> User:
    """An `email` of None leaves the stored one as it is, and an empty one removes it."""
    [row] = tx.execute(
        "UPDATE users SET display_name = ?, email = NULLIF(COALESCE(?, email), '') WHERE id = ?"
        f" RETURNING {_USER}",
        [name, email, user_id],
    )
    return _user(row)


def set_banned(tx: Transaction, user_id: UserId, banned_ts: Millis | None) -> None:
    sql = "UPDATE users SET banned_ts = ? WHERE id = ? RETURNING id"
    if not tx.execute(sql, [banned_ts, user_id]):
        raise Refusal("not_found", "There is no such account.")


def banned(tx: Transaction, limit: int) -> tuple[list[tuple[User, Millis]], int]:
    """The latest bans with their times, and how many there are in all."""
    rows = tx.execute(
        f"SELECT COUNT(*) OVER (), banned_ts, {_USER} FROM users WHERE banned_ts IS NOT NULL"
        " ORDER BY banned_ts DESC LIMIT ?",
        [limit],
    )
    return [(_user(row[2:]), row[1]) for row in rows], rows[0][0] if rows else 0


def _new_session(now_ts: Millis, user: User) -> Session:
    return Session(secrets.token_hex(12), user, 0, now_ts)


def new_guest(now_ts: Millis, name: str, *, unranked: bool) -> Session:
    """An account and its first session, for `store_guests`."""
    return _new_session(now_ts, User(_new_user_id(), name, unranked=unranked))


def store_guests(tx: Transaction, guests: Sequence[Session]) -> Sequence[Session]:
    """Storing one twice is harmless."""
    users = [(each.user.id, each.issued_ts, each.user.name, each.user.unranked) for each in guests]
    sessions = [(each.id, each.user.id, each.issued_ts) for each in guests]
    once = "ON CONFLICT DO NOTHING"
    tx.insert_many("users", ["id", "created_ts", "display_name", "unranked"], users, once)
    tx.insert_many("sessions", ["id", "user_id", "issued_ts"], sessions, once)
    return guests


def start_session(tx: Transaction, now_ts: Millis, user: User) -> Session:
    session = _new_session(now_ts, user)
    tx.execute(
        "INSERT INTO sessions (id, user_id, issued_ts) VALUES (?, ?, ?)",
        [session.id, user.id, now_ts],
    )
    return session


def find_session(tx: Transaction, session_id: str) -> Session | None:
    return find_sessions(tx, [session_id])[0]


def find_sessions(tx: Transaction, session_ids: Sequence[str]) -> list[Session | None]:
    rows = tx.execute(
        f"SELECT sessions.id, generation, issued_ts, revoked, retry_key, {_USER}"
        " FROM sessions JOIN users ON users.id = user_id"
        f" WHERE sessions.id IN ({', '.join('?' * len(session_ids))})",
        session_ids,
    )
    found = {
        session_id: Session(session_id, _user(tuple(user)), generation, ts, bool(revoked), key)
        for session_id, generation, ts, revoked, key, *user in rows
    }
    return [found.get(session_id) for session_id in session_ids]


def has_session(tx: Transaction, user_id: UserId) -> bool:
    sql = "SELECT 1 FROM sessions WHERE user_id = ? AND NOT revoked LIMIT 1"
    return bool(tx.execute(sql, [user_id]))


def rotate(
    tx: Transaction, now_ts: Millis, session_id: str, generation: int, retry_key: str | None
) -> None:
    """Replace the cookie of that generation, unless it has been replaced already."""
    # `<=`, since a browser is ahead of a database that was restored from a backup.
    tx.execute(
        "UPDATE sessions SET generation = ?, issued_ts = ?, changed_ts = ?, retry_key = ?"
        " WHERE id = ? AND generation <= ? AND NOT revoked",
        [generation + 1, now_ts, tx.now_ms(), retry_key, session_id, generation],
    )


def revoke(tx: Transaction, session_id: str) -> None:
    sql = "UPDATE sessions SET revoked = TRUE, changed_ts = ? WHERE id = ? AND NOT revoked"
    tx.execute(sql, [tx.now_ms(), session_id])


def revoke_all(tx: Transaction, user_id: UserId) -> list[str]:
    rows = tx.execute(
        "UPDATE sessions SET revoked = TRUE, changed_ts = ? WHERE user_id = ? AND NOT revoked"
        " RETURNING id",
        [tx.now_ms(), user_id],
    )
    return [session_id for (session_id,) in rows]


def sessions_changed(tx: Transaction, since_ts: Millis) -> list[Row]:
    """Those that were rotated or revoked since then."""
    return tx.execute(
        "SELECT id, user_id, generation, issued_ts, revoked, retry_key FROM sessions"
        " WHERE changed_ts >= ?",
        [since_ts],
    )


def delete_sessions(tx: Transaction, issued_before_ts: Millis) -> None:
    tx.execute("DELETE FROM sessions WHERE issued_ts < ?", [issued_before_ts])
