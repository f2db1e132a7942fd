"""Tells what a formatter in the user's command did to a converted file from an edit by the user."""

import ast
import re

from assertlint.fix.records import PlannedFile
from assertlint.report.changes import changes

_LAYOUT = re.compile(rb"""[\s"'(),\\]""")
_WORD = re.compile(rb"\w+")
_PART_OF_AN_IMPORT = re.compile(rb"\W*|\s*(?:from|import)\s.*|\s*\w+(?: as \w+)?,\s*")


def is_only_formatted(written: PlannedFile, now: bytes) -> bool:
    """Whether nothing of the user's would be lost with `now`: only layout, imports and our own lines differ."""
    if written.old is None or _has_same_code(written.new, now):
        return True
    before, after = written.new.splitlines(), now.splitlines()
    ours = {row for part in changes(written.old.splitlines(), before) for row in range(part.new_start, part.new_end)}
    known_words = set(_WORD.findall(written.new))
    for part in changes(before, after):
        removed, added = before[part.old_start : part.old_end], after[part.new_start : part.new_end]
        rows = {row for row, line in enumerate(removed, part.old_start) if _WORD.search(line)}
        rewrites_ours = bool(rows) and rows <= ours
        is_imports = all(map(_PART_OF_AN_IMPORT.fullmatch, removed + added))
        if not (rewrites_ours or (is_imports and known_words.issuperset(_WORD.findall(b" ".join(added))))):
            return False
    return True


def _has_same_code(one: bytes, other: bytes) -> bool:
    """With the same comments too."""
    if _LAYOUT.sub(b"", one) != _LAYOUT.sub(b"", other):
        return False
    try:
        return len({_LAYOUT.sub(b"", ast.dump(ast.parse(data)).encode()) for data in (one, other)}) == 1
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
