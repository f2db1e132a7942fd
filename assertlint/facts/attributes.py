"""Where a class gets the value of an attribute."""

import ast
import re
from typing import NamedTuple

from assertlint.facts.bindings import Binding, bindings
from assertlint.facts.calls import receiver_name
from assertlint.facts.hierarchy import foreign_bases, lineage
from assertlint.program.scope import Scope, per_scope

_ASSIGNED = re.compile(r"self\.(\w+)(?=[ \t]*(?:[-+|]?=[^=]|:[^\n]*=|,[\w., ]*=[^=]|\.(?:append|extend|update|add)\())")
_RECORD_DECORATORS = frozenset({"dataclass", "define", "frozen", "mutable", "s", "attrs"})
_RECORD_BASES = frozenset({"NamedTuple", "BaseModel", "BaseSettings", "Struct"})
_MOST_METHODS = 6


class Store(NamedTuple):
    method: Scope
    binding: Binding


@per_scope
def _assigning_methods(cls: Scope) -> dict[str, list[Scope]]:
    found: dict[str, list[Scope]] = {}
    for method in cls.children:
        for name in dict.fromkeys(_ASSIGNED.findall(method.masked)) if method.kind == "function" else ():
            found.setdefault(name, []).append(method)
    return found


def stores(cls: Scope, name: str) -> list[Store]:
    methods = [method for ancestor in lineage(cls) for method in _assigning_methods(ancestor).get(name, ())]
    return [
        Store(method, binding)
        for method in methods[:_MOST_METHODS]
        for binding in bindings(method).get(f"{receiver_name(method)}.{name}", ())[:_MOST_METHODS]
    ]


class Declaration(NamedTuple):
    cls: Scope
    node: ast.stmt
    is_field: bool  # of a dataclass or its like, and so a parameter of the constructor


def declaration(cls: Scope, name: str) -> Declaration | None:
    """The attribute's line in a class body."""
    for ancestor in lineage(cls):
        if name in _declared_names(ancestor):
            for node in getattr(ancestor.node, "body", ()):
                targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]
                if any(isinstance(target, ast.Name) and target.id == name for target in targets):
                    is_field = _is_record(ancestor) and "init=False" not in ancestor.module.segment(node)
                    return Declaration(ancestor, node, is_field)
    return None


@per_scope
def _declared_names(cls: Scope) -> frozenset[str]:
    """From the text between the methods, so that a class is parsed only if it has the name."""
    masked = cls.module.masked
    starts, ends = [cls.header, *(child.end - 1 for child in cls.children)], [child.start for child in cls.children]
    between = "".join(masked[start:end] for start, end in zip(starts, [*ends, cls.end], strict=True))
    return frozenset(re.findall(r"\n[ \t]+(\w+)[ \t]*[:=]", between))


def _is_record(cls: Scope) -> bool:
    return any(name.rpartition(".")[2] in _RECORD_DECORATORS for name in cls.decorators) or any(
        name.rpartition(".")[2] in _RECORD_BASES for name in foreign_bases(cls)
    )
