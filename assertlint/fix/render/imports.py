"""Adds imports where isort and ruff would put them, and in the file's own manner."""

import ast
import re
import textwrap
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.plan.model import Import, UnfixableError
from assertlint.fix.plan.names import foreign_star_rows, origin_of
from assertlint.fix.render.order import Entry, Order, entry_of
from assertlint.fix.render.printer import Page, width
from assertlint.fix.render.spelling import spelling
from assertlint.program.model import Module
from assertlint.settings.tools.sorters import FIRST_PARTY, RELATIVE, THIRD_PARTY
from assertlint.sources.source import Source
from assertlint.summary.syntax import DEFINITIONS

_ISORT_LIMIT = 79
_ALIGNED_GRID, _HANGING_GRID, _CLOSED_GRID = 0, 4, 5  # isort's numbers for its ways to fill lines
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


class _Placed(NamedTuple):
    section: str
    entry: Entry


def import_line(module: Module, needed: Import) -> str:
    """An import without a name is of the module itself."""
    if not needed.name:
        is_plain = needed.bound in (needed.module, needed.module.partition(".")[0])
        return f"import {_member(needed.module, None if is_plain else needed.bound)}"
    return f"from {spelling(module, needed.module)} import {_member(needed.name, needed.bound)}"


def _member(name: str, bound: str | None) -> str:
    return name if bound in (None, name) else f"{name} as {bound}"


class Importer:
    """`first_use` is the row of the first statement that needs an import."""

    def __init__(self, source: Source, module: Module, tree: ast.Module, first_use: int, page: Page) -> None:
        self.source, self.module, self.page = source, module, page
        self.sorting, self.order = page.sorting, Order(module, page.sorting)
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
            if is_docstring or any(entry_of(each).module == "__future__" for each in line.statements):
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
        new: list[tuple[Entry, str]] = []
        for origin, group in groupby(sorted(imports), lambda needed: needed.module):
            spelled, wanted = spelling(self.module, origin), list(group)
            new += [(Entry(origin), import_line(self.module, each)) for each in wanted if not each.name]
            members = sorted(
                (_member(each.name, each.bound) for each in wanted if each.name), key=self.order.member_key
            )
            apart = [member for member in members if self._stands_apart(origin, member)]
            together = [member for member in members if member not in apart]
            if together and (existing := self._mergeable(origin)):
                edits.append(self._merge(existing, together))
                together = []
            for listed in filter(None, [together, *([member] for member in apart)]):
                new.append((Entry(spelled, listed[0]), self._statement(spelled, listed)))
        by_row: dict[int, list[tuple[_Placed, str]]] = {}
        placed = [(_Placed(self.order.section(entry.module), entry), text) for entry, text in new]
        for each, text in sorted(placed, key=lambda pair: self._key(pair[0])):
            by_row.setdefault(max(self._row_for(each), self.last_star + 1), []).append((each, text))
        return edits + [self._insert(row, by_row[row]) for row in sorted(by_row)]

    def _imports(self) -> list[ast.stmt]:
        return [statement for run in self.runs for line in run for statement in line.statements]

    def _stands_apart(self, origin: str, member: str) -> bool:
        """Whether a name gets a statement of its own."""
        if " as " in member and not self.sorting.combine_as_imports:
            return True
        if self.sorting.tool:
            return self.sorting.force_single_line and origin not in self.sorting.single_line_exclusions
        listed = [each for each in self._imports() if isinstance(each, ast.ImportFrom) and not each.names[0].asname]
        repeats = any(entry_of(one).module == entry_of(other).module for one, other in pairwise(listed))
        return repeats and all(len(each.names) == 1 for each in listed)

    def _mergeable(self, origin: str) -> ast.ImportFrom | None:
        wanted = self.module.package.without_namespace(origin)
        for each in self._imports():
            if isinstance(each, ast.ImportFrom) and origin_of(self.module, each) == wanted:
                has_alias = any(alias.asname for alias in each.names) and not self.sorting.combine_as_imports
                is_plain = not has_alias and each.names[0].name != "*"
                if is_plain and each.lineno > self.last_star and "#" not in self.module.segment(each):
                    return each
        return None

    def _merge(self, existing: ast.ImportFrom, members: list[str]) -> Edit:
        merged, key = [_member(alias.name, alias.asname) for alias in existing.names], self.order.member_key
        for member in members:
            later = (n for n, other in enumerate(merged) if key(other) > key(member))
            merged.insert(next(later, len(merged)), member)
        exploded = re.search(r",\s*\)$", self.module.segment(existing)) is not None
        start = self.source.position(existing.lineno, existing.col_offset)
        end = self.source.position(existing.end_lineno or 0, existing.end_col_offset or 0)
        return Edit(start, end, self._statement(entry_of(existing).module, merged, exploded=exploded))

    def _statement(self, spelled: str, members: list[str], *, exploded: bool = False) -> str:
        sorting, unit, start = self.sorting, self.page.unit, f"from {spelled} import "
        if not sorting.tool and not exploded and self._wraps_as_a_grid():
            sorting = sorting._replace(
                multi_line_output=_CLOSED_GRID, line_length=_ISORT_LIMIT, include_trailing_comma=False
            )
        limit, mode = sorting.line_length or self.page.limit, sorting.multi_line_output
        line, comma = start + ", ".join(members), "," * sorting.include_trailing_comma
        is_short = width(line) <= limit and not exploded and not 0 < sorting.force_grid_wrap <= len(members)
        if is_short or (len(members) == 1 and (sorting.force_single_line or mode == _ALIGNED_GRID)):
            return line
        if mode not in (_ALIGNED_GRID, _HANGING_GRID, _CLOSED_GRID):
            return f"{start}(\n{unit}" + f",\n{unit}".join(members) + f"{comma}\n)"
        unbroken = ", ".join(member.replace(" ", "\0") for member in members) + comma + ")" * (mode != _CLOSED_GRID)
        indent = " " * len(start + "(") if mode == _ALIGNED_GRID else unit
        rows = f"\n{indent}".join(textwrap.wrap(unbroken, max(limit - width(indent), 1), break_long_words=False))
        opening = "(" if mode == _ALIGNED_GRID else f"(\n{unit}"
        return start + opening + rows.replace("\0", " ") + "\n)" * (mode == _CLOSED_GRID)

    def _wraps_as_a_grid(self) -> bool:
        """Whether the file fills the lines between an import's brackets, as isort can and no formatter does."""
        texts = [text for each in self._imports() if "isort:" not in (text := self.module.segment(each))]
        is_narrow = all(width(line) <= _ISORT_LIMIT for text in texts for line in text.split("\n"))
        return is_narrow and any(_GRID.search(text) for text in texts)

    def _section(self, line: _Line) -> str:
        return self.order.section(entry_of(line.statements[-1]).module)

    def _placed(self, line: _Line) -> _Placed:
        section = self._section(line)
        # What stands between the project's own imports is its own too, such as a module that the build makes.
        beside = (each for each in self.lines if each.last + 1 == line.first or each.first == line.last + 1)
        if section == THIRD_PARTY and [self._section(each) for each in beside if each.is_import] == [FIRST_PARTY] * 2:
            section = FIRST_PARTY
        return _Placed(section, entry_of(line.statements[0]))

    def _key(self, placed: _Placed) -> tuple[int, tuple[object, ...]]:
        return self.order.rank(placed.section), self.order.key(placed.entry)

    def _row_for(self, new: _Placed) -> int:
        """The row that the new import goes above."""
        if not self.runs:
            return self.lines[self.floor - 1].last + 1 if self.floor else self._top_of(self.lines[0])
        own = (FIRST_PARTY, RELATIVE) if new.section in (FIRST_PARTY, RELATIVE) else ()
        run = next((run for run in self.runs for line in run if self._placed(line).section in own), self.runs[0])
        peers = [line for line in run if self._placed(line).section == new.section]
        if not peers:
            earlier = [line for line in run if self._key(self._placed(line)) < self._key(new)]
            later = run[run.index(earlier[-1]) + 1 :] if earlier else run
        else:
            earlier = list(takewhile(lambda line: self._key(self._placed(line)) <= self._key(new), peers))
            later = peers[len(earlier) :]
        is_nearer_later = later and not self._gap(new, self._placed(later[0]))
        if earlier and not (is_nearer_later and self._gap(self._placed(earlier[-1]), new)):
            return earlier[-1].last + 1
        has_heading = peers and later[0].first > 1 and _SECTION_HEADING.fullmatch(self.source.lines[later[0].first - 2])
        return later[0].first if has_heading else self._top_of(later[0])

    def _top_of(self, line: _Line) -> int:
        """Its first row, with the comments that belong to it and not to the file."""
        row = line.first
        floor = max((each.last for each in self.lines if each.last < row), default=0)
        while row - 1 > floor and self.source.lines[row - 2].startswith("#"):
            row -= 1
        comments = "".join(self.source.lines[row - 1 : line.first - 1])
        return line.first if _FILE_HEADER.search(comments) or (row == 1 and line.is_import) else row

    def _insert(self, row: int, new: list[tuple[_Placed, str]]) -> Edit:
        before = next((line for line in reversed(self.lines) if line.last < row), None)
        after = next((line for line in self.lines if line.first >= row), None)
        text = new[0][1] + "\n"
        for (above, _), (each, statement) in pairwise(new):
            text += "\n" * self._gap(above, each) + statement + "\n"
        if before and before.last + 1 == row:
            text = "\n" * (self._gap(self._placed(before), new[0][0]) if before.is_import and self.runs else 1) + text
        if after is None or (self.runs and not after.is_import):
            wanted = 0
        elif after.is_import:
            wanted = self.source.lines[row - 1].startswith("#") or self._gap(new[-1][0], self._placed(after))
        elif (wanted := self.sorting.lines_after_imports) < 0:
            wanted = 2 if isinstance(after.statements[0], DEFINITIONS) else 1
        following = self.source.lines[row - 1 : row - 1 + wanted]
        blank = next((n for n, line in enumerate(following) if line.strip()), len(following))
        return Edit(Position(row, 1), Position(row, 1), text + "\n" * (wanted - blank))

    def _gap(self, one: _Placed, other: _Placed) -> int:
        """The blank lines between two imports."""
        if one.section == other.section:
            return self.order.lines_within_section(one.entry, other.entry)
        is_separated = bool(self.sorting.tool) or self._separates_sections
        return self.order.lines_between_sections(one.section, other.section) * is_separated

    @cached_property
    def _separates_sections(self) -> bool:
        pairs = (pair for run in self.runs for pair in pairwise(run))
        borders = [(one, other) for one, other in pairs if self._placed(one).section != self._placed(other).section]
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
