"""Evidence from what kind of thing the condition asks."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case
from assertlint.classify.origins import is_fixed
from assertlint.classify.weights import Cue
from assertlint.index.syntax import conjuncts, dotted, is_special, last_name, words

_ALTERNATIVES = re.compile(r"Optional|Union|\|")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_PLAIN_TYPES = words("int float str bytes bool list tuple dict set Sequence Iterable Mapping Number Tensor ndarray")


def cues(case: Case) -> Iterator[Cue]:
    if case.narrows and _may_be_for_a_type_checker(case):
        yield Cue("type-narrowing")
    called = {node.func for node in case.nodes if isinstance(node, ast.Call)}
    kinds = dict.fromkeys(_kind_of(node) for node in case.nodes if node not in called)
    yield from (Cue(kind) for kind in kinds if kind)


def _kind_of(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(attr=name) if name.startswith("_") and not is_special(name):
            return "private-attribute"
        case ast.Compare(left, [operator, *_], [right, *_]):
            if isinstance(operator, _ORDERINGS) and (is_fixed(left) or is_fixed(right)):
                return "range-check"
            if isinstance(operator, ast.IsNot) and is_fixed(right):
                return "presence-check"
            if isinstance(operator, ast.In) and is_fixed(right):
                return "choice-check"
        case ast.Call(ast.Name("callable" | "hasattr" | "issubclass")):
            return "duck-type-check"
        case ast.Call(ast.Name("isinstance"), [_, ast.Tuple() | ast.BinOp()]):
            return "duck-type-check"
        case ast.Call(ast.Name("isinstance"), [_, cls]) if last_name(cls) in _PLAIN_TYPES:
            return "plain-type-check"
    return None


def _may_be_for_a_type_checker(case: Case) -> bool:
    """None asks about what a file sent, or about a parameter that has only one type."""
    test, outside = conjuncts(case.tested[0])[0], case.nearest("outside")
    if outside and outside.value.closeness > 0.6 and not outside.value.hops:
        return False
    narrowed = test.args[0] if isinstance(test, ast.Call) and test.args else getattr(test, "left", test)
    if parameter := case.scope.parameters.get(dotted(narrowed)):
        return bool(parameter.annotation and _ALTERNATIVES.search(case.module.segment(parameter.annotation)))
    functions = filter(None, (outer.function for outer in case.scope.outwards()))
    return any(node.returns or any(arg.annotation for arg in node.args.args) for node in functions)
