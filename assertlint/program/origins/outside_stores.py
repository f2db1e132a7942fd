"""What gives an object a field besides its own class: its subclasses, and other code that holds it."""

import ast

from assertlint.program.model import Scope, Truth, query
from assertlint.program.resolve import Store, enclosing_class, lineage, meaning, related
from assertlint.summary.search import maybe_stored
from assertlint.summary.syntax import dotted


@query
def outside_stores(cls: Scope, name: str) -> list[tuple[Store, Truth]]:
    """Each with whether the object is of this class. Only the modules that name the class are looked through."""
    program = cls.program
    found: list[tuple[Store, Truth]] = []
    naming = set(program.modules_holding(cls.name, cls.module))
    for path in (path for path in program.modules_holding(name, cls.module) if path in naming):
        module = program.module_at(path)
        for scope, step, _ in module.steps_with(name, maybe_stored):
            bindings = (
                each for key, every in scope.local_body.bindings.items() if key.endswith(f".{name}") for each in every
            )
            for binding in (each for each in bindings if each.step is step):
                assert isinstance(binding.node, ast.Attribute)
                truth = _is_of_class(scope, binding.node.value, cls)
                if truth is not Truth.NO and module.has_word(cls.name):
                    found.append((Store(scope, binding), truth))
    return found


def _is_of_class(scope: Scope, receiver: ast.expr, cls: Scope) -> Truth:
    if dotted(receiver) == "self" and enclosing_class(scope) in lineage(cls):
        return Truth.NO  # these are its own stores
    meant = meaning(scope, receiver, ())
    if any(related(each, cls) for each in (*meant.instances, *meant.classes)):
        return Truth.YES
    return Truth.NO if meant.complete else Truth.UNKNOWN
