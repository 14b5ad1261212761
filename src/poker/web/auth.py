"""The routes under /auth: by phone, as a guest, and the session that follows either."""

import re
from functools import partial
from typing import Annotated

import msgspec
from quart import Blueprint, Response

from poker.engine.values import Refusal
from poker.protocol.text import clean_name
from poker.store import accounts, erasure, sign_in_links
from poker.store.accounts import User
from poker.store.codes import LIFETIME_S
from poker.store.database import Transaction, Unavailable
from poker.store.limits import Limit
from poker.web import admission
from poker.web.cookies import refresh_cookies, set_refresh_cookie
from poker.web.requests import (
    HttpRefusal,
    bearer_token,
    current_services,
    current_user,
    json_response,
    read_body,
    request_address,
    require_own_origin,
)
from poker.web.sessions import ACCESS_S, Grant
from poker.web.sms import read_phone, send_code

# A limit by address leaves room for twenty friends behind one router, each fumbling a few times.
CODES_BY_PHONE = Limit("code-phone", 5, 900, "Too many codes were sent to that number.")
CODES_BY_PHONE_DAILY = Limit("code-phone-day", 20, 86400, "That number has had its codes today.")
CODES_BY_ADDRESS = Limit("code-address", 60, 3600, "Too many codes were asked for from here.")
GUESSES_BY_ADDRESS = Limit("guess-address", 200, 900, "Too many codes were tried from here.")
GUESTS_BY_ADDRESS = Limit("guest-address", 100, 3600, "Too many guests have joined from here.")
REFRESHES_BY_ADDRESS = Limit("refresh-address", 600, 60, "Too many requests from here.")
PROFILES_BY_ACCOUNT = Limit("profile-account", 20, 600, "Too many changes to your profile.")

RetryKey = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-fA-F]{32}\Z")]


class PhoneBody(msgspec.Struct):
    phone: str


class VerifyBody(msgspec.Struct):
    phone: str
    code: str
    change: bool = False  # the caller's own number, to this one


class RefreshBody(msgspec.Struct, rename="camel"):
    retry_key: RetryKey | None = None
    keep_cookie: bool = False


class GuestBody(msgspec.Struct, rename="camel"):
    display_name: str
    unranked: bool = False
    join_code: str | None = None
    invite: str | None = None


class ProfileBody(msgspec.Struct, rename="camel"):
    display_name: str
    email: str | None = None


def blueprint() -> Blueprint:
    auth = Blueprint("auth", __name__, url_prefix="/auth")
    auth.before_request(check_origin)
    auth.get("/options")(options)
    auth.post("/otp/request")(request_code)
    auth.post("/otp/verify")(verify_code)
    auth.post("/guest")(guest)
    auth.post("/refresh")(refresh)
    auth.post("/logout")(logout)
    auth.post("/profile")(profile)
    auth.get("/me")(me)
    auth.get("/account")(account)
    auth.delete("/account")(delete_account)
    return auth


async def check_origin() -> None:
    require_own_origin()


async def options() -> Response:
    settings = current_services().settings
    return json_response(
        {
            "guests": settings.guests,
            "joinCode": settings.guests and settings.join_code is not None,
            "phone": settings.sms_provider != "off",
            "codesOnConsole": settings.sms_provider == "console",
            "rateLimits": settings.rate_limits,
            "oidc": settings.oidc and {"name": settings.oidc.name},
        }
    )


async def request_code() -> Response:
    services = current_services()
    phone = _phone((await read_body(PhoneBody)).phone)
    await services.limits.spend(CODES_BY_ADDRESS, request_address())
    spent = []
    try:
        for limit in (CODES_BY_PHONE, CODES_BY_PHONE_DAILY):
            await services.limits.spend(limit, phone)
            spent.append(limit)
        await services.codes.issue(phone, partial(send_code, services.settings, phone))
    except (Refusal, Unavailable):
        for limit in spent:
            await services.limits.refund(limit, phone)
        raise
    return json_response({"phone": phone, "expiresInSeconds": LIFETIME_S})


async def verify_code() -> Response:
    services = current_services()
    body = await read_body(VerifyBody)
    phone = _phone(body.phone)
    code = "".join(str(int(digit)) for digit in re.findall(r"\d", body.code))
    if len(code) != 6:
        raise Refusal("bad_code", "The code has six digits.")
    await services.limits.spend(GUESSES_BY_ADDRESS, request_address())
    caller = await current_user() if bearer_token() or body.change else None
    await services.database.read(lambda tx: None)  # an outage must not use the code up
    await services.codes.redeem(phone, code)
    if caller is None or not (caller.guest or body.change):
        return granted(await services.sessions.start(partial(accounts.user_for_phone, phone=phone)))

    def set_phone(tx: Transaction) -> None:
        accounts.set_phone(tx, caller.user_id, phone)
        sign_in_links.delete_recovery(tx, caller.user_id)

    # In the same session, or signing out would leave the tabs of the first one playing.
    return granted(await services.sessions.amend(caller, set_phone))


async def guest() -> Response:
    services = current_services()
    if not services.settings.guests:
        raise HttpRefusal(403, "guests_off", "This server takes no guests. Sign in another way.")
    body = await read_body(GuestBody)
    await admission.admit(body.join_code, body.invite)
    name = clean_name(body.display_name)
    await services.limits.spend(GUESTS_BY_ADDRESS, request_address())
    return granted(await services.sessions.start_guest(name, unranked=body.unranked))


async def refresh() -> Response:
    services = current_services()
    await services.limits.spend(REFRESHES_BY_ADDRESS, request_address())
    body, cookies = await read_body(RefreshBody), refresh_cookies()
    key = body.retry_key and body.retry_key.lower()
    return granted(await services.sessions.refresh(cookies, key, keep_cookie=body.keep_cookie))


async def logout() -> Response:
    await current_services().sessions.log_out(refresh_cookies(), bearer_token())
    response = json_response({"ok": True})
    set_refresh_cookie(response, "")
    return response


async def profile() -> Response:
    services = current_services()
    caller = await current_user()
    body = await read_body(ProfileBody)
    name = clean_name(body.display_name)
    email = body.email and body.email.strip()
    if email and not (
        len(email) <= 254 and email.isprintable() and re.fullmatch(r"[^@ ]+@[^@ ]+\.[^@ ]+", email)
    ):
        raise Refusal("bad_email", "That is not an email address. Correct it, or leave it empty.")
    await services.limits.spend(PROFILES_BY_ACCOUNT, caller.user_id)
    user = await services.sessions.set_profile(caller.user_id, name, email)
    return json_response({"user": _describe(user)})


async def me() -> Response:
    caller = await current_user()
    user = await current_services().database.read(lambda tx: accounts.find_user(tx, caller.user_id))
    if user is None:
        raise Refusal("signed_out", "You are signed out. Sign in again.")
    return json_response({"user": _describe(user)})


async def account() -> Response:
    """The caller's ways back in."""
    user_id = (await current_user()).user_id

    def read(tx: Transaction) -> dict[str, object]:
        made_ts = sign_in_links.recovery_made_ts(tx, user_id)
        return {"phone": accounts.phone_of(tx, user_id), "recoveryLinkTs": made_ts}

    return json_response(await current_services().database.read(read))


async def delete_account() -> Response:
    services, user_id = current_services(), (await current_user()).user_id
    await services.database.write(lambda tx: erasure.delete_account(tx, user_id, own=True))
    return await logout()


def _phone(typed: str) -> str:
    settings = current_services().settings
    if settings.sms_provider == "off":
        raise HttpRefusal(403, "phone_off", "This server sends no codes. Sign in another way.")
    return read_phone(typed, settings.phone_region)


def _describe(user: User) -> dict[str, object]:
    return {
        "id": user.id,
        "displayName": user.name or None,
        "profileComplete": bool(user.name),
        "guest": user.guest,
        "email": user.email,
    }


def granted(grant: Grant) -> Response:
    user, settings = _describe(grant.user), current_services().settings
    reply = {"accessToken": grant.access_token, "expiresInSeconds": ACCESS_S, "user": user}
    if settings.guests and settings.join_code and not grant.user.bot:  # or it outlives the token
        reply["invite"] = admission.invite_from(grant.user.id)
    response = json_response(reply)
    if grant.refresh_token:
        set_refresh_cookie(response, grant.refresh_token)
    return response
