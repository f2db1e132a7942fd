"""What each name in a scope is given, and which of those values can reach a point."""

import ast
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple

from assertlint.facts.flow import Point, Step, end_of, index_at, own_nodes, start_of, steps
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import DEFINITIONS, dotted

How = Literal["whole", "part", "added"]

_FILLING_METHODS = frozenset({"append", "appendleft", "add", "extend", "update", "insert", "setdefault", "feed"})
_MOST_BINDINGS = 8


class Binding(NamedTuple):
    value: ast.expr | None  # None for an import, a definition or a caught error
    how: How  # the value itself, a part of it (unpacking, a loop), or something added to what was there
    step: Step
    point: Point  # from where on it holds
    reach: Point  # up to where it replaces earlier values


@per_scope
def bindings(scope: Scope) -> dict[str, list[Binding]]:
    """By dotted name, so `self.size` is there too."""
    found: dict[str, list[Binding]] = {}
    has_walrus = ":=" in scope.masked
    for step in steps(scope):
        node = step.node
        is_loop = isinstance(node, ast.For | ast.AsyncFor)
        for name, value, how in _bound(node):
            point = end_of(value) if value is not None and hasattr(node, "body") else end_of(node)
            point = step.point if isinstance(node, ast.ExceptHandler) else point
            found.setdefault(name, []).append(Binding(value, how, step, point, end_of(node) if is_loop else step.reach))
        for inner in own_nodes(node) if has_walrus else ():
            if isinstance(inner, ast.NamedExpr):
                found.setdefault(inner.target.id, []).append(
                    Binding(inner.value, "whole", step, end_of(inner), step.reach)
                )
        for name, subject in _captured(step):
            found.setdefault(name, []).append(Binding(subject, "part", step, step.point, step.reach))
    return found


def reaching(scope: Scope, name: str, point: Point) -> tuple[list[Binding], bool]:
    """The bindings that can reach a point, latest first, and whether the value at the scope's entry can too."""
    every = bindings(scope).get(name, [])
    before = bisect_left(every, (point[0], point[1] + 1), key=lambda binding: binding.point)
    found = []
    for binding in reversed(every[max(before - _MOST_BINDINGS, 0) : before]):
        found.append(binding)
        if binding.how != "added" and point < binding.reach:
            return found, False
    return found, not _both_branches_bind(found, point)


def _both_branches_bind(found: list[Binding], point: Point) -> bool:
    """Whether a whole `if` and `else` before the point replaces the value on each branch."""
    replacing = {binding.step.node for binding in found if binding.how != "added"}

    def replaces(block: list[ast.stmt]) -> bool:
        return any(node in replacing or isinstance(node, ast.Raise | ast.Return) for node in block)

    for binding in found:
        blocks = binding.step.blocks
        if blocks and isinstance(branch := blocks[0], ast.If) and end_of(branch) < point:
            while replaces(branch.body) and len(branch.orelse) == 1 and isinstance(branch.orelse[0], ast.If):
                branch = branch.orelse[0]
            if replaces(branch.body) and replaces(branch.orelse):
                return True
    return False


def _bound(node: ast.AST) -> Iterator[tuple[str, ast.expr | None, How]]:
    match node:
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                yield from _targets(target, value, "whole")
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            yield from _targets(target, value, "whole")
        case ast.AugAssign(target=target, value=value):
            yield from _targets(target, ast.copy_location(ast.UnaryOp(ast.UAdd(), value), value), "added")
        case ast.For(target=target, iter=value) | ast.AsyncFor(target=target, iter=value):
            yield from _loop_targets(target, value)
        case ast.With(items=items) | ast.AsyncWith(items=items):
            for item in items:
                yield from _targets(item.optional_vars, item.context_expr, "whole")
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target, attr=method), args=[*_, value])):
            if method in _FILLING_METHODS:
                yield from _targets(target, value, "added")
        case _:
            yield from ((name, None, "whole") for name in _defined(node))


def _defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name for alias in node.names]
    return [node.name] if isinstance(node, (*DEFINITIONS, ast.ExceptHandler)) and node.name else []


def comprehension_values(scope: Scope, node: ast.Name) -> list[ast.expr] | None:
    """What a name ranges over, if it is the variable of a comprehension or, with no values, of a lambda."""
    point = start_of(node)
    index = index_at(scope, point)
    key = comprehension_values, index
    if key not in scope.memo:
        statement = steps(scope)[index].node if index >= 0 else None
        text = "".join(scope.module.lines[start_of(statement)[0] : end_of(statement)[0] + 1]) if statement else ""
        may_have_any = "for" in text or "lambda" in text or isinstance(statement, ast.match_case)
        scope.memo[key] = list(_inner_variables(statement)) if statement and may_have_any else []
    inside = [
        value
        for name, value, owner in scope.memo[key]
        if name == node.id and start_of(owner) <= point < end_of(owner) and not _holds(value, point)
    ]
    return list(filter(None, inside)) if inside else None


def _holds(node: ast.AST | None, point: Point) -> bool:
    return node is not None and start_of(node) <= point < end_of(node)


def _inner_variables(statement: ast.AST) -> Iterator[tuple[str, ast.expr | None, ast.AST]]:
    for node in own_nodes(statement):
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            for loop in node.generators:
                yield from ((name, value, node) for name, value, _ in _loop_targets(loop.target, loop.iter))
        elif isinstance(node, ast.Lambda):
            yield from ((parameter.arg, None, node) for parameter in node.args.args)


def _loop_targets(target: ast.expr, iterable: ast.expr) -> Iterator[tuple[str, ast.expr | None, How]]:
    """Pairs the targets of `zip` and `enumerate` with their own sequences."""
    if isinstance(target, ast.Tuple) and isinstance(iterable, ast.Call) and iterable.args:
        zipped: dict[str, list[ast.expr | None]] = {"zip": [*iterable.args], "enumerate": [None, iterable.args[0]]}
        sequences = zipped.get(dotted(iterable.func), [])
        if len(sequences) == len(target.elts):
            for element, sequence in zip(target.elts, sequences, strict=True):
                yield from _targets(element, sequence, "part")
            return
    yield from _targets(target, iterable, "part")


def _targets(first: ast.expr | None, given: ast.expr | None, kind: How) -> Iterator[tuple[str, ast.expr | None, How]]:
    pending: list[tuple[ast.expr | None, ast.expr | None, How]] = [(first, given, kind)]
    for target, value, how in pending:
        if isinstance(target, ast.Tuple | ast.List):
            if how == "whole" and isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts):
                pending += [(element, part, how) for element, part in zip(target.elts, value.elts, strict=True)]
            else:
                pending += [(element, value, "part") for element in target.elts]
        elif isinstance(target, ast.Starred):
            pending.append((target.value, value, how))
        elif isinstance(target, ast.Subscript):
            pending.append((target.value, value, "added"))
        elif name := dotted(target):
            yield name, value, how


def _captured(step: Step) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(step.node, ast.match_case) and isinstance(match := step.ancestors[-1], ast.Match):
        for pattern in own_nodes(step.node):
            if isinstance(pattern, ast.MatchAs | ast.MatchStar) and pattern.name:
                yield pattern.name, match.subject
