"""The places where a function may be running: its calls, and wherever it gets to as a value."""

import ast
from collections.abc import Iterator

from assertlint.program.calls.uses import Use, is_read, uses, uses_of_name
from assertlint.program.calls.values.handing import decorate
from assertlint.program.calls.values.moves import follow
from assertlint.program.calls.values.trace import Holder, Run, Trace, deferring_depth, runs_later
from assertlint.program.model.module import Mention
from assertlint.program.model.queries import query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.summary.syntax import Function

_SIZE_OF_A_DETOUR = 5  # rows


def runs(function: Scope) -> Iterator[tuple[int, list[Run]]]:
    """For each passage that is read, its size and what it holds. The nearest come first: stop early where you can."""
    if function.decorator_list:
        yield 0, through_decorators(function)
    if function.owner and function.name in CONSTRUCTORS:
        yield 0, through_decorators(function.owner)
    for size, found in uses(function):
        every = [run for use in found for run in _of_use(function, use)]
        yield size + sum(not run.direct for run in every) * _SIZE_OF_A_DETOUR, every


def _of_use(function: Scope, use: Use) -> list[Run]:
    mention = use.mention
    if function.is_property and isinstance(mention.node, ast.Attribute):
        is_setter = any(name.endswith((".setter", ".deleter")) for name in function.decorators)
        is_run = is_setter != is_read(mention.node) and not isinstance(mention.chain[-1], Function)
        return [Run("implicit", mention, use.certain, direct=True)] * is_run
    is_called = isinstance(mention.parent, ast.Call) and mention.parent.func is mention.node
    if is_called and not runs_later(function) and not deferring_depth(mention):
        return [Run("call", mention, use.certain, direct=True)]
    return through_use(function, use)


@query
def through_use(function: Scope, use: Use) -> list[Run]:
    trace = Trace(function)
    trace.add(Holder(use.mention, use.certain))
    return [run._replace(direct=run.mention == use.mention) for run in follow(trace)]


@query
def through_decorators(function: Scope) -> list[Run]:
    trace = Trace(function)
    for decorator in function.decorator_list:
        assert function.parent and function.step
        decorate(trace, Holder(Mention(function.parent, function.step, (decorator, function.statement)), True))
    return follow(trace)


def through_expression(function: Scope, mention: Mention) -> list[Run]:
    """For one that is guessed to run it: there, and wherever a lambda or a generator around it gets to."""
    trace = Trace(function)
    trace.note("implicit", Holder(mention, False))
    if runs_later(function):
        trace.add(Holder(mention, False, lazy=True))
    return follow(trace)


@query
def through_instances(cls: Scope) -> list[Run]:
    """Where the instances that the project makes of a class get to."""
    trace = Trace(cls)
    for use in (use for _, found in uses_of_name(cls) for use in found):
        is_made = isinstance(use.mention.parent, ast.Call) and use.mention.parent.func is use.mention.node
        trace.add(Holder(use.mention.up(is_made), use.certain))
    return follow(trace)
