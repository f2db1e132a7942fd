"""How a project's classes inherit from each other."""

import ast
import re

from assertlint.program.model import Scope, query
from assertlint.program.resolve.lookup import lookup
from assertlint.program.resolve.referents import Foreign
from assertlint.summary.search import line_before, maybe_used
from assertlint.summary.syntax import dotted, last_name, words

_EARLIER_BASES = re.compile(r"(?:[\w.\[\]]+, *)*[\w.]*")  # on a line of a long list of bases
_EMPTY_BASES = words("object ABC Generic Protocol")
_RECORD_DECORATORS = words("dataclass define frozen mutable s attrs")
_RECORD_BASES = words("NamedTuple TypedDict BaseModel BaseSettings Struct SQLModel")


@query
def bases(cls: Scope) -> list[Scope | Foreign]:
    """A base that cannot be resolved is foreign, under the name that it is written with."""
    found: list[Scope | Foreign] = []
    pending: list[ast.expr] = list(getattr(cls.node, "bases", ()))
    for base in pending:
        named = base.value if isinstance(base, ast.Subscript) else base.func if isinstance(base, ast.Call) else base
        if isinstance(base, ast.Call) and last_name(named) == "with_metaclass":
            pending += base.args[1:]
            continue
        meant = [each for each in lookup(cls.parent or cls, named) if isinstance(each, Foreign) or each.kind == "class"]
        found += [each for each in meant if each is not cls] or [Foreign(f"?.{dotted(named)}")]
    return found


@query
def lineage(cls: Scope) -> list[Scope]:
    """The class, then its ancestors in the project, each before its own bases."""
    order, pending, seen = [], [(cls, False)], set()
    while pending:
        current, is_done = pending.pop()
        if is_done:
            order.append(current)
        elif current not in seen:
            seen.add(current)
            pending += [(current, True), *((base, False) for base in bases(current) if isinstance(base, Scope))]
    return order[::-1]


@query
def foreign_bases(cls: Scope) -> list[Foreign]:
    found = (base for ancestor in lineage(cls) for base in bases(ancestor) if isinstance(base, Foreign))
    return [base for base in found if base.last_name not in _EMPTY_BASES]


def is_protocol(cls: Scope) -> bool:
    """Whether any class at all can stand for it."""
    return any(isinstance(base, Foreign) and base.last_name == "Protocol" for base in bases(cls))


@query
def is_record(cls: Scope) -> bool:
    """Whether its annotated attributes are the parameters of its constructor."""
    is_decorated = any(name.rpartition(".")[2] in _RECORD_DECORATORS for name in cls.decorators)
    return is_decorated or any(base.last_name in _RECORD_BASES for base in foreign_bases(cls))


def definer(cls: Scope, name: str, *, above: bool = False) -> Scope | None:
    """The class whose body gives `cls` an attribute, or with `above` gives it to `super()`."""
    return next((ancestor for ancestor in lineage(cls)[above:] if ancestor.bindings(name)), None)


def method(cls: Scope, name: str) -> Scope | None:
    """Of several with one name, such as overloads, the last."""
    home = definer(cls, name)
    return next(reversed(home.definitions(name)), None) if home else None


@query
def subclasses(cls: Scope) -> list[Scope]:
    """Its direct subclasses."""
    found: dict[Scope, None] = {}
    program = cls.program
    for path in program.modules_inheriting(cls.name, cls.module):
        module, names = program.module_at(path), [cls.name]
        for name in names:
            for scope, step, _ in module.steps_with(name, _maybe_a_base):
                if isinstance(step.node, ast.ClassDef) and cls in bases(scope.child(step)):
                    found[scope.child(step)] = None
                names += [alias for alias in _aliases(step.node, name) if alias not in names]
    return list(found)


def _maybe_a_base(text: str, start: int, end: int) -> bool:
    line = line_before(text, start).strip()
    is_listed = bool(_EARLIER_BASES.fullmatch(line)) and text.startswith((",", ")", "[", "\n", "  #"), end)
    is_renamed = text.startswith(" as ", end) or (line.endswith("=") and text[end : end + 1] == "\n")
    return maybe_used(text, start, end) and (
        line.startswith("class ") or (is_listed and line != "return") or is_renamed
    )


def _aliases(statement: ast.AST, name: str) -> list[str]:
    if isinstance(statement, ast.ImportFrom):
        return [alias.asname for alias in statement.names if alias.name == name and alias.asname]
    if isinstance(statement, ast.Assign) and last_name(statement.value) == name:
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    return []


def related(one: Scope, other: Scope) -> bool:
    return one in lineage(other) or other in lineage(one)


def enclosing_method(scope: Scope) -> Scope | None:
    return next((outer for outer in scope.outwards() if outer.owner), None)


def enclosing_class(scope: Scope) -> Scope | None:
    """The class that `self` means in a method, or in a function nested in one."""
    return next((outer.owner for outer in scope.outwards() if outer.owner), None)
