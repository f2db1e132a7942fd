"""A statement together with where it stands."""

import ast
from typing import Generic, TypeVar

from assertlint.findings import Place
from assertlint.program.model.module import Module
from assertlint.program.model.scope import Scope
from assertlint.summary.steps import Step

Statement = TypeVar("Statement", bound=ast.stmt, covariant=True)


class Site(Generic[Statement]):
    def __init__(self, node: Statement, scope: Scope, step: Step) -> None:
        self.node = node
        self.scope = scope
        self.step = step
        self.module = scope.module
        self.blocks = step.blocks  # the statements, handlers and cases around it in its own scope, outermost first

    @property
    def place(self) -> Place:
        return self.module.place(self.node)

    @property
    def ancestors(self) -> tuple[ast.AST, ...]:
        """From the module down."""
        steps = [self.step, *(scope.step for scope in self.scope.outwards() if scope.step)]
        return tuple(node for step in reversed(steps) for node in step.ancestors)


def sites(module: Module, keyword: str, kind: type[Statement]) -> list[Site[Statement]]:
    """The statements of one kind, which all hold `keyword`."""
    found = module.steps_with(keyword)
    return [Site(step.node, scope, step) for scope, step, _ in found if isinstance(step.node, kind)]


def asserts(module: Module) -> list[Site[ast.Assert]]:
    return sites(module, "assert", ast.Assert)
