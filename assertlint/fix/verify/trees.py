"""Compares two syntax trees, without recursion."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from assertlint.fix.verify.operands import Names
from assertlint.index.syntax import DEFINITIONS, start_of

# By its start, a test of the statements that follow in the place of an old one. It takes as many as it needs.
Changed = Mapping[tuple[int, int], Callable[[ast.stmt, Iterator[ast.stmt], Names], bool]]
Gaps = Mapping[str, Callable[[Any], bool]]  # a test of whatever stands in the place of a name
_NO_GAPS: Gaps = {}
_MISSING = object()


def same(one: ast.AST | None, other: ast.AST | None, gaps: Gaps = _NO_GAPS) -> bool:
    return one is not None and difference(one, other, {}, gaps) is None


def difference(old: ast.AST, new: ast.AST | None, changed: Changed, gaps: Gaps = _NO_GAPS) -> str | None:
    pending: list[tuple[Any, Any, Names]] = [(old, new, Names(old, None))]
    for one, other, names in pending:
        fits = gaps.get(one.id) if type(one) is ast.Name else None
        if fits and fits(other):
            continue
        if fits or type(one) is not type(other) or not (isinstance(one, ast.AST | list) or one == other):
            return f"other code would change, in or near line {start_of(names.node)[0] or 1}"
        if isinstance(one, ast.AST):
            inner = Names(one, names) if isinstance(one, DEFINITIONS) else names
            for field in one._fields:
                if (mine := getattr(one, field, None)) is not (theirs := getattr(other, field, None)):
                    pending.append((mine, theirs, inner))
        elif isinstance(one, list):
            following = iter(other)
            for node in one:
                if not (is_made_by := isinstance(node, ast.stmt) and changed.get(start_of(node))):
                    pending.append((node, next(following, _MISSING), names))
                elif not is_made_by(node, following, names):
                    return f"the new check at line {node.lineno} would not mean the same"
            pending += [(_MISSING, extra, names) for extra in following]
    return None
