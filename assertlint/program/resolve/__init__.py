"""What names and expressions mean."""

from assertlint.program.resolve.classes import (
    definer,
    enclosing_class,
    enclosing_method,
    foreign_bases,
    is_record,
    lineage,
    method,
    related,
    subclasses,
)
from assertlint.program.resolve.fields import Store, declaration, record_fields, stores
from assertlint.program.resolve.lookup import full_name, import_lead, lookup, lookup_absolute, lookup_in, qualified
from assertlint.program.resolve.meaning import meaning
from assertlint.program.resolve.names import (
    dunder_all,
    home_of,
    imported,
    imported_packages,
    shared_bindings,
    star_imports,
    starred_home,
)
from assertlint.program.resolve.referents import Foreign, Instance, Meaning, Parent, Referent

__all__ = [
    "Foreign",
    "Instance",
    "Meaning",
    "Parent",
    "Referent",
    "Store",
    "declaration",
    "definer",
    "dunder_all",
    "enclosing_class",
    "enclosing_method",
    "foreign_bases",
    "full_name",
    "home_of",
    "import_lead",
    "imported",
    "imported_packages",
    "is_record",
    "lineage",
    "lookup",
    "lookup_absolute",
    "lookup_in",
    "meaning",
    "method",
    "qualified",
    "record_fields",
    "related",
    "shared_bindings",
    "star_imports",
    "starred_home",
    "stores",
    "subclasses",
]
