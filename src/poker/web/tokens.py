"""Signed claims: the access token, the refresh cookie, and an OpenID sign-in under way."""

import hashlib
import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Final, Generic, TypeVar

import msgspec

C = TypeVar("C", bound=msgspec.Struct)

_HEADER: Final = urlsafe_b64encode(b'{"alg":"HS256","typ":"JWT"}')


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
    """Makes and reads JWTs of one purpose. A token of any other purpose fails to verify.

    A token has no say in how it is checked, and none of it is parsed until its signature is right.
    """

    def __init__(self, kind: type[C], secret: str, purpose: str) -> None:
        self._decoder = msgspec.json.Decoder(kind)
        key = hmac.digest(secret.encode(), purpose.encode(), hashlib.sha256)
        self._keyed = hmac.new(key, digestmod=hashlib.sha256)

    def sign(self, claims: C) -> str:
        signed = _HEADER + b"." + urlsafe_b64encode(msgspec.json.encode(claims)).rstrip(b"=")
        return (signed + b"." + self._signature(signed)).decode()

    def read(self, token: str) -> C | None:
        """The claims, if we signed them. Whether they have lapsed is for the caller to judge."""
        signed, _, signature = token.encode(errors="replace").rpartition(b".")
        header, _, payload = signed.partition(b".")
        if not hmac.compare_digest(signature, self._signature(signed)) or header != _HEADER:
            return None
        try:
            return self._decoder.decode(urlsafe_b64decode(payload + b"=="))
        except (msgspec.DecodeError, ValueError):
            return None

    def _signature(self, signed: bytes) -> bytes:
        mac = self._keyed.copy()
        mac.update(signed)
        return urlsafe_b64encode(mac.digest()).rstrip(b"=")
