"""The files of a project, and their scopes and statements."""

from assertlint.program.model import limits
from assertlint.program.model.index import Contents
from assertlint.program.model.module import Mention, Module
from assertlint.program.model.program import Program
from assertlint.program.model.queries import keys_behind, lasting, query
from assertlint.program.model.scope import CONSTRUCTORS, Scope
from assertlint.program.model.site import Site, asserts, sites
from assertlint.program.model.truth import Truth

__all__ = [
    "CONSTRUCTORS",
    "Contents",
    "Mention",
    "Module",
    "Program",
    "Scope",
    "Site",
    "Truth",
    "asserts",
    "keys_behind",
    "lasting",
    "limits",
    "query",
    "sites",
]
