"""The summary of one function, class or module. Each part is worked out when it is first read, and never changes."""

import ast
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property

from assertlint.summary.bindings import Binding, Target, bindings_of, targets
from assertlint.summary.selectors import ITEM
from assertlint.summary.signature import Signature
from assertlint.summary.steps import Point, Step, holds, own_nodes, start_of, steps_of
from assertlint.summary.syntax import DEFINITIONS, Function, dotted

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Body:
    def __init__(self, node: ast.AST, text_of: Callable[[ast.AST], str]) -> None:
        self.node = node
        self._text_of = text_of  # the whole rows of a node
        self._inner_variables: dict[ast.AST, list[tuple[Target, ast.AST]]] = {}

    def _has(self, node: ast.AST, *words: str) -> bool:
        return any(map(self._text_of(node).__contains__, words))

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(self.node)

    @cached_property
    def _points(self) -> list[Point]:
        return [step.point for step in self.steps]

    def index_at(self, point: Point) -> int:
        """The index of the last step that starts at or before a point, or -1."""
        return bisect_right(self._points, point) - 1

    def step_at(self, point: Point) -> Step:
        return self.steps[max(self.index_at(point), 0)]

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        """By dotted name, in the order of their points."""
        return bindings_of(self.steps, has_walrus=self._has(self.node, ":="))

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.node.args) if isinstance(self.node, Function) else Signature()

    @cached_property
    def annotations(self) -> dict[str, ast.AnnAssign]:
        """By dotted name."""
        return {dotted(step.node.target): step.node for step in self.steps if isinstance(step.node, ast.AnnAssign)}

    @cached_property
    def shared(self) -> dict[str, ast.stmt]:
        """The names that `global` or `nonlocal` declares."""
        declarations = (step.node for step in self.steps if isinstance(step.node, ast.Global | ast.Nonlocal))
        return {name: node for node in declarations for name in node.names}

    @cached_property
    def definitions(self) -> list[Step]:
        return [step for step in self.steps if isinstance(step.node, DEFINITIONS)]

    @cached_property
    def returned(self) -> list[ast.expr]:
        return [step.node.value for step in self.steps if isinstance(step.node, ast.Return) and step.node.value]

    @cached_property
    def yields(self) -> list[ast.Yield | ast.YieldFrom]:
        nodes = (node for step in self.steps for node in own_nodes(step.node)) if self._has(self.node, "yield") else ()
        return [node for node in nodes if isinstance(node, ast.Yield | ast.YieldFrom)]

    def inner_variable(self, node: ast.Name) -> list[Target]:
        """What binds a name, if that is a comprehension or, with no value, a lambda."""
        if not self.steps:
            return []
        point = start_of(node)
        statement = self.step_at(point).node
        if statement not in self._inner_variables:
            may_have_any = hasattr(statement, "body") or self._has(statement, "for", "lambda")
            self._inner_variables[statement] = list(_inner_variables(statement)) if may_have_any else []
        return [
            target
            for target, owner in self._inner_variables[statement]
            if target.name == node.id and holds(owner, point) and not (target.value and holds(target.value, point))
        ]


def _inner_variables(statement: ast.AST) -> Iterator[tuple[Target, ast.AST]]:
    for node in own_nodes(statement):
        if isinstance(node, _COMPREHENSIONS):
            yield from ((each, node) for loop in node.generators for each in targets(loop.target, loop.iter, (ITEM,)))
        elif isinstance(node, ast.Lambda):
            yield from ((Target(name, each.node), node.body) for name, each in Signature.of(node.args).items())
