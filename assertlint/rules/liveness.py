"""Whether anything but an assert sees a variable after a statement."""

import ast
from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.model import Scope, Site, query
from assertlint.summary.steps import LOOPS, Point, Step, block_around, end_of, own_nodes, start_of
from assertlint.summary.syntax import dotted, last_name, walk

_NEW_CONTAINERS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_RESETS = ("clear", "close", "execute", "seek")
_LOOK_AHEAD = 3  # statements
_MAKERS = frozenset({"list", "set", "dict", "sorted", "deque", "iter", "open", "copy", "deepcopy", "split", "BytesIO"})


class _Mention(NamedTuple):
    step: Step
    node: ast.AST


class _Variable(NamedTuple):
    reads: list[_Mention]  # outside asserts, which `-O` removes too
    writes: list[_Mention]
    shared: list[_Mention]  # `global` and `nonlocal`


def later_read(site: Site[ast.Assert], name: str) -> Place | None:
    scope = site.scope
    variable = _variables(scope)[name]
    loop = next((block for block in site.blocks if isinstance(block, LOOPS)), None)
    found = _first_read(variable, end_of(site.node)) or next(iter(variable.shared), None)
    if not found and loop:
        # From just before the loop, so that its own test counts.
        found = _first_read(variable, (loop.lineno, loop.col_offset - 1), start_of(site.node))
    if found:
        return scope.module.place(found.node)
    return _read_by_inner_function(scope, name)


def is_reset_next(site: Site[ast.Assert], target: str) -> bool:
    """Whether the next thing done to a stream, cursor or container wipes out what the assert did to it."""
    point, root = start_of(site.node), target.partition(".")[0]
    block = block_around(site.step.ancestors[-1], point)
    following = bisect_right(block, point, key=start_of)
    for statement in block[following : following + _LOOK_AHEAD]:
        if any(isinstance(node, ast.Name) and node.id == root for node in walk(statement)):
            call = statement.value if isinstance(statement, ast.Expr) else None
            if not isinstance(call, ast.Call) or dotted(call.func) not in (f"{target}.{name}" for name in _RESETS):
                return False
            return last_name(call.func) != "seek" or [type(argument) for argument in call.args] == [ast.Constant]
    return False


def is_fresh(scope: Scope, name: str) -> bool | None:
    """Whether a variable only ever holds an object that its function made. None if the function never binds it."""
    function = scope.function
    variable = _variables(scope)[name]
    if function is None:
        return None
    signature = function.args
    if name in (parameter.arg for parameter in (signature.vararg, signature.kwarg) if parameter):
        return True
    if any(parameter.arg == name for parameter in (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)):
        return bool(variable.writes) and _makes_object(variable.writes[0].step.node)
    return all(_makes_object(write.step.node) for write in variable.writes) if variable.writes else None


def _makes_object(statement: ast.AST) -> bool:
    is_with = isinstance(statement, ast.With | ast.AsyncWith)
    value = getattr(statement, "value", None)
    is_made = isinstance(value, ast.Call) and (last_name(value.func) in _MAKERS or last_name(value.func)[:1].isupper())
    return is_with or is_made or isinstance(value, _NEW_CONTAINERS)


def _first_read(variable: _Variable, after: Point, before: Point | None = None) -> _Mention | None:
    """The next read, unless the variable is surely bound again first."""
    index = bisect_right(variable.reads, after, key=_point)
    if index == len(variable.reads) or (before and _point(variable.reads[index]) > before):
        return None
    read = variable.reads[index]
    last_write = bisect_right(variable.writes, _point(read), key=_point) - 1
    write = variable.writes[last_write] if last_write >= 0 else None
    is_rebound = (
        write and write.step is not read.step and write.step.point >= after and write.step.precedes(_point(read))
    )
    return None if is_rebound else read


def _point(mention: _Mention) -> Point:
    return mention.step.point


def _read_by_inner_function(scope: Scope, name: str) -> Place | None:
    for inner, _, _ in scope.module.steps_with(name, within=scope) if scope.body.definitions else ():
        variable = _variables(inner)[name] if inner is not scope else None
        if variable and variable.reads and is_fresh(inner, name) is None:
            return scope.module.place(variable.reads[0].node)
    return None


@query
def _variables(scope: Scope) -> defaultdict[str, _Variable]:
    variables: defaultdict[str, _Variable] = defaultdict(lambda: _Variable([], [], []))
    for step in scope.body.steps:
        statement = step.node
        if isinstance(statement, ast.Global | ast.Nonlocal):
            for name in statement.names:
                variables[name].shared.append(_Mention(step, statement))
        for node in () if isinstance(statement, ast.Assert) else own_nodes(statement):
            if isinstance(node, ast.Name):
                is_read = not isinstance(node.ctx, ast.Store) or isinstance(statement, ast.AugAssign)
                (variables[node.id].reads if is_read else variables[node.id].writes).append(_Mention(step, node))
    return variables
