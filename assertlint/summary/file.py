"""The summary of one file: a skeleton with a stub for each outermost function, and those functions on demand."""

import ast
from array import array
from bisect import bisect_right
from copy import copy
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

from assertlint.findings import FileError
from assertlint.sources.syntax import parse
from assertlint.summary.body import Body
from assertlint.summary.outline import Unit, mask, units
from assertlint.summary.pieces import Pieces
from assertlint.summary.search import Sieve, offsets_of, words_in
from assertlint.summary.steps import end_of, start_of
from assertlint.summary.syntax import Function, statements

_SEARCHES_WORTH_AN_INDEX = 200


class Passage(NamedTuple):
    rows: tuple[int, ...]
    size: int  # in rows, of all that has to be read for them


class Summary:
    """It depends on nothing but the text. A file that does not parse has an empty skeleton."""

    def __init__(self, path: str, code: str) -> None:
        self.path = path
        self.text = "\n" + code  # so that every line follows a line feed, and rows index `lines`
        self._bodies: dict[ast.AST, Body] = {}
        self._functions: dict[int, Function | None] = {}
        self._spare: dict[int, Function] = {}
        self._tree: ast.Module | None = None
        self._offsets: dict[str, list[int]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def masked(self) -> str:
        return mask(self.text)

    @cached_property
    def _outlined(self) -> tuple[ast.Module, dict[int, Unit]]:
        found = {unit.row: unit for unit in units(self.text, self.masked)}
        pieces: list[str] = []
        done = 1
        for unit in found.values():
            pieces += (
                self.text[done : unit.start],
                unit.indent,
                f"def {unit.name}():0",
                "\n" * (unit.last_row - unit.row),
            )
            done = unit.end
        if skeleton := self._parsed("".join([*pieces, self.text[done:]])):
            return skeleton, found
        return self._parsed(self.text[1:]) or ast.Module([], []), {}

    @property
    def skeleton(self) -> ast.Module:
        return self._outlined[0]

    @property
    def units(self) -> dict[int, Unit]:
        """By row."""
        return self._outlined[1]

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self)

    @property
    def tree(self) -> ast.Module:
        if self._tree is None:
            self._tree = self._parsed(self.text[1:]) or ast.Module([], [])
        return self._tree

    def _parsed(self, code: str) -> ast.Module | None:
        try:
            return parse(code, self.path)
        except FileError:
            return None  # reported when the file is itself checked

    def function(self, unit: Unit) -> Function | None:
        """Its tree, at its own rows and columns. The decorators are on its stub."""
        if unit.row not in self._functions:
            found = self._spare.get(unit.row)
            if found is None:
                above = "\n" * (unit.row - 2) + "if 1:\n" if unit.indent else "\n" * (unit.row - 1)
                tree = self._parsed(above + self.text[unit.start : unit.end]) or self.tree
                found = _outermost_functions(tree).get(unit.row)
            if found and found.decorator_list:  # from a whole tree, and it must not matter where it came from
                found = copy(found)
                found.decorator_list = []
            self._functions[unit.row] = found
        return self._functions[unit.row]

    def lend(self, tree: ast.Module | None) -> None:
        """Takes functions from a tree of the whole text, until it is called with None, to save parsing them again."""
        self._tree = tree
        self._spare = _outermost_functions(tree) if tree else {}

    def body(self, node: ast.AST) -> Body:
        if node not in self._bodies:
            self._bodies[node] = Body(node, self._text_of)
        return self._bodies[node]

    def _text_of(self, node: ast.AST) -> str:
        if isinstance(node, ast.Module):
            return self.text
        return self.text[self._row_starts[start_of(node)[0]] : self._row_starts[end_of(node)[0] + 1]]

    def free_memory(self) -> None:
        """Keeps the text, its mask and the skeleton, which nearly every question about the file needs."""
        self._bodies, self._functions, self._tree, self._offsets = {}, {}, None, {}
        for name in ("lines", "_index"):
            vars(self).pop(name, None)

    def rows_with(self, word: str, sieve: Sieve, first: int = 0, last: int = 0) -> list[int]:
        """The rows that hold a word outside comments and docstrings, from `first` to `last` if they are given."""
        text = self.text
        if last:
            offsets = list(offsets_of(word, text, self._row_starts[first] - 1, self._row_starts[last + 1]))
        else:
            offsets = self._all_offsets(word)
        passed = (offset for offset in offsets if sieve(text, offset, offset + len(word)))
        return list(dict.fromkeys(self.row_at(offset) for offset in passed if self.masked[offset] != " "))

    def passages(self, rows: list[int]) -> list[Passage]:
        """Rows grouped by the function that has to be parsed for them."""
        found: list[Passage] = []
        for unit, inside in groupby(rows, self.unit_at) if rows else ():
            found.append(Passage(tuple(inside), unit.last_row - unit.row + 1 if unit else 1))
        return found

    def unit_at(self, row: int) -> Unit | None:
        index = bisect_right(self._unit_rows, row) - 1
        unit = self.units[self._unit_rows[index]] if index >= 0 else None
        return unit if unit and row <= unit.last_row else None

    @cached_property
    def _unit_rows(self) -> list[int]:
        return list(self.units)

    def _all_offsets(self, word: str) -> list[int]:
        if word not in self._offsets:
            if len(self._offsets) < _SEARCHES_WORTH_AN_INDEX:
                self._offsets[word] = list(offsets_of(word, self.text))
            else:
                spans = ((self._row_starts[row] - 1, self._row_starts[row + 1]) for row in self._index.get(word, ()))
                self._offsets[word] = [offset for span in spans for offset in offsets_of(word, self.text, *span)]
        return self._offsets[word]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for row, line in enumerate(self.lines):
            for word in words_in(line):
                index.setdefault(word, []).append(row)
        return index

    @cached_property
    def _row_starts(self) -> "array[int]":
        return array("L", accumulate([len(line) + 1 for line in self.text.split("\n")], initial=0))

    def row_at(self, offset: int) -> int:
        return bisect_right(self._row_starts, offset) - 1


def _outermost_functions(tree: ast.Module) -> dict[int, Function]:
    found: dict[int, Function] = {}
    pending: list[ast.AST] = [tree]
    for root in pending:
        for node, _ in statements(root, nested=False):
            if isinstance(node, Function):
                found[node.lineno] = node
            elif isinstance(node, ast.ClassDef):
                pending.append(node)
    return found
