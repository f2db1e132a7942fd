"""Every place that may raise an `AssertionError` while some code runs. It errs towards too many."""

import ast
from collections.abc import Collection, Iterable, Mapping

from assertlint.program.calls.callees import callees, methods_named, overrides
from assertlint.program.errors.classes import class_names
from assertlint.program.expectations.model import Raiser, Suspects, Value
from assertlint.program.model.module import Module
from assertlint.program.model.queries import query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.resolve.classes import method
from assertlint.program.resolve.lookup import lookup
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.referents import Meaning
from assertlint.summary.operators import special_methods
from assertlint.summary.selectors import CALL, Selectors
from assertlint.summary.steps import own_nodes
from assertlint.summary.syntax import DEFINITIONS, last_name

_MOST_FUNCTIONS = 300


class Doings:
    """What some statements of one scope do by themselves. `near` stands for the packages under test."""

    def __init__(self, near: Module, scope: Scope, given: Mapping[str, Value] = {}) -> None:
        self.near, self.scope, self.given = near, scope, given
        self.is_test = near.program.project.is_test(
            scope.module.path
        ) or scope.module.path != scope.module.package.paths.get(scope.module.name)
        self.raisers: list[Raiser] = []
        self.functions: list[Scope] = []
        self.complete = True

    def add_statement(self, statement: ast.AST, without: Collection[ast.AST] = ()) -> None:
        """The statements inside it are not added."""
        if isinstance(statement, ast.Assert) or self._raises_one(statement):
            self.raisers.append(Raiser(self.scope, statement))
        # A metaclass or `__init_subclass__` may do anything.
        self.complete &= not isinstance(statement, ast.ClassDef)
        for decorator in statement.decorator_list if isinstance(statement, DEFINITIONS) else ():
            self._add_call(ast.copy_location(ast.Call(decorator, [], []), decorator), is_outermost=False)
        self.add_nodes([statement, *(node for node in own_nodes(statement) if node not in without)])

    def add_nodes(self, nodes: list[ast.AST]) -> None:
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if isinstance(node, ast.Call):
                self._add_call(node, is_outermost=node is getattr(nodes[0], "value", None))
            elif isinstance(node, ast.Name | ast.Attribute) and node not in called:
                # A function that is handed on is taken to be called.
                self.functions += self._meaning(node).functions if isinstance(node.ctx, ast.Load) else []
                if isinstance(node, ast.Attribute):
                    self.functions += [each for each in self._members(node.value, node.attr) if each.is_property]
            for operand, names in () if isinstance(node, ast.Attribute) else special_methods(node):
                if self.is_test or self._meaning(operand).instances:
                    self.functions += [each for name in names for each in self._members(operand, name)]

    def _raises_one(self, statement: ast.AST) -> bool:
        raised = statement.exc if isinstance(statement, ast.Raise) else None
        classes = lookup(self.scope, raised.func if isinstance(raised, ast.Call) else raised) if raised else ()
        return any(
            "AssertionError" in class_names(each) for each in classes if getattr(each, "kind", "class") == "class"
        )

    def _meaning(self, node: ast.expr) -> Meaning:
        root = node
        selectors: Selectors = ()
        while self.given and isinstance(root, ast.Attribute | ast.Call):
            root, selector = (root.func, CALL) if isinstance(root, ast.Call) else (root.value, root.attr)
            selectors = (selector, *selectors)
        if isinstance(root, ast.Name) and root.id in self.given and not self.scope.bindings(root.id):
            return meaning(*self.given[root.id], selectors)
        return meaning(self.scope, node, ())

    def _members(self, owner: ast.expr, name: str) -> list[Scope]:
        meant = self._meaning(owner)
        found = [
            each
            for cls in meant.instances
            if (own := method(cls, name)) and own.owner
            for each in own.owner.definitions(name)
        ]
        found += [other for each in found for other in overrides(each)]
        return found if meant.complete else found + methods_named(self.near, name)

    def _add_call(self, call: ast.Call, *, is_outermost: bool) -> None:
        meant, name = self._meaning(call.func), last_name(call.func)
        found = meant.functions + [each.function for each in callees(self.scope, call).own]
        found += [each for cls in meant.classes for special in CONSTRUCTORS if (each := method(cls, special))]
        found += filter(None, (method(cls, "__call__") for cls in meant.instances))
        is_method = isinstance(call.func, ast.Attribute)
        if isinstance(call.func, ast.Attribute):
            found += self._members(call.func.value, name)
        self.functions += found
        if not found and name.lstrip("_").startswith(("assert", "fail")):
            self.raisers.append(Raiser(self.scope, call))
        elif isinstance(call.func, ast.Lambda) or (meant.complete and not meant.foreign):
            return
        elif not is_method:
            self.complete &= meant.complete or bool(meant.foreign)
        elif self.is_test and is_outermost and not found:
            # An object of a library, such as a test client, may call back into the project.
            self.complete &= meant.complete and not any(CALL in each.name for each in meant.foreign)


@query
def _doings(function: Scope, near: Module) -> Doings:
    doings = Doings(near, function)
    for step in function.body.steps:
        doings.add_statement(step.node)
    for decorator in function.decorator_list if function.parent else ():
        named = decorator.func if isinstance(decorator, ast.Call) else decorator
        doings.functions += meaning(function.parent or function, named, ()).functions
    return doings


def reached(near: Module, first: Iterable[Doings]) -> Suspects:
    pending = list(first)
    seen: set[Scope] = set()
    for doings in pending:
        new = [each for each in dict.fromkeys(doings.functions) if each not in seen]
        seen.update(new)
        pending += [_doings(each, near) for each in new] if len(seen) <= _MOST_FUNCTIONS else []
    raisers = frozenset(raiser for doings in pending for raiser in doings.raisers)
    return Suspects(raisers, len(seen) <= _MOST_FUNCTIONS and all(doings.complete for doings in pending))


def reached_from(function: Scope) -> Suspects:
    near = function.program.representative(function.module)
    return reached(near, [_doings(function, near)])
