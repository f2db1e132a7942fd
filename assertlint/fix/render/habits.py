"""How a file is laid out: its indentation, and the width that it keeps to."""

import re

from assertlint.facts.package import Package, per_package
from assertlint.fix.render.printer import Page
from assertlint.program.module import Module

DEFAULT_LIMIT = 88
_WIDER_LIMITS = (100, 120)
_ENOUGH = 3  # lines, or modules, to show a habit and not a slip
_SAMPLED_MODULES = 12
_INDENT_AFTER_HEADER = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")
_SPLITTABLE = re.compile(r"(?:[(\[]|\bassert\b)[^,\n]*,")
_WIDE_LINE = re.compile(rf"\n(.{{{DEFAULT_LIMIT + 1},}})")


def page_of(module: Module, configured: int | None) -> Page:
    """The default limit is a guess, which gives way if the code shows a wider one."""
    limit = configured or DEFAULT_LIMIT
    if not configured and (own := _wide_lines(module)):
        widest = max(max(own) if len(own) >= _ENOUGH else 0, _widest_in(module.package))
        limit = next((wider for wider in (limit, *_WIDER_LIMITS) if widest <= wider), _WIDER_LIMITS[-1])
    found = _INDENT_AFTER_HEADER.search(module.text)
    overlong = sum(len(line) > limit and "#" not in line and "://" not in line for line in module.lines)
    return Page(limit, found[1] if found else "    ", overlong < _ENOUGH)


def _wide_lines(module: Module) -> list[int]:
    """The widths of the lines that a formatter would have split at the default limit."""
    lines = (found for found in _WIDE_LINE.finditer(module.text) if "#" not in found[1])
    return [
        len(found[1])
        for found in lines
        if _SPLITTABLE.search(module.masked, found.start(1), found.start(1) + DEFAULT_LIMIT)
    ]


@per_package
def _widest_in(package: Package) -> int:
    paths = sorted(package.paths.values())
    sample = paths[:: len(paths) // _SAMPLED_MODULES + 1]
    widths = [max(wide) for path in sample if (wide := _wide_lines(package.module_at(path)))]
    return max(widths) if len(widths) >= _ENOUGH else 0
