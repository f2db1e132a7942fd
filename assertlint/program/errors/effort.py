"""How far a search for handlers goes on guesses.

A guess links code that no name ties together: a method to a call on an object of unknown class, a value that was lost
from sight to a call of an unknown value, a special method to an operator. In a small project every guess is followed.
In a large one a few guesses in a row lead from anywhere to anywhere, so only single ones are, and only nearby.
"""

from assertlint.program.model.module import Module
from assertlint.program.model.queries import query
from assertlint.program.surface.loading import is_runtime_copy

_MOST_MODULES_WHEN_SMALL = 20


@query
def is_small(module: Module) -> bool:
    return len(module.program.modules_tied_to(module)) <= _MOST_MODULES_WHEN_SMALL


def whole_project(near: Module) -> list[Module]:
    """The modules that are tied to one. The runtime's own handlers matter only where it is given a function."""
    modules = map(near.program.module_at, near.program.modules_tied_to(near))
    return [module for module in modules if not is_runtime_copy(module)]
