"""The functions of a package that may tell two classes of error apart, found by their text alone.

It only chooses what the search for handlers has to parse.
"""

import re
from bisect import bisect_right

from assertlint.fix.expectations.reach import package_of
from assertlint.fix.grounds.clauses import ASSERTION, Lineage, catching_for_others
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.outline import Span
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.sources.project import Package

CALLED_AS_THE_CLASS = (*CONSTRUCTORS, "__call__")
_STORE = re.compile(r"(\w+)(?:\[[^\]]*\] = |\.(?:append|add|setdefault)\()")
_RENAMED = re.compile(r"(?:import|,|\n) +(\w+) as ")
_MOST_HOLDERS = 25  # files; a commoner name leads everywhere
_WORD = re.compile(r"\w+")


class Watchers:
    def __init__(self, package: Package) -> None:
        self._package = package  # the text of others is not searched, so any of their functions may be one
        self.spans: dict[str, set[int]] = {}  # by path, the rows of their `def`s
        self._words: set[str] = set()  # all that they hold
        self._is_two_away: dict[str, bool] = {}
        self._tables: dict[str, list[str]] = {}  # by the name of a decorator

    def add(self, module: Module, row: int) -> Span | None:
        """Returns the function that a row belongs to or decorates, if that is new."""
        if module.path not in self.spans:  # its functions may call a name by another
            self._words.update(_RENAMED.findall(module.masked))
        span, rows = module.span_at(row), self.spans.setdefault(module.path, set())
        if not span and module.lines[row].lstrip().startswith("@"):
            span = next(iter(module.spans[bisect_right(module.spans, row, key=lambda span: span.row) :]), None)
        if not span:
            self._words.update(_WORD.findall(module.text_between(max(row - 5, 1), row)))
        elif span.row not in rows:
            rows.add(span.row)
            self._words.update(_WORD.findall(module.masked, span.start, span.end))
            return span
        return None

    def files_for(self, target: Scope, callers: int) -> list[str]:
        """Those in which a use of a function may have one of them within so many callers."""
        is_local = target.parent and target.parent.kind == "function"
        paths = [target.module.path] if is_local else target.index.files_with(target.name, target.module)
        if callers > 1 and (self.spans or target.index.importers(self._package.root)):
            return paths
        return [path for path in paths if path in self.spans or not path.startswith(self._package.root)]

    def may_follow(self, name: str, callers: int, module: Module, row: int) -> bool:
        """Whether one of them may be within so many callers of a row that has a name, counting its own function."""
        span, line = module.span_at(row), module.lines[row]
        if not span:
            return not line.startswith(("from ", "import "))
        if span.row in self.spans.get(module.path, ()) or module.package is not self._package:
            return True
        if callers == 1:
            return False
        names = [_called_as(module, span), *self._registries(module, span)]
        is_stored = f"{name}(" not in line and not self._words.isdisjoint(_WORD.findall(line.partition("=")[0]))
        is_near = is_stored or not self._words.isdisjoint(names)
        holders = module.index.files_with(names[0], module) if module.index.importers(self._package.root) else []
        is_near = is_near or not all(path.startswith(self._package.root) for path in holders)
        return is_near or (callers > 2 and any(self._two_away(caller, module) for caller in names))

    def _registries(self, module: Module, span: Span) -> list[str]:
        """The dispatcher or the tables that a function's decorator may put it in."""
        found = re.match(r"\s*@(?:(\w+)\.)*(\w+)", module.lines[span.row - 1])
        if not found or found[2] in ("property", "staticmethod", "classmethod"):
            return []
        if found[2] not in self._tables:
            holders = map(module.index.module_at, module.index.files_with(found[2], module))
            defining = (holder for holder in holders if f"def {found[2]}(" in holder.text)
            texts = (
                holder.text[own.start : own.end] for holder in defining for own in holder.spans if own.name == found[2]
            )
            self._tables[found[2]] = [table for text in texts for table in _STORE.findall(text)]
        return [*self._tables[found[2]], *([found[1]] if found[1] and found[2] == "register" else [])]

    def _two_away(self, name: str, near: Module) -> bool:
        if name not in self._is_two_away:
            paths = near.index.files_with(name, near)
            holders = map(near.index.module_at, paths if len(paths) <= _MOST_HOLDERS else ())
            rows = ((module, row) for module in holders for row in module.rows_with(name))
            uses = ((module, row) for module, row in rows if not _is_no_use(module.lines[row].strip(), name))
            self._is_two_away[name] = any(self.may_follow(name, 2, module, row) for module, row in uses)
        return self._is_two_away[name]


def _is_no_use(line: str, name: str) -> bool:
    """Whether a line only defines, imports or exports a name."""
    is_listed = line.strip(",'\"") == name
    return is_listed or line.startswith(("from ", "import ", "__all__", f"def {name}(", f"class {name}"))


def _called_as(module: Module, span: Span) -> str:
    """A function's name, or for a constructor that of its class."""
    start = module.masked.rfind("class ", 0, span.start) if span.name in CALLED_AS_THE_CLASS else -1
    found = _WORD.match(module.masked, start + len("class ")) if start >= 0 else None
    return found[0] if found else span.name


def watchers_of(module: Module, new: Lineage) -> Watchers:
    return _watchers(package_of(module), new)


@cached
def _watchers(first: Module, new: Lineage) -> Watchers:
    found, index = Watchers(first.package), first.index
    shared: set[str] = set()  # the names of aliases, decorators and the like, through which other functions catch
    for word in new ^ ASSERTION:
        pattern = re.compile(rf"{word}(?<!raise {word})(?![\w(]|: \w|`)")
        for module in map(index.module_at, index.files_with(word, first)):
            for row in module.rows_with(word) if pattern.search(module.text) else ():
                if pattern.search(line := module.lines[row]):
                    span = found.add(module, row)
                    shared.update(_helper_names(module, span, new) if span else re.findall(r"^ *(\w+) = ", line))
    for word in shared:
        for module in map(index.module_at, index.files_with(word, first)):
            for row in module.rows_with(word):
                found.add(module, row)
    if "AssertionError" not in new:
        for module in map(index.module_at, index.files_with("pydantic", first)):
            for span in module.spans:
                found.add(module, span.row)
    return found


def _helper_names(module: Module, span: Span, new: Lineage) -> list[str]:
    """Its name, if a function catches for other code that it is given."""
    header, _, body = module.masked[span.start : span.end].partition("):")
    is_manager = span.name in ("__exit__", "__aexit__")
    calls_a_parameter = any(f" {name}(" in body for name in _WORD.findall(header)[2:])
    if not (is_manager or (not span.indent and ("yield" in body or "def " in body or calls_a_parameter))):
        return []
    function = module.scope_at(span.row)
    return [(function.owner or function).name] if catching_for_others(function, new) else []
