"""A change to one file, as a patch that `git apply` takes.

It works on bytes and splits at line feeds alone, as git does, so encodings and line ends pass through.
"""

import io
import os
from collections.abc import Iterator

from assertlint.report.changes import Difference, changes

_CONTEXT = 3


def patch(display_path: str, old: bytes | None, new: bytes) -> bytes:
    """`old` is None for a new file."""
    if old == new:
        return b""
    before, after = io.BytesIO(old or b"").readlines(), io.BytesIO(new).readlines()
    origin = b"/dev/null" if old is None else _name("a/" + display_path)
    lines = [b"--- %s\n+++ %s\n" % (origin, _name("b/" + display_path))]
    for hunk in _hunks(changes(before, after)):
        first, last = hunk[0], hunk[-1]
        above, below = min(_CONTEXT, first.old_start), min(_CONTEXT, len(before) - last.old_end)
        done = first.old_start - above
        ranges = _range(done, last.old_end + below), _range(first.new_start - above, last.new_end + below)
        lines.append(b"@@ -%s +%s @@\n" % ranges)
        for change in hunk:
            lines += _marked(b" ", before[done : change.old_start])
            lines += _marked(b"-", before[change.old_start : change.old_end])
            lines += _marked(b"+", after[change.new_start : change.new_end])
            done = change.old_end
        lines += _marked(b" ", before[done : done + below])
    return b"".join(lines)


def _hunks(ordered: list[Difference]) -> list[list[Difference]]:
    hunks: list[list[Difference]] = []
    for change in ordered:
        if hunks and change.old_start - hunks[-1][-1].old_end <= 2 * _CONTEXT:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    return hunks


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + 1 if end > start else start, end - start)


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line if line.endswith(b"\n") else mark + line + b"\n\\ No newline at end of file\n"


def _name(path: str) -> bytes:
    """A path as git spells it: in quotes with octal escapes if it has to be, and ended by a tab if it has a space."""
    name = os.fsencode(path)
    if not path.isprintable() or '"' in path or "\\" in path:
        return b'"%s"' % b"".join(b"%c" % c if 32 <= c < 127 and c not in b'"\\' else b"\\%03o" % c for c in name)
    return name + b"\t" if " " in path else name
