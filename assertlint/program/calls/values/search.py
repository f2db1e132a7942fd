"""What is known so far of where one value gets to."""

import ast
from typing import NamedTuple

from assertlint.program.calls.edges import Edge, Kind
from assertlint.program.model import Mention, Scope
from assertlint.program.resolve import Foreign
from assertlint.summary.syntax import DEFINITIONS


class Holder(NamedTuple):
    """An expression whose value is, or holds, the function."""

    mention: Mention
    certain: bool
    lazy: bool = False  # any use of it may run the function, as with a generator or a future
    handing: tuple[Mention, ...] = ()  # the calls or decorators that gave it to the function it is now in


def runs_later(function: Scope) -> bool:
    return isinstance(function.node, ast.AsyncFunctionDef) or bool(function.body.yields)


def deferring_depth(mention: Mention) -> int:
    """How far up there is a lambda, or a generator expression that is not used up at once. Zero for none."""
    chain = mention.chain
    for depth, node in enumerate(chain[1:-1], 1):
        is_kept = isinstance(node, ast.GeneratorExp) and not isinstance(chain[depth + 1], ast.Call)
        if is_kept or isinstance(node, ast.Lambda):
            return depth
    return 0


class ValueSearch:
    def __init__(self, function: Scope) -> None:
        self.function = function
        self.found: list[Edge] = []
        self.pending: list[Holder] = []
        self.given: list[tuple[Holder, Mention]] = []  # to a function of the project, by a call
        self.running: set[ast.AST] = set()  # the calls inside which it has been seen to run
        self.seen: set[tuple[ast.AST, bool, ast.AST | None]] = set()

    def add(self, holder: Holder) -> None:
        key = holder.mention.node, holder.lazy, holder.handing[-1].node if holder.handing else None
        if key not in self.seen:
            self.seen.add(key)
            self.pending.append(holder)

    def note(self, kind: Kind, holder: Holder, library: Foreign | None = None, host: Scope | None = None) -> None:
        self.found.append(
            Edge(kind, holder.mention, self.function, holder.certain, bool(holder.handing), library, host)
        )
        self.running.update(handing.node for handing in holder.handing)
        if kind in ("call", "implicit"):
            if depth := deferring_depth(holder.mention):
                self.add(holder._replace(mention=holder.mention.up(depth), lazy=True))
            elif holder.handing and holder.mention.scope.parent and holder.mention.scope.parent.kind == "function":
                self.result_of_handing(holder._replace(lazy=True))  # a wrapper, which its maker returns

    def up(self, holder: Holder, levels: int = 1, *, lazy: bool = False) -> None:
        self.add(holder._replace(mention=holder.mention.up(levels), lazy=holder.lazy or lazy))

    def result_of_handing(self, holder: Holder) -> None:
        *outer, handing = holder.handing
        if not isinstance(handing.parent, DEFINITIONS):  # a decorated function keeps its name, and so its uses
            self.add(holder._replace(mention=handing, handing=tuple(outer)))
