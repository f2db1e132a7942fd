"""The edges into a function, a class or a module: its calls, wherever it gets to as a value, and its imports."""

import ast
from collections.abc import Iterator

from assertlint.program.calls.edges import Batch, Edge
from assertlint.program.calls.size import is_small
from assertlint.program.calls.uses import LOOKUPS, Use, is_read, lookups_of, uses, uses_of_name
from assertlint.program.calls.values.handing import decorate
from assertlint.program.calls.values.moves import follow
from assertlint.program.calls.values.search import Holder, ValueSearch, deferring_depth, runs_later
from assertlint.program.model import CONSTRUCTORS, Mention, Scope, query
from assertlint.summary.search import anywhere, line_before
from assertlint.summary.syntax import Function, last_name

_SIZE_OF_A_DETOUR = 5  # rows


def edges_into(scope: Scope) -> Iterator[Batch]:
    """Those that a search for its name finds. The nearest come first: stop early where you can."""
    if scope.kind == "module":
        yield from _imports_of(scope)
        return
    if scope.kind == "class":  # one without a constructor of its own
        for size, made in uses_of_name(scope):
            calls = (use for use in made if isinstance(use.mention.parent, ast.Call))
            yield size, [Edge("implicit", mention, scope, certain) for mention, certain in calls]
        return
    if scope.decorator_list:
        yield 0, through_decorators(scope)
    if scope.owner and scope.name in CONSTRUCTORS:
        yield 0, [edge._replace(function=scope) for edge in through_decorators(scope.owner)]
    for size, found in uses(scope):
        edges = [edge for use in found for edge in edges_at(scope, use)]
        yield size + sum(not edge.direct for edge in edges) * _SIZE_OF_A_DETOUR, edges


def edges_at(function: Scope, use: Use) -> list[Edge]:
    mention = use.mention
    if function.is_property and isinstance(mention.node, ast.Attribute):
        is_run = function.is_setter != is_read(mention.node) and not isinstance(mention.chain[-1], Function)
        return [Edge("implicit", mention, function, use.certain, direct=True)] * is_run
    if isinstance(mention.node, ast.Call) and (lookup := last_name(mention.node.func)) in LOOKUPS:
        if lookup not in lookups_of(function):
            return []
        if function.is_property:
            return [Edge("implicit", mention, function, use.certain, direct=True)]
    if mention.call and not runs_later(function) and not deferring_depth(mention):
        return [Edge("call", mention, function, use.certain, direct=True)]
    return through_use(function, use)


@query
def through_use(function: Scope, use: Use) -> list[Edge]:
    search = ValueSearch(function)
    search.add(Holder(use.mention, use.certain))
    return [edge._replace(direct=edge.mention == use.mention) for edge in follow(search)]


@query
def through_decorators(function: Scope) -> list[Edge]:
    search = ValueSearch(function)
    for decorator in function.decorator_list:
        if last_name(decorator) not in ("setter", "deleter"):  # which does not run whenever the getter does
            decorate(search, Holder(Mention.on(function, decorator), True))
    return follow(search)


def _imports_of(top: Scope) -> Iterator[Batch]:
    """In a large project, only those that are in a function or a block."""
    program, name, is_thorough = top.program, top.module.stem, is_small(top.module)
    for module in map(program.module_at, program.modules_holding(name, top.module)[1:]):
        for scope, step, _ in module.steps_with(name, anywhere if is_thorough else _maybe_imported_late):
            if isinstance(step.node, ast.Import | ast.ImportFrom):
                yield 1, [Edge("implicit", Mention(scope, step, (step.node, step.node)), top, is_thorough)]


def _maybe_imported_late(text: str, start: int, end: int) -> bool:
    line = line_before(text, start)
    return line[:1].isspace() and line.lstrip().startswith(("import ", "from "))
