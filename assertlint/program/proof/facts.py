"""What is known about values at one point of a function, and what is left of it at an earlier point."""

import ast
from typing import Any, Literal, NamedTuple

SIZED = (str, bytes, tuple, frozenset, list, set, dict)
_IMMUTABLE = (int, bool, float, str, bytes)


class Value(NamedTuple):
    """A constant, or else what a name holds, or the length of that."""

    name: str = ""  # such as `size` or `self.shape.0`; for the result of an expression, its position
    constant: Any = None
    kind: type | None = None  # a built-in class that it is an instance of
    is_plain: bool = True  # False for a field, an item or a global, which any code may set
    is_length: bool = False
    changed_by: ast.AST | None = None  # it stands for the object as that code left it

    @property
    def variable(self) -> str:
        return self.name.partition(".")[0]

    @property
    def is_integer(self) -> bool:
        return self.is_length or self.kind in (int, bool)

    @property
    def length(self) -> "Value":
        return self._replace(is_length=True)


class Fact(NamedTuple):
    test: Literal["true", "is", "==", "<", "<=", "in", "isinstance"]
    left: Value
    right: Value = Value()
    holds: bool = True

    @property
    def sides(self) -> tuple[Value, Value]:
        return self.left, self.right

    @property
    def unknowns(self) -> frozenset[Value]:
        sides = (self.left,) if self.test == "isinstance" else self.sides
        return frozenset(side for side in sides if side.name)

    @property
    def opposite(self) -> "Fact":
        return self._replace(holds=not self.holds)


def constant(value: object) -> Value:
    return Value(constant=value, kind=type(value))


def substituted(fact: Fact, name: str, new: Value) -> Fact:
    """The same fact about the value that a name was given."""
    left, right = (_replaced(side, new) if side.name == name else side for side in fact.sides)
    return fact._replace(left=left, right=right)


def _replaced(old: Value, new: Value) -> Value:
    if old.is_length and (new.is_length or not new.name):
        return constant(len(new.constant) if isinstance(new.constant, str) else 0)  # for the rest, `len` raises
    is_fixed = not new.name or new.is_length or new.kind in _IMMUTABLE
    return new._replace(is_length=old.is_length or new.is_length, changed_by=None if is_fixed else old.changed_by)


def before_change(fact: Fact, code: ast.AST, *, is_strict: bool) -> Fact | None:
    """What a fact that holds after some code says before it, if that code may change any object."""
    if _is_lasting(fact, is_strict):
        return fact
    if not (fact.left.is_plain and fact.right.is_plain):
        return None
    # The fact comes back into play if the object turns out to be one that cannot change.
    left, right = (
        side._replace(changed_by=side.changed_by or code) if side.name and side.kind not in _IMMUTABLE else side
        for side in fact.sides
    )
    return fact._replace(left=left, right=right)


def _is_lasting(fact: Fact, is_strict: bool) -> bool:
    one, other = sorted(fact.sides, key=lambda side: not (side.name and side.is_plain))
    if not one.is_plain or one.is_length or other.is_length or fact.test in ("true", "in"):
        return False
    if (fact.test == "is" and other.is_plain) or (fact.test == "isinstance" and other.kind is type):
        return True
    # What equals a number may be an array of one, which can change.
    is_fixed = not other.name or fact.test == "isinstance" or is_named_constant(other)
    return isinstance(other.constant, str) if is_strict else is_fixed


def is_named_constant(value: Value) -> bool:
    return not value.is_plain and not value.is_length and value.name.rpartition(".")[2].isupper()
