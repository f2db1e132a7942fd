"""A module's top, a class or a function."""

from __future__ import annotations

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from assertlint.findings import Place
from assertlint.index.bindings import Binding, bindings_of
from assertlint.index.site import Site, sites_of
from assertlint.index.syntax import DEFINITIONS, Function, dotted, end_of, start_of

if TYPE_CHECKING:
    from assertlint.index.module import Module

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__", "model_post_init")


class Parameter(NamedTuple):
    annotation: ast.expr | None
    default: ast.expr | None
    position: int | None  # None for one that only a keyword reaches
    stars: int = 0


class Scope:
    """Its name, rows, decorators and text cost nothing. An outermost function is parsed when more is asked."""

    def __init__(self, module: Module, statement: ast.AST, site: Site[ast.AST] | None) -> None:
        self.module = module
        self.index = module.index
        self.index.scopes.append(self)
        self.site = site  # its `def` or `class` statement
        self.parent = site.scope if site else None
        self._statement = statement
        self.name: str = getattr(statement, "name", module.name)
        self.decorator_list: list[ast.expr] = getattr(statement, "decorator_list", [])
        self.kind: Literal["module", "class", "function"] = (
            "function" if isinstance(statement, Function) else "class" if site else "module"
        )
        is_method = self.kind == "function" and self.parent and self.parent.kind == "class"
        self.owner = self.parent if is_method else None
        self.row = start_of(statement)[0]  # of `def` or `class`, and 0 for a module

    def __repr__(self) -> str:
        return f"<{self.kind} {self.module.name}:{self.qualname}>"

    @cached_property
    def last_row(self) -> int:
        if not self.site:
            return len(self.module.lines) - 1
        row = end_of(self._statement)[0]
        span = self.module.span_at(row) if self.module.has_stubs else None
        # A stub has one row for the many of its function.
        return span.last_row if span and span.row >= self.row else row

    @cached_property
    def node(self) -> ast.AST:
        """In that of a class or module, a function may be a stub with only its name and decorators."""
        span = self.module.span_at(self.row) if self.module.has_stubs and self.kind == "function" else None
        function = span and span.row == self.row and self.module.function_in(span)
        if not function:
            return self._statement
        function.decorator_list = self.decorator_list
        return function

    @property
    def function(self) -> Function | None:
        return self.node if self.kind == "function" and isinstance(self.node, Function) else None

    @cached_property
    def text(self) -> str:
        """Its whole rows, without its decorators."""
        return self.module.text_between(self.row, self.last_row)

    @property
    def place(self) -> Place:
        return self.module.place(self._statement)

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
    def method(self) -> Scope | None:
        """The method that it is, or that it stands in."""
        return next((scope for scope in self.outwards() if scope.owner), None)

    @cached_property
    def decorators(self) -> list[str]:
        """Dotted names as written, without their arguments."""
        return [dotted(node.func if isinstance(node, ast.Call) else node) for node in self.decorator_list]

    @property
    def is_property(self) -> bool:
        return self.is_setter or any("propert" in name.lower() or name.endswith(".getter") for name in self.decorators)

    @property
    def is_setter(self) -> bool:
        """Or a deleter."""
        return any(name.endswith((".setter", ".deleter")) for name in self.decorators)

    @cached_property
    def signature(self) -> dict[str, Parameter]:
        """All the parameters in order, with a method's receiver."""
        if not self.function:
            return {}
        given = self.function.args
        positional = [*given.posonlyargs, *given.args]
        defaults = [None] * (len(positional) - len(given.defaults)) + list(given.defaults)
        found = {arg.arg: Parameter(arg.annotation, defaults[number], number) for number, arg in enumerate(positional)}
        if given.vararg:
            found[given.vararg.arg] = Parameter(given.vararg.annotation, None, len(positional), 1)
        for arg, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
            found[arg.arg] = Parameter(arg.annotation, default, None)
        if given.kwarg:
            found[given.kwarg.arg] = Parameter(given.kwarg.annotation, None, None, 2)
        return found

    @cached_property
    def receiver(self) -> str | None:
        """What a method calls its instance or class."""
        if not self.owner or "staticmethod" in self.decorators:
            return None
        return next((name for name, first in self.signature.items() if first.position == 0 and not first.stars), None)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Without a method's receiver."""
        return {name: parameter for name, parameter in self.signature.items() if name != self.receiver}

    @cached_property
    def sites(self) -> list[Site[ast.AST]]:
        return sites_of(self)

    def sites_at(self, row: int) -> list[Site[ast.AST]]:
        """Those that start on a row, and the one before them if it goes on to there."""
        first, after = bisect_left(self._first_rows, row), bisect_right(self._first_rows, row)
        goes_on = first and end_of(self.sites[first - 1].node)[0] >= row
        return self.sites[first - 1 if goes_on else first : after]

    @cached_property
    def _first_rows(self) -> list[int]:
        return [start_of((getattr(site.node, "decorator_list", None) or [site.node])[0])[0] for site in self.sites]

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        """By name, or by a dotted name such as `self.size`, in source order. Parameters are not among them."""
        return bindings_of(self)

    @cached_property
    def children(self) -> list[Scope]:
        """The classes and functions that stand directly in it."""
        return [Scope(self.module, site.node, site) for site in self.sites if isinstance(site.node, DEFINITIONS)]

    def child_at(self, site: Site[ast.AST]) -> Scope:
        """What one of its `def` or `class` statements defines."""
        return self.children[bisect_left(self.children, start_of(site.node)[0], key=lambda child: child.row)]

    def definitions(self, name: str) -> list[Scope]:
        """Its children of that name."""
        return [self.child_at(binding.site) for binding in self.bindings.get(name, ()) if binding.how == "define"]
