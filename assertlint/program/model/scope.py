"""A module's top, a class or a function."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from assertlint.findings import Place
from assertlint.keys import file_key
from assertlint.summary.bindings import Binding, Reaching, reaching
from assertlint.summary.body import Body
from assertlint.summary.steps import Point, Step, end_of, start_of
from assertlint.summary.syntax import DEFINITIONS, Function, dotted

if TYPE_CHECKING:
    from assertlint.program.model.module import Module

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__", "model_post_init")


class Scope:
    def __init__(self, module: Module, parent: Scope | None, step: Step | None) -> None:
        self.module = module
        self.program = module.program
        self.parent = parent
        self.step = step  # that defines it
        self.statement = step.node if step else module.summary.skeleton  # for a function, this may be a stub
        self.name: str = getattr(self.statement, "name", module.name)
        self.row = start_of(self.statement)[0]  # of `def` or `class`
        self.kind: Literal["module", "class", "function"] = (
            "function" if isinstance(self.statement, Function) else "class" if step else "module"
        )
        self.owner = parent if self.kind == "function" and parent and parent.kind == "class" else None  # of a method
        self._unit = module.summary.units.get(self.row) if self.kind == "function" else None
        self.last_row = end_of(self.statement)[0]
        # In a skeleton, a stub has one row for the many of its function.
        last = module.summary.units.get(self.last_row)
        if last and last.row >= self.row:
            self.last_row = last.last_row
        self._children: dict[ast.AST, Scope] = {}
        self._first_row, _, self._piece = (
            module.pieces.at(self.row) if step and module.pieces else (0, 0, file_key(module.path))
        )

    def __repr__(self) -> str:
        return f"<{self.kind} {self.module.name}:{self.qualname}>"

    @property
    def identity(self) -> str:
        """A name that outlives edits to the rest of its file. Whoever asks a function or class depends on its text."""
        if self.parent:
            self.note_text()
        return f"{self._piece}+{self.row - self._first_row} {self.name}"

    def note_text(self) -> None:
        self.program.reading.add(self._piece)

    @property
    def node(self) -> ast.AST:
        """Its tree. That of a class or module has stubs for the functions in it."""
        self.program.reading.add(self._piece)
        return (self._unit and self.module.summary.function(self._unit)) or self.statement

    @property
    def body(self) -> Body:
        self.program.reading.add(self._piece)
        return self._body

    @cached_property
    def _body(self) -> Body:
        return self.module.summary.body(self.node)

    @property
    def function(self) -> Function | None:
        node = self.node if self.kind == "function" else None
        return node if isinstance(node, Function) else None

    @property
    def place(self) -> Place:
        return self.module.place(self.statement)

    @cached_property
    def qualname(self) -> str:
        return ".".join(reversed([scope.name for scope in self.outwards() if scope.parent]))

    def outwards(self) -> Iterator[Scope]:
        """This scope and those around it, up to the module."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def decorator_list(self) -> list[ast.expr]:
        return getattr(self.statement, "decorator_list", [])

    @cached_property
    def decorators(self) -> list[str]:
        """Dotted names as written, without their arguments."""
        return [dotted(each.func if isinstance(each, ast.Call) else each) for each in self.decorator_list]

    @property
    def is_property(self) -> bool:
        return any(
            "propert" in name.lower() or name.endswith((".setter", ".getter", ".deleter")) for name in self.decorators
        )

    @property
    def is_setter(self) -> bool:
        """Or a deleter."""
        return any(name.endswith((".setter", ".deleter")) for name in self.decorators)

    @property
    def receiver(self) -> str | None:
        """What a method calls its instance or class."""
        if not self.owner or "staticmethod" in self.decorators:
            return None
        return next((name for name, each in self.body.signature.items() if each.position == 0 and not each.stars), None)

    @property
    def parameters(self) -> list[str]:
        """Without a method's receiver."""
        return list(self.body.signature)[bool(self.receiver) :]

    def child(self, step: Step) -> Scope:
        """The class or function that one of its steps defines."""
        if step.node not in self._children:
            self._children[step.node] = Scope(self.module, self, step)
        return self._children[step.node]

    def release(self) -> None:
        while self._children:
            self._children.popitem()[1].release()

    @property
    def children(self) -> list[Scope]:
        return [self.child(step) for step in self.body.definitions]

    def bindings(self, name: str) -> list[Binding]:
        if self.parent:
            return self.body.bindings.get(name, [])
        # Only the statements that bind it, so that an edit elsewhere in the module outdates nothing.
        found = self.module.summary.body(self.statement).bindings.get(name, [])
        self.module.note_word_at_top(name.rpartition(".")[2])
        for binding in found if found and self.module.pieces else ():
            self.module.note_row(binding.step.point[0])
        return found

    def reaching(self, name: str, point: Point) -> Reaching:
        every = self.bindings(name)
        return reaching(every, self.step_at(point), point) if every else Reaching((), True)

    def step_at(self, point: Point) -> Step:
        """For a point in a statement that has been read."""
        return self.local_body.step_at(point)

    @property
    def local_body(self) -> Body:
        """`body`, for questions about statements that have been read: it notes no dependency on a whole module."""
        return self.body if self.parent else self.module.summary.body(self.statement)

    def definitions(self, name: str) -> list[Scope]:
        """The classes and functions of that name that stand directly in it."""
        return [self.child(each.step) for each in self.bindings(name) if isinstance(each.node, DEFINITIONS)]
