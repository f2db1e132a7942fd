"""The rows through which a function may be run: its calls, and the tables and fields that hold it.

They are found by text, which errs towards too many. Only `mentions_at` parses, and it tells namesakes apart.
"""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from assertlint.index.callers import Use, refers_to
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.outline import Span
from assertlint.index.scope import CONSTRUCTORS
from assertlint.index.syntax import is_special

_MOST_NAMESAKES = 2  # files that define a method, for its name alone to mean it
_BUILTIN_METHODS = frozenset({*dir(str), *dir(list), *dir(dict), *dir(set), "read", "write", "close"})
_IMPORT = re.compile(r"\s*(?:from|import) ")
_ONLY_NAMES = re.compile(r"\s*(?:__all__|(?:async )?def [^=]*[:,(]$|\) -> |(?!try|else)\w+: [^=(,]*$)")
_CLASS = re.compile(r"\s*class (\w+)")
_METHOD = re.compile(r"@staticmethod|def \w+\(\s*(?:self|cls)\b")
_STORES = re.compile(r"\] = |\.(?:append|add|setdefault)\(")
_TARGETS = re.compile(r"\s*(?:class (\w+)|([\w., ]+?)(?:\[.*\]|: .*)? = |([\w.]+)\.(?:append|add|setdefault|update)\()")


class Carrier(NamedTuple):
    """A name through which the error may come."""

    module: Module
    name: str
    kind: Literal["function", "method", "property", "class", "variable", "field"]
    row: int = 0  # of a `def`
    owner: str = ""  # the class of a method
    is_lazy: bool = False  # whether the error comes only when the result of a call is used


class Link(NamedTuple):
    """A row that has a carrier's name."""

    module: Module
    row: int
    carrier: Carrier

    @property
    def is_value(self) -> bool:
        """Whether it gives something that may be run later."""
        line = self.module.lines[self.row]
        is_called = f"{self.carrier.name}(" in line or self.carrier.kind == "property"
        return self.carrier.is_lazy or not is_called or "lambda" in line


def decorated_text(module: Module, span: Span) -> str:
    """A function's code with its decorators, and perhaps a little more."""
    earliest = max(span.start - 400, 0)
    return module.masked[max(module.masked.rfind("\n\n", earliest, span.start), earliest) : span.end]


@cached
def carriers_of(module: Module, span: Span) -> list[Carrier]:
    """What callers write for a function, and where its decorators may put it."""
    text = decorated_text(module, span)
    decorators = re.findall(r"(?m)^\s*@(?:(\w+)\.)*(\w+)", text.rpartition(f"def {span.name}")[0].rpartition("def ")[2])
    above = max(module.masked.rfind(f"\n{indent}class ", 0, span.start) for indent in ("", span.indent[4:]))
    header = _CLASS.match(module.masked, above) if span.indent and _METHOD.search(text) else None
    owner = header[1] if header else ""
    found = [Carrier(module, span.name, "method" if owner else "function", span.row, owner, "yield" in text)]
    if any("property" in name or name == "setter" for _, name in decorators):
        return [found[0]._replace(kind="property")]
    if owner and is_special(span.name):
        is_called = span.name in (*CONSTRUCTORS, "__call__")
        found = [Carrier(module, owner, "class", span.row, "", span.name == "__call__")] if is_called else []
    for before, name in decorators:
        if name == "validator" and owner:
            found.append(Carrier(module, owner, "class", span.row))
        elif name == "register" and before:
            found.append(Carrier(module, before, "variable"))
        elif name not in ("staticmethod", "classmethod"):
            found += _tables_of(module, name)
    return found


@cached
def _tables_of(near: Module, taker: str) -> list[Carrier]:
    """Those in which a registry of that name keeps what it is given."""
    found: list[Carrier] = []
    definers = _definers(near.index, near.package.root, taker)
    for module in map(near.index.module_at, definers if len(definers) <= _MOST_NAMESAKES else ()):
        for span in (span for span in module.spans if span.name == taker):
            lines = module.lines[span.row : span.last_row + 1]
            found += (table for line in lines if _STORES.search(line) for table in _targets(module, line))
    return found


@cached
def _definers(index: Index, root: str, name: str) -> list[str]:
    paths = index.texts.in_product().holding(name) if root.endswith(".py") else index.holders(root, name)
    return [path for path in paths if f"def {name}(".encode() in index.texts.of(path)]


def holders_of(link: Link) -> list[Carrier]:
    """The other names, subclasses, tables and fields that a row gives its carrier to."""
    module, line = link.module, _first_line(link.module, link.row)
    if alias := module.lines[link.row].partition(f"{link.carrier.name} as ")[2].partition(",")[0].strip(" )"):
        return [Carrier(module, alias, "variable", is_lazy=link.carrier.is_lazy)]
    if not link.is_value:
        return []
    registry = re.match(r"\s*(?:\w+\.)*(\w+)\(", line)
    is_in_class = line.startswith(" ") and not module.span_at(link.row)
    found = _targets(module, f"self.{line.lstrip()}" if is_in_class else line)
    return found or (_tables_of(module, registry[1]) if registry and not module.span_at(link.row) else [])


def _targets(module: Module, line: str) -> list[Carrier]:
    """The fields, and the names at the top of its file, that a line puts something in."""
    found = _TARGETS.match(line)
    names = re.findall(r"[\w.]+", "".join(filter(None, found.groups()))) if found else []
    fields = [Carrier(module, name.rpartition(".")[2], "field") for name in names if "." in name]
    plain = (name for name in names if "." not in name)
    tops = (name for name in plain if line[0] != " " or f"\n{name} =" in module.text or f"\n{name}:" in module.text)
    return fields + [Carrier(module, name, "variable") for name in tops]


def _first_line(module: Module, row: int) -> str:
    """Of the statement that a row belongs to."""
    while row > 1 and module.lines[row - 1].partition("#")[0].rstrip().endswith((",", "(", "[", "{", "\\")):
        row -= 1
    return module.lines[row]


@cached
def links_in(module: Module, carrier: Carrier) -> list[Link]:
    name, is_member = carrier.name, carrier.kind in ("method", "property", "field")
    is_ours = module is carrier.module or carrier.owner in module.text or f"self.{name}" in module.text
    if is_member and not (is_ours or _is_rare(carrier)):
        return []
    rows, is_imported = _rows_using(module, name)
    links = (Link(module, row, carrier) for row in rows)
    if is_member:
        return list(filter(_may_be_the_member, links))
    return [link for link in links if _may_be_the_name(link, is_at_hand=is_imported or module is carrier.module)]


def _may_be_the_member(link: Link) -> bool:
    name, line = link.carrier.name, link.module.lines[link.row]
    if f".{name}" not in line:
        return "attr(" in line
    return link.module is link.carrier.module or f"self.{name}" in line or _is_likely(link)


def _may_be_the_name(link: Link, *, is_at_hand: bool) -> bool:
    name, line = link.carrier.name, link.module.lines[link.row]
    if link.carrier.kind == "class" and f"{name}(" not in line and ("isinstance(" in line or f"{name}." in line):
        return False
    return is_at_hand or f".{name}" in line


@cached
def _rows_using(module: Module, name: str) -> tuple[list[int], bool]:
    """Those that do more than to define or import a name, and whether the file imports it."""
    rows = module.rows_with(name)
    importing = {row for row in rows if _IMPORT.match(_first_line(module, row))}
    idle = {row for row in rows if row in importing or _ONLY_NAMES.match(module.lines[row])}
    using = [row for row in rows if row not in idle or f"{name} as " in module.lines[row]]
    return using, bool(importing) or "import *" in module.text


def _is_likely(link: Link) -> bool:
    """A method of an unknown object may be ours if the function names our class, or hardly any other has it."""
    module, carrier, span = link.module, link.carrier, link.module.span_at(link.row)
    return _is_rare(carrier) or carrier.owner in (module.text[span.start : span.end] if span else module.text)


def _is_rare(method: Carrier) -> bool:
    definers = _definers(method.module.index, method.module.package.root, method.name)
    return method.name not in _BUILTIN_METHODS and len(definers) <= _MOST_NAMESAKES


def mentions_at(link: Link) -> Iterator[Use]:
    """Those that may really mean its carrier."""
    carrier = link.carrier
    target = carrier.module.scope_at(carrier.row) if carrier.row else None
    target = target.owner if target and carrier.kind == "class" else target
    for mention in link.module.mentions(carrier.name, [link.row]):
        meant = refers_to(mention, target) if target and not isinstance(mention.node, ast.alias) else True
        is_stored = isinstance(getattr(mention.node, "ctx", None), ast.Store) and not target
        if not is_stored and (meant or (meant is None and carrier.owner and _is_likely(link))):
            yield Use(mention, bool(meant))
