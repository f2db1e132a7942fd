"""The line length that ruff or Black is given. Each tool reads its nearest configuration, and none above that."""

import os
from collections.abc import Sequence
from typing import Any

from assertlint.findings import FileError
from assertlint.settings.files import PYPROJECT, find_toml, lookup

_FILES = {"ruff": (".ruff.toml", "ruff.toml", PYPROJECT), "black": (PYPROJECT,)}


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
