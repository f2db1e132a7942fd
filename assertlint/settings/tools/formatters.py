"""All that other tools ask of new code. The width and the quotes are those of whichever of Black and ruff formats."""

from collections.abc import Sequence
from typing import NamedTuple

from assertlint.settings.tools.linters import LengthRule, length_rules, ruff_line_length
from assertlint.settings.tools.sorters import Sorting, sorting
from assertlint.settings.tools.tables import as_number, inherited, ruff_tables, table_of

DEFAULT_WIDTH = 88


class Formatting(NamedTuple):
    width: int | None = None
    quote: str = '"'  # for a file that shows no preference
    length_rules: tuple[LengthRule, ...] = ()
    sorting: Sorting = Sorting()


def read_formatting(folders: Sequence[str]) -> Formatting:
    """`folders` go upwards."""
    ruff, black, flake8 = ruff_tables(folders), table_of("black", folders), table_of("flake8", folders)
    width = ruff_line_length(ruff)
    if any("format" in table.options for table in ruff):
        width = width or DEFAULT_WIDTH
    elif black:  # beside which ruff only lints
        width = as_number(black.options.get("line-length")) or DEFAULT_WIDTH
    quoting = (flake8.options if flake8 else {}) | inherited(ruff, "flake8-quotes")
    quote = inherited(ruff, "format").get("quote-style") or quoting.get("inline-quotes")
    rules = tuple(length_rules(ruff, folders))
    return Formatting(width, "'" if quote in ("single", "'") else '"', rules, sorting(ruff, folders))
