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

_TRAILING_COMMENT = re.compile(r"(?:\s*;)?(\s*#.*)?")
_CONTINUED = re.compile(r"[^#]*\\")


class Rewritten(NamedTuple):
    edits: list[Edit]  # the whole change, with its imports
    edits_of: dict[Position, tuple[Edit, ...]]  # each fix alone, with the imports that it needs
    refused: dict[Position, str]


def rewrite(source: Source, module: Module, plans: Sequence[Plan], settings: Settings) -> Rewritten:
    plans = sorted((plan for plan in plans if plan.fix), key=lambda plan: plan.start)
    style = style_of(module, settings)
    first_use = next((plan.start.row for plan in plans if plan.imports), 0)
    importing: dict[frozenset[Import], list[Edit]] = {frozenset(): []}
    own: dict[Position, list[Edit]] = {}
    refused: dict[Position, str] = {}
    rewritten = {row for plan in plans if plan.site for row in range(plan.start.row, end_of(plan.site.node)[0] + 1)}
    for plan in plans:
        try:
            if plan.imports not in importing:
                importing[plan.imports] = import_edits(source, module, plan.imports, first_use, style)
            if plan.comment_edit and plan.comment_edit.start.row in rewritten:
                raise UnfixableError("its line is being rewritten; run the fix again")
            own[plan.start] = [plan.comment_edit] if plan.comment_edit else _edits(plan, source, style)
        except UnfixableError as reason:
            refused[plan.start] = str(reason)
    done = [plan for plan in plans if plan.start in own]
    imports = frozenset(needed for plan in done for needed in plan.imports)
    added = importing[imports] if imports in importing else import_edits(source, module, imports, first_use, style)
    whole = sorted({*added, *(edit for edits in own.values() for edit in edits)})
    if whole and (problem := fault(source, module, whole, done)):
        return Rewritten([], {}, {**dict.fromkeys(own, f"the file is left alone: {problem}"), **refused})
    edits_of = {plan.start: (*importing[plan.imports], *own[plan.start]) for plan in done}
    return Rewritten(whole, edits_of, refused)


def _edits(plan: Plan, source: Source, style: Style) -> list[Edit]:
    assert plan.site
    site, module = plan.site, plan.site.module
    start, end, text = module.place(site.node).position, module.end(site.node), module.segment(site.node)
    before, after = module.lines[start.row][: start.column - 1], module.lines[end.row][end.column - 1 :]
    if _CONTINUED.fullmatch(module.lines[start.row - 1]) or _CONTINUED.fullmatch(after):
        raise UnfixableError("a backslash joins it to another statement")
    if trailing := _TRAILING_COMMENT.fullmatch(after):
        text, end, after = text + (trailing[1] or ""), end._replace(column=end.column + len(after)), ""
    around = site.parent or site.scope.site
    outer = _indent(module, around.node) if around else ""
    if around and (step := _indent(module, site.block[0]).removeprefix(outer)):
        style = style._replace(unit=step)
    if branch := _else_of(site, plan.guards, outer):
        comments = map(without_obsolete, re.findall("#.*", "\n".join(module.lines[branch.row : start.row])))
        new = f"\n{outer}".join([*filter(None, comments), replacement(plan, text, outer, style, keyword="elif")])
        return [with_line_ends(source, Edit(branch, end, new))]
    # In `if a: b; c` the whole block shares the line of its header.
    first = module.place(site.block[0]).position
    header = module.lines[first.row][: first.column - 1].rstrip()
    indent = outer + style.unit if header else _indent(module, site.block[0])
    new = replacement(plan, text, indent, style)
    above = module.lines[start.row - 1].removeprefix(indent)
    if not (before.strip() or after) and above.startswith("#") and not without_obsolete(above):
        start = Position(start.row - 1, len(indent) + 1)
    edits = [Edit(start, end, new)]
    if "\n" in new:  # so it needs lines of its own
        pairs = pairwise(site.block[max(site.position - 1, 0) : site.position + 2])
        gaps = [(module.end(one), module.place(other).position) for one, other in pairs]
        gaps += [(Position(first.row, len(header) + 1), first)] if header else []
        edits += [Edit(left, right, "\n" + indent) for left, right in gaps if left.row == right.row]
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


def _indent(module: Module, node: ast.AST) -> str:
    line = module.lines[start_of(node)[0]]
    return line.removesuffix(line.lstrip(" \t\f")).rpartition("\f")[2]
