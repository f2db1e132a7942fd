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
    called = {node.func for node in case.nodes if isinstance(node, ast.Call)}
    kinds = dict.fromkeys(_kind_of(node) for node in case.nodes if node not in called)
    yield from (Cue(kind) for kind in kinds if kind and not (case.narrows and kind == "several-requirements"))


def _kind_of(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(attr=name) if name.startswith("_") and not is_special(name):
            return "private-attribute"
        case ast.BoolOp(ast.And()):
            return "several-requirements"
        case ast.Constant(float(number)) if 0 < number < 1e-3:
            return "tolerance-check"
        case ast.Compare(left, [operator, *_], [right, *_]):
            if isinstance(operator, _ORDERINGS) and (is_fixed(left) or is_fixed(right)):
                return "range-check"
            if isinstance(operator, ast.In) and is_fixed(right):
                return "choice-check"
            if isinstance(operator, ast.Is) and not is_fixed(right):
                return "identity-check"
        case ast.Call(ast.Name("callable" | "hasattr" | "issubclass")) | ast.Call(
            ast.Name("isinstance"), [_, ast.Tuple() | ast.BinOp()]
        ):
            return "duck-type-check"
        case ast.Call(ast.Name("isinstance"), [_, cls]) if last_name(cls) in _PLAIN_TYPES:
            return "plain-type-check"
        case ast.Call(function) if last_name(function) in _TOLERANCE_CALLS:
            return "tolerance-check"
    return None


def _narrowing(case: Case) -> Iterator[Cue]:
    test, outside = conjuncts(case.tested[0])[0], case.nearest("outside")
    narrowed = test.args[0] if isinstance(test, ast.Call) and test.args else getattr(test, "left", test)
    parameter = case.scope.parameters.get(dotted(narrowed))
    # No type checker asks about what a file sent, or about a parameter that has only one type.
    if (outside and outside.value.closeness > 0.6 and not outside.value.hops) or (
        parameter and not _has_alternatives(parameter.annotation)
    ):
        return
    functions = filter(None, (outer.function for outer in case.scope.outwards()))
    if any(node.returns or any(arg.annotation for arg in node.args.args) for node in functions):
        yield Cue("type-narrowing")
    if not isinstance(test, ast.Call | ast.UnaryOp) and not parameter:
        yield Cue("presence-check")


def _has_alternatives(annotation: ast.expr | None) -> bool:
    for node in walk(annotation) if annotation else ():
        text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else last_name(node)
        if isinstance(node, ast.BinOp) or any(word in text for word in ("Optional", "Union", "|")):
            return True
    return False
