"""Where the instances of a class get an attribute: in its own methods, and in its body."""

import ast
from typing import NamedTuple

from assertlint.program.model import Scope, query
from assertlint.program.resolve.classes import enclosing_method, is_record, lineage
from assertlint.summary.bindings import Binding
from assertlint.summary.search import maybe_stored


class Store(NamedTuple):
    scope: Scope
    binding: Binding


@query
def _own_stores(cls: Scope, name: str) -> list[Store]:
    """By the methods of this very class, to their own instance."""
    module = cls.module
    methods = dict.fromkeys(scope for scope, _, _ in module.steps_with(name, maybe_stored, cls))
    found = []
    for scope in methods:
        method = enclosing_method(scope)
        if method and method.owner is cls:
            found += [Store(scope, binding) for binding in scope.bindings(f"{method.receiver}.{name}")]
    return found


def stores(cls: Scope, name: str) -> list[Store]:
    """By its methods and those of its ancestors."""
    return [store for ancestor in lineage(cls) for store in _own_stores(ancestor, name)]


class Declaration(NamedTuple):
    cls: Scope
    node: ast.AST
    is_field: bool  # of a dataclass or its like, and so a parameter of the constructor


@query
def declaration(cls: Scope, name: str) -> Declaration | None:
    """The attribute's line in a class body."""
    for ancestor in lineage(cls):
        annotated = ancestor.body.annotations.get(name)
        assigned = next((each for each in ancestor.bindings(name) if each.value), None)
        if node := annotated or (assigned and assigned.step.node):
            is_field = bool(annotated or _is_made_by_call(assigned)) and is_record(ancestor) and not _is_left_out(node)
            return Declaration(ancestor, node, is_field)
    return None


def _is_made_by_call(binding: Binding | None) -> bool:
    """As in `size = attr.ib()`."""
    return binding is not None and isinstance(binding.value, ast.Call)


def _is_left_out(statement: ast.AST) -> bool:
    keywords: list[ast.keyword] = getattr(getattr(statement, "value", None), "keywords", [])
    annotation = ast.dump(statement.annotation) if isinstance(statement, ast.AnnAssign) else ""
    return "ClassVar" in annotation or any(
        each.arg == "init" and getattr(each.value, "value", 1) is False for each in keywords
    )


def record_fields(cls: Scope) -> list[str]:
    """The positional parameters of a record's constructor."""
    names = dict.fromkeys(name for ancestor in reversed(lineage(cls)) for name in ancestor.body.annotations)
    return [name for name in names if (found := declaration(cls, name)) and found.is_field]
