"""The size of a project, which decides how far guesses about calls are followed.

A guess links code that no name ties together: a method to a call on an object of unknown class, a value that was lost
from sight to a call of an unknown value, a special method to an operator. In a small project every guess is followed.
In a large one a few guesses in a row lead from anywhere to anywhere, so only single ones are, and only nearby.
"""

from assertlint.program.model import Module, limits, query


@query
def is_small(module: Module) -> bool:
    return len(module.program.modules_tied_to(module)) <= limits.SMALL_PROJECT
