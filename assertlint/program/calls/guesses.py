"""Guesses at what runs a function without naming it: an operator, a call of an unknown value, or a library."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from assertlint.program.calls.callees import CALLED_ON_INSTANCE
from assertlint.program.calls.edges import REMAKE, UNKNOWN_CALL, Batch, Edge
from assertlint.program.calls.incoming import edges_at, edges_into
from assertlint.program.calls.outgoing import every_edge
from assertlint.program.calls.size import is_small
from assertlint.program.calls.uses import COMMON_METHODS, Use, computed_lookups, lookups_of, uses_of_name
from assertlint.program.calls.values.moves import follow
from assertlint.program.calls.values.search import Holder, ValueSearch, runs_later
from assertlint.program.model import CONSTRUCTORS, Mention, Module, Scope, query
from assertlint.program.resolve import foreign_bases, full_name, is_record, meaning, subclasses
from assertlint.summary.search import with_computed_name
from assertlint.summary.syntax import is_special, words

_REFLECTING = sorted(
    words("methodcaller attrgetter getmembers vars __dict__ __subclasses__ __init_subclass__ metaclass")
)
_IMPORTING = sorted(words("import_module __import__ run_module run_path exec_module reload"))


def guessed_edges_into(scope: Scope, joined: set[tuple[str, bool]]) -> Iterator[Batch]:
    """With those that a name finds. In a small project, each lost edge gives way to all that may be its other end.

    Those are the same for all edges of one name, so `joined` keeps the names that a walk has already been given.
    """
    implicit = [*(_into_method(scope, scope.owner) if scope.owner else ()), *_by_any_name(scope)]
    if not is_small(scope.module):
        yield 0, implicit
        yield from edges_into(scope)
        return
    lost: dict[str, None] = {}
    for size, edges in chain([(0, implicit)], edges_into(scope)):
        lost.update(dict.fromkeys(edge.name for edge in edges if edge.kind == "lost"))
        yield size, [edge for edge in edges if edge.kind != "lost"]
    if scope.kind == "module":
        loads = (
            each for module in _whole_project(scope.module) for word in _IMPORTING for each in module.mentions(word)
        )
        yield 0, [Edge("implicit", each, scope, certain=False) for each in loads]
    for name in lost:
        if (key := (name, runs_later(scope))) not in joined:
            joined.add(key)
            edges = _joined(scope, name)
            yield len(edges), edges


@query
def _by_any_name(scope: Scope) -> list[Edge]:
    """From a lookup of a computed name on an unknown object. In a large project, only those that set a property.

    A method needs none, since `_other_names` gives it to every unknown call of a project that has such lookups.
    """
    is_member = scope.is_property or scope.parent is scope.module.top
    if not is_member or not (is_small(scope.module) or scope.is_setter):
        return []
    return [
        edge
        for lookup in lookups_of(scope)
        for module in map(scope.program.module_at, scope.program.modules_holding(lookup, scope.module))
        for mention, receiver, opening in computed_lookups(module, lookup)
        if receiver and scope.name.startswith(opening) and not meaning(mention.scope, receiver, ()).complete
        for edge in edges_at(scope, Use(mention, False))
    ]


@query
def _into_method(method: Scope, owner: Scope) -> list[Edge]:
    here, name, is_thorough = Mention.on(method), method.name, is_small(method.module)
    edges = [Edge("lost", here, method, certain=False, name=each) for each in _other_names(method, owner)]
    is_hidden = name.startswith("__") and not is_special(name)
    for cls in [owner, *(subclasses(owner) if is_thorough else ())] if not is_hidden else ():
        holders = [] if name in ("__init__", "__new__") else [(here, base) for base in foreign_bases(cls)]
        if is_thorough and name not in CONSTRUCTORS:
            holders += [(edge.mention, edge.library) for edge in _of_instances(cls) if edge.library]
        edges += [Edge("held", mention, method, certain=False, library=library) for mention, library in holders]
    return edges


def _other_names(method: Scope, owner: Scope) -> tuple[str, ...]:
    """Those of the edges that may lead to it, if a search for its own name does not find them all."""
    name, is_thorough = method.name, is_small(method.module)
    own = full_name(method), name
    if name in CALLED_ON_INSTANCE or (is_thorough and _uses_reflection(method.module)):
        return (*own, UNKNOWN_CALL, REMAKE)
    if name in CONSTRUCTORS:
        return (REMAKE,) * is_record(owner)
    is_a_hook = is_thorough and bool(foreign_bases(owner))
    return own if is_a_hook or name in COMMON_METHODS or is_special(name) else ()


@query
def _uses_reflection(near: Module) -> bool:
    """Whether the project may come by a method or a class without spelling its name."""
    return any(
        any(each.steps_with("getattr", with_computed_name)) or any(map(each.has_word, _REFLECTING))
        for each in _whole_project(near)
    )


@query
def _of_instances(cls: Scope) -> list[Edge]:
    """Where the instances that the project makes of a class get to."""
    search = ValueSearch(cls)
    for mention, certain in (use for _, found in uses_of_name(cls) for use in found):
        search.add(Holder(mention.up(bool(mention.call)), certain))
    return follow(search)


@query
def _joined(function: Scope, name: str) -> list[Edge]:
    """From each place with an edge of that name, and from wherever a lambda or a generator around it gets to."""
    edges = []
    for mention in _places(function.program.representative(function.module)).get(name, ()):
        search = ValueSearch(function)
        search.note("implicit", Holder(mention, False))
        if runs_later(function):
            search.add(Holder(mention.up(bool(mention.call)), False, lazy=True))
        edges += follow(search)
    return edges


@query
def _places(first: Module) -> dict[str, dict[Mention, None]]:
    found: dict[str, dict[Mention, None]] = defaultdict(dict)
    scopes = [module.top for module in _whole_project(first)]
    for scope in scopes:
        scopes += scope.children
        for edge in (edge for step in scope.body.steps for edge in every_edge(scope, step)):
            found[edge.target_name][edge.mention] = None
    return found


def _whole_project(near: Module) -> list[Module]:
    """The modules that are tied to one. The runtime's own handlers matter only where it is given a function."""
    modules = map(near.program.module_at, near.program.modules_tied_to(near))
    return [module for module in modules if not module.is_runtime_copy]
