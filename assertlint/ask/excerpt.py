"""What a reader who has nothing else needs to judge an assert. It holds facts, and nothing of our verdict."""

import ast
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Judgement
from assertlint.paths.read import read_bytes
from assertlint.program.calls import callers, uses
from assertlint.program.model import Scope, Site, asserts
from assertlint.report.context import Context
from assertlint.report.frame import clipped
from assertlint.report.terminal import printable
from assertlint.sources.read import decode
from assertlint.summary.steps import Step, end_of, start_of
from assertlint.summary.syntax import dotted, walk

_PARAMETERS = "exported-parameter", "public-parameter", "internal-parameter"
# The evidence that is traced, and that the code around the assert does not show.
FACTS = (
    "outside-data",
    *_PARAMETERS,
    "plugin-result",
    "callback",
    "private-state",
    "checked-on-the-way",
    "checked-already",
)
_ABOVE, _BELOW = 28, 5  # rows around the assert
_MOST_ROWS = 6  # of an assert, a header or a call
_MOST_FACTS, _MOST_CALLS, _MOST_STORES = 5, 3, 3
_FURTHEST = 1000  # rows to search for a name
_ROOM_FOR_NEIGHBOURS, _ROOM = 800, 2100  # characters


class Excerpt(NamedTuple):
    text: str  # each line of code is behind a gutter, so that none can pass for a part of the prompt
    rows: frozenset[tuple[str, int]]  # of the user's files, that it shows


def excerpts(judgements: Iterable[Judgement], workspace: Workspace, context: Context) -> dict[Judgement, Excerpt]:
    found = {}
    for path, of_file in groupby(sorted(judgements, key=lambda each: each.place), key=lambda each: each.path):
        workspace.make_room_for(path)
        data = read_bytes(path, sys.maxsize)
        sites = {site.place: site for site in asserts(workspace.tracked(path).module_of(decode(path, data), data))}
        for judgement in of_file:
            if judgement.place not in sites:
                raise FileError(path, "has changed since the review began")
            found[judgement] = _Writer(context).excerpt(judgement, sites[judgement.place])
    return found


class _Writer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lines: list[str] = []
        self._rows: set[tuple[str, int]] = set()

    def excerpt(self, judgement: Judgement, site: Site[ast.Assert]) -> Excerpt:
        scope, first, last = site.scope, judgement.start.row, judgement.end.row
        self._say(f"In {self._name(scope, first)}:")
        around = [row for each in scope.outwards() for row in _header(each)]
        around += [start_of(block)[0] for block in site.blocks[-_MOST_ROWS:]]
        marked = range(first, min(last + 1, first + 2 * _MOST_ROWS))
        near = self._neighbours(scope, first, last)
        around += self._earlier(scope, site.node.test, min([first, *near]), 4) + self._stores(scope, site.node.test)
        self._show(judgement.path, [*around, *near, *marked], marked)
        self._facts(judgement)
        # A value that was stored or passed on is told by the calls of the function that first got it.
        places = [each.place for each in judgement.evidence if each.name in _PARAMETERS][:1]
        entries = [scope.module.program.module_at(path).scope_at(row) for path, row, _ in places]
        functions = [each for each in dict.fromkeys([scope, *entries]) if each.kind == "function"]
        for function in functions:
            self._calls(function, _MOST_CALLS + 1 - len(functions))
        return Excerpt("\n".join(self._lines), frozenset(self._rows))

    def _neighbours(self, scope: Scope, first: int, last: int) -> list[int]:
        """The nearest rows that there is room for, which lie mostly above."""
        lines = self._context.lines(scope.module.path)
        top, bottom = _first_of_code(scope), scope.last_row if scope.parent else len(lines)
        rows = [*range(max(first - _ABOVE, top), first), *range(last + 1, min(last + _BELOW, bottom) + 1)]
        rows.sort(key=lambda row: max((first - row) / _ABOVE, (row - last) / _BELOW))
        sizes = accumulate(len(clipped("".join(lines[row - 1 : row]))) for row in rows)
        return [row for row, size in zip(rows, sizes, strict=True) if size <= _ROOM_FOR_NEIGHBOURS]

    def _earlier(self, scope: Scope, node: ast.AST, row: int, most: int) -> list[int]:
        """The nearest rows above that name what the node reads, and so may set or check it."""
        parts = walk(node)
        called = {part.func for part in parts if isinstance(part, ast.Call)}
        names = {dotted(part) for part in parts if isinstance(part, ast.Name | ast.Attribute) and part not in called}
        names -= {"", "self", "cls"}
        rows = range(row - 1, max(_first_of_code(scope), row - _FURTHEST) - 1, -1)
        return self._holding(scope, rf"(?<![\w.])({'|'.join(map(re.escape, names))})\b", rows)[:most] if names else []

    def _stores(self, scope: Scope, node: ast.expr) -> list[int]:
        """Where its class sets the fields that the node reads, each with the row of its method."""
        fields = {part.attr for part in walk(node) if isinstance(part, ast.Attribute) and dotted(part.value) == "self"}
        if not (fields and scope.owner):
            return []
        rows = range(scope.owner.row, min(scope.owner.last_row + 1, scope.owner.row + _FURTHEST))
        found = self._holding(scope, rf"^\s*[\w.]+\.({'|'.join(fields)})\s*(:[^=]*)?=(?!=)", rows)[:_MOST_STORES]
        return [*found, *(scope.module.scope_at(row).row for row in found)]

    def _holding(self, scope: Scope, pattern: str, rows: range) -> list[int]:
        lines, search = self._context.lines(scope.module.path), re.compile(pattern).search
        return [row for row in rows if row <= len(lines) and search(lines[row - 1])]

    def _facts(self, judgement: Judgement) -> None:
        facts = list(dict.fromkeys((each.sentence, each.place) for each in judgement.evidence if each.name in FACTS))
        if facts:
            self._say("Traced by static analysis, which may miss things:")
        for sentence, (path, row, _) in facts[:_MOST_FACTS]:
            is_elsewhere = path != judgement.path
            self._say(f"- {sentence[:300]}" + f" ({self._context.display(path)})" * is_elsewhere)
            if (path, row) not in self._rows:
                self._show(path, [row])

    def _calls(self, function: Scope, most: int) -> None:
        try:
            found = callers(function)
        except RecursionError:
            return
        count = f"{len(found.calls)}" + " found, and there may be more" * (not found.are_all)
        self._say(f"Calls of `{function.qualname}` in the package: {count}.")
        by_caller: dict[tuple[str, Scope], list[tuple[ast.AST, Step]]] = defaultdict(list)
        for call in found.calls:
            by_caller["From" if call.certain else "Perhaps from", call.scope].append((call.node, call.step))
        if found.complete and not (found.calls or found.are_all):
            for mention, certain in (use for reading in uses(function) for use in reading.uses):
                words = "Named in" if certain else "Perhaps named in"
                by_caller[words, mention.scope].append((mention.node, mention.step))
        for number, (words, scope) in enumerate([each for each in by_caller if each[1] is not function][:most]):
            if number and sum(map(len, self._lines)) > _ROOM - 300:
                break
            (node, step), *others = by_caller[words, scope]
            first = start_of(node)[0]
            top = min(max(first - 2, _first_of_code(scope)), first)
            rows = [*self._earlier(scope, node, top, 2), *range(top, first), *_rows_of(node)]
            rows += [start_of(block)[0] for block in step.blocks[-2:]]
            rows += [row for other, _ in others[: most - 1] for row in _rows_of(other)]
            self._say(f"- {words} {self._name(scope, first)}:")
            self._show(scope.module.path, [*[scope.row] * bool(scope.parent), *rows])

    def _name(self, scope: Scope, row: int) -> str:
        cell = self._context.cell_and_row(scope.module.path, row)[0]
        file = self._context.display(scope.module.path) + f", cell {cell}" * bool(cell)
        return f"`{scope.qualname}` of {file}" if scope.parent else f"the top level of {file}"

    def _say(self, line: str) -> None:
        self._lines.append(printable(line))

    def _show(self, path: str, rows: Iterable[int], marked: Sequence[int] = ()) -> None:
        """The numbers show where rows are left out."""
        lines = self._context.lines(path)
        shown = [row for row in sorted(set(rows)) if 0 < row <= len(lines) and lines[row - 1].strip()]
        texts = textwrap.dedent("\n".join(clipped(lines[row - 1]) for row in shown)).split("\n")
        for row, text in zip(shown, texts, strict=False):
            self._lines.append(f"{self._context.cell_and_row(path, row)[1]}{'>' if row in marked else '|'} {text}")
            self._rows.add((path, row))


def _rows_of(node: ast.AST) -> range:
    return range(start_of(node)[0], end_of(node)[0] + 1)[:_MOST_ROWS]


def _header(scope: Scope) -> list[int]:
    """The rows of its decorators and signature, and the first of its docstring."""
    if not scope.parent:
        return []
    first = getattr(scope.node, "body", [])[0]
    rows = [each.lineno for each in scope.decorator_list]
    if scope.kind == "function":
        rows += range(scope.row, min(first.lineno, scope.row + _MOST_ROWS))
    if docstring := _docstring(first):
        rows.append(first.lineno + docstring.startswith("\n"))
    return [scope.row, *rows]


def _first_of_code(scope: Scope) -> int:
    """The row after its header and docstring."""
    if scope.kind != "function":
        return max(scope.row, 1)
    first = getattr(scope.node, "body", [])[0]
    return end_of(first)[0] + 1 if _docstring(first) else start_of(first)[0]


def _docstring(first: ast.stmt) -> str:
    text = first.value.value if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant) else ""
    return text if isinstance(text, str) else ""
