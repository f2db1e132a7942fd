"""The flow of errors: who may be on the stack when one is raised, and who would notice another class."""

from assertlint.program.errors.caught import Catch, handler_waiting_for
from assertlint.program.errors.classes import class_names, is_exception, with_bases
from assertlint.program.errors.clauses import Clause
from assertlint.program.errors.handlers import final_clause, traps_around
from assertlint.program.errors.propagation import catcher_of

__all__ = [
    "Catch",
    "Clause",
    "catcher_of",
    "class_names",
    "final_clause",
    "handler_waiting_for",
    "is_exception",
    "traps_around",
    "with_bases",
]
