"""One short walk by names, from some code to what may raise an `AssertionError` while it runs."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.expectations.model import ASSERTION
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import ancestry, is_foreign, method, resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import last_name, walk

_MOST_LEVELS = 4
_MOST_FUNCTIONS = 12  # whose calls are followed
_MOST_NAMESAKES = 12  # files with a definition of what a test calls; with more, a name says nothing
_MOST_FAR_NAMESAKES = 3  # the same, for what those call in turn
_OF_BUILT_INS = frozenset(name for kind in (dict, list, set, str) for name in dir(kind))


class Raiser(NamedTuple):
    """An assert, a `raise AssertionError`, or a call such as `assert_allclose(...)`."""

    scope: Scope
    node: ast.Assert | ast.Raise | ast.Call

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.node)

    @property
    def message(self) -> ast.expr | None:
        """A call of an assertion stands for its own message, which is unknown."""
        if isinstance(self.node, ast.Raise):
            return next(iter(getattr(self.node.exc, "args", ())), None)
        return self.node.msg if isinstance(self.node, ast.Assert) else self.node


def package_of(module: Module) -> Module:
    """One module that stands for all of a package, so that they share what is worked out."""
    return module.index.module_at(module.package.files[0]) if module.package.files else module


def reached(near: Module, scope: Scope | None, code: Sequence[ast.AST]) -> dict[Raiser, int]:
    """With the number of calls that lead to each, nearest first. `near` stands for the package under test."""
    nodes = [node for root in code for node in walk(root)]
    found = dict.fromkeys(_raisers(scope, nodes), 0) if scope else {}
    is_block = not (scope and scope.node in code)
    levels = dict.fromkeys(_callees(near, scope, nodes, is_block=is_block), 1)
    # A block with an assertion of its own most likely expects that one to fail.
    pending, most_levels = list(levels), 1 if found and is_block else _MOST_LEVELS
    for number, function in enumerate(pending):
        for raiser in _raisers_in(function):
            found.setdefault(raiser, levels[function])
        if levels[function] < most_levels and number < _MOST_FUNCTIONS:
            callees = [callee for callee in _called_by(function, near) if callee not in levels]
            levels |= dict.fromkeys(callees, levels[function] + 1)
            pending += callees
    return found


def functions_of(definition: Scope) -> list[Scope]:
    """What a call of a function or class runs."""
    if definition.kind == "function":
        return [definition]
    return [function for name in CONSTRUCTORS if (function := method(definition, name))]


@cached
def _raisers_in(function: Scope) -> list[Raiser]:
    nodes = walk(function.node) if "assert" in function.text.lower() else []
    return sorted(_raisers(function, nodes), key=lambda raiser: raiser.place)


def _raisers(scope: Scope, nodes: list[ast.AST]) -> Iterator[Raiser]:
    for node in nodes:
        if isinstance(node, ast.Call) and last_name(node.func).lstrip("_").startswith("assert"):
            if "aises" not in last_name(node.func) and not resolve(scope, node.func):
                yield Raiser(scope, node)
        elif isinstance(node, ast.Assert | ast.Raise):
            raised = getattr(node, "exc", None)
            if isinstance(node, ast.Assert) or last_name(getattr(raised, "func", raised)) == ASSERTION:
                yield Raiser(scope, node)


@cached
def _called_by(function: Scope, near: Module) -> list[Scope]:
    return list(dict.fromkeys(_callees(near, function, walk(function.node), is_block=False)))


def _callees(near: Module, scope: Scope | None, nodes: list[ast.AST], *, is_block: bool) -> Iterator[Scope]:
    """A mention of a function counts as a call. Only the block that is meant to raise is worth a wide guess."""
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        name, meant = last_name(node), resolve(scope, node) if scope else None
        if isinstance(meant, Scope) and (meant.kind == "function" or node in called):
            yield from functions_of(meant)
        if (meant and not getattr(meant, "owner", None)) or (scope and is_foreign(scope, node)):
            continue  # unlike a method, this cannot be overridden
        if isinstance(node, ast.Attribute) and last_name(getattr(node.value, "func", None)) == "super":
            bases = ancestry(scope.owner)[1:] if scope and scope.owner else []
            yield from [found for base in bases if isinstance(base, Scope) and (found := method(base, name))][:1]
        elif is_block and isinstance(node, ast.Subscript):
            yield from _namesakes(near, "__setitem__" if isinstance(node.ctx, ast.Store) else "__getitem__")
        elif is_block and isinstance(node, ast.Attribute):
            yield from (function for function in _namesakes(near, name) if node in called or function.is_property)
        elif is_block and node in called:
            yield from _namesakes(near, name) or _namesakes(near, "__call__") + _namesakes(near, "forward")
        elif node in called and isinstance(node, ast.Attribute) and name not in _OF_BUILT_INS:
            yield from _namesakes(near, name, _MOST_FAR_NAMESAKES)


@cached
def _namesakes(near: Module, name: str, most: int = _MOST_NAMESAKES) -> list[Scope]:
    index, header = near.index, (f"class {name}" if name[:1].isupper() else f"def {name}(").encode()
    paths = list(islice((path for path in index.files_with(name, near) if header in index.texts.of(path)), most + 1))
    modules = map(index.module_at, paths) if len(paths) <= most else ()
    scopes = (module.scope_at(row) for module in modules for row in module.rows_with(name))
    return [function for scope in dict.fromkeys(scopes) if scope.name == name for function in functions_of(scope)]
