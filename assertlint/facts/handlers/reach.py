"""The functions whose `AssertionError` a caller catches by name and goes on from.

Such handlers are few and asserts are many, so this starts from the handlers and follows their calls down.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assertlint.facts.flow import Step, own_nodes, steps
from assertlint.facts.handlers.classes import ASSERTION
from assertlint.facts.handlers.guards import Clause, Guard, guards_around, may_catch
from assertlint.facts.handlers.uses import COMMON_METHODS, resolve
from assertlint.facts.hierarchy import lineage, member
from assertlint.facts.package import Package, per_package
from assertlint.facts.references import CONSTRUCTORS
from assertlint.findings import Place
from assertlint.program.scope import Scope
from assertlint.summary.syntax import dotted

_NAME = "AssertionError"
_DEEPEST = 3  # calls between the handler and the assert
_MOST_NAMESAKES = 4  # methods that one call on an object of unknown class may mean
_MOST_OVERRIDES = 20
_ALIAS = re.compile(rf"^(\w+)[^=\n]*= *(?:\([^)]*)?\b{_NAME}\b", re.MULTILINE)


class Hop(NamedTuple):
    caller: Scope
    callee: Scope
    place: Place
    certain: bool
    is_statement: bool  # so that its result is not used


class Reach(NamedTuple):
    clause: Clause
    hops: tuple[Hop, ...]  # from the handler down


def taker(guards: Iterable[Guard]) -> Clause | None:
    """The clause where an `AssertionError` ends, of guards that are given innermost first."""
    clauses = filter(None, (guard.clause_for(ASSERTION) for guard in guards))
    return next((clause for clause in clauses if clause.goes_on or not clause.may_reraise), None)


@per_package
def caught_functions(package: Package) -> dict[Scope, Reach]:
    """Each with the shortest way to it."""
    pending = [
        Reach(clause, (hop,))
        for scope in _catching_scopes(package)
        for step in steps(scope)
        if (clause := _taker_at(scope, step)) and _NAME in clause.caught and clause.goes_on
        for hop in _hops(scope, step)
    ]
    pending.sort(key=lambda reach: not reach.hops[0].certain)
    reached: dict[Scope, Reach] = {}
    for reach in pending:
        function = reach.hops[-1].callee
        if reached.setdefault(function, reach) is reach and len(reach.hops) < _DEEPEST:
            unguarded = (step for step in steps(function) if not _taker_at(function, step))
            hops = (hop for step in unguarded for hop in _hops(function, step, guess=False))
            pending += [Reach(reach.clause, (*reach.hops, hop)) for hop in hops]
    return reached


def _catching_scopes(package: Package) -> Iterator[Scope]:
    modules = [package.module_at(path) for path in package.paths_mentioning(_NAME)]
    modules = [module for module in modules if module.text.count(_NAME) > module.text.count(f"raise {_NAME}")]
    aliases = [alias for module in modules for alias in _ALIAS.findall(module.masked)]
    modules += [package.module_at(path) for alias in aliases for path in package.paths_mentioning(alias)]
    for module in dict.fromkeys(modules):
        if may_catch(module.top, frozenset({_NAME})):
            yield from (scope for scope in module.scopes if may_catch(scope, frozenset({_NAME})))


def _taker_at(scope: Scope, step: Step) -> Clause | None:
    return taker(guards_around(scope, step.ancestors, step.point))


def _hops(scope: Scope, step: Step, *, guess: bool = True) -> Iterator[Hop]:
    if isinstance(step.node, ast.Raise):
        return
    for node in own_nodes(step.node):
        if isinstance(node, ast.Call):
            callees, certain = _callees(scope, node.func), True
            if not callees and guess and isinstance(node.func, ast.Attribute):
                callees, certain = _namesakes(scope, node.func), False
        elif isinstance(node, ast.Attribute) and dotted(node.value) == "self":
            callees, certain = [found for found in _callees(scope, node) if "property" in found.decorators], True
        else:
            continue
        is_statement = isinstance(step.node, ast.Expr)
        yield from (Hop(scope, callee, scope.module.place(node), certain, is_statement) for callee in callees)


def _callees(scope: Scope, named: ast.expr) -> list[Scope]:
    found = resolve(scope, dotted(named))
    if found is None or found.kind == "module":
        return []
    if found.kind == "class":
        return [constructor for name in sorted(CONSTRUCTORS) if (constructor := member(found, name))]
    is_own_method = dotted(named).startswith(("self.", "cls."))
    return [found, *(_overrides(found, found.owner) if found.owner and is_own_method else ())]


def _overrides(method: Scope, owner: Scope) -> list[Scope]:
    """A method with very many is a protocol of the whole package, and not a check that one handler waits for."""
    if not 1 < method.module.package.count_definitions(method.name) <= _MOST_OVERRIDES:
        return []
    namesakes = _methods_named(method.module.package, method.name)
    return [other for other in namesakes if other.owner and owner in lineage(other.owner)[1:]]


def _namesakes(scope: Scope, method: ast.Attribute) -> list[Scope]:
    package, name = scope.module.package, method.attr
    imported = scope.module.imports.get(dotted(method).partition(".")[0], package.name)
    is_foreign = imported.partition(".")[0] != package.name
    if is_foreign or name in COMMON_METHODS or not 0 < package.count_definitions(name) <= _MOST_NAMESAKES:
        return []
    return _methods_named(package, name)


def _methods_named(package: Package, name: str) -> list[Scope]:
    modules = (package.module_at(path) for path in package.paths_mentioning(name))
    defining = (module for module in modules if f"def {name}(" in module.text)
    return [found for module in defining for found in module.scopes if found.name == name and found.owner]
