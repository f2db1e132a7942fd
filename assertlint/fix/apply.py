"""Turns plans into verified edits of one file."""

import ast
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import libcst as cst

from assertlint.findings import Edit, Position
from assertlint.fix import verify
from assertlint.fix.plan.model import Import, Plan, UnfixableError, Written
from assertlint.fix.render.imports import Importer
from assertlint.fix.render.noqa import length_rules_in, with_noqa
from assertlint.fix.render.page import page_of
from assertlint.fix.render.printer import Page, width
from assertlint.fix.render.spent import without_spent_comments
from assertlint.fix.render.statement import replacement
from assertlint.settings.model import Settings
from assertlint.settings.template import MESSAGE
from assertlint.settings.tools.formatters import DEFAULT_WIDTH
from assertlint.sources.source import Source
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import statements

_TRAILING_COMMENT = re.compile(r"(?:[ \t\f]*;)?([ \t\f]*#[^\r\n]*)?")


class Rewritten(NamedTuple):
    edits: list[Edit]  # the whole change, with its imports
    edits_of: dict[Position, tuple[Edit, ...]]  # each fix alone, with the imports that it needs
    refused: dict[Position, str]
    imported: frozenset[str]  # modules


def rewrite(source: Source, tree: ast.Module, plans: Sequence[Plan], settings: Settings) -> Rewritten:
    plans = sorted((plan for plan in plans if plan.fix), key=lambda plan: plan.start)
    file = _File(source, tree, settings, plans)
    own: dict[Position, list[Edit]] = {}
    edits_of: dict[Position, tuple[Edit, ...]] = {}
    refused: dict[Position, str] = {}
    for plan in plans:
        try:
            edits = file.statement_edits(plan)
            edits_of[plan.start] = (*file.import_edits(plan.imports), *edits)
            own[plan.start] = edits
        except UnfixableError as reason:
            refused[plan.start] = str(reason)
    done = [plan for plan in plans if plan.start in own]
    imports = frozenset(needed for plan in done for needed in plan.imports)
    whole = sorted({*file.import_edits(imports), *(edit for edits in own.values() for edit in edits)})
    changed = {file.in_tree(plan.statement)[0]: _intent(plan) for plan in done if plan.statement}
    if whole and (fault := verify.fault(source, tree, whole, changed, {needed.bound for needed in imports})):
        return Rewritten([], {}, {**dict.fromkeys(own, f"the file is left alone: {fault}"), **refused}, frozenset())
    return Rewritten(whole, edits_of, refused, frozenset(needed.module for needed in imports))


def _intent(plan: Plan) -> verify.Intent:
    first, has_own = plan.guards[0], getattr(plan.statement, "msg", None)
    habits = (guard.habit for guard in plan.guards if guard.habit and guard.form != "call")
    return verify.Intent(
        first.message.text if has_own and isinstance(first.message, Written) else None,
        tuple(
            f"{each.variable} = {MESSAGE}\n{each.code.replace(MESSAGE, each.variable)}" if each.variable else each.code
            for each in habits
        ),
        first.is_eager,
        first.flips_equality,
    )


class _File:
    def __init__(self, source: Source, tree: ast.Module, settings: Settings, plans: Sequence[Plan]) -> None:
        self.source, self.tree = source, tree
        module = next((plan.module for plan in plans if plan.module), None)
        formatting = settings.formatting
        self.page = page_of(module, settings.line_length, formatting) if module else Page(DEFAULT_WIDTH, "    ")
        self.length_rules = length_rules_in(source, formatting)
        self.first_importing = next((plan for plan in plans if plan.imports), None)
        self.changed_rows = {
            row
            for plan in plans
            if plan.statement
            for row in range(plan.statement.lineno, (plan.statement.end_lineno or 0) + 1)
        }
        self._checks = {
            start_of(node): (node, ancestors[-1])
            for node, ancestors in statements(tree, nested=True)
            if isinstance(node, ast.Assert | ast.If)
        }
        self._imports: dict[frozenset[Import], list[Edit]] = {frozenset(): []}
        self._shared_lines: dict[ast.AST, dict[ast.stmt, list[ast.stmt]]] = {}

    def in_tree(self, planned: ast.stmt) -> tuple[ast.stmt, ast.AST]:
        """A planned statement and its parent as the file's tree has them, since its function may be parsed apart."""
        return self._checks[start_of(planned)]

    def import_edits(self, imports: frozenset[Import]) -> list[Edit]:
        if imports not in self._imports:
            first = self.first_importing
            assert first and first.module
            importer = Importer(self.source, first.module, self.tree, first.start.row, self.page)
            self._imports[imports] = [self._with_line_ends(edit) for edit in importer.edits(imports)]
        return self._imports[imports]

    def statement_edits(self, plan: Plan) -> list[Edit]:
        if plan.comment_edit:
            if plan.comment_edit.start.row in self.changed_rows:
                raise UnfixableError("its line is being rewritten; run the fix again")
            return [plan.comment_edit]
        assert plan.statement
        node, parent = self.in_tree(plan.statement)
        start, end = self._start(node), self._end(node)
        line = self._logical_line(parent, node)
        trailing = _TRAILING_COMMENT.match(self.source.lines[end.row - 1], end.column - 1)
        text, comment = self._between(start, end), ""
        if trailing and trailing[1] and line[-1] is node:
            comment, end = trailing[1], Position(end.row, trailing.end() + 1)
        # A comment speaks for every assert on its line.
        if [each for each in line if isinstance(each, ast.Assert)] == [node]:
            text, comment = without_spent_comments(text), without_spent_comments(comment)
        is_inline = self._follows_header(line[0])
        indent = self._indent(parent) + self.page.unit if is_inline else self._indent(line[0])
        page = Page(self.page.limit, self._unit(parent, indent), indent, width(indent))
        try:
            above, new = replacement(plan, text, comment, page)
        except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
            raise UnfixableError("libcst cannot read this statement") from None
        new = "".join(f"{each}\n{indent}" for each in above) + new
        if lost := verify.lost_comment(text + comment, new):
            raise UnfixableError(f"the comment `{lost}` would be lost")
        if line == [node]:
            new = with_noqa(new, text + comment, page.column, self.length_rules)
        edits = [Edit(start, end, new)]
        if "\n" in new:
            edits += self._one_statement_a_line(line, indent, is_inline=is_inline)
        return [self._with_line_ends(edit) for edit in edits]

    def _logical_line(self, parent: ast.AST, node: ast.stmt) -> list[ast.stmt]:
        """The statements that semicolons join to `node`."""
        if parent not in self._shared_lines:
            lines = self._shared_lines[parent] = {}
            for field in ("body", "orelse", "finalbody"):
                line: list[ast.stmt] = []
                for each in getattr(parent, field, ()):
                    if not (line and self._is_joined(line[-1], each)):
                        line = []
                    line.append(each)
                    lines[each] = line
        return self._shared_lines[parent][node]

    def _is_joined(self, one: ast.stmt, other: ast.stmt) -> bool:
        rows = self.source.lines[(one.end_lineno or 0) - 1 : other.lineno - 1]
        if not all(row.rstrip("\r\n").endswith("\\") for row in rows):
            return False
        return not rows or "#" not in self._between(self._end(one), self._start(other))

    def _follows_header(self, first: ast.stmt) -> bool:
        return self._header_end(first) is not None

    def _header_end(self, first: ast.stmt) -> Position | None:
        """Just after the colon, if the statement is on the logical line of its `if`, `def` and so on."""
        row, column = self._start(first)
        before = self.source.lines[row - 1][: column - 1].rstrip()
        if not before and row > 1 and (found := re.fullmatch(r"([^#]*:)\s*\\\s*", self.source.lines[row - 2])):
            row, before = row - 1, found[1]
        return Position(row, len(before) + 1) if before else None

    def _one_statement_a_line(self, line: list[ast.stmt], indent: str, *, is_inline: bool) -> list[Edit]:
        gaps = [(self._end(one), self._start(other)) for one, other in pairwise(line)]
        if is_inline and (header_end := self._header_end(line[0])):
            gaps.append((header_end, self._start(line[0])))
        return [Edit(start, end, "\n" + indent) for start, end in gaps]

    def _indent(self, node: ast.AST) -> str:
        row: int = getattr(node, "pattern", node).lineno  # type: ignore[union-attr]
        line = self.source.lines[row - 1]
        return line[: len(line) - len(line.lstrip(" \t\f"))].rpartition("\f")[2]

    def _unit(self, parent: ast.AST, indent: str) -> str:
        outer = indent if isinstance(parent, ast.Module) else self._indent(parent)
        return indent[len(outer) :] if indent.startswith(outer) and indent != outer else self.page.unit

    def _start(self, node: ast.stmt) -> Position:
        return self.source.position(node.lineno, node.col_offset)

    def _end(self, node: ast.stmt) -> Position:
        return self.source.position(node.end_lineno or 0, node.end_col_offset or 0)

    def _between(self, start: Position, end: Position) -> str:
        lines = self.source.lines[start.row - 1 : end.row]
        lines[-1] = lines[-1][: end.column - 1]
        lines[0] = lines[0][start.column - 1 :]
        return "".join(lines).replace("\r\n", "\n").replace("\r", "\n")

    def _with_line_ends(self, edit: Edit) -> Edit:
        """New lines end as the edited one does, or as the one before it where the file ends without."""
        nearby = self.source.lines[max(edit.start.row - 2, 0) : edit.start.row]
        ends = [line[len(line.rstrip("\r\n")) :] for line in reversed(nearby)]
        return edit._replace(content=edit.content.replace("\n", next(filter(None, ends), "\n")))
