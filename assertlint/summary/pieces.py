"""A file as pieces that results can depend on, and what differs between two versions of it.

A piece is a statement at the top of the file without the bodies of its functions, or one of those functions. Its key
is a hash of its text, so a result that read it holds for as long as the file has a piece with that key.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from assertlint.keys import file_key, key_of, local_word_key, word_key
from assertlint.summary.search import words_in

if TYPE_CHECKING:
    from assertlint.summary.file import Summary

Stretch = tuple[int, int, int]  # its first row, the key of its top-level statement, and that of its own piece


class Pieces:
    def __init__(self, summary: Summary) -> None:
        self.stretches: list[Stretch] = []  # runs of rows, in order, that each lie within one piece
        lines, first = summary.lines, 1
        waiting = list(reversed(summary.units.values()))
        ends = [statement.end_lineno or 0 for statement in summary.skeleton.body]
        taken: set[int] = set()
        for last in dict.fromkeys([*ends, len(lines) - 1]):
            starts, functions = [first], []
            texts: list[str] = []
            while waiting and waiting[-1].row <= last:
                unit = waiting.pop()
                texts += *lines[starts[-1] : unit.row], unit.indent + unit.name
                starts += unit.row, unit.last_row + 1
                functions.append(summary.text[unit.start : unit.end])
            key = key_of(summary.path, *texts, *lines[starts[-1] : last + 1])
            while key in taken:
                key = key_of(str(key))
            taken.add(key)
            first = max(last + 1, starts[-1])
            for number, start in enumerate(starts):
                self.stretches.append(
                    (start, key, key_of(f"{key} {number}", functions[number // 2]) if number % 2 else key)
                )
        self._rows = [stretch[0] for stretch in self.stretches]

    def at(self, row: int) -> Stretch:
        return self.stretches[max(bisect_right(self._rows, row) - 1, 0)]


class Revision(NamedTuple):
    outdated: set[int]  # the keys that no longer hold
    old_rows: list[int]
    shifts: list[int]  # of the rows from each of `old_rows` on

    def new_row(self, row: int) -> int:
        return row + self.shifts[max(bisect_right(self.old_rows, row) - 1, 0)] if self.shifts else row


def revision(old: list[Stretch] | None, summary: Summary) -> tuple[Revision, list[Stretch] | None]:
    """What an edit outdates, and the new stretches. `old` is None if nothing has read the file's syntax."""
    path = summary.path
    if old is None:
        return Revision(_keys_of_words(path, summary.text) | {file_key(path)}, [], []), None
    new = summary.pieces.stretches
    before, after = ({stretch[2] for stretch in each} for each in (old, new))
    kept = before & after
    if [each[2] for each in old if each[2] in kept] != [each[2] for each in new if each[2] in kept]:
        kept = set()  # the order of statements has a meaning too
    outdated = before - kept | {file_key(path)}
    for (start, _, key), following in zip(new, [*new[1:], (len(summary.lines), 0, 0)], strict=True):
        if key not in kept:
            outdated |= _keys_of_words(path, "\n".join(summary.lines[start : following[0]]))
    new_rows = _numbered(new)
    shifts = [new_rows.get(name, row) - row for name, row in _numbered(old).items()]
    return Revision(outdated, [stretch[0] for stretch in old], shifts), new


def _keys_of_words(path: str, text: str) -> set[int]:
    words = words_in(text) | ({"*"} if "*" in text and "import" in text else set())
    return {key for word in words for key in (word_key(word), local_word_key(path, word))}


def _numbered(stretches: list[Stretch]) -> dict[tuple[int, int], int]:
    """The first row of each stretch, by its statement and its number there, which an edit of a function keeps."""
    rows: dict[tuple[int, int], int] = {}
    number, previous = 0, None
    for row, statement, _ in stretches:
        number, previous = (number + 1 if statement == previous else 0), statement
        rows[statement, number] = row
    return rows
