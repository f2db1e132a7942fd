"""Brings a copy of a released runtime up to date, by replacing only the statements that have changed since."""

import ast
import hashlib
from difflib import SequenceMatcher
from importlib.resources import files

from assertlint.findings import FileError
from assertlint.sources.read import decode
from assertlint.sources.source import Source
from assertlint.sources.syntax import parse

# The `_digest` of each earlier runtime. Add the last one here when runtime.py changes.
_RELEASED = {
    "559705581611bc731745312e0cc41b6d",  # 580a1cc
}


def current_runtime() -> bytes:
    return files("assertlint").joinpath("runtime.py").read_bytes()


def upgraded(path: str, data: bytes) -> bytes | None:
    """The same bytes if they are up to date, and None if they are no runtime of ours, or one that was edited."""
    ours = decode(path, current_runtime())
    wanted = _statements(ours)
    try:
        theirs = decode(path, data)
        found = _statements(theirs)
        if _digest(found) == _digest(wanted):
            return data
        if _digest(found) not in _RELEASED:
            return None
        new = _merged(theirs, found, ours, wanted).encode(theirs.encoding)
        return new if _digest(_statements(decode(path, new))) == _digest(wanted) else None
    except FileError:
        return None


def _statements(source: Source) -> list[ast.stmt]:
    return parse(source.code, source.path).body


def _digest(statements: list[ast.stmt]) -> str:
    return hashlib.sha256("\n".join(map(_meaning, statements)).encode()).hexdigest()[:32]


def _meaning(statement: ast.stmt) -> str:
    """Unlike `ast.dump`, it is the same in every Python version, and however a formatter lays out docstrings."""
    docstrings = {node.value for node in ast.walk(statement) if isinstance(node, ast.Expr)}
    words: list[object] = []
    for node in ast.walk(statement):
        words.append(type(node).__name__)
        for field, value in ast.iter_fields(node):
            if isinstance(value, str) and node in docstrings:
                words.append(value.split())
            elif isinstance(value, list):
                words += [(field, item if isinstance(item, str) else "") for item in value]
            elif value is not None:
                words.append((field, "" if isinstance(value, ast.AST) else value))
    return ascii(words)


def _merged(theirs: Source, found: list[ast.stmt], ours: Source, wanted: list[ast.stmt]) -> str:
    """Each statement goes with the comments above it, except that their header stays."""
    newline = "\r\n" if "\r\n" in theirs.text else "\n"
    their_ends, our_ends = (
        [body[0].lineno - 1, *(statement.end_lineno or 0 for statement in body)] for body in (found, wanted)
    )
    lines = list(theirs.lines)
    matcher = SequenceMatcher(None, list(map(_meaning, found)), list(map(_meaning, wanted)), autojunk=False)
    for action, start, end, our_start, our_end in reversed(matcher.get_opcodes()):
        if action != "equal":
            new = ours.lines[our_ends[our_start] : our_ends[our_end]]
            lines[their_ends[start] : their_ends[end]] = [line.rstrip("\r\n") + newline for line in new]
    return "".join(lines)
