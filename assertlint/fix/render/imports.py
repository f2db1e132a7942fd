"""Adds imports where isort and ruff would put them, and in the file's own manner."""

import ast
import os
import re
import sys
import textwrap
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.plan.model import Import, UnfixableError
from assertlint.fix.plan.names import foreign_star_rows, origin_of
from assertlint.fix.render.printer import Page, width
from assertlint.fix.render.spelling import spelling
from assertlint.program.model.module import Module
from assertlint.sources.source import Source
from assertlint.summary.syntax import DEFINITIONS

_STANDARD, _THIRD_PARTY, _FIRST_PARTY, _RELATIVE = range(4)
_ISORT_LIMIT = 79
_GRID = re.compile(r"\(\n\s+\w+, [^)]*\w\n\)")
_PREPARES_IMPORTS = re.compile(r"sys\.path\b|addsitedir|monkey|patch_all|pyximport")
_FILE_HEADER = re.compile(r"(?i)#!|coding[:=]|copyright|licen[sc]e|SPDX|///|(?:ruff|flake8|mypy|pyright|cython):")
_SECTION_HEADING = re.compile(r"(?i)#+ *(?:\w+[ -]){0,3}(?:dependencies|imports|modules|local|internal|party)\W*")


class _Line(NamedTuple):
    """A logical line at the top of a module, or a whole compound statement."""

    first: int
    last: int
    statements: list[ast.stmt]

    @property
    def is_import(self) -> bool:
        return all(isinstance(statement, ast.Import | ast.ImportFrom) for statement in self.statements)


def import_line(module: Module, needed: Import) -> str:
    return f"from {spelling(module, needed.module)} import {_member(needed.name, needed.bound)}"


def _member(name: str, bound: str | None) -> str:
    return name if bound in (None, name) else f"{name} as {bound}"


def _member_order(member: str) -> tuple[int, str]:
    name = member.partition(" ")[0]
    return 0 if name.isupper() else 1 if name[0].isupper() else 2, member.lower()


def _module_order(spelled: str) -> tuple[int, list[str]]:
    name = spelled.lstrip(".")
    return len(name) - len(spelled), [
        part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())
    ]


def _spelled(statement: ast.stmt) -> str:
    if isinstance(statement, ast.ImportFrom):
        return "." * statement.level + (statement.module or "")
    return statement.names[0].name if isinstance(statement, ast.Import) else ""


class Importer:
    """`first_use` is the row of the first statement that needs an import."""

    def __init__(self, source: Source, module: Module, tree: ast.Module, first_use: int, page: Page) -> None:
        self.source, self.module, self.page = source, module, page
        self.first_use = first_use
        self.lines = _logical_lines(source, tree.body, first_use)
        self.floor = self._floor(tree)
        usable = [line for line in self.lines[self.floor :] if line.last < first_use]
        end = next((n for n, line in enumerate(usable) if isinstance(line.statements[0], DEFINITIONS)), len(usable))
        # A star import may bind any name, so ours must come after it.
        stars = foreign_star_rows(module.top)
        self.last_star = max(
            (line.last for line in usable if any(line.first <= row <= line.last for row in stars)), default=0
        )
        self.runs = [list(run) for is_import, run in groupby(usable[:end], lambda line: line.is_import) if is_import]

    def _floor(self, tree: ast.Module) -> int:
        """How many lines must stay above: the docstring, `__future__`, and what prepares the way for imports."""
        floor = 0
        for number, line in enumerate(self.lines, 1):
            statement = line.statements[0]
            is_docstring = number == 1 and ast.get_docstring(tree, clean=False) is not None
            if is_docstring or any(_spelled(each) == "__future__" for each in line.statements):
                floor = number
            elif line.last < self.first_use and not line.is_import and not isinstance(statement, DEFINITIONS):
                text = "".join(self.source.lines[line.first - 1 : line.last])
                floor = number if _PREPARES_IMPORTS.search(text) else floor
        if floor == len(self.lines):
            raise UnfixableError("it shares a line with a statement that must come before any import")
        return floor

    def edits(self, imports: Iterable[Import]) -> list[Edit]:
        """Their content has line feeds for line ends."""
        edits: list[Edit] = []
        new: list[tuple[str, str]] = []
        for origin, group in groupby(sorted(imports), lambda needed: needed.module):
            spelled = spelling(self.module, origin)
            members = sorted((_member(needed.name, needed.bound) for needed in group), key=_member_order)
            apart = [member for member in members if " as " in member or self._one_name_a_line()]
            together = [member for member in members if member not in apart]
            if together and (existing := self._mergeable(origin)):
                edits.append(self._merge(existing, together))
            elif together:
                new.append((spelled, self._statement(spelled, together)))
            new += [(spelled, self._statement(spelled, [member])) for member in apart]
        new.sort(key=lambda entry: (self._section(entry[0]), _module_order(entry[0])))
        placed = [
            (max(self._place(spelled), self.last_star + 1), self._section(spelled), text) for spelled, text in new
        ]
        for row, here in groupby(sorted(placed, key=lambda entry: entry[0]), lambda entry: entry[0]):
            edits.append(self._insert(row, [(section, text) for _, section, text in here]))
        return edits

    def _imports(self) -> list[ast.stmt]:
        return [statement for run in self.runs for line in run for statement in line.statements]

    def _one_name_a_line(self) -> bool:
        listed = [each for each in self._imports() if isinstance(each, ast.ImportFrom) and not each.names[0].asname]
        repeats = any(_spelled(one) == _spelled(other) for one, other in pairwise(listed))
        return repeats and all(len(each.names) == 1 for each in listed)

    def _mergeable(self, origin: str) -> ast.ImportFrom | None:
        wanted = self.module.package.without_namespace(origin)
        for each in self._imports():
            if isinstance(each, ast.ImportFrom) and origin_of(self.module, each) == wanted:
                is_plain = not any(alias.asname or alias.name == "*" for alias in each.names)
                if is_plain and each.lineno > self.last_star and "#" not in self.module.segment(each):
                    return each
        return None

    def _merge(self, existing: ast.ImportFrom, members: list[str]) -> Edit:
        merged = [alias.name for alias in existing.names]
        for member in members:
            later = (n for n, other in enumerate(merged) if _member_order(other) > _member_order(member))
            merged.insert(next(later, len(merged)), member)
        exploded = re.search(r",\s*\)$", self.module.segment(existing)) is not None
        start = self.source.position(existing.lineno, existing.col_offset)
        end = self.source.position(existing.end_lineno or 0, existing.end_col_offset or 0)
        return Edit(start, end, self._statement(_spelled(existing), merged, exploded=exploded))

    def _statement(self, spelled: str, members: list[str], *, exploded: bool = False) -> str:
        line = f"from {spelled} import {', '.join(members)}"
        is_grid = self._wraps_as_a_grid() and not exploded
        limit = _ISORT_LIMIT if is_grid else self.page.limit
        if width(line) <= limit and not exploded:
            return line
        if is_grid:
            unbroken = ", ".join(member.replace(" ", "\0") for member in members)
            rows = textwrap.wrap(unbroken, limit - width(self.page.unit), break_long_words=False)
            return (
                f"from {spelled} import (\n"
                + "".join(f"{self.page.unit}{row}\n" for row in rows).replace("\0", " ")
                + ")"
            )
        return f"from {spelled} import (\n" + "".join(f"{self.page.unit}{member},\n" for member in members) + ")"

    def _wraps_as_a_grid(self) -> bool:
        """Whether the file fills the lines between an import's brackets, as isort can and no formatter does."""
        texts = [text for each in self._imports() if "isort:" not in (text := self.module.segment(each))]
        is_narrow = all(width(line) <= _ISORT_LIMIT for text in texts for line in text.split("\n"))
        return is_narrow and any(_GRID.search(text) for text in texts)

    def _section(self, spelled: str) -> int:
        top = spelled.partition(".")[0]
        if not top:
            return _RELATIVE
        package = self.module.package
        if package.without_namespace(spelled).partition(".")[0] == package.name:
            return _FIRST_PARTY
        if top in sys.stdlib_module_names:
            return _STANDARD
        beside = os.path.dirname(package.root)
        is_sibling = os.path.basename(beside) != "site-packages" and os.path.isdir(os.path.join(beside, top))
        return _FIRST_PARTY if is_sibling else _THIRD_PARTY

    def _line_section(self, line: _Line) -> int:
        section = self._section(_spelled(line.statements[-1]))
        # What stands between the project's own imports is its own too, such as a module that the build makes.
        beside = [
            each
            for each in self.lines
            if each.is_import and (each.last + 1 == line.first or each.first == line.last + 1)
        ]
        is_among_own = [self._section(_spelled(each.statements[-1])) for each in beside] == [_FIRST_PARTY] * 2
        return _FIRST_PARTY if section == _THIRD_PARTY and is_among_own else section

    def _place(self, spelled: str) -> int:
        """The row that the new import goes above."""
        if not self.runs:
            return self.lines[self.floor - 1].last + 1 if self.floor else self._top_of(self.lines[0])
        section = self._section(spelled)
        is_own = section >= _FIRST_PARTY
        alike = (run for run in self.runs for line in run if self._line_section(line) >= _FIRST_PARTY and is_own)
        run = next(alike, self.runs[0])
        peers = [line for line in run if self._line_section(line) == section]
        if not peers:
            earlier = [line for line in run if self._line_section(line) < section]
            return earlier[-1].last + 1 if earlier else self._top_of(run[0])
        earlier = []
        for line in peers:
            statement = line.statements[0]
            if isinstance(statement, ast.ImportFrom) and _module_order(_spelled(statement)) > _module_order(spelled):
                break
            earlier.append(line)
        if earlier:
            return earlier[-1].last + 1
        has_heading = peers[0].first > 1 and _SECTION_HEADING.fullmatch(self.source.lines[peers[0].first - 2])
        return peers[0].first if has_heading else self._top_of(peers[0])

    def _top_of(self, line: _Line) -> int:
        """Its first row, with the comments that belong to it and not to the file."""
        row = line.first
        floor = max((each.last for each in self.lines if each.last < row), default=0)
        while row - 1 > floor and self.source.lines[row - 2].startswith("#"):
            row -= 1
        comments = "".join(self.source.lines[row - 1 : line.first - 1])
        return line.first if _FILE_HEADER.search(comments) or (row == 1 and line.is_import) else row

    def _insert(self, row: int, entries: list[tuple[int, str]]) -> Edit:
        before = next((line for line in reversed(self.lines) if line.last < row), None)
        after = next((line for line in self.lines if line.first >= row), None)
        gap = "\n" * self._separates_sections()
        text = gap.join(
            "".join(f"{each}\n" for _, each in block) for _, block in groupby(entries, lambda entry: entry[0])
        )
        if (
            before
            and before.last + 1 == row
            and (not before.is_import or self._line_section(before) != entries[0][0] or not self.runs)
        ):
            text = (gap if before.is_import and self.runs else "\n") + text
        if after is None:
            wanted = 0
        elif after.is_import:
            is_comment = self.source.lines[row - 1].startswith("#")
            wanted = is_comment or len(gap) * (self._line_section(after) != entries[-1][0])
        else:
            wanted = (2 if isinstance(after.statements[0], DEFINITIONS) else 1) * (not self.runs)
        following = self.source.lines[row - 1 : row - 1 + wanted]
        blank = next((n for n, line in enumerate(following) if line.strip()), len(following))
        return Edit(Position(row, 1), Position(row, 1), text + "\n" * (wanted - blank))

    def _separates_sections(self) -> bool:
        borders = [
            (one, other)
            for run in self.runs
            for one, other in pairwise(run)
            if self._line_section(one) != self._line_section(other)
        ]
        return not borders or any(other.first > one.last + 1 for one, other in borders)


def _logical_lines(source: Source, body: list[ast.stmt], last_row: int) -> list[_Line]:
    """Up to the one that holds `last_row`."""
    lines: list[_Line] = []
    for statement in body:
        first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
        last = statement.end_lineno or first
        if lines and (first <= lines[-1].last or _is_continued(source, lines[-1].statements[-1])):
            lines[-1] = _Line(lines[-1].first, last, [*lines[-1].statements, statement])
        elif first > last_row:
            break
        else:
            lines.append(_Line(first, last, [statement]))
    return lines


def _is_continued(source: Source, statement: ast.stmt) -> bool:
    end = source.position(statement.end_lineno or 0, statement.end_col_offset or 0)
    rest = source.lines[end.row - 1][end.column - 1 :]
    return "\\" in rest and "#" not in rest
