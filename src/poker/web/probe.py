"""What `poker doctor` asks a server, from the far side of its proxy.

Its token opens nothing else, since it is sent to an address that may turn out to be a stranger's.
"""

import hmac
from functools import cache

from msgspec import Struct
from quart import Response, request

from poker import __version__
from poker.engine.values import Millis, Refusal
from poker.web.requests import bearer_token, current_services, json_response, request_address


class Seen(Struct, frozen=True, rename="camel"):
    """A request, as it reached the server."""

    version: str
    now_ts: Millis
    peer: str
    address: str  # that limits count against
    host: str
    forwarded_for: str
    forwarded_proto: str
    public_url: str | None


@cache
def probe_token(jwt_secret: str) -> str:
    return hmac.digest(jwt_secret.encode(), b"probe token", "sha256").hex()


def is_probe(token: str, jwt_secret: str) -> bool:
    return hmac.compare_digest(token.encode(), probe_token(jwt_secret).encode())


async def seen() -> Response:
    services, headers = current_services(), request.headers
    if not is_probe(bearer_token(), services.settings.jwt_secret):
        raise Refusal("unauthorized", "This is for `poker doctor`, with this server's settings.")
    return json_response(
        Seen(
            __version__,
            services.sessions.now_ts(),
            (request.scope.get("client") or ("unknown",))[0],
            request_address(),
            headers.get("Host", ""),
            ",".join(headers.getlist("X-Forwarded-For")),
            headers.get("X-Forwarded-Proto", ""),
            services.settings.public_url,
        )
    )
