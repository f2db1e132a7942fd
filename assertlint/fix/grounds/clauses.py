"""What the `try` and `with` statements of one function do with an error of a new class."""

import ast
import re
from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.index.handlers import Handler, handlers_of
from assertlint.index.index import cached
from assertlint.index.names import home_of, lineage_of, qualified, resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, own_nodes, root_name, walk

SWALLOWS = "would swallow the new error and carry on"
_ASSERTION = frozenset({"AssertionError", "Exception", "BaseException"})
_UNKNOWN = "?"  # stands for the classes in a parameter or an attribute
_CLASS_NAME = re.compile(r"^_*[A-Z]\w*[a-z]|error$|timeout$")
_MAY_CATCH = re.compile(r"except|suppress|exit__")
_REPORTING = re.compile(r"^print$|\.(?:warn|warning|error|exception|critical|print_exc|echo)$")
# A call that ends the program, or a reply with a status from 400 to 599 or with the key "error".
_FAILING = re.compile(
    r"""[\w.]*(?:\b_?(?:die|fail|fatal)|parser\.error)\(|return .*(?:[,=] ?[45]\d\d\b|.error['"]:)""", re.S
)
_SETS_STATUS = re.compile(r"(?i)[\w.]*(?:status|exit|code|rc|ret)\w* = (?:[12]|\S*EXIT\w*)$")


class NewError(NamedTuple):
    lineage: frozenset[str]  # the last names of its class and of that one's bases
    is_the_projects: bool = False  # then it is meant to reach the handlers that report the project's errors

    @property
    def telling(self) -> frozenset[str]:
        """The classes that catch either it or an AssertionError, but not both."""
        return self.lineage ^ _ASSERTION


class Outcome(NamedTuple):
    obstacle: Evidence | None
    leaving: NewError | None  # what goes on in place of the AssertionError; None if nothing further up could tell


def around(site: Site[ast.AST], new: NewError) -> Outcome:
    """For an error that is raised in a statement."""
    outcome = Outcome(None, new)
    for inner in site.outwards():
        if inner.parent and outcome.leaving and inner.block is getattr(inner.parent.node, "body", None):
            outcome = _at_block(inner.parent, outcome.leaving)
    return outcome


@cached
def _at_block(site: Site[ast.AST], new: NewError) -> Outcome:
    managers = [item.context_expr for item in getattr(site.node, "items", ())]
    if managers and "enter_context(" in site.scope.text:
        calls = (node for node in walk(site.node) if isinstance(node, ast.Call))
        managers += [call.args[0] for call in calls if last_name(call.func) == "enter_context" and call.args]
    for manager in managers:
        for home, node in [(site.scope, manager), *_assigned(site.scope, dotted(manager))]:
            if obstacle := catching_in_call(home, node, new):
                return Outcome(obstacle, None)
    handlers = [handler._replace(caught=_caught(handler)) for handler in handlers_of(site)]
    before = next((handler for handler in handlers if handler.caught & _ASSERTION), None)
    after = next((handler for handler in handlers if handler.caught & {*new.lineage, _UNKNOWN}), None)
    if before and before is after:
        obstacle = _class_test(before, new)
        return Outcome(obstacle, new if _raises_again(before) and not obstacle else None)
    if before and (not after or "AssertionError" in before.caught - new.lineage):
        return _stopped(before, "would stop catching the error")
    if not after:
        return Outcome(None, new)
    if not (_fails(after) or (new.is_the_projects and _reports(after))):
        return _stopped(after, SWALLOWS)
    if before or _raises_again(after):
        return Outcome(None, None if before else new)
    raised = getattr(after.body[-1], "exc", None)
    translated = lineage_of(site.scope, raised.func if isinstance(raised, ast.Call) else raised)
    return Outcome(None, new._replace(lineage=translated) if "Exception" in translated else None)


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


def _reports(handler: Handler) -> bool:
    """Whether it logs, shows or keeps the error."""
    nodes = (node for statement in handler.body for node in walk(statement))
    return any(last_name(node) == handler.bound or _REPORTING.search(dotted(node)) for node in nodes)


def _fails(handler: Handler) -> bool:
    """Whether it raises, ends the program with an error, or reports the error and gives a failing status."""
    if not handler.body:
        return False
    *earlier, last = map(handler.scope.module.segment, handler.body)
    if re.search(r"exit\((?:0|None)?\)$", last):
        return False
    has_status = re.fullmatch(r"return (?:[12]|\S*EXIT\w*)", last) or any(map(_SETS_STATUS.match, [*earlier, last]))
    return bool(_FAILING.match(last) or (has_status and earlier)) or not handler.goes_on


def _class_test(handler: Handler, new: NewError) -> Evidence | None:
    """As `isinstance(error, ValueError)` is. One that picks the new class out in order to fail is welcome."""
    nodes = [node for statement in handler.body for node in walk(statement)]
    harmless: set[ast.AST | None] = set()
    for node in nodes:
        if isinstance(node, ast.Call | ast.Raise | ast.ExceptHandler):
            harmless.add(getattr(node, "func", None) or getattr(node, "exc", None) or getattr(node, "type", None))
        elif isinstance(node, ast.If) and isinstance(node.test, ast.Call) and _fails(handler._replace(body=node.body)):
            harmless.update(inner for inner in walk(node.test) if last_name(inner) in new.lineage)
        elif last_name(node) in new.telling and node not in harmless:
            place = handler.scope.module.place(node)
            return Evidence("handler", f"{place.brief} tests an error for `{last_name(node)}`", place)
    return None


def catching_in_call(scope: Scope, call: ast.AST, new: NewError) -> Evidence | None:
    """For a decorator, a context manager or a call that is given a function. It may be told what to catch."""
    callees = []
    while isinstance(call, ast.Call) and last_name(call.func) not in ("isinstance", "issubclass"):
        for value in [*call.args, *(keyword.value for keyword in call.keywords)]:
            for node in value.elts if isinstance(value, ast.Tuple | ast.List) else [value]:
                if last_name(node) in new.telling:
                    place = scope.module.place(node)
                    return Evidence("handler", f"{place.brief} singles out `{last_name(node)}`", place)
        callees += call.args[:1] if last_name(call.func) == "partial" else []
        call = call.func
    found = (resolve(scope, callee) for callee in [call, *callees])
    return next(filter(None, (catching_for_others(taker, new) for taker in found if isinstance(taker, Scope))), None)


@cached
def catching_for_others(definition: Scope, new: NewError) -> Evidence | None:
    """A handler in a decorator, a context manager or a taker of callbacks, around the code that it is given."""
    pending = [definition]
    for scope in pending:
        pending += scope.children if _MAY_CATCH.search(scope.text) else []
        leaving = scope.function.body if scope.name in ("__exit__", "__aexit__") and scope.function else []
        if leaving and (obstacle := _class_test(Handler(scope, "", scope.place, new.lineage, [], leaving, None), new)):
            return obstacle
        for site in scope.sites if _MAY_CATCH.search(scope.text) else ():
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
