"""Adds imports to a file. They go among the package's own, in the usual order. The rest is for the user's sorter."""

import ast
import re
import sys
from collections.abc import Iterable
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.model import Import, UnfixableError
from assertlint.fix.writer.spelling import spelling
from assertlint.fix.writer.style import Style
from assertlint.index.module import Module
from assertlint.index.syntax import DEFINITIONS, end_of
from assertlint.sources.source import Source

_FUTURE, _STANDARD, _FOREIGN, _OWN, _RELATIVE = range(5)
_PREPARES_IMPORTS = re.compile(r"sys\.path\b|addsitedir|monkey|patch_all|pyximport")
_FILE_HEADER = re.compile(r"(?i)#!|coding[:=]|copyright|licen[sc]e|SPDX|///|(?:ruff|flake8|mypy|pyright|cython):")
_HEADING = re.compile(r"(?i)#+ *(?:\w+[ -]){0,3}(?:dependencies|imports|modules|local|internal|party)\W*")


class _Key(NamedTuple):
    """Sorts import statements as isort and ruff do by default."""

    section: int
    is_from: bool
    nearness: int  # fewer dots come later
    module: str


def import_line(module: Module, needed: Import) -> str:
    """An import without a name is of the module itself."""
    if needed.name:
        return f"from {spelling(module, needed.module)} import {_member(needed.name, needed.bound)}"
    is_plain = needed.bound == needed.module.partition(".")[0]
    return f"import {needed.module if is_plain else _member(needed.module, needed.bound)}"


def import_edits(source: Source, module: Module, imports: Iterable[Import], first_use: int, style: Style) -> list[Edit]:
    """`first_use` is the row of the first statement that needs one of them."""
    head = _Head(module, first_use)
    edits: list[Edit] = []
    new: list[tuple[_Key, str]] = []
    for origin, group in groupby(sorted(imports), lambda needed: needed.module):
        wanted, spelled = list(group), spelling(module, origin)
        # Sorters give an alias a statement of its own.
        names = [needed.name for needed in wanted if needed.name == needed.bound and not head.has_one_name_a_line]
        for needed in wanted:
            if needed.name not in names:
                new.append(
                    (head.key(spelled if needed.name else origin, bool(needed.name)), import_line(module, needed))
                )
        if names and (existing := head.import_from(origin)):
            edits.append(_merged(module, existing, names, style))
        elif names:
            new.append((head.key(spelled, True), _statement(spelled, sorted(names, key=_member_key), style)))
    by_row: dict[int, list[tuple[_Key, str]]] = {}
    for key, text in sorted(new):
        by_row.setdefault(head.row_for(key), []).append((key, text))
    edits += [head.inserted(row, by_row[row]) for row in sorted(by_row)]
    return [with_line_ends(source, edit) for edit in edits]


def with_line_ends(source: Source, edit: Edit) -> Edit:
    """New lines end as the edited one does, or as the one before it where the file ends without."""
    nearby = source.lines[max(edit.start.row - 2, 0) : edit.start.row]
    ends = [line[len(line.rstrip("\r\n")) :] for line in reversed(nearby)]
    return edit._replace(content=edit.content.replace("\n", next(filter(None, ends), "\n")))


def _member(name: str, bound: str | None) -> str:
    return name if bound in (None, name) else f"{name} as {bound}"


def _member_key(name: str) -> tuple[int, str]:
    """Constants, then classes, then the rest."""
    return 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2, name.lower()


def _statement(spelled: str, names: list[str], style: Style, *, exploded: bool = False) -> str:
    line = f"from {spelled} import {', '.join(names)}"
    if len(line) <= style.width and not exploded:
        return line
    return f"from {spelled} import (\n" + "".join(f"{style.unit}{name},\n" for name in names) + ")"


def _merged(module: Module, existing: ast.ImportFrom, names: list[str], style: Style) -> Edit:
    merged = [alias.name for alias in existing.names]
    for name in names:
        merged.insert(len(list(takewhile(lambda other: _member_key(other) <= _member_key(name), merged))), name)  # noqa: B023
    exploded = bool(re.search(r",\s*\)$", module.segment(existing)))
    text = _statement(_spelled(existing), merged, style, exploded=exploded)
    return Edit(module.place(existing).position, module.end(existing), text)


def _spelled(statement: ast.Import | ast.ImportFrom) -> str:
    return (
        statement.names[0].name
        if isinstance(statement, ast.Import)
        else "." * statement.level + (statement.module or "")
    )


def _first_row(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


class _Head:
    """The statements of a module before its first definition and before the first use."""

    def __init__(self, module: Module, first_use: int) -> None:
        self.module = module
        self.body: list[ast.stmt] = getattr(module.top.node, "body", [])
        earlier = [node for node in self.body if end_of(node)[0] < first_use and not isinstance(node, DEFINITIONS)]
        fixed = [
            node
            for node in self.body[:1]
            if isinstance(getattr(node, "value", None), ast.Constant) and isinstance(node, ast.Expr)
        ]
        fixed += [node for node in self.body if getattr(node, "module", "") == "__future__"]
        fixed += [
            node for node in earlier if _PREPARES_IMPORTS.search(module.segment(node)) and not hasattr(node, "names")
        ]
        self.floor = max((self._row_after(node) for node in fixed), default=0)  # the first row that an import may take
        if self.floor > first_use:
            raise UnfixableError("it shares a line with a statement that must come before any import")
        later = takewhile(
            lambda node: not isinstance(node, DEFINITIONS), (node for node in self.body if node.lineno >= self.floor)
        )
        head = [node for node in later if self._row_after(node) <= first_use]
        self.imports = [node for node in head if isinstance(node, ast.Import | ast.ImportFrom)]
        # A star import may bind any name, so ours must come after it.
        stars = [
            list(binding.site.outwards())[-1].node
            for binding in module.top.bindings.get("*", ())
            if self._is_foreign(binding.origin)
        ]
        self.after_stars = max((self._row_after(node) for node in stars if node in head), default=0)
        listed = [node for node in self.imports if isinstance(node, ast.ImportFrom) and not node.names[0].asname]
        repeats = any(_spelled(one) == _spelled(other) for one, other in pairwise(listed))
        self.has_one_name_a_line = repeats and all(len(node.names) == 1 for node in listed)

    def _is_foreign(self, origin: str) -> bool:
        return self.module.package.without_namespace(origin) not in self.module.package.paths

    def _row_after(self, statement: ast.AST) -> int:
        """The first row after its logical line."""
        row = end_of(statement)[0]
        for node in self.body:
            is_continued = self.module.lines[row].endswith("\\") and "#" not in self.module.lines[row]
            if node.lineno > row + is_continued:
                break
            row = max(row, end_of(node)[0])
        return row + 1

    def key(self, spelled: str, is_from: bool) -> _Key:
        name, top = spelled.lstrip("."), spelled.partition(".")[0]
        if top in sys.stdlib_module_names and top != self.module.package.name:
            section = _FUTURE if top == "__future__" else _STANDARD
        else:
            section = _RELATIVE if not top else _OWN if self.module.index.package_named(name, self.module) else _FOREIGN
        return _Key(section, is_from, len(name) - len(spelled), name.lower())

    def _key_of(self, statement: ast.Import | ast.ImportFrom) -> _Key:
        return self.key(_spelled(statement), isinstance(statement, ast.ImportFrom))

    def import_from(self, origin: str) -> ast.ImportFrom | None:
        """A statement that can take more names."""
        plain = self.module.package.without_namespace
        for node in self.imports:
            if isinstance(node, ast.ImportFrom) and plain(self.module.absolute(node)) == plain(origin):
                is_simple = not any(alias.asname or alias.name == "*" for alias in node.names)
                if is_simple and node.lineno >= self.after_stars and "#" not in self.module.segment(node):
                    return node
        return None

    def row_for(self, key: _Key) -> int:
        """The row that a new import goes above."""
        if not self.imports:
            return max(self.floor or self._top_of(self.body[0]), self.after_stars)
        peers = [node for node in self.imports if self._key_of(node).section == key.section]
        if not peers:
            nearest = min(self.imports, key=lambda node: self._key_of(node).section < _OWN <= key.section)
            peers = self._run_with(nearest)
        earlier = list(takewhile(lambda node: self._key_of(node) <= key, peers))
        if earlier:
            return max(self._row_after(earlier[-1]), self.after_stars)
        has_heading = self._key_of(peers[0]).section == key.section and _HEADING.fullmatch(
            self.module.lines[peers[0].lineno - 1]
        )
        return max(peers[0].lineno if has_heading else self._top_of(peers[0]), self.after_stars)

    def _run_with(self, statement: ast.stmt) -> list[ast.Import | ast.ImportFrom]:
        """The imports that no other statement separates from it."""
        runs = (list(run) for _, run in groupby(self.body, lambda node: node in self.imports))
        return next(run for run in runs if statement in run)  # type: ignore[return-value]

    def _top_of(self, statement: ast.stmt) -> int:
        """Its first row, with the comments that belong to it and not to the file."""
        first = row = min(_first_row(node) for node in self.body if end_of(node)[0] >= _first_row(statement))
        floor = max((end_of(node)[0] for node in self.body if end_of(node)[0] < first), default=0)
        while row - 1 > floor and self.module.lines[row - 1].startswith("#"):
            row -= 1
        is_header = _FILE_HEADER.search("".join(self.module.lines[row:first])) or (
            row == 1 and statement in self.imports
        )
        return first if is_header else row

    def inserted(self, row: int, new: list[tuple[_Key, str]]) -> Edit:
        """With the blank lines that sorters and formatters put around it."""
        before = next((node for node in reversed(self.body) if end_of(node)[0] < row), None)
        after = next((node for node in self.body if node.lineno >= row), None)
        text = new[0][1] + "\n"
        for (above, _), (key, statement) in pairwise(new):
            text += self._gap(above, key) + statement + "\n"
        if before and end_of(before)[0] + 1 == row:
            is_import = isinstance(before, ast.Import | ast.ImportFrom)
            text = (self._gap(self._key_of(before), new[0][0]) if is_import else "\n") + text  # type: ignore[arg-type]
        if isinstance(after, ast.Import | ast.ImportFrom):
            wanted = "\n" if self.module.lines[row].startswith("#") else self._gap(new[-1][0], self._key_of(after))
        else:
            wanted = "" if before in self.imports else "\n\n" if isinstance(after, DEFINITIONS) else "\n"
        blank = len(list(takewhile(lambda line: not line.strip(), self.module.lines[row : row + 2])))
        return Edit(Position(row, 1), Position(row, 1), text + wanted[blank:])

    def _gap(self, one: _Key, other: _Key) -> str:
        """A blank line between two sections, unless the file has none between its own."""
        borders = [
            pair for pair in pairwise(self.imports) if self._key_of(pair[0]).section != self._key_of(pair[1]).section
        ]
        is_packed = borders and all(lower.lineno <= end_of(upper)[0] + 1 for upper, lower in borders)
        return "" if one.section == other.section or (is_packed and one.section != _FUTURE) else "\n"
