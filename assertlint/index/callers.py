"""Where a function is used, by its name. Imports and `self` tell namesakes apart."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import ancestry, is_foreign, resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import dotted, last_name

RowFilter = Callable[[Module, int], bool]


class Use(NamedTuple):
    mention: Mention
    is_certain: bool  # False for a string, and for a method of an object whose class is unknown


def named_by(function: Scope) -> Scope:
    """What callers write: the class for a constructor, and otherwise the function."""
    return function.owner if function.owner and function.name in CONSTRUCTORS else function


def uses(function: Scope, paths: Iterable[str] | None = None, wanted: RowFilter | None = None) -> Iterator[Use]:
    """Calls and other mentions, but no imports, nearest first. Each is parsed only when it is asked for.

    `paths` are the files to look in, such as `tests_with(name)`, in place of the package and its importers.
    `wanted` saves parsing the rows that the text alone rules out.
    """
    target, index = named_by(function), function.index
    is_local = target.parent is not None and target.parent.kind == "function"
    if paths is None:
        paths = [target.module.path] if is_local else index.files_with(target.name, target.module)
    for module in map(index.module_at, paths):
        within = target.parent if is_local and module is target.module else None
        for name in _names_for(target.name, module):
            rows = [row for row in module.rows_with(name, within) if not _defines(module.lines[row], name)]
            for mention in module.mentions(name, [row for row in rows if not wanted or wanted(module, row)]):
                if (is_certain := refers_to(mention, target)) is not False:
                    yield Use(mention, bool(is_certain))


def refers_to(mention: Mention, target: Scope) -> bool | None:
    """Whether a mention of its name means a function or class. None is for maybe."""
    node, scope = mention.node, mention.site.scope
    if isinstance(node, ast.Constant):
        return None if target.owner or isinstance(mention.parent, ast.Call) else False
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) and _is_same(resolve(scope, node), target)
    if not isinstance(node, ast.Attribute) or is_foreign(scope, node):
        return False
    if not target.owner:
        return _is_same(resolve(scope, node), target)
    receiver = _receiver_of(node, scope)
    if receiver is None:
        return None
    return isinstance(receiver, Scope) and (receiver in ancestry(target.owner) or target.owner in ancestry(receiver))


def _is_same(found: Scope | Module | None, target: Scope) -> bool:
    """A name may be defined twice, as in the branches of an `if`."""
    return isinstance(found, Scope) and (found.parent, found.name) == (target.parent, target.name)


def _receiver_of(node: ast.Attribute, scope: Scope) -> Scope | Module | None:
    """The class or module before the dot, if the code spells it out."""
    value, method = node.value, scope.method
    called = value.func if isinstance(value, ast.Call) else None
    if method and (dotted(value) == method.receiver or last_name(called) == "super"):
        return method.owner
    found = resolve(scope, called or value)
    return None if isinstance(found, Scope) and found.kind == "function" else found


def _names_for(name: str, module: Module) -> list[str]:
    """With those from `import ... as`."""
    if not any(f"{name} as " in module.lines[row] for row in module.rows_with(name)):
        return [name]
    aliases = (mention.node for mention in module.mentions(name) if isinstance(mention.node, ast.alias))
    return list(dict.fromkeys([name, *(alias.asname for alias in aliases if alias.asname)]))


def _defines(line: str, name: str) -> bool:
    return line.lstrip().startswith((f"def {name}(", f"async def {name}(")) and line.count(name) == 1
