"""Serves the browser client: its pages at their addresses, and everything else under /static/.

A page finds its files under /v/VERSION/static/, and the table its modules under /v/VERSION/packed/.
A browser keeps both for good: if each file had to be asked for again, no page would ever load on a
lossy network.
"""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path, PurePosixPath

from quart import Blueprint, Response, current_app, request
from werkzeug.exceptions import NotFound

from poker.web import qr
from poker.web.assets import Asset, Assets

_PACKAGE = Path(__file__).resolve().parents[1]
# Inside the package in a wheel; at the top of a checkout.
STATIC = _PACKAGE / "static" if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1] / "static"

PAGES = {
    "/": "index.html",
    "/auth/verify": "verify.html",
    "/auth/profile": "profile.html",
    "/auth/link": "link.html",
    "/lobby": "lobby.html",
    "/table/<code>": "table.html",
    "/table/<code>/history": "history.html",
    "/tournament/<code>": "tournament.html",
    "/hand/<id>": "hand.html",
    "/round/<id>": "table.html",
    "/fairness": "fairness.html",
    "/player/<id>": "player.html",
    "/ops": "ops.html",
}
# Ours, because the machine's own table may call a script text/plain, which browsers refuse to run.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/x-icon",
    ".woff2": "font/woff2",
}
_assets_in = cache(Assets)


def blueprint() -> Blueprint:
    pages = Blueprint("pages", __name__)
    for rule, name in PAGES.items():
        pages.add_url_rule(rule, rule, partial(_page, name))
    pages.add_url_rule("/static/<path:name>", "static", send_static)
    for form in "static", "packed":
        send = partial(_send_versioned, form=form)
        pages.add_url_rule(f"/v/<version>/{form}/<path:name>", f"versioned_{form}", send)
    pages.add_url_rule("/qr", "qr", qr.invite)
    pages.before_app_request(_leaderboard_page)
    return pages


async def _page(name: str, /, **_: str) -> Response:
    return await send_static(name)


def wants_page() -> bool:
    """Whether a browser is going to this address, rather than a program asking it."""
    accept = request.accept_mimetypes
    return request.method in ("GET", "HEAD") and accept["text/html"] > accept["application/json"]


async def missing_page(status: int) -> Response:
    page = (await _assets_in(STATIC).current()).files["missing.html"]
    return current_app.response_class(page.plain, status, content_type=_TYPES[".html"])


async def _leaderboard_page() -> Response | None:
    """This address is both a page and a JSON route."""
    if request.path.rstrip("/") != "/leaderboard" or not wants_page():
        return None
    response = await send_static("leaderboard.html")
    response.vary.add("Accept")
    return response


async def _send_versioned(version: str, form: str, name: str) -> Response:
    edition = await _assets_in(STATIC).edition(version)
    response = _send(edition.packed if form == "packed" else edition.files, name)
    # Another version is asked for while nodes are being upgraded, and must not be kept as ours.
    if version == edition.version:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response


async def send_static(name: str) -> Response:
    return _send((await _assets_in(STATIC).current()).files, name)


def _send(assets: Mapping[str, Asset], name: str) -> Response:
    if not (asset := assets.get(name)):
        raise NotFound
    compress = len(asset.gzipped) < len(asset.plain) and request.accept_encodings["gzip"] > 0
    unchanged = request.if_none_match.contains_weak(asset.digest)
    response = current_app.response_class(
        b"" if unchanged else asset.gzipped if compress else asset.plain,
        304 if unchanged else 200,
        # Always revalidated, so that an upgrade never leaves a browser with a mix of modules.
        {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"},
        content_type=_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
    )
    response.set_etag(asset.digest, weak=True)
    if unchanged:
        del response.headers["Content-Length"]
    elif compress:
        response.headers["Content-Encoding"] = "gzip"
    return response
