"""What tells a statement from its copies in the same function, without rows or layout. Baselines store it."""

import ast
from bisect import bisect_left
from collections.abc import Iterator
from zlib import crc32

from assertlint.index.syntax import DEFINITIONS, start_of

_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")


def surroundings(statement: ast.Assert | ast.If, parent: ast.AST) -> str:
    """Short digests, most telling first: its message, the block it is in, and the statements after and before it."""
    for field in _BLOCK_FIELDS[:3]:
        block = getattr(parent, field, [])
        index = bisect_left(block, start_of(statement), key=start_of)
        if block[index : index + 1] == [statement]:
            break
    message = statement.msg if isinstance(statement, ast.Assert) else statement.body[0]
    after = block[index + 1] if index + 1 < len(block) else None
    before = block[index - 1] if index else None
    return " ".join([_digest(message), _digest(parent, field), _digest(after), _digest(before)])


def _digest(node: ast.AST | None, *more: str) -> str:
    words = sorted([*_words(node), *more])
    return f"{crc32(ascii(words).encode()) & 0xFFFF:04x}"


def _words(top: ast.AST | None) -> Iterator[str]:
    """The names and constants outside any block. Unlike `ast.dump`, they are the same in every Python version."""
    if top is not None:
        yield type(top).__name__
    # A new parameter should not change where the function's statements stand.
    pending = [] if top is None or isinstance(top, DEFINITIONS) else [top]
    while pending:
        node = pending.pop()
        for field, value in ast.iter_fields(node):
            if field in _BLOCK_FIELDS and isinstance(value, list):
                continue
            if field in ("id", "attr", "value") and isinstance(value, str):
                yield from value.split()
            elif isinstance(node, ast.Constant) and isinstance(value, int):
                yield hex(value)
            else:
                pending += [
                    part for part in (value if isinstance(value, list) else [value]) if isinstance(part, ast.AST)
                ]
