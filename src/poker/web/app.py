"""The HTTP application: pages, sign-in, and the errors and headers that every route shares."""

import logging
import re
from collections.abc import Iterable

from quart import Blueprint, Response, g, request
from quart_trio import QuartTrio
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from poker.engine.values import Refusal
from poker.store.database import Unavailable
from poker.store.limits import RateLimited
from poker.web import auth, auth_bots, auth_links, pages, probe, tournament_advice
from poker.web.requests import (
    MAX_BODY_BYTES,
    HttpRefusal,
    current_services,
    json_response,
    over_https,
)
from poker.web.services import Services

log = logging.getLogger(__name__)

BODY_TIMEOUT_S = 10

# Any other refusal is a 400, unless it is an `HttpRefusal`.
_STATUS = {
    "unauthorized": 401,
    "token_expired": 401,
    "signed_out": 401,
    "link_expired": 401,
    "banned": 403,
    "forbidden": 403,
    "not_found": 404,
    "phone_taken": 409,
    "rate_limited": 429,
    "too_many_attempts": 429,
    "unavailable": 503,
}
_PROTOCOL_ERRORS = {
    404: ("not_found", "There is nothing at this address."),
    408: ("too_slow", f"The body has to arrive within {BODY_TIMEOUT_S} seconds."),
    413: ("too_large", f"A body can be at most {MAX_BODY_BYTES} bytes."),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # some addresses are secrets
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=()",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "font-src 'self'; media-src 'self'; manifest-src 'self'; worker-src 'self'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'none'; connect-src 'self'"
)


def create_app(services: Services, blueprints: Iterable[Blueprint] = ()) -> QuartTrio:
    app = QuartTrio(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, BODY_TIMEOUT=BODY_TIMEOUT_S)
    app.url_map.strict_slashes = False
    app.extensions["services"] = services
    app.before_request(_refuse_nul)
    modules = (pages, auth, auth_links, auth_bots, tournament_advice)
    own = [module.blueprint() for module in modules]
    for blueprint in (*own, *blueprints):
        app.register_blueprint(blueprint)
    app.add_url_rule("/ops/probe", "probe", probe.seen)
    if services.settings.oidc:
        from poker.web import oidc  # most servers never need its libraries, which load slowly

        app.register_blueprint(oidc.blueprint(services.settings, services.settings.oidc))
    app.register_error_handler(Exception, _explain)
    app.after_request(_add_headers)
    return app


async def _refuse_nul() -> None:
    # No id holds one, and PostgreSQL cannot even be asked about it.
    if "\0" in request.path or b"%00" in request.query_string:
        raise Refusal("bad_request", "An address cannot hold a NUL character.")


async def _explain(error: Exception) -> Response:
    headers = {}
    match error:
        case HttpRefusal(status=status, code=code, message=message):
            pass
        case Refusal(code=code, message=message):
            status = _STATUS.get(code, 400)
        case Unavailable():
            status, code = 503, "unavailable"
            message = "The server's storage is not answering. Tables play on; try again shortly."
            headers["Retry-After"] = "2"
        case HTTPException():
            status = error.code or 400
            generic = error.name.lower().replace(" ", "_"), error.description or error.name
            code, message = _PROTOCOL_ERRORS.get(status, generic)
        case _:
            # The rule and not the path: a path may hold a private address.
            log.error("%s %s failed", request.method, request.url_rule, exc_info=error)
            status, code, message = 500, "internal", "That failed, and the fault is ours."
    g.error_code = code  # for the metrics
    if isinstance(error, RateLimited):
        headers["Retry-After"] = str(error.retry_after_s)
    if isinstance(error, MethodNotAllowed):
        headers["Allow"] = ", ".join(error.valid_methods or ())
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    # A browser sends no token with an address that is typed, so no API route is a page either.
    if status in (401, 404, 405) and pages.wants_page():
        response = await pages.missing_page(status)
    else:
        response = json_response({"error": {"code": code, "message": message}}, status)
    response.headers.update(headers)
    return response


async def _add_headers(response: Response) -> Response:
    usual = _HEADERS | {"Content-Security-Policy": _POLICY + _socket_sources()}
    if over_https():  # elsewhere browsers ignore it, and log an error
        usual["Cross-Origin-Opener-Policy"] = "same-origin"
    own = set(response.headers.keys(lower=True))
    for name, value in usual.items():
        if name.lower() not in own:
            response.headers.add(name, value)
    return response


def _socket_sources() -> str:
    if node_url := current_services().settings.node_url:
        # A table may live on any node, and no node knows the others' names in advance.
        return " wss:" if node_url.startswith(("https:", "wss:")) else " ws: wss:"
    # Older Safari does not count a page's own socket as 'self'.
    host = request.headers.get("Host", "")
    return f" ws://{host} wss://{host}" if re.fullmatch(r"[A-Za-z0-9.:-]{1,260}", host) else ""
