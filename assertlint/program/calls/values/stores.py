"""A value that is put into a variable or a field goes on from wherever that is read."""

import ast

from assertlint.program.calls.uses import Use
from assertlint.program.calls.values.reads import field_reads, variable_reads
from assertlint.program.calls.values.search import Holder, ValueSearch
from assertlint.program.model import Scope
from assertlint.program.resolve import foreign_bases, home_of, meaning
from assertlint.summary.bindings import targets
from assertlint.summary.syntax import is_special


def store(search: ValueSearch, holder: Holder, first: ast.expr | None, *, filling: bool = False) -> None:
    scope, found = holder.mention.scope, targets(first, None)
    if first and not found:
        search.note("lost", holder)
    for target in found:
        if isinstance(target.node, ast.Attribute):
            into_field(search, holder, target.node.value, target.node.attr)
            continue
        home = home_of(scope, target.name)
        if (filling or target.how == "item") and home.parent and target.name in home.body.signature and not holder.lazy:
            search.note("lost", holder)  # into the caller's container
        into_variable(search, holder if home.kind == "function" else holder._replace(handing=()), home, target.name)


def into_variable(search: ValueSearch, holder: Holder, home: Scope, name: str) -> None:
    if home.kind == "class" and is_special(name):
        search.note("lost", holder)
    if home.kind == "class":
        _held_by_bases(search, holder, home)
    read_by(search, holder, variable_reads(home, name))


def into_field(search: ValueSearch, holder: Holder, receiver: ast.expr, name: str) -> None:
    scope = holder.mention.scope
    meant = meaning(scope, receiver, ())
    for library in meant.foreign:
        search.note("handed", holder, library)
    for cls in (*meant.instances, *meant.classes):
        _held_by_bases(search, holder, cls)
    is_closed = meant.complete and not meant.foreign
    classes = (*meant.instances, *meant.classes) if is_closed else ()
    read_by(search, holder._replace(handing=()), field_reads(scope.module, name, classes))


def _held_by_bases(search: ValueSearch, holder: Holder, cls: Scope) -> None:
    """A library's base class may call what it finds in an attribute."""
    for base in foreign_bases(cls):
        search.note("held", holder._replace(certain=False), base)


def read_by(search: ValueSearch, holder: Holder, reads: list[Use] | None) -> None:
    if reads is None:
        search.note("lost", holder)
    for use in reads or ():
        search.add(holder._replace(mention=use.mention, certain=holder.certain and use.certain))
