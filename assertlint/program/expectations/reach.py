"""Every place that may raise an `AssertionError` while some code runs. It errs towards too many."""

import ast
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from assertlint.program.calls import (
    NOTHING_GIVEN,
    Callees,
    Edge,
    Given,
    Walk,
    called_at,
    guessed_edges,
    methods_named,
    overriding,
    parts_of,
    sure_edges,
)
from assertlint.program.errors import class_names
from assertlint.program.expectations.model import NAME, Raiser, Suspects
from assertlint.program.model import Mention, Module, Scope, limits, query
from assertlint.program.resolve import lookup, meaning
from assertlint.summary.selectors import CALL
from assertlint.summary.syntax import last_name


class Effects(NamedTuple):
    """What some code does by itself."""

    edges: list[Edge]
    raisers: list[Raiser]
    complete: bool = True  # whether it can run nothing else


def reached(near: Module, first: list[Effects]) -> Suspects:
    """`near` stands for the packages under test."""
    walk: Walk[None] = Walk(lambda function: [(0, _of_function(function, near).edges)], functions=limits.FUNCTIONS)
    starts = (edge for effects in first for edge in effects.edges)
    for edge in chain(starts, (edge for function, _ in walk for edge in walk.edges(function))):
        if edge.function:
            walk.follow(edge.function, None)
    every = first + [_of_function(each, near) if walk.complete else _own_asserts(each) for each in walk.reached]
    raisers = frozenset(raiser for effects in every for raiser in effects.raisers)
    return Suspects(raisers, all(effects.complete for effects in every))


def _own_asserts(function: Scope) -> Effects:
    """Where the walk gave up, what else a function does is not worth reading."""
    asserts = (step.node for step in function.body.steps if isinstance(step.node, ast.Assert))
    return Effects([], [Raiser(function, each) for each in asserts], complete=False)


def reached_from(function: Scope) -> Suspects:
    near = function.program.representative(function.module)
    return reached(near, [_of_function(function, near)])


@query
def _of_function(function: Scope, near: Module) -> Effects:
    effects = effects_of(near, (part for step in function.body.steps for part in parts_of(function, step)))
    for decorator in function.decorator_list:
        named = decorator.func if isinstance(decorator, ast.Call) else decorator
        wrappers = meaning(function.parent or function, named, ()).functions
        effects.edges.extend(Edge("implicit", Mention.on(function, decorator), each) for each in wrappers)
    return effects


def effects_of(near: Module, parts: Iterable[Mention], given: Given = NOTHING_GIVEN) -> Effects:
    edges: list[Edge] = []
    raisers, complete = [], True
    for part in parts:
        found = [each for edge in sure_edges(part, given) for each in (edge, *overriding(edge))]
        found += [each for edge in guessed_edges(part, given) for each in _namesakes(near, edge)]
        edges += found
        if isinstance(part.node, ast.Assert) or _raises_one(part):
            raisers.append(Raiser(part.scope, part.node))
        elif part.call and not found and last_name(part.node).lstrip("_").startswith(("assert", "fail")):
            raisers.append(Raiser(part.scope, part.call))
        elif called := called_at(part, given):
            complete &= _runs_nothing_else(part, called, is_found=bool(found))
        complete &= not isinstance(part.node, ast.ClassDef)  # a metaclass or `__init_subclass__` may do anything
    return Effects(edges, raisers, complete)


def _namesakes(near: Module, edge: Edge) -> list[Edge]:
    """An operator on an unknown object counts only in a test: elsewhere, those would lead everywhere."""
    if edge.function:
        return [edge]
    is_member = isinstance(edge.mention.node, ast.Attribute)
    if not (edge.name == last_name(edge.mention.node) if is_member else _is_test(edge.scope.module)):
        return []
    is_run = edge.mention.call or not is_member
    return [edge._replace(function=each) for each in methods_named(near, edge.name) if is_run or each.is_property]


def _runs_nothing_else(part: Mention, called: Callees, *, is_found: bool) -> bool:
    if not isinstance(part.node, ast.Attribute):
        return called.complete or bool(called.foreign) or isinstance(part.node, ast.Lambda)
    if is_found or part.call is not getattr(part.chain[-1], "value", None) or not _is_test(part.scope.module):
        return True
    # An object of a library, such as a test client, may call back into the project.
    return called.complete and not any(CALL in each.name for each in called.foreign)


def _is_test(module: Module) -> bool:
    return module.program.project.is_test(module.path) or module.path != module.package.paths.get(module.name)


def _raises_one(part: Mention) -> bool:
    raised = part.node.exc if isinstance(part.node, ast.Raise) else None
    classes = lookup(part.scope, raised.func if isinstance(raised, ast.Call) else raised) if raised else ()
    return any(NAME in class_names(each) for each in classes if getattr(each, "kind", "class") == "class")
