"""The mentions through which a function may be run: calls, and the tables, fields and variables that hold it."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from assertlint.fix.expectations.reach import package_of
from assertlint.fix.grounds.clauses import Lineage
from assertlint.fix.grounds.libraries import outside_names
from assertlint.fix.grounds.watching import CALLED_AS_THE_CLASS, watchers_of
from assertlint.index.callers import Use, uses
from assertlint.index.index import cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import ancestry, resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import dotted, is_special, last_name, root_name, words

MOST_CALLERS = 3
_MOST_NAMESAKES = 2  # files that define a method, for its name alone to mean it
_STORING = words("append add insert extend setdefault update")
_BUILTIN_METHODS = frozenset({*dir(str), *dir(list), *dir(dict), *dir(set), "read", "write", "close"})


def ways_in(scope: Scope, new: Lineage, callers: int) -> Iterator[Mention]:
    if scope.kind == "module":
        yield from _imports_of(scope.module)
        return
    is_special_method = scope.owner and is_special(scope.name)
    if is_special_method and scope.name not in CALLED_AS_THE_CLASS and callers < MOST_CALLERS:
        return
    targets = [scope.owner if scope.owner and is_special_method else scope]
    for decorator, name in zip(scope.decorator_list, scope.decorators, strict=True):
        if name.endswith(".validator") and scope.owner:
            targets.append(scope.owner)
        elif isinstance(dispatcher := resolve(scope.parent or scope, _before_register(decorator)), Scope):
            targets.append(dispatcher)
        elif scope.parent and (taker := own_callee(scope.parent, decorator)):
            yield from _kept_by(taker)
    yield from _calls_of_cls(scope.owner) if scope.owner and scope.name in CONSTRUCTORS else ()
    watchers = watchers_of(scope.module, new)
    for target in targets:
        found = uses(target, watchers.files_for(target, callers), partial(watchers.may_follow, target.name, callers))
        yield from (use.mention for use in found if _is_likely(use, target) and _may_call(use.mention))


def _imports_of(module: Module) -> Iterator[Mention]:
    """Those that may stand under a handler, which is any that is indented."""
    for importer in map(module.index.module_at, module.index.files_with(module.stem, module)):
        for row in importer.rows_with(module.stem):
            if re.match(r"\s+(?:from|import) ", importer.lines[row]):
                yield from (Mention(site, (site.node, site.node)) for site in importer.sites_at(row)[-1:])


def _calls_of_cls(cls: Scope) -> Iterator[Mention]:
    for ancestor in ancestry(cls)[:3]:  # a distant base makes every class of the project
        if isinstance(ancestor, Scope) and "cls(" in ancestor.text:
            rows = [row for row in ancestor.module.rows_with("cls", ancestor) if "cls(" in ancestor.module.lines[row]]
            yield from (mention for mention in ancestor.module.mentions("cls", rows) if mention.call)


def _before_register(decorator: ast.expr) -> ast.expr | None:
    node = decorator.func if isinstance(decorator, ast.Call) else decorator
    return node.value if isinstance(node, ast.Attribute) and node.attr == "register" else None


def _is_likely(use: Use, target: Scope) -> bool:
    """A method of an unknown object may be ours if the function names our class, or hardly any other has it."""
    mention = use.mention
    if isinstance(mention.node, ast.Constant):
        return last_name(getattr(mention.parent, "func", None)) in ("getattr", "setattr", "methodcaller")
    if use.is_certain or not target.owner:
        return True
    if not (mention.call or target.is_property or _is_rare(target)):
        return False
    is_near = target.owner.name in mention.site.scope.text
    return is_near or (target.name not in _BUILTIN_METHODS and _is_rare(target))


@cached
def _is_rare(method: Scope) -> bool:
    texts = map(method.index.texts.of, method.index.files_with(method.name, method.module))
    return sum(f"def {method.name}(".encode() in text for text in texts) <= _MOST_NAMESAKES


def _may_call(mention: Mention) -> bool:
    """Not in an annotation, a test of a class, or the start of `Class.member`."""
    chain = mention.chain
    if isinstance(mention.parent, ast.Attribute | ast.Compare):
        return False
    for node, parent in pairwise(chain):
        if node is getattr(parent, "annotation", None) or node is getattr(parent, "returns", None):
            return False
        if isinstance(parent, ast.Call) and last_name(parent.func) in ("isinstance", "issubclass", "super", "cast"):
            return bool(mention.call)
    return True


def own_callee(scope: Scope, call: ast.AST) -> Scope | None:
    """The project's function or class that a call or a decorator runs."""
    while isinstance(call, ast.Call):
        call = call.func
    found = resolve(scope, call)
    if found is None and isinstance(call, ast.Attribute) and not outside_names(scope, call):  # as in `registry.add`
        found = _only_method(package_of(scope.module), call.attr)
    return found if isinstance(found, Scope) else None


@cached
def _only_method(near: Module, name: str) -> Scope | None:
    paths = [] if name in _BUILTIN_METHODS else near.index.files_with(name, near)
    modules = [near.index.module_at(path) for path in paths if f"def {name}(".encode() in near.index.texts.of(path)]
    rows = [(module, span.row) for module in modules[:2] for span in module.spans if span.name == name]
    return rows[0][0].scope_at(rows[0][1]) if len(rows) == 1 else None


def calls_taking(mention: Mention) -> Iterator[ast.Call]:
    """The calls that have a mention among their arguments."""
    for node, parent in pairwise(mention.chain):
        if isinstance(parent, ast.Call) and node is not parent.func:
            yield parent


def holders_of(mention: Mention) -> Iterator[Mention]:
    """The mentions of the variables, fields and tables that a statement puts a value in."""
    site = mention.site
    for target in _targets(site.node):
        while isinstance(target, ast.Subscript | ast.Call):
            target = target.value if isinstance(target, ast.Subscript) else getattr(target.func, "value", target.func)
        yield from _reads(site.scope, dotted(target))
    for call in calls_taking(mention):
        if taker := own_callee(site.scope, call):
            yield from _kept_by(taker)


def _targets(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=table, attr=name))) if name in _STORING:
            return [table]
        case ast.With(items=items):
            return [item.optional_vars for item in items if item.optional_vars]
    targets = getattr(node, "targets", None) or filter(None, [getattr(node, "target", None)])
    return [part for target in targets for part in getattr(target, "elts", [target])]


@cached
def _reads(scope: Scope, name: str) -> list[Mention]:
    """A local variable is sought in its function, a field in its file, and a module's variable everywhere."""
    module, word = scope.module, name.rpartition(".")[2]
    if scope.kind == "function" and name in scope.bindings and "." not in name:
        is_local = scope.bindings[name][0].how != "global"
        found = module.mentions(word, module.rows_with(word, scope if is_local else None))
    elif "." in name or scope.kind == "class":
        found = (mention for mention in module.mentions(word) if isinstance(mention.node, ast.Attribute))
    else:
        found = _imported_reads(word, module)
    return [mention for mention in found if isinstance(getattr(mention.node, "ctx", None), ast.Load)]


def _imported_reads(word: str, home: Module) -> Iterator[Mention]:
    for module in map(home.index.module_at, home.index.files_with(word, home)):
        bindings = module.top.bindings
        names = [name for name, bound in bindings.items() if bound[0].origin.endswith(f".{word}")]
        if module is home or (word not in bindings and ("*" in bindings or module.holds(home.stem))):
            names.append(word)
        for name in names:
            yield from module.mentions(name)


@cached
def _kept_by(taker: Scope) -> list[Mention]:
    """The reads of the tables and fields in which a registry or a constructor keeps what it is given."""
    pending = taker.definitions("__init__") if taker.kind == "class" else [taker]
    found: list[Mention] = []
    for scope in pending:
        pending += scope.children
        for site in scope.sites:
            value = getattr(site.node, "value", None)
            stored = value.args[-1:] if isinstance(site.node, ast.Expr) and isinstance(value, ast.Call) else [value]
            if any(dotted(node) in scope.parameters for node in stored):
                for target in _targets(site.node):
                    table = target.value if isinstance(target, ast.Subscript) else target
                    if root_name(table) not in scope.parameters:
                        found += (read for read in _reads(scope, dotted(table)) if read.site.scope is not scope)
    return found
