"""How a file is written: its width, indentation, quotes and f-strings, and whether it names a message to raise."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import walk
from assertlint.settings.model import Settings
from assertlint.settings.tools import DEFAULT_WIDTH
from assertlint.sources.newer_strings import strings_and_comments
from assertlint.sources.project import Package

_WIDTHS = (DEFAULT_WIDTH, 100, 110, 120, 140, 160)
_PEP8_WIDTH, _CROWDED = 79, 20  # that many lines just below it, and hardly any above, are no chance
_SAMPLED_MODULES, _SAMPLED_STRINGS = 24, 200
_INDENT = re.compile(r"\n(?:def|class|if|for|while|with|try|async)\b[^\n]*:\n+([ \t]+)\S")
# What a fix removes or writes is left out, so that fixing one file does not change the width for the next.
_MAY_BE_FIXED = re.compile(r"(?m)^( *)(?:assert|raise|if|elif|_?throw_unless|from)\b.*(?:(?<=[(\[])(?:\n\1 .*)+)?")
_SPLITTABLE = re.compile(r'(?m)^(?=.{72})(?=.*, )(?!.*"  )(.{71,}\S)')  # a masked line with a list and no docstring
_F_STRING = re.compile(r"""f(?<!\wf)["']""")
_RAISED = re.compile(r"""raise [\w.]+\(\s*(?:f?["']|(\w*(?:msg|message))\s*\))""")


class Style(NamedTuple):
    width: int
    unit: str  # one level of indentation


def style_of(module: Module, settings: Settings) -> Style:
    width = settings.line_length or settings.formatting.width
    if not width:
        shown = _width_of(module.index, module.package)
        width = min(shown, settings.formatting.limit or shown)
    found = _INDENT.search(module.text)
    return Style(width, found[1] if found else "    ")


@cached
def _width_of(index: Index, package: Package) -> int:
    """The narrowest that four in five of its long lines of code keep to. Unformatted code has a few wider ones."""
    sample = _modules(index, package, step=len(package.files) // _SAMPLED_MODULES + 1)
    widths = [len(line) for module in sample for line in _SPLITTABLE.findall(_MAY_BE_FIXED.sub("", module.masked))]
    if len(widths) >= _CROWDED and sum(width > _PEP8_WIDTH + 1 for width in widths) <= len(widths) / 10:
        return _PEP8_WIDTH
    kept = (limit for limit in _WIDTHS if sum(width > limit for width in widths) <= max(len(widths) / 5, 2))
    return next(kept, _WIDTHS[-1])


@cached
def avoids_f_strings(index: Index, package: Package) -> bool:
    """Whether it has none, but formats strings in another way. It may be meant for a Python that lacks them."""
    candidates = (module for module in _modules(index, package) if _F_STRING.search(module.text))  # masking costs more
    if any(_F_STRING.search(module.masked) for module in candidates):
        return False
    return any(re.search(r'"(?:\.format\(|\s*% )', module.masked) for module in _modules(index, package))


def _modules(index: Index, package: Package, step: int = 1) -> Iterator[Module]:
    """Without the copy of the runtime, which is written in our style."""
    modules = map(index.module_at, [package.root] if package.standalone else package.files[::step])
    return (module for module in modules if "\ndef throw_unless(" not in module.text)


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
    """Whether the name is unused, or is a local that only ever hands a message to a `raise` just below."""
    if not scope.function:
        return not scope.module.holds(name)
    following = [site.block[site.position + 1 : site.position + 2] for site, *_ in scope.bindings.get(name, ())]
    raises = [statement for block in following for statement in block if isinstance(statement, ast.Raise)]
    reads = [node for node in walk(scope.node) if isinstance(node, ast.Name) and node.id == name]
    return name not in scope.signature and len(reads) == 2 * len(raises) == 2 * len(following)
