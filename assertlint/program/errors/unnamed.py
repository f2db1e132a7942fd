"""Every place in a small project where a function may run without being named: an operator, or an unknown call."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from assertlint.program.calls.runs import through_expression
from assertlint.program.calls.values.trace import Run
from assertlint.program.errors.effort import whole_project
from assertlint.program.errors.operations import operations_at
from assertlint.program.model.module import Mention, Module
from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.lookup import full_name
from assertlint.summary.search import Chain
from assertlint.summary.steps import own_children


def unnamed_runs(function: Scope, names: tuple[str, ...]) -> list[Run]:
    """`names` are full names of functions, and names of unresolved operations."""
    places = _places(function.program.representative(function.module))
    return [run for name in names for mention in places.get(name, ()) for run in through_expression(function, mention)]


@query
def _places(first: Module) -> dict[str, list[Mention]]:
    found: dict[str, list[Mention]] = defaultdict(list)
    scopes = [module.top for module in whole_project(first)]
    for scope in scopes:
        scopes += scope.children
        for step in scope.body.steps:
            for chain in _chains(step.node):
                names, functions = operations_at(scope, chain[0], guesses=True)
                for name in dict.fromkeys((*names, *map(full_name, functions))):
                    found[name].append(Mention(scope, step, chain))
    return found


def _chains(statement: ast.AST) -> Iterator[Chain]:
    yield statement, statement
    pending: list[Chain] = [(child, statement) for child in own_children(statement)]
    for chain in pending:
        yield chain
        pending += [(child, *chain) for child in ast.iter_child_nodes(chain[0]) if child._fields]
