"""What a reader who has nothing else needs to judge an assert. It holds facts, and nothing of our verdict."""

import ast
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Judgement
from assertlint.paths.read import read_bytes
from assertlint.program.calls.callers import callers
from assertlint.program.model.scope import Scope
from assertlint.program.model.site import Site, asserts
from assertlint.report.context import Context
from assertlint.report.frame import clipped
from assertlint.report.terminal import printable
from assertlint.sources.read import decode
from assertlint.summary.steps import start_of

# The evidence that is traced, and that the code around the assert does not show.
FACTS = (
    "outside-data",
    "exported-parameter",
    "public-parameter",
    "internal-parameter",
    "plugin-result",
    "callback",
    "private-state",
    "checked-on-the-way",
)
_ABOVE, _BELOW = 28, 5  # rows around the assert
_MOST_ROWS = 6  # of an assert, a header or a call
_MOST_FACTS, _MOST_CALLS = 5, 3
_ROOM_FOR_NEIGHBOURS, _ROOM = 900, 2100  # characters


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
        self._show(judgement.path, [*around, *self._neighbours(scope, first, last), *marked], marked)
        self._facts(judgement)
        if scope.kind == "function":
            self._calls(scope)
        return Excerpt("\n".join(self._lines), frozenset(self._rows))

    def _neighbours(self, scope: Scope, first: int, last: int) -> list[int]:
        """The nearest rows that there is room for, which lie mostly above."""
        lines = self._context.lines(scope.module.path)
        top, bottom = (scope.row, scope.last_row) if scope.parent else (1, len(lines))
        rows = [*range(max(first - _ABOVE, top), first), *range(last + 1, min(last + _BELOW, bottom) + 1)]
        rows.sort(key=lambda row: max((first - row) / _ABOVE, (row - last) / _BELOW))
        sizes = accumulate(len(clipped("".join(lines[row - 1 : row]))) for row in rows)
        return [row for row, size in zip(rows, sizes, strict=True) if size <= _ROOM_FOR_NEIGHBOURS]

    def _facts(self, judgement: Judgement) -> None:
        facts = list(dict.fromkeys((each.sentence, each.place) for each in judgement.evidence if each.name in FACTS))
        if facts:
            self._say("Traced by static analysis, which may miss things:")
        for sentence, (path, row, _) in facts[:_MOST_FACTS]:
            is_elsewhere = path != judgement.path
            self._say(f"- {sentence[:300]}" + f" ({self._context.display(path)})" * is_elsewhere)
            if (path, row) not in self._rows:
                self._show(path, [row])

    def _calls(self, function: Scope) -> None:
        try:
            calls, is_complete, _ = callers(function)
        except RecursionError:
            return
        count = f"{len(calls)}" if is_complete else f"{len(calls)} found, and there may be more"
        self._say(f"Calls of `{function.qualname}` in the package: {count}.")
        # One call from each function shows more than several from one.
        unlike = {call.scope: call for call in reversed(calls) if call.scope is not function}
        for number, call in enumerate([call for call in calls if unlike.get(call.scope) is call][:_MOST_CALLS]):
            first, last = call.node.lineno, call.node.end_lineno or 0
            rows = range(max(first - 3, call.scope.row, 1), min(last + 1, first + _MOST_ROWS))
            if number and sum(map(len, self._lines)) > _ROOM - 300:
                break
            self._say(f"- {'From' if call.certain else 'Perhaps from'} {self._name(call.scope, first)}:")
            self._show(call.scope.module.path, [*[call.scope.row] * bool(call.scope.parent), *rows])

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


def _header(scope: Scope) -> list[int]:
    """The rows of its decorators and signature, and the first of its docstring."""
    if not scope.parent:
        return []
    first = getattr(scope.node, "body", [])[0]
    rows = [each.lineno for each in scope.decorator_list]
    if scope.kind == "function":
        rows += range(scope.row, min(first.lineno, scope.row + _MOST_ROWS))
    match first:
        case ast.Expr(value=ast.Constant(value=str(docstring))):
            rows.append(first.lineno + docstring.startswith("\n"))
    return [scope.row, *rows]
