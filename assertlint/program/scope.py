"""A module, class or function, whose syntax tree is parsed when it is first needed."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from assertlint.findings import FileError, Place
from assertlint.sources.syntax import parse
from assertlint.summary.syntax import DEFINITIONS, Function, statements

if TYPE_CHECKING:
    from assertlint.program.module import Module

T = TypeVar("T")

_DECORATOR = re.compile(r"^[ \t]*@\s*([\w.]+)", re.MULTILINE)
_BASE_LIST = re.compile(r"\s*(?:\[[^(]*\]\s*)?\(([^:]*)\)\s*:")
_BRACKETS = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")


class Scope:
    def __init__(
        self,
        module: Module,
        parent: Scope | None,
        kind: Literal["module", "class", "function"],
        name: str,
        span: tuple[int, int, int],
    ) -> None:
        self.module = module
        self.parent = parent
        self.kind = kind
        self.name = name
        self.start, self.header, self.end = span
        self.children: list[Scope] = []
        self.members: dict[str, Scope] = {}  # of a repeated name, the last, as for overloads
        self.owner = parent if kind == "function" and parent and parent.kind == "class" else None  # of a method
        self.memo: dict[object, Any] = {}

    def __repr__(self) -> str:
        return f"<{self.kind} {self.module.name}:{self.qualname}>"

    @cached_property
    def row(self) -> int:
        """The row of `def` or `class`."""
        return self.module.row_at(self.header)

    @property
    def place(self) -> Place:
        line = self.module.text[self.module.text.rfind("\n", 0, self.header) + 1 : self.header]
        return Place(self.module.path, max(self.row, 1), len(line) - len(line.lstrip()) + 1)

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
    def masked(self) -> str:
        """Its text, without strings and comments."""
        return self.module.masked[self.start : self.end]

    @cached_property
    def decorators(self) -> list[str]:
        """Dotted names as written, without their arguments."""
        return _DECORATOR.findall(self.module.masked[self.start : self.header])

    @cached_property
    def bases(self) -> list[str]:
        """A class's bases: dotted names as written, without their subscripts."""
        found = _BASE_LIST.match(self.module.masked, self.header) if self.kind == "class" else None
        listed, removed = found[1] if found else "", 1
        while removed:
            listed, removed = _BRACKETS.subn("", listed)
        return [base.strip() for base in listed.split(",") if base.strip() and "=" not in base]

    @property
    def node(self) -> ast.AST:
        """Its tree. That of a class or module may lack the classes and functions inside it, which are `children`."""
        node: ast.AST | None = self.memo.get(ast.AST)
        if node is None:
            node = self.memo[ast.AST] = self._parse()
        return node

    @property
    def function(self) -> Function | None:
        node = self.node if self.kind == "function" else None
        return node if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else None

    def _parse(self) -> ast.AST:
        try:
            tree = parse(self._fragment(), self.module.path)
        except FileError:
            # A broken module is reported when it is itself checked. As a neighbour it says nothing.
            return ast.Module([], [])
        if self.kind == "module":
            return tree
        return next((node for node, _ in statements(tree, nested=False) if isinstance(node, DEFINITIONS)), tree)

    def _fragment(self) -> str:
        """Its text alone, at its own rows and columns."""
        text, done = self.module.text, self.start
        pieces: list[str] = []
        for child in self.children if self.kind != "function" else ():
            first_line = text[child.start : child.header]
            indent = first_line[: len(first_line) - len(first_line.lstrip())]
            pieces += text[done : child.start], indent, "pass", "\n" * text.count("\n", child.start, child.end)
            done = child.end
        body = "".join([*pieces, text[done : self.end]])
        rows_above = self.module.row_at(self.start) - 1
        if self.kind != "module" and body[0] in " \t":
            return "\n" * (rows_above - 1) + "if 1:\n" + body
        return "\n" * rows_above + body


def per_scope(compute: Callable[[Scope], T]) -> Callable[[Scope], T]:
    """Remembers a fact on its scope, so that it is freed with the scope's tree."""

    @wraps(compute)
    def remembered(scope: Scope) -> T:
        if compute not in scope.memo:
            scope.memo[compute] = compute(scope)
        result: T = scope.memo[compute]
        return result

    return remembered
