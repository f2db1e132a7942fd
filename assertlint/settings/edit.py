"""Setting one key in a pyproject.toml, with all else in the file kept."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

import tomlkit

from assertlint.findings import FileError
from assertlint.settings.files import parse_toml

_HEADER = re.compile(r"^([ \t]*)\[[ \t]*tool\.assertlint[ \t]*\].*\n", re.MULTILINE)


def with_setting(path: str, data: bytes, key: str, value: str) -> bytes:
    wanted = parse_toml(path, data)
    try:
        table = wanted.setdefault("tool", {}).setdefault("assertlint", {})
        if table.get(key) == value:
            return data
        table[key] = value
    except AttributeError:
        raise FileError(path, "`tool.assertlint` must be a table") from None
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    for text in _edits(data.decode("utf-8-sig"), key, value):
        with suppress(FileError):
            if parse_toml(path, mark + text.encode()) == wanted:
                return mark + text.encode()
    raise FileError(path, f'cannot be edited safely; add {key} = "{value}" to [tool.assertlint] yourself')


def _edits(text: str, key: str, value: str) -> Iterator[str]:
    """Added lines come first, because tomlkit regroups tables that stand apart."""
    newline = "\r\n" if "\r\n" in text else "\n"
    line = f'{key} = "{value}"{newline}'
    ended = text + newline if text and not text.endswith("\n") else text
    if header := _HEADER.search(ended):
        yield ended[: header.end()] + header[1] + line + ended[header.end() :]
    else:
        gap = newline if ended and not ended.endswith(newline * 2) else ""
        yield f"{ended}{gap}[tool.assertlint]{newline}{line}"
    with suppress(tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(text)
        document["tool"].setdefault("assertlint", tomlkit.inline_table())[key] = value
        edited = tomlkit.dumps(document)
        yield re.sub(r"\r?\n", newline, edited) if text.count("\n") == text.count(newline) else edited
