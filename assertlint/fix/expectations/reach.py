"""One short walk by names, from some code to what may raise an `AssertionError` while it runs."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.expectations.model import ASSERTION
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import is_foreign, method, resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import last_name, walk

_MOST_LEVELS = 4
_MOST_FUNCTIONS = 12  # whose calls are followed
_MOST_NAMESAKES = 4  # with more, a method's name says nothing about which one is meant
_MOST_OPENED = 12
_OF_BUILT_INS = frozenset(name for kind in (dict, list, set, str) for name in dir(kind))
_HEADERS = re.compile(rb"def (\w+)"), re.compile(rb"class (\w+)")
_OPERATORS = {"mult": "mul", "div": "truediv", "matmult": "matmul", "bitor": "or", "bitand": "and", "bitxor": "xor"}


class Raiser(NamedTuple):
    """An assert, a `raise AssertionError`, or a call such as `assert_allclose(...)`."""

    scope: Scope
    node: ast.AST

    @property
    def place(self) -> Place:
        return self.scope.module.place(self.node)

    @property
    def message(self) -> ast.expr | None:
        made = getattr(self.node, "exc", self.node)
        return next(iter(made.args), None) if isinstance(made, ast.Call) else getattr(self.node, "msg", None)


def package_of(module: Module) -> Module:
    """One module that stands for all of a package, so that they share what is worked out."""
    return module.index.module_at(module.package.files[0]) if module.package.files else module


def reached(
    near: Module, scope: Scope | None, code: Sequence[ast.AST], *, is_direct: bool = False
) -> dict[Raiser, int]:
    """With the number of calls that lead to each, nearest first. `near` stands for the package under test.

    With `is_direct`, code that has an assertion of its own is followed only into what it calls itself.
    """
    nodes = [node for root in code for node in walk(root)]
    found = dict.fromkeys(_raisers(scope, nodes), 0) if scope else {}
    is_block = not (scope and scope.node in code)
    levels = dict.fromkeys(_callees(near, scope, nodes, guesses_widely=is_block), 1)
    pending, most_levels = list(levels), 1 if found and is_direct else _MOST_LEVELS
    for number, function in enumerate(pending):
        for raiser in raisers_in(function):
            found.setdefault(raiser, levels[function])
        if levels[function] < most_levels and number < _MOST_FUNCTIONS:
            callees = [callee for callee in dict.fromkeys(_called_by(function, near)) if callee not in levels]
            levels |= dict.fromkeys(callees, levels[function] + 1)
            pending += callees
    return found


@cached
def raisers_in(function: Scope) -> list[Raiser]:
    if "assert" not in function.text.lower():
        return []
    return sorted(_raisers(function, walk(function.node)), key=lambda raiser: raiser.place)


def functions_of(definition: Scope) -> list[Scope]:
    """What a call of a function or class runs."""
    if definition.kind == "function":
        return [definition]
    return [function for name in CONSTRUCTORS if (function := method(definition, name))]


def _raisers(scope: Scope, nodes: list[ast.AST]) -> Iterator[Raiser]:
    for node in nodes:
        if isinstance(node, ast.Raise):
            is_raiser = last_name(getattr(node.exc, "func", node.exc)) == ASSERTION
        elif isinstance(node, ast.Call):
            name = last_name(node.func).lstrip("_")
            is_raiser = name.startswith("assert") and "aises" not in name and not resolve(scope, node.func)
        else:
            is_raiser = isinstance(node, ast.Assert)
        if is_raiser:
            yield Raiser(scope, node)


@cached
def _called_by(function: Scope, near: Module) -> list[Scope]:
    return list(_callees(near, function, walk(function.node), guesses_widely=False))


def _callees(near: Module, scope: Scope | None, nodes: list[ast.AST], *, guesses_widely: bool) -> Iterator[Scope]:
    """A mention of a function counts as a call. Only the statements that are meant to raise are worth a wide guess."""
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        if not isinstance(node, ast.Name | ast.Attribute):
            if guesses_widely and (name := _special_method(node)):
                yield from _namesakes(near, name)
            continue
        meant = resolve(scope, node) if scope else None
        if isinstance(meant, Scope) and (meant.kind == "function" or node in called):
            yield from functions_of(meant)
        is_open = not meant or (
            isinstance(meant, Scope) and meant.owner and not guesses_widely
        )  # a subclass may override it
        if not is_open or (scope and is_foreign(scope, node)):
            continue
        name, is_attribute = last_name(node), isinstance(node, ast.Attribute)
        if guesses_widely and (is_attribute or node in called):
            namesakes = _namesakes(near, name)
            if not namesakes and not is_attribute:
                namesakes = [*_namesakes(near, "__call__"), *_namesakes(near, "forward")]
            yield from (function for function in namesakes if node in called or function.is_property)
        elif is_attribute and node in called and name not in _OF_BUILT_INS:
            yield from _namesakes(near, name) if len(_definitions(near).get(name, ())) <= _MOST_NAMESAKES else ()


def _special_method(node: ast.AST) -> str:
    if isinstance(node, ast.Subscript):
        return {ast.Load: "__getitem__", ast.Store: "__setitem__"}.get(type(node.ctx), "__delitem__")
    if isinstance(node, ast.BinOp | ast.AugAssign):
        operator = type(node.op).__name__.lower()
        return f"__{_OPERATORS.get(operator, operator)}__"
    return ""


@cached
def _namesakes(near: Module, name: str) -> list[Scope]:
    """Of very many, only those that hold an assert."""
    texts = near.index.texts
    places = [(path, texts.of(path).count(b"\n", 0, offset) + 1) for path, offset in _definitions(near).get(name, ())]
    if len(places) > _MOST_OPENED:
        places = [(path, row) for path, row in places if _holds_assert(near, path, row)]
    scopes = (near.index.module_at(path).scope_at(row) for path, row in places)
    return [function for scope in scopes if scope.name == name for function in functions_of(scope)]


def _holds_assert(near: Module, path: str, row: int) -> bool:
    if b"assert" not in near.index.texts.of(path):
        return False
    module = near.index.module_at(path)
    span = module.span_at(row)
    return not span or "assert" in module.masked[span.start : span.end]


@cached
def _definitions(near: Module) -> dict[str, list[tuple[str, int]]]:
    """The files and offsets for each name, from the text alone."""
    found = defaultdict(list)
    for path in near.package.files or [near.path]:
        for header in _HEADERS:
            for match in header.finditer(near.index.texts.of(path)):
                found[match[1].decode()].append((path, match.start()))
    return found
