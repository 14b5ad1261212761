"""Signed claims: the access token, the refresh cookie, and an OpenID sign-in under way."""

import hashlib
import hmac
from typing import Generic, TypeVar

import jwt
import msgspec

C = TypeVar("C", bound=msgspec.Struct)


class Claims(msgspec.Struct, frozen=True, omit_defaults=True):
    """Enough to seat a player while the database cannot be asked."""

    sub: str
    sid: str
    name: str
    guest: bool
    iat: int
    exp: int
    gen: int = 0
    unranked: bool = False
    wallet: str | None = None


class Signer(Generic[C]):
    """Makes and reads JWTs of one purpose. A token of any other purpose fails to verify."""

    def __init__(self, kind: type[C], secret: str, purpose: str) -> None:
        self._kind = kind
        self._key = hmac.digest(secret.encode(), purpose.encode(), hashlib.sha256)

    def sign(self, claims: C) -> str:
        return jwt.encode(msgspec.to_builtins(claims), self._key, "HS256")

    def read(self, token: str) -> C | None:
        """The claims, if we signed them. Whether they have lapsed is for the caller to judge."""
        try:
            claims = jwt.decode(
                token, self._key, ["HS256"], options={"verify_exp": False, "verify_iat": False}
            )
            return msgspec.convert(claims, self._kind)
        except (jwt.InvalidTokenError, ValueError, RecursionError):
            return None
