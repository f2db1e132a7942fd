"""How isort or ruff is set to arrange imports."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from assertlint.settings.tools.linters import ruff_selects
from assertlint.settings.tools.tables import Table, as_flag, as_number, as_table, as_words, inherited, table_of

SECTIONS = STANDARD, THIRD_PARTY, FIRST_PARTY, RELATIVE = ("stdlib", "thirdparty", "firstparty", "localfolder")
ONE_A_ROW = 3  # isort's number for the way that formatters wrap

_VERTICAL = {"multi-line-output": ONE_A_ROW, "include-trailing-comma": True}
_BLACK = _VERTICAL | {"line-length": 88}
_SINGLE = {"force-single-line": True, "force-sort-within-sections": True, "lexicographical": True}
_PROFILES: dict[str, dict[str, Any]] = {
    "attrs": _VERTICAL | {"lines-after-imports": 2, "lines-between-types": 1},
    "black": _BLACK,
    "django": {"multi-line-output": 5, "include-trailing-comma": True, "combine-as-imports": True},
    "google": _SINGLE | {"order-by-type": False, "group-by-package": True, "single-line-exclusions": "typing"},
    "hug": _VERTICAL | {"line-length": 100},
    "open_stack": _SINGLE,
    "plone": _BLACK | {"force-single-line": True, "force-alphabetical-sort": True},
    "pycharm": {"multi-line-output": ONE_A_ROW, "force-grid-wrap": 2, "lines-after-imports": 2},
    "wemake": _VERTICAL | {"line-length": 80},
}


class Sorting(NamedTuple):
    """The flags and numbers have isort's names."""

    tool: str = ""  # none: as the file shows
    sections: tuple[str, ...] = SECTIONS
    known: tuple[tuple[str, str], ...] = ()  # a pattern for modules and their section, the longest first
    default_section: str = THIRD_PARTY
    single_line_exclusions: tuple[str, ...] = ()
    force_to_top: tuple[str, ...] = ()
    no_lines_before: tuple[str, ...] = ()
    case_sensitive: bool = False
    combine_as_imports: bool = False
    force_single_line: bool = False
    force_sort_within_sections: bool = False
    from_first: bool = False
    group_by_package: bool = False
    include_trailing_comma: bool = True
    length_sort: bool = False
    lexicographical: bool = False
    no_sections: bool = False
    order_by_type: bool = True
    reverse_relative: bool = False
    force_grid_wrap: int = 0
    line_length: int = 0  # zero: the formatter's
    lines_after_imports: int = -1
    lines_between_types: int = 0
    multi_line_output: int = ONE_A_ROW


def sorting(ruff: Sequence[Table], folders: Sequence[str]) -> Sorting:
    is_selected, options = ruff_selects(ruff, "I001"), inherited(ruff, "isort")
    if not is_selected and (isort := table_of("isort", folders)):
        defaults = {"line-length": 79, "multi-line-output": 0, "include-trailing-comma": False}
        return _sorting("isort", defaults | _PROFILES.get(str(isort.options.get("profile")), {}) | isort.options)
    if not (is_selected or options):
        return Sorting()
    options |= {f"known-{name}": modules for name, modules in as_table(options.get("sections")).items()}
    options["sections"] = options.get("section-order")
    options["reverse-relative"] = options.get("relative-imports-order") == "closest-to-furthest"
    return _sorting("ruff", options)


def _sorting(tool: str, options: dict[str, Any]) -> Sorting:
    if as_flag(options.get("force-alphabetical-sort")):
        options |= {"no-sections": True, "from-first": True, "lines-between-types": 1}
    if any(as_flag(options.get(f"force-alphabetical-sort{where}")) for where in ("", "-within-sections")):
        options["order-by-type"] = False
    fields: dict[str, Any] = {}
    for name, default in Sorting._field_defaults.items():
        value = options.get(name.replace("_", "-"))
        if value is not None and isinstance(default, int):
            fields[name] = as_flag(value) if isinstance(default, bool) else as_number(value)
        elif value is not None and isinstance(default, tuple):
            fields[name] = tuple(map(_section if name in ("sections", "no_lines_before") else str, as_words(value)))
    fields["default_section"] = _section(str(options.get("default-section", THIRD_PARTY)))
    known = [
        (pattern, _section(key.removeprefix("known-")))
        for key, patterns in options.items()
        for pattern in as_words(patterns) * key.startswith("known-")
    ]
    fields["known"] = tuple(sorted(known, key=lambda entry: -len(entry[0])))
    return Sorting(tool, **{name: value for name, value in fields.items() if value is not None})


def _section(name: str) -> str:
    """ruff's and isort's names made the same."""
    return name.lower().replace("-", "").replace("_", "").replace("standardlibrary", STANDARD)
