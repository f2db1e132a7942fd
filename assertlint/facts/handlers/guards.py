"""The `try` and `with` statements that catch errors."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from assertlint.facts.flow import Point, end_of, index_at, own_nodes, start_of, steps
from assertlint.facts.handlers.classes import BLANKET, named_classes
from assertlint.facts.handlers.uses import resolve
from assertlint.facts.outline import mask
from assertlint.findings import Place
from assertlint.program.module import Module
from assertlint.program.scope import Scope, per_scope
from assertlint.program.site import Site
from assertlint.summary.syntax import Function, dotted, last_name, statements

_HEAD = re.compile(r"\n(?=(?P<indent>[ \t]*))(?P=indent)(?:except\b\*?([^:]*)|(?:async[ \t]+)?with\b([^:]*\([^:]*)):")
_AS_NAME = re.compile(r"\bas\s+\w+")
_CALLED = re.compile(r"([\w.]+)\s*\(")
_STOPPING_CALL = re.compile(r"_?exit|quit|abort|_?(?:re)?raise_?\w*")
_CATCHING_MANAGER = re.compile(r"suppress|ignor|catch|swallow|except|raises|silen|trap", re.IGNORECASE)


class Clause(NamedTuple):
    """An `except` clause, or a context manager that acts as one."""

    scope: Scope
    label: str  # as in "except ValueError"
    place: Place
    caught: frozenset[str]
    body: list[ast.stmt]  # empty for `suppress`
    bound: str | None  # the name after `as`

    @property
    def description(self) -> str:
        return f"`{self.label}` in `{self.scope.name}()`" if self.scope.kind == "function" else f"`{self.label}`"

    @property
    def statements(self) -> list[ast.AST]:
        return [node for node, _ in statements(ast.Module(self.body, []), nested=False)]

    @property
    def may_reraise(self) -> bool:
        return any(isinstance(node, ast.Raise) and self._is_reraise(node) for node in self.statements)

    @property
    def goes_on(self) -> bool:
        """Whether the program can carry on from it, and does not always raise or exit."""
        if not self.body or any(isinstance(node, ast.Return | ast.Continue | ast.Break) for node in self.statements):
            return True
        endings = [self.body[-1]]
        for last in endings:
            if isinstance(last, ast.If) and last.orelse:
                endings += last.body[-1], last.orelse[-1]
            elif isinstance(last, ast.With):
                endings.append(last.body[-1])
            elif not _stops(last):
                return True
        return False

    @property
    def only_reraises(self) -> bool:
        return bool(self.body) and isinstance(self.body[0], ast.Raise) and self._is_reraise(self.body[0])

    def _is_reraise(self, node: ast.Raise) -> bool:
        raised = node.exc
        if isinstance(raised, ast.Call) and isinstance(raised.func, ast.Attribute):
            raised = raised.func.value  # error.with_traceback(...)
        return raised is None or dotted(raised) == self.bound

    @property
    def inspected(self) -> frozenset[str]:
        """The classes that the body tells apart itself."""
        tests = [
            node.args[1]
            for statement in (self.statements if self.bound else ())
            for node in own_nodes(statement)
            if isinstance(node, ast.Call)
            and dotted(node.func) == "isinstance"
            and len(node.args) == 2
            and dotted(node.args[0]) == self.bound
        ]
        return frozenset().union(*(_classes(self.scope.module, test) for test in tests))


class Guard(NamedTuple):
    node: ast.AST
    body: list[ast.stmt]
    clauses: tuple[Clause, ...]

    def clause_for(self, classes: frozenset[str]) -> Clause | None:
        """The clause that takes an instance of these classes."""
        return next((clause for clause in self.clauses if not clause.caught.isdisjoint(classes)), None)

    def protects(self, point: Point) -> bool:
        return start_of(self.body[0]) <= point <= end_of(self.body[-1])


def _stops(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    exits = isinstance(call, ast.Call) and bool(_STOPPING_CALL.fullmatch(last_name(call.func)))
    return exits or isinstance(statement, ast.Raise)


def guards_around(scope: Scope, blocks: tuple[ast.AST, ...], point: Point) -> Iterator[Guard]:
    """Innermost first."""
    return (guard for block in reversed(blocks) for guard in guards_of(scope, block) if guard.protects(point))


def guards_of_site(site: Site[ast.stmt]) -> Iterator[Guard]:
    """Those in its own function. A class body runs where it stands, so it is no boundary."""
    ancestors = site.ancestors
    depth = max((index for index, node in enumerate(ancestors) if isinstance(node, Function)), default=0)
    return guards_around(site.scope, ancestors[depth:], start_of(site.node))


def guards_at(scope: Scope, offset: int) -> Iterator[Guard]:
    """Parses the scope."""
    point = point_at(scope.module, offset)
    index = index_at(scope, point)
    return guards_around(scope, steps(scope)[index].ancestors if index >= 0 else (), point)


@per_scope
def all_guards(scope: Scope) -> list[Guard]:
    return [guard for step in steps(scope) for guard in guards_of(scope, step.node)]


def point_at(module: Module, offset: int) -> Point:
    line = module.text[module.text.rfind("\n", 0, offset) + 1 : offset]
    return module.row_at(offset), len(line.encode(errors="replace"))


def guards_of(scope: Scope, node: ast.AST) -> list[Guard]:
    is_with = isinstance(node, ast.With | ast.AsyncWith)
    if not is_with and not hasattr(node, "handlers"):
        return []
    if node not in scope.memo:
        if isinstance(node, ast.With | ast.AsyncWith):
            groups = [group for item in reversed(node.items) for group in _managed(scope, item.context_expr)]
        else:
            groups = [tuple(_clause(scope, handler) for handler in getattr(node, "handlers", ()))]
        scope.memo[node] = [Guard(node, getattr(node, "body", []), clauses) for clauses in groups]
    guards: list[Guard] = scope.memo[node]
    return guards


def _clause(scope: Scope, handler: ast.ExceptHandler) -> Clause:
    module = scope.module
    caught = _classes(module, handler.type) if handler.type else BLANKET
    label = f"except {_one_line(module, handler.type)}" if handler.type else "except"
    return Clause(scope, label, module.place(handler), caught, handler.body, handler.name)


def _managed(scope: Scope, manager: ast.expr) -> list[tuple[Clause, ...]]:
    """The clauses that a context manager puts around its block."""
    if not isinstance(manager, ast.Call):
        return []
    module = scope.module
    if _CATCHING_MANAGER.search(last_name(manager.func) + module.qualify(dotted(manager.func))):
        listed = [*manager.args, *(keyword.value for keyword in manager.keywords)]
        if caught := frozenset().union(*(_classes(module, argument) for argument in listed)):
            return [(Clause(scope, _one_line(module, manager), module.place(manager), caught, [], None),)]
    generator = _context_manager(scope, dotted(manager.func))
    if generator is None:
        return []
    # Only its `try` statements count, so that managers which use each other cannot loop.
    yields = (step for step in steps(generator) if any(isinstance(part, ast.Yield) for part in own_nodes(step.node)))
    return [
        guard.clauses
        for step in yields
        for guard in guards_around(generator, tuple(up for up in step.blocks if hasattr(up, "handlers")), step.point)
    ]


def _context_manager(scope: Scope, written: str) -> Scope | None:
    """The package's `@contextmanager` function of that name, if it has an `except`."""
    found = resolve(scope, written)
    if found and any(decorator.endswith("contextmanager") for decorator in found.decorators):
        return found if "except" in found.masked else None
    return None


def may_catch(scope: Scope, classes: frozenset[str]) -> bool:
    """Whether a scope is worth parsing for a guard against these classes, from its text."""
    return not _catchable(scope).isdisjoint(classes)


def _catchable(scope: Scope) -> frozenset[str]:
    module, key = scope.module, (_catchable, scope)
    if key not in module.package.memo:
        names: set[str] = set()
        may_have_any = "except" in (masked := scope.masked) or "with" in masked
        for found in _HEAD.finditer(module.masked, scope.header - 1, scope.end) if may_have_any else ():
            names |= _head_classes(module, found)
            for written in _CALLED.findall(found[3] or ""):
                if manager := _context_manager(scope, written):
                    names.update(*(_head_classes(manager.module, head) for head in _HEAD.finditer(manager.masked)))
        module.package.memo[key] = frozenset(names)
    result: frozenset[str] = module.package.memo[key]
    return result


def _head_classes(module: Module, head: re.Match[str]) -> frozenset[str]:
    _, excepted, managers = head.groups()
    if excepted is not None and not excepted.strip():
        return BLANKET
    return named_classes(module, _AS_NAME.sub("", excepted or managers))


def _classes(module: Module, node: ast.expr) -> frozenset[str]:
    return named_classes(module, mask(module.segment(node)))


def _one_line(module: Module, node: ast.expr) -> str:
    return " ".join(mask(module.segment(node)).split()).replace("( ", "(").replace(", )", ")")
