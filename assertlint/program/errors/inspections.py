"""Code that tells classes of errors apart without an `except`: tests, tables and registered handlers.

It matters once an error is handed on as a value, by a blanket handler, a future, a web framework or a hook.
"""

import ast
from typing import Any

from assertlint.findings import Place
from assertlint.program.calls import is_small
from assertlint.program.model import Mention, Module, Scope, lasting, query
from assertlint.program.resolve import meaning
from assertlint.summary.search import line_before
from assertlint.summary.steps import own_nodes
from assertlint.summary.syntax import last_name, statements, words

_OLD = "AssertionError"
_NO_TEST = words("suppress throw_unless raises")


def inspection_in_project(near: Module, classes: frozenset[str]) -> Place | None:
    return _in_project(near.program.representative(near).top, tuple(sorted(classes)))


def _revived(place: Any) -> Place | None:
    return Place(*place) if place else None


@lasting(_revived)
def _in_project(first: Scope, classes: tuple[str, ...]) -> Place | None:
    program = first.program
    places = (
        _inspection_of(program.module_at(path), name, name in classes)
        for name in dict.fromkeys((*classes, _OLD))
        for path in program.modules_holding(name, first.module)
    )
    return next(filter(None, places), None)


def inspection_near(module: Module, classes: frozenset[str]) -> Place | None:
    """In a large project, only in the module itself."""
    if is_small(module):
        return inspection_in_project(module, classes)
    places = (_inspection_of(module, name, name in classes) for name in sorted({*classes, _OLD}))
    return next(filter(None, places), None)


def inspection_by_users(near: Module, names: tuple[str, ...], classes: frozenset[str]) -> Place | None:
    """Near a statement that uses one of the names, or near a function or class which that statement names."""
    return _by_users(near.program.representative(near).top, names, tuple(sorted(classes)))


@lasting(_revived)
def _by_users(first: Scope, names: tuple[str, ...], classes: tuple[str, ...]) -> Place | None:
    program, modules = first.program, list[Module]()
    for name in names:
        for module in map(program.module_at, program.modules_holding(name, first.module)):
            for mention in () if module.is_runtime_copy else module.mentions(name):
                named = (each for each in own_nodes(mention.step.node) if isinstance(each, ast.Name | ast.Attribute))
                modules += module, *(each.module for node in named for each in meaning(mention.scope, node, ()).scopes)
    return next(filter(None, (inspection_near(module, frozenset(classes)) for module in modules)), None)


@query
def _inspection_of(module: Module, name: str, differs: bool) -> Place | None:
    """A class that both errors have tells them apart only where the very class is asked for."""
    mentions = () if module.is_runtime_copy else module.mentions(name, maybe_not_made)
    return next((mention.place for mention in mentions if (_inspects if differs else _is_exact)(mention)), None)


def _is_exact(mention: Mention) -> bool:
    holder = mention.chain[2] if isinstance(mention.parent, ast.Tuple | ast.List | ast.Set) else mention.parent
    return isinstance(holder, ast.Compare | ast.Dict | ast.Subscript)


def maybe_not_made(text: str, start: int, end: int) -> bool:
    """For the name of a class of errors, which is mostly raised or documented."""
    line = line_before(text, start).strip()
    is_made = text.startswith("(", end) and not line.startswith("case")
    return not (is_made or line.endswith(("raise", "`")) or (not line and text.startswith("\n", end)))


def _inspects(mention: Mention) -> bool:
    statement, parent = mention.step.node, mention.parent
    if isinstance(statement, ast.ExceptHandler):
        return _raises_a_value(mention.step.ancestors[-1])
    if isinstance(statement, ast.ClassDef):
        return mention.chain[-2] not in statement.bases
    if isinstance(parent, ast.Call) and (parent.func is mention.node or last_name(parent.func) in _NO_TEST):
        return False
    return isinstance(mention.node, ast.Name | ast.Attribute) and not isinstance(statement, ast.Raise)


def _raises_a_value(attempt: ast.AST) -> bool:
    """Whether the body of a `try` may raise an error that was caught elsewhere."""
    inside = [node for node, _ in statements(ast.Module(getattr(attempt, "body", []), []), nested=False)]
    raised = (node.exc for node in inside if isinstance(node, ast.Raise) and node.exc)
    calls = (node.func for each in inside for node in own_nodes(each) if isinstance(node, ast.Call))
    is_named = any(not last_name(getattr(each, "func", each))[:1].isupper() for each in raised)
    return is_named or any(last_name(each) in ("result", "throw", "reraise") for each in calls)
