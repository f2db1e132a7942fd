"""A value that is put into a variable or a field goes on from wherever that is read."""

import ast

from assertlint.program.calls.uses import Use
from assertlint.program.calls.values.reads import field_reads, variable_reads
from assertlint.program.calls.values.trace import Holder, Trace
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.names import home_of
from assertlint.summary.bindings import targets


def store(trace: Trace, holder: Holder, first: ast.expr | None, *, filling: bool = False) -> None:
    scope, found = holder.mention.scope, targets(first, None)
    if first and not found:
        trace.note("lost", holder)
    for target in found:
        if isinstance(target.node, ast.Attribute):
            into_field(trace, holder, target.node.value, target.node.attr)
            continue
        home = home_of(scope, target.name)
        if (filling or target.how == "item") and home.parent and target.name in home.body.signature and not holder.lazy:
            trace.note("lost", holder)  # into the caller's container
        into_variable(trace, holder if home.kind == "function" else holder._replace(handing=()), home, target.name)


def into_variable(trace: Trace, holder: Holder, home: Scope, name: str) -> None:
    if home.kind == "class" and name.startswith("__") and name.endswith("__"):
        trace.note("lost", holder)
    read_by(trace, holder, variable_reads(home, name))


def into_field(trace: Trace, holder: Holder, receiver: ast.expr, name: str) -> None:
    scope = holder.mention.scope
    meant = meaning(scope, receiver, ())
    for library in meant.foreign:
        trace.note("handed", holder, library)
    is_closed = meant.complete and not meant.foreign
    classes = (*meant.instances, *meant.classes) if is_closed else ()
    read_by(trace, holder._replace(handing=()), field_reads(scope.module, name, classes))


def read_by(trace: Trace, holder: Holder, reads: list[Use] | None) -> None:
    if reads is None:
        trace.note("lost", holder)
    for use in reads or ():
        trace.add(holder._replace(mention=use.mention, certain=holder.certain and use.certain))
