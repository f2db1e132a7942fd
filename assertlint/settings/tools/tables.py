"""Finds another tool's configuration. Each reads its nearest one, and none above. A broken one is theirs to report."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, find_toml, lookup

_FILES = {  # in the order that the tool looks at them
    "ruff": (".ruff.toml", "ruff.toml", PYPROJECT),
    "black": (PYPROJECT,),
    "flake8": ("setup.cfg", "tox.ini", ".flake8", PYPROJECT),
    "pycodestyle": ("setup.cfg", "tox.ini"),
    "isort": (".isort.cfg", PYPROJECT, "setup.cfg", "tox.ini", ".editorconfig"),
}
TOOL_FILES = tuple(dict.fromkeys(name for names in _FILES.values() for name in names))
_MORE_SECTIONS = {".isort.cfg": ("settings",), ".editorconfig": ("*", "*.py", "**.py", "*.{py,pyi}")}
_ISORT_OPTION = re.compile(r"profile|known-|force-|multi-line-output")


class Table(NamedTuple):
    folder: str
    options: dict[str, Any]  # with hyphens in the keys


def table_of(tool: str, folders: Sequence[str]) -> Table | None:
    """`folders` go upwards."""
    return next(
        filter(None, (_read(os.path.join(folder, name), tool) for folder in folders for name in _FILES[tool])), None
    )


def ruff_tables(folders: Sequence[str]) -> list[Table]:
    """The nearest, and then those that it extends."""
    tables: dict[str, Table] = {}
    table, path = table_of("ruff", folders), ""
    while table and path not in tables:
        # Lint settings may also stand at the top.
        tables[path] = table._replace(options=table.options | as_table(table.options.get("lint")))
        extended = table.options.get("extend")
        if not isinstance(extended, str) or "\0" in extended:
            break
        path = os.path.join(table.folder, os.path.expanduser(os.path.expandvars(extended)))
        table, path = _read(os.path.normpath(path), "ruff"), os.path.realpath(path)
    return list(tables.values())


def inherited(tables: Sequence[Table], key: str) -> dict[str, Any]:
    """A table within ruff's, with the values that it inherits."""
    return {name: value for table in reversed(tables) for name, value in as_table(table.options.get(key)).items()}


def as_table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch("[0-9]{1,4}", str(value)) else None


def as_flag(value: object) -> bool:
    return str(value).lower() in ("true", "1", "yes", "on")


def as_words(value: object) -> list[str]:
    return re.findall(r"[^\s,]+", " ".join(map(str, value)) if isinstance(value, list) else str(value or ""))


def _read(path: str, tool: str) -> Table | None:
    if not os.path.isfile(path):
        return None
    try:
        if os.path.basename(path) == PYPROJECT:
            options = lookup(find_toml(path, tool.encode()), "tool", tool)
        else:
            options = find_toml(path, b"") if tool == "ruff" else _ini_options(path, tool)
    except FileError:
        return None
    if not isinstance(options, dict):
        return None
    options = {key.replace("_", "-"): value for key, value in options.items()}
    is_for_editors = path.endswith(".editorconfig") and not any(map(_ISORT_OPTION.match, options))
    return None if is_for_editors else Table(os.path.dirname(path), options)


def _ini_options(path: str, tool: str) -> dict[str, str] | None:
    text = read_bytes(path, LARGEST_CONFIGURATION).decode("utf-8-sig", errors="replace")
    sections = (tool, f"tool:{tool}", *_MORE_SECTIONS.get(os.path.basename(path), ()))
    if not any(f"[{section}]" in text for section in sections):
        return None
    import configparser

    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string("[top]\n" + text)  # an .editorconfig has keys above its first section
    except configparser.Error:
        return None
    found = [section for section in parser.sections() if section in sections]
    return {key: value for section in found for key, value in parser.items(section)} if found else None
