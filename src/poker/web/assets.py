"""The browser client's files as they are served: in memory, compressed, and under one version."""

import gzip
import hashlib
import os
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Final, Self

import trio
from msgspec import Struct

from poker.web import modules

PACKED_PAGE: Final = "table.html"
LOOK_EVERY_S: Final = 1.0  # at most, or a burst of pages would keep the interpreter from the tables

_PLAIN_PATH: Final = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*", re.ASCII)  # no dot comes first
_MODULE: Final = re.compile(r'(?:<script type="module" src|<link rel="modulepreload" href)="(.+?)"')


class Asset(Struct, frozen=True):
    plain: bytes
    gzipped: bytes
    digest: str

    @classmethod
    def of(cls, plain: bytes) -> Self:
        return cls(plain, gzip.compress(plain, 6, mtime=0), hashlib.sha256(plain).hexdigest()[:20])


class Edition(Struct, frozen=True):
    version: str  # names the contents of every file
    files: Mapping[str, Asset]
    packed: Mapping[str, Asset]  # the same, with the table's modules in packs


class Assets:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reading = threading.Lock()
        self._stats: dict[str, tuple[int, int]] = {}
        self._edition: Edition | None = None
        self._looked_at = 0.0

    async def current(self) -> Edition:
        """Looks at the disk, so that an edit shows at a reload."""
        if self._edition and monotonic() - self._looked_at < LOOK_EVERY_S:
            return self._edition
        self._looked_at = monotonic()
        return await trio.to_thread.run_sync(self._look)

    async def edition(self, version: str) -> Edition:
        """That one if we have it, and otherwise the current one."""
        known = self._edition
        return known if known and known.version == version else await self.current()

    def _look(self) -> Edition:
        with self._reading:
            stats = _stats(self._folder)
            if self._edition is None or stats != self._stats:
                contents = {}
                for name in sorted(filter(_PLAIN_PATH.fullmatch, stats)):
                    with suppress(FileNotFoundError):
                        contents[name] = (self._folder / name).read_bytes()
                self._edition, self._stats = _prepare(contents), stats
            return self._edition


def _stats(folder: Path) -> dict[str, tuple[int, int]]:
    stats, top = {}, len(str(folder)) + 1
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # an editor's, which has come and gone
                stat = os.stat(path := f"{parent}/{name}")
                stats[path[top:]] = stat.st_mtime_ns, stat.st_size
    return stats


def _prepare(contents: Mapping[str, bytes]) -> Edition:
    sources = {name: _text(data) for name, data in contents.items() if name.endswith(".js")}
    packs = modules.packed(sources)
    files = {name: Asset.of(data) for name, data in contents.items()}
    packed = files | {name: Asset.of(text.encode()) for name, text in packs.items()}
    listing = [f"{name} {files[name].digest} {packed[name].digest}\n" for name in files]
    version = hashlib.sha256("".join(listing).encode()).hexdigest()[:12]
    for name, data in contents.items():
        if name.endswith(".html") and "/" not in name:
            if name == PACKED_PAGE:
                page = _page(_text(data), version, f"/v/{version}/packed/", sources | packs)
            else:
                page = _page(_text(data), version, "", sources)
            files[name] = Asset.of(page.encode())
    return Edition(version, files, packed)


def _page(html: str, version: str, scripts_at: str, sources: modules.Sources) -> str:
    # Pages name their assets relatively, so that a plain file server can host the demo too.
    head = f'<head><base href="/v/{version}/static/"><script src="js/load-retry.js"></script>'
    # A browser would find the imports one level at a time.
    named = _MODULE.findall(html)
    preloads = [
        f'<link rel="modulepreload" href="{path}">'
        for path in modules.reached_from(named, sources)
        if path not in named
    ]
    html = html.replace("<head>", head, 1).replace("</head>", "".join(preloads) + "</head>", 1)
    return _MODULE.sub(lambda found: found[0].replace(found[1], scripts_at + found[1]), html)


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")
