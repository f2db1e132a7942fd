"""What a name means, by imports and definitions alone. No value is followed."""

import ast
import builtins

from assertlint.index.bindings import Binding
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted

Definition = Scope | Module

_MOST_HOPS = 8  # through re-exports and second names
_MOST_ANCESTORS = 40


def home_of(scope: Scope, name: str) -> Scope | None:
    """The scope whose variable a plain name is, as read in `scope`. None is for a built-in, or one from a `*`."""
    for outer in scope.outwards():
        if outer.kind != "class" or outer is scope:
            found = outer.bindings.get(name)
            if found and found[0].how == "global" and outer.parent:
                continue
            if found or name in outer.signature:
                return outer
    return None


def qualified(scope: Scope, node: ast.AST | None) -> str:
    """A dotted name with its first part spelled out, as `numpy.load` for `np.load`. It reads no other file.

    A built-in keeps its bare name. The result is empty for a local variable, and for anything but a dotted name.
    """
    first, dot, rest = dotted(node).partition(".")
    home = home_of(scope, first)
    if not home:
        return first + dot + rest
    if binding := _import_of(home, first):
        return binding.origin + dot + rest
    return "" if home.parent else f"{scope.module.name}.{first}{dot}{rest}"


def resolve(scope: Scope, node: ast.AST | None) -> Definition | None:
    """The function, class or module of the project that a dotted name means. It knows `self.method` too."""
    name = dotted(node)
    return _resolved(scope, name, _MOST_HOPS) if name else None


def lookup(importer: Module, name: str) -> Definition | None:
    """The same for an absolute dotted name."""
    return _absolute(importer, name, _MOST_HOPS)


def is_foreign(scope: Scope, node: ast.AST | None) -> bool:
    """Whether a dotted name is a built-in, or comes from outside the project."""
    first = dotted(node).partition(".")[0]
    home = home_of(scope, first)
    if not home:
        return hasattr(builtins, first)
    binding = _import_of(home, first)
    return bool(binding) and not scope.index.package_named(qualified(scope, node), scope.module)


def full_name(definition: Definition) -> str:
    return definition.name if isinstance(definition, Module) else f"{definition.module.name}.{definition.qualname}"


@cached
def ancestry(cls: Scope) -> list[Scope | str]:
    """A class and then its bases, nearest first. One that the project does not define is a qualified name."""
    found: list[Scope | str] = [cls]
    # A base may be spelled through the class itself, as in `class A(A.Inner)`.
    cls.index.memos[ancestry.__wrapped__, cls, ()] = found  # type: ignore[attr-defined]
    for current in found:
        if isinstance(current, Scope) and current.parent and len(found) < _MOST_ANCESTORS:
            for base in getattr(current.node, "bases", ()):
                node = base.value if isinstance(base, ast.Subscript) else base
                meant = _class_meant(current.parent, node)
                if meant and meant not in found:
                    found.append(meant)
    return found


def lineage(cls: Scope | str) -> frozenset[str]:
    """The last names of a class and of its bases, with those of built-in classes."""
    names = set()
    for ancestor in ancestry(cls) if isinstance(cls, Scope) else [cls]:
        if isinstance(ancestor, Scope):
            names.add(ancestor.name)
        else:
            names.add(ancestor.rpartition(".")[2])
            built_in = getattr(builtins, ancestor.removeprefix("builtins."), None)
            names.update(base.__name__ for base in getattr(built_in, "__mro__", ()))
    return frozenset(names - {"object"})


def lineage_of(scope: Scope, node: ast.AST | None) -> frozenset[str]:
    """The same for the class that a dotted name means."""
    meant = _class_meant(scope, node)
    return lineage(meant) if meant else frozenset()


def method(cls: Scope, name: str) -> Scope | None:
    """What a class defines under a name, or inherits within the project."""
    for ancestor in ancestry(cls):
        if isinstance(ancestor, Scope) and (found := ancestor.definitions(name)):
            return _implementation(found)
    return None


def _class_meant(scope: Scope, node: ast.AST | None) -> Scope | str:
    found = resolve(scope, node)
    return found if isinstance(found, Scope) and found.kind == "class" else qualified(scope, node)


def _import_of(home: Scope, name: str) -> Binding | None:
    """The first one, since a later binding is mostly the fallback of an `except ImportError`."""
    return next((binding for binding in home.bindings.get(name, ()) if binding.how == "import"), None)


def _implementation(definitions: list[Scope]) -> Scope:
    """The last, which follows any overloads, but a property's getter and not its setter."""
    return next((scope for scope in reversed(definitions) if not scope.is_setter), definitions[0])


@cached
def _resolved(scope: Scope, name: str, hops: int) -> Definition | None:
    first, *rest = name.split(".")
    home = home_of(scope, first) or scope.module.top
    if first == home.receiver:
        return _member(home.owner, rest, hops) if rest else None
    if first in home.signature:
        return None
    if binding := _import_of(home, first):
        return _absolute(scope.module, ".".join([binding.origin, *rest]), hops)
    return _member(_bound_in(home, first, hops), rest, hops)


def _bound_in(home: Scope, name: str, hops: int) -> Definition | None:
    bindings = home.bindings.get(name, [])
    if definitions := home.definitions(name):
        return _implementation(definitions)
    if not hops:
        return None
    if binding := _import_of(home, name):
        return _absolute(home.module, binding.origin, hops - 1)
    if len(bindings) == 1 and bindings[0].how == "assign" and (other := dotted(bindings[0].value)):
        return _resolved(home, other, hops - 1)
    return None if bindings else _starred(home.module, name, hops - 1)


@cached
def _starred(module: Module, name: str, hops: int) -> Definition | None:
    if "*" not in module.top.bindings or hasattr(builtins, name):
        return None
    sources = _star_sources(module)
    # A package may take in thousands of modules, so only those that hold the name are opened.
    holders = {path for near in sources.packages for path in module.index.files_with(name, near)}
    for path in sorted(holders & sources.paths | sources.relays):
        if found := _bound_in(module.index.module_at(path).top, name, hops):
            return found
    return None


class _StarSources:
    def __init__(self, modules: list[Module]) -> None:
        self.paths = {module.path for module in modules}
        self.relays = {module.path for module in modules if "import *" in module.text}
        self.packages = list({module.package: module for module in modules}.values())  # one module of each


@cached
def _star_sources(module: Module) -> _StarSources:
    named = (module.index.module_named(binding.origin, module) for binding in module.top.bindings["*"])
    return _StarSources([source for source in named if source])


def _absolute(importer: Module, name: str, hops: int) -> Definition | None:
    parts = name.split(".")
    for length in range(len(parts), 0, -1):
        if module := importer.index.module_named(".".join(parts[:length]), importer):
            # After `from .parse import parse` in a package, the function hides its module.
            hiding = _hiding(module) if length == len(parts) else None
            return hiding or _member(module, parts[length:], hops)
    return None


def _hiding(module: Module) -> Scope | None:
    namesakes = module.top.definitions(module.stem) if module.holds(module.stem) else []
    package = module.index.module_named(module.name.rpartition(".")[0], module) if namesakes else None
    binding = package and _import_of(package.top, module.stem)
    return namesakes[-1] if binding and binding.origin == f"{module.name}.{module.stem}" else None


def _member(found: Definition | None, names: list[str], hops: int) -> Definition | None:
    for name in names:
        if isinstance(found, Module):
            found = _bound_in(found.top, name, hops) or found.index.module_named(f"{found.name}.{name}", found)
        else:
            found = method(found, name) if found and found.kind == "class" else None
    return found
