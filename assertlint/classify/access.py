"""How far a function is open to the package's users, by names, `__all__` and the imports of `__init__.py` files."""

import ast
import os
import re
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, is_special, walk, words


class Level(IntEnum):
    PRIVATE = 0
    INTERNAL = 1  # a public name in an application, in a private module, or left out of `__all__`
    PUBLIC = 2  # a public name in a public module
    EXPORTED = 3


class Access(NamedTuple):
    level: Level
    reason: str  # completes "`name`, which ..."


_INTERNAL_FOLDERS = words("internal internals impl vendor vendored third_party externals")
_HOOKS_OF_FRAMEWORKS = words("_call _fit _transform _predict _run _info _inverse")
_COMMAND_MODULES = words("__main__ main cli _cli commands cmdline server")
# A fix may import errors and helpers, and must not turn an application into a library.
_NO_API = re.compile(r"_.*|main|version|VERSION|run|cli|log(?:ger)?|throw_unless|Failure|.*(?:Error|Exception)|\*")
_MOST_FACADES = 6


@cached
def access(scope: Scope, public_api: tuple[str, ...] | None) -> Access:
    if public_api is not None:
        is_listed = _is_listed(scope, tuple(map(scope.module.package.without_namespace, public_api)))
        return (
            Access(Level.EXPORTED, "is listed in `public-api`")
            if is_listed
            else Access(Level.PRIVATE, "is not listed in `public-api`")
        )
    outer = scope.parent
    if not outer or (is_private(scope.name) and not (scope.owner and scope.name in _HOOKS_OF_FRAMEWORKS)):
        return Access(Level.PRIVATE, "is private")
    if not outer.parent:
        return _at_top(scope)
    level, reason = access(outer, None)
    if outer.kind == "class":
        return Access(level, f"belongs to a class that {reason}")
    returned = (site.node.value for site in outer.sites if isinstance(site.node, ast.Return))
    if any(scope.name in map(dotted, [value, *getattr(value, "args", ())]) for value in returned):
        return Access(min(level, Level.PUBLIC), f"is returned by `{outer.qualname}`")
    return Access(Level.PRIVATE, "is a nested function")


def _at_top(scope: Scope) -> Access:
    module, listed = scope.module, _dunder_all(scope.module)
    if exporter := _exporter(scope):
        return Access(Level.EXPORTED, f"is exported by `{exporter.name}`")
    if _is_hidden(module):
        return Access(Level.INTERNAL, "is in a private module and is not exported")
    if listed:
        return Access(Level.INTERNAL, "is left out of `__all__`")
    if _is_application(_top_of(module)):
        return Access(Level.INTERNAL, "is part of an application")
    if module.is_init:
        return Access(Level.EXPORTED, f"is defined by `{module.name}` itself")
    return Access(Level.PUBLIC, "has a public name in a public module")


def _exporter(scope: Scope) -> Module | None:
    module, name = scope.module, scope.name
    candidates = [above for above in _packages_above(module) if _offers(above, scope)]
    if name in _dunder_all(module):
        candidates.append(module)
    if _is_hidden(module) and all(map(_is_hidden, candidates)):
        paths = [path for path in module.index.files_with(name, module) if not is_private(os.path.basename(path)[:-3])]
        others = (other for other in map(module.index.module_at, paths[:_MOST_FACADES]) if not _is_hidden(other))
        candidates += [other for other in others if other.package is module.package and _offers(other, scope)]
    return next((candidate for candidate in candidates if not _is_hidden(candidate)), None)


def _offers(facade: Module, scope: Scope) -> bool:
    """Whether a module passes on a top-level function or class of another."""
    if facade.holds(scope.name) and _passes_on(facade, scope.name):
        return True
    listed = _dunder_all(scope.module)
    starred = (binding.origin for binding in facade.top.bindings.get("*", ()) if facade.is_init)
    return (not listed or scope.name in listed) and scope.module.name in starred


def _passes_on(facade: Module, name: str) -> bool:
    """What a module imports for its own code is no export."""
    if listed := _dunder_all(facade):
        return name in listed
    return len(facade.rows_with(name)) == 1 and any(
        bound.how == "import" for bound in facade.top.bindings.get(name, ())
    )


@cached
def _dunder_all(module: Module) -> frozenset[str]:
    bindings = module.top.bindings.get("__all__", ()) if "__all__" in module.text else ()
    nodes = (node for binding in bindings if binding.value for node in walk(binding.value))
    return frozenset(node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))


def is_private(name: str) -> bool:
    return name.startswith("_") and not is_special(name)


@cached
def _is_hidden(module: Module) -> bool:
    """A module inside a private one is public again if a public package passes it on."""
    if module.name == module.package.name:
        return False
    if is_private(module.stem) or module.stem in _INTERNAL_FOLDERS:
        return True
    packages = _packages_above(module)
    if not (packages and _is_hidden(packages[-1])):
        return False
    return not any(_passes_on(above, module.stem) for above in packages if not _is_hidden(above))


@cached
def _packages_above(module: Module) -> list[Module]:
    """Outermost first."""
    parts, paths = module.name.split("."), module.package.paths
    names = (".".join(parts[:depth]) for depth in range(1, len(parts)))
    return [module.index.module_at(paths[name]) for name in names if name in paths]


def _top_of(module: Module) -> Module:
    """The `__init__.py` at the top of its package, or the module itself."""
    return (_packages_above(module) or [module])[0]


@cached
def is_hidden_in_a_program(scope: Scope) -> bool:
    """Whether its package has a command or is a script, and the top of the package does not offer it."""
    top = _top_of(scope.module)
    if not top.is_init:
        return top.holds("__main__")
    is_program = _has_entry_point(top) or any(f"{top.name}.{name}" in top.package.paths for name in _COMMAND_MODULES)
    return is_program and top is not scope.module and not _offers(top, list(scope.outwards())[-2])


@cached
def _has_entry_point(top: Module) -> bool:
    declared = re.compile(rf"""=\s*["']?{re.escape(top.name)}(?:\.\w+)*:\w""")
    texts = map(top.index.text_of, top.index.project.packaging)
    return f"{top.name}.__main__" in top.package.paths or any(map(declared.search, texts))


@cached
def _is_application(top: Module) -> bool:
    """It is there to be run, and its top offers nothing to import."""
    if not top.is_init or _dunder_all(top) or not _has_entry_point(top):
        return False
    firsts = (bindings[0] for name, bindings in top.top.bindings.items() if not _NO_API.fullmatch(name))
    return not any(first.how == "define" or top.package.holds(first.origin) for first in firsts)


def _is_listed(scope: Scope, patterns: tuple[str, ...]) -> bool:
    """A pattern that names a module or class covers the public names inside it."""
    chain = list(scope.outwards())
    if len(chain) < 2 or any(outer.kind == "function" for outer in chain[1:]):
        return False
    homes = [scope.module, *(above for above in _packages_above(scope.module) if _offers(above, chain[-2]))]
    for outer in chain:
        names = [f"{home.name}.{outer.qualname}".rstrip(".") for home in (homes if outer.parent else homes[:1])]
        if not set(names).isdisjoint(patterns):
            return True
        if outer.parent and is_private(outer.name):
            return False
    names = [f"{home.name}.{outer.qualname}".rstrip(".") for home in homes for outer in chain]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


@cached
def is_called(definition: Scope) -> bool:
    """Whether the text of its package holds a call of its name."""
    module, name = definition.module, re.escape(definition.name.encode())
    call = re.compile(rb"%b(?<!def %b)(?<!class %b)\(" % (name, name, name))
    if call.search(module.masked.encode()):
        return True
    paths = (path for path in module.index.files_with(definition.name, module) if path != module.path)
    return any(path.startswith(module.package.root) and call.search(module.index.texts.of(path)) for path in paths)
