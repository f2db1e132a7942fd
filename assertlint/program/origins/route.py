"""The way from a value back to where it enters the package."""

import ast
from typing import Literal, NamedTuple

from assertlint.findings import Place
from assertlint.program.model import Scope
from assertlint.program.surface import Level

# How much of a value survives a step: all of it, a part, or only its influence.
SAME, PART, FIELD, ARITHMETIC, FOREIGN_RESULT, INFLUENCE = 0.99, 0.96, 0.88, 0.75, 0.6, 0.35


class Boundary(NamedTuple):
    """The settings that say where the outside begins."""

    sources: tuple[str, ...] = ()
    public_api: tuple[str, ...] | None = None


class Hop(NamedTuple):
    """`scope` hands `node` on."""

    kind: Literal["passed", "stored", "returned"]
    sentence: str
    scope: Scope
    node: ast.expr

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.node)


class Route(NamedTuple):
    closeness: float = 1.0  # 1 for a value that is passed on as it came, and less for one worked out from it
    is_data: bool = True  # False once it has only chosen the value, as a key does
    hops: tuple[Hop, ...] = ()  # from the assert backwards
    certain: bool = True

    def faded(self, factor: float) -> "Route":
        return Route(self.closeness * factor, self.is_data and factor > INFLUENCE, self.hops, self.certain)

    def through(self, hop: Hop, factor: float = SAME, *, certain: bool = True) -> "Route":
        return Route(self.closeness * factor, self.is_data, (*self.hops, hop), self.certain and certain)

    def times(self, kind: str) -> int:
        return sum(hop.kind == kind for hop in self.hops)


class Origin(NamedTuple):
    """A place where a user or outside data gives the value."""

    kind: Literal["outside", "parameter", "field", "plugin"]
    sentence: str
    place: Place
    entry: Scope
    route: Route
    level: Level = Level.EXPORTED  # of the function or class that takes it from a user
    name: str = ""  # of the parameter or field; for outside data, what kind


class Provenance(NamedTuple):
    """All that a search found out about one value."""

    origins: list[Origin]  # closest first
    complete: bool  # False if the search stopped at a limit, so that there may be more
    own_fields: list[ast.Attribute]  # that the value is read from in its own function
    is_awaited: bool  # in its own function
    is_keyed: bool  # looked up there by a fixed name
    own_parameters: dict[str, float]  # of its own function, each with its closeness
