"""The classes that an annotation gives a value, or a part of one."""

import ast
from collections.abc import Iterator

from assertlint.program.model import Scope, limits
from assertlint.program.resolve.classes import enclosing_class, is_protocol
from assertlint.program.resolve.lookup import Names, lookup, lookup_in
from assertlint.program.resolve.names import home_of
from assertlint.program.resolve.referents import Foreign, Instance, Referent
from assertlint.summary.selectors import CALL, Selectors, within_item
from assertlint.summary.syntax import dotted, last_name, words

_TRANSPARENT = words("Optional Union Final ClassVar Awaitable InitVar Required NotRequired Mapped")
_VAGUE_LIBRARIES = words("typing typing_extensions collections abc types")
_CONCRETE = {"List": "list", "Dict": "dict", "Set": "set", "FrozenSet": "frozenset", "Tuple": "tuple"}
_MAPPINGS = words("dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict")


def annotated(scope: Scope, annotation: ast.expr, selectors: Selectors) -> Iterator[tuple[Referent | None, Selectors]]:
    """Each thing that the value may be, with what is left to select of it. None stands for anything."""
    pending: list[tuple[ast.expr | None, Selectors]] = [(annotation, selectors)]
    for node, left in pending:
        if isinstance(node, ast.Constant):
            pending += [(_unquoted(node.value), left)] if isinstance(node.value, str) else []
        elif isinstance(node, ast.BinOp):
            pending += (node.left, left), (node.right, left)
        elif isinstance(node, ast.Subscript):
            arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            if last_name(node.value) in ("type", "Type"):
                classes = [each for argument in arguments for each in _named(scope, argument)]
                yield from ((each.cls if isinstance(each, Instance) else None, left) for each in classes)
            else:
                pending += _arguments(node.value, arguments, left)
        else:
            yield from ((each, left) for each in _named(scope, node))


def _unquoted(text: str) -> ast.expr | None:
    """Its nodes stand in row 0."""
    try:
        node = ast.parse(" ".join(text.split()), mode="eval").body if len(text) < 2 * limits.NODES else None
    except (SyntaxError, ValueError):
        return None
    return node and ast.increment_lineno(node, -1)


def _arguments(
    generic: ast.expr, arguments: list[ast.expr], left: Selectors
) -> list[tuple[ast.expr | None, Selectors]]:
    name, inner = last_name(generic), within_item(left)
    if name in _TRANSPARENT or name == "Annotated":
        return [(argument, left) for argument in (arguments[:1] if name == "Annotated" else arguments)]
    if name == "Literal":
        return []
    if name == "Callable" and left[:1] == (CALL,):
        return [(arguments[-1], left[1:])]
    if inner is None or not arguments:
        return [(generic, left)]
    if name.lower() == "tuple" and isinstance(left[0], int) and getattr(arguments[-1], "value", None) is not ...:
        return [(argument, inner) for argument in arguments[left[0] : left[0] + 1]]
    return [
        (argument, inner) for argument in (arguments if name in _MAPPINGS or name.lower() == "tuple" else arguments[:1])
    ]


def _named(scope: Scope, node: ast.expr | None) -> list[Referent | None]:
    if node is None or not (name := dotted(node)):
        return [None]
    if last_name(node) == "Self" and (cls := scope if scope.kind == "class" else enclosing_class(scope)):
        return [Instance(cls)]
    # A quoted name has no place of its own, and a name may be defined further down.
    names = tuple(name.split("."))
    found = (lookup(scope, node) if node.lineno else ()) or _anywhere_in(scope, names)
    return [_instance(each) for each in found] or [None]


def _anywhere_in(scope: Scope, names: Names) -> tuple[Scope | Foreign, ...]:
    return lookup_in(home_of(scope, names[0]), names) or lookup_in(scope.module.top, names)


def _instance(cls: Scope | Foreign) -> Referent | None:
    if isinstance(cls, Scope):
        return Instance(cls) if cls.kind == "class" and not is_protocol(cls) else None
    if cls.last_name in _CONCRETE:
        return Foreign(_CONCRETE[cls.last_name] + CALL)
    return None if cls.library in _VAGUE_LIBRARIES or cls.name in ("object", "type") else Foreign(cls.name + CALL)
