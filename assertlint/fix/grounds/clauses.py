"""What the `try` and `with` statements of one function do with an error of a new class.

A class is given by its lineage: its own last name and those of its bases.
"""

import ast
import re
from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.index.handlers import Handler, handlers_of
from assertlint.index.index import cached
from assertlint.index.names import home_of, lineage_of, method, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, own_nodes, root_name, walk

Lineage = frozenset[str]

ASSERTION = frozenset({"AssertionError", "Exception", "BaseException"})
_UNKNOWN = "?"  # stands for the classes in a parameter or an attribute
_CLASS_NAME = re.compile(r"^_*[A-Z]\w*[a-z]|error$|timeout$")
_ENDS_THE_PROGRAM = re.compile(r"(?:\b_?(?:die|fail)|^fatal|parser\.error)$")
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
    managers = [item.context_expr for item in getattr(site.node, "items", ())]
    if managers and "enter_context(" in site.scope.text:
        calls = (node for node in walk(site.node) if isinstance(node, ast.Call))
        managers += [call.args[0] for call in calls if last_name(call.func) == "enter_context" and call.args]
    for manager in managers:
        if obstacle := _entering(site.scope, manager, new):
            return Outcome(obstacle, None)
    handlers = [handler._replace(caught=_caught(handler)) for handler in handlers_of(site)]
    before = next((handler for handler in handlers if handler.caught & ASSERTION), None)
    after = next((handler for handler in handlers if handler.caught & {*new, _UNKNOWN}), None)
    if before and before is after:
        obstacle = _class_test(before, new)
        return Outcome(obstacle, new if _raises_again(before) and not obstacle else None)
    if before and (not after or "AssertionError" in before.caught - new):
        return _stopped(before, "would stop catching the error")
    if not after:
        return Outcome(None, new)
    if not _fails(after):
        return _stopped(after, "would swallow the new error and carry on")
    if before or _raises_again(after):
        return Outcome(None, None if before else new)
    raised = getattr(after.body[-1], "exc", None)
    translated = lineage_of(site.scope, raised.func if isinstance(raised, ast.Call) else raised)
    return Outcome(None, translated if "Exception" in translated else None)


def _stopped(handler: Handler, clause: str) -> Outcome:
    return Outcome(Evidence("handler", f"`{handler.label}` in {handler.place.brief} {clause}", handler.place), None)


def _caught(handler: Handler) -> frozenset[str]:
    """With what the project's imported aliases stand for, and `_UNKNOWN` for a parameter or an attribute."""
    names = set(handler.caught)
    for name in handler.caught:
        values = _assigned(handler.scope, name)
        names.add(qualified(handler.scope, ast.Name(name)).rpartition(".")[2] or name)
        names.update(last_name(node) for _, value in values for node in walk(value))
        if not values and not _CLASS_NAME.search(name):
            names.add(_UNKNOWN)
    return frozenset(names)


def _assigned(scope: Scope, name: str) -> list[tuple[Scope, ast.expr]]:
    """The values of a variable, here or in the module that it is imported from."""
    origin, _, original = qualified(scope, ast.Name(name)).rpartition(".")
    source = scope.index.module_named(origin, scope.module) if origin else None
    home, name = (source.top, original) if source else (home_of(scope, name) or scope, name)
    return [
        (home, binding.value) for binding in home.bindings.get(name, ()) if binding.how == "assign" and binding.value
    ]


def _raises_again(handler: Handler) -> bool:
    raises = (node for statement in handler.body for node in walk(statement) if isinstance(node, ast.Raise))
    return any(not node.exc or dotted(node.exc) == handler.bound for node in raises)


def _fails(handler: Handler) -> bool:
    """Whether it raises, ends the program with an error, or reports the error and gives a failing status."""
    *earlier, last = handler.body or [ast.Pass()]
    match last:
        case ast.Expr(value=ast.Call(func=called, args=[] | [ast.Constant(0 | None)])) if last_name(called) == "exit":
            return False
        case ast.Expr(value=ast.Call(func=called)) if _ENDS_THE_PROGRAM.search(dotted(called)):
            return True
        case ast.Return(value=ast.Call() | ast.Tuple() | ast.Dict() as reply):
            nodes = walk(reply)
            shows_it = any(last_name(node) == handler.bound for node in nodes) and any(
                _is_text(node, "error") for node in nodes
            )
            return shows_it or any(_is_within(node, 400, 599) for node in nodes)
    statuses = [last.value] if isinstance(last, ast.Return) else []
    for node in handler.body:
        if isinstance(node, ast.Assign) and _STATUS.search(last_name(node.targets[0])):
            statuses.append(node.value)
    reports = any(isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) for node in earlier)
    is_failing = any(_is_within(status, 1, 2) or "EXIT" in last_name(status) for status in statuses)
    return (reports and is_failing) or not handler.goes_on


def _is_text(node: ast.AST, text: str) -> bool:
    return isinstance(node, ast.Constant) and node.value == text


def _is_within(node: ast.AST | None, least: int, most: int) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int and least <= node.value <= most


def _class_test(handler: Handler, new: Lineage) -> Evidence | None:
    """As `isinstance(error, ValueError)` is. One that picks the new class out in order to fail is welcome."""
    nodes = [node for statement in handler.body for node in walk(statement)]
    harmless: set[ast.AST | None] = set()
    for node in nodes:
        if isinstance(node, ast.Call | ast.Raise | ast.ExceptHandler):
            harmless.add(getattr(node, "func", None) or getattr(node, "exc", None) or getattr(node, "type", None))
        elif isinstance(node, ast.If) and isinstance(node.test, ast.Call) and _fails(handler._replace(body=node.body)):
            harmless.update(inner for inner in walk(node.test) if last_name(inner) in new)
        elif last_name(node) in new ^ ASSERTION and node not in harmless:
            place = handler.scope.module.place(node)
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
    for home, node in [(scope, manager), *_assigned(scope, dotted(manager))]:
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
        return _class_test(Handler(definition, "", definition.place, new, [], definition.function.body, None), new)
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
