"""One module of a package: its scopes, imports and `__all__`, all read without parsing it."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from assertlint.facts.outline import blocks, mask
from assertlint.findings import Place
from assertlint.program.scope import Scope

if TYPE_CHECKING:
    from assertlint.facts.package import Package

_IMPORT = re.compile(r"import\b[ \t]*(\([^)]*\)|(?:[^\n;\\]+|\\\n)+)")
_BEFORE_IMPORT = re.compile(r"\n[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?")
_DUNDER_ALL = re.compile(r"__all__\b[^\n\[(]*(?:\[[^\]]*\]|\([^)]*\))")
_WORD = re.compile(r"\w+")
_SEARCHES_WORTH_AN_INDEX = 200
_QUOTED_NAME = re.compile(r"""["'](\w+)["']""")


class Module:
    def __init__(self, package: Package, path: str, name: str, code: str) -> None:
        self.package = package
        self.path = path
        self.name = name
        self.is_init = path.endswith("__init__.py")
        self.text = "\n" + code  # so that every line follows a line feed, which patterns find quickly
        self._counted = (0, 0)
        self._mentions: dict[str, list[int]] = {}

    @cached_property
    def masked(self) -> str:
        return mask(self.text)

    @cached_property
    def scopes(self) -> list[Scope]:
        """The module's own scope, then every class and function in order."""
        scopes = [Scope(self, None, "module", self.name, (1, 1, len(self.text)))]
        for block in blocks(self.masked):
            parent = scopes[-1]
            while parent.parent and block.start >= parent.end:
                parent = parent.parent
            scope = Scope(self, parent, block.kind, block.name, (block.start, block.header, block.end))
            parent.children.append(scope)
            parent.members[scope.name] = scope
            scopes.append(scope)
        return scopes

    @property
    def top(self) -> Scope:
        return self.scopes[0]

    @cached_property
    def _starts(self) -> list[int]:
        return [scope.start for scope in self.scopes]

    def scope_at(self, offset: int) -> Scope:
        scope = self.scopes[bisect_right(self._starts, offset) - 1]
        while scope.parent and offset >= scope.end:
            scope = scope.parent
        return scope

    def row_at(self, offset: int) -> int:
        # Counting on from the last answer keeps a pass over the module linear.
        known, row = self._counted
        row += self.text.count("\n", known, offset) - self.text.count("\n", offset, known)
        self._counted = offset, row
        return row

    @cached_property
    def lines(self) -> list[str]:
        """Indexed by row."""
        return self.text.split("\n")

    def place(self, node: ast.AST) -> Place:
        row, offset = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
        return Place(self.path, row, len(self.lines[row].encode()[:offset].decode(errors="ignore")) + 1)

    def segment(self, node: ast.expr | ast.stmt) -> str:
        """A node's text as written."""
        lines = [line.encode() for line in self.lines[node.lineno : (node.end_lineno or node.lineno) + 1]]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return b"\n".join(lines).decode(errors="ignore")

    def mentions(self, name: str, start: int = 0, end: int | None = None) -> list[int]:
        """The offsets of an identifier, outside strings and comments."""
        if name not in self._mentions:
            is_worth_an_index = len(self._mentions) > _SEARCHES_WORTH_AN_INDEX
            self._mentions[name] = self._index.get(name, []) if is_worth_an_index else list(self._find(name))
        every = self._mentions[name]
        return every[bisect_right(every, start) : bisect_right(every, end - len(name)) if end else None]

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for found in _WORD.finditer(self.masked):
            index.setdefault(found[0], []).append(found.start())
        return index

    def _find(self, name: str) -> Iterator[int]:
        masked, offset = self.masked, 0
        while (offset := masked.find(name, offset + 1)) > 0:
            before, after = masked[offset - 1], masked[offset + len(name) : offset + len(name) + 1]
            if not (before.isalnum() or before == "_" or after.isalnum() or after == "_"):
                yield offset

    @cached_property
    def _imported(self) -> tuple[dict[str, str], list[str]]:
        names: dict[str, str] = {}
        stars = []
        for origin, listed in _import_statements(self.masked):
            prefix = self._absolute(origin) + "." if origin else ""
            for entry in listed.strip("()").replace("\\", " ").split(","):
                words = entry.split()
                if words == ["*"]:
                    stars.append(prefix[:-1])
                elif words:
                    bound = words[-1].partition(".")[0]
                    names.setdefault(bound, prefix + (words[0] if len(words) > 1 else bound))
        return names, stars

    @property
    def imports(self) -> dict[str, str]:
        """The dotted name behind each imported name, wherever in the module the import stands."""
        return self._imported[0]

    @cached_property
    def imported_packages(self) -> frozenset[str]:
        """The top-level packages that its imported names come from."""
        return frozenset(origin.partition(".")[0] for origin in self.imports.values())

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """The other names under which a name is imported."""
        aliases: dict[str, list[str]] = {}
        for bound, origin in self.imports.items():
            if (name := origin.rpartition(".")[2]) != bound:
                aliases.setdefault(name, []).append(bound)
        return aliases

    @property
    def star_imports(self) -> list[str]:
        return self._imported[1]

    def _absolute(self, origin: str) -> str:
        relative = origin.lstrip(".")
        level = len(origin) - len(relative)
        if not level:
            return self.package.without_namespace(origin)
        parts = self.name.split(".")
        kept = parts[: max(len(parts) - level + self.is_init, 0)]
        return ".".join([*kept, relative] if relative else kept)

    def qualify(self, name: str) -> str:
        """A dotted name with its import undone: `numpy.load` for `np.load`."""
        first, dot, rest = name.partition(".")
        if first in self.top.members:
            return f"{self.name}.{name}"
        return self.imports.get(first, first) + dot + rest

    @cached_property
    def dunder_all(self) -> frozenset[str] | None:
        if "__all__" not in self.text:
            return None
        spans = [found.span() for found in _DUNDER_ALL.finditer(self.masked)]
        return frozenset(name for span in spans for name in _QUOTED_NAME.findall(self.text, *span)) or None

    def forget_trees(self) -> None:
        for scope in self.scopes:
            scope.memo = {}


def _import_statements(masked: str) -> Iterator[tuple[str | None, str]]:
    """What follows `from` and `import`. A search that starts with a word is much quicker than one line by line."""
    for found in _IMPORT.finditer(masked):
        if before := _BEFORE_IMPORT.fullmatch(masked, masked.rfind("\n", 0, found.start()), found.start()):
            yield before[1], found[1]
