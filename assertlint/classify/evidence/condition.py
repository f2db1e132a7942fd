"""Evidence from what kind of thing the condition asks."""

import ast
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue, is_stored, share
from assertlint.summary.syntax import conjuncts, last_name

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_TOLERANCE_CALLS = frozenset({"allclose", "isclose", "array_equal"})


PRIORS = {
    "unreachable": -0.5,
    "type-narrowing": -1.2,
    "presence-check": -0.7,
    "range-check": 0.4,
    "tolerance-check": -1.0,
    "private-attribute": -0.7,
    "duck-type-check": 0.4,
    "several-requirements": 0.5,
}


def cues(case: Case) -> Iterator[Cue]:
    if case.always_fails:
        yield Cue("unreachable", "It marks a branch that is not meant to be reached.", case.place)
    yield from _narrowing(case)
    comparisons = [node for node in case.nodes if isinstance(node, ast.Compare)]
    if any(_is_limit(comparison) for comparison in comparisons):
        yield Cue("range-check", "It checks that a number is in range.", case.place)
    if any(_is_tolerance(node) for node in case.nodes):
        yield Cue("tolerance-check", "It compares numbers within a tolerance, as checks of a result do.", case.place)
    if any(map(_accepts_several_types, case.nodes)):
        yield Cue("duck-type-check", "It accepts values of several types, as checks of arguments do.", case.place)
    if not case.always_fails and any(len(conjuncts(option)) > 1 for option in _options(case.tested[0])):
        yield Cue("several-requirements", "It lists several requirements.", case.place)
    if _reads_private_attribute(case) and not (case.origin and is_stored(case.origin) and share(case.origin) > 0.8):
        yield Cue("private-attribute", "It reads a private attribute.", case.place)


def _options(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) else [test]


def _reads_private_attribute(case: Case) -> bool:
    called = {node.func for node in case.nodes if isinstance(node, ast.Call)}
    attributes = (node for node in case.nodes if isinstance(node, ast.Attribute) and node not in called)
    return any(node.attr.startswith("_") and not node.attr.startswith("__") for node in attributes)


def _accepts_several_types(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id="callable" | "hasattr" | "issubclass")):
            return True
        case ast.Call(func=ast.Name(id="isinstance"), args=[_, ast.Tuple() | ast.BinOp()]):
            return True
    return False


def _narrowing(case: Case) -> Iterator[Cue]:
    if case.checks_outside_content:  # no type checker can know what a file or a peer sent
        return
    if case.narrowing.for_type_checker:
        yield Cue("type-narrowing", "It narrows a type in annotated code, as a type checker asks for.", case.place)
    if case.narrowing.of_presence:
        yield Cue("presence-check", "It only asks that a value has been set.", case.place)


def _is_limit(comparison: ast.Compare) -> bool:
    sides = (comparison.left, *comparison.comparators)
    return isinstance(comparison.ops[0], _ORDERINGS) and any(isinstance(side, ast.Constant) for side in sides)


def _is_tolerance(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return isinstance(node.value, float) and 0 < node.value < 1e-3
    return isinstance(node, ast.Call) and last_name(node.func) in _TOLERANCE_CALLS
