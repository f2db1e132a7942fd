"""The width and the quotes that a project's formatter or linter asks for. A broken file is theirs to report."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, find_toml, lookup

DEFAULT_WIDTH = 88
_FLAKE8_WIDTH = 79
_FILES = {  # in the order that the tool looks at them
    "ruff": (".ruff.toml", "ruff.toml", PYPROJECT),
    "black": (PYPROJECT,),
    "flake8": ("setup.cfg", "tox.ini", ".flake8", PYPROJECT),
    "pycodestyle": ("setup.cfg", "tox.ini"),
}
TOOL_FILES = tuple(dict.fromkeys(name for names in _FILES.values() for name in names))
_MOST_EXTENDED = 8


class Formatting(NamedTuple):
    width: int | None = None  # a formatter's
    limit: int | None = None  # a linter's, which the code may well stay below
    quote: str = '"'  # for a file that shows no preference


def read_formatting(folders: Sequence[str]) -> Formatting:
    """`folders` go upwards."""
    ruff, black, flake8 = (_nearest(tool, folders) for tool in ("ruff", "black", "flake8"))
    width = _number(lookup(ruff, "line-length"))
    if lookup(ruff, "format") is not None:
        width = width or DEFAULT_WIDTH
    elif black is not None:  # beside which ruff only lints
        width = _number(black.get("line-length")) or DEFAULT_WIDTH
    linter, limit = _nearest("pycodestyle", folders) if flake8 is None else flake8, None
    if linter is not None and not re.search(r"\bE5(01?)?\b", f"{linter.get('ignore')} {linter.get('extend-ignore')}"):
        limit = _number(linter.get("max-line-length")) or _FLAKE8_WIDTH
    quoting = lookup(ruff, "lint", "flake8-quotes") or lookup(ruff, "flake8-quotes") or flake8
    quote = lookup(ruff, "format", "quote-style") or lookup(quoting, "inline-quotes")
    return Formatting(width, limit, "'" if quote in ("single", "'") else '"')


def _nearest(tool: str, folders: Sequence[str]) -> dict[str, Any] | None:
    paths = (os.path.join(folder, name) for folder in folders for name in _FILES[tool])
    return next((options for path in paths if (options := _options(path, tool)) is not None), None)


def _options(path: str, tool: str, depth: int = 0) -> dict[str, Any] | None:
    """With hyphens in the keys, and with what ruff inherits through `extend`."""
    table = None
    with suppress(FileError):
        table = _table(path, tool) if os.path.isfile(path) else None
    if not isinstance(table, dict):
        return None
    options = {key.replace("_", "-"): value for key, value in table.items()}
    if isinstance(base := options.get("extend"), str) and depth < _MOST_EXTENDED:
        inherited = _options(os.path.join(os.path.dirname(path), base), tool, depth + 1) or {}
        for key, value in inherited.items():
            own = options.get(key, value)
            options[key] = value | own if isinstance(value, dict) and isinstance(own, dict) else own
    return options


def _table(path: str, tool: str) -> object:
    if os.path.basename(path) == PYPROJECT:
        return lookup(find_toml(path, tool.encode()), "tool", tool)
    if tool == "ruff":
        return find_toml(path, b"")
    text = read_bytes(path, LARGEST_CONFIGURATION).decode("utf-8-sig", errors="replace")
    if f"[{tool}]" in text:
        import configparser

        parser = configparser.RawConfigParser(strict=False)
        with suppress(configparser.Error):
            parser.read_string(text)
            return dict(parser.items(tool))
    return None


def _number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch("[0-9]{1,4}", str(value)) else None
