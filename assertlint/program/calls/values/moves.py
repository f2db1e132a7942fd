"""Where a value goes from the expression that holds it."""

import ast

from assertlint.program.calls.edges import Edge
from assertlint.program.calls.uses import uses
from assertlint.program.calls.values.handing import hand_over, libraries_decorating
from assertlint.program.calls.values.search import Holder, ValueSearch, runs_later
from assertlint.program.calls.values.stores import into_variable, store
from assertlint.program.model import CONSTRUCTORS, Mention, Scope, limits
from assertlint.program.resolve import definer, foreign_bases
from assertlint.summary.syntax import DEFINITIONS, Function, is_special, words

_TAKING_OUT = words("get pop popleft setdefault values keys items copy")
_CONTAINING = (
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Starred, ast.BoolOp, ast.BinOp),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)


def follow(search: ValueSearch) -> list[Edge]:
    for count, holder in enumerate(search.pending):
        if count == limits.STATES:
            search.note("lost", holder._replace(handing=()))
            break
        if holder.lazy:
            search.note("implicit", holder)
        _advance(search, holder)
    around = (holder for holder, handing in search.given if handing.node in search.running)
    return search.found + [
        Edge("implicit", each.mention, search.function, each.certain, bool(each.handing)) for each in around
    ]


def _advance(search: ValueSearch, holder: Holder) -> None:
    node, parent = holder.mention.node, holder.mention.parent
    if holder.mention.call:
        _called(search, holder)
    elif isinstance(parent, ast.Call | ast.keyword) or (
        isinstance(parent, ast.Starred) and isinstance(holder.mention.chain[2], ast.Call)
    ):
        hand_over(search, holder)
    elif isinstance(parent, ast.Attribute):
        _attribute(search, holder, parent.attr)
    elif isinstance(parent, ast.Subscript):
        if parent.value is node or _is_annotation(holder.mention):
            search.up(holder)
    elif isinstance(parent, _CONTAINING) or (isinstance(parent, ast.IfExp) and parent.test is not node):
        search.up(holder)
    elif isinstance(parent, ast.Lambda | ast.NamedExpr):
        search.up(holder, lazy=isinstance(parent, ast.Lambda))
        store(search, holder, getattr(parent, "target", None))
    else:
        _statement(search, holder)


def _called(search: ValueSearch, holder: Holder) -> None:
    if holder.lazy:
        return
    search.note("call", holder)
    if runs_later(search.function) and not isinstance(holder.mention.chain[2], ast.Await):
        search.up(holder, lazy=True)


def _attribute(search: ValueSearch, holder: Holder, name: str) -> None:
    chain, owner = holder.mention.chain, search.function.owner
    if name in _TAKING_OUT and isinstance(chain[2], ast.Call):
        search.up(holder, 2)
    elif name in ("__call__", "__func__", "__wrapped__", "func"):
        search.up(holder)
    elif owner and search.function.name in CONSTRUCTORS and isinstance(chain[2], ast.Call) and not definer(owner, name):
        search.note("implicit", holder)  # a library's way to make an instance


def _statement(search: ValueSearch, holder: Holder) -> None:
    node, parent, scope = holder.mention.node, holder.mention.parent, holder.mention.scope
    if _is_annotation(holder.mention):
        _annotated(search, holder)
    elif isinstance(parent, ast.Assign | ast.AnnAssign | ast.AugAssign):
        for target in getattr(parent, "targets", None) or [getattr(parent, "target", None)]:
            store(search, holder, target)
    elif isinstance(parent, ast.For | ast.comprehension) and parent.iter is node:
        if not (holder.lazy and runs_later(search.function) and isinstance(node, ast.Call)):
            store(search, holder, parent.target)
        if (
            holder.lazy
            and isinstance(parent, ast.comprehension)
            and isinstance(holder.mention.chain[2], ast.GeneratorExp)
        ):
            search.up(holder, 2)
    elif isinstance(parent, ast.Return | ast.Yield | ast.YieldFrom):
        _returned(search, holder)
    elif isinstance(parent, ast.arguments) and isinstance(holder.mention.chain[2], Function):
        function = scope.child(holder.mention.step)
        for name, parameter in function.body.signature.items():
            if parameter.default is node:
                into_variable(search, holder._replace(handing=()), function, name)
    elif isinstance(parent, DEFINITIONS) and node in parent.decorator_list and not holder.lazy:
        search.note("implicit", holder)


def _annotated(search: ValueSearch, holder: Holder) -> None:
    """A library that reads annotations makes instances of the classes in them."""
    scope, step = holder.mention.scope, holder.mention.step
    host = scope.child(step) if isinstance(step.node, Function) else scope
    readers = list(foreign_bases(host)) if host.kind == "class" else []
    if host is not scope or host.kind == "class":
        readers += libraries_decorating(host)
    for library in readers:
        search.note("handed", holder, library)


def _returned(search: ValueSearch, holder: Holder) -> None:
    function = holder.mention.scope
    if holder.handing:
        search.result_of_handing(holder)
        return
    if is_special(function.name):
        search.note("lost", holder)  # Python calls it, under no name
    read = 0
    for size, found in uses(function):
        if (read := read + size) > 2 * limits.ROWS:
            search.note("lost", holder)
            return
        for use in found:
            _result_of_use(search, holder._replace(certain=holder.certain and use.certain), function, use.mention)


def _result_of_use(search: ValueSearch, holder: Holder, function: Scope, mention: Mention) -> None:
    if function.is_property:
        search.add(holder._replace(mention=mention))
    elif mention.call:
        search.add(holder._replace(mention=mention.up()))
    elif isinstance(mention.parent, DEFINITIONS):
        search.note("around", holder._replace(mention=mention), host=mention.scope.child(mention.step))
    else:
        search.note("lost", holder._replace(mention=mention))


def _is_annotation(mention: Mention) -> bool:
    pairs = zip(mention.chain, mention.chain[1:], strict=False)
    return any(node in (getattr(up, "annotation", None), getattr(up, "returns", None)) for node, up in pairs)
