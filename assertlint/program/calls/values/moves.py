"""Where a value goes from the expression that holds it."""

import ast

from assertlint.program.calls.uses import uses
from assertlint.program.calls.values.handing import hand_over, through_foreign_decorators
from assertlint.program.calls.values.stores import into_variable, store
from assertlint.program.calls.values.trace import Holder, Run, Trace, runs_later
from assertlint.program.model.module import Mention
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.resolve.classes import definer, foreign_bases
from assertlint.summary.syntax import DEFINITIONS, Function, is_special, words

_MOST_HOLDERS = 60
_MOST_ROWS = 600  # to read for the uses of a function that returns the value
_TAKING_OUT = words("get pop popleft setdefault values keys items copy")
_CONTAINING = (
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Starred, ast.BoolOp, ast.BinOp),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)


def follow(trace: Trace) -> list[Run]:
    for count, holder in enumerate(trace.pending):
        if count == _MOST_HOLDERS:
            trace.note("lost", holder._replace(handing=()))
            break
        if holder.lazy:
            trace.note("implicit", holder)
        _advance(trace, holder)
    around = (holder for holder, handing in trace.given if handing.node in trace.running)
    return trace.found + [Run("implicit", each.mention, each.certain, bool(each.handing)) for each in around]


def _advance(trace: Trace, holder: Holder) -> None:
    node, parent = holder.mention.node, holder.mention.parent
    if isinstance(parent, ast.Call) and parent.func is node:
        _called(trace, holder)
    elif isinstance(parent, ast.Call | ast.keyword) or (
        isinstance(parent, ast.Starred) and isinstance(holder.mention.chain[2], ast.Call)
    ):
        hand_over(trace, holder)
    elif isinstance(parent, ast.Attribute):
        _attribute(trace, holder, parent.attr)
    elif isinstance(parent, ast.Subscript):
        if parent.value is node or _is_annotation(holder.mention):
            trace.up(holder)
    elif isinstance(parent, _CONTAINING) or (isinstance(parent, ast.IfExp) and parent.test is not node):
        trace.up(holder)
    elif isinstance(parent, ast.Lambda | ast.NamedExpr):
        trace.up(holder, lazy=isinstance(parent, ast.Lambda))
        store(trace, holder, getattr(parent, "target", None))
    else:
        _statement(trace, holder)


def _called(trace: Trace, holder: Holder) -> None:
    if holder.lazy:
        return
    trace.note("call", holder)
    if runs_later(trace.function) and not isinstance(holder.mention.chain[2], ast.Await):
        trace.up(holder, lazy=True)


def _attribute(trace: Trace, holder: Holder, name: str) -> None:
    chain, owner = holder.mention.chain, trace.function.owner
    if name in _TAKING_OUT and isinstance(chain[2], ast.Call):
        trace.up(holder, 2)
    elif name in ("__call__", "__func__", "__wrapped__", "func"):
        trace.up(holder)
    elif owner and trace.function.name in CONSTRUCTORS and isinstance(chain[2], ast.Call) and not definer(owner, name):
        trace.note("implicit", holder)  # a library's way to make an instance


def _statement(trace: Trace, holder: Holder) -> None:
    node, parent, scope = holder.mention.node, holder.mention.parent, holder.mention.scope
    if _is_annotation(holder.mention):
        _annotated(trace, holder)
    elif isinstance(parent, ast.Assign | ast.AnnAssign | ast.AugAssign):
        for target in getattr(parent, "targets", None) or [getattr(parent, "target", None)]:
            store(trace, holder, target)
    elif isinstance(parent, ast.For | ast.comprehension) and parent.iter is node:
        if not (holder.lazy and runs_later(trace.function) and isinstance(node, ast.Call)):
            store(trace, holder, parent.target)
        if (
            holder.lazy
            and isinstance(parent, ast.comprehension)
            and isinstance(holder.mention.chain[2], ast.GeneratorExp)
        ):
            trace.up(holder, 2)
    elif isinstance(parent, ast.Return | ast.Yield | ast.YieldFrom):
        _returned(trace, holder)
    elif isinstance(parent, ast.arguments) and isinstance(holder.mention.chain[2], Function):
        function = scope.child(holder.mention.step)
        for name, parameter in function.body.signature.items():
            if parameter.default is node:
                into_variable(trace, holder._replace(handing=()), function, name)
    elif isinstance(parent, DEFINITIONS) and node in parent.decorator_list and not holder.lazy:
        trace.note("implicit", holder)


def _annotated(trace: Trace, holder: Holder) -> None:
    """A library that reads annotations makes instances of the classes in them."""
    scope, step = holder.mention.scope, holder.mention.step
    host = scope.child(step) if isinstance(step.node, Function) else scope
    readers = list(foreign_bases(host)) if host.kind == "class" else []
    if host is not scope or host.kind == "class":
        readers += [run.library for run in through_foreign_decorators(host) if run.library]
    for library in readers:
        trace.note("handed", holder, library)


def _returned(trace: Trace, holder: Holder) -> None:
    function = holder.mention.scope
    if holder.handing:
        trace.result_of_handing(holder)
        return
    if is_special(function.name):
        trace.note("lost", holder)  # Python calls it, under no name
    read = 0
    for size, found in uses(function):
        if (read := read + size) > _MOST_ROWS:
            trace.note("lost", holder)
            return
        for use in found:
            _result_of_use(trace, holder._replace(certain=holder.certain and use.certain), function, use.mention)


def _result_of_use(trace: Trace, holder: Holder, function: Scope, mention: Mention) -> None:
    parent = mention.parent
    if function.is_property:
        trace.add(holder._replace(mention=mention))
    elif isinstance(parent, ast.Call) and parent.func is mention.node:
        trace.add(holder._replace(mention=mention.up()))
    elif isinstance(parent, DEFINITIONS):
        trace.note("around", holder._replace(mention=mention), host=mention.scope.child(mention.step))
    else:
        trace.note("lost", holder._replace(mention=mention))


def _is_annotation(mention: Mention) -> bool:
    pairs = zip(mention.chain, mention.chain[1:], strict=False)
    return any(node in (getattr(up, "annotation", None), getattr(up, "returns", None)) for node, up in pairs)
