"""Who would catch an error raised at a statement: its function, that function's callers, or a framework."""

from assertlint.facts.handlers.changes import Catcher
from assertlint.facts.handlers.classes import class_names
from assertlint.facts.handlers.climb import changed_catchers
from assertlint.facts.handlers.expectations import tests_expecting_assertion

__all__ = ["Catcher", "changed_catchers", "class_names", "tests_expecting_assertion"]
