"""The last statement before a spot that may have changed something."""

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from assertlint.summary.steps import LOOPS, Point, Step, block_around, end_of, start_of

_MOST_SKIPPED = 30


class Write(Protocol):
    @property
    def point(self) -> Point: ...

    @property
    def step(self) -> Step: ...


Writes = list[Sequence[Write]]  # each in the order of its points


class Spot(NamedTuple):
    around: tuple[ast.AST, ...]  # from the scope's own node down
    point: Point

    @classmethod
    def before(cls, step: Step) -> "Spot":
        return cls(step.ancestors, step.point)

    @classmethod
    def inside(cls, step: Step) -> "Spot":
        """For its own expressions."""
        return cls((*step.ancestors, step.node), step.point)

    @classmethod
    def after(cls, step: Step) -> "Spot":
        return cls(step.ancestors, end_of(step.node))


class Anchor(NamedTuple):
    """Two spots with one anchor see one value, if the way to the second passes the first.

    - after: the statement has run to its end.
    - head: the spot is in the statement, whose own expressions have made the write.
    - within: the spot is in a loop or a `try`, of which any part may have run.
    """

    how: Literal["after", "head", "within"]
    node: ast.AST
    point: Point


def _point(write: Write) -> Point:
    return write.point


def between(writes: Sequence[Write], start: Point, end: Point) -> slice:
    return slice(bisect_right(writes, start, key=_point), bisect_right(writes, end, key=_point))


def any_in(writes: Writes, node: ast.AST) -> bool:
    spans = (between(each, start_of(node), end_of(node)) for each in writes)
    return any(span.start < span.stop for span in spans)


def any_at(writes: Writes, anchor: Anchor) -> bool:
    """Whether one of the writes is among those that an anchor stands for."""
    if anchor.how != "head":
        return any_in(writes, anchor.node)
    return any(
        bisect_left(each, anchor.point, key=_point) < bisect_right(each, anchor.point, key=_point) for each in writes
    )


def last_write(writes: Writes, spot: Spot) -> Anchor | None:
    """None if nothing has been written since the scope was entered."""
    writes = [each for each in writes if each]
    if not writes:
        return None
    loop = next((each for each in reversed(spot.around) if isinstance(each, LOOPS) and any_in(writes, each)), None)
    limit = spot.point
    for _ in range(_MOST_SKIPPED):
        earlier = (each[index - 1] for each in writes if (index := bisect_right(each, limit, key=_point)))
        write = max(earlier, key=_point, default=None)
        if write is None or (loop and write.point <= start_of(loop)):
            return _within(loop, spot) if loop else None
        found = _seen_from(spot, write)
        if isinstance(found, Anchor):
            return found
        limit = min(found, (write.point[0], write.point[1] - 1))
    return Anchor("head", spot.around[-1], spot.point)


def _within(statement: ast.AST, spot: Spot) -> Anchor:
    handlers = (each for each in getattr(statement, "handlers", ()) if each in spot.around)
    block = next(handlers, None) or next(iter(block_around(statement, spot.point)), statement)
    return Anchor("within", statement, start_of(block))


def _seen_from(spot: Spot, write: Write) -> Anchor | Point:
    """For a write that cannot come before the spot, the point from which to look further back."""
    chain = (*write.step.ancestors, write.step.node)
    shared = next(
        (depth for depth, pair in enumerate(zip(chain, spot.around, strict=False)) if pair[0] is not pair[1]), None
    )
    shared = min(len(chain), len(spot.around)) if shared is None else shared
    if shared == len(chain):
        return Anchor("head", chain[-1], write.point)
    parent, statement = chain[shared - 1], chain[shared]
    if isinstance(statement, ast.match_case):
        return Anchor("within", parent, start_of(spot.around[shared]))  # a pattern that failed may have bound names
    in_handler = any(isinstance(each, ast.ExceptHandler) for each in spot.around[shared : shared + 1])
    own, other = block_around(parent, start_of(statement)), block_around(parent, spot.point)
    if isinstance(statement, ast.ExceptHandler):
        is_final = other is getattr(parent, "finalbody", None)
        return _within(parent, spot) if is_final else (statement.lineno, statement.col_offset - 1)
    if own is not other and isinstance(parent, ast.If):
        return start_of(own[0])
    is_after_try = hasattr(parent, "handlers") and other is getattr(parent, "orelse", None)
    if in_handler or (own is not other and not is_after_try):
        return _within(parent, spot)
    for branch, inner in zip(chain[shared:], chain[shared + 1 :], strict=False):
        if not isinstance(branch, ast.If):
            break
        if isinstance((block := block_around(branch, start_of(inner)))[-1], ast.Return | ast.Raise):
            return start_of(block[0])
    return Anchor("after", statement, end_of(statement))
