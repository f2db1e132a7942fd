"""The rows through which a function may be run: its calls, and the tables and fields that hold it.

They are found by text, which errs towards too many. Only `mentions_at` parses, and it tells namesakes apart.
"""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from assertlint.index.callers import refers_to
from assertlint.index.index import cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.outline import Span
from assertlint.index.scope import CONSTRUCTORS
from assertlint.index.syntax import is_special

_MOST_NAMESAKES = 2  # files that define a method, for its name alone to mean it
_BUILTIN_METHODS = frozenset({*dir(str), *dir(list), *dir(dict), *dir(set), "read", "write", "close"})
_NO_USE = re.compile(r"\s*(?:from |import |__all__|(?:async )?def [^=]*$|\w+: [^=]*$)")
_METHOD = re.compile(r"@staticmethod|def \w+\(\s*(?:self|cls)\b")
_TARGETS = re.compile(r"\s*(?:class (\w+)|([\w., ]+?)(?:\[.*\]|: .*)? = |([\w.]+)\.(?:append|add|setdefault|update)\()")


class Carrier(NamedTuple):
    """A name through which the error may come."""

    module: Module
    name: str
    kind: Literal["function", "method", "class", "variable", "field"]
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
        return self.carrier.is_lazy or f"{self.carrier.name}(" not in line or "lambda" in line


def decorated_text(module: Module, span: Span) -> str:
    """A function's code with its decorators, and perhaps a little more."""
    earliest = max(span.start - 400, 0)
    return module.masked[max(module.masked.rfind("\n\n", earliest, span.start), earliest) : span.end]


@cached
def carriers_of(module: Module, span: Span) -> list[Carrier]:
    """What callers write for a function, and where its decorators may put it."""
    text = decorated_text(module, span)
    decorators = re.findall(r"(?m)^\s*@(?:(\w+)\.)*(\w+)", text.rpartition(f"def {span.name}")[0].rpartition("def ")[2])
    header = module.masked[max(module.masked.rfind("class ", 0, span.start), 0) :][:100]
    owner = "".join(re.findall(r"^class (\w+)", header)) if span.indent and _METHOD.search(text) else ""
    found = [Carrier(module, span.name, "method" if owner else "function", span.row, owner, "yield" in text)]
    if owner and is_special(span.name):
        is_called = span.name in (*CONSTRUCTORS, "__call__")
        found = [Carrier(module, owner, "class", span.row, "", span.name == "__call__")] if is_called else []
    for before, name in decorators:
        if name == "validator" and owner:
            found.append(Carrier(module, owner, "class", span.row))
        elif name == "register" and before:
            found.append(Carrier(module, before, "variable"))
        elif name not in ("property", "staticmethod", "classmethod", "setter"):
            found += _tables_of(module, name)
    return found


@cached
def _tables_of(near: Module, taker: str) -> list[Carrier]:
    """Those in which a registry of that name keeps what it is given."""
    found: list[Carrier] = []
    definers = _definers(near, taker)
    for module in map(near.index.module_at, definers if len(definers) <= _MOST_NAMESAKES else ()):
        for span in (span for span in module.spans if span.name == taker):
            storing = (
                line for line in module.lines[span.row : span.last_row + 1] if re.search(r"\] = |\.a\w+\(", line)
            )
            found += (table for line in storing for table in _targets(module, line, is_local=False))
    return found


def _definers(near: Module, name: str) -> list[str]:
    header = f"def {name}(".encode()
    return [path for path in near.index.files_with(name, near) if header in near.index.texts.of(path)]


def holders_of(link: Link) -> list[Carrier]:
    """The other names, subclasses, tables and fields that a row gives its carrier to."""
    module, line = link.module, _first_line(link.module, link.row)
    if renamed := re.search(rf"\b{link.carrier.name} as (\w+)", module.lines[link.row]):
        return [Carrier(module, renamed[1], "variable", is_lazy=link.carrier.is_lazy)]
    if not link.is_value:
        return []
    registry = re.match(r"\s*(?:\w+\.)*(\w+)\(", line)
    found = _targets(module, line, is_local=module.span_at(link.row) is not None and "[" not in line.partition("=")[0])
    return found or (_tables_of(module, registry[1]) if registry else [])


def _targets(module: Module, line: str, *, is_local: bool) -> list[Carrier]:
    found = _TARGETS.match(line)
    names = re.findall(r"[\w.]+", "".join(filter(None, found.groups()))) if found else []
    fields = [Carrier(module, name.rpartition(".")[2], "field") for name in names if "." in name]
    is_assigned_locally = is_local and found and found[2]
    return fields + [Carrier(module, name, "variable") for name in names if "." not in name and not is_assigned_locally]


def _first_line(module: Module, row: int) -> str:
    """Of the statement that a row belongs to."""
    while row > 1 and module.lines[row - 1].partition("#")[0].rstrip().endswith((",", "(", "[", "{", "\\")):
        row -= 1
    return module.lines[row]


def links_in(module: Module, carrier: Carrier) -> Iterator[Link]:
    name = carrier.name
    for row in module.rows_with(name):
        line = module.lines[row]
        is_test = carrier.kind == "class" and f"{name}(" not in line and ("isinstance(" in line or f"{name}." in line)
        if f"{name} as " in line or not (is_test or _NO_USE.match(line) or "import " in _first_line(module, row)):
            if carrier.kind not in ("method", "field") or _may_be_the_member(Link(module, row, carrier)):
                yield Link(module, row, carrier)


def _may_be_the_member(link: Link) -> bool:
    name, line = link.carrier.name, link.module.lines[link.row]
    if f".{name}" not in line:
        return "attr(" in line
    return link.carrier.kind == "field" or bool(re.search(rf"(?:self|cls|\))\.{name}\b", line)) or _is_likely(link)


def _is_likely(link: Link) -> bool:
    """A method of an unknown object may be ours if the function names our class, or hardly any other has it."""
    module, carrier, span = link.module, link.carrier, link.module.span_at(link.row)
    return carrier.owner in (module.text[span.start : span.end] if span else module.text) or _is_rare(*carrier[:2])


@cached
def _is_rare(home: Module, method: str) -> bool:
    return method not in _BUILTIN_METHODS and len(_definers(home, method)) <= _MOST_NAMESAKES


def mentions_at(link: Link) -> Iterator[Mention]:
    """Those that may really mean its carrier."""
    carrier = link.carrier
    target = carrier.module.scope_at(carrier.row) if carrier.row else None
    target = target.owner if target and carrier.kind == "class" else target
    for mention in link.module.mentions(carrier.name, [link.row]):
        if isinstance(mention.node, ast.alias):
            yield mention
        elif target and (meant := refers_to(mention, target)) is not False:
            yield from [mention] if meant or (target.owner and _is_likely(link)) else []
        elif not target and isinstance(getattr(mention.node, "ctx", None), ast.Load):
            yield mention
