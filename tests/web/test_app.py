import io
import re
from ipaddress import ip_network

import pytest
import segno
from quart import Blueprint

from poker.web import assets, pages
from poker.web.origins import client_address, origin_allowed
from poker.web.requests import json_response, require_operator, require_wallet
from tests.web.http_kit import open_site, refusal

probes = Blueprint("probes", __name__)


@probes.get("/leaderboard")
async def rows():
    return json_response({"rows": []})


@probes.get("/guarded/<who>")
async def guarded(who):
    {"operator": require_operator, "wallet": require_wallet}[who]()
    return json_response({})


@pytest.fixture
async def browser(tmp_path, monkeypatch):
    static = tmp_path / "static"
    (static / "js").mkdir(parents=True)
    for name in [*pages.PAGES.values(), "leaderboard.html", "missing.html"]:
        (static / name).write_text(f"<head></head>{name}")
    (static / "js" / "a.js").write_text("// a\n" * 200)
    (static / ".hidden").write_text("no")
    monkeypatch.setattr(pages, "STATIC", static)
    monkeypatch.setattr(assets, "LOOK_EVERY_S", 0)
    async with open_site(tmp_path, [probes], POKER_OPERATOR_TOKEN="op") as site:
        yield site.browser()


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("/", "index"),
        ("/auth/profile", "profile"),
        ("/lobby/", "lobby"),
        ("/table/abc234", "table"),
        ("/table/ABC234/history", "history"),
        ("/hand/h1", "hand"),
    ],
)
async def test_pages_come_with_a_base_and_safe_headers(browser, path, page):
    reply = await browser.get(path)
    assert re.fullmatch(rf'<head><base href="/v/\w+/static/">.+</head>{page}.html', reply.text)
    policy = reply.headers["Content-Security-Policy"]
    assert "script-src 'self';" in policy and "unsafe" not in policy
    assert policy.endswith("connect-src 'self' ws://poker.test wss://poker.test")
    assert reply.headers["Referrer-Policy"] == "no-referrer"


async def test_the_leaderboard_is_a_page_only_for_who_prefers_html(browser):
    page = await browser.get("/leaderboard", headers={"Accept": "text/html,*/*;q=0.8"})
    assert page.text.endswith("leaderboard.html")
    for accept in ("*/*", "application/json", ""):
        assert (await browser.get("/leaderboard", headers={"Accept": accept})).json() == {
            "rows": []
        }


async def test_assets_are_compressed_and_revalidated(browser):
    first = await browser.get("/static/js/a.js")
    assert first.headers["Content-Encoding"] == "gzip"
    assert first.headers["Content-Type"].startswith("text/javascript")
    plain = await browser.get("/static/js/a.js", headers={"Accept-Encoding": "gzip;q=0"})
    assert "Content-Encoding" not in plain.headers and plain.text == first.text
    cached = {"If-None-Match": first.headers["ETag"]}
    assert (await browser.get("/static/js/a.js", headers=cached)).status_code == 304
    (pages.STATIC / "js" / "a.js").write_text("// b")
    assert (await browser.get("/static/js/a.js", headers=cached)).text == "// b"


async def test_the_disk_is_looked_at_only_now_and_then(browser, monkeypatch):
    monkeypatch.setattr(assets, "LOOK_EVERY_S", 3600)
    before = (await browser.get("/static/js/a.js")).text
    (pages.STATIC / "js" / "a.js").write_text("// b")
    assert (await browser.get("/static/js/a.js")).text == before


async def test_a_pages_files_are_kept_for_good_under_an_address_that_changes_with_them(browser):
    async def base():
        return re.search('href="(.+?)"', (await browser.get("/lobby")).text)[1]

    async def caching(path):
        return (await browser.get(path)).headers["Cache-Control"]

    old = await base()
    assert "immutable" in await caching(f"{old}js/a.js")
    (pages.STATIC / "js" / "a.js").write_text("// b")
    assert "immutable" in await caching(f"{await base()}js/a.js")
    assert [await caching(path) for path in (f"{old}js/a.js", "/lobby")] == ["no-cache"] * 2


@pytest.mark.parametrize(
    "name",
    ["%2e%2e/poker.db", "js/..%2f..%2fpoker.db", "..%5cpoker.db", ".hidden", "js", "a" * 999],
)
async def test_nothing_else_is_served(browser, name):
    assert refusal(await browser.get(f"/static/{name}")) == (404, "not_found")


async def test_a_browser_is_shown_a_page_where_a_program_gets_an_error(browser):
    for path, status in {
        "/nothing": 404,
        "/table": 404,
        "/auth/me": 401,
        "/auth/guest": 405,
    }.items():
        page = await browser.get(path, headers={"Accept": "text/html,*/*;q=0.8"})
        assert (page.status_code, page.text.endswith("missing.html")) == (status, True)
        assert refusal(await browser.get(path))[0] == status


async def test_qr_codes_are_drawn_only_for_our_own_tables(browser):
    expected = io.BytesIO()
    code = segno.make_qr("http://poker.test/table/ABC234", mask=2)
    code.save(expected, kind="svg", light="#fff", omitsize=True)
    assert (await browser.get("/qr?text=/table/ABC234")).content == expected.getvalue()
    assert (await browser.get("/qr?text=/tournament/ABC234")).status_code == 200
    assert (await browser.get("/qr?text=http://other.test/table/ABC234")).status_code == 400


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"{", (400, "bad_json")),
        (b'{"displayName": "\xff"}', (400, "bad_json")),
        (b'{"displayName": "\\ud800"}', (400, "bad_json")),
        (b"", (400, "bad_request")),
        (b'{"displayName": 7}', (400, "bad_request")),
        (b'{"displayName": " "}', (400, "bad_name")),
        (b'{"displayName": "A", "x": ' + b"[" * 16 + b"]" * 16 + b"}", (400, "too_deep")),
        (b" " * 16385, (413, "too_large")),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_body_is_named(browser, body, expected):
    assert refusal(await browser.post("/auth/guest", content=body)) == expected


async def test_a_body_of_unstated_length_is_limited_too(browser):
    async def chunks():
        for _ in range(100):
            yield b" " * 1000

    assert refusal(await browser.post("/auth/guest", content=chunks())) == (413, "too_large")


async def test_a_bom_and_brackets_in_a_string_are_fine(browser):
    body = '\ufeff{"displayName": "\\"' + "[" * 20 + '"}\r\n'
    reply = await browser.post("/auth/guest", content=body.encode())
    assert reply.json()["user"]["displayName"] == '"' + "[" * 20


async def test_every_error_is_json_and_a_bug_logs_no_path(browser, caplog):
    assert refusal(await browser.get("/auth/guest")) == (405, "method_not_allowed")
    assert refusal(await browser.get("/hand/a%00")) == (400, "bad_request")
    assert refusal(await browser.get("/guarded/private-address")) == (500, "internal")
    assert [r.getMessage() for r in caplog.records] == ["GET /guarded/<who> failed"]


@pytest.mark.parametrize(
    ("who", "header", "status"),
    [
        ("operator", b"bearer  op", 200),
        ("operator", b"Bearer o", 401),
        ("operator", b"Bearer \xe9", 401),
        ("wallet", b"Bearer op", 401),
        ("wallet", b"Bearer ", 401),
    ],
)
async def test_guarded_routes_need_their_own_token(browser, who, header, status):
    reply = await browser.get(f"/guarded/{who}", headers={b"Authorization": header})
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "198.51.100.1", "192.0.2.1"),
        ("10.0.0.1", None, "10.0.0.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"),
        ("::ffff:10.0.0.1", "198.51.100.1:555", "198.51.100.1"),
        ("10.0.0.1", "198.51.100.1, nonsense", "10.0.0.1"),
        ("10.0.0.1", "[2001:db8::1:2]:555", "2001:db8::/64"),
    ],
)
def test_only_trusted_proxies_name_the_client(peer, forwarded_for, client):
    assert client_address(peer, forwarded_for, [ip_network("10.0.0.0/8")]) == client


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        (None, "a.test", True),
        ("http://a.test:8000", "A.test:8000", True),
        ("https://a.test", "a.test:443", True),
        ("http://[::1]:8000", "[::1]:8000", True),
        ("https://club.test", "127.0.0.1:8000", True),
        ("http://club.test", "127.0.0.1:8000", False),
        ("http://a.test:8001", "a.test:8000", False),
        ("http://a.test.b.test", "a.test", False),
        ("null", "a.test", False),
        ("http://[", None, False),
    ],
)
def test_only_our_own_pages_are_let_in(origin, host, allowed):
    assert origin_allowed(origin, host, ["https://club.test"]) == allowed
