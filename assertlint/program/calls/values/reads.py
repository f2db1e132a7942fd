"""The expressions that read a variable or a field. None says that there are too many modules to look through."""

import ast
import builtins

from assertlint.program.calls.uses import Use, computed_lookups, has_member, is_read, loads_modules, receiver_of
from assertlint.program.model import Mention, Module, Scope, Truth, limits, query
from assertlint.program.resolve import home_of, meaning, star_imports, starred_home
from assertlint.summary.search import anywhere, maybe_member


@query
def variable_reads(home: Scope, name: str) -> list[Use] | None:
    mentions = home.module.mentions(name, anywhere, home)
    own = [Use(each, True) for each in mentions if _is_name(each) and home_of(each.scope, name) is home]
    if home.kind == "function":
        return own
    others = field_reads(home.module, name, (home,)) if home.parent else _imported_reads(home.module, name)
    return None if others is None else own + others


def _is_name(mention: Mention) -> bool:
    return isinstance(mention.node, ast.Name) and is_read(mention.node)


def _imported_reads(home: Module, first: str) -> list[Use] | None:
    program, names, found = home.program, [first], []
    for name in names:
        paths = program.modules_holding(name, home)
        if len(paths) > limits.MODULES:
            program.note_holders(name, paths[: limits.MODULES + 1])
            return None
        for module in map(program.module_at, paths):
            for mention in module.mentions(name) if (module, name) != (home, first) else ():
                node = mention.node
                if isinstance(node, ast.alias) and node.asname and node.asname not in names:
                    names.append(node.asname)
                elif (truth := _is_imported(mention, name)) is not Truth.NO:
                    found.append(Use(mention.up(isinstance(node, ast.Constant)), truth is Truth.YES))
    return found + _relayed_reads(home, first)


def _relayed_reads(home: Module, name: str) -> list[Use]:
    """By a module's `__getattr__` that offers the names of another."""
    program = home.program
    relays = set(program.modules_holding("__getattr__", home))
    paths = program.modules_holding(home.stem, home)
    return [
        Use(mention, False)
        for module in (program.module_at(path) for path in paths if path in relays)
        if module.top.definitions("__getattr__")
        for mention, receiver, opening in computed_lookups(module, "getattr")
        if receiver and name.startswith(opening) and home.top in meaning(mention.scope, receiver, ()).referents
    ]


def _is_imported(mention: Mention, name: str) -> Truth:
    scope, node = mention.scope, mention.node
    if (receiver := receiver_of(mention)) and (is_read(node) or isinstance(node, ast.Constant)):
        meant = meaning(scope, receiver, ())
        if any(each.kind == "module" for each in meant.scopes):
            return Truth.YES
        return Truth.UNKNOWN if not meant.complete and loads_modules(scope.module) else Truth.NO
    if not _is_name(mention):
        return Truth.NO
    bindings = home_of(scope, name).bindings(name)
    is_aliased = any(isinstance(each.node, ast.alias) for each in bindings)
    if is_aliased or (not bindings and starred_home(scope.module, name)):
        return Truth.YES
    return Truth.UNKNOWN if not bindings and star_imports(scope.module) and not hasattr(builtins, name) else Truth.NO


@query
def field_reads(near: Module, name: str, classes: tuple[Scope, ...]) -> list[Use] | None:
    """Of instances of the classes, or with none given, of anything."""
    program, found = near.program, []
    paths = program.modules_holding(name, near)
    if len(paths) > limits.MODULES:
        program.note_holders(name, paths[: limits.MODULES + 1])
        return None
    for mention in (each for path in paths for each in program.module_at(path).mentions(name, maybe_member)):
        receiver = receiver_of(mention)
        if receiver and (is_read(mention.node) or isinstance(mention.node, ast.Constant)):
            answers = {has_member(mention.scope, receiver, cls, name) for cls in classes} or {Truth.UNKNOWN}
            if answers != {Truth.NO}:
                found.append(
                    Use(mention.up() if isinstance(mention.node, ast.Constant) else mention, Truth.YES in answers)
                )
    return found
