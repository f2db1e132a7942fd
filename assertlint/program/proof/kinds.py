"""How the classes that conditions name are related. A name is resolved only when something hangs on it."""

import ast

from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.proof.terms import Kind, Term
from assertlint.program.resolve.classes import foreign_bases, lineage
from assertlint.program.resolve.lookup import lookup_in
from assertlint.program.resolve.referents import Foreign
from assertlint.summary.syntax import words

_BUILTIN = words("int bool float str bytes tuple list set frozenset dict range NoneType")
_ABSTRACT = {
    **dict.fromkeys(("numbers.Number", "numbers.Real"), words("int bool float")),
    **dict.fromkeys(("collections.abc.Sequence", "typing.Sequence"), words("str bytes tuple list range")),
    **dict.fromkeys(("collections.abc.Mapping", "typing.Mapping"), words("dict")),
    "numbers.Integral": words("int bool"),
}
_ENUMS = ("enum.Enum", "enum.IntEnum", "enum.StrEnum")


def class_named(term: Term) -> Kind:
    """A library's class goes by its full name."""
    if term[0] != "global":
        return None
    top, (first, *rest) = term[1], term[2].split(".")
    found = lookup_in(top, (first, *rest)) if len(top.bindings(first)) < 2 else ()
    if len(found) != 1:
        return None
    return found[0].name if isinstance(found[0], Foreign) else found[0] if found[0].kind == "class" else None


def is_subclass(kind: Kind, cls: Term) -> bool | None:
    """None where it cannot be told."""
    wanted = class_named(cls)
    if wanted is None or kind is None:
        return None
    if wanted in (kind, "object") or (kind, wanted) == ("bool", "int") or kind in _ABSTRACT.get(str(wanted), ()):
        return True
    if isinstance(kind, Scope):
        return wanted in lineage(kind) or any(base.name == wanted for base in foreign_bases(kind)) or None
    return False if kind in _BUILTIN and wanted in _BUILTIN else None


def are_disjoint(one: Kind, other: Kind) -> bool:
    return one != other and one in _BUILTIN and other in _BUILTIN and {one, other} != {"int", "bool"}


def rules_out_none(cls: Term) -> bool:
    named = class_named(cls)
    return isinstance(named, Scope) or not (named is None or named.endswith(("object", "NoneType", "Hashable")))


@query
def members(cls: Scope) -> list[str]:
    """Those of an enum, if no two can be one."""
    if not any(base.name in _ENUMS for base in foreign_bases(cls)):
        return []
    given = {
        name: each.value
        for name, every in cls.body.bindings.items()
        for each in every
        if each.value and not name.startswith("__")
    }
    written = [value.value for value in given.values() if isinstance(value, ast.Constant)]
    is_counted = all(isinstance(value, ast.Call) and not value.args for value in given.values())  # `auto()`
    return list(given) if is_counted or len(set(written)) == len(given) else []
