"""A file as pieces that results can depend on, and what differs between two versions of it.

A piece is a statement at the top of the file without the bodies of its functions, or one of those functions. Its key
is a hash of its text, so a result that read it holds for as long as the file has a piece with that key.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, repeat
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from assertlint.keys import file_key, key_of, local_word_key, top_word_key, word_key
from assertlint.summary.search import words_in

if TYPE_CHECKING:
    from assertlint.summary.file import Summary
    from assertlint.summary.outline import Unit

Stretch = tuple[int, int, int]  # its first row, the key of its top-level statement, and that of its own piece

_PHRASE_END = re.compile(r"\n(?<![(\[{,\\]\n)")
_STAR = re.compile(r"import *\*")


class Pieces:
    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self.stretches: list[Stretch] = []  # runs of rows, in order, that each lie within one piece
        lines, first = summary.lines, 1
        waiting = list(reversed(summary.units.values()))
        ends = [statement.end_lineno or 0 for statement in summary.skeleton.body]
        self.firsts: dict[int, int] = {}  # the index of the first stretch of each statement
        for last in dict.fromkeys([*ends, len(lines) - 1]):
            starts, functions = [first], []
            texts: list[str] = []
            while waiting and waiting[-1].row <= last:
                unit = waiting.pop()
                texts += *lines[starts[-1] : unit.row], unit.indent + unit.name
                starts += unit.row, unit.last_row + 1
                functions.append(summary.text[unit.start : unit.end])
            key = key_of(summary.path, *texts, *lines[starts[-1] : last + 1])
            while key in self.firsts:
                key = key_of(str(key))
            self.firsts[key] = len(self.stretches)
            first = max(last + 1, starts[-1])
            for number, start in enumerate(starts):
                self.stretches.append(
                    (start, key, key_of(f"{key} {number}", functions[number // 2]) if number % 2 else key)
                )
        self.rows = [stretch[0] for stretch in self.stretches]

    def at(self, row: int) -> Stretch:
        return self.stretches[max(bisect_right(self.rows, row) - 1, 0)]

    @cached_property
    def fingerprint(self) -> bytes:
        """All that `revision` needs of this version: the stretches after their count, and a hash for each phrase."""
        summary = self._summary
        phrases = (_phrases(summary, unit, self.at(unit.row)[1])[1] for unit in summary.units.values())
        return array("I", chain([len(self.stretches)], *self.stretches, *phrases)).tobytes()


def _stretches_in(fingerprint: bytes) -> list[Stretch]:
    every = array("I", fingerprint)
    numbers = every[1 : 1 + 3 * every[0]]
    return list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))


def keys_in(fingerprint: bytes) -> set[int]:
    return {key for _, _, key in _stretches_in(fingerprint)}


def _phrases(summary: Summary, unit: Unit, statement: int) -> tuple[list[str], Iterator[int]]:
    """A function's lines, joined where they plainly go on, and a hash for each that holds in this function alone.

    A sieve looks at no more than one phrase. So a search that passed over a phrase, or stopped before it, does so
    again whatever else changes in the function.
    """
    phrases = _PHRASE_END.split(summary.text[unit.start : unit.end])
    own = statement ^ key_of(str(bisect_right(summary.pieces.rows, unit.row) - summary.pieces.firsts[statement]))
    # The mask has a line feed before a phrase unless it starts inside a string.
    before = accumulate((len(phrase) + 1 for phrase in phrases), initial=unit.start - 1)
    seeds = (own ^ ord(summary.masked[offset]) for offset in before)
    return phrases, map(crc32, map(str.encode, phrases, repeat("utf-8"), repeat("surrogatepass")), seeds)


class Revision(NamedTuple):
    outdated: set[int]  # the keys that no longer hold
    old_rows: list[int]
    shifts: list[int]  # of the rows from each of `old_rows` on

    def new_row(self, row: int) -> int:
        return row + self.shifts[max(bisect_right(self.old_rows, row) - 1, 0)] if self.shifts else row


def revision(fingerprint: bytes | None, summary: Summary) -> Revision:
    """What an edit outdates. There is no fingerprint of the old version if nothing has read its syntax."""
    path = summary.path
    if fingerprint is None:
        return Revision({file_key(path), *_word_keys(path, summary.text, summary.text)}, [], [])
    old, new = _stretches_in(fingerprint), summary.pieces.stretches
    before, after = ({stretch[2] for stretch in each} for each in (old, new))
    kept, known = before & after, set(array("I", fingerprint)[1 + 3 * len(old) :])
    if _in_order(old, after) != _in_order(new, before):
        kept, known = set(), set()  # the order of statements has a meaning too
    outdated = before - kept | {file_key(path), *_word_keys(path, *_new_text(summary, kept, known))}
    new_rows = _numbered(new)
    shifts = [new_rows.get(name, row) - row for name, row in _numbered(old).items()]
    return Revision(outdated, [stretch[0] for stretch in old], shifts)


def _in_order(stretches: list[Stretch], among: set[int]) -> list[int]:
    return [key for _, _, key in stretches if key in among]


def _new_text(summary: Summary, kept: set[int], known: set[int]) -> tuple[str, str]:
    """What no search has seen: outside the functions, and inside them."""
    outside: list[str] = []
    inside: list[str] = []
    stretches = summary.pieces.stretches
    for (start, statement, key), end in zip(stretches, [*summary.pieces.rows[1:], len(summary.lines)], strict=True):
        if key == statement and key not in kept:
            outside += summary.lines[start:end]
        elif key not in kept:
            unit = summary.units[start]
            outside += [unit.name] * (statement not in kept)
            inside += (text for text, own in zip(*_phrases(summary, unit, statement), strict=True) if own not in known)
    return "\n".join(outside), "\n".join(inside)


def _word_keys(path: str, outside: str, inside: str) -> Iterator[int]:
    at_top, below = (words_in(text) | ({"*"} if _STAR.search(text) else set()) for text in (outside, inside))
    yield from (top_word_key(path, word) for word in at_top)
    yield from (key for word in at_top | below for key in (word_key(word), local_word_key(path, word)))


def _numbered(stretches: list[Stretch]) -> dict[tuple[int, int], int]:
    """The first row of each stretch, by its statement and its number there, which an edit of a function keeps."""
    rows: dict[tuple[int, int], int] = {}
    number, previous = 0, None
    for row, statement, _ in stretches:
        number, previous = (number + 1 if statement == previous else 0), statement
        rows[statement, number] = row
    return rows
