"""Questions whose answers are remembered, together with what was read to give them.

An answer depends on its arguments and on the source alone, never on what was asked before. So a query must not ask
itself, however indirectly: searches keep a list of what is pending instead.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar, cast

from assertlint.keys import key_of
from assertlint.ledger import Record

if TYPE_CHECKING:
    from assertlint.program.model.program import Program


class _InProgram(Protocol):
    @property
    def program(self) -> Program: ...


class _Lasting(_InProgram, Protocol):
    """A scope, or the whole program."""

    @property
    def identity(self) -> object: ...


Holder = TypeVar("Holder", bound=_Lasting)
Subject = TypeVar("Subject", bound=_InProgram)
Arguments = ParamSpec("Arguments")
T = TypeVar("T")


class Memo:
    __slots__ = ("read", "value")

    def __init__(self, value: Any, read: Iterable[int | Memo]) -> None:
        self.value = value
        self.read = tuple(read)


def query(compute: Callable[Concatenate[Subject, Arguments], T]) -> Callable[Concatenate[Subject, Arguments], T]:
    """For a function of a scope, module or program, and of further hashable arguments, given by position."""

    @wraps(compute)
    def asked(subject: Subject, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> T:
        program, key = subject.program, (compute, subject, *arguments)
        memo = program.memos.get(key)
        if memo is None and program.ledger is None:  # so nothing will ask what it read
            memo = program.memos[key] = Memo(compute(subject, *arguments, **keywords), ())
        elif memo is None:
            outer, program.reading = program.reading, set()
            try:
                memo = program.memos[key] = Memo(compute(subject, *arguments, **keywords), program.reading)
            finally:
                program.reading = outer
        program.reading.add(memo)
        value: T = memo.value
        return value

    return asked


def lasting(
    revive: Callable[[Any], T],
) -> Callable[[Callable[Concatenate[Holder, Arguments], T]], Callable[Concatenate[Holder, Arguments], T]]:
    """For a costly query, whose answer also goes into the ledger.

    The answer is made of tuples, places and JSON's own values, and `revive` rebuilds it from lists. It must give a
    row only as part of a place. The arguments must have the same `repr` in every process.
    """

    def decorate(compute: Callable[Concatenate[Holder, Arguments], T]) -> Callable[Concatenate[Holder, Arguments], T]:
        @query
        @wraps(compute)
        def asked(scope: Holder, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> T:
            program = scope.program
            if program.ledger is None:
                # What is asked of a module's top is about much of the project, and outlives the freeing of trees.
                kept = {} if getattr(scope, "parent", None) else program.contents.answers
                key = compute, getattr(getattr(scope, "module", None), "path", ""), *arguments
                if key not in kept:
                    kept[key] = compute(scope, *arguments, **keywords)
                return cast("T", kept[key])
            name = f"{compute.__name__} {scope.identity} {key_of(repr(arguments))}"
            if record := program.ledger.get(name, ""):
                value = revive(record.read())
            else:
                value = compute(scope, *arguments, **keywords)
                program.ledger.add({name: Record.of("", value, keys_behind(program.reading))})
            program.reading = {key_of(name)}
            return value

        return asked

    return decorate


def keys_behind(reading: set[int | Memo]) -> set[int]:
    seen, pending = set(reading), list(reading)
    for each in pending:
        if isinstance(each, Memo):
            new = [inner for inner in each.read if inner not in seen]
            seen.update(new)
            pending += new
    return {each for each in seen if isinstance(each, int)}
