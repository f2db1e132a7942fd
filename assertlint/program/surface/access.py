"""How far a function or class is open to the package's users."""

import ast
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.program.model import CONSTRUCTORS, Module, Scope, limits, query
from assertlint.program.resolve import (
    dunder_all,
    foreign_bases,
    full_name,
    lineage,
    lookup,
    lookup_in,
    stores,
    subclasses,
)
from assertlint.program.surface.purpose import entry_points, is_application, package_top
from assertlint.summary.search import anywhere
from assertlint.summary.syntax import dotted, last_name, words


class Level(IntEnum):
    PRIVATE = 0
    INTERNAL = 1  # a public name in an application, in a private module, or left out of `__all__`
    PUBLIC = 2  # a public name in a public module
    EXPORTED = 3


class Access(NamedTuple):
    level: Level
    reason: str  # completes "`name` ..."


_INTERNAL_FOLDERS = words("internal internals impl vendor vendored third_party externals")
_HOOKS_OF_FOREIGN_BASES = words("_call _fit _transform _predict _run _info _inverse")
# These call their first argument with the others.
_RUNNERS = words("call call_soon partial run run_sync spawn start_soon submit to_thread")


def access(scope: Scope, public_api: tuple[str, ...] | None) -> Access:
    if public_api is None:
        return _inferred(scope)
    if _is_configured(scope, public_api):
        return Access(Level.EXPORTED, "is listed in `public-api`")
    return Access(Level.PRIVATE, "is not listed in `public-api`")


def is_offered_by_top(scope: Scope) -> bool:
    """Whether the top of its package exports it, or the class that it belongs to."""
    outermost = next((outer for outer in scope.outwards() if outer.parent is scope.module.top), None)
    top = package_top(scope.module)
    return (
        outermost is not None
        and top.is_init
        and _top_level(outermost).level is Level.EXPORTED
        and (top is scope.module or _reexports(top, outermost))
    )


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _is_hidden(module: Module) -> bool:
    return any(_is_private(part) or part in _INTERNAL_FOLDERS for part in module.name.split(".")[1:])


def _is_configured(scope: Scope, patterns: tuple[str, ...]) -> bool:
    """A pattern that names a module or class covers the public names inside it."""
    patterns = tuple(map(scope.module.package.without_namespace, patterns))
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


@query
def _inferred(scope: Scope) -> Access:
    if scope.parent is None:
        return Access(Level.PRIVATE, "is a module")
    if full_name(scope) in entry_points(package_top(scope.module)):
        return Access(Level.EXPORTED, "is an entry point")
    if dispatcher := _dispatcher(scope, scope.parent):
        return Access(_top_level(dispatcher).level, f"is registered with `{dispatcher.name}`")
    if scope.parent.kind == "function":
        return _nested(scope, scope.parent)
    return _member(scope, scope.parent) if scope.parent.kind == "class" else _top_level(scope)


def _dispatcher(scope: Scope, parent: Scope) -> Scope | None:
    named = (each.func if isinstance(each, ast.Call) else each for each in scope.decorator_list)
    found = (
        thing
        for each in named
        if isinstance(each, ast.Attribute) and each.attr == "register"
        for thing in lookup(parent, each.value)
    )
    return next((each for each in found if isinstance(each, Scope) and each.kind == "function"), None)


def _nested(scope: Scope, outer: Scope) -> Access:
    """A function that its maker returns, such as a decorator's wrapper, is as open as the maker."""
    for value in outer.body.returned:
        if scope.name in map(dotted, [value, *getattr(value, "args", ())] if isinstance(value, ast.Call) else [value]):
            return Access(min(_inferred(outer).level, Level.PUBLIC), f"is returned by `{outer.qualname}`")
    if receiver := foreign_receiver(scope):
        return Access(Level.PUBLIC, f"is handed to `{receiver}`, which the package was given")
    return Access(Level.PRIVATE, "is a nested function")


@query
def foreign_receiver(function: Scope) -> str | None:
    """The callable that gets a nested function as an argument, if it is a parameter or a stored one."""
    outer = function.parent
    for mention in (
        function.module.mentions(function.name, anywhere, outer) if outer and outer.kind == "function" else ()
    ):
        call = mention.chain[2] if isinstance(mention.parent, ast.keyword) else mention.parent
        if (
            outer
            and isinstance(mention.node, ast.Name)
            and isinstance(call, ast.Call)
            and call.func is not mention.node
        ):
            receiver = dotted(call.args[0] if call.args and last_name(call.func) in _RUNNERS else call.func)
            if _was_given(outer, receiver):
                return receiver
    return None


def _was_given(function: Scope, written: str) -> bool:
    receiver, _, name = written.rpartition(".")
    if receiver != "self" or not function.owner:
        return written in function.parameters
    return any(dotted(store.binding.value) in store.scope.parameters for store in stores(function.owner, name))


def _member(scope: Scope, cls: Scope) -> Access:
    is_hook = scope.name in _HOOKS_OF_FOREIGN_BASES and bool(foreign_bases(cls))
    if _is_private(scope.name) and not is_hook:
        return Access(Level.PRIVATE, "has a private name")
    own = _inferred(cls)
    if own.level <= Level.INTERNAL and not is_application(package_top(cls.module)):
        for heir in subclasses(cls):
            if (
                not heir.bindings(scope.name)
                and heir.parent is heir.module.top
                and _top_level(heir).level >= Level.PUBLIC
            ):
                return Access(Level.PUBLIC, f"is inherited by the public `{heir.name}`")
        if scope.name not in CONSTRUCTORS and scope.kind == "function":
            for base in lineage(cls)[1:]:
                if (
                    base.bindings(scope.name)
                    and base.parent is base.module.top
                    and _top_level(base).level is Level.EXPORTED
                ):
                    return Access(
                        Level.INTERNAL, f"implements `{base.name}.{scope.name}` in a class that is not public"
                    )
    return Access(own.level, f"belongs to a class that {own.reason}")


@query
def _top_level(scope: Scope) -> Access:
    module, name = scope.module, scope.name
    listed, is_hidden = dunder_all(module), _is_hidden(module)
    if name in listed and not is_hidden:
        return Access(Level.EXPORTED, "is in `__all__`")
    for above in _packages_above(module):
        if not _is_private(name) and _reexports(above, scope):
            return Access(Level.EXPORTED, f"is exported by `{above.name}`")
    if _is_private(name):
        return Access(Level.PRIVATE, "has a private name")
    if is_hidden:
        return _behind_facade(scope)
    if listed and "*" not in listed:
        return Access(Level.INTERNAL, "is left out of `__all__`")
    if is_application(package_top(module)):
        return Access(Level.INTERNAL, "is part of an application")
    if module.is_init:
        return Access(Level.EXPORTED, f"is defined by `{module.name}` itself")
    return Access(Level.PUBLIC, "has a public name in a public module")


@query
def _packages_above(module: Module) -> list[Module]:
    """The public packages around a module, outermost first."""
    parts = module.name.split(".")
    found = []
    for depth in range(1, len(parts)):
        if depth > 1 and (_is_private(parts[depth - 1]) or parts[depth - 1] in _INTERNAL_FOLDERS):
            break
        if above := module.program.module_in(module.package, ".".join(parts[:depth])):
            found.append(above)
    return found


def _reexports(facade: Module, scope: Scope) -> bool:
    listed = dunder_all(facade)
    imports = [each.node for each in facade.mentions(scope.name, _maybe_renamed) if isinstance(each.node, ast.alias)]
    for name in {scope.name, *(alias.asname for alias in imports if alias.asname)}:
        if name in listed and not facade.top.bindings(name):
            return True  # through a star, or loaded lazily
        is_listed = name in listed or "*" in listed or not listed or bool(facade.top.bindings("*"))
        if is_listed and not _is_private(name) and scope in lookup_in(facade.top, (name,)):
            return bool(listed) or not _uses(facade, name)
    return False


def _maybe_renamed(text: str, _: int, end: int) -> bool:
    return text.startswith(" as ", end)


def _uses(module: Module, name: str) -> bool:
    """Whether a module imports a name for its own code, which is no export."""
    return any(scope.parent or isinstance(step.node, ast.ClassDef) for scope, step, _ in module.steps_with(name))


def _behind_facade(scope: Scope) -> Access:
    """A name in a private module is public if a public module lists it, or imports it without using it."""
    program, name = scope.program, scope.name
    paths = program.modules_holding(name, scope.module)
    if len(paths) > limits.CALLS:
        program.note_holders(name, paths[: limits.CALLS])
    for facade in map(program.module_at, paths[: limits.CALLS]):
        if _is_hidden(facade) or facade.package is not scope.module.package or not facade.top.bindings(name):
            continue
        is_unused = all(isinstance(step.node, ast.ImportFrom) for _, step, _ in facade.steps_with(name))
        if (name in dunder_all(facade) or is_unused) and scope in lookup_in(facade.top, (name,)):
            return Access(Level.EXPORTED, f"is exported by `{facade.name}`")
    return Access(Level.INTERNAL, "is in a private module and is not exported")
