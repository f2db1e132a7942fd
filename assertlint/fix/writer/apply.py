"""Turns plans into checked edits of one file."""

import ast
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from assertlint.findings import Edit, Position
from assertlint.fix.model import Guard, Import, Plan, UnfixableError
from assertlint.fix.verify.change import fault
from assertlint.fix.writer.comments import without_obsolete
from assertlint.fix.writer.imports import import_edits, with_line_ends
from assertlint.fix.writer.statement import replacement
from assertlint.fix.writer.style import Style, style_of
from assertlint.index.module import Module
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, end_of, start_of
from assertlint.settings.model import Settings
from assertlint.settings.template import CONDITION
from assertlint.sources.source import Source

_TRAILING_COMMENT = re.compile(r"(?:[ \t\f]*;)?([ \t\f]*#.*)")


class Rewritten(NamedTuple):
    edits: list[Edit]  # the whole change, with its imports
    edits_of: dict[Position, tuple[Edit, ...]]  # each fix alone, with the imports that it needs
    refused: dict[Position, str]
    imported: frozenset[str]  # modules


def rewrite(source: Source, module: Module, plans: Sequence[Plan], settings: Settings) -> Rewritten:
    plans = sorted((plan for plan in plans if plan.fix), key=lambda plan: plan.start)
    style = style_of(module, settings)
    first_use = next((plan.start.row for plan in plans if plan.imports), 0)
    importing: dict[frozenset[Import], list[Edit]] = {frozenset(): []}
    own: dict[Position, list[Edit]] = {}
    refused: dict[Position, str] = {}
    changed_rows: set[int] = set()
    for plan in sorted(plans, key=lambda plan: not plan.site):
        try:
            if plan.imports not in importing:
                importing[plan.imports] = import_edits(source, module, plan.imports, first_use, style)
            if plan.comment_edit and plan.comment_edit.start.row in changed_rows:
                raise UnfixableError("its line is being rewritten; run the fix again")
            edits = [plan.comment_edit] if plan.comment_edit else _edits(plan, source, style)
            changed_rows.update(row for edit in edits if plan.site for row in range(edit.start.row, edit.end.row + 1))
            own[plan.start] = edits
        except UnfixableError as reason:
            refused[plan.start] = str(reason)
    done = [plan for plan in plans if plan.start in own]
    imports = frozenset(needed for plan in done for needed in plan.imports)
    added = importing[imports] if imports in importing else import_edits(source, module, imports, first_use, style)
    whole = sorted({*added, *(edit for edits in own.values() for edit in edits)})
    if whole and (problem := fault(source, module, whole, done)):
        return Rewritten([], {}, {**dict.fromkeys(own, f"the file is left alone: {problem}"), **refused}, frozenset())
    edits_of = {plan.start: (*importing[plan.imports], *own[plan.start]) for plan in done}
    return Rewritten(whole, edits_of, refused, frozenset(needed.module for needed in imports))


def _edits(plan: Plan, source: Source, style: Style) -> list[Edit]:
    assert plan.site
    site, module = plan.site, plan.site.module
    line = _logical_line(site)
    start, end, text = _start(module, site.node), module.end(site.node), module.segment(site.node)
    if line[-1] is site.node and (trailing := _TRAILING_COMMENT.match(module.lines[end.row], end.column - 1)):
        text, end = text + trailing[1], Position(end.row, trailing.end() + 1)
    header_end = _header_end(module, line[0])
    around = site.parent or site.scope.site
    outer = _indent(module, around.node) if around else ""
    indent = outer + style.unit if header_end else _indent(module, line[0])
    if around and indent.startswith(outer) and indent != outer:
        style = style._replace(unit=indent.removeprefix(outer))
    if branch := _else_of(site, plan.guards, outer):
        comments = map(without_obsolete, re.findall("#.*", "\n".join(module.lines[branch.row : start.row])))
        new = f"\n{outer}".join([*filter(None, comments), replacement(plan, text, outer, style, keyword="elif")])
        return [with_line_ends(source, Edit(branch, end, new))]
    new = replacement(plan, text, indent, style, is_alone=sum(isinstance(node, ast.Assert) for node in line) <= 1)
    above = module.lines[start.row - 1].removeprefix(indent)
    if line == [site.node] and above.startswith("#") and not without_obsolete(above):
        start = Position(start.row - 1, len(indent) + 1)
    edits = [Edit(start, end, new)]
    if "\n" in new:  # so it needs lines of its own
        neighbours = line[max(line.index(site.node) - 1, 0) : line.index(site.node) + 2]
        gaps = [(module.end(one), _start(module, other)) for one, other in pairwise(neighbours)]
        gaps += [(header_end, _start(module, line[0]))] if header_end else []
        edits += [Edit(first, last, "\n" + indent) for first, last in gaps]
    return [with_line_ends(source, edit) for edit in edits]


def _else_of(site: Site[ast.stmt], guards: Sequence[Guard], outer: str) -> Position | None:
    """Where the `else` is, if the statement is alone under that of an `if`, and becomes an `if` itself."""
    branch, guard = site.parent and site.parent.node, guards[0]
    if not isinstance(branch, ast.If) or branch.orelse != [site.node]:
        return None
    if len(guards) > 1 or guard.helper or CONDITION in guard.failure.code or always_fails(guard.condition):
        return None
    rows = range(end_of(branch.body[-1])[0] + 1, site.node.lineno + 1)
    found = (row for row in rows if re.match(rf"{outer}else\s*:", site.module.lines[row]))
    return next((Position(row, len(outer) + 1) for row in found), None)


def _logical_line(site: Site[ast.stmt]) -> list[ast.stmt]:
    """The statements that semicolons join to this one."""
    block, first, last = site.block, site.position, site.position
    while first > 0 and _are_joined(site.module, block[first - 1], block[first]):
        first -= 1
    while last + 1 < len(block) and _are_joined(site.module, block[last], block[last + 1]):
        last += 1
    return block[first : last + 1]


def _are_joined(module: Module, one: ast.stmt, other: ast.stmt) -> bool:
    if one.end_lineno == other.lineno:
        return True
    row, column = module.end(one)
    between = [module.lines[row][column - 1 :], *module.lines[row + 1 : other.lineno]]
    return all(line.endswith("\\") and "#" not in line for line in between)


def _header_end(module: Module, first: ast.stmt) -> Position | None:
    """Just after the colon, if the statement is on the logical line of its `if`, `def` and so on."""
    row, column = _start(module, first)
    before = module.lines[row][: column - 1].rstrip()
    if not before and (found := re.fullmatch(r"([^#]*:)\s*\\", module.lines[row - 1])):
        row, before = row - 1, found[1]
    return Position(row, len(before) + 1) if before else None


def _indent(module: Module, node: ast.AST) -> str:
    line = module.lines[start_of(node)[0]]
    return line.removesuffix(line.lstrip(" \t\f")).rpartition("\f")[2]


def _start(module: Module, node: ast.AST) -> Position:
    return module.place(node).position
