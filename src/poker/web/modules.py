"""Follows the imports of the browser's modules, and packs the table's into a few files. No I/O.

A table needs over eighty modules, and over HTTP/1 a browser fetches six in each round trip. So one
file carries what it takes to connect, one the panels, and one each game. In such a pack every
module is a function that runs once, after those that it imports. The module's own address then only
passes on its exports, so whoever imports it from outside gets the same instance.

Only the plainest forms are packed: `import { a, b as c } from "./d.js";` on one line, and `export`
before a function, a class or one `const`. With anything else the modules are served as they are.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Final

Sources = Mapping[str, str]  # by path, under static/

# Apart, so that on a slow link the page signs in and joins while its panels are on their way.
CONNECTION: Final = "js/table/connection.js"
SHELL: Final = "js/table/panels.js"
_ALSO_FIRST: Final = "js/table/page.js"
_GAME: Final = re.compile(r"js/games/[^/]+/index\.js")

_ANY_IMPORT: Final = re.compile(r'^import .*"(\.[^"]+)";$', re.MULTILINE)
_IMPORT: Final = re.compile(r'^import (\{[\w ,]*\}) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT: Final = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.M)
_COMMENT: Final = re.compile(r"/\*\*.*?\*/", re.DOTALL)
# Another form of import or export, an import by a relative name, or an await outside a function.
_NOT_PLAIN: Final = re.compile(
    r"""^(?:import|export)\b|\bimport\(["'`]\.|^(?!\s|//|.*\basync\b).*\bawait\b""", re.MULTILINE
)


class _CannotPack(Exception):
    pass


def reached_from(roots: Iterable[str], sources: Sources) -> list[str]:
    """The roots, and all that they import, the nearest first."""
    found = list(dict.fromkeys(roots))
    for path in found:
        found += [each for each in _imports(path, sources) if each not in found]
    return found


def packed(sources: Sources) -> dict[str, str]:
    """What to serve in place of each module that is in a pack."""
    games = [path for path in sorted(sources) if _GAME.fullmatch(path)]
    first = reached_from([CONNECTION, _ALSO_FIRST], sources)
    needed = reached_from([*first, SHELL, *games], sources)
    shell = [path for path in needed if not path.startswith("js/games/")]
    served = {}
    with suppress(_CannotPack):
        panels = [path for path in shell if path not in first]
        served = _pack(CONNECTION, first, [], sources) | _pack(SHELL, panels, first, sources)
        for game in games:
            own = [path for path in reached_from([game], sources) if path not in shell]
            if all(path.startswith(game.removesuffix("index.js")) for path in own):
                with suppress(_CannotPack):
                    served |= _pack(game, own, shell, sources)
    return served


def _pack(home: str, members: list[str], shell: list[str], sources: Sources) -> dict[str, str]:
    """The pack is served at `home`, the address of one of its members. It builds on `shell`."""
    parts = ["export const $modules = {};"]
    if shell:
        parts = [
            _import("$modules as $shell", SHELL if SHELL in shell else CONNECTION, home),
            "export const $modules = { ...$shell };",
        ]
    for path in _in_running_order(members, shell, sources):
        parts.append(_as_function(path, home, sources))
    served = {}
    for path in members:
        start = parts if path == home else [_import("$modules", home, path)]
        exports = f'export const {_exports(sources[path])} = $modules["{path}"];\n'
        served[path] = "\n".join([*start, exports])
    return served


def _in_running_order(members: list[str], ready: list[str], sources: Sources) -> list[str]:
    order: list[str] = []

    def visit(path: str, importers: list[str]) -> None:
        if path in importers or path not in members or path not in sources:
            raise _CannotPack
        for each in _imports(path, sources):
            if each not in order and each not in ready:
                visit(each, [*importers, path])
        order.append(path)

    for path in members:
        if path not in order:
            visit(path, [])
    return order


def _as_function(path: str, home: str, sources: Sources) -> str:
    def take(found: re.Match[str]) -> str:
        names, other = found[1].replace(" as ", ": "), _resolve(found[2], path)
        if not set(re.findall(r"[{,] *(\w+)", names)) <= set(_exported(sources[other])):
            raise _CannotPack
        return f'const {names} = $modules["{other}"];'

    body = _EXPORT.sub(r"\1", _IMPORT.sub(take, sources[path]))
    if _NOT_PLAIN.search(_COMMENT.sub("", body)):
        raise _CannotPack
    own_url = f'new URL("{_relative(path, home)}", import.meta.url).href'
    body = body.replace("import.meta.url", own_url)
    return f'$modules["{path}"] = (() => {{\n{body}\nreturn {_exports(sources[path])};\n}})();'


def _imports(path: str, sources: Sources) -> list[str]:
    names = _ANY_IMPORT.findall(sources.get(path, ""))
    return list(dict.fromkeys(_resolve(name, path) for name in names))


def _exported(source: str) -> list[str]:
    return [name for _, name in _EXPORT.findall(source)]


def _exports(source: str) -> str:
    return f"{{ {', '.join(_exported(source))} }}"


def _import(names: str, path: str, importer: str) -> str:
    return f'import {{ {names} }} from "{_relative(path, importer)}";'


def _resolve(name: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), name))


def _relative(path: str, importer: str) -> str:
    return "./" + posixpath.relpath(f"/{path}", posixpath.dirname(f"/{importer}"))
