"""Comparisons in words: of values, and of lengths, ranks, shapes and types."""

import ast
import re
from typing import NamedTuple

from assertlint.fix.plan.wording.clause import Clause, joined, listed
from assertlint.fix.plan.wording.internals import is_internal, spelled_out
from assertlint.fix.plan.wording.secrets import holds_secret
from assertlint.fix.plan.wording.terms import UNSAYABLE, Terms, is_lookup, type_name
from assertlint.summary.syntax import dotted, last_name

_Operator = type[ast.cmpop]

_RANK = "number of dimensions"
_AFFIRMED: dict[_Operator, _Operator] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
_MIRRORED: dict[_Operator, _Operator] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_BOUNDS: dict[_Operator, str] = {ast.Gt: "greater than", ast.GtE: "at least", ast.Lt: "less than", ast.LtE: "at most"}
_COUNTS = {**_BOUNDS, ast.Gt: "more than", ast.Lt: "fewer than", ast.Eq: "", ast.In: ""}
_SIGNS = {ast.Gt: ("be positive", False), ast.GtE: ("be negative", True), ast.Lt: ("be negative", False)}
_NUMBERS = re.compile(r"\d+(?:(?:,| or) \d+)*|\0[\w.]+\0")
_MEMBER = re.compile(r"[\w.]+\.[A-Z_\d]{2,}")  # of an enumeration
_AXES = re.compile(r"[-:\d]+")
_SENTINEL = re.compile(r"(?i)_(?:missing|unset|sentinel|not_?set|not_?given|undefined|no_?value)")


class _Measure(NamedTuple):
    """`len(x)` is the length of `x`, and so on."""

    kind: str
    thing: ast.expr


def comparison(terms: Terms, test: ast.Compare) -> Clause | None:
    if holds_secret(test):
        return None
    test = spelled_out(terms, test)
    if len(test.ops) == 1:
        return _single(terms, test.left, type(test.ops[0]), test.comparators[0])
    if all(isinstance(operator, ast.Eq) for operator in test.ops):
        return _all_equal(terms, [test.left, *test.comparators])
    return _range(terms, test)


def against_internal(terms: Terms, condition: ast.expr) -> tuple[str, ast.expr | None] | None:
    """The message and its measure, if a value is held against something that a caller cannot know by its name."""
    if not isinstance(condition, ast.Compare) or len(condition.ops) > 1 or holds_secret(condition):
        return None
    test = spelled_out(terms, condition)
    subject, operator, other = test.left, type(test.ops[0]), test.comparators[0]
    if operator in (ast.Eq, ast.NotEq) and not is_internal(terms, other, subject):
        subject, other = other, subject
    if operator not in (ast.Eq, ast.NotEq, ast.In, ast.NotIn) or not is_internal(terms, other, subject):
        return None
    match subject:
        case ast.Subscript(ast.Attribute(attr="shape") as shape):
            subject = shape
        case ast.Call(ast.Attribute(thing, "size"), [_]):
            return (f"{terms.name(thing)} has the wrong size", None) if dotted(thing) else None
    measure = _measure(subject)
    if isinstance(subject, ast.Call) and subject.args and not measure and not is_lookup(subject):
        return (f"unsupported {terms.parameters_in(subject)}", None) if operator is ast.In else None
    is_part = isinstance(subject, ast.Subscript) and isinstance(getattr(subject.slice, "value", None), int)
    name = terms.name(measure.thing if measure else getattr(subject, "value", subject) if is_part else subject)
    if UNSAYABLE in name or isinstance(subject, ast.Constant):
        return None
    if measure:
        fault = "the wrong" if operator is ast.Eq else "an unsupported"
        return f"{name} has {fault} {measure.kind}", subject if dotted(measure.thing) else None
    return f"{'unsupported' if operator is ast.In else 'invalid'} {name}", None


def _single(terms: Terms, left: ast.expr, operator: _Operator, right: ast.expr) -> Clause:
    if operator in _AFFIRMED:
        return _single(terms, left, _AFFIRMED[operator], right).negated()
    if isinstance(left, ast.Constant) and operator is ast.In:
        if dotted(right) == terms.keywords and str(left.value).isidentifier():
            return Clause(str(left.value), "be given")
        return Clause(terms.name(right), f"contain {terms.name(left)}")
    if isinstance(left, ast.Constant) or (dotted(left) == "self" and operator is not ast.In):
        left, operator, right = right, _MIRRORED.get(operator, operator), left
    alike = _distinct(terms, left, right) or _alike(terms, [left, right]) if operator is ast.Eq else None
    clause = alike or _measured(terms, left, operator, right) or _relation(terms, left, operator, right)
    match left:
        case ast.Subscript(ast.Attribute(thing, "shape"), axes) | ast.Call(ast.Attribute(thing, "size"), [axes], []):
            is_plain = dotted(thing) and _AXES.fullmatch(terms.code(axes))
            return clause._replace(measured=left) if is_plain else clause
    return clause


def _range(terms: Terms, test: ast.Compare) -> Clause | None:
    operators = [type(operator) for operator in test.ops]
    operands = [test.left, *test.comparators]
    if set(operators) <= {ast.Gt, ast.GtE}:
        operators, operands = [_MIRRORED[operator] for operator in reversed(operators)], operands[::-1]
    if len(operators) != 2 or not set(operators) <= {ast.Lt, ast.LtE}:
        return None
    (lower, upper), (low, subject, high) = operators, map(terms.name, operands)
    if lower is upper:
        return Clause(subject, f"be {'strictly ' * (lower is ast.Lt)}between {low} and {high}")
    return Clause(subject, f"be {_BOUNDS[_MIRRORED[lower]]} {low} and {_BOUNDS[upper]} {high}")


def _all_equal(terms: Terms, operands: list[ast.expr]) -> Clause | None:
    if isinstance(operands[-1], ast.Constant):
        return joined([_single(terms, each, ast.Eq, operands[-1]) for each in operands[:-1]], "and")
    return _alike(terms, operands) or Clause(listed([terms.name(each) for each in operands], "and"), "be equal")


def _distinct(terms: Terms, left: ast.expr, right: ast.expr) -> Clause | None:
    """For `len(x) == len(set(x))`."""
    for one, other in (left, right), (right, left):
        match one, other:
            case ast.Call(ast.Name("len"), [items]), ast.Call(ast.Name("len"), [ast.Call(maker, [same])]):
                if last_name(maker) in ("set", "frozenset", "unique") and ast.dump(items) == ast.dump(same):
                    return Clause(terms.name(items), "contain duplicates", negative=True)
    return None


def _alike(terms: Terms, operands: list[ast.expr]) -> Clause | None:
    """For equal operands that are one measure, or one attribute, of different things."""
    measures = [_measure(each) or _attribute(each) for each in operands]
    kinds = {measure and measure.kind for measure in measures}
    if len(kinds) > 1 or None in kinds:
        return None
    things = [terms.name(measure.thing) for measure in measures if measure and dotted(measure.thing) != "self"]
    own = f" as {terms.name(ast.Name('self'))}" if len(things) < len(operands) else ""
    return Clause(listed(things, "and"), f"have the same {kinds.pop()}{own}")


def _relation(terms: Terms, left: ast.expr, operator: _Operator, right: ast.expr) -> Clause:
    subject, other = terms.name(left), terms.name(right)
    match left:
        case ast.Call(func=ast.Name(id="type"), args=[thing]) if isinstance(right, ast.Call) and _is_type_of(right):
            return Clause(f"{terms.name(thing)} and {terms.name(right.args[0])}", "have the same type")
        case ast.Call(func=ast.Name(id="type"), args=[thing]) if not isinstance(right, ast.Call):
            return Clause(terms.name(thing), f"be {terms.instance_of(right)}", measured=type_name(thing))
        case ast.BinOp(op=ast.Mod()) if operator is ast.Eq and (clause := remainder(terms, left, other)):
            return clause
    if operator is ast.In:
        is_listed = isinstance(right, ast.Tuple | ast.List | ast.Set)
        among = "one of" if dotted(right) in terms.shown else "in"
        return Clause(subject, f"be {terms.choices(right)}" if is_listed else f"be {among} {other}")
    if operator is ast.Is and _SENTINEL.fullmatch(other):
        return Clause(subject, "be given", negative=True)
    if operator in _SIGNS and other in ("0", "0.", "0.0"):
        return Clause(subject, *_SIGNS[operator])
    if operator in _BOUNDS:
        return Clause(subject, f"be {_BOUNDS[operator]} {other}")
    if other in ("''", "b''", "[]", "()", "{}"):
        return Clause(subject, "be empty")
    is_plain = operator is ast.Is or isinstance(right, ast.Constant | ast.UnaryOp) or dotted(right) in terms.shown
    return Clause(subject, f"be {other}" if is_plain or _MEMBER.fullmatch(other) else f"equal {other}")


def _is_type_of(call: ast.Call) -> bool:
    return dotted(call.func) == "type" and len(call.args) == 1


def remainder(terms: Terms, division: ast.BinOp, value: str) -> Clause | None:
    """For `a % b == value`."""
    divisor = terms.name(division.right)
    parity = {("2", "0"): "be even", ("2", "1"): "be odd"}.get((divisor, value))
    if parity or value == "0":
        return Clause(terms.name(division.left), parity or f"be divisible by {divisor}")
    return None


def _measured(terms: Terms, left: ast.expr, operator: _Operator, right: ast.expr) -> Clause | None:
    measure = _measure(left)
    if measure is None or operator not in _COUNTS:
        return None
    subject, amount = terms.name(measure.thing), terms.choices(right)
    # To show anything but a plain name would index or call a second time.
    shown = left if dotted(measure.thing) and "\n" not in terms.site.module.segment(left) else None
    if measure.kind == "dtype":
        if operator is ast.Eq or (operator is ast.In and isinstance(right, ast.Tuple | ast.List | ast.Set)):
            return Clause(subject, f"have dtype {amount}", False, shown)
    elif measure.kind == "shape":
        if operator is ast.Eq and isinstance(right, ast.Tuple):
            return Clause(subject, f"have shape {terms.name(right)}", False, shown)
    elif measure.kind == "length" and (operator, amount) in ((ast.Gt, "0"), (ast.GtE, "1"), (ast.Eq, "0")):
        return Clause(subject, "be empty", negative=operator is not ast.Eq)
    elif _NUMBERS.fullmatch(amount) and not (operator is ast.In and dotted(right)):
        return Clause(subject, _counted(terms, measure, _COUNTS[operator], amount), False, shown)
    clause = _relation(terms, left, operator, right)
    return clause._replace(subject=f"the {measure.kind} of {subject}", measured=shown)


def _counted(terms: Terms, measure: _Measure, bound: str, amount: str) -> str:
    if measure.kind == "length" and not bound:
        return f"have length {amount}"
    declared = terms.declared_type(measure.thing)
    unit = "dimension" if measure.kind == _RANK else {"str": "character", "bytes": "byte"}.get(declared, "item")
    if unit == "item" and not declared and not last_name(measure.thing).endswith("s"):
        return f"have a length of {bound.replace('fewer', 'less')} {amount}"  # it may be text
    return f"have {f'{bound} {amount}'.strip()} {unit}{'s' * (amount != '1')}"


def _measure(node: ast.expr) -> _Measure | None:
    match node:
        case ast.Call(
            func=ast.Name(id="len"),
            args=[ast.Attribute(attr="shape", value=thing) | ast.Call(func=ast.Attribute(attr="size", value=thing))],
        ):
            return _Measure(_RANK, thing)
        case ast.Call(func=ast.Name(id="len"), args=[thing]):
            return _Measure("length", thing)
        case ast.Attribute(attr="ndim", value=thing) | ast.Call(func=ast.Attribute(attr="dim", value=thing), args=[]):
            return _Measure(_RANK, thing)
        case ast.Attribute(attr="shape" | "dtype" as kind, value=thing):
            return _Measure(kind, thing)
    return None


def _attribute(node: ast.expr) -> _Measure | None:
    return _Measure(node.attr.lstrip("_"), node.value) if isinstance(node, ast.Attribute) else None
