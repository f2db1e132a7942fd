"""Exception classes, known by their last names."""

import builtins
import re
from collections.abc import Iterable

from assertlint.facts.hierarchy import foreign_bases, lineage
from assertlint.facts.package import Package
from assertlint.program.module import Module

BLANKET = frozenset({"Exception", "BaseException"})
ASSERTION = BLANKET | {"AssertionError"}

_NAME = re.compile(r"[^\W\d][\w.]*")
_VALUE = re.compile(r"[ \t]*(?::[^=\n]*)?\+?=(?!=)((?:[^\n()]|\([^()]*\))*)")
_MOST_ALIASES = 20
_BUILTIN_BASES = {
    name: frozenset(base.__name__ for base in value.__mro__[:-1])
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}


def with_bases(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_BUILTIN_BASES.get(name, [name]) for name in names))


def class_names(module: Module, written: str) -> frozenset[str]:
    """A class and its ancestors. `written` is a dotted name as `module` would write it, or an absolute one."""
    cls = module.package.lookup_in(module, written.split(".")) or module.package.lookup(written)
    names = [*(found.name for found in lineage(cls)), *foreign_bases(cls)] if cls else [module.qualify(written)]
    return with_bases(name.rpartition(".")[2] for name in names)


def named_classes(module: Module, expression: str) -> frozenset[str]:
    """The classes that the masked text of an `except` clause may mean, through tuples and aliases."""
    memo, key = module.package.memo, (named_classes, module.path, expression)
    if key not in memo:
        names = set()
        pending = [(module, written) for written in _NAME.findall(expression)]
        for home, written in pending:
            name = home.qualify(written).rpartition(".")[2]
            names.add(_own_name(name))
            if name not in _BUILTIN_BASES and len(pending) < _MOST_ALIASES:
                pending += [alias for alias in _assigned(home, written, name) if alias not in pending]
        memo[key] = frozenset(names)
    result: frozenset[str] = memo[key]
    return result


def _own_name(name: str) -> str:
    """`OSError` for `IOError`."""
    return str(getattr(builtins, name).__name__) if name in _BUILTIN_BASES else name


def _assigned(module: Module, written: str, name: str) -> list[tuple[Module, str]]:
    """The names on the right of each `name = ...`, here or in the module that it is imported from."""
    home = _home(module.package, module.qualify(written), name) or module
    if name in home.top.members:
        return []
    values = (_VALUE.match(home.masked, offset + len(name)) for offset in home.mentions(name))
    return [(home, alias) for value in values if value for alias in _NAME.findall(value[1])]


def _home(package: Package, qualified: str, name: str) -> Module | None:
    home = package.module(qualified.rpartition(".")[0])
    # One more step covers a re-export from an `__init__.py`.
    return (home and package.module(home.imports.get(name, "").rpartition(".")[0])) or home
