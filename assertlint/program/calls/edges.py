"""The one kind of edge in the call graph: a place in the code, and a function that may run there."""

import ast
from typing import Literal, NamedTuple

from assertlint.program.calls.callees import Callee, skipped_by
from assertlint.program.model import Mention, Scope
from assertlint.program.resolve import Foreign, full_name
from assertlint.summary.selectors import Part
from assertlint.summary.steps import Step
from assertlint.summary.syntax import last_name

Kind = Literal["call", "implicit", "handed", "held", "around", "lost"]

UNKNOWN_CALL = "__call__"  # the name of a lost edge at the call of a value, which could be anything
REMAKE = "dataclasses.replace"  # and of one where a record is made again


class Edge(NamedTuple):
    """`kind` says what happens at the mention:

    - call: it is the callee of a call.
    - implicit: the function runs there without a call of its own, as a property or a generator does.
    - handed: the function is given away, to `library` if that is known.
    - held: a library has an instance of the function's class.
    - around: the function runs whenever `host` does.
    - lost: the other end cannot be found. It may be that of any lost edge with the same `name`.
    """

    kind: Kind
    mention: Mention
    function: Scope | None  # None if that is the end which is lost
    certain: bool = True
    inner: bool = False  # in a function that was given it, whose other callers give it something else
    library: Foreign | None = None
    host: Scope | None = None
    direct: bool = False  # by its own name
    name: str = UNKNOWN_CALL

    @property
    def scope(self) -> Scope:
        return self.mention.scope

    @property
    def step(self) -> Step:
        return self.mention.step

    @property
    def node(self) -> ast.Call:
        """Of an edge that is known to be a call."""
        assert self.call
        return self.call

    @property
    def call(self) -> ast.Call | None:
        return self.mention.call if self.kind == "call" else None

    @property
    def target_name(self) -> str:
        """The name by which a lost edge into a function finds it."""
        return full_name(self.function) if self.function else self.name

    def arguments_for(self, parameter: str) -> list[Part]:
        function, named = self.function, self.mention.node
        if not (function and self.call):
            return []
        is_by_name = self.direct and last_name(named) == function.name
        skipped = skipped_by(self.scope, named, function) if is_by_name else int(bool(function.receiver))
        return Callee(function, skipped).arguments_for(parameter, self.call)


Batch = tuple[int, list[Edge]]  # the rows that were read, and what they hold
