"""Who calls a function, with what, and which function a call means."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.facts.flow import index_at, own_nodes, steps
from assertlint.facts.hierarchy import enclosing_class, lineage, member
from assertlint.facts.references import CONSTRUCTORS, Reference, references
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import dotted, last_name


class Call(NamedTuple):
    scope: Scope
    node: ast.Call
    statement: ast.AST
    ancestors: tuple[ast.AST, ...]  # of the statement, from the scope's own node down
    certain: bool  # False for a method called on an object of unknown class


@per_scope
def calling_scopes(function: Scope) -> list[Scope]:
    """The scopes that call a function or otherwise name it, from text alone."""
    return list(dict.fromkeys(reference.scope for reference in references(function)))


def callers(function: Scope) -> list[Call]:
    return [call for reference in references(function) for call in calls_at(reference)]


def calls_at(reference: Reference) -> Iterator[Call]:
    """Parses the referring scope, and gives the calls of that name that end on that row."""
    scope = reference.scope
    if not reference.called:
        return
    row = scope.module.row_at(reference.offset)
    last = index_at(scope, (row + 1, -1))
    for step in steps(scope)[max(index_at(scope, (row, -1)), 0) : last + 1]:
        if getattr(step.node, "end_lineno", row) < row:
            continue
        for node in own_nodes(step.node):
            if isinstance(node, ast.Call) and node.func.end_lineno == row and last_name(node.func) == reference.name:
                yield Call(scope, node, step.node, step.ancestors, reference.certain)


def callee(scope: Scope, call: ast.Call) -> Scope | None:
    """The package's function or class that a call surely means."""
    func, cls = call.func, enclosing_class(scope)
    if cls and isinstance(func, ast.Attribute):
        if dotted(func.value) in ("self", "cls"):
            return member(cls, func.attr)
        if isinstance(func.value, ast.Call) and dotted(func.value.func) == "super":
            return next((base.members[func.attr] for base in lineage(cls)[1:] if func.attr in base.members), None)
    name = dotted(func)
    for outer in scope.outwards():
        if outer.kind == "function" and name in outer.members:
            return outer.members[name]
    return scope.module.package.lookup_in(scope.module, name.split(".")) if name else None


@per_scope
def receiver_name(function: Scope) -> str | None:
    """What a method calls its instance or class."""
    node = function.function
    if not node or not function.owner or "staticmethod" in function.decorators:
        return None
    return next((parameter.arg for parameter in (*node.args.posonlyargs, *node.args.args)), None)


@per_scope
def parameters(function: Scope) -> dict[str, ast.arg]:
    """Without a method's receiver."""
    if not (node := function.function):
        return {}
    args = node.args
    listed = (*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg)
    return {parameter.arg: parameter for parameter in listed if parameter and parameter.arg != receiver_name(function)}


def default_of(function: Scope, name: str) -> ast.expr | None:
    if not (node := function.function):
        return None
    args = node.args
    positional = zip(reversed([*args.posonlyargs, *args.args]), reversed(args.defaults), strict=False)
    pairs = [*positional, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    return next((default for parameter, default in pairs if parameter.arg == name), None)


def arguments_for(function: Scope, call: ast.Call, name: str) -> list[ast.expr]:
    """The arguments of a call that may land in one parameter. There are none when its default applies."""
    if not (node := function.function):
        return []
    positional = [arg.arg for arg in (*node.args.posonlyargs, *node.args.args) if arg.arg in parameters(function)]
    given = call.args[1:] if _passes_receiver(function, call) else call.args
    if node.args.vararg and name == node.args.vararg.arg:
        return given[len(positional) :] or [value for value in given if isinstance(value, ast.Starred)]
    if node.args.kwarg and name == node.args.kwarg.arg:
        return [keyword.value for keyword in call.keywords if keyword.arg not in parameters(function)]
    if named := [keyword.value for keyword in call.keywords if keyword.arg == name]:
        return named
    for parameter, value in zip(positional, given, strict=False):
        if isinstance(value, ast.Starred) and name in positional:
            return [value]
        if parameter == name:
            return [value]
    return [keyword.value for keyword in call.keywords if keyword.arg is None]


def _passes_receiver(function: Scope, call: ast.Call) -> bool:
    """As in `Base.method(self, value)`."""
    if not call.args or not receiver_name(function) or not isinstance(call.func, ast.Attribute):
        return False
    if function.name in CONSTRUCTORS and call.func.attr != function.name:
        return False
    return dotted(call.args[0]) in ("self", "cls") and (
        function.name == "__new__" or last_name(call.func.value).lstrip("_")[:1].isupper()
    )
