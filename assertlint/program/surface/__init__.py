"""What a package offers its users, and how its files are loaded."""

from assertlint.program.surface.access import Access, Level, access, foreign_receiver, is_offered_by_top
from assertlint.program.surface.copying import why_source_is_taken
from assertlint.program.surface.listing import lister_of, walker_of
from assertlint.program.surface.loading import (
    imports_at_top,
    loader_of,
    needs_its_package,
    why_it_may_have_another_name,
    why_loaded_alone,
)
from assertlint.program.surface.purpose import entry_points, is_runnable, package_top, packaging_text

__all__ = [
    "Access",
    "Level",
    "access",
    "entry_points",
    "foreign_receiver",
    "imports_at_top",
    "is_offered_by_top",
    "is_runnable",
    "lister_of",
    "loader_of",
    "needs_its_package",
    "package_top",
    "packaging_text",
    "walker_of",
    "why_it_may_have_another_name",
    "why_loaded_alone",
    "why_source_is_taken",
]
