"""What the `try` and `with` statements of one function do with an error of a new class.

A class is given by its lineage: its own last name and those of its bases.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.index.index import cached
from assertlint.index.names import home_of, lineage_of, lookup, method, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, own_nodes, root_name, walk

Lineage = frozenset[str]

ASSERTION = frozenset({"AssertionError", "Exception", "BaseException"})
_UNKNOWN = "?"  # stands for the classes in a parameter or an attribute
_MOST_NODES = 100
_ENDS_THE_PROGRAM = re.compile(r"_?(?:exit|abort|die|fail|fatal)")
_STATUS = re.compile(r"(?i)status|exit|code|^rc$|^ret")


class Outcome(NamedTuple):
    obstacle: Evidence | None
    leaving: Lineage | None  # what goes on in place of the AssertionError; None if nothing further up could tell


def around(site: Site[ast.AST], new: Lineage) -> Outcome:
    """For an error that is raised in a statement."""
    outcome = Outcome(None, new)
    for inner in site.outwards():
        if inner.parent and outcome.leaving and inner.block is getattr(inner.parent.node, "body", None):
            outcome = _at_block(inner.parent, outcome.leaving)
    return outcome


@cached
def _at_block(site: Site[ast.AST], new: Lineage) -> Outcome:
    if isinstance(site.node, ast.With | ast.AsyncWith):
        found = (_entering(site.scope, item.context_expr, new) for item in site.node.items)
        obstacle = next(filter(None, found), None)
        return Outcome(obstacle, None if obstacle else new)
    handlers = getattr(site.node, "handlers", [])
    before, after = (_first_catching(site.scope, handlers, lineage) for lineage in (ASSERTION, new))
    if before and before is after:
        if _UNKNOWN in _caught(site.scope, before) and not _fails(before.body):
            return _stopped(site.scope, before, "may swallow the new error and carry on")
        if obstacle := _class_test(site.scope, before.body, new):
            return Outcome(obstacle, None)
        return Outcome(None, new if _raises_again(before) else None)
    if before and (not after or "AssertionError" in _caught(site.scope, before) - new):
        return _stopped(site.scope, before, "would stop catching the error")
    if not after:
        return Outcome(None, new)
    if not _fails(after.body):
        return _stopped(site.scope, after, "would swallow the new error and carry on")
    raised = getattr(after.body[-1], "exc", None)
    translated = lineage_of(site.scope, raised.func if isinstance(raised, ast.Call) else raised)
    if before or not (_raises_again(after) or "Exception" in translated):
        return Outcome(None, None)
    return Outcome(None, new if _raises_again(after) else translated)


def _stopped(scope: Scope, node: ast.AST, clause: str) -> Outcome:
    place = scope.module.place(node)
    return Outcome(Evidence("handler", f"the handler in {place.brief} {clause}", place), None)


def _first_catching(scope: Scope, handlers: list[ast.ExceptHandler], lineage: Lineage) -> ast.ExceptHandler | None:
    return next((handler for handler in handlers if not _caught(scope, handler).isdisjoint({*lineage, _UNKNOWN})), None)


def _caught(scope: Scope, handler: ast.ExceptHandler) -> frozenset[str]:
    return _classes(scope, handler.type) if handler.type else frozenset({"BaseException"})


@cached
def _classes(start: Scope, expression: ast.expr) -> frozenset[str]:
    """Through tuples and variables."""
    names = set()
    pending = [(start, expression)]
    for scope, node in pending:
        name = last_name(node)
        if isinstance(node, ast.Tuple | ast.List | ast.BinOp | ast.Starred):
            pending += [(scope, child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        elif len(pending) < _MOST_NODES and (values := list(_values(scope, node))):
            pending += values
        elif qualified(scope, node) or (name[:1].isupper() and not name.isupper()):
            names.add(qualified(scope, node).rpartition(".")[2] or name)
        else:
            names.add(_UNKNOWN)
    return frozenset(names)


def _values(scope: Scope, node: ast.expr) -> Iterator[tuple[Scope, ast.expr]]:
    """What a variable is assigned, here or in the module that it is imported from."""
    origin, _, name = (qualified(scope, node) or dotted(node)).rpartition(".")
    home = getattr(lookup(scope.module, origin), "top", None) if origin else home_of(scope, name)
    if home and name not in home.signature:
        for binding in home.bindings.get(name, ()):
            if binding.value and binding.how in ("assign", "augment"):
                yield home, binding.value


def _raises_again(handler: ast.ExceptHandler) -> bool:
    raises = (node for node in walk(handler) if isinstance(node, ast.Raise))
    return any(not node.exc or dotted(node.exc) == handler.name for node in raises)


def _fails(block: list[ast.stmt]) -> bool:
    """Whether a handler raises, ends the program, or reports the error and gives a failing status."""
    *earlier, last = block
    nodes = [node for statement in earlier for node in walk(statement)]
    if any(isinstance(node, ast.Return | ast.Continue | ast.Break) for node in nodes):
        return False
    match last:
        case ast.Raise():
            return True
        case ast.Expr(value=ast.Call(func=called, args=given)) if _ENDS_THE_PROGRAM.fullmatch(last_name(called)):
            return last_name(called) != "exit" or bool(given and getattr(given[0], "value", True))
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=parser, attr="error"))):
            return "parser" in last_name(parser)
        case ast.Return(value=ast.expr() as value) if any(_is_within(node, 400, 599) for node in walk(value)):
            return any(isinstance(node, ast.Call | ast.Tuple) for node in walk(value))
    statuses = [last.value] if isinstance(last, ast.Return) else []
    for node in block:
        if isinstance(node, ast.Assign) and _STATUS.search(last_name(node.targets[0])):
            statuses.append(node.value)
    reports = any(isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) for node in earlier)
    return reports and any(_is_within(status, 1, 2) or "EXIT" in last_name(status) for status in statuses)


def _is_within(node: ast.AST | None, least: int, most: int) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int and least <= node.value <= most


def _class_test(scope: Scope, block: list[ast.stmt], new: Lineage) -> Evidence | None:
    """As `isinstance(error, ValueError)` is. One that picks the new class out in order to fail is welcome."""
    nodes = [node for statement in block for node in walk(statement)]
    harmless: set[ast.AST | None] = set()
    for node in nodes:
        if isinstance(node, ast.Call | ast.Raise | ast.ExceptHandler):
            harmless.add(getattr(node, "func", None) or getattr(node, "exc", None) or getattr(node, "type", None))
        elif isinstance(node, ast.If) and isinstance(node.test, ast.Call) and _fails(node.body):
            harmless.update(inner for inner in walk(node.test) if last_name(inner) in new)
        elif last_name(node) in new ^ ASSERTION and node not in harmless:
            place = scope.module.place(node)
            return Evidence("handler", f"{place.brief} tests an error for `{last_name(node)}`", place)
    return None


def told_to_catch(scope: Scope, call: ast.AST, new: Lineage) -> Evidence | None:
    """A call that is given one class and not the other, as `suppress` and `retry` are."""
    while isinstance(call, ast.Call):
        for value in [*call.args, *(keyword.value for keyword in call.keywords)]:
            for node in value.elts if isinstance(value, ast.Tuple | ast.List) else [value]:
                if last_name(node) in new ^ ASSERTION and last_name(call.func) not in ("isinstance", "issubclass"):
                    place = scope.module.place(node)
                    return Evidence("handler", f"{place.brief} singles out `{last_name(node)}`", place)
        call = call.func
    return None


def _entering(scope: Scope, manager: ast.expr, new: Lineage) -> Evidence | None:
    for home, node in [(scope, manager), *_values(scope, manager)]:
        if obstacle := told_to_catch(home, node, new):
            return obstacle
        definition = resolve(home, node.func) if isinstance(node, ast.Call) else None
        if isinstance(definition, Scope) and definition.kind == "class":
            definition = method(definition, "__exit__") or method(definition, "__aexit__")
        if isinstance(definition, Scope) and (obstacle := catching_for_others(definition, new)):
            return obstacle
    return None


@cached
def catching_for_others(definition: Scope, new: Lineage) -> Evidence | None:
    """A handler in a decorator, a context manager or a taker of callbacks, around the code that it is given."""
    if definition.function and definition.name in ("__exit__", "__aexit__"):
        return _class_test(definition, definition.function.body, new)
    pending = [definition]
    for scope in pending:
        if "except" in scope.text or "suppress" in scope.text:
            pending += scope.children
            for site in scope.sites:
                if site.parent and (obstacle := around(site, new).obstacle) and _runs_other_code(site):
                    return obstacle
    return None


def _runs_other_code(site: Site[ast.AST]) -> bool:
    """Whether a statement yields, or calls what a parameter, a variable or a field holds."""
    scope = site.scope
    for node in own_nodes(site.node):
        if isinstance(node, ast.Yield):
            return True
        if isinstance(node, ast.Call) and not qualified(scope, node.func) and not resolve(scope, node.func):
            is_field = isinstance(node.func, ast.Attribute) and dotted(node.func.value) in ("self", "cls")
            if is_field or (not isinstance(node.func, ast.Attribute) and root_name(node.func)):
                return True
    return False
