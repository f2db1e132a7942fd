"""Reading TOML files: ours, and the formatter's for its line length."""

import os
from typing import Any

from assertlint.findings import FileError
from assertlint.paths.read import read_bytes

PYPROJECT = "pyproject.toml"
LARGEST_CONFIGURATION = 10_000_000  # bytes


def parse_toml(path: str, data: bytes) -> dict[str, Any]:
    import tomli

    try:
        return tomli.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise FileError(path, "is not UTF-8, which TOML requires") from None
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"invalid TOML: {error}") from None


def find_toml(path: str, word: bytes) -> dict[str, Any]:
    """A file's contents if it is there and has the word. Templates and the like need not parse if they lack it."""
    if not os.path.isfile(path):
        return {}
    data = read_bytes(path, LARGEST_CONFIGURATION)
    # Null bytes mean UTF-16, which would hide the word.
    return parse_toml(path, data) if word in data or b"\0" in data else {}


def lookup(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def formatter_line_length(folder: str) -> int | None:
    """The line length that ruff or Black is given in this folder."""
    places = (".ruff.toml",), ("ruff.toml",), (PYPROJECT, "tool", "ruff"), (PYPROJECT, "tool", "black")
    for name, *keys in places:
        try:
            table = lookup(find_toml(os.path.join(folder, name), b"length"), *keys)
        except FileError:
            continue  # theirs to report
        length = str(lookup(table, "line-length") or lookup(table, "line_length"))
        if length.isdecimal():
            return int(length)
    return None
