"""Signing in at a real OpenID provider, in a real browser."""

import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from e2e.kit import HOME_NETWORK, ROOT, button
from tests.kit.process import ServerProcess
from tests.services import free_port, missing

SECRET = "needs+escaping/=: 100%"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """On another site than the provider, so that the cookies' SameSite rule is put to the test."""
    if not (shutil.which("node") and (ROOT / "node_modules" / "oidc-provider").exists()):
        missing("oidc-provider", "install Node.js, then run npm ci")
    port = free_port()
    url = f"http://{HOME_NETWORK}:{port}"
    command = ["node", ROOT / "e2e" / "club_provider.js", SECRET, f"{url}/auth/oidc/callback"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            issuer = next(line for line in provider.stdout if line.startswith("issuer "))
            server = ServerProcess(
                tmp_path_factory.mktemp("club"),
                OIDC_ISSUER=issuer.split()[1],
                OIDC_CLIENT_ID="poker",
                OIDC_CLIENT_SECRET=SECRET,
                OIDC_NAME="River Club",
            )
            server.port = port
            with server:
                yield url
        finally:
            provider.terminate()


def log_in(page, url, username):
    page.get_by_label("Username").fill(username)
    button(page, "Log in").click()
    page.wait_for_url(f"{url}/**")


def user_of(page):
    script = "fetch('/auth/refresh', {method: 'POST'}).then((reply) => reply.json())"
    return page.evaluate(script).get("user")


def set_off(visitors, url):
    page = visitors.open(url)
    page.goto("/?next=/fairness")
    page.get_by_role("link", name="Sign in with River Club").click()
    return page


def test_a_member_signs_in_and_is_the_same_account_elsewhere(visitors, url):
    users = []
    for _ in range(2):
        page = set_off(visitors, url)
        log_in(page, url, "Ana")
        assert urlsplit(page.url).path == "/fairness"
        users.append(user_of(page))
    assert users[0] == users[1]
    assert (users[0]["displayName"], users[0]["guest"]) == ("Ana", False)


def test_someone_whom_the_club_turns_away_is_told_so(visitors, url):
    page = set_off(visitors, url)
    log_in(page, url, "")
    expect(page.get_by_text("The club did not sign you in.")).to_be_visible()
    assert user_of(page) is None
