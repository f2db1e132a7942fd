"""How a package's classes inherit from each other."""

from assertlint.program.scope import Scope, per_scope

_MOST_RELATIVES = 40
_EMPTY_BASES = frozenset({"object", "ABC", "Generic", "Protocol"})


def _base(cls: Scope, written: str) -> Scope | None:
    found = cls.module.package.lookup_in(cls.module, written.split("."))
    return found if found and found.kind == "class" and found is not cls else None


@per_scope
def lineage(cls: Scope) -> list[Scope]:
    """The class, then its ancestors inside the package, nearest first."""
    found = [cls]
    for current in found:
        found += [base for name in current.bases if (base := _base(current, name)) and base not in found]
    return found


@per_scope
def foreign_bases(cls: Scope) -> list[str]:
    """Dotted names of its ancestors from other packages."""
    return [
        ancestor.module.qualify(name)
        for ancestor in lineage(cls)
        for name in ancestor.bases
        if name.rpartition(".")[2] not in _EMPTY_BASES and not _base(ancestor, name)
    ]


def member(cls: Scope, name: str) -> Scope | None:
    return next((ancestor.members[name] for ancestor in lineage(cls) if name in ancestor.members), None)


@per_scope
def subclasses(cls: Scope) -> list[Scope]:
    """Its direct subclasses. A class with a great many gives only the first."""
    package = cls.module.package
    found: list[Scope] = []
    for path in package.paths_inheriting(cls.name):
        found += [
            scope
            for scope in package.module_at(path).scopes
            if scope.kind == "class"
            and any(name.endswith(cls.name) and _base(scope, name) is cls for name in scope.bases)
        ]
        if len(found) >= _MOST_RELATIVES:
            break
    return found


def related(one: Scope, other: Scope) -> bool:
    return one in lineage(other) or other in lineage(one)


def enclosing_class(scope: Scope) -> Scope | None:
    """The class that `self` means in a method, or in a function nested in one."""
    return next((outer.owner for outer in scope.outwards() if outer.owner), None)
