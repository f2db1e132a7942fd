"""What a piece of code may run: the edges out of it, from the sure ones to the blindest guesses."""

import ast
from collections.abc import Iterator, Mapping

from assertlint.program.calls.callees import CALLED_ON_INSTANCE, Callees, callees_of, overrides
from assertlint.program.calls.edges import REMAKE, UNKNOWN_CALL, Edge
from assertlint.program.calls.size import is_small
from assertlint.program.calls.uses import is_read, uses
from assertlint.program.model import CONSTRUCTORS, Mention, Scope, limits, query
from assertlint.program.resolve import (
    Foreign,
    Meaning,
    Referent,
    definer,
    foreign_bases,
    lineage,
    meaning,
    method,
    stores,
)
from assertlint.summary.operators import special_methods
from assertlint.summary.search import Chain
from assertlint.summary.selectors import CALL, Selectors
from assertlint.summary.steps import Step, own_children
from assertlint.summary.syntax import is_special, walk, words

Given = Mapping[str, tuple[Scope, ast.expr]]  # what parameters are known to hold in one run
NOTHING_GIVEN: Given = {}

_REMAKING = words("dataclasses.replace copy.replace attr.evolve attrs.evolve")
_ONLY_LOOKING = words("isinstance issubclass type id super callable")
_OF_A_DESCRIPTOR = ("__get__", "__set__", "__delete__")
_COPYING = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")


def parts_of(scope: Scope, step: Step) -> Iterator[Mention]:
    """A statement and all that is in it, without the statements inside it."""
    yield Mention(scope, step, (step.node, step.node))
    pending: list[Chain] = [(child, step.node) for child in own_children(step.node)]
    for chain in pending:
        yield Mention(scope, step, chain)
        if not isinstance(chain[0], ast.Name | ast.Constant):
            pending += [(child, *chain) for child in ast.iter_child_nodes(chain[0]) if child._fields]


def every_edge(scope: Scope, step: Step) -> Iterator[Edge]:
    for part in parts_of(scope, step):
        for edge in sure_edges(part):
            yield from (edge, *overriding(edge))
        yield from guessed_edges(part)
        yield from _blind_edges(part)


def sure_edges(part: Mention, given: Given = NOTHING_GIVEN) -> Iterator[Edge]:
    """To what a name or an operator is known to mean."""
    yield from named_edges(part, given)
    for operand, names in special_methods(part.node):
        methods = (method(cls, name) for cls in _meaning(part.scope, operand, given).instances for name in names)
        yield from (Edge("implicit", part, each) for each in methods if each)


def named_edges(part: Mention, given: Given = NOTHING_GIVEN) -> Iterator[Edge]:
    """To a callee or a property. A decorator counts as a callee."""
    scope, node = part.scope, part.node
    if called := called_at(part, given):
        yield from (Edge("call", part, each.function) for each in called.own)
    if isinstance(node, ast.Attribute):
        classes = (each for cls in _meaning(scope, node.value, given).instances for each in lineage(cls))
        members = (each for cls in classes for each in cls.definitions(node.attr))
        yield from (Edge("implicit", part, each) for each in members if each.is_property)


def overriding(edge: Edge) -> list[Edge]:
    """The same edge into each method that a subclass has in that one's place."""
    function = edge.function
    others = overrides(function) if function and function.name not in CONSTRUCTORS else []
    return [edge._replace(function=each) for each in others]


def guessed_edges(part: Mention, given: Given = NOTHING_GIVEN) -> Iterator[Edge]:
    """To a function that is only named, and by name to the members of an object of unknown class."""
    scope, node, called = part.scope, part.node, called_at(part, given)
    if isinstance(node, ast.Name | ast.Attribute) and is_read(node) and not called:
        yield from (Edge("handed", part, each, certain=False) for each in _meaning(scope, node, given).functions)
    names = [
        name for each, names in special_methods(node) if not _meaning(scope, each, given).complete for name in names
    ]
    if isinstance(node, ast.Attribute) and not (called or _meaning(scope, node.value, given)).complete:
        names.append(node.attr)
    yield from (Edge("lost", part, None, certain=False, name=name) for name in names)


def called_at(part: Mention, given: Given = NOTHING_GIVEN) -> Callees | None:
    node = part.node
    if not isinstance(node, ast.expr) or not (part.call or node in getattr(part.parent, "decorator_list", ())):
        return None
    return callees_of(part.scope, node, _meaning(part.scope, node, given))


def _meaning(scope: Scope, node: ast.expr, given: Given) -> Meaning:
    root = node
    selectors: Selectors = ()
    while given and isinstance(root, ast.Attribute | ast.Call):
        root, selector = (root.func, CALL) if isinstance(root, ast.Call) else (root.value, root.attr)
        selectors = (selector, *selectors)
    if isinstance(root, ast.Name) and root.id in given and not scope.bindings(root.id):
        return meaning(*given[root.id], selectors)
    return meaning(scope, node, ())


def _blind_edges(part: Mention) -> Iterator[Edge]:
    """Through an unknown value or a library. Only in a small project is a library taken to call what it holds."""
    scope, call, is_thorough = part.scope, part.call, is_small(part.scope.module)
    names: list[str] = []
    for operand, special in special_methods(part.node) if is_thorough else ():
        is_container = bool(meaning(scope, operand, ()).foreign)  # which passes some on to its items
        names += [name for name in special if is_container or name in _OF_A_DESCRIPTOR]
    if call and (called := called_at(part)):
        names += [REMAKE for each in called.foreign if each.name in _REMAKING]
        names += [name for each in called.foreign if each.library in ("copy", "pickle") for name in _COPYING]
        names += [UNKNOWN_CALL] * _may_be_any_value(scope, call.func, called)
        held = _held_by_library(scope, call, called.foreign) if is_thorough and called.foreign else ()
        yield from (Edge("held", part, each, certain=False) for each in held)
    yield from (Edge("lost", part, None, certain=False, name=name) for name in names)


def _may_be_any_value(scope: Scope, callee: ast.expr, called: Callees) -> bool:
    if isinstance(callee, ast.Attribute):
        return not called.own and (not called.complete or bool(called.foreign)) and _may_be_a_field(scope, callee)
    # What a library makes may wrap anything, and a metaclass has the first word.
    is_made = any(each.name.endswith(CALL) for each in called.foreign)
    has_metaclass = any(getattr(each.node, "keywords", ()) for cls in called.classes for each in lineage(cls))
    return is_made or has_metaclass or not (called.complete or _is_given_only_by_name(scope, callee))


def _is_given_only_by_name(scope: Scope, callee: ast.expr) -> bool:
    """Whether it is a private function's parameter that gets nothing but named functions, which are followed anyway."""
    if not isinstance(callee, ast.Name) or callee.id not in scope.body.signature or scope.bindings(callee.id):
        return False
    return scope.name.startswith("_") and not is_special(scope.name) and _gets_only_names(scope, callee.id)


@query
def _gets_only_names(function: Scope, parameter: str) -> bool:
    default = function.body.signature[parameter].default
    given = [meaning(function.parent, default, ())] if function.parent and default else []
    # A wholly computed name is not taken to be a private one.
    named = (each for _, found in uses(function) for each, sure in found if sure or not isinstance(each.node, ast.Call))
    for count, mention in enumerate(named):
        if not mention.call or count == limits.CALLS:
            return False
        arguments = Edge("call", mention, function, direct=True).arguments_for(parameter)
        given += [meaning(mention.scope, *part) for part in arguments]
    return all(meant.complete and all(map(_is_named, meant.referents)) for meant in given)


def _is_named(thing: Referent) -> bool:
    if isinstance(thing, Foreign):
        return CALL not in thing.name
    return isinstance(thing, Scope) and thing.kind == "function"


def _may_be_a_field(scope: Scope, callee: ast.Attribute) -> bool:
    """Whether it may hold a function as a value, and not be a method."""
    meant = meaning(scope, callee.value, ())
    if owners := (*meant.classes, *meant.instances):
        return any(stores(cls, callee.attr) or definer(cls, callee.attr) or not foreign_bases(cls) for cls in owners)
    if meant.scopes or not is_small(scope.module):
        return bool(meant.scopes)
    modules = map(scope.program.module_at, scope.program.modules_holding(callee.attr, scope.module))
    return any(any(module.steps_with(callee.attr, _maybe_assigned)) for module in modules)


def _maybe_assigned(text: str, start: int, end: int) -> bool:
    return text.startswith((" = ", "=", ": ", '",', "',"), end) and text[start - 1] != "("


def _held_by_library(scope: Scope, call: ast.Call, libraries: tuple[Foreign, ...]) -> Iterator[Scope]:
    """A library may call the special methods of what it is given, and one of its methods any other of its object."""
    is_used = any(each.last_name not in _ONLY_LOOKING for each in libraries)
    for part in (part for each in (*call.args, *call.keywords) if is_used for part in walk(each)):
        if isinstance(part, ast.Name | ast.Attribute | ast.Call):
            meant = meaning(scope, part, ())
            methods = _methods([*meant.classes, *meant.instances])
            yield from (each for each in methods if is_special(each.name) or each.name in CALLED_ON_INSTANCE)
    if isinstance(call.func, ast.Attribute):
        methods = _methods(meaning(scope, call.func.value, ()).instances)
        yield from (each for each in methods if each.name not in CONSTRUCTORS)


def _methods(classes: list[Scope]) -> Iterator[Scope]:
    return (each for cls in classes for up in lineage(cls) for each in up.children if each.kind == "function")
