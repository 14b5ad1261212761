"""The names of the settings, and their text as the environment and a `.env` file give it."""

import codecs
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from poker import near_names

SECRETS = ("JWT_SECRET", "JWT_REFRESH_SECRET", "POKER_DECK_KEY")
TOKENS = ("POKER_OPERATOR_TOKEN", "POKER_WALLET_TOKEN")
KEPT_SECRETS = (*SECRETS, "POKER_OPERATOR_TOKEN")  # outside production, in the data folder
TWILIO = ("TWILIO_ACCOUNT_SID", "TWILIO_AUTH_TOKEN", "TWILIO_FROM")
MSG91 = ("MSG91_AUTH_KEY", "MSG91_TEMPLATE_ID")
OIDC = ("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET")
NAMES = (
    *("POKER_ENV", "DATABASE_URL", "REDIS_URL", *SECRETS, *TOKENS),
    *("POKER_GUESTS", "POKER_PHONE_REGION", "SMS_PROVIDER", "SMS_API_URL", *TWILIO, *MSG91),
    *("POKER_JOIN_CODE", "OIDC_WALLET_CLAIM", "OIDC_AUTH_METHOD"),
    *(*OIDC, "OIDC_NAME", "POKER_WALLET_USER", "POKER_COOKIE_DOMAIN"),
    *("POKER_WALLET_CAP", "POKER_WALLET_RAKE_PERCENT"),
    *("POKER_WALLET_BANK_RAKE_PERCENT", "POKER_WALLET_DAILY_WIN_CAP"),
    *("POKER_PUBLIC_URL", "POKER_NODE_URL", "POKER_TRUSTED_PROXIES", "POKER_ALLOWED_ORIGINS"),
    *("POKER_CEREMONY_MS", "POKER_GAP_MS", "POKER_CROWD_PAUSE_MS", "POKER_MAX_TABLES"),
    *("POKER_PACING", "POKER_RATE_LIMITS", "POKER_DECK_SEED"),
)
HTTP = ("http", "https")


@dataclass
class Source:
    """The settings as text. Its readers note a problem and carry on, to find the rest."""

    values: dict[str, str] = field(default_factory=dict, repr=False)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def text(self, name: str) -> str | None:
        return self.values.get(name) or None

    def required(self, names: tuple[str, ...], by: str) -> list[str]:
        self.problems += [f"{n} is not set, and {by} needs it." for n in names if not self.text(n)]
        return [self.text(name) or "" for name in names]

    def choice(self, name: str, default: str, *others: str) -> str:
        value = (self.text(name) or default).lower()
        if value in (default, *others):
            return value
        self.problems.append(f"{name} is {value!r}; use one of {', '.join((default, *others))}.")
        return default

    def switch(self, name: str, default: bool) -> bool:
        value = (self.text(name) or "").lower()
        if value in ("on", "true", "yes", "1"):
            return True
        if value in ("off", "false", "no", "0"):
            return False
        if value:
            self.problems.append(f"{name} is {value!r}; use on or off.")
        return default

    def integer(self, name: str, default: int) -> int:
        try:
            return int(self.text(name) or default)
        except ValueError:
            self.problems.append(f"{name} is {self.text(name)!r}; use digits only, like {default}.")
            return default

    def between(self, name: str, default: int, least: int, most: int) -> int:
        if not least <= (value := self.integer(name, default)) <= most:
            self.problems.append(f"{name} is {value}; use a number from {least} to {most}.")
        return value

    def words(self, name: str) -> list[str]:
        return re.findall(r"[^\s,;]+", self.text(name) or "")

    def url(self, name: str, *schemes: str) -> str | None:
        value = self.text(name)
        if value is None:
            return None
        scheme, _, rest = value.partition("://")
        # PostgreSQL's addresses may list several hosts, or none: its own library judges those.
        has_host = scheme.lower().startswith(("postgres", "unix")) or origin_of(f"http://{rest}")
        if scheme.lower() in schemes and rest and has_host:
            return f"{scheme.lower()}://{rest}"
        # The value is left out of the message, because it may hold a password.
        self.problems.append(f"{name} must be an address like {schemes[0]}://HOST:PORT.")
        return None


def origin_of(url: str) -> str | None:
    """The `Origin` that a browser sends from a page at `url`; None for what is no web address."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    scheme = {"ws": "http", "wss": "https"}.get(parts.scheme, parts.scheme)
    if scheme not in HTTP or not host:
        return None
    suffix = "" if port in (None, 80 if scheme == "http" else 443) else f":{port}"
    return f"{scheme}://[{host}]{suffix}" if ":" in host else f"{scheme}://{host}{suffix}"


def read_source(environ: Mapping[str, str], env_file: Path | None = Path(".env")) -> Source:
    """The environment over `env_file`. Touches nothing, so commands other than `serve` use it."""
    source = Source()
    if env_file is not None and env_file.is_file():
        try:
            _read_env_file(env_file, source)
        except OSError as error:
            source.problems.append(f"{env_file} cannot be read: {error.strerror}.")
        except UnicodeError:
            source.problems.append(f"{env_file} is not text in UTF-8. Save it as UTF-8.")
    source.values |= {name: environ[name].strip() for name in NAMES if name in environ}
    for name in sorted(environ.keys() - set(NAMES)):
        _note_stray(name, environ[name], source)
    return source


def _note_stray(name: str, value: str, source: Source) -> None:
    """The environment is shared, so a name there is refused only if it is plainly meant for us."""
    meant = near_names.meant(name, NAMES, by_spelling=near_names.is_ours(name))
    if not value.strip() or (meant and source.text(meant)):
        return
    if meant and near_names.may_be_anothers(name):
        source.warnings.append(f"{name}, in the environment, is not read. Is it {meant}?")
    elif meant:
        source.problems.append(f"{name}, in the environment, is unknown. Is it {meant}?")
    elif close := near_names.meant(name, NAMES):
        source.warnings.append(f"{name}, in the environment, is not read. Is it {close}?")


def _read_env_file(path: Path, source: Source) -> None:
    raw = path.read_bytes()
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = raw.decode("utf-16" if wide else "utf-8-sig")
    if "\0" in text:
        raise UnicodeError
    for binding in parse_stream(io.StringIO(text, newline=None)):
        name = (binding.key or "").upper()
        written = binding.original.string
        line = binding.original.line + written[: -len(written.lstrip()) or None].count("\n")
        if binding.error or (name and binding.value is None):
            source.problems.append(f"{path}, line {line}: expected NAME=value.")
        elif name in NAMES:
            source.values[name] = (binding.value or "").strip()
        elif name and (meant := near_names.meant(name, NAMES)):
            source.problems.append(f"{path}, line {line}: {name} is unknown. Is it {meant}?")
        elif near_names.is_ours(name):
            source.warnings.append(f"{path}, line {line}: {name} is no setting, and is not read.")
