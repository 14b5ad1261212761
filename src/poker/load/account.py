"""A guest's account, and the HTTP that it needs."""

import re
from typing import Any, Final

import httpx
import msgspec
import trio

from poker.load.plan import Stopped

GUEST_NAME: Final = "Load {}"  # by which `poker prune` knows them, among unranked guests
GUESTS_OFF: Final = "The players sign in as guests. Start the server with POKER_GUESTS=on."

_REFRESH_COOKIE: Final = re.compile(r"poker_refresh=[^;]+")
_REFRESH_EARLY_S: Final = 60


class Account:
    """Its methods raise OSError for a failure that may pass, and `Stopped` for any other."""

    def __init__(
        self,
        http: httpx.AsyncHTTPTransport,
        origin: str,
        name: str,
        join_code: str | None = None,
        ranked: bool = False,
    ) -> None:
        self.origin = origin
        self._http = http
        self._guest = {"displayName": name, "unranked": not ranked, "joinCode": join_code}
        self._token = self._cookie = ""
        self._good_until = 0.0

    async def token(self) -> str:
        """Signs in or refreshes, if that is needed. An open socket outlives its token."""
        if not self._token:
            await self._grant("/auth/guest", {}, self._guest)
        elif trio.current_time() > self._good_until:
            await self._grant("/auth/refresh", {"Cookie": self._cookie}, None)
        return self._token

    def expire(self) -> None:
        self._good_until = 0

    async def get(self, path: str) -> Any:
        return await self._signed("GET", path, None)

    async def post(self, path: str, body: object = None) -> Any:
        return await self._signed("POST", path, body)

    async def _signed(self, method: str, path: str, body: object) -> Any:
        bearer = {"Authorization": f"Bearer {await self.token()}"}
        request = httpx.Request(method, self.origin + path, headers=bearer, json=body)
        return (await self._call(request))[1]

    async def _grant(self, path: str, headers: dict[str, str], body: object) -> None:
        request = httpx.Request("POST", self.origin + path, headers=headers, json=body)
        reply, grant = await self._call(request)
        if "accessToken" not in grant:
            raise Stopped(f"{self.origin} is not a poker server.")
        self._token = grant["accessToken"]
        self._good_until = trio.current_time() + grant["expiresInSeconds"] - _REFRESH_EARLY_S
        if cookie := _REFRESH_COOKIE.search(reply.headers.get("set-cookie", "")):
            self._cookie = cookie[0]

    async def _call(self, request: httpx.Request) -> tuple[httpx.Response, dict[str, Any]]:
        try:
            reply = await self._http.handle_async_request(request)
            body = await reply.aread()
        except httpx.HTTPError as error:
            raise ConnectionError(str(error) or type(error).__name__) from None
        if reply.is_server_error:
            raise ConnectionError(f"HTTP {reply.status_code} from {request.url.path}")
        if not reply.is_success:
            raise refusal(self.origin, reply.status_code, body)
        try:
            return reply, msgspec.json.decode(body, type=dict[str, Any])
        except msgspec.DecodeError:
            raise Stopped(f"{self.origin} is not a poker server.") from None


def refusal(origin: str, status: int, body: bytes) -> Stopped:
    try:
        error = msgspec.json.decode(body)["error"]
        code, message = error["code"], error["message"]
    except (msgspec.DecodeError, KeyError, TypeError):
        code, message = None, f"It answered HTTP {status}."
    if status == 429:
        return rate_limited(message)
    if code == "guests_off":
        return Stopped(GUESTS_OFF)
    return Stopped(f"{origin} {'refused a player' if code else 'is not a poker server'}. {message}")


def rate_limited(message: str) -> Stopped:
    return Stopped(
        f"The server's rate limit stopped the test: {message} "
        "Start the server with POKER_RATE_LIMITS=off."
    )
