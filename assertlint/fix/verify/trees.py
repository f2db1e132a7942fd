"""Compares two syntax trees, without recursion."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from assertlint.index.syntax import start_of

# By its start, a test of the statements that follow in the place of an old one. It takes as many as it needs.
Changed = Mapping[tuple[int, int], Callable[[ast.stmt, Iterator[ast.stmt]], bool]]
Gaps = Mapping[str, Callable[[Any], bool]]  # a test of whatever stands in the place of a name
_Pairs = list[tuple[Any, Any]]
_NO_GAPS: Gaps = {}


def same(one: ast.AST | None, other: ast.AST | None, gaps: Gaps = _NO_GAPS) -> bool:
    return one is not None and difference(one, other, {}, gaps) is None


def difference(old: ast.AST, new: ast.AST | None, changed: Changed, gaps: Gaps = _NO_GAPS) -> str | None:
    pending: _Pairs = [(old, new)]
    for one, other in pending:
        if type(one) is ast.Name and one.id in gaps:
            if not gaps[one.id](other):
                return _differs(one)
            continue
        if type(one) is not type(other):
            return _differs(one)
        for field in one._fields:
            mine, theirs = getattr(one, field, None), getattr(other, field, None)
            if changed and type(mine) is list and mine and isinstance(mine[0], ast.stmt):
                if problem := _pair_statements(mine, iter(theirs or ()), changed, pending):
                    return problem
            elif not _pair(mine, theirs, pending):
                return _differs(one)
    return None


def _pair_statements(old: list[ast.stmt], new: Iterator[ast.stmt], changed: Changed, pending: _Pairs) -> str | None:
    for node in old:
        is_made_by = changed.get(start_of(node))
        if not is_made_by:
            pending.append((node, next(new, None)))
        elif not is_made_by(node, new):
            return f"the new check at line {node.lineno} would not mean the same"
    return _differs(old[-1]) if next(new, None) else None


def _pair(mine: Any, theirs: Any, pending: _Pairs) -> bool:
    if isinstance(mine, ast.AST):
        pending.append((mine, theirs))
        return True
    if type(mine) is list:
        return len(mine) == len(theirs) and all(_pair(a, b, pending) for a, b in zip(mine, theirs, strict=True))
    return type(mine) is type(theirs) and bool(mine == theirs)


def _differs(node: ast.AST) -> str:
    return f"other code would change, near line {getattr(node, 'lineno', 1)}"
