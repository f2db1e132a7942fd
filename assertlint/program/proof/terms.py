"""Values as nested tuples, each with a tag first. Equal terms stand for equal values.

A term is only made by the functions here, which work out what its form alone decides.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from assertlint.program.model.scope import Scope
from assertlint.summary.syntax import words

if TYPE_CHECKING:
    from assertlint.program.proof.facts import Option

Term = tuple[Any, ...]
Kind = str | Scope | None  # the exact class: a built-in's name, or the project's. None is unknown.

SOMETHING = "something"  # a kind that is only known not to be None
INTEGERS = ("int", "bool")
NUMBERS = (*INTEGERS, "float")
SEQUENCES = ("str", "bytes", "tuple", "list")
DISPLAYS = ("tuple", "list", "set", "dict")  # a dict's parts are its keys
_IMMUTABLE = words("int bool float str bytes tuple frozenset range NoneType")
_FOLDED = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.xor,
}
_LARGEST = 1 << 64


class Symbol:
    """A value that is not known by its form. `options` lists what it can be, and gives None if it cannot tell."""

    def __init__(
        self, kind: Kind = None, options: Callable[[], list[Option] | None] | None = None, *, is_far: bool = False
    ) -> None:
        self.kind = kind
        self.options = options
        self.is_far = is_far  # its options are in other functions


def unknown(kind: Kind = None) -> Term:
    return "symbol", Symbol(kind)


def constant(value: object) -> Term:
    return "constant", type(value).__name__, value


NONE, ZERO, ONE = constant(None), constant(0), constant(1)


def count(identity: Term) -> Term:
    """An integer that is not negative."""
    return "count", identity


def made(kind: Kind, size: Term, identity: Term) -> Term:
    """A container of which only the length is known."""
    return "made", kind, size, identity


def changed(value: Term, contents: Term) -> Term:
    """The same object as `value`, which now holds something else."""
    return value if kind_of(value) in _IMMUTABLE or value[0] == "member" else ("changed", bare(value), contents)


def bare(term: Term) -> Term:
    """For a question that no change to an object's contents can affect."""
    inner: Term = term[1] if term[0] == "changed" else term
    return inner


def kind_of(term: Term) -> Kind:
    tag = term[0]
    kind: Kind = None
    if tag == "symbol":
        kind = term[1].kind
    elif tag in ("constant", "made", "member", "applied"):
        kind = term[1]
    elif tag in DISPLAYS:
        kind = tag
    elif tag in ("len", "count"):
        kind = "int"
    elif tag == "keys":
        kind = SOMETHING
    elif tag == "changed":
        kind = kind_of(term[1])
    elif tag == "operation":
        kind = _kind_of_result(term[1], kind_of(term[2]), kind_of(term[3]))
    elif tag == "either":
        kind = first if (first := kind_of(term[2])) == kind_of(term[3]) else None
    return kind


def _kind_of_result(sign: str, left: Kind, right: Kind) -> Kind:
    if left in INTEGERS and right in INTEGERS:
        is_logic = left == right == "bool" and sign in "&|^"
        return "float" if sign == "/" else SOMETHING if sign == "**" or is_logic else "int"
    if left in NUMBERS and right in NUMBERS:
        return SOMETHING if sign == "**" else "float"
    is_repeated = sign == "*" and right in INTEGERS
    is_same = left in SEQUENCES and (is_repeated or (sign == "+" and left == right))
    return left if is_same or (left == "str" and sign == "%") else SOMETHING


def operation(sign: str, left: Term, right: Term) -> Term:
    if left[:2] == right[:2] == ("constant", "int") and sign in _FOLDED and (right[2] or sign in "+-*^"):
        if abs(result := _FOLDED[sign](left[2], right[2])) < _LARGEST:
            return constant(result)
    elif sign == "+" and left[0] == right[0] and left[0] in ("tuple", "list"):
        return *left, *right[1:]
    if sign == "*" and right[:2] == ("constant", "int") and kind_of(left) not in SEQUENCES:
        left, right = right, left
    if sign in ("+", "-"):
        left, right = as_operands(left, right)
    return "operation", sign, left, right


def as_operands(left: Term, right: Term) -> tuple[Term, Term]:
    """What is added to or compared with a number or a string is one too, so it has no contents to change."""
    scalars = (*NUMBERS, "str", "bytes")
    return (bare(left), bare(right)) if kind_of(left) in scalars or kind_of(right) in scalars else (left, right)


def length(term: Term) -> Term:
    match term:
        case ("constant", "str" | "bytes", text):
            return constant(len(text))
        case ("tuple" | "list", *items):
            return constant(len(items))
        case ("set" | "dict" | "keys", *keys) if all(key[0] == "constant" for key in keys):
            return constant(len({key[2] for key in keys}))
        case ("made", _, size, _):
            return tuple(size)
        case ("changed", _, ("made", _, size, _)):
            return tuple(size)
        case ("operation", "+", left, right) if kind_of(term) in SEQUENCES:
            return operation("+", length(left), length(right))
        case ("operation", "*", left, right) if kind_of(term) in SEQUENCES:
            return operation("*", length(left), at_least_zero(right))
        case (
            "applied",
            _,
            "list" | "tuple" | "sorted" | "reversed" | "enumerate" | ".keys" | ".values" | ".items",
            of,
        ):
            return length(of)
    return "len", term


def at_least_zero(size: Term) -> Term:
    if size[0] == "constant" and size[1] in INTEGERS:
        return constant(max(int(size[2]), 0))
    return size if size[0] == "len" else ("either", ("<", ZERO, size), size, ZERO)


def item(container: Term, key: Term) -> Term:
    size = len(container) - 1
    if container[0] in ("tuple", "list") and key[:2] == ("constant", "int") and -size <= key[2] < size:
        found: Term = container[1:][key[2]]
        # Whoever else holds the item may have changed it.
        return changed(found, ("item", container, key)) if found[0] in (*DISPLAYS, "made", "changed") else found
    return "item", container, key


def unpacked(whole: Term, position: Term) -> Term:
    """Not the same as an item, since a mapping unpacks to its keys."""
    return item(whole, position) if whole[0] in ("tuple", "list") else ("unpacked", whole, position)


def applied(kind: Kind, name: str, *operands: Term) -> Term:
    """A call that changes nothing, and gives the same for the same operands. A method's name starts with a dot."""
    if len(operands) == 1 and (only := operands[0])[0] in DISPLAYS:
        is_ordered = only[0] in ("tuple", "list")
        if name in ("set", "frozenset") or (name == ".keys" and only[0] == "dict"):
            return ("set", *only[1:]) if name == "set" else ("keys", *only[1:])
        if name in ("tuple", "list") and is_ordered:
            return name, *only[1:]
    if name in ("set", "frozenset") and len(operands) == 1 and operands[0][0] == "keys":
        return ("set", *operands[0][1:]) if name == "set" else operands[0]
    if name in ("int", "abs") and len(operands) == 1 and kind_of(operands[0]) == "int":
        return operands[0] if name == "int" else ("applied", "int", name, *operands)
    return "applied", kind, name, *operands


def parts_of(term: Term) -> Iterator[Term]:
    """The term and all those in it, outermost first."""
    pending = [term]
    for each in pending:
        yield each
        if each[0] != "constant":
            pending += [part for part in each if type(part) is tuple]
