"""Who a token belongs to, and for how long.

The database decides whenever it answers. While it does not, players must still be able to
reconnect, so each node follows the sessions that were rotated or revoked in the last day and
judges by that. It honours only tokens issued within that same day: had one of those been replaced
or revoked before the outage, the node would have heard.
"""

import hmac
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import msgspec
import trio

from poker.actors.runtime.mailbox import Recipient
from poker.engine.table.room import Person
from poker.engine.values import Millis, Refusal, UserId
from poker.settings import Settings
from poker.store import accounts, directory
from poker.store.accounts import Session, User
from poker.store.batches import Batches
from poker.store.database import Database, Row, Transaction, Unavailable
from poker.web.tokens import Claims, Signer

log = logging.getLogger(__name__)

ACCESS_S = 15 * 60
REFRESH_S = 30 * 24 * 3600
GRACE_S = 10
KEEP_S = 15 * 60
MEMORY_S = 24 * 3600
POLL_OVERLAP_S = 10  # a change is stamped a moment before it commits
PATIENCE_S = 1.0


class Identity(msgspec.Struct, frozen=True):
    user_id: UserId
    name: str
    session_id: str
    profile_complete: bool
    guest: bool = False
    unranked: bool = False
    wallet_name: str | None = None


class Grant(msgspec.Struct, frozen=True):
    user: User
    access_token: str
    refresh_token: str | None  # None where the browser is to keep the cookie that it has

    def __repr__(self) -> str:
        return f"Grant({self.user.id})"


class Revoked(msgspec.Struct, frozen=True):
    user_id: UserId
    session_id: str | None  # None for all of them


class _Change(msgspec.Struct, frozen=True):
    generation: int
    issued_ts: Millis
    revoked: bool
    retry_key: str | None
    heard_s: float


def _signed_out() -> Refusal:
    return Refusal("signed_out", "You are signed out. Sign in again.")


def _banned(user: User) -> Refusal:
    if user.bot:
        return Refusal("banned", "This bot's token was revoked, or it or its owner is banned.")
    return Refusal("banned", "This account has been banned by the server's operator.")


class Sessions:
    def __init__(
        self, settings: Settings, database: Database, clock: Callable[[], float] = time.time
    ) -> None:
        self._database = database
        self._clock = clock
        self._access = Signer(Claims, settings.jwt_secret, "access")
        self._refresh = Signer(Claims, settings.jwt_refresh_secret, "refresh")
        self._lookups: Batches[str, Session | None] = Batches(
            lambda ids: database.read(partial(accounts.find_sessions, session_ids=ids))
        )
        self._guests: Batches[Session, Session] = Batches(
            lambda guests: database.write(partial(accounts.store_guests, guests=guests))
        )
        self._subscribers: list[Recipient[Revoked | Person]] = []
        self._changes: dict[str, _Change] = {}
        self._renamed: dict[UserId, tuple[str, float]] = {}
        self._unsaved_logouts: set[str] = set()
        self._polled_ts: Millis | None = None
        self._contact_s = clock()

    def now_ts(self) -> Millis:
        return int(self._clock() * 1000)

    def subscribe(self, recipient: Recipient[Revoked | Person]) -> None:
        self._subscribers.append(recipient)

    async def identify(self, access_token: str) -> Identity:
        """Whose token this is, or a `Refusal`. Waits at most a second for the database."""
        claims = self._access.read(access_token)
        if claims is None:
            raise Refusal("unauthorized", "Sign in first.")
        lapsed = self._clock() >= claims.exp
        expired = Refusal("token_expired", "The access token has expired. Refresh it.")
        # A lapsed token is forgiven only if it lapsed in the outage, and only until that ends.
        if lapsed and (claims.exp < self._contact_s or self._clock() > claims.iat + MEMORY_S):
            raise expired
        user = await self._user_of(claims.sid)
        if lapsed and user is not None:
            raise expired
        return _identity(user or self._remembered(claims), claims.sid)

    async def current(self, identity: Identity) -> Identity:
        """`identity` with the name that it has now, or a `Refusal` if its session has ended."""
        if user := await self._user_of(identity.session_id):
            return _identity(user, identity.session_id)
        name = self._renamed.get(identity.user_id, (identity.name,))[0]
        return msgspec.structs.replace(identity, name=name, profile_complete=bool(name))

    async def start(self, account: Callable[[Transaction, Millis], User]) -> Grant:
        """Sign in as the user that `account` finds or creates, in the same transaction."""
        now_ts = self.now_ts()

        def sign_in(tx: Transaction) -> Session:
            user = account(tx, now_ts)
            if user.banned:
                raise _banned(user)
            return accounts.start_session(tx, now_ts, user)

        return self._grant(await self._database.write(sign_in))

    async def start_guest(self, name: str, *, unranked: bool) -> Grant:
        guest = accounts.new_guest(self.now_ts(), name, unranked=unranked)
        return self._grant(await self._guests.ask(guest))

    async def amend(self, identity: Identity, change: Callable[[Transaction], None]) -> Grant:
        """Change the account of a session that goes on, with the cookie that it has."""

        def amend(tx: Transaction) -> Session:
            change(tx)
            return self._admit(accounts.find_session(tx, identity.session_id))

        return self._grant(await self._database.write(amend))

    async def refresh(
        self, cookies: Iterable[str], retry_key: str | None = None, *, keep_cookie: bool = False
    ) -> Grant:
        """Trade a refresh cookie for its successor. An older one ends the whole session.

        With `keep_cookie`, a young cookie is not traded. Replies that cross, from two tabs or a
        reload, would otherwise leave a browser with an older cookie than the one it last used.
        """
        claims = self._newest(cookies)
        if claims is None or self._clock() >= claims.exp or claims.sid in self._unsaved_logouts:
            raise _signed_out()
        now_ts = self.now_ts()

        def rotate(tx: Transaction) -> Session | None:
            accounts.rotate(tx, now_ts, claims.sid, claims.gen, retry_key)
            session = accounts.find_session(tx, claims.sid)
            if session and not _just_replaced(claims, retry_key, session, now_ts):
                accounts.revoke(tx, claims.sid)
                return msgspec.structs.replace(session, revoked=True)
            return session

        try:
            if keep_cookie and self._clock() < claims.iat + KEEP_S:
                found = await self._lookups.ask(claims.sid)
                if (current := self._admit(found)).generation == claims.gen:
                    return self._access_only(current.user, claims.sid)
            session = await self._database.write(rotate)
        except Unavailable:
            change = self._changes.get(claims.sid)
            if change and change.revoked:
                raise _signed_out() from None
            replaced = change and change.generation > claims.gen
            if change and replaced and not _just_replaced(claims, retry_key, change, now_ts):
                raise
            if self._clock() > claims.iat + MEMORY_S:
                raise
            return self._access_only(self._remembered(claims), claims.sid)
        if session is None:
            raise _signed_out()
        state = session.generation, session.issued_ts, session.revoked, session.retry_key
        self._hear(session.id, claims.sub, _Change(*state, self._clock()))
        return self._grant(self._admit(session))

    async def log_out(self, cookies: Iterable[str], access_token: str = "") -> None:
        """End the session at once on this node, and in the database as soon as that answers."""
        for claims in filter(None, (self._newest(cookies), self._access.read(access_token))):
            if self._clock() < claims.exp:
                self._unsaved_logouts.add(claims.sid)
                self._hear(claims.sid, claims.sub, _Change(0, 0, True, None, self._clock()))
        with suppress(Unavailable):
            await self._save_logouts()

    async def set_profile(self, user_id: UserId, name: str, email: str | None) -> User:
        user = await self._database.write(lambda tx: accounts.set_profile(tx, user_id, name, email))
        self._renamed[user_id] = (name, self._clock())
        for recipient in self._subscribers:
            recipient.post(Person(user_id, name))
        return user

    async def ban(self, user_id: UserId) -> None:
        """End all of an account's sessions and refuse new ones. Needs the database."""
        await self.end_all(partial(directory.ban, user_id=user_id))

    async def end_all(self, change: Callable[[Transaction], list[UserId]]) -> None:
        """Make a change, and with it end every session of the accounts that it returns."""

        def end(tx: Transaction) -> dict[UserId, list[str]]:
            return {user_id: accounts.revoke_all(tx, user_id) for user_id in change(tx)}

        for user_id, session_ids in (await self._database.write(end)).items():
            for session_id in session_ids:
                self._changes[session_id] = _Change(0, 0, True, None, self._clock())
            self._announce(user_id, None)

    async def unban(self, user_id: UserId) -> None:
        await self._database.write(lambda tx: accounts.set_banned(tx, user_id, None))

    async def catch_up(self) -> None:
        """Learn what other nodes have done. Raises `Unavailable`."""

        def changes(tx: Transaction) -> tuple[Millis, list[Row]]:
            now_ts = tx.now_ms()
            since_ts = self._polled_ts or now_ts - MEMORY_S * 1000
            return now_ts, accounts.sessions_changed(tx, since_ts - POLL_OVERLAP_S * 1000)

        asked_s = self._clock()
        self._polled_ts, rows = await self._database.read(changes)
        self._contact_s = asked_s
        for session_id, user_id, generation, issued_ts, revoked, retry_key in rows:
            change = _Change(generation, issued_ts, bool(revoked), retry_key, self._clock())
            self._hear(session_id, user_id, change)
        await self._save_logouts()

    async def _save_logouts(self) -> None:
        for session_id in list(self._unsaved_logouts):
            await self._database.write(partial(accounts.revoke, session_id=session_id))
            self._unsaved_logouts.discard(session_id)

    async def tidy(self, database_too: bool) -> None:
        horizon_s = self._clock() - MEMORY_S
        self._changes = {key: c for key, c in self._changes.items() if c.heard_s > horizon_s}
        self._renamed = {key: r for key, r in self._renamed.items() if r[1] > horizon_s}
        if database_too:
            old_ts = self.now_ts() - (REFRESH_S + MEMORY_S) * 1000
            await self._database.write(lambda tx: accounts.delete_sessions(tx, old_ts), bulk=True)

    async def _user_of(self, session_id: str) -> User | None:
        """Refuses a session that has ended. None where the database cannot be asked."""
        user = None
        with suppress(Unavailable), trio.move_on_after(PATIENCE_S):
            user = self._admit(await self._lookups.ask(session_id)).user
        # After the wait, so that no logout can fall between this check and the caller's next line.
        if (change := self._changes.get(session_id)) and change.revoked:
            raise _signed_out()
        return user

    def _admit(self, session: Session | None) -> Session:
        if session and session.user.banned:
            raise _banned(session.user)
        if session is None or session.revoked:
            raise _signed_out()
        return session

    def _hear(self, session_id: str, user_id: UserId, change: _Change) -> None:
        known = self._changes.get(session_id)
        stale = known and known.generation >= change.generation and not change.revoked
        if stale or (known and known.revoked):
            return
        self._changes[session_id] = change
        if change.revoked:
            self._announce(user_id, session_id)

    def _announce(self, user_id: UserId, session_id: str | None) -> None:
        for recipient in self._subscribers:
            recipient.post(Revoked(user_id, session_id))

    def _newest(self, cookies: Iterable[str]) -> Claims | None:
        # A browser sends two once the cookie's domain setting has been changed.
        readable = filter(None, map(self._refresh.read, cookies))
        return max(readable, key=lambda claims: (claims.iat, claims.gen), default=None)

    def _remembered(self, claims: Claims) -> User:
        name = self._renamed.get(claims.sub, (claims.name,))[0]
        return User(claims.sub, name, None, claims.guest, claims.unranked, claims.wallet)

    def _access_only(self, user: User, session_id: str) -> Grant:
        claims = _claims(user, session_id, int(self._clock()), ACCESS_S)
        return Grant(user, self._access.sign(claims), None)

    def _grant(self, session: Session) -> Grant:
        """Given again, the cookie is the very same."""
        user, issued_s = session.user, session.issued_ts // 1000
        cookie = _claims(user, session.id, issued_s, REFRESH_S, session.generation)
        access_token = self._access_only(user, session.id).access_token
        return Grant(user, access_token, self._refresh.sign(cookie))


def _claims(
    user: User, session_id: str, issued_s: int, lifetime_s: int, generation: int = 0
) -> Claims:
    return Claims(
        sub=user.id,
        sid=session_id,
        name=user.name,
        guest=user.guest,
        iat=issued_s,
        exp=issued_s + lifetime_s,
        gen=generation,
        unranked=user.unranked,
        wallet=user.wallet_name,
    )


def _just_replaced(
    cookie: Claims, retry_key: str | None, latest: Session | _Change, now_ts: Millis
) -> bool:
    """By this request, by another tab's a moment ago, or by one whose reply was lost."""
    retried = retry_key and hmac.compare_digest(retry_key, latest.retry_key or "")
    recent = now_ts - latest.issued_ts <= GRACE_S * 1000
    return latest.generation == cookie.gen + 1 and bool(retried or recent)


def _identity(user: User, session_id: str) -> Identity:
    return Identity(
        user.id, user.name, session_id, bool(user.name), user.guest, user.unranked, user.wallet_name
    )
