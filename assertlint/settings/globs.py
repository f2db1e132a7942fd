"""Path patterns, as ruff reads them: a name at any depth, or a path from the root, in which `*` also matches `/`."""

import fnmatch
import os
import re
from collections.abc import Iterator
from functools import cache

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")
_CHARACTER_CLASS = re.compile(r"\[!?\]?[^\]]*\]")
_MOST_EXPANSIONS = 1000


def expansions(pattern: str) -> list[str]:
    """The `fnmatch` patterns that one pattern stands for. Raises ValueError if it is malformed."""
    plain: list[str] = []
    pending = [pattern]
    while pending:
        text = pending.pop()
        if found := _ALTERNATIVES.search(text):
            pending += [text[: found.start()] + choice + text[found.end() :] for choice in found[1].split(",")]
        elif "**/" in text:
            pending += text.replace("**/", "", 1), text.replace("**/", "*\0", 1)
        else:
            plain.append(text.replace("\0", "/"))
        if len(plain) + len(pending) > _MOST_EXPANSIONS:
            raise ValueError(f"it stands for more than {_MOST_EXPANSIONS} patterns")
    if not pattern:
        raise ValueError("it is empty")
    if lone := re.search(r"[\[{}]", _CHARACTER_CLASS.sub("", plain[0])):
        raise ValueError(f"its `{lone[0]}` has no partner")
    return plain


@cache
def _compiled(patterns: tuple[str, ...], root: str) -> re.Pattern[str]:
    """One expression for an entry's name and for its absolute path."""
    inside = re.escape(_with_slashes(root).rstrip("/") + "/")
    choices: list[str] = []
    for pattern in patterns:
        for text in expansions(pattern):
            anchored = inside + fnmatch.translate(_with_slashes(os.path.normpath(text)).lstrip("/"))
            choices += anchored, ("" if os.path.isabs(text) else "(?!.*/)") + fnmatch.translate(text.rstrip("/"))
    return re.compile("|".join(choices))


def _with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def matches_entry(patterns: tuple[str, ...], path: str, root: str) -> bool:
    """Whether a pattern names this very file or folder."""
    if not patterns:
        return False
    match = _compiled(patterns, root).match
    return bool(match(os.path.basename(path)) or match(_with_slashes(path)))


def matches(pattern: str, path: str, root: str) -> bool:
    """Whether the pattern names an absolute path, or a folder between it and the root."""
    return any(matches_entry((pattern,), entry, root) for entry in entries_below(root, path))


def is_within(folder: str, path: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def entries_below(root: str, path: str) -> Iterator[str]:
    """The path, then the folders above it as far as they are strictly inside the root."""
    yield path
    while (path := os.path.dirname(path)) != root and is_within(root, path):
        yield path
