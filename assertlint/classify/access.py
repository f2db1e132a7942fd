"""How far a function is open to the package's users, by names, `__all__` and the imports of `__init__.py` files."""

import ast
import re
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import is_special, walk, words


class Level(IntEnum):
    PRIVATE = 0
    INTERNAL = 1  # a public name in a private module, or one that is left out of `__all__`
    PUBLIC = 2  # a public name in a public module
    EXPORTED = 3


class Access(NamedTuple):
    level: Level
    reason: str  # completes "`name`, which ..."


_INTERNAL_FOLDERS = words("internal internals impl vendor vendored third_party externals")
_COMMAND_MODULES = words("__main__ main cli _cli commands cmdline server")


@cached
def access(scope: Scope, public_api: tuple[str, ...] | None) -> Access:
    if public_api is not None:
        if _is_listed(scope, tuple(map(scope.module.package.without_namespace, public_api))):
            return Access(Level.EXPORTED, "is listed in `public-api`")
        return Access(Level.PRIVATE, "is not listed in `public-api`")
    outer = scope.parent
    if not outer or outer.kind == "function" or is_private(scope.name):
        return Access(Level.PRIVATE, "is private")
    if outer.kind == "class":
        level, reason = access(outer, None)
        return Access(level, f"belongs to a class that {reason}")
    module = scope.module
    for above in _packages_above(module):
        if not _is_hidden(above) and _offers(above, scope):
            return Access(Level.EXPORTED, f"is exported by `{above.name}`")
    if _is_hidden(module):
        return Access(Level.INTERNAL, "is in a private module and is not exported")
    if scope.name in _dunder_all(module):
        return Access(Level.EXPORTED, f"is exported by `{module.name}`")
    if _dunder_all(module):
        return Access(Level.INTERNAL, "is left out of `__all__`")
    if module.is_init:
        return Access(Level.EXPORTED, f"is defined by `{module.name}` itself")
    return Access(Level.PUBLIC, "has a public name in a public module")


def _offers(facade: Module, scope: Scope) -> bool:
    """Whether a module passes on a top-level function or class of another."""
    if _passes_on(facade, scope.name):
        return True
    listed = _dunder_all(scope.module)
    starred = (binding.origin for binding in facade.top.bindings.get("*", ()))
    return (not listed or scope.name in listed) and scope.module.name in starred


def _passes_on(facade: Module, name: str) -> bool:
    """What a module imports for its own code is no export."""
    if listed := _dunder_all(facade):
        return name in listed
    is_imported = any(bound.how == "import" for bound in facade.top.bindings.get(name, ()))
    return is_imported and len(facade.rows_with(name)) == 1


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


@cached
def is_hidden_in_a_program(scope: Scope) -> bool:
    """Whether its package has a command or is a script, and the top of the package does not offer it."""
    top = (_packages_above(scope.module) or [scope.module])[0]
    if not scope.parent:
        return False
    if not top.is_init:
        return top.holds("__main__")
    has_command = any(f"{top.name}.{name}" in top.package.paths for name in _COMMAND_MODULES) or _has_script(top)
    return has_command and top is not scope.module and not _offers(top, list(scope.outwards())[-2])


@cached
def _has_script(top: Module) -> bool:
    declared = re.compile(rf"""=\s*["']?{re.escape(top.name)}(?:\.\w+)*:\w""")
    return any(declared.search(top.index.text_of(path)) for path in top.index.project.packaging)


def _is_listed(scope: Scope, patterns: tuple[str, ...]) -> bool:
    """A pattern that names a module or class covers the public names inside it."""
    chain = list(scope.outwards())
    if len(chain) < 2 or any(outer.kind == "function" for outer in chain[1:]):
        return False
    homes = [scope.module, *(above for above in _packages_above(scope.module) if _offers(above, chain[-2]))]
    for outer in chain[:-1]:
        names = [f"{home.name}.{outer.qualname}" for home in homes]
        if is_private(outer.name):
            return not set(names).isdisjoint(patterns)
        if any(fnmatchcase(name, pattern) for name in names for pattern in patterns):
            return True
    return any(fnmatchcase(scope.module.name, pattern) for pattern in patterns)


@cached
def is_called(definition: Scope) -> bool:
    """Whether the text of its package holds a call of its name."""
    module, call = definition.module, f"{definition.name}("

    def has_call(text: str) -> bool:
        return text.count(call) > text.count(f"def {call}") + text.count(f"class {call}")

    if any(has_call(module.lines[row]) for row in module.rows_with(definition.name)):
        return True
    paths = (path for path in module.index.files_with(definition.name, module) if path != module.path)
    return any(path.startswith(module.package.root) and has_call(module.index.text_of(path)) for path in paths)
