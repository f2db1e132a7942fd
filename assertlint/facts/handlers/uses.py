"""Every place in a package that may run a function, found in its text.

`facts.references` leaves out what is doubtful, as evidence should. Here a missed use would let a fix change
behaviour, so doubtful uses are kept and graded.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from assertlint.facts.handlers.operators import has_operator, operator_offsets
from assertlint.facts.hierarchy import enclosing_class, lineage, member, related, subclasses
from assertlint.facts.references import CONSTRUCTORS
from assertlint.findings import Place
from assertlint.program.module import Module
from assertlint.program.scope import Scope

SURE, LIKELY, POSSIBLE = 0, 1, 2

_NEARBY = 8  # modules
_LOOK_BACK = 200  # characters
_REVERSED_RECEIVER = re.compile(r"\s*\.\s*(\)[\w ,]{0,60}\(repus|[\w.]*)")
_REVERSED_NAME = re.compile(r"[\w.]*")
_ASSIGNED = re.compile(r"\s*(\w+)\s*(?::[^=\n]*|\[[^=\n]*)?=(?!=)")
_STORED = re.compile(r"\s*(?:[-+*/|&%]|//)?=(?!=)")
_OWN_CLASS = re.compile(r"\b(?:cls|type\(self\)|__class__)\(")
_NOT_CALLERS = frozenset({"isinstance", "issubclass", "super", "cast", "hasattr", "getattr", "wraps", "import"})
COMMON_METHODS = frozenset(name for kind in (dict, list, set, str, bytes) for name in dir(kind)) | {
    *("read", "write", "close", "open", "load", "match", "search", "run", "start", "send", "parse", "name", "value")
}


class Use(NamedTuple):
    scope: Scope
    offset: int
    doubt: int  # SURE, LIKELY or POSSIBLE
    called: bool  # and not just handed on


class Search(NamedTuple):
    """One name to look for. Each module that holds it costs a read, so whoever asks chooses among `paths`."""

    name: str
    paths: list[str]  # nearest first
    find: Callable[[Module], Iterable[Use]]

    def uses_in(self, module: Module) -> list[Use]:
        found = list(self.find(module))
        return found + [alias for use in found for alias in _through_variable(use)]


def searches(function: Scope) -> Iterator[Search]:
    """Together they find every use."""
    owner, name = function.owner, function.name
    if function.parent and function.parent.kind == "function":
        yield _inside(function.parent, name)
    elif owner and name in CONSTRUCTORS:
        yield from _constructions(owner, name)
    elif owner and name.startswith("__") and name.endswith("__"):
        yield Search(name, _paths(owner, owner.name), partial(_in_module, target=function))
    else:
        yield Search(name, _paths(function, name), partial(_in_module, target=function))
    if owner and has_operator(name):
        yield Search(owner.name, _paths(owner, owner.name), partial(_operators, cls=owner, method=name))


def nearby_uses(function: Scope) -> Iterator[Use]:
    for search in islice(searches(function), _NEARBY):
        for path in search.paths[:_NEARBY]:
            yield from search.uses_in(function.module.package.module_at(path))


def resolve(scope: Scope, written: str) -> Scope | None:
    """The package's function or class that a dotted name means in a scope."""
    receiver, _, name = written.rpartition(".")
    if receiver in ("self", "cls") and (cls := enclosing_class(scope)):
        return member(cls, name)
    local = (outer.members[written] for outer in scope.outwards() if outer.parent and written in outer.members)
    found = next((found for found in local if not found.owner or found.owner is scope.owner), None)
    return found or (scope.module.package.lookup_in(scope.module, written.split(".")) if written else None)


def place_of(use: Use) -> Place:
    module = use.scope.module
    return Place(module.path, module.row_at(use.offset), use.offset - module.text.rfind("\n", 0, use.offset))


def _paths(target: Scope, name: str) -> list[str]:
    own, folder = target.module.path, os.path.dirname(target.module.path)
    others = (path for path in target.module.package.paths_mentioning(name) if path != own)
    return [own, *sorted(others, key=lambda path: not path.startswith(folder))]


def _inside(scope: Scope, name: str) -> Search:
    return Search(name, [scope.module.path], partial(_named, name=name, within=scope))


def _in_module(module: Module, target: Scope) -> Iterator[Use]:
    for name in (target.name, *([] if target.owner else module.aliases.get(target.name, []))):
        for use in _named(module, name, module.top):
            receiver = _receiver(module, use.offset)
            if target.owner:
                called = _runs(target, module, use.offset + len(name))
                doubt = None if called is None else _method_doubt(use.scope, receiver, target, target.owner, called)
                if doubt is not None:
                    yield use._replace(doubt=doubt, called=bool(called))
            elif use.called or target.kind == "function" or _may_be_called_later(use):
                written = [name] if receiver is None else [*receiver.split("."), name]
                found = module.package.lookup_in(module, written)
                # By name, since a function may be defined twice, under `if` and `else`.
                if found and (found.module, found.qualname) == (target.module, target.qualname):
                    yield use if use.called or target.kind == "function" else use._replace(doubt=LIKELY)


def _named(module: Module, name: str, within: Scope) -> Iterator[Use]:
    for offset in module.mentions(name, within.header - 1, within.end):
        scope = module.scope_at(offset)
        if scope.header != offset + len(name):
            yield Use(scope, offset, SURE, module.masked.startswith("(", offset + len(name)))


def _receiver(module: Module, offset: int) -> str | None:
    found = _REVERSED_RECEIVER.match(module.masked[max(offset - _LOOK_BACK, 0) : offset][::-1])
    written = found and found[1][::-1]
    return "super" if written and written.startswith("super(") else written


def _runs(method: Scope, module: Module, end: int) -> bool | None:
    """Whether a mention that ends at an offset runs the method. False hands it on, and None is something else."""
    stored = bool(_STORED.match(module.masked, end))
    if any(decorator.endswith(".setter") for decorator in method.decorators):
        return stored or None
    if module.masked.startswith((" = ", "="), end) and stored:
        return None
    return module.masked.startswith("(", end) or any("property" in decorator for decorator in method.decorators)


def _method_doubt(scope: Scope, receiver: str | None, method: Scope, owner: Scope, called: bool) -> int | None:
    module, cls = scope.module, enclosing_class(scope)
    if receiver is None:
        return SURE if scope is owner else None
    if cls and receiver in ("self", "cls", "super"):
        return _own_method_doubt(cls, method, owner, through_super=receiver == "super")
    if named := receiver and module.package.lookup_in(module, receiver.split(".")):
        found = member(named, method.name) if named.kind == "class" else None
        return SURE if found and found.parent is owner else None
    imported = module.imports.get(receiver.partition(".")[0])
    if imported and imported.partition(".")[0] != module.package.name:
        return None
    if called and method.name not in COMMON_METHODS:
        return LIKELY if _knows(module, owner) or module.package.count_definitions(method.name) == 1 else POSSIBLE
    return POSSIBLE if _knows(module, owner) and _suggests(scope, receiver, owner) else None


def _own_method_doubt(cls: Scope, method: Scope, owner: Scope, *, through_super: bool) -> int | None:
    ancestors = lineage(cls)[1:] if through_super else lineage(cls)
    definer = next((ancestor for ancestor in ancestors if method.name in ancestor.members), None)
    if definer is owner or (not through_super and cls in lineage(owner)):
        return SURE
    # A mixin calls methods that only a subclass brings together with it.
    return LIKELY if definer is None and any(related(child, owner) for child in subclasses(cls)) else None


def _knows(module: Module, cls: Scope) -> bool:
    """Whether a module names a class or one of its ancestors."""
    return module is cls.module or any(ancestor.name in module.imports for ancestor in lineage(cls))


def _suggests(scope: Scope, receiver: str, cls: Scope) -> bool:
    """Whether an object with a method of a common name may be of this class, and not a list or a dict."""
    name = receiver.rpartition(".")[2].strip("_").replace("_", "").lower()
    header = scope.module.masked[scope.header : scope.module.masked.find(":\n", scope.header, scope.end)]
    around = scope.owner if scope.owner and scope.owner is not cls else scope
    return (
        (len(name) > 2 and name in cls.name.lower())
        or (scope.module is cls.module and receiver not in ("", "kwargs") and receiver in re.findall(r"\w+", header))
        or any(scope.module.mentions(cls.name, around.header, around.end))
    )


def passed_to(use: Use) -> tuple[str, str]:
    """The dotted name of the call whose arguments hold a use, and those arguments up to the use."""
    before, depth = use.scope.module.masked[max(use.offset - 5 * _LOOK_BACK, use.scope.start) : use.offset], 0
    for found in re.finditer(r"[()]", backwards := before[::-1]):
        depth += 1 if found[0] == ")" else -1
        if depth < 0:
            name = _REVERSED_NAME.match(backwards, found.end())
            return name[0][::-1] if name else "", backwards[: found.start()][::-1]
    return "", ""


def _may_be_called_later(use: Use) -> bool:
    """Whether a class that is named, and not called, is handed to something that may call it."""
    masked = use.scope.module.masked
    before = masked[max(use.offset - 40, 0) : use.offset].rstrip()
    callee = passed_to(use)[0] if before.endswith(("(", ",", "=")) else ""
    is_argument = bool(callee) and callee not in _NOT_CALLERS and use.offset > use.scope.header + len(use.scope.name)
    return is_argument and use.scope.kind == "function"


def _through_variable(use: Use) -> Iterator[Use]:
    """The uses of an alias or a dispatch table that holds the function."""
    scope, module = use.scope, use.scope.module
    if use.called or scope.kind == "function":
        return
    width = 0 if scope.kind == "module" else scope.place.column + 3
    starts = re.finditer(rf"\n {{0,{width}}}[^\s)\]}}]", module.masked[max(use.offset - 20_000, 0) : use.offset + 1])
    last = max((found.start() for found in starts), default=None)
    assigned = last is not None and _ASSIGNED.match(module.masked, max(use.offset - 20_000, 0) + last)
    if not assigned or assigned[1] == "__all__":
        return
    if scope.kind == "class" and assigned[1].startswith("__"):
        yield from _operators(module, scope, assigned[1])
        return
    for path in _paths(scope, assigned[1])[:_NEARBY]:
        other = module.package.module_at(path)
        if other is module or assigned[1] in other.imports:
            named = _named(other, assigned[1], other.top)
            yield from (Use(found.scope, found.offset, LIKELY, True) for found in named if found.scope is not scope)


def _constructions(cls: Scope, constructor: str) -> Iterator[Search]:
    family = [cls]
    for current in family:
        yield Search(current.name, _paths(current, current.name), partial(_constructed, cls=current))
        for subclass in subclasses(current):
            if constructor in subclass.members:
                yield _inside(subclass.members[constructor], constructor)
            elif subclass not in family:
                family.append(subclass)


def _constructed(module: Module, cls: Scope) -> Iterator[Use]:
    yield from _in_module(module, cls)
    for found in _OWN_CLASS.finditer(module.masked, cls.header, cls.end) if module is cls.module else ():
        yield Use(module.scope_at(found.start()), found.start(), SURE, True)


def _operators(module: Module, cls: Scope, method: str) -> Iterator[Use]:
    for offset, is_typed in operator_offsets(module, cls, method) if has_operator(method) else ():
        yield Use(module.scope_at(offset), offset, LIKELY if is_typed else POSSIBLE, True)
