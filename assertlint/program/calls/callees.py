"""Which of the project's functions a call runs."""

import ast
from typing import NamedTuple

from assertlint.program.model import CONSTRUCTORS, Module, Scope, query
from assertlint.program.resolve import Foreign, Instance, Meaning, lineage, meaning, method
from assertlint.summary.selectors import Part

CALLED_ON_INSTANCE = ("__call__", "forward")


class Callee(NamedTuple):
    function: Scope
    skipped: int  # leading parameters that the call does not fill, such as `self`

    def arguments_for(self, name: str, call: ast.Call) -> list[Part]:
        return self.function.body.signature.arguments_for(name, call, self.skipped)


class Callees(NamedTuple):
    own: tuple[Callee, ...]
    classes: tuple[Scope, ...]  # of the project, that it makes an instance of
    foreign: tuple[Foreign, ...]
    complete: bool  # whether it can run nothing else, overrides aside


@query
def callees(scope: Scope, call: ast.Call) -> Callees:
    return callees_of(scope, call.func, meaning(scope, call.func, ()))


def callees_of(scope: Scope, named: ast.expr, meant: Meaning) -> Callees:
    """For a callee or a decorator with that meaning."""
    own: list[Callee] = []
    for each in meant.referents:
        if isinstance(each, Instance):
            own += [Callee(found, 1) for name in CALLED_ON_INSTANCE if (found := method(each.cls, name))][:1]
        elif isinstance(each, Scope) and each.kind == "class":
            own += [Callee(found, 1) for name in CONSTRUCTORS if (found := method(each, name))]
        elif isinstance(each, Scope) and each.kind == "function" and "overload" not in "".join(each.decorators):
            own.append(Callee(each, skipped_by(scope, named, each)))
    return Callees(tuple(own), tuple(meant.classes), tuple(meant.foreign), meant.complete)


def skipped_by(scope: Scope, named: ast.AST, function: Scope) -> int:
    """1 where the expression that names a method has bound its receiver."""
    if not function.receiver or "classmethod" in function.decorators:
        return bool(function.receiver)
    if isinstance(named, ast.Attribute):
        return function.name != "__new__" and not meaning(scope, named.value, ()).classes
    return scope is not function.owner


@query
def methods_named(near: Module, name: str) -> list[Scope]:
    modules = map(near.program.module_at, near.program.modules_holding(name, near))
    return [
        each
        for module in modules
        for each in module.definitions_named(name)
        if each.parent and each.parent.kind == "class"
    ]


@query
def overrides(function: Scope) -> list[Scope]:
    owner = function.owner
    namesakes = methods_named(function.module, function.name) if owner else []
    return [other for other in namesakes if other.owner and owner in lineage(other.owner)[1:]]
