"""Conditions on terms, in a normal form: `not` stands only before a single test."""

from collections.abc import Callable

from assertlint.program.proof.kinds import is_subclass
from assertlint.program.proof.terms import (
    DISPLAYS,
    INTEGERS,
    NONE,
    NUMBERS,
    ONE,
    SEQUENCES,
    SOMETHING,
    ZERO,
    Term,
    applied,
    as_operands,
    bare,
    changed,
    item,
    kind_of,
    length,
    operation,
    parts_of,
    unpacked,
)

TRUE: Term = ("all",)
FALSE: Term = ("any",)
_LISTED = (*DISPLAYS, "keys")
_MOST_CHOICES = 40


def _known(answer: object) -> Term:
    return TRUE if answer else FALSE


def _joined(tag: str, parts: tuple[Term, ...], deciding: Term) -> Term:
    flat = [each for part in parts for each in (part[1:] if part[0] == tag else (part,))]
    return deciding if deciding in flat else flat[0] if len(flat) == 1 else (tag, *flat)


def all_of(*parts: Term) -> Term:
    return _joined("all", parts, FALSE)


def any_of(*parts: Term) -> Term:
    return _joined("any", parts, TRUE)


def negated(formula: Term) -> Term:
    if formula[0] in ("all", "any"):
        return ("any" if formula[0] == "all" else "all"), *map(negated, formula[1:])
    return tuple(formula[1]) if formula[0] == "not" else ("not", formula)


def either(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if condition == TRUE else otherwise if condition == FALSE else ("either", condition, then, otherwise)


def counted(sign: str, left: Term, right: Term) -> Term:
    """`operation`, which also counts the tests that hold, as in `(a is None) + (b is None)`."""
    one, other = _as_number(left), _as_number(right)
    if not (one and other) or sign not in "+^" or len(list(parts_of(one))) > _MOST_CHOICES:
        return operation(sign, left, right)
    if one[0] == "either":
        return either(one[1], counted(sign, one[2], other), counted(sign, one[3], other))
    if other[0] == "either":
        return either(other[1], counted(sign, one, other[2]), counted(sign, one, other[3]))
    return operation(sign, one, other)


def _as_number(term: Term) -> Term | None:
    """For an integer that tests alone decide. Other comparisons may give arrays."""
    if term[0] == "outcome" and (term[1][1] if term[1][0] == "not" else term[1])[0] in ("is", "isinstance"):
        return either(term[1], ONE, ZERO)
    is_decided = term[0] == "either" and _as_number(term[2]) == term[2] and _as_number(term[3]) == term[3]
    return term if is_decided or term[:2] == ("constant", "int") else None


def truth(term: Term) -> Term:
    tag = term[0]
    if tag == "constant":
        return _known(term[2])
    if tag == "outcome":
        return tuple(term[1])
    if tag in _LISTED:
        return _known(term[1:])
    kind = kind_of(term)
    if kind in INTEGERS:
        return negated(equal(term, ZERO))
    return less(ZERO, length(term)) if kind in (*SEQUENCES, "set", "dict") else ("true", term)


def identical(left: Term, right: Term) -> Term:
    left, right = sorted((bare(left), bare(right)), key=lambda term: (term == NONE, is_fixed(term)))
    if right == NONE and kind_of(left):
        return _known(left == NONE)
    if left[0] == right[0] == "member" or left[:2] == right[:2] == ("constant", "bool"):
        return _known(left == right)
    return TRUE if left == right and left[0] == "symbol" else ("is", left, right)


def is_fixed(term: Term) -> bool:
    return term[0] in ("constant", "member")


def equal(left: Term, right: Term) -> Term:
    if NONE in (left, right):
        return identical(left, right)
    left, right = sorted(as_operands(left, right), key=is_fixed)
    if left[0] == right[0] == "constant":
        return _known(left[2] == right[2])
    if (one := _as_number(left)) and (other := _as_number(right)):
        test, then, otherwise = (one if one[0] == "either" else other)[1:]
        rest = other if one[0] == "either" else one
        return any_of(all_of(test, equal(then, rest)), all_of(negated(test), equal(otherwise, rest)))
    if right[0] == "member":
        return _known(left == right) if left[:2] == right[:2] else ("==", bare(left), right)
    if left[0] == right[0] and left[0] in ("tuple", "list"):
        if len(left) != len(right):
            return FALSE
        if all(map(is_fixed, left[1:])) or all(map(is_fixed, right[1:])):
            return all_of(*map(equal, left[1:], right[1:]))
    if (sets := _as_sets(left, right)) is not None:
        return _known(sets[0] == sets[1])
    return "==", left, right


def _as_sets(*terms: Term) -> list[set[object]] | None:
    if all(term[0] in ("set", "keys") and all(each[0] == "constant" for each in term[1:]) for term in terms):
        return [{each[2] for each in term[1:]} for term in terms]
    return None


def less(left: Term, right: Term) -> Term:
    return _ordered("<", left, right)


def at_most(left: Term, right: Term) -> Term:
    return _ordered("<=", left, right)


def _ordered(sign: str, left: Term, right: Term) -> Term:
    is_numeric = left[0] == right[0] == "constant" and left[1] in NUMBERS and right[1] in NUMBERS
    if pair := [left[2], right[2]] if is_numeric else _as_sets(left, right):
        return _known(pair[0] < pair[1] if sign == "<" else pair[0] <= pair[1])
    return sign, *as_operands(left, right)


def contained(member: Term, container: Term) -> Term:
    if container[0] in _LISTED and len(container) <= _MOST_CHOICES:
        # `in` takes an object for equal to itself, even NaN.
        return any_of(*(TRUE if each == member else equal(member, each) for each in container[1:]))
    return "in", bare(member), container


def instance(value: Term, cls: Term) -> Term:
    cls = bare(cls)
    if cls[0] == "tuple" or cls[:2] == ("operation", "|"):
        return any_of(*(instance(value, each) for each in cls[1 if cls[0] == "tuple" else 2 :]))
    if cls in (NONE, ("applied", SOMETHING, "type", NONE)):
        return identical(value, NONE)
    kind = kind_of(value)
    answer = is_subclass(kind, cls) if kind and kind != SOMETHING else None
    return ("isinstance", bare(value), cls) if answer is None else _known(answer)


_MAKERS: dict[str, Callable[..., Term]] = {
    "all": all_of,
    "any": any_of,
    "not": negated,
    "either": either,
    "true": truth,
    "is": identical,
    "==": equal,
    "<": less,
    "<=": at_most,
    "in": contained,
    "isinstance": instance,
    "changed": changed,
    "operation": operation,
    "len": length,
    "item": item,
    "unpacked": unpacked,
    "applied": applied,
}


def replaced(term: Term, old: Term, new: Term) -> Term:
    """The very same tuple, if `old` is not in it."""
    if term == old:
        return new
    if term[0] in ("constant", "symbol"):
        return term
    parts = [replaced(part, old, new) if type(part) is tuple else part for part in term[1:]]
    if all(one is other for one, other in zip(parts, term[1:], strict=True)):
        return term
    return _MAKERS[term[0]](*parts) if term[0] in _MAKERS else (term[0], *parts)
