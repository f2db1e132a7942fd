"""The one walk of the call graph. Its user chooses the direction, and which edges to follow."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Generic, TypeVar

from assertlint.program.calls.edges import Batch, Edge
from assertlint.program.model import CONSTRUCTORS, Scope

Direction = Callable[[Scope], Iterable[Batch]]  # the edges into a scope, or those out of it
Label = TypeVar("Label")

_COST_OF_REREADING = 0.1


class Walk(Generic[Label]):
    """Breadth first. Iterating gives each scope that `follow` was given, with the label that it first came with."""

    def __init__(self, direction: Direction, *, rows: float = inf, functions: float = inf) -> None:
        self.reached: dict[Scope, Label] = {}
        self.complete = True  # until it meets a limit, where it ends
        self._direction = direction
        self._rows_left = rows
        self._most_functions = functions
        self._pending: list[Scope] = []
        self._sought: set[str] = set()

    def follow(self, scope: Scope, label: Label) -> None:
        if scope in self.reached:
            return
        if len(self.reached) >= self._most_functions:
            self.complete = False
            return
        self.reached[scope] = label
        self._pending.append(scope)

    def __iter__(self) -> Iterator[tuple[Scope, Label]]:
        for scope in self._pending:
            if not self.complete:
                return
            yield scope, self.reached[scope]

    def edges(self, scope: Scope) -> Iterator[Edge]:
        # The callers of all methods of one name are sought in the same rows, which are parsed only once.
        cost = _COST_OF_REREADING if scope.name in self._sought and scope.owner else 1
        if scope.owner and scope.name not in CONSTRUCTORS:
            self._sought.add(scope.name)
        for rows, edges in self._direction(scope):
            yield from edges
            self._rows_left -= rows * cost
            if self._rows_left < 0:
                self.complete = False
                return
