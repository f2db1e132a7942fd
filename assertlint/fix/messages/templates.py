"""From a condition to what it requires, where a template fits."""

import ast
import re

from assertlint.fix.messages.comparisons import comparison, type_test
from assertlint.fix.messages.origins import earlier_bindings
from assertlint.fix.messages.requirement import Requirement, listed
from assertlint.fix.messages.terms import Terms
from assertlint.index.syntax import dotted, last_name

_QUALITIES = {
    "callable": "callable",
    "isfile": "an existing file",
    "isdir": "an existing directory",
    "istensor": "a tensor",
    "isscalar": "a scalar",
}
_ADJECTIVE = re.compile(r"_?is_?([a-z]*(?:[^e]ed|ous|ive|ble|ic|ing)|valid|empty|open|ready|finite|absolute|square)")
_STATE = re.compile(r"_*([a-z]{3,}[^e]ed|running|open|ready)")
_FLAG = re.compile(r"(?:^|[._])(?:is|has|can|use|allow|should|enable|with|do|requires|ok)(?:[_A-Z]|$)")
_SIZED = re.compile(r"(?i)(?:\w+\.)*(?:str|bytes|list|tuple|dict|set|sequence|mapping)(?:\[.*\])?")
_PRESENT = (("set",), ("given",))


def requirement(terms: Terms, test: ast.expr, *, holds: bool = True) -> Requirement | None:
    """What makes the test true, or without `holds`, false."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return requirement(terms, operand, holds=not holds)
        case ast.BoolOp(operator, operands):
            return _joined(terms, operands, isinstance(operator, ast.Or), holds)
        case ast.Call(ast.Name("any" | "all" as name), [ast.Tuple(operands) | ast.List(operands)]) if operands:
            return _joined(terms, operands, name == "any", holds)
        case ast.Call(ast.Name("all"), [ast.GeneratorExp() | ast.ListComp() as items]):
            return _for_each(terms, items) if holds else None
        case ast.Compare(value, [ast.Is() | ast.IsNot() as operator], [ast.Constant(None)]):
            holds = holds == isinstance(operator, ast.IsNot)
            found: Requirement | None = _presence(terms, value, holds)
        case ast.Compare():
            found = comparison(terms, test) if holds or len(test.ops) == 1 else None
        case ast.Call(ast.Attribute(attr="get" | "getenv")) | ast.Name() | ast.Attribute() | ast.Subscript():
            found = _truth(terms, test)
        case _:
            found = _predicate(terms, test)
    return found if holds or not found else found.negated()._replace(got="")


def _presence(terms: Terms, value: ast.expr, is_wanted: bool) -> Requirement:
    parameter = terms.scope.parameters.get(dotted(value))
    if parameter and isinstance(parameter.default, ast.Constant) and parameter.default.value is None:
        is_filled_in = is_wanted and earlier_bindings(terms.site, dotted(value))
        other_ways = ("implied by other arguments",) if is_filled_in else ()
        return Requirement(terms.name(value), "be", ("given", *other_ways))
    if isinstance(value, ast.Name) or not dotted(value):
        return Requirement(terms.name(value), "be", ("None",), negative=True)
    return Requirement(terms.name(value), "be", ("set",))


def _truth(terms: Terms, value: ast.expr) -> Requirement:
    name, parameter = terms.name(value), terms.scope.parameters.get(dotted(value))
    if isinstance(value, ast.Attribute) and (state := _ADJECTIVE.fullmatch(value.attr) or _STATE.fullmatch(value.attr)):
        return Requirement(terms.name(value.value), "be", (state[1],))
    declared = ast.unparse(parameter.annotation) if parameter and parameter.annotation else ""
    is_switch = parameter and isinstance(getattr(parameter.default, "value", None), bool)
    if declared == "bool" or is_switch or (not declared and _FLAG.search(name)):
        return Requirement(name, "be", ("True",))
    if _SIZED.fullmatch(declared) or (parameter and parameter.stars):
        return Requirement(name, "be", ("empty",), negative=True)
    if declared in ("int", "float"):
        return Requirement(name, "be", ("0",), negative=True)
    return Requirement(name, "be", ("set",))


def _predicate(terms: Terms, test: ast.expr) -> Requirement | None:
    match test:
        case ast.Call(ast.Name("isinstance"), [thing, classes]):
            return type_test(terms, thing, classes)
        case ast.Call(ast.Name("hasattr"), [thing, attribute]):
            return Requirement(terms.name(thing), "have", (f"the attribute {terms.name(attribute)}",))
        case ast.Call(ast.Name("len"), [thing]):
            return Requirement(terms.name(thing), "be", ("empty",), negative=True)
        case ast.Call(ast.Attribute(text, "startswith" | "endswith" as method), [part]):
            options = tuple(map(terms.name, getattr(part, "elts", None) or [part]))
            return Requirement(terms.name(text), method.replace("swith", " with"), options, terms.value(text, "{}!r"))
        case ast.Call(ast.Attribute(thing) as called, [], []) | ast.Call(called, [thing], []):
            name = last_name(called)
            is_path = name == "exists" and (not test.args or dotted(called).endswith(("path.exists", "osp.exists")))
            adjective = _ADJECTIVE.fullmatch(name)
            quality = (
                "an existing path" if is_path else _QUALITIES.get(name.replace("_", ""), adjective and adjective[1])
            )
            # A method with an argument may ask about either of the two.
            if quality and not (test.args and isinstance(called, ast.Attribute) and terms.is_given(called)):
                got = terms.value(thing, "{}!r") if "existing" in quality else ""
                return Requirement(terms.name(thing), "be", (quality,), got)
    return None


def _for_each(terms: Terms, items: ast.GeneratorExp | ast.ListComp) -> Requirement | None:
    loop = items.generators[0]
    name, found = dotted(loop.target), requirement(terms, items.elt)
    if not found or len(items.generators) > 1 or loop.ifs or not name or re.search(rf"\b{name}\b", found.demand):
        return None
    subject, count = re.subn(
        rf"(^|of ){name}$", lambda at: f"{at[1]}each item of {terms.name(loop.iter)}", found.subject
    )
    return found._replace(subject=subject, got="") if count else None


def _joined(terms: Terms, operands: list[ast.expr], is_or: bool, holds: bool) -> Requirement | None:
    parts = [part for operand in operands if (part := requirement(terms, operand, holds=holds))]
    if len(parts) < len(operands) or any(map(_is_about_many, parts)):
        return None
    return _any_of(parts) if is_or == holds else _all_of(parts)


def _is_about_many(part: Requirement) -> bool:
    return bool(re.search(r" and |one of |each item", part.subject) or re.search(r" must | when | if ", part.demand))


def _any_of(parts: list[Requirement]) -> Requirement | None:
    first, subjects = parts[0], list(dict.fromkeys(part.subject for part in parts))
    if len(subjects) == 1:
        absent = [part for part in parts if part.negative and part.options in _PRESENT]
        others = [part for part in parts if part not in absent]
        if len({part.verb for part in others}) != 1 or (len(others) > 1 and any(part.negative for part in others)):
            return when(parts[1], first.negated()) if len(parts) == 2 else None
        merged = _merged(others)
        return merged.followed_by(f"if {absent[0].options[0]}") if absent else merged
    if len({part.demand for part in parts}) > 1:
        return when(parts[1], first.negated()) if len(parts) == 2 else None
    if first.negative and len(parts) == 2 and first.verb == "be":
        return Requirement(listed(subjects, "and"), "both be", first.options, negative=True)
    return first._replace(subject=f"at least one of {listed(subjects, 'and')}", got="")


def _all_of(parts: list[Requirement]) -> Requirement | None:
    first, subjects = parts[0], list(dict.fromkeys(part.subject for part in parts))
    if len(subjects) > 1:
        verb = "each be" if first.demand.startswith(("be a ", "be an ")) else first.verb
        is_alike = len({part.demand for part in parts}) == 1
        return first._replace(subject=listed(subjects, "and"), verb=verb, got="") if is_alike else None
    got = first.got if len({part.got for part in parts}) == 1 else ""
    if all(part.negative and part.verb == first.verb for part in parts):
        return _merged(parts)._replace(got=got)
    if all(part.verb == "be" and not part.negative and len(part.options) == 1 for part in parts):
        return Requirement(first.subject, "be", (listed([part.options[0] for part in parts], "and"),), got)
    return first.followed_by(" ".join(f"and must {part.demand}" for part in parts[1:]))._replace(got=got)


def _merged(parts: list[Requirement]) -> Requirement:
    return parts[-1]._replace(options=tuple(dict.fromkeys(option for part in parts for option in part.options)))


def when(required: Requirement, circumstance: Requirement) -> Requirement | None:
    return required.followed_by(f"when {circumstance.fact}") if circumstance.fact else None
