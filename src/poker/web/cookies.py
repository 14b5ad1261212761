"""The refresh cookie. It goes only to /auth, and no script can read it."""

from quart import Response, request

from poker.web.requests import current_services, over_https
from poker.web.sessions import REFRESH_S

NAME = "poker_refresh"


def refresh_cookies() -> list[str]:
    return request.cookies.getlist(NAME)


def set_refresh_cookie(response: Response, token: str) -> None:
    """An empty token removes the cookie."""
    response.set_cookie(
        NAME,
        token,
        max_age=REFRESH_S if token else 0,
        path="/auth",
        domain=current_services().settings.cookie_domain,
        secure=over_https(),  # over plain HTTP on a home network, a browser would drop it
        httponly=True,
        samesite="Lax",
    )
