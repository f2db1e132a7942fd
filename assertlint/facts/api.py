"""How far a function or class is open to the package's users."""

import ast
import re
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.facts.attributes import stores
from assertlint.facts.calls import parameters
from assertlint.facts.flow import own_nodes, steps
from assertlint.facts.hierarchy import foreign_bases, lineage, subclasses
from assertlint.facts.project import entry_points, is_application
from assertlint.facts.references import CONSTRUCTORS
from assertlint.program.module import Module
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import dotted, last_name


class Level(IntEnum):
    PRIVATE = 0
    INTERNAL = 1  # a public name in an application, in a private module, or left out of `__all__`
    PUBLIC = 2  # a public name in a public module
    EXPORTED = 3


class Access(NamedTuple):
    level: Level
    reason: str  # completes "`name` ..."


_INTERNAL_FOLDERS = frozenset({"internal", "internals", "impl", "vendor", "vendored", "third_party", "externals"})
_FRAMEWORK_DECORATOR = re.compile(
    r"(?:\.(?:command|group|option|argument|route|get|post|put|patch|delete|websocket|task)|validator|^command)$"
)
_HOOKS_OF_FOREIGN_BASES = frozenset({"_call", "_fit", "_transform", "_predict", "_run", "_info", "_inverse"})
# These call their first argument with the others.
_RUNNERS = frozenset({"call", "call_soon", "partial", "run", "run_sync", "spawn", "start_soon", "submit", "to_thread"})
_SUBCLASSES_TRIED = 6


def access(scope: Scope, public_api: tuple[str, ...] | None) -> Access:
    if public_api is None:
        return _inferred(scope)
    if _is_configured(scope, public_api):
        return Access(Level.EXPORTED, "is listed in `public-api`")
    return Access(Level.PRIVATE, "is not listed in `public-api`")


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _is_hidden(module: Module) -> bool:
    return any(_is_private(part) or part in _INTERNAL_FOLDERS for part in module.name.split(".")[1:])


def _is_configured(scope: Scope, patterns: tuple[str, ...]) -> bool:
    """A pattern that names a module or class covers the public names inside it."""
    package = scope.module.package
    patterns = tuple(map(package.without_namespace, patterns))
    if scope.parent and scope.parent.kind == "function":
        return False
    for outer in scope.outwards():
        homes = [scope.module, *(module for module in _packages_above(scope.module) if _reexports(module, outer))]
        names = [f"{home.name}.{outer.qualname}".rstrip(".") for home in homes]
        if any(name in patterns for name in names):
            return True
        if outer.parent and _is_private(outer.name):
            return False
        if outer is scope.module.top or outer.parent is scope.module.top:
            names += [f"{home.name}.{scope.qualname}" for home in homes]
            if any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
                return True
    return False


@per_scope
def _inferred(scope: Scope) -> Access:
    if scope.parent is None:
        return Access(Level.PRIVATE, "is a module")
    if scope in entry_points(scope.module.package):
        return Access(Level.EXPORTED, "is an entry point")
    for decorator in scope.decorators:
        if _FRAMEWORK_DECORATOR.search(decorator):
            return Access(Level.EXPORTED, f"is called through `@{decorator}`")
        if decorator.endswith(".register") and scope.kind == "function":
            dispatcher = scope.module.package.lookup_in(scope.module, decorator.split(".")[:-1])
            if dispatcher and dispatcher.kind == "function" and not _is_registered(dispatcher):
                return Access(_inferred(dispatcher).level, f"is registered with `{dispatcher.name}`")
    if scope.parent.kind == "function":
        return _nested(scope, scope.parent)
    if scope.parent.kind == "class":
        return _member(scope, scope.parent)
    return _top_level(scope)


def _is_registered(function: Scope) -> bool:
    return any(name.endswith(".register") for name in function.decorators)


def _nested(scope: Scope, outer: Scope) -> Access:
    """A function that its maker returns, such as a decorator's wrapper, is as open as the maker."""
    if re.search(rf"\breturn\s+(?:[\w.()]+\(\s*)?{scope.name}\b(?!\()", outer.masked):
        level = _inferred(outer).level
        return Access(min(level, Level.PUBLIC), f"is returned by `{outer.qualname}`")
    if receiver := foreign_receiver(scope):
        return Access(Level.PUBLIC, f"is handed to `{receiver}`, which the package was given")
    return Access(Level.PRIVATE, "is a nested function")


@per_scope
def foreign_receiver(function: Scope) -> str | None:
    """The callable that gets a nested function as an argument, if it is a parameter or a stored one."""
    outer = function.parent
    if not outer or outer.kind != "function":
        return None
    handed = re.compile(rf"[(,]\s*(?:\w+=)?{function.name}\s*[,)]")
    for step in (step for scope in (outer, *outer.children) if handed.search(scope.masked) for step in steps(scope)):
        for call in (node for node in own_nodes(step.node) if isinstance(node, ast.Call)):
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            receiver = dotted(call.args[0] if call.args and last_name(call.func) in _RUNNERS else call.func)
            if function.name in map(dotted, given) and _was_given(outer, receiver):
                return receiver
    return None


def _was_given(function: Scope, written: str) -> bool:
    receiver, _, name = written.rpartition(".")
    if receiver != "self" or not function.owner:
        return written in parameters(function)
    stored = stores(function.owner, name)
    return any(dotted(store.binding.value) in parameters(store.method) for store in stored)


def _member(scope: Scope, cls: Scope) -> Access:
    is_hook = scope.name in _HOOKS_OF_FOREIGN_BASES and bool(foreign_bases(cls))
    if _is_private(scope.name) and not is_hook:
        return Access(Level.PRIVATE, "has a private name")
    own = _inferred(cls)
    if own.level <= Level.INTERNAL and not is_application(cls.module.package):
        for heir in subclasses(cls)[:_SUBCLASSES_TRIED]:
            if scope.name not in heir.members and _inferred(heir).level >= Level.PUBLIC:
                return Access(Level.PUBLIC, f"is inherited by the public `{heir.name}`")
        if scope.name not in CONSTRUCTORS and scope.kind == "function":
            for base in lineage(cls)[1:]:
                if scope.name in base.members and _inferred(base).level is Level.EXPORTED:
                    return Access(
                        Level.INTERNAL, f"implements `{base.name}.{scope.name}` in a class that is not public"
                    )
    return Access(own.level, f"belongs to a class that {own.reason}")


def _top_level(scope: Scope) -> Access:
    module, name = scope.module, scope.name
    listed = module.dunder_all
    is_hidden = _is_hidden(module)
    if listed and name in listed and not is_hidden:
        return Access(Level.EXPORTED, "is in `__all__`")
    for above in _packages_above(module):
        if not _is_private(name) and _reexports(above, scope):
            return Access(Level.EXPORTED, f"is exported by `{above.name}`")
    if _is_private(name):
        return Access(Level.PRIVATE, "has a private name")
    if is_hidden:
        return _behind_facade(scope)
    if listed and name not in listed:
        return Access(Level.INTERNAL, "is left out of `__all__`")
    if is_application(module.package):
        return Access(Level.INTERNAL, "is part of an application")
    if module.is_init:
        return Access(Level.EXPORTED, f"is defined by `{module.name}` itself")
    return Access(Level.PUBLIC, "has a public name in a public module")


def _packages_above(module: Module) -> list[Module]:
    """The public packages around a module, outermost first."""
    parts = module.name.split(".")
    found = []
    for depth in range(1, len(parts)):
        if depth > 1 and (_is_private(parts[depth - 1]) or parts[depth - 1] in _INTERNAL_FOLDERS):
            break
        if above := module.package.module(".".join(parts[:depth])):
            found.append(above)
    return found


def _reexports(facade: Module, scope: Scope) -> bool:
    if facade.dunder_all and scope.name not in facade.dunder_all and not facade.star_imports:
        return any(alias in facade.dunder_all for alias in facade.aliases.get(scope.name, ()))
    if scope.name in facade.imports or scope.name in facade.aliases:
        names = [scope.name, *facade.aliases.get(scope.name, ())]
        return any(
            facade.package.lookup_in(facade, [name]) is scope and (facade.dunder_all or not _uses(facade, name))
            for name in names
            if not _is_private(name)
        )
    if facade.dunder_all and scope.name in facade.dunder_all and scope.name not in facade.top.members:
        return True  # through a star, or loaded lazily
    listed = scope.module.dunder_all
    is_starred = any(f"{scope.module.name}.".startswith(f"{star}.") for star in facade.star_imports)
    return (
        is_starred and (not listed or scope.name in listed) and facade.package.lookup_in(facade, [scope.name]) is scope
    )


def _uses(module: Module, name: str) -> bool:
    """Whether a module imports a name for its own code, which is no export."""
    return any(module.scope_at(offset) is not module.top for offset in module.mentions(name))


def _behind_facade(scope: Scope) -> Access:
    """A name in a private module is public if a public module lists it, or imports it without using it."""
    package = scope.module.package
    for path in package.paths_mentioning(scope.name)[:20]:
        facade = package.module_at(path)
        if _is_hidden(facade) or scope.name not in facade.imports:
            continue
        is_unused = facade.text.count(scope.name) == 1 + facade.text.count(f" as {scope.name}")
        is_offered = is_unused or scope.name in (facade.dunder_all or ())
        if is_offered and package.lookup_in(facade, [scope.name]) is scope:
            return Access(Level.EXPORTED, f"is exported by `{facade.name}`")
    return Access(Level.INTERNAL, "is in a private module and is not exported")
