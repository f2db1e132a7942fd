"""Evidence from what kind of thing the condition asks."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case
from assertlint.classify.origins import is_fixed
from assertlint.classify.weights import Cue
from assertlint.index.syntax import conjuncts, dotted, is_special, last_name, walk, words

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_TOLERANCE_CALLS = words("allclose isclose array_equal")
_PLAIN_TYPES = words("int float str bytes bool list tuple dict set Sequence Iterable Mapping Number Tensor ndarray")


def cues(case: Case) -> Iterator[Cue]:
    if case.always_fails:
        yield Cue("unreachable")
    elif case.narrows:
        yield from _narrowing(case)
    if not case.always_fails and any(
        isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And) for node in case.nodes
    ):
        yield Cue("several-requirements")
    called = {node.func for node in case.nodes if isinstance(node, ast.Call)}
    yield from map(Cue, dict.fromkeys(filter(None, (_kind_of(node) for node in case.nodes if node not in called))))


def _kind_of(node: ast.AST) -> str | None:
    match node:
        case ast.Name():
            pass
        case ast.Attribute(attr=name):
            if name.startswith("_") and not is_special(name):
                return "private-attribute"
            if name in ("shape", "ndim", "dtype"):
                return "shape-check"
        case ast.Constant(float(number)) if 0 < number < 1e-3:
            return "tolerance-check"
        case ast.Compare(left, [operator, *_], [right, *_]):
            if isinstance(operator, _ORDERINGS):
                return (
                    "range-check"
                    if isinstance(left, ast.Constant) or isinstance(right, ast.Constant)
                    else "order-check"
                )
            if isinstance(operator, ast.In) and is_fixed(right):
                return "choice-check"
            if isinstance(operator, ast.Is) and not is_fixed(right):
                return "identity-check"
            if isinstance(operator, ast.Eq) and isinstance(right, ast.Constant) and type(right.value) is int:
                return "exact-number"
        case ast.UnaryOp(ast.Not(), ast.Name() | ast.Attribute()):
            return "absence-check"
        case ast.Call(ast.Name("callable" | "hasattr" | "issubclass")):
            return "duck-type-check"
        case ast.Call(ast.Name("isinstance"), [_, classes]):
            if isinstance(classes, ast.Tuple | ast.BinOp):
                return "duck-type-check"
            return "plain-type-check" if last_name(classes) in _PLAIN_TYPES else "class-check"
        case ast.Call(function) if last_name(function) in _TOLERANCE_CALLS:
            return "tolerance-check"
    return None


def _narrowing(case: Case) -> Iterator[Cue]:
    test = conjuncts(case.tested[0])[0]
    is_type_test = isinstance(test, ast.Call | ast.UnaryOp)
    name = next(
        filter(
            None,
            (dotted(node) for node in walk(test)[1:] or [test] if last_name(node) not in ("isinstance", "hasattr")),
        ),
        "",
    )
    parameter = case.scope.parameters.get(name)
    outside = case.nearest("outside")
    if outside and outside.value.closeness > 0.6 and not outside.value.hops:
        return  # no type checker can know what a file or a peer sent
    if parameter and not _has_alternatives(parameter.annotation):
        return
    functions = filter(None, (outer.function for outer in case.scope.outwards()))
    if any(node.returns or any(arg.annotation for arg in node.args.args) for node in functions):
        yield Cue("type-narrowing")
    if not is_type_test and not parameter:
        yield Cue("presence-check")
    latest = [bound for bound in case.scope.bindings.get(name, ())[:8] if bound.site.number < case.site.number][-1:]
    if latest and not is_type_test and isinstance(latest[0].value, ast.IfExp | ast.BoolOp):
        yield Cue("defaulted", name, latest[0].site.place)


def _has_alternatives(annotation: ast.expr | None) -> bool:
    for node in walk(annotation) if annotation else ():
        text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else last_name(node)
        if isinstance(node, ast.BinOp) or any(word in text for word in ("Optional", "Union", "|")):
            return True
    return False
