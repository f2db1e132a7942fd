"""What a dotted name means through imports, re-exports and aliases alone. Base classes are found this way."""

import ast
from collections.abc import Iterator

from assertlint.program.model import Module, Scope, limits, query
from assertlint.program.resolve.names import home_of, imported, starred_home
from assertlint.program.resolve.referents import Foreign
from assertlint.summary.bindings import Binding
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import DEFINITIONS, dotted

Names = tuple[str, ...]
Lead = tuple[Scope | Foreign, Names]  # a thing, and the attributes to take of it


def _absolute_lead(importer: Module, names: Names) -> Lead:
    """The longest module of the project that an absolute name starts with, and the rest of the name."""
    for length in range(len(names), 0, -1):
        if module := imported(importer, ".".join(names[:length])):
            outer = imported(importer, ".".join(names[: length - 1])) if length > 1 else None
            # A package may bind a function to the name of the module that defines it.
            is_shadowed = outer and outer is not importer and outer.top.bindings(names[length - 1])
            return (outer.top, names[length - 1 :]) if outer and is_shadowed else (module.top, names[length:])
    return Foreign(".".join(names).removeprefix("builtins.")), ()


def import_lead(module: Module, binding: Binding, following: Names) -> Lead:
    """Where an import leads. `following` are attributes that are then taken of the imported name."""
    statement, alias = binding.step.node, binding.node
    assert isinstance(alias, ast.alias)
    if not isinstance(statement, ast.ImportFrom):
        names = alias.name.split(".")
        return _absolute_lead(module, (*(names if alias.asname else names[:1]), *following))
    origin = module.absolute(statement)
    source = imported(module, origin)
    if source and source is not module:
        return source.top, (alias.name, *following)
    return _absolute_lead(module, (*origin.split("."), alias.name, *following))


def submodule_lead(package: Module, names: Names) -> Lead | None:
    """For an attribute that a package does not bind."""
    for length in (1, 2) if package.is_init else ():  # two, for a folder without an __init__.py
        if module := package.program.module_in(package.package, ".".join([package.name, *names[:length]])):
            return module.top, names[length:]
    return None


def _leads_of(scope: Scope, binding: Binding, following: Names) -> Iterator[Lead]:
    if isinstance(binding.node, DEFINITIONS):
        yield scope.child(binding.step), following
    elif isinstance(binding.node, ast.alias):
        yield import_lead(scope.module, binding, following)
    elif binding.how == "set" and not binding.selectors:
        value = binding.value.value if isinstance(binding.value, ast.Subscript) else binding.value
        if name := dotted(value):
            first, *rest = name.split(".")
            home = home_of(scope, first)
            is_builtin = home.kind == "module" and not home.bindings(first) and not starred_home(scope.module, first)
            yield (Foreign(first), (*rest, *following)) if is_builtin else (home, (first, *rest, *following))


def _follow(pending: list[Lead]) -> tuple[Scope | Foreign, ...]:
    found: dict[Scope | Foreign, None] = {}
    seen = set(pending)
    for thing, names in pending:
        new: list[Lead | None] = []
        if isinstance(thing, Foreign):
            found[Foreign(".".join([thing.name, *names]))] = None
        elif not names:
            found[thing] = None
        elif bindings := thing.bindings(names[0]):
            new = [lead for binding in bindings for lead in _leads_of(thing, binding, names[1:])]
        elif thing.kind == "module":
            home = starred_home(thing.module, names[0])
            new = [(home.top, names) if home else submodule_lead(thing.module, names)]
        # The limit stops `a = a.b`.
        pending += [lead for lead in new if lead and lead not in seen and len(lead[1]) < limits.DEPTH]
        seen.update(filter(None, new))
    return tuple(found)


def lookup(scope: Scope, node: ast.expr) -> tuple[Scope | Foreign, ...]:
    """For a dotted name as it stands in a scope. It is empty for anything else, and for a plain variable."""
    first, *rest = dotted(node).split(".")
    home = home_of(scope, first)
    if home is scope and (bindings := scope.reaching(first, start_of(node)).bindings):
        return _follow([lead for binding in bindings for lead in _leads_of(scope, binding, tuple(rest))])
    if not first or (home is scope and home.kind == "function"):
        return ()
    return lookup_in(home if home is not scope else scope.module.top, (first, *rest))


@query
def lookup_in(home: Scope, names: Names) -> tuple[Scope | Foreign, ...]:
    """A name that nothing binds is taken for a built-in."""
    is_bound = home.parent or home.bindings(names[0]) or starred_home(home.module, names[0])
    return _follow([(home, names)]) if is_bound else (Foreign(".".join(names)),)


@query
def lookup_absolute(near: Module, name: str) -> tuple[Scope | Foreign, ...]:
    return _follow([_absolute_lead(near, tuple(name.split(".")))])


def qualified(scope: Scope, node: ast.expr) -> str:
    """A dotted name with its imports undone: `numpy.load` for `np.load`. A variable's is empty."""
    return next((full_name(each) for each in lookup(scope, node)), "")


def full_name(thing: Scope | Foreign) -> str:
    return thing.name if isinstance(thing, Foreign) else f"{thing.module.name}.{thing.qualname}".rstrip(".")
