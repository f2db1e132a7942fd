"""The calls of a function, where they are sure to be all that there are."""

import ast

from assertlint.program.calls.callees import Callee, overridden
from assertlint.program.calls.callers import Call, callers
from assertlint.program.calls.runs import through_decorators
from assertlint.program.model.scope import Scope
from assertlint.program.proof.elsewhere import is_internal
from assertlint.program.proof.frames import Invocation
from assertlint.program.resolve.classes import foreign_bases
from assertlint.program.resolve.meaning import meaning
from assertlint.summary.selectors import CALL
from assertlint.summary.steps import holds, own_nodes, start_of

_MOST_CALLS = 12


def every_call(function: Scope, public_api: tuple[str, ...] | None) -> list[Invocation]:
    """Empty where that cannot be told."""
    if any(name not in ("staticmethod", "classmethod") for name in function.decorators):
        return _by_wrapper(function)
    if function.kind != "function" or not is_internal(function, public_api) or _is_a_hook(function):
        return []
    found = callers(function)
    is_called = any(call.scope is not function for call in found.calls)
    if not (found.complete and is_called) or len(found.calls) > _MOST_CALLS or any(map(_is_indirect, found.calls)):
        return []
    return [Invocation(*call[:4]) for call in found.calls]


def _is_a_hook(function: Scope) -> bool:
    """Whether Python, a library or a public ancestor may call it."""
    if not function.owner or function.name == "__init__":
        return False
    is_inherited = foreign_bases(function.owner) or overridden(function)
    return function.name.endswith("__") or bool(is_inherited and not function.name.startswith("_"))


def _is_indirect(call: Call) -> bool:
    """Whether it runs later than where it stands, or under a name that may have bound arguments already."""
    function = call.callee.function
    names = (function.name, function.owner.name, "cls") if function.owner else (function.name,)
    if getattr(call.node.func, "attr", getattr(call.node.func, "id", "")) not in names:
        return True
    point = start_of(call.node)
    if holds(call.step.node, point) and not isinstance(call.step.node, ast.FunctionDef | ast.AsyncFunctionDef):
        return any(isinstance(node, ast.Lambda) and holds(node, point) for node in own_nodes(call.step.node))
    return True


def _by_wrapper(function: Scope) -> list[Invocation]:
    """The innermost decorator keeps the function to itself, if all that it gives back is a wrapper."""
    meant = meaning(function.parent or function, function.decorator_list[-1], (CALL,))
    wrappers = meant.functions
    if not meant.complete or len(wrappers) != len(meant.referents) or function in wrappers:
        return []
    runs = [run for run in through_decorators(function) if run.mention.scope in wrappers]
    calls = [Invocation(run.mention.scope, run.mention.step, run.call, Callee(function, 0)) for run in runs if run.call]
    return calls if len(calls) == len(runs) else []
