"""The values of a module's constants, and the members of enums."""

import ast
from functools import partial

from assertlint.program.model.queries import query
from assertlint.program.model.scope import Scope
from assertlint.program.proof import knowledge, variables
from assertlint.program.proof.facts import Option
from assertlint.program.proof.frames import Attempt, Frame
from assertlint.program.proof.kinds import class_named, members
from assertlint.program.proof.mutations import mutations_of
from assertlint.program.proof.terms import DISPLAYS, NONE, Term, changed, kind_of, unknown
from assertlint.program.proof.writes import Spot
from assertlint.program.resolve.lookup import import_lead, lookup_in
from assertlint.program.resolve.names import shared_bindings

_MOST_IMPORTS = 4
_MOST_MENTIONS = 40


def may_be_constant(term: Term) -> bool:
    """Other variables of a module are there for its users to set."""
    return term[0] == "global" and bool(term[2].rpartition(".")[2].isupper())


def _is_a_class(term: Term) -> bool:
    named = class_named(term)
    return isinstance(named, Scope) or (named is not None and ("." not in named or named.split(".")[-1].istitle()))


def stays_the_same(attempt: Attempt, term: Term) -> bool:
    """Whether a global is a class, or a constant that nothing changes."""
    return bool(constant_options(attempt, term)) if may_be_constant(term) else _is_a_class(term)


def constant_options(attempt: Attempt, term: Term) -> list[Option] | None:
    home, (*path, name) = term[1], term[2].split(".")
    if path:
        found = lookup_in(home, tuple(path))
        if len(found) != 1 or not isinstance(home := found[0], Scope):
            return None
    if home.kind == "class":
        return [Option(("member", home, name), [], frozenset())] if name in members(home) else None
    for _ in range(_MOST_IMPORTS):
        bindings = home.bindings(name) if home.kind == "module" else []
        if len(bindings) != 1 or bindings[0].step.blocks:
            return None
        if not isinstance(bindings[0].node, ast.alias):
            break
        source, names = import_lead(home.module, bindings[0], ())
        if not isinstance(source, Scope) or len(names) != 1:
            return None
        home, name = source, names[0]
    else:
        return None
    frame = Frame(attempt, home, Spot.after(bindings[0].step), (home,))
    option = knowledge.option(frame, partial(variables.read, frame, frame.spot, name))
    value = option.value
    # A switch, a placeholder and an empty table all wait for someone to set them.
    if value == NONE or kind_of(value) == "bool" or (value[0] in DISPLAYS and len(value) == 1):
        return None
    if attempt.is_strict and _may_change(home, name, changed(value, unknown()) != value):
        return None
    return [option]


@query
def _may_change(home: Scope, name: str, is_mutable: bool) -> bool:
    if shared_bindings(home, name):
        return True
    program = home.program
    modules = map(program.module_at, program.modules_holding(name, home.module))
    for number, mention in enumerate(each for module in modules for each in module.mentions(name)):
        node, scope = mention.node, mention.scope
        if number > _MOST_MENTIONS or (isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)):
            return True
        if is_mutable and mutations_of(scope).may_alter(name):
            return True
    return False
