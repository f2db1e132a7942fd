"""One file in a program. Whatever is read through it is noted as a dependency of the answer in hand."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from assertlint.findings import Place
from assertlint.keys import file_key, local_word_key, top_word_key
from assertlint.paths.project import Package
from assertlint.program.model.scope import Scope
from assertlint.settings.model import COPY_NAME
from assertlint.summary.file import Passage, Summary
from assertlint.summary.pieces import Pieces
from assertlint.summary.search import Chain, Sieve, anywhere, chains_to, maybe_defined
from assertlint.summary.steps import Step, end_of, start_of
from assertlint.summary.syntax import DEFINITIONS

if TYPE_CHECKING:
    from assertlint.program.model.program import Program


class Mention(NamedTuple):
    """An expression where it stands. `scope` runs it, so for a default argument that is the scope around the `def`."""

    scope: Scope
    step: Step
    chain: Chain

    @property
    def node(self) -> ast.AST:
        return self.chain[0]

    @property
    def parent(self) -> ast.AST:
        return self.chain[1]

    @property
    def call(self) -> ast.Call | None:
        """The call whose callee it is."""
        parent = self.chain[1]
        return parent if isinstance(parent, ast.Call) and parent.func is self.chain[0] else None

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.node)

    @classmethod
    def on(cls, definition: Scope, decorator: ast.expr | None = None) -> Mention:
        """The statement that defines a function or class, or one of its decorators."""
        assert definition.parent and definition.step
        return cls(definition.parent, definition.step, (decorator or definition.statement, definition.statement))

    def up(self, levels: int = 1) -> Mention:
        return Mention(self.scope, self.step, self.chain[levels:])


class Module:
    def __init__(self, program: Program, package: Package, summary: Summary) -> None:
        self.program = program
        self.package = package
        self.summary = summary
        self.path = summary.path
        self.name = package.module_name(self.path)
        self.is_init = self.path.endswith("__init__.py")
        above, _, self.stem = self.name.rpartition(".")
        self.anchor = self.name if self.is_init else above  # its `__package__`, where relative imports start

    def __repr__(self) -> str:
        return f"<module {self.name}>"

    @cached_property
    def top(self) -> Scope:
        return Scope(self, None, None)

    @cached_property
    def pieces(self) -> Pieces | None:
        """None where no ledger would use their keys."""
        if self.program.ledger is None:
            return None
        self.program.pieces[self.path] = self.summary.pieces
        return self.summary.pieces

    @property
    def is_runtime_copy(self) -> bool:
        return self.stem == COPY_NAME and all(map(self.top.definitions, ("throw_unless", "InvalidValueError")))

    def note_row(self, row: int) -> None:
        """Notes that the top-level statement at a row was read."""
        if self.pieces:
            self.program.reading.add(self.pieces.at(row)[1])

    def note_word(self, word: str) -> None:
        if self.program.ledger:
            self.program.reading.add(local_word_key(self.path, word))

    def note_word_at_top(self, word: str) -> None:
        """For an answer that looks at no function's body."""
        if self.program.ledger:
            self.program.reading.add(top_word_key(self.path, word))

    @property
    def text(self) -> str:
        """After a line feed. An answer that reads it is redone after any edit of the file."""
        self.program.reading.add(file_key(self.path))
        return self.summary.text

    def text_if_it_has(self, word: str) -> str:
        """Else the empty string, which holds until an edit brings the word in. Comments count too."""
        self.note_word(word)
        return self.text if word in self.summary.text else ""

    @property
    def tree(self) -> ast.Module:
        """The whole module, with the bodies of its functions. Its nodes are not those of its scopes."""
        self.program.reading.add(file_key(self.path))
        return self.summary.tree

    @property
    def lines(self) -> list[str]:
        """Indexed by row. Only the rows of a statement that was read are covered by its dependency."""
        return self.summary.lines

    def place(self, node: ast.AST) -> Place:
        row, offset = start_of(node)
        if not self.summary.text.isascii():
            offset = len(self.lines[row].encode()[:offset].decode(errors="ignore"))
        return Place(self.path, max(row, 1), offset + 1)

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

    def has_word(self, word: str) -> bool:
        """Whether its code may hold a word."""
        self.note_word(word)
        rows = self.summary.rows_with(word, anywhere)
        if rows and self.pieces:
            self.program.reading.add(self.pieces.at(rows[0])[2])
        return bool(rows)

    def steps_with(
        self, word: str, sieve: Sieve = anywhere, within: Scope | None = None
    ) -> Iterator[tuple[Scope, Step, list[int]]]:
        """Each statement whose own rows hold a word, with those rows."""
        return self._steps_in(self._rows_with(word, sieve, within))

    def _rows_with(self, word: str, sieve: Sieve, within: Scope | None) -> list[int]:
        if within and within.kind == "function":
            within.note_text()
        else:
            self.note_word(word)
        if within and within.parent:
            return self.summary.rows_with(word, sieve, within.row, within.last_row)
        return self.summary.rows_with(word, sieve)

    def passages(self, word: str, sieve: Sieve, within: Scope | None = None) -> list[Passage]:
        """For a search that may stop early: each is read by `mentions_in`."""
        return self.summary.passages(self._rows_with(word, sieve, within))

    def _steps_in(self, rows: Sequence[int]) -> Iterator[tuple[Scope, Step, list[int]]]:
        located = sorted(
            ((found, row) for row in rows for found in self._steps_at(row)), key=lambda each: each[0][1].point
        )
        for (scope, step), pairs in groupby(located, lambda each: each[0]):
            yield scope, step, [row for _, row in pairs]

    def _steps_at(self, row: int) -> Iterator[tuple[Scope, Step]]:
        self.note_row(row)
        pending = [self.top]
        for scope in pending:
            body = scope.body if scope.parent else self.summary.body(self.summary.skeleton)
            first, last = body.index_at((row, -1)), body.index_at((row + 1, -1))
            for step in body.steps[max(first, 0) : last + 1]:
                if not isinstance(step.node, DEFINITIONS):
                    if end_of(step.node)[0] >= row:
                        yield scope, step
                    continue
                child = scope.child(step)
                if row < child.row:
                    yield scope, step
                elif row <= child.last_row:
                    inside: list[ast.stmt] = getattr(child.node, "body", [])
                    if inside and row <= inside[0].lineno:
                        yield scope, step
                    pending.append(child)

    def definitions_named(self, name: str) -> Iterator[Scope]:
        """At any depth. It reads no function but those that they stand in."""
        for row in self._rows_with(name, maybe_defined, None):
            self.note_row(row)
            scope = self.top
            while scope.row < row and (body := scope.local_body).steps:
                step = body.step_at((row + 1, -1))
                if not isinstance(step.node, DEFINITIONS):
                    break
                scope = scope.child(step)
            if scope.row == row and scope.name == name:
                yield scope

    def scope_at(self, row: int) -> Scope:
        scope = self.top
        while inner := next(
            (each for each in scope.children if each.step and each.step.point[0] <= row <= each.last_row), None
        ):
            scope = inner
        return scope

    def mentions(self, word: str, sieve: Sieve = anywhere, within: Scope | None = None) -> Iterator[Mention]:
        """The names, attributes, imports, keywords and strings that spell a word."""
        return self.mentions_in(word, self._rows_with(word, sieve, within))

    def mentions_in(self, word: str, wanted: Sequence[int]) -> Iterator[Mention]:
        for scope, step, rows in self._steps_in(wanted):
            statement = step.node
            if isinstance(statement, DEFINITIONS) and rows[-1] >= statement.lineno:
                signed = scope.child(step).node
                if signed is not statement:  # a stub, which has the decorators
                    yield from (Mention(scope, step, chain) for chain in chains_to(word, signed, rows))
            yield from (Mention(scope, step, chain) for chain in chains_to(word, statement, rows))
