"""Every setting, checked once at start-up, and the secrets that are made where none is given."""

import os
import re
import secrets
import tempfile
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

from phonenumbers import SUPPORTED_REGIONS

from poker.engine.table.rules import MAX_CHIPS, MAX_RAKE_PERCENT
from poker.settings_source import (
    HTTP,
    MSG91,
    OIDC,
    SECRETS,
    TOKENS,
    TWILIO,
    Source,
    origin_of,
    read_source,
)

MIN_SECRET_LENGTH = 16
USUAL_BANK_RAKE_PERCENT = 5


class SettingsError(Exception):
    """Everything that is wrong with the settings, so that one restart can fix it all."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("The settings need attention:" + "".join(f"\n  - {p}" for p in problems))
        self.problems = problems


@dataclass(frozen=True, repr=False)
class TwilioSettings:
    account_sid: str
    auth_token: str
    sender: str
    api_url: str


@dataclass(frozen=True, repr=False)
class Msg91Settings:
    auth_key: str
    template_id: str
    api_url: str


@dataclass(frozen=True, repr=False)
class OidcSettings:
    issuer: str
    client_id: str
    client_secret: str
    name: str
    wallet_claim: str
    auth_method: str  # "auto" leaves it to the provider's own list


@dataclass(frozen=True, repr=False)  # no repr: half of this is secret
class Settings:
    production: bool
    data_dir: Path
    database_url: str | None
    redis_url: str | None
    jwt_secret: str
    jwt_refresh_secret: str
    deck_key: bytes
    operator_token: str | None
    wallet_token: str | None
    wallet_user: str
    wallet_cap: int
    wallet_rake_percent: int
    wallet_bank_rake_percent: int
    wallet_daily_win_cap: int
    guests: bool
    join_code: str | None
    phone_region: str
    sms_provider: str
    twilio: TwilioSettings | None
    msg91: Msg91Settings | None
    oidc: OidcSettings | None
    cookie_domain: str | None
    public_url: str | None
    node_url: str | None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...]
    allowed_origins: tuple[str, ...]
    ceremony_ms: int
    gap_ms: int
    crowd_pause_ms: int
    max_tables: int
    pacing: bool
    rate_limits: bool
    deck_seed: str | None


def plain_join_code(typed: str) -> str:
    """Without its case, spaces and dashes, which a phone's keyboard changes unasked."""
    folded = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(c for c in folded if unicodedata.category(c) not in ("Zs", "Pd", "Cc", "Cf"))


def check_settings(source: Source, data_dir: Path) -> Settings:
    """Check everything, or raise one `SettingsError` that names every problem. Writes nothing."""
    settings = _parse(source, data_dir)
    _check_secrets(source, settings)
    if settings.production:
        _check_production(source, settings)
    if source.problems:
        raise SettingsError(source.problems)
    return settings


def load_settings(
    environ: Mapping[str, str], data_dir: Path, env_file: Path | None = Path(".env")
) -> Settings:
    """Check them, and create `data_dir` and, outside production, the secrets not given."""
    settings = check_settings(read_source(environ, env_file), data_dir)
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.production:
            return settings
        return replace(
            settings,
            jwt_secret=settings.jwt_secret or _kept_secret(data_dir, "JWT_SECRET"),
            jwt_refresh_secret=settings.jwt_refresh_secret
            or _kept_secret(data_dir, "JWT_REFRESH_SECRET"),
            deck_key=settings.deck_key or _kept_secret(data_dir, "POKER_DECK_KEY").encode(),
            operator_token=settings.operator_token
            or _kept_secret(data_dir, "POKER_OPERATOR_TOKEN"),
        )
    except OSError as error:
        problem = f"The data folder {data_dir} cannot be used: {error.strerror}."
        raise SettingsError([problem]) from None


def _parse(source: Source, data_dir: Path) -> Settings:
    production = source.choice("POKER_ENV", "development", "production") == "production"
    provider = source.choice("SMS_PROVIDER", "console", "twilio", "msg91", "off")
    if production and not source.text("SMS_PROVIDER"):
        provider = "off"
    sms_url = source.url("SMS_API_URL", *HTTP)
    twilio = msg91 = oidc = None
    if provider == "twilio":
        sid, token, sender = source.required(TWILIO, "SMS_PROVIDER=twilio")
        twilio = TwilioSettings(sid, token, sender, sms_url or "https://api.twilio.com")
    if provider == "msg91":
        key, template = source.required(MSG91, "SMS_PROVIDER=msg91")
        msg91 = Msg91Settings(key, template, sms_url or "https://control.msg91.com")
    if any(map(source.text, OIDC)):
        issuer, client, secret = source.required(OIDC, "OpenID Connect")
        source.url("OIDC_ISSUER", *HTTP)
        name = source.text("OIDC_NAME") or "your club account"
        claim = source.text("OIDC_WALLET_CLAIM") or "preferred_username"
        method = source.choice(
            "OIDC_AUTH_METHOD", "auto", "client_secret_basic", "client_secret_post"
        )
        oidc = OidcSettings(issuer, client, secret, name, claim, method)
    join_code = source.text("POKER_JOIN_CODE")
    if join_code and not plain_join_code(join_code):
        source.problems.append("POKER_JOIN_CODE needs more than spaces and dashes.")
    wallet_user = source.text("POKER_WALLET_USER") or "{username}"
    if "{username}" not in wallet_user:
        source.problems.append("POKER_WALLET_USER must contain {username}.")
    region = (source.text("POKER_PHONE_REGION") or "US").upper()
    if region not in SUPPORTED_REGIONS:
        source.problems.append(f"POKER_PHONE_REGION is {region!r}; use two letters, like GB.")
    cookie_domain = (source.text("POKER_COOKIE_DOMAIN") or "").lower().lstrip(".")
    if not re.fullmatch("[a-z0-9.-]*", cookie_domain):
        source.problems.append("POKER_COOKIE_DOMAIN must be a bare domain, like example.org.")
    public_url = source.url("POKER_PUBLIC_URL", *HTTP)
    node_url = source.url("POKER_NODE_URL", *HTTP, "ws", "wss")
    rake, bank_rake = _rakes(source)
    return Settings(
        production=production,
        data_dir=data_dir,
        database_url=source.url("DATABASE_URL", "postgresql", "postgres"),
        redis_url=source.url("REDIS_URL", "redis", "rediss", "unix"),
        jwt_secret=source.text("JWT_SECRET") or "",
        jwt_refresh_secret=source.text("JWT_REFRESH_SECRET") or "",
        deck_key=(source.text("POKER_DECK_KEY") or "").encode(),
        operator_token=source.text("POKER_OPERATOR_TOKEN"),
        wallet_token=source.text("POKER_WALLET_TOKEN"),
        wallet_user=wallet_user,
        wallet_cap=source.between("POKER_WALLET_CAP", 10_000, 1, MAX_CHIPS),
        wallet_rake_percent=rake,
        wallet_bank_rake_percent=bank_rake,
        wallet_daily_win_cap=source.between("POKER_WALLET_DAILY_WIN_CAP", 0, 0, MAX_CHIPS),
        guests=source.switch("POKER_GUESTS", not production or join_code is not None),
        join_code=join_code,
        phone_region=region,
        sms_provider=provider,
        twilio=twilio,
        msg91=msg91,
        oidc=oidc,
        cookie_domain=cookie_domain or None,
        public_url=public_url and origin_of(public_url),
        node_url=node_url and node_url.rstrip("/"),
        trusted_proxies=_proxies(source),
        allowed_origins=_origins(source, public_url, node_url),
        ceremony_ms=source.integer("POKER_CEREMONY_MS", 4000),
        gap_ms=source.integer("POKER_GAP_MS", 1000),
        crowd_pause_ms=source.between("POKER_CROWD_PAUSE_MS", 20, 0, 100),
        max_tables=source.integer("POKER_MAX_TABLES", 10_000),
        pacing=source.switch("POKER_PACING", True),
        rate_limits=source.switch("POKER_RATE_LIMITS", True),
        deck_seed=source.text("POKER_DECK_SEED"),
    )


def _proxies(source: Source) -> tuple[IPv4Network | IPv6Network, ...]:
    networks = []
    for word in source.words("POKER_TRUSTED_PROXIES"):
        try:
            networks.append(ip_network(word, strict=False))
        except ValueError:
            source.problems.append(f"POKER_TRUSTED_PROXIES: {word!r} is no IP address or network.")
    return tuple(networks)


def _origins(source: Source, *own: str | None) -> tuple[str, ...]:
    origins = []
    for word in (*source.words("POKER_ALLOWED_ORIGINS"), *filter(None, own)):
        if origin := origin_of(word):
            origins.append(origin)
        else:
            source.problems.append(f"POKER_ALLOWED_ORIGINS: write {word!r} as https://HOST.")
    return tuple(origins)


def _check_secrets(source: Source, settings: Settings) -> None:
    if settings.production or settings.node_url:
        source.required(SECRETS, "production" if settings.production else "POKER_NODE_URL")
    first_use: dict[str, str] = {}
    for name in (*SECRETS, *TOKENS):
        if (value := source.text(name)) is None:
            continue
        if first_use.setdefault(value, name) != name:
            source.problems.append(f"{first_use[value]} and {name} are equal, and must differ.")
        if settings.production and len(value) < MIN_SECRET_LENGTH:
            source.problems.append(f"{name} is too short. Make one with: openssl rand -hex 32")


def _check_production(source: Source, settings: Settings) -> None:
    by_join_code = settings.guests and settings.join_code
    if settings.sms_provider == "console":
        source.problems.append("SMS_PROVIDER=console prints sign-in codes; production refuses it.")
    elif not (settings.sms_provider != "off" or settings.oidc or by_join_code):
        source.problems.append(
            "Production needs a real way to sign in: set POKER_JOIN_CODE and leave guests on, "
            "set SMS_PROVIDER to twilio or msg91, "
            "or set OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_CLIENT_SECRET."
        )
    for name, used in (
        ("POKER_PACING=off", not settings.pacing),
        ("POKER_RATE_LIMITS=off", not settings.rate_limits),
        ("POKER_DECK_SEED", settings.deck_seed is not None),
    ):
        if used:
            source.problems.append(f"{name} is for development only; production refuses it.")


def secret_path(data_dir: Path, name: str) -> Path:
    """Where the generated value of the setting `name` is kept."""
    return data_dir / "secrets" / name


def secret_in_use(source: Source, data_dir: Path, name: str) -> str | None:
    """What a server with these settings and this folder has for `name`, without making one."""
    if given := source.text(name):
        return given
    if (source.text("POKER_ENV") or "").lower() != "production":
        with suppress(OSError):
            return secret_path(data_dir, name).read_text().strip() or None
    return None


def _kept_secret(data_dir: Path, name: str) -> str:
    path = secret_path(data_dir, name)
    if not path.exists():
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # Written whole and then linked into place: a crash leaves no empty key behind, and of
        # two processes that start together, both use the first one's.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_hex(32) + "\n")
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    if value := path.read_text().strip():
        return value
    raise SettingsError([f"{path} is empty. Restore it, or delete it to have a new one made."])


def _rakes(source: Source) -> tuple[int, int]:
    """Between players, and against a bank. An operator who sets only the first means both."""
    rake = source.between("POKER_WALLET_RAKE_PERCENT", 0, 0, MAX_RAKE_PERCENT)
    if source.text("POKER_WALLET_BANK_RAKE_PERCENT"):
        return rake, source.between("POKER_WALLET_BANK_RAKE_PERCENT", 0, 0, MAX_RAKE_PERCENT)
    return rake, rake if source.text("POKER_WALLET_RAKE_PERCENT") else USUAL_BANK_RAKE_PERCENT
