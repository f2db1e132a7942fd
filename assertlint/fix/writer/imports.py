"""Adds imports to a file, each among those of its kind in the usual order. The rest is left to the user's sorter."""

import ast
import re
import sys
import textwrap
from bisect import insort
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.model import Import, UnfixableError
from assertlint.fix.writer.layout import reformatted
from assertlint.fix.writer.spelling import spelling
from assertlint.fix.writer.style import Style
from assertlint.index.module import Module
from assertlint.index.syntax import DEFINITIONS, end_of
from assertlint.sources.source import Source

_STANDARD, _FOREIGN, _OWN, _RELATIVE = range(4)
_ISORT_WIDTH = 79
_GRID = re.compile(r"\(\n +\w+, \w")
# What prepares the imports below it. A star import could replace a name of ours.
_STAYS_ABOVE = re.compile(r"from\s+__future__|import\s*\*|sys\.path\b|addsitedir|monkey|patch_all")
_FILE_HEADER = re.compile(r"(?i)#!|coding[:=]|copyright|licen[sc]e|SPDX|///|(?:ruff|flake8|mypy|pyright|cython):")


class _Key(NamedTuple):
    """Sorts import statements as isort and ruff do by default."""

    section: int
    is_from: bool
    nearness: int  # fewer dots come later
    name: str


def import_line(module: Module, needed: Import) -> str:
    """An import without a name is of the module itself."""
    is_aliased = needed.bound not in (needed.name or needed.module, needed.name or needed.module.partition(".")[0])
    start = f"from {spelling(module, needed.module)} import {needed.name}" if needed.name else f"import {needed.module}"
    return f"{start} as {needed.bound}" if is_aliased else start


def import_edits(source: Source, module: Module, imports: Iterable[Import], first_use: int, style: Style) -> list[Edit]:
    """`first_use` is the row of the first statement that needs one of them."""
    floor, existing = _head(module, first_use)
    # Sorters give an alias a statement of its own.
    plain = [node for node in existing if isinstance(node, ast.ImportFrom) and " as " not in module.segment(node)]
    open_to_more = {_origin(node): node for node in plain if "#" not in module.segment(node)}
    has_one_name_a_line = len(open_to_more) < len(plain) and all(len(node.names) == 1 for node in plain)
    written = "\n".join(map(module.segment, open_to_more.values()))
    # An author who imports from one module on several lines gets one more.
    for origin, count in Counter(map(_origin, plain)).items():
        if count > 1:
            open_to_more.pop(origin, None)
    edits, new = [], []
    for origin, group in groupby(sorted(imports), lambda needed: needed.module):
        spelled, names = spelling(module, origin), []
        for needed in group:
            if needed.name == needed.bound and not has_one_name_a_line:
                names.append(needed.name)
            else:
                new.append((_key(module, spelled, is_from=bool(needed.name)), import_line(module, needed)))
        if names and (node := open_to_more.get(spelled) or open_to_more.get(origin)):
            comma = "," if re.search(r",\s*\)$", module.segment(node)) else ""
            text = _statement(
                _origin(node), _merged([alias.name for alias in node.names], names), written, style, comma
            )
            edits.append(Edit(module.place(node).position, module.end(node), text))
        elif names:
            new.append((_key(module, spelled, is_from=True), _statement(spelled, _merged([], names), written, style)))
    placed = sorted((_row_for(module, key, floor, existing), key, text) for key, text in new)
    for row, lines in groupby(placed, lambda line: line[0]):
        edits.append(_inserted(module, row, [(key.section, text) for _, key, text in lines], existing))
    return [with_line_ends(source, edit) for edit in edits]


def with_line_ends(source: Source, edit: Edit) -> Edit:
    """New lines end as the edited one does, or as the one before it where the file ends without."""
    nearby = source.lines[max(edit.start.row - 2, 0) : edit.start.row]
    ends = [line[len(line.rstrip("\r\n")) :] for line in reversed(nearby)]
    return edit._replace(content=edit.content.replace("\n", next(filter(None, ends), "\n")))


def _head(module: Module, first_use: int) -> tuple[int, dict[ast.stmt, _Key]]:
    """The first row that a new import may take, and the imports from there to the first definition."""
    body: list[ast.stmt] = getattr(module.top.node, "body", [])
    floor = _above_comments(module, min(node.lineno for node in [body[0], *getattr(body[0], "decorator_list", ())]))
    for node in takewhile(lambda node: end_of(node)[0] <= first_use, body):
        is_docstring = node is body[0] and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or (not isinstance(node, DEFINITIONS) and _STAYS_ABOVE.search(module.segment(node))):
            floor = end_of(node)[0] + 1
    if floor > first_use:
        raise UnfixableError("it shares a line with a statement that must come before any import")
    existing: dict[ast.stmt, _Key] = {}
    below = (node for node in body if node.lineno >= floor)
    for node in takewhile(lambda node: end_of(node)[0] < first_use and not isinstance(node, DEFINITIONS), below):
        if isinstance(node, ast.Import | ast.ImportFrom):
            existing[node] = _key(module, _origin(node), is_from=isinstance(node, ast.ImportFrom))
    return floor, existing


def _origin(node: ast.Import | ast.ImportFrom) -> str:
    return node.names[0].name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")


def _key(module: Module, spelled: str, *, is_from: bool) -> _Key:
    name, top = spelled.lstrip("."), spelled.partition(".")[0]
    if top in sys.stdlib_module_names and top != module.package.name:
        section = _STANDARD
    else:
        section = _RELATIVE if not top else _OWN if module.index.package_named(name, module) else _FOREIGN
    return _Key(section, is_from, len(name) - len(spelled), name.lower())


def _merged(old: list[str], new: list[str]) -> list[str]:
    """Constants come first, then classes, then the rest. The author's names keep their order, whatever it is."""

    def rank(name: str) -> tuple[bool, bool, str]:
        return not name.isupper(), not name[0].isupper(), name.lower()

    names = list(old)
    for name in new:
        insort(names, name, key=rank)
    return names


def _statement(spelled: str, names: list[str], written: str, style: Style, comma: str = "") -> str:
    """`written` has the file's own imports."""
    if _GRID.search(written):  # several names in a wrapped row, as isort writes them and Black does not
        width, joined = max(_ISORT_WIDTH, *map(len, written.split("\n"))), ", ".join(names)
        rows = textwrap.indent(textwrap.fill(joined, width - 4), "    ")
        line = f"from {spelled} import {joined}"
        return line if len(line) <= width else f"from {spelled} import (\n{rows}\n)"
    listed = f"(\n{', '.join(names)},\n)" if comma else ", ".join(names)
    return reformatted(f"from {spelled} import {listed}", "", style)


def _row_for(module: Module, key: _Key, floor: int, existing: dict[ast.stmt, _Key]) -> int:
    """The row that a new import goes above."""
    peers = [node for node, other in existing.items() if other.section == key.section]
    among = [node for node in peers if existing[node].is_from == key.is_from] or peers or list(existing)
    if earlier := list(takewhile(lambda node: existing[node] <= key, among)):
        return end_of(earlier[-1])[0] + 1
    return _above_comments(module, among[0].lineno) if among else floor


def _above_comments(module: Module, row: int) -> int:
    """The first row of the comments that belong to the statement at a row, and not to the file."""
    top = row
    while module.lines[top - 1].startswith("#"):
        top -= 1
    is_header = _FILE_HEADER.search("".join(module.lines[top:row])) or (top == 1 and "import " in module.lines[row])
    return row if is_header else top


def _inserted(module: Module, row: int, new: list[tuple[int, str]], existing: dict[ast.stmt, _Key]) -> Edit:
    """`new` has sections and statements. They get the blank lines that sorters and formatters ask for."""
    above = next((key.section for node, key in existing.items() if end_of(node)[0] == row - 1), None)
    following = next(node for node in getattr(module.top.node, "body", ()) if node.lineno >= row)
    text = ""
    for (section, line), (next_section, _) in pairwise([*new, new[-1]]):
        text += line + ("\n" if section == next_section else "\n\n")
    if module.lines[row - 1].strip() and not module.lines[row - 1].startswith("#"):
        if following in existing and following.lineno == row:
            return Edit(Position(row, 1), Position(row, 1), text)  # the author has no gap here
        text = text if above == new[0][0] else "\n" + text
    if following in existing:
        wanted = "\n" if existing[following].section != new[-1][0] or module.lines[row].startswith("#") else ""
    else:
        wanted = "" if above is not None else "\n\n" if isinstance(following, DEFINITIONS) else "\n"
    blank = len(list(takewhile(lambda line: not line.strip(), module.lines[row : row + 2])))
    return Edit(Position(row, 1), Position(row, 1), text + wanted[blank:])
