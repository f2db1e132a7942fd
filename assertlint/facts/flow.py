"""The statements of one scope in order, and which of them run before which."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import DEFINITIONS, statements, walk

Point = tuple[int, int]  # row and column, as `ast` counts them

END: Point = (1 << 60, 0)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Step(NamedTuple):
    node: ast.AST
    ancestors: tuple[ast.AST, ...]  # from the scope's own node down
    point: Point
    reach: Point  # whatever starts after `point` and before this runs only after this step

    @property
    def blocks(self) -> tuple[ast.AST, ...]:
        return self.ancestors[1:]

    def precedes(self, point: Point) -> bool:
        """Whether every way to `point` passes this step."""
        return self.point < point < self.reach


def start_of(node: ast.AST) -> Point:
    located = node.pattern if type(node) is ast.match_case else node
    return getattr(located, "lineno", 0), getattr(located, "col_offset", 0)


def end_of(node: ast.AST) -> Point:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def block_around(parent: ast.AST, point: Point) -> list[ast.stmt]:
    """The body, `else` or `finally` of `parent` that holds a point."""
    for field in ("finalbody", "orelse", "body"):
        block: list[ast.stmt] = getattr(parent, field, [])
        if block and start_of(block[0]) <= point:
            return block
    return []


@per_scope
def steps(scope: Scope) -> list[Step]:
    found = []
    reaches: dict[ast.AST, Point] = {}
    for node, ancestors in statements(scope.node, nested=False):
        parent, point = ancestors[-1], start_of(node)
        if len(ancestors) == 1:
            reach = END
        elif isinstance(parent, ast.With | ast.AsyncWith):
            reach = reaches[parent]
        elif isinstance(node, ast.ExceptHandler | ast.match_case):
            reach = end_of(node.body[-1])
        else:
            reach = end_of(block_around(parent, point)[-1])
        reaches[node] = reach
        found.append(Step(node, ancestors, point, reach))
    return found


@per_scope
def _points(scope: Scope) -> list[Point]:
    return [step.point for step in steps(scope)]


def index_at(scope: Scope, point: Point) -> int:
    """The index of the last step that starts at or before a point, or -1."""
    return bisect_right(_points(scope), point) - 1


def loop_around(step: Step) -> ast.AST | None:
    return next((block for block in step.blocks if isinstance(block, _LOOPS)), None)


def own_nodes(statement: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement, without those of the statements inside it."""
    for field, value in ast.iter_fields(statement):
        if field in ("body", "orelse", "finalbody", "handlers", "cases"):
            continue
        if field == "args" and isinstance(statement, DEFINITIONS):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from walk(child)
