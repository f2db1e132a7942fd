"""Where a new import goes: among the package's own, in the usual order. The rest is left to the user's sorter."""

import ast
import re
import sys
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.model import UnfixableError
from assertlint.index.module import Module
from assertlint.index.syntax import DEFINITIONS, end_of

_FUTURE, _STANDARD, _FOREIGN, _OWN, _RELATIVE = range(5)
_PREPARES_IMPORTS = re.compile(r"sys\.path\b|addsitedir|monkey|patch_all|pyximport")
_FILE_HEADER = re.compile(r"(?i)#!|coding[:=]|copyright|licen[sc]e|SPDX|///|(?:ruff|flake8|mypy|pyright|cython):")
_HEADING = re.compile(r"(?i)#+ *(?:\w+[ -]){0,3}(?:dependencies|imports|modules|local|internal|party)\W*")


class Key(NamedTuple):
    """Sorts import statements as isort and ruff do by default."""

    section: int
    is_from: bool
    nearness: int  # fewer dots come later
    name: str


class _Line(NamedTuple):
    """A logical line at the top of a module, or a whole compound statement."""

    first: int
    last: int
    node: ast.stmt  # its last statement
    key: Key | None  # for an import


def key_of(module: Module, spelled: str, *, is_from: bool) -> Key:
    name, top = spelled.lstrip("."), spelled.partition(".")[0]
    if top in sys.stdlib_module_names and top != module.package.name:
        section = _FUTURE if top == "__future__" else _STANDARD
    else:
        section = _RELATIVE if not top else _OWN if module.index.package_named(name, module) else _FOREIGN
    return Key(section, is_from, len(name) - len(spelled), name.lower())


def as_spelled(statement: ast.ImportFrom) -> str:
    return "." * statement.level + (statement.module or "")


class Head:
    """A module down to `first_use`, the row of the first statement that needs a new import."""

    def __init__(self, module: Module, first_use: int) -> None:
        self.module = module
        self.lines = _logical_lines(module, first_use)
        fixed = [line for line in self.lines if self._must_stay_above(line, first_use)]
        self.floor = fixed[-1].last + 1 if fixed else 0  # the first row that an import may take
        if self.floor > first_use:
            raise UnfixableError("it shares a line with a statement that must come before any import")
        free = [line for line in self.lines if line.first >= self.floor and line.last < first_use]
        free = list(takewhile(lambda line: not isinstance(line.node, DEFINITIONS), free))
        self.runs = [list(run) for is_import, run in groupby(free, lambda line: bool(line.key)) if is_import]
        self.imports = {line: line.key for line in free if line.key}
        # A star import from elsewhere may bind any name, so ours must come after it.
        package, stars = module.package, module.top.bindings.get("*", ())
        rows = [star.site.place.row for star in stars if package.without_namespace(star.origin) not in package.paths]
        starred = [line.last + 1 for line in free if any(line.first <= row <= line.last for row in rows)]
        self.after_stars = max(starred, default=0)

    def _must_stay_above(self, line: _Line, first_use: int) -> bool:
        text = self.module.text_between(line.first, line.last)
        is_docstring = line is self.lines[0] and re.match(r"""[rRuU(]*["']""", text)
        if is_docstring or re.match(r"from\s+__future__", text):
            return True
        is_code = not line.key and not isinstance(line.node, DEFINITIONS)
        return is_code and line.last < first_use and bool(_PREPARES_IMPORTS.search(text))

    def row_for(self, key: Key) -> int:
        """The row that a new import goes above."""
        if not self.imports:
            return max(self.floor or self._top_of(self.lines[0]), self.after_stars)
        peers = [line for line, other in self.imports.items() if other.section == key.section]
        own = (run for run in self.runs for line in run if min(self.imports[line].section, key.section) >= _OWN)
        alike = [line for line in peers if self.imports[line].is_from == key.is_from]
        among = alike or peers or next(own, self.runs[0])
        if earlier := list(takewhile(lambda line: self.imports[line] <= key, among)):
            return max(earlier[-1].last + 1, self.after_stars)
        has_heading = peers and _HEADING.fullmatch(self.module.lines[among[0].first - 1])
        return max(among[0].first if has_heading else self._top_of(among[0]), self.after_stars)

    def _top_of(self, line: _Line) -> int:
        """Its first row, with the comments that belong to it and not to the file."""
        row, floor = line.first, max((other.last for other in self.lines if other.last < line.first), default=0)
        while row - 1 > floor and self.module.lines[row - 1].startswith("#"):
            row -= 1
        is_header = _FILE_HEADER.search("".join(self.module.lines[row : line.first])) or (row == 1 and line.key)
        return line.first if is_header else row

    def inserted(self, row: int, new: list[tuple[Key, str]]) -> Edit:
        """With the blank lines that sorters and formatters put around it."""
        before = next((line for line in reversed(self.lines) if line.last < row), None)
        after = next(line for line in self.lines if line.first >= row)
        text = new[0][1] + "\n"
        for (above, _), (key, statement) in pairwise(new):
            text += self._gap(above, key) + statement + "\n"
        if before and before.key and after.key and before.last + 1 == after.first:
            return Edit(Position(row, 1), Position(row, 1), text)  # the author has these two in one section
        if before and before.last + 1 == row:
            text = (self._gap(self.imports[before], new[0][0]) if before in self.imports else "\n") + text
        if after.key:
            wanted = "\n" if self.module.lines[row].startswith("#") else self._gap(new[-1][0], after.key)
        else:
            wanted = "" if before in self.imports else "\n\n" if isinstance(after.node, DEFINITIONS) else "\n"
        blank = len(list(takewhile(lambda line: not line.strip(), self.module.lines[row : row + 2])))
        return Edit(Position(row, 1), Position(row, 1), text + wanted[blank:])

    def _gap(self, one: Key, other: Key) -> str:
        """A blank line between two sections, unless the file has none between its own."""
        pairs = (pair for run in self.runs for pair in pairwise(run))
        gaps = [b.first - a.last - 1 for a, b in pairs if self.imports[a].section != self.imports[b].section]
        return "" if one.section == other.section or (gaps and not any(gaps)) else "\n"


def _logical_lines(module: Module, last_row: int) -> list[_Line]:
    lines: list[_Line] = []
    for node in getattr(module.top.node, "body", ()):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        key = key_of(module, node.names[0].name, is_from=False) if isinstance(node, ast.Import) else None
        key = key_of(module, as_spelled(node), is_from=True) if isinstance(node, ast.ImportFrom) else key
        if lines and (first <= lines[-1].last or re.fullmatch(r"[^#]*\\", module.lines[lines[-1].last])):
            lines[-1] = _Line(lines[-1].first, end_of(node)[0], node, lines[-1].key and key)
        elif first > last_row:
            break
        else:
            lines.append(_Line(first, end_of(node)[0], node, key))
    return lines
