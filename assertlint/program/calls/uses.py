"""Every expression in a project that names a function: the one way to find callers."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.program.calls.callees import skipped_by
from assertlint.program.model import CONSTRUCTORS, Mention, Module, Scope, Truth, query
from assertlint.program.resolve import (
    Foreign,
    Instance,
    Parent,
    Referent,
    definer,
    foreign_bases,
    lineage,
    meaning,
    related,
    stores,
    subclasses,
)
from assertlint.summary.file import Passage
from assertlint.summary.search import Sieve, anywhere, maybe_a_value, maybe_member, maybe_used, with_computed_name
from assertlint.summary.syntax import last_name, walk, words

# Looking at every `x.get` would read the whole project, so these are sought only in modules that name the class.
COMMON_METHODS = frozenset(name for kind in (dict, list, set, str, bytes) for name in dir(kind)) | words(
    "read write close open load match search run start send parse name value shape size data type"
)
LOOKUPS = ("getattr", "hasattr", "setattr", "delattr")

_SIZE_OF_A_CONSTRUCTOR = 20  # rows


class Use(NamedTuple):
    mention: Mention
    certain: bool  # False for an attribute of an object of unknown class


class Reading(NamedTuple):
    """The uses in one passage, which may be none."""

    size: int  # in rows, as a measure of what it cost
    uses: list[Use]


def uses(function: Scope) -> Iterator[Reading]:
    """Nearest first. Stop early where you can.

    For a constructor, these are the uses of the classes that run it.
    """
    if function.owner and function.name in CONSTRUCTORS:
        yield from _constructions(function.owner, function.name)
    else:
        yield from uses_of_name(function)


def uses_where(target: Scope, sieve: Sieve) -> list[Use]:
    """The sure ones whose text passes a sieve. A method is sought only in the modules that name its class."""
    program = target.program
    paths = program.modules_holding((target.owner or target).name, target.module)
    is_local = target.parent is not None and target.parent.kind == "function"
    modules = [target.module] if is_local else map(program.module_at, paths)
    readings = (reading for module in modules for reading in _readings(target, module, target.name, sieve))
    return [use for reading in readings for use in reading.uses if use.certain]


def uses_of_name(target: Scope) -> Iterator[Reading]:
    program, home = target.program, target.parent
    if home and home.kind == "function":
        yield from _readings(target, target.module, target.name)
        return
    if target.owner:
        yield Reading(0, _in_class_body(target, target.owner))
    paths = program.modules_holding(target.name, target.module)
    if target.owner and target.name in COMMON_METHODS:
        knowing = {path for cls in lineage(target.owner) for path in program.modules_holding(cls.name, target.module)}
        paths = [
            path for path in paths if path in knowing and _names_any(program.module_at(path), lineage(target.owner))
        ]
    names = [target.name]
    for name in names:
        for path in paths if name == target.name else program.modules_holding(name, target.module):
            module = program.module_at(path)
            yield from _readings(target, module, name)
            names += [] if target.owner else [alias for alias in _renamings(module, name) if alias not in names]
    yield Reading(0, [use for lookup in lookups_of(target) for use in _by_computed_name(target, lookup)])


def _readings(target: Scope, module: Module, name: str, chosen: Sieve | None = None) -> Iterator[Reading]:
    within = target.parent if target.parent and target.parent.kind == "function" else None
    sieve = maybe_member if target.owner else maybe_a_value if target.kind == "class" else maybe_used
    for passage in _passages(module, name, chosen or sieve, within):
        yield Reading(passage.size, (_as_member if target.owner else _named)(target, module, name, passage.rows))


@query
def _passages(module: Module, name: str, sieve: Sieve, within: Scope | None) -> list[Passage]:
    return module.passages(name, sieve, within)


def _names_any(module: Module, classes: list[Scope]) -> bool:
    return any(module.has_word(cls.name) for cls in classes)


@query
def _as_member(target: Scope, module: Module, name: str, rows: tuple[int, ...]) -> list[Use]:
    assert target.owner
    found = []
    for mention in _mentions(module, name, rows):
        receiver = receiver_of(mention)
        truth = has_member(mention.scope, receiver, target.owner, target.name) if receiver else Truth.NO
        if truth is Truth.YES or (truth is Truth.UNKNOWN and _fits(mention, target)):
            found.append(Use(mention.up() if isinstance(mention.node, ast.Constant) else mention, truth is Truth.YES))
    return found


@query
def _mentions(module: Module, name: str, rows: tuple[int, ...]) -> list[Mention]:
    return list(module.mentions_in(name, rows))


@query
def _in_class_body(method: Scope, cls: Scope) -> list[Use]:
    rows = [row for passage in cls.module.passages(method.name, _maybe_bare, cls) for row in passage.rows]
    mentions = cls.module.mentions_in(
        method.name, [row for row in rows if not cls.module.summary.unit_at(row) or cls.module.summary.unit_at(cls.row)]
    )
    return [
        Use(each, True)
        for each in mentions
        if each.scope is cls and isinstance(each.node, ast.Name) and is_read(each.node)
    ]


def _maybe_bare(text: str, start: int, end: int) -> bool:
    return text[start - 1] != "." and maybe_used(text, start, end) and text[start - 1] != "@"


def is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


def receiver_of(mention: Mention) -> ast.expr | None:
    """The `x` of `x.name` or of `getattr(x, "name")`."""
    node, call = mention.node, mention.parent
    if isinstance(node, ast.Attribute):
        return node.value
    is_lookup = isinstance(call, ast.Call) and last_name(call.func) in LOOKUPS and call.args[1:2] == [node]
    return call.args[0] if isinstance(call, ast.Call) and is_lookup and isinstance(node, ast.Constant) else None


def _fits(mention: Mention, method: Scope) -> bool:
    """Whether an attribute of something unknown is used as the method can be."""
    if method.is_property or not (call := mention.call):
        return method.is_property or is_read(mention.node) or isinstance(mention.node, ast.Constant)
    is_wrapped = not set(method.decorators) <= {"classmethod", "staticmethod"}
    return is_wrapped or method.body.signature.accepts(call, skipped_by(mention.scope, mention.node, method))


def has_member(scope: Scope, receiver: ast.expr, owner: Scope, name: str) -> Truth:
    """Whether an attribute of `receiver` can be the one that class `owner` has."""
    meant = meaning(scope, receiver, ())
    answers = {_gets_member(each, owner, name) for each in meant.referents}
    if Truth.YES in answers:
        return Truth.YES
    return Truth.UNKNOWN if Truth.UNKNOWN in answers or not meant.complete else Truth.NO


def _gets_member(thing: Referent, owner: Scope, name: str) -> Truth:
    if isinstance(thing, Foreign):
        is_base = any(thing.name.endswith(f"{base.last_name}()") for base in foreign_bases(owner))
        return Truth.UNKNOWN if is_base else Truth.NO
    cls = thing.cls if isinstance(thing, Instance) else thing.below if isinstance(thing, Parent) else thing
    if cls.kind != "class":
        return Truth.NO
    home = definer(cls, name, above=isinstance(thing, Parent))
    if home is owner or (owner in lineage(cls) and not home):
        return Truth.YES
    if cls in lineage(owner):
        return Truth.NO if isinstance(thing, Parent) else Truth.YES  # an override, which only some instances have
    if not home and definer(cls, "__getattr__") and not stores(cls, name):
        return Truth.UNKNOWN  # a proxy
    # A mixin calls methods that only a subclass brings together with it.
    is_open = not home and not related(cls, owner)
    return (
        Truth.UNKNOWN
        if is_open and any(cls in lineage(heir) for heir in (*subclasses(owner), *_heirs_with(cls, owner)))
        else Truth.NO
    )


def _heirs_with(cls: Scope, owner: Scope) -> list[Scope]:
    return [heir for heir in subclasses(cls) if owner in lineage(heir)]


@query
def _named(target: Scope, module: Module, name: str, rows: tuple[int, ...]) -> list[Use]:
    found = []
    for mention in _mentions(module, name, rows):
        node = mention.parent if isinstance(mention.node, ast.Constant) and receiver_of(mention) else mention.node
        if isinstance(node, ast.Call) or (isinstance(node, ast.Name | ast.Attribute) and is_read(node)):
            meant = meaning(mention.scope, node, ())
            # A module that is imported by its name, or looked up, could be any.
            is_hidden = isinstance(node, ast.Attribute) and not meant.complete and loads_modules(module)
            if target in meant.referents or is_hidden:
                found.append(Use(mention if node is mention.node else mention.up(), target in meant.referents))
    return found


def loads_modules(module: Module) -> bool:
    return any(map(module.has_word, ("import_module", "__import__", "module_from_spec")))


@query
def _renamings(module: Module, name: str) -> list[str]:
    renamed = module.mentions(name, lambda text, _, end: text.startswith(" as ", end))
    return [
        each.node.asname
        for each in renamed
        if isinstance(each.node, ast.alias) and each.node.asname not in (None, name) and each.node.asname
    ]


def lookups_of(function: Scope) -> tuple[str, ...]:
    """The built-ins that get hold of it by its name, or run it if it is a property."""
    if not function.is_property:
        return LOOKUPS[:1]
    return LOOKUPS[2:] if function.is_setter else LOOKUPS[:2]


@query
def _by_computed_name(target: Scope, lookup: str) -> list[Use]:
    """As in `getattr(self, "visit_" + kind)` and `globals()[name]`, in the modules that know where it is."""
    program, owner, found = target.program, target.owner, []
    homes = [cls.module for cls in lineage(owner)] if owner else [target.module]
    known_as = owner.name if owner else target.module.stem
    naming = set(program.modules_holding(known_as, target.module)) & set(program.modules_holding(lookup, target.module))
    for module in dict.fromkeys([*homes, *map(program.module_at, sorted(naming))]):
        for mention, receiver, opening in (
            computed_lookups(module, lookup) if module in homes or module.has_word(known_as) else ()
        ):
            if not target.name.startswith(opening):
                continue
            if receiver is None:
                is_meant = module is target.module and target.parent is module.top
            elif owner:
                is_meant = has_member(mention.scope, receiver, owner, target.name) is Truth.YES
            else:
                is_meant = target.parent in meaning(mention.scope, receiver, ()).referents
            found += [Use(mention, bool(opening))] * is_meant
    return found


@query
def computed_lookups(module: Module, lookup: str) -> list[tuple[Mention, ast.expr | None, str]]:
    """Each with its object, and the text that the name is known to start with."""
    found: list[tuple[Mention, ast.expr | None, str]] = []
    for mention in module.mentions(lookup, with_computed_name):
        if (call := mention.call) and len(call.args) > 1:
            found.append((mention.up(), call.args[0], _opening(mention.scope, call.args[1])))
    in_globals = module.mentions("globals", lambda text, _, end: text.startswith(("()[", "().get"), end))
    return found + [(each.up(), None, "") for each in in_globals if isinstance(each.parent, ast.Call)]


def _opening(scope: Scope, name: ast.expr) -> str:
    values = [each.value for each in scope.bindings(name.id)] if isinstance(name, ast.Name) else [name]
    value = values[0] if len(values) == 1 else None
    while isinstance(value, ast.BinOp | ast.JoinedStr | ast.Call | ast.Attribute):
        value = next((child for child in walk(value)[1:2] if isinstance(child, ast.expr)), None)
    text = value.value if isinstance(value, ast.Constant) else ""
    return text.partition("%")[0].partition("{")[0] if isinstance(text, str) else ""


def _constructions(first: Scope, constructor: str) -> Iterator[Reading]:
    family = [first]
    for cls in family:
        yield from uses_of_name(cls)
        yield Reading(1, _own_class(cls))
        for subclass in subclasses(cls):
            home = definer(subclass, constructor)
            if home and home is not first:
                yield Reading(_SIZE_OF_A_CONSTRUCTOR, _calls_of_inherited(home, constructor))
            elif subclass not in family:
                family.append(subclass)


@query
def _own_class(cls: Scope) -> list[Use]:
    """`cls`, `type(self)` and `self.__class__`, in the class and in those it inherits from."""
    found = []
    for ancestor in lineage(cls):
        for word in ("cls", "type", "__class__"):
            for mention in ancestor.module.mentions(word, _maybe_called, ancestor):
                named = mention.up() if word == "type" else mention
                if isinstance(named.node, ast.expr) and ancestor in meaning(named.scope, named.node, ()).referents:
                    found.append(Use(named, True))
    return found


def _maybe_called(text: str, start: int, end: int) -> bool:
    return text.startswith("(self)" if text.startswith("type", start) else "(", end)


@query
def _calls_of_inherited(cls: Scope, constructor: str) -> list[Use]:
    mentions = cls.module.mentions(constructor, anywhere, cls)
    return [Use(each, True) for each in mentions if isinstance(each.node, ast.Attribute)]
