"""Which functions run under an `except AssertionError` that goes on. Those are few, so the walk starts there."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.findings import Evidence
from assertlint.index.callers import named_by, refers_to
from assertlint.index.handlers import Handler, handlers_around
from assertlint.index.index import Index, cached
from assertlint.index.mentions import Mention, mentions_in
from assertlint.index.names import method, resolve
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import last_name, own_nodes

_CATCHING = frozenset({"AssertionError", "Exception", "BaseException"})
_MOST_CALLS_AWAY = 3


class Catch(NamedTuple):
    handler: Handler
    calls: tuple[Evidence, ...] = ()  # from the handler down
    is_certain: bool = True


def handler_for(site: Site[ast.AST]) -> Handler | None:
    """The one in its own scope that takes an `AssertionError`."""
    return next((handler for handler in handlers_around(site) if handler.caught & _CATCHING), None)


def call_evidence(call: Mention) -> Evidence:
    return Evidence("caller", f"`{last_name(call.node)}()` is called here.", call.place)


@cached
def catch_above(function: Scope) -> Catch | None:
    target, module = named_by(function), function.module
    holders = tuple(sorted(function.index.files_with("AssertionError", module)))
    for call, catch in _guarded_calls(function.index, holders).get(target.name, ()):
        if (is_certain := refers_to(call, target)) is not False and call.site.scope is not function:
            return catch._replace(is_certain=bool(is_certain))
    return None


@cached
def _guarded_calls(index: Index, paths: tuple[str, ...]) -> dict[str, list[tuple[Mention, Catch]]]:
    """By the name that is called, nearest to a handler first."""
    found: defaultdict[str, list[tuple[Mention, Catch]]] = defaultdict(list)
    pending = [pair for path in paths for pair in _guarded_sites(index, path)]
    entered = set()
    for site, catch in pending:
        for call in _calls(site):
            further = catch._replace(calls=(*catch.calls, call_evidence(call)))
            found[last_name(call.node)].append((call, further))
            callee = _callee(call) if len(further.calls) < _MOST_CALLS_AWAY else None
            if callee and callee not in entered:
                entered.add(callee)
                pending += [(inner, further) for inner in callee.sites if not handler_for(inner)]
    return found


def _guarded_sites(index: Index, path: str) -> Iterator[tuple[Site[ast.AST], Catch]]:
    module = index.module_at(path)
    rows = [row for row in module.rows_with("AssertionError") if "raise " not in module.lines[row]]
    if any(not module.span_at(row) for row in rows):  # it may be in a tuple that has a name
        rows += module.rows_with("except")
    for scope in dict.fromkeys(map(module.scope_at, rows)):
        for site in scope.sites:
            handler = handler_for(site)
            if handler and "AssertionError" in handler.caught and handler.goes_on:
                yield site, Catch(handler)


def _calls(site: Site[ast.AST]) -> Iterator[Mention]:
    names = dict.fromkeys(last_name(node.func) for node in own_nodes(site.node) if isinstance(node, ast.Call))
    return (mention for name in names if name for mention in mentions_in(site, name) if mention.call)


def _callee(call: Mention) -> Scope | None:
    found = resolve(call.site.scope, call.node)
    if not isinstance(found, Scope):
        return None
    return method(found, "__init__") if found.kind == "class" else found
