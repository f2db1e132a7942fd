"""How a file is written: its width, its indentation, its quotes, and whether it names a message before raising."""

import ast
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import SIMPLE_STATEMENTS, walk
from assertlint.settings.model import Settings
from assertlint.settings.tools import DEFAULT_WIDTH
from assertlint.sources.newer_strings import strings_and_comments
from assertlint.sources.project import Package

_WIDTHS = (DEFAULT_WIDTH, 100, 110, 120, 140, 160)
_PEP8_WIDTH, _CROWDED = 79, 20  # that many lines just below it, and none above, are no chance
_ENOUGH = 3  # lines, or modules, to show a custom and not a slip
_SAMPLED_MODULES, _SAMPLED_STRINGS = 24, 200
_INDENT = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")
# What a fix removes or writes is left out, so that fixing one file does not change the width for the next.
_MAY_BE_FIXED = re.compile(r"(?m)^( *)(?:assert|raise|if|elif|_?throw_unless|from)\b.*(?:(?<=[(\[])(?:\n\1 .*)+)?")
_SPLITTABLE = re.compile(r'(?m)^(?=.{72})(?=.*, )(?!.*"  )(.{71,}\S)')  # a masked line with a list and no docstring
_RAISED = re.compile(r"""raise [\w.]+\(\s*(?:f?["']|(\w*(?:msg|message))\s*\))""")


class Style(NamedTuple):
    width: int
    unit: str  # one level of indentation


def style_of(module: Module, settings: Settings) -> Style:
    width = settings.line_length or settings.formatting.width
    if not width:
        shown = _width_in([module]) if module.package.standalone else _width_of(module.index, module.package)
        width = min(shown, settings.formatting.limit or shown)
    found = _INDENT.search(module.text)
    return Style(width, found[1] if found else "    ")


@cached
def _width_of(index: Index, package: Package) -> int:
    paths = package.files[:: len(package.files) // _SAMPLED_MODULES + 1]
    return _width_in([module for module in map(index.module_at, paths) if "\ndef throw_unless(" not in module.text])


def _width_in(sample: list[Module]) -> int:
    """The default, unless enough lines are wider, in enough modules that they are not one table or generated file."""
    texts = (_MAY_BE_FIXED.sub("", module.masked) for module in sample)
    widths = [[len(line) for line in _SPLITTABLE.findall(text)] for text in texts]

    def is_kept(limit: int) -> bool:
        beyond = [sum(width > limit for width in module) for module in widths]
        return sum(beyond) < _ENOUGH or sum(map(bool, beyond)) < min(_ENOUGH, len(sample) // _ENOUGH)

    if is_kept(_PEP8_WIDTH + 1) and sum(map(len, widths)) >= _CROWDED:
        return _PEP8_WIDTH
    return next(filter(is_kept, _WIDTHS), _WIDTHS[-1])


@cached
def usual_quote(module: Module) -> str:
    """Empty if the file shows none. Strings that hold a quote had no choice, so they do not count."""
    text = module.text
    strings = (text[start:end] for start, end in strings_and_comments(text) if text[start] != "#")
    free = (string[-1] for string in strings if string.count("'") + string.count('"') == 2)
    quotes = list(islice(free, _SAMPLED_STRINGS))
    return max("\"'", key=quotes.count) if quotes else ""


@cached
def usual_variable(module: Module) -> str:
    """The `msg` of `msg = ...` and `raise E(msg)`, if the file raises so at least twice and hardly ever otherwise."""
    counts = Counter(_RAISED.findall(module.text))
    literal = counts.pop("", 0)
    return counts.most_common(1)[0][0] if counts.total() > 1 + 4 * literal else ""


@cached
def free_variable(scope: Scope, wanted: str) -> str:
    """`wanted` or a name like it, to which a check can give its message without other code noticing."""
    return next((name for name in (wanted, "message", "error_message") if _is_free(scope, name)), "")


def _is_free(scope: Scope, name: str) -> bool:
    """Whether the name is unused, or only ever hands a text to the very next statement."""
    if not scope.function:
        return not scope.module.holds(name)
    harmless: set[ast.AST] = set()
    for site, how, value, _ in scope.bindings.get(name, ()):
        pair = site.block[site.position : site.position + 2]
        is_text = value and re.match("f?[\"']", scope.module.segment(value))
        if how != "assign" or not is_text or not SIMPLE_STATEMENTS.issuperset(map(type, pair)):
            return False
        harmless.update(node for statement in pair for node in walk(statement))
    reads = (node for node in walk(scope.node) if isinstance(node, ast.Name) and node.id == name)
    return name not in scope.signature and harmless.issuperset(reads)
