"""One file, which is parsed only as far as questions lead."""

from __future__ import annotations

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from assertlint.findings import FileError, Place, Position
from assertlint.index.mentions import Mention, mentions_in
from assertlint.index.outline import Span, function_spans, mask, skeleton_of
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import Function, end_of, start_of, statements
from assertlint.sources.project import Package
from assertlint.sources.syntax import parse

if TYPE_CHECKING:
    from assertlint.index.index import Index

_Statement = TypeVar("_Statement", bound=ast.AST)
_SEARCHES_WORTH_A_TABLE = 400  # so that a file of thousands of functions is not searched once for each
_ROW = attrgetter("row")


class Module:
    def __init__(self, index: Index, package: Package, path: str, code: str) -> None:
        self.index = index
        self.package = package
        self.path = path
        self.text = "\n" + code  # so that every line follows a line feed, and rows index `lines`
        self.name = package.module_name(path)
        self.is_init = path.endswith("__init__.py")
        above, _, self.stem = self.name.rpartition(".")
        self.anchor = self.name if self.is_init else above  # its `__package__`, where relative imports start
        self.syntax_error: FileError | None = None  # if parsing has met one; the code concerned then seems empty
        self.has_stubs = False  # whether `top` was parsed without the bodies of its functions
        self._searches = 0
        self._tree: ast.Module | None = None

    def __repr__(self) -> str:
        return f"<module {self.name}>"

    # These read only the text.

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def masked(self) -> str:
        return mask(self.text)

    @cached_property
    def spans(self) -> list[Span]:
        """Where its outermost functions and methods are."""
        return list(function_spans(self.text, self.masked))

    def span_at(self, row: int) -> Span | None:
        number = bisect_right(self.spans, row, key=_ROW) - 1
        return self.spans[number] if number >= 0 and row <= self.spans[number].last_row else None

    def holds(self, word: str) -> bool:
        """Whether its text has a whole word, be it only in a comment."""
        return any(self._offsets(word))

    def rows_with(self, word: str, within: Scope | None = None) -> list[int]:
        """The rows that have a whole word outside comments and docstrings."""
        start, end = (self._row_starts[within.row] - 1, self._row_starts[within.last_row + 1]) if within else (0, None)
        offsets = [offset for offset in self._offsets(word, max(start, 0), end) if self.masked[offset] != " "]
        return list(dict.fromkeys([bisect_right(self._row_starts, offset) - 1 for offset in offsets]))

    def text_between(self, first_row: int, last_row: int) -> str:
        return self.text[self._row_starts[first_row] : self._row_starts[last_row + 1]]

    def _offsets(self, word: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        text = self.text
        self._searches += 1
        if self._searches > _SEARCHES_WORTH_A_TABLE and word.isidentifier():
            found = self._table.get(word, [])
            yield from found[bisect_right(found, start) : bisect_left(found, end or len(text))]
            return
        while word and (start := text.find(word, start + 1, end)) > 0:
            before, after = text[start - 1], text[start + len(word) : start + len(word) + 1]
            if not (before.isalnum() or after.isalnum() or before == "_" or after == "_"):
                yield start

    @cached_property
    def _table(self) -> dict[str, list[int]]:
        table: dict[str, list[int]] = {}
        for found in re.finditer(r"\w+", self.text):
            table.setdefault(found[0], []).append(found.start())
        return table

    @cached_property
    def _row_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    # These parse.

    @property
    def tree(self) -> ast.Module:
        """The whole file. If its scopes were asked for first, their nodes are not those of this tree."""
        if self._tree is None:
            self.index.characters_parsed += len(self.text)
            try:
                self._tree = parse(self.text[1:], self.path)
            except FileError as error:
                self._tree, self.syntax_error = ast.Module([], []), error
        return self._tree

    @cached_property
    def top(self) -> Scope:
        # A broken file must look the same to its neighbours whether or not it was checked first.
        is_parsed = self._tree is not None and not self.syntax_error
        skeleton = None if is_parsed else self._parsed(skeleton_of(self.text, self.spans))
        self.has_stubs = skeleton is not None
        return Scope(self, skeleton or self.tree, None)

    def function_in(self, span: Span) -> Function | None:
        """Its tree, at its own rows and columns. It may lack its decorators."""
        above = "\n" * (span.row - 2) + "if 1:\n" if span.indent else "\n" * (span.row - 1)
        tree = self._parsed(above + self.text[span.start : span.end]) or self.tree
        found = (node for node, _ in statements(tree, nested=True) if isinstance(node, Function))
        return next((node for node in found if node.lineno == span.row), None)

    def _parsed(self, code: str) -> ast.Module | None:
        self.index.characters_parsed += len(code.lstrip())
        try:
            return parse(code, self.path)
        except FileError:
            return None  # the outline may be what is wrong, so the whole file decides

    def scope_at(self, row: int) -> Scope:
        """The innermost one. A decorator belongs to the scope around its definition."""
        scope = self.top
        while (number := bisect_right(scope.children, row, key=_ROW)) > 0:
            if row > scope.children[number - 1].last_row:
                break
            scope = scope.children[number - 1]
        return scope

    def sites_at(self, row: int) -> list[Site[ast.AST]]:
        """The statements that may have code of their own on a row."""
        scope = self.scope_at(row)
        found = scope.sites_at(row)
        if scope.site and (not scope.sites or row <= start_of(scope.sites[0].node)[0]):
            return [scope.site, *found]
        return found

    def sites(self, keyword: str, kind: type[_Statement]) -> list[Site[_Statement]]:
        """The statements of one kind, which all start with `keyword`. Only their functions are parsed."""
        nearby = dict.fromkeys(site for row in self.rows_with(keyword) for site in self.sites_at(row))
        return [site for site in nearby if isinstance(site.node, kind)]  # type: ignore[misc]

    @cached_property
    def asserts(self) -> list[Site[ast.Assert]]:
        return self.sites("assert", ast.Assert)

    def mentions(self, word: str, rows: list[int] | None = None) -> Iterator[Mention]:
        """The names, attributes, imports and strings that spell a word, in those of `rows_with` that are given."""
        seen = set()
        for row in self.rows_with(word) if rows is None else rows:
            for site in self.sites_at(row):
                if site not in seen:
                    seen.add(site)
                    yield from mentions_in(site, word)

    # These are about nodes.

    def place(self, node: ast.AST) -> Place:
        return Place(self.path, *self._position(*start_of(node)))

    def end(self, node: ast.AST) -> Position:
        return self._position(*end_of(node))

    def _position(self, row: int, offset: int) -> Position:
        if not self.text.isascii():
            offset = len(self.lines[row].encode()[:offset].decode(errors="ignore"))
        return Position(max(row, 1), offset + 1)

    def segment(self, node: ast.expr | ast.stmt) -> str:
        """A node's text as written."""
        lines = [line.encode() for line in self.lines[node.lineno : (node.end_lineno or node.lineno) + 1]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return b"\n".join(lines).decode(errors="ignore")

    def absolute(self, statement: ast.ImportFrom) -> str:
        """The name of the module that a statement imports from."""
        if not statement.level:
            return statement.module or ""
        parts = self.name.split(".")
        kept = parts[: max(len(parts) - statement.level + self.is_init, 0)]
        return ".".join([*kept, statement.module] if statement.module else kept)
