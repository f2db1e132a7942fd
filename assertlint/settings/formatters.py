"""The line lengths that ruff, Black and flake8 are given. Each reads its nearest configuration, and none above."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, find_toml, lookup

_FILES = {"ruff": (".ruff.toml", "ruff.toml", PYPROJECT), "black": (PYPROJECT,)}
_FLAKE8_FILES = ("setup.cfg", "tox.ini", ".flake8")
_TOO_LONG = "E501"


def formatter_line_length(folders: Sequence[str]) -> int | None:
    """`folders` go upwards."""
    tools = dict(_FILES)
    for folder in folders:
        for tool, names in list(tools.items()):
            paths = (os.path.join(folder, name) for name in names)
            if path := next((path for path in paths if _table(path, tool) is not None), None):
                del tools[tool]
                if length := _line_length(path, tool):
                    return length
    return None


def longest_line_allowed(folders: Sequence[str]) -> int | None:
    """None unless ruff or flake8 is set to report long lines."""
    paths = (os.path.join(folder, name) for folder in folders for name in _FILES["ruff"])
    ruff = next((path for path in paths if _table(path, "ruff") is not None), None)
    limits = [_ruff_limit(ruff) if ruff else None, next(_flake8_limits(folders), None)]
    return min(filter(None, limits), default=None)


def _ruff_limit(path: str) -> int | None:
    table = _table(path, "ruff")

    def listed(*keys: str) -> list[str]:
        found = (lookup(table, "lint", key) or lookup(table, key) for key in keys)
        return [str(code) for codes in found if isinstance(codes, list) for code in codes]

    if not _names_the_rule(listed("select", "extend-select")) or _names_the_rule(listed("ignore", "extend-ignore")):
        return None
    own = str(lookup(table, "lint", "pycodestyle", "max-line-length"))
    return int(own) if own.isdecimal() else _line_length(path, "ruff") or 88


def _flake8_limits(folders: Sequence[str]) -> Iterator[int | None]:
    for path in (os.path.join(folder, name) for folder in folders for name in _FLAKE8_FILES):
        if options := _flake8_options(path):
            selected, ignored = (
                " ".join(options.get(key, "") for key in keys).replace(",", " ").split()
                for keys in (["select"], ["ignore", "extend-ignore"])
            )
            limit = options.get("max-line-length", "79")
            is_reported = _names_the_rule(selected or ["E"]) and not _names_the_rule(ignored)
            yield int(limit) if is_reported and limit.isdecimal() else None


def _flake8_options(path: str) -> dict[str, str]:
    try:
        data = read_bytes(path, LARGEST_CONFIGURATION) if os.path.isfile(path) else b""
    except FileError:
        return {}
    if b"[flake8]" not in data:
        return {}
    import configparser

    parser = configparser.RawConfigParser()
    try:
        parser.read_string(data.decode("utf-8-sig", errors="replace"))
        return {key.replace("_", "-"): value for key, value in parser.items("flake8")}
    except configparser.Error:
        return {}  # theirs to report


def _names_the_rule(codes: list[str]) -> bool:
    return any(code == "ALL" or (code and _TOO_LONG.startswith(code)) for code in codes)


def _table(path: str, tool: str) -> Any:
    try:
        if os.path.basename(path) == PYPROJECT:
            return lookup(find_toml(path, tool.encode()), "tool", tool)
        return find_toml(path, b"") if os.path.isfile(path) else None
    except FileError:
        return None  # theirs to report


def _line_length(path: str, tool: str) -> int | None:
    seen = set()
    while (real := os.path.realpath(path)) not in seen:
        seen.add(real)
        table = _table(path, tool)
        length, extended = str(lookup(table, "line-length") or lookup(table, "line_length")), lookup(table, "extend")
        if length.isdecimal():
            return int(length)
        if not isinstance(extended, str) or "\0" in extended:
            break
        path = os.path.join(os.path.dirname(path), os.path.expanduser(os.path.expandvars(extended)))
    return None
