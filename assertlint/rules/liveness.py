"""Whether anything but an assert sees a variable after a statement."""

import ast
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import LOOPS, dotted, last_name, own_nodes, walk

_NEW_CONTAINERS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_RESETS = ("clear", "close", "execute", "seek")
_LOOK_AHEAD = 3  # statements
_MAKERS = frozenset({"list", "set", "dict", "sorted", "deque", "iter", "open", "copy", "deepcopy", "split", "BytesIO"})


class _Mention(NamedTuple):
    site: Site[ast.AST]
    node: ast.AST


class _Variable(NamedTuple):
    reads: list[_Mention]  # outside asserts, which `-O` removes too
    writes: list[_Mention]
    shared: list[_Mention]  # `global` and `nonlocal`


def later_read(site: Site[ast.Assert], name: str) -> Place | None:
    scope = site.scope
    variable = _variables(scope)[name]
    loop = next((outer for outer in reversed(list(site.outwards())) if isinstance(outer.node, LOOPS)), None)
    found = _first_read(variable, site.number) or next(iter(variable.shared), None)
    if not found and loop:
        # From just before the loop, so that its own test counts.
        found = _first_read(variable, loop.number - 1, site.number)
    if found:
        return scope.module.place(found.node)
    return _read_by_inner_function(scope, name)


def is_reset_next(site: Site[ast.Assert], target: str) -> bool:
    """Whether the next thing done to a stream, cursor or container wipes out what the assert did to it."""
    root, following = target.partition(".")[0], site.position + 1
    for statement in site.block[following : following + _LOOK_AHEAD]:
        if any(isinstance(node, ast.Name) and node.id == root for node in walk(statement)):
            call = statement.value if isinstance(statement, ast.Expr) else None
            if not isinstance(call, ast.Call) or dotted(call.func) not in (f"{target}.{name}" for name in _RESETS):
                return False
            return last_name(call.func) != "seek" or [type(argument) for argument in call.args] == [ast.Constant]
    return False


def is_fresh(scope: Scope, name: str) -> bool | None:
    """Whether a variable only ever holds an object that its function made. None if the function never binds it."""
    if scope.kind != "function":
        return None
    writes = [write.site.node for write in _variables(scope)[name].writes]
    if parameter := scope.signature.get(name):
        return bool(parameter.stars or (writes and _makes_object(writes[0])))
    return all(map(_makes_object, writes)) if writes else None


def _makes_object(statement: ast.AST) -> bool:
    is_with = isinstance(statement, ast.With | ast.AsyncWith)
    value = getattr(statement, "value", None)
    is_made = isinstance(value, ast.Call) and (last_name(value.func) in _MAKERS or last_name(value.func)[:1].isupper())
    return is_with or is_made or isinstance(value, _NEW_CONTAINERS)


def _first_read(variable: _Variable, after: int, before: int | None = None) -> _Mention | None:
    """The next read between the statements of these numbers, unless the variable is surely bound again first."""
    index = bisect_right(variable.reads, after, key=_number)
    if index == len(variable.reads) or (before is not None and _number(variable.reads[index]) > before):
        return None
    read = variable.reads[index]
    last_write = bisect_right(variable.writes, _number(read), key=_number) - 1
    write = variable.writes[last_write].site if last_write >= 0 else None
    return None if write and write.number > after and write.precedes(read.site) else read


def _number(mention: _Mention) -> int:
    return mention.site.number


def _read_by_inner_function(scope: Scope, name: str) -> Place | None:
    for inner in map(scope.module.scope_at, scope.module.rows_with(name, scope) if scope.children else ()):
        variable = _variables(inner)[name] if inner is not scope else None
        if variable and variable.reads and is_fresh(inner, name) is None:
            return scope.module.place(variable.reads[0].node)
    return None


@cached
def _variables(scope: Scope) -> defaultdict[str, _Variable]:
    variables: defaultdict[str, _Variable] = defaultdict(lambda: _Variable([], [], []))
    for site in scope.sites:
        statement = site.node
        if isinstance(statement, ast.Global | ast.Nonlocal):
            for name in statement.names:
                variables[name].shared.append(_Mention(site, statement))
        for node in () if isinstance(statement, ast.Assert) else own_nodes(statement):
            if isinstance(node, ast.Name):
                is_read = not isinstance(node.ctx, ast.Store) or isinstance(statement, ast.AugAssign)
                (variables[node.id].reads if is_read else variables[node.id].writes).append(_Mention(site, node))
    return variables
