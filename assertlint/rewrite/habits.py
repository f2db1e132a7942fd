"""How a file is laid out: its indentation, and the width that it keeps to."""

import re

from assertlint.facts.outline import mask
from assertlint.rewrite.printer import Page, width
from assertlint.settings.model import Settings
from assertlint.sources.source import Source

_DEFAULT_LIMIT = Settings._field_defaults["line_length"]
_WIDER_LIMITS = (100, 120)
_ENOUGH_LINES = 3  # to show a habit and not a slip
_INDENT_AFTER_HEADER = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")
_SPLITTABLE = re.compile(r"[(\[].*,.*[)\]]|\bassert\b.*,")


def page_of(source: Source, limit: int) -> Page:
    found = _INDENT_AFTER_HEADER.search("\n" + source.code)
    long = [line for line in source.code.split("\n") if len(line) > limit and "#" not in line and "://" not in line]
    if limit == _DEFAULT_LIMIT and len(long) >= _ENOUGH_LINES:
        limit = _limit_in_use(source.code)
    return Page(limit, found[1] if found else "    ", sum(width(line) > limit for line in long) < _ENOUGH_LINES)


def _limit_in_use(code: str) -> int:
    """The default is a guess, and long lines that any formatter would have split show it to be wrong."""
    masked = (line.rstrip() for line in mask(code).split("\n"))
    widths = sorted(len(line) for line in masked if len(line) > _DEFAULT_LIMIT and _SPLITTABLE.search(line))
    if len(widths) < _ENOUGH_LINES:
        return int(_DEFAULT_LIMIT)
    return next((limit for limit in _WIDER_LIMITS if widths[-1] <= limit), _WIDER_LIMITS[-1])
