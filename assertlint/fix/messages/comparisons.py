"""The templates for a comparison."""

import ast
import re

from assertlint.fix.messages.requirement import NoTemplateError, Requirement, listed
from assertlint.fix.messages.terms import Terms
from assertlint.index.syntax import dotted, walk

_BOUNDS = {ast.Lt: "less than", ast.LtE: "at most", ast.Gt: "greater than", ast.GtE: "at least"}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_SIGNS = {"greater than 0": "positive", "at least 0": "non-negative", "less than 0": "negative"}
_NEGATIONS = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}


def comparison(terms: Terms, test: ast.Compare) -> Requirement:
    left, operator, right = test.left, type(test.ops[0]), test.comparators[0]
    if len(test.ops) > 1:
        return _range(terms, test)
    if operator in _NEGATIONS:
        return comparison(terms, ast.Compare(left, [_NEGATIONS[operator]()], [right])).negated()
    if operator is ast.In:
        return _membership(terms, left, right)
    if is_constant(left) or (terms.is_given(right) and not terms.is_given(left)):
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    if operator in _BOUNDS:
        return _demand(terms, left, f"{_BOUNDS[operator]} {_limit(terms, right)}")
    if isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mod) and ast.unparse(right) == "0":
        divisor = _limit(terms, left.right)
        return Requirement(terms.name(left.left), "be even" if divisor == "2" else f"be divisible by {divisor}")
    if is_constant(right):
        return _demand(terms, left, _limit(terms, right))
    (one, measure), (other, other_measure) = _measured(left), _measured(right)
    if measure and measure == other_measure:
        return Requirement(f"{terms.name(one)} and {terms.name(other)}", f"have the same {measure}")
    return Requirement(terms.name(left), f"equal {terms.name(right)}")


def is_constant(code: ast.expr) -> bool:
    """For a literal, or a constant such as `LIMIT`, `Mode.FAST` or `np.uint8`."""
    is_named = re.fullmatch(r"(?:\w+\.)*_?[A-Z][A-Z\d_]+|(?:np|torch)\.\w+", dotted(code))
    return bool(is_named) or not any(isinstance(node, ast.Name) for node in walk(code))


def _measured(node: ast.expr) -> tuple[ast.expr, str]:
    """What is measured, and the word for the measure if it is one."""
    match node:
        case ast.Attribute(thing, "ndim") | ast.Call(ast.Attribute(thing, "dim"), []):
            return thing, "number of dimensions"
        case ast.Call(ast.Name("len"), [thing]):
            return thing, "length"
        case ast.Attribute(thing, "shape" | "dtype" as word):
            return thing, word
    return node, ""


def _limit(terms: Terms, node: ast.expr) -> str:
    """A number that the caller cannot look up is shown, and not named."""
    is_number = type(getattr(terms.constant(node), "value", None)) in (int, float)
    return (is_number and terms.field(node)) or terms.name(node)


def _demand(terms: Terms, subject: ast.expr, amount: str) -> Requirement:
    """`amount` is such as "3", "2 or 3" or "at least 1"."""
    thing, measure = _measured(subject)
    name = terms.name(thing)
    if measure == "length" and amount in ("0", "greater than 0", "at least 1"):
        return Requirement(name, "be empty", negative=amount != "0")
    if measure == "number of dimensions":
        return Requirement(name, f"have {amount} {'dimension' if re.fullmatch('[^2-9]*1', amount) else 'dimensions'}")
    if measure:
        return Requirement(name, f"have {measure} {amount}")
    return Requirement(name, "be empty" if amount == "''" else f"be {_SIGNS.get(amount.removesuffix('.0'), amount)}")


def _membership(terms: Terms, item: ast.expr, container: ast.expr) -> Requirement:
    if isinstance(container, ast.Tuple | ast.List | ast.Set) and container.elts:
        return _demand(terms, item, listed([terms.name(choice) for choice in container.elts], "or"))
    if is_constant(item):
        return Requirement(terms.name(container), f"contain {terms.name(item)}")
    if terms.is_given(container) and not terms.is_given(item):
        return Requirement(terms.name(container), f"contain {terms.field(item, '{}!r') or terms.name(item)}")
    choices = terms.field(container) if isinstance(terms.constant(container), ast.Tuple | ast.List | ast.Set) else ""
    return Requirement(terms.name(item), f"be one of {choices}" if choices else f"be in {terms.name(container)}")


def _range(terms: Terms, test: ast.Compare) -> Requirement:
    first, *later = [type(operator) for operator in test.ops]
    if len(later) > 1 or not {first, *later} <= {ast.Lt, ast.LtE} or is_constant(test.comparators[0]):
        raise NoTemplateError
    low, high = _limit(terms, test.left), _limit(terms, test.comparators[1])
    bounds = f"{_BOUNDS[_MIRRORED[first]]} {low} and {_BOUNDS[later[0]]} {high}"
    return _demand(terms, test.comparators[0], bounds if ast.Lt in (first, *later) else f"between {low} and {high}")
