"""Reading TOML files."""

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
