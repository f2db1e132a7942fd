"""Where the package names a function, found in its text without parsing."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.facts.hierarchy import enclosing_class, lineage, member, related, subclasses
from assertlint.program.module import Module
from assertlint.program.scope import Scope, per_scope

CONSTRUCTORS = frozenset({"__init__", "__new__", "__post_init__", "__attrs_post_init__"})

_MOST_MODULES = 10  # for one name; the nearest are read first
_REVERSED_RECEIVER = re.compile(r"\s*\.\s*(\)[\w ,]{0,60}\(repus|[\w.]*)")
_IMPORT_LINE = re.compile(r"\s*(?:from\s+\S+\s+)?import\b|\s*\w+(?:\s+as\s+\w+)?\s*,?\s*$")
_BUILTIN_METHODS = frozenset(name for kind in (dict, list, set, str, bytes) for name in dir(kind)) | {"read", "close"}


class Reference(NamedTuple):
    scope: Scope
    offset: int
    name: str  # as written, which for a constructor is the class's
    called: bool  # and not just handed on, as a callback is
    certain: bool  # False for a method called on an object of unknown class


def references(function: Scope) -> Iterator[Reference]:
    """Nearest first. Stop early where you can: each further module costs a read."""
    if function.owner and function.name in CONSTRUCTORS:
        yield from _constructions(function.owner, function.name)
    elif function.parent and function.parent.kind == "function":
        yield from _bare_mentions_in(function.parent, function.name, function)
    else:
        yield from _in_package(function)


def _in_package(target: Scope) -> Iterator[Reference]:
    package = target.module.package
    for path in _nearest_paths(target):
        key = (Reference, target, path)
        if key not in package.memo:
            package.memo[key] = list(_in_module(package.module_at(path), target))
        yield from package.memo[key]


@per_scope
def _nearest_paths(target: Scope) -> list[str]:
    package, own = target.module.package, target.module.path
    paths = package.paths_mentioning(target.name)
    knows_class = set(package.paths_mentioning(target.owner.name)) if target.owner and len(paths) > 1 else set()
    folder = os.path.dirname(own)
    nearest = sorted(paths, key=lambda path: (path != own, path not in knows_class, not path.startswith(folder)))
    return nearest[:_MOST_MODULES]


def _in_module(module: Module, target: Scope) -> Iterator[Reference]:
    aliases = [] if target.owner else module.aliases.get(target.name, [])
    for name in (target.name, *aliases):
        for offset in module.mentions(name):
            called = module.masked.startswith("(", offset + len(name))
            scope = module.scope_at(offset)
            if scope.header == offset + len(name):
                continue
            receiver = _receiver(module, offset)
            if target.owner:
                certain = _means_method(scope, receiver, target, target.owner)
            elif not called and _IMPORT_LINE.match(_line_at(module, offset)):
                continue
            else:
                written = [*receiver.split("."), name] if receiver is not None else [name]
                certain = module.package.lookup_in(module, written) is target or None
            if certain is not None:
                yield Reference(_evaluating(scope, offset), offset, name, called, certain)


def _evaluating(scope: Scope, offset: int) -> Scope:
    """Decorators run in the scope around what they decorate."""
    return scope.parent if scope.parent and offset < scope.header else scope


def _line_at(module: Module, offset: int) -> str:
    start, end = module.masked.rfind("\n", 0, offset) + 1, module.masked.find("\n", offset)
    return module.masked[start : end if end > 0 else None]


def _receiver(module: Module, offset: int) -> str | None:
    """What stands before the dot: None without a dot, and the empty string for anything but names or `super`."""
    found = _REVERSED_RECEIVER.match(module.masked[max(offset - 120, 0) : offset][::-1])
    if not found:
        return None
    written = found[1][::-1]
    return "super" if written.startswith("super(") else "" if written.startswith(".") else written


def _means_method(scope: Scope, receiver: str | None, method: Scope, owner: Scope) -> bool | None:
    """True if it surely does, False if it may, and None if it does not."""
    if receiver is None:
        return True if scope is owner else None
    cls = enclosing_class(scope)
    if cls and receiver in ("self", "cls"):
        return (member(cls, method.name) is method or cls in lineage(owner)) or None
    if cls and receiver == "super":
        return owner in lineage(cls)[1:] or None
    module = scope.module
    named = module.package.lookup_in(module, receiver.split(".")) if receiver else None
    if named:
        return (named.kind == "class" and related(named, owner)) or None
    if receiver in module.imports and not module.imports[receiver].startswith(module.package.name):
        return None
    return method.name not in _BUILTIN_METHODS and module.package.count_definitions(method.name) == 1


def _mentions_in(scope: Scope, name: str, skipped: Scope | None = None) -> Iterator[Reference]:
    module = scope.module
    for offset in module.mentions(name, scope.header, scope.end):
        if not skipped or offset + len(name) != skipped.header:
            called = module.masked.startswith("(", offset + len(name))
            yield Reference(module.scope_at(offset), offset, name, called, True)


def _bare_mentions_in(scope: Scope, name: str, skipped: Scope | None = None) -> Iterator[Reference]:
    """Of a local name, which `other.name` is not."""
    return (found for found in _mentions_in(scope, name, skipped) if _receiver(scope.module, found.offset) is None)


def _constructions(cls: Scope, constructor: str) -> Iterator[Reference]:
    inheriting = [cls]
    for current in inheriting:
        yield from (found for found in _in_package(current) if found.called)
        yield from (found for found in _bare_mentions_in(current, "cls") if found.called)
        for subclass in subclasses(current):
            if constructor in subclass.members:
                yield from _mentions_in(subclass.members[constructor], constructor)
            elif subclass not in inheriting:
                inheriting.append(subclass)
