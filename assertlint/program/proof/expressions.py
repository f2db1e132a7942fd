"""Turns an expression into a term or a formula."""

import ast
from functools import partial, reduce

from assertlint.program.proof import elsewhere, variables
from assertlint.program.proof.formulas import (
    all_of,
    any_of,
    at_most,
    contained,
    counted,
    either,
    equal,
    identical,
    instance,
    less,
    negated,
    truth,
)
from assertlint.program.proof.frames import Frame
from assertlint.program.proof.terms import (
    NONE,
    SOMETHING,
    ZERO,
    Kind,
    Term,
    applied,
    at_least_zero,
    bare,
    constant,
    item,
    kind_of,
    length,
    made,
    operation,
    unknown,
)
from assertlint.program.proof.writes import Spot
from assertlint.program.resolve.names import home_of
from assertlint.summary.steps import end_of, start_of
from assertlint.summary.syntax import dotted, words

_DEEPEST = 16
_MOST_ITEMS = 100
_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.MatMult: "@",
}
_DISPLAYS: dict[type, str] = {ast.Tuple: "tuple", ast.List: "list", ast.Set: "set", ast.Dict: "dict"}
_MAKING: dict[type, str] = {
    ast.ListComp: "list",
    ast.SetComp: "set",
    ast.DictComp: "dict",
    ast.JoinedStr: "str",
    ast.GeneratorExp: SOMETHING,
    ast.Lambda: SOMETHING,
}
_BUILTINS: dict[str, Kind] = {
    **{name: name for name in words("int float str bytes bool list tuple set frozenset dict range")},
    **dict.fromkeys(words("abs type reversed enumerate zip sum round"), SOMETHING),
    **dict.fromkeys(words("callable hasattr issubclass all any"), "bool"),
    "sorted": "list",
    "ord": "int",
    "repr": "str",
    "chr": "str",
    "min": None,
    "max": None,
}
_TEXT_METHODS = words("lower upper strip lstrip rstrip format join")
_ASKING_METHODS = words("startswith endswith isdigit isalpha isalnum isidentifier keys values items issubset dim size")


def formula(frame: Frame, spot: Spot, node: ast.expr) -> Term:
    """That an expression is true."""
    if isinstance(node, ast.BoolOp) and frame.attempt.nesting < _DEEPEST:
        frame.attempt.nesting += 1
        parts = [formula(frame, spot, each) for each in node.values]
        frame.attempt.nesting -= 1
        return all_of(*parts) if isinstance(node.op, ast.And) else any_of(*parts)
    return truth(term(frame, spot, node))


def term(frame: Frame, spot: Spot, node: ast.expr) -> Term:
    attempt = frame.attempt
    if isinstance(node, ast.Constant):
        return constant(node.value)
    attempt.budget.spend()
    if attempt.nesting >= _DEEPEST:
        return unknown()
    attempt.nesting += 1
    found = _term(frame, spot, node)
    attempt.nesting -= 1
    return found


def _term(frame: Frame, spot: Spot, node: ast.expr) -> Term:
    of = partial(term, frame, spot)
    if name := dotted(node):
        return variables.read(frame, Spot(spot.around, start_of(node)), name)
    match node:
        case ast.Compare(left, signs, comparators):
            sides = [of(each) for each in (left, *comparators)]
            return "outcome", all_of(*map(_comparison, sides, signs, sides[1:]))
        case ast.Call():
            return _call(frame, spot, node)
        case ast.UnaryOp(ast.Not(), operand):
            return "outcome", negated(formula(frame, spot, operand))
        case ast.UnaryOp(ast.USub(), operand):
            value = of(operand)
            return constant(-value[2]) if value[:2] == ("constant", "float") else operation("-", ZERO, value)
        case ast.BinOp(left, sign, right):
            return combined(of(left), sign, of(right))
        case ast.BoolOp(sign, [*firsts, last]) if len(firsts) < 6:
            return reduce(partial(_short_circuit, sign), map(of, reversed(firsts)), of(last))
        case ast.IfExp(test, body, orelse):
            return either(formula(frame, spot, test), of(body), of(orelse))
        case ast.NamedExpr(target):
            return variables.read(frame, Spot(spot.around, end_of(node)), target.id)
    return _of_container(frame, spot, node)


def _of_container(frame: Frame, spot: Spot, node: ast.expr) -> Term:
    of = partial(term, frame, spot)
    match node:
        case ast.Subscript(value, key):
            return item(of(value), of(key))
        case ast.Slice(lower, upper, step):
            return "slice", *(of(each) if each else NONE for each in (lower, upper, step))
        case ast.Attribute(ast.Subscript() as value, attribute):
            return "attribute", of(value), attribute, variables.last_store(frame, spot, attribute)
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts) | ast.Dict(parts) if len(parts) <= _MOST_ITEMS:
            if not any(each is None or isinstance(each, ast.Starred) for each in parts):
                return _DISPLAYS[type(node)], *(of(each) for each in parts if each)
        case ast.ListComp(_, [ast.comprehension(iter=source, ifs=[])]):
            return made("list", length(of(source)), _opaque(frame, node))
    return _opaque(frame, node, _MAKING.get(type(node)) or _DISPLAYS.get(type(node)))


def _short_circuit(sign: ast.boolop, rest: Term, first: Term) -> Term:
    return either(truth(first), first, rest) if isinstance(sign, ast.Or) else either(truth(first), rest, first)


def _opaque(frame: Frame, node: ast.expr, kind: Kind = None) -> Term:
    return frame.symbol(end_of(node), (node,), kind)


def combined(left: Term, sign: ast.operator, right: Term) -> Term:
    return counted(_SIGNS[type(sign)], left, right)


def _comparison(left: Term, sign: ast.cmpop, right: Term) -> Term:
    if isinstance(sign, ast.Gt | ast.GtE):
        left, right = right, left
    if isinstance(sign, ast.Lt | ast.Gt):
        return less(left, right)
    if isinstance(sign, ast.LtE | ast.GtE):
        return at_most(left, right)
    test = (
        identical
        if isinstance(sign, ast.Is | ast.IsNot)
        else equal
        if isinstance(sign, ast.Eq | ast.NotEq)
        else contained
    )
    return negated(test(left, right)) if isinstance(sign, ast.IsNot | ast.NotEq | ast.NotIn) else test(left, right)


def builtin_called(frame: Frame, call: ast.expr) -> str:
    """The name of a function that nothing in the module binds, if it is called with plain arguments."""
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or not _is_plain(call):
        return ""
    name = call.func.id
    home = home_of(frame.scope, name)
    return "" if home.parent or home.bindings(name) else name


def _is_plain(call: ast.Call) -> bool:
    return not call.keywords and not any(isinstance(each, ast.Starred) for each in call.args)


def _call(frame: Frame, spot: Spot, call: ast.Call) -> Term:
    called = call.func
    is_known = isinstance(called, ast.Name) and (called.id in _BUILTINS or called.id in ("len", "isinstance"))
    if is_known and (name := builtin_called(frame, call)):
        return _builtin(name, [term(frame, spot, each) for each in call.args])
    is_asking = isinstance(called, ast.Attribute) and (called.attr in _ASKING_METHODS or called.attr in _TEXT_METHODS)
    if isinstance(called, ast.Attribute) and is_asking and _is_plain(call):
        receiver, *arguments = (term(frame, spot, each) for each in (called.value, *call.args))
        if called.attr in _ASKING_METHODS or kind_of(receiver) == "str" or not arguments:
            is_text = called.attr in _TEXT_METHODS and kind_of(receiver) == "str"
            return applied("str" if is_text else None, f".{called.attr}", receiver, *arguments)
    return elsewhere.result(frame, call)


def _builtin(name: str, arguments: list[Term]) -> Term:
    match name, arguments:
        case "len", [only]:
            return length(only)
        case "isinstance", [value, cls]:
            return "outcome", instance(value, cls)
        case "bool", [only]:
            return "outcome", truth(only)
        case "type", [only]:
            return applied(SOMETHING, name, bare(only))
        case "max", [one, other]:
            return either(less(one, other), other, one)
        case "min", [one, other]:
            return either(less(other, one), other, one)
        case "range", [stop]:
            return made("range", at_least_zero(stop), stop)
        case "list" | "set" | "dict" | "tuple", []:
            return (name,)
    return applied(_BUILTINS.get(name), name, *arguments)
