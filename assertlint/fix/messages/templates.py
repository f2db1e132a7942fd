"""From a condition to what it requires, and to what came instead."""

import ast
import re

from assertlint.fix.messages.comparisons import comparison, is_constant
from assertlint.fix.messages.requirement import NoTemplateError, Requirement, listed
from assertlint.fix.messages.terms import Terms, shows_values
from assertlint.index.syntax import dotted, last_name, words

_MAY_BE_PRIVATE = r"(?i)environ|key\b|url|uri\b|header|seed|hash|digest|salt|nonce|code\b"
_SIZED = words("str bytes list tuple dict set sequence mapping")
_LOWER_CASE_CLASSES = words("bool int float complex str list tuple dict set bytes ndarray slice date datetime")


def requirement(terms: Terms, test: ast.expr) -> Requirement:
    match test:
        case ast.UnaryOp(ast.Not(), ast.Name() | ast.Attribute() | ast.Call(ast.Name("isinstance")) as operand):
            return requirement(terms, operand).negated()
        case ast.Compare(value, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            if terms.bindings(dotted(value)):  # other arguments may have filled it in
                raise NoTemplateError
            return Requirement(terms.name(value), "be None", negative=isinstance(operator, ast.IsNot))
        case ast.Compare():
            return comparison(terms, test)
        case ast.Call(ast.Name("isinstance"), [thing, classes]):
            kinds = [_an_instance(terms, node) for node in getattr(classes, "elts", None) or [classes]]
            return Requirement(terms.name(thing), f"be {listed(kinds, 'or')}")
        case ast.Name() | ast.Attribute():
            return _truth(terms, test)
        case ast.BoolOp(ast.Or(), parts) | ast.Call(ast.Name("any"), [ast.Tuple(parts) | ast.List(parts)]):
            return _joined([requirement(terms, part) for part in parts], "or")
        case ast.BoolOp(ast.And(), parts) | ast.Call(ast.Name("all"), [ast.Tuple(parts) | ast.List(parts)]):
            return _joined([requirement(terms, part) for part in parts], "and")
    raise NoTemplateError


def _an_instance(terms: Terms, node: ast.expr) -> str:
    name = last_name(node)
    if terms.is_given(node) or not (re.match(r"[A-Z]+[a-z]|[A-Z]{2,4}$", name) or name in _LOWER_CASE_CLASSES):
        raise NoTemplateError
    article = "an" if re.match(r"(?i:[aeio]|un(?!i)|nd)|[FHLMNRSX][A-Z]", name) else "a"
    return name if name == "bytes" else f"{article} {name}"


def _truth(terms: Terms, value: ast.expr) -> Requirement:
    name, parameter = terms.name(value), terms.scope.parameters.get(dotted(value))
    declared = ast.unparse(parameter.annotation).lower() if parameter and parameter.annotation else ""
    if declared == "bool" or re.match(r"_*(?:is|has|can|use|allow)_|\w+[^e]ed$", last_name(value)):
        return Requirement(name, "be True")
    if declared.partition("[")[0] in _SIZED or (parameter and parameter.stars):
        return Requirement(name, "be empty", negative=True)
    return Requirement(name, "be set")


def _joined(parts: list[Requirement], word: str) -> Requirement:
    """Only parts with one subject, or with one demand, fit in one sentence."""
    subjects, demands = [part.subject for part in parts], [part.demand for part in parts]
    if len(parts) < 2 or re.search(r" and |one of ", " ".join(subjects + demands)):
        raise NoTemplateError
    if len(set(subjects)) == 1 and all(part.demand.startswith("be ") and not part.negative for part in parts):
        return Requirement(subjects[0], f"be {listed([demand.removeprefix('be ') for demand in demands], word)}")
    if len({(part.demand, part.negative) for part in parts}) > 1 or demands[0].startswith(("be a ", "be an ")):
        raise NoTemplateError
    names = listed(subjects, "and")
    return parts[0]._replace(subject=names if word == "and" else f"at least one of {names}")


def got(terms: Terms, test: ast.expr, *, lazy: bool) -> str:
    """The fields that show what came instead: sizes and types, and values where the project's messages show them."""
    match test:
        case ast.Call(ast.Name("isinstance"), [thing, _]) if not lazy or shows_values(terms.site.module):
            return terms.field(thing, "type({}).__name__")
        case ast.Compare(left, [ast.Eq() | ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [right]):
            sides = [side for side in (left, right) if not (is_constant(side) or isinstance(side, ast.Tuple))]
        case ast.Compare(item, [ast.In()]) | ast.Compare(_, [ast.Lt() | ast.LtE(), _], [item, _]) if terms.is_given(
            item
        ):
            sides = [item]
        case _:
            return ""
    code = ast.unparse(test)
    is_size = re.search(r"len\(|\.(?:\w*shape|ndim|size|dim|dtype)\b", code)
    is_number = is_size or re.search(r"[<>]|== -?\d", code)
    fields = [terms.field(side, "{}" if is_number else "{}!r") for side in sides]
    if not (fields and all(fields)) or re.fullmatch(r"len\(.*\) (?:> 0|>= 1)", code):
        return ""
    # Of other values, only the caller's own is shown: one that it was compared with may not be for them to see.
    is_harmless = is_number or (len(sides) == 1 and terms.is_given(sides[0]) and not re.search(_MAY_BE_PRIVATE, code))
    return listed(fields, "and") if is_size or (is_harmless and shows_values(terms.site.module)) else ""
