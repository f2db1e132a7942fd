"""The statements of one scope in order, and which of them run before which."""

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

from assertlint.summary.syntax import DEFINITIONS, last_name, statements, walk

Point = tuple[int, int]  # row and column, as `ast` counts them
END: Point = (1 << 60, 0)
LOOPS = (ast.For, ast.AsyncFor, ast.While)
_LEAVING = (ast.Raise, ast.Return, ast.Continue, ast.Break)
_INNER_BLOCKS = frozenset({"body", "orelse", "finalbody", "handlers", "cases"})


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


def start_of(node: Any) -> Point:
    try:
        return node.lineno, node.col_offset
    except AttributeError:
        return start_of(node.pattern) if isinstance(node, ast.match_case) else (0, 0)


def end_of(node: Any) -> Point:
    try:
        return node.end_lineno, node.end_col_offset
    except AttributeError:
        return end_of(node.body[-1]) if isinstance(node, ast.match_case) else (0, 0)


def holds(node: ast.AST, point: Point) -> bool:
    return start_of(node) <= point < end_of(node)


def block_around(parent: ast.AST, point: Point) -> list[ast.stmt]:
    """The body, `else` or `finally` of `parent` that holds a point."""
    for field in ("finalbody", "orelse", "body"):
        block: list[ast.stmt] = getattr(parent, field, [])
        if block and start_of(block[0]) <= point:
            return block
    return []


def leaves(block: list[ast.stmt]) -> bool:
    """Whether the code after a block is never run straight after it."""
    last = block[-1]
    exits = isinstance(last, ast.Expr) and isinstance(last.value, ast.Call) and last_name(last.value.func) == "exit"
    fails = isinstance(last, ast.Assert) and isinstance(last.test, ast.Constant) and not last.test.value
    return exits or fails or isinstance(last, _LEAVING)


def steps_of(root: ast.AST) -> list[Step]:
    found = []
    reaches: dict[ast.AST, Point] = {}
    for node, ancestors in statements(root, nested=False):
        parent, point = ancestors[-1], start_of(node)
        if len(ancestors) == 1:
            reach = END
        elif isinstance(parent, ast.With | ast.AsyncWith):
            reach = reaches[parent]
        elif isinstance(node, ast.ExceptHandler | ast.match_case):
            reach = end_of(node)
        else:
            reach = end_of(block_around(parent, point)[-1])
        reaches[node] = reach
        if isinstance(node, DEFINITIONS) and node.decorator_list:
            point = node.decorator_list[0].lineno, 0
        found.append(Step(node, ancestors, point, reach))
    return found


def own_children(statement: ast.AST) -> Iterator[ast.AST]:
    """The children of a statement, without the statements inside it."""
    for field in statement._fields:
        if field not in _INNER_BLOCKS:
            value = getattr(statement, field, None)
            yield from (each for each in (value if type(value) is list else [value]) if isinstance(each, ast.AST))


def own_nodes(statement: ast.AST) -> list[ast.AST]:
    return [node for child in own_children(statement) for node in walk(child)]
