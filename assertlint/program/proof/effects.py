"""What running a statement or an expression may do. Whatever is not known to be harmless may change any object."""

import ast
from typing import NamedTuple

from assertlint.program.model import Scope, query
from assertlint.program.proof.checks import required_by
from assertlint.program.resolve import home_of, starred_home
from assertlint.summary.syntax import dotted, walk, words

_HARMLESS = (
    *(ast.Name, ast.Constant, ast.BoolOp, ast.IfExp, ast.expr_context, ast.boolop, ast.Not),
    *(ast.Compare, ast.Is, ast.IsNot, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    *(ast.UnaryOp, ast.USub, ast.Assign, ast.AnnAssign, ast.Expr, ast.If, ast.Pass),
)
# These can run a property or an overloaded operator, fill a defaultdict or use up an iterator.
_MOSTLY_HARMLESS = (
    *(ast.BinOp, ast.operator, ast.In, ast.NotIn, ast.Slice),
    *(ast.JoinedStr, ast.FormattedValue, ast.Dict, ast.Set),
)
_HARMLESS_CALLS = words("len isinstance")
_MOSTLY_HARMLESS_CALLS = words("abs bool callable float hasattr int issubclass max min print repr round str type")
LEAVING = (ast.Raise, ast.Return, ast.Break, ast.Continue)


class Names(NamedTuple):
    read: set[str]
    bound: set[str]


@query
def names_in(scope: Scope, code: ast.AST) -> Names:
    """Those of inner scopes count too, which errs on the safe side."""
    found = Names(set(), set())
    for node in walk(code):
        if isinstance(node, ast.Name):
            (found.read if isinstance(node.ctx, ast.Load) else found.bound).add(node.id)
        elif name := getattr(node, "asname", None) or getattr(node, "name", None) or getattr(node, "rest", None):
            found.bound.add(str(name).partition(".")[0])
    return found


@query
def set_from_afar(function: Scope) -> set[str]:
    """The variables that an inner function or a generator can set, at a time that the order of lines does not show."""
    found: set[str] = set()
    for node in walk(function.node):
        if isinstance(node, ast.Nonlocal):
            found.update(node.names)
        elif isinstance(node, ast.GeneratorExp):
            found.update(each.target.id for each in walk(node) if isinstance(each, ast.NamedExpr))
    return found


def is_builtin(scope: Scope, name: str) -> bool:
    home = home_of(scope, name)
    return not home.parent and not home.bindings(name) and not starred_home(scope.module, name)


@query
def may_change_objects(scope: Scope, code: ast.AST, is_strict: bool) -> bool:
    """On a way that comes out at its end. So the message of a check never counts, in whichever form it is written."""
    pending = [code]
    for node in pending:
        if test := required_by(node):
            pending.append(test)
        elif isinstance(node, ast.Compare) and _is_among_constants(node):
            pending.append(node.left)
        elif not isinstance(node, LEAVING):
            if not _is_harmless(scope, node, is_strict):
                return True
            pending += ast.iter_child_nodes(node)
    return False


def _is_among_constants(test: ast.Compare) -> bool:
    """As in `mode in ("r", "w")`."""
    match test:
        case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]):
            return all(isinstance(getattr(item, "operand", item), ast.Constant) for item in items)
    return False


def _is_harmless(scope: Scope, node: ast.AST, is_strict: bool) -> bool:
    if isinstance(node, ast.Call):
        name = dotted(node.func)
        is_listed = name in _HARMLESS_CALLS or (not is_strict and name in _MOSTLY_HARMLESS_CALLS)
        return is_listed and is_builtin(scope, name)
    if isinstance(node, ast.Tuple | ast.List):
        return isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Attribute | ast.Subscript):
        return isinstance(node.ctx, ast.Load) and not is_strict
    return isinstance(node, _HARMLESS) or (not is_strict and isinstance(node, _MOSTLY_HARMLESS))
