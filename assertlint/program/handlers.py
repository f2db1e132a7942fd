"""The `try` and `with` statements that catch errors. Classes of errors are known by their last names."""

import ast
import builtins
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.classes import foreign_bases, lineage, method
from assertlint.program.errors.libraries import habit_of
from assertlint.program.lookup import lookup
from assertlint.program.meaning import meaning
from assertlint.program.queries import query
from assertlint.program.referents import Foreign
from assertlint.program.scope import Scope
from assertlint.summary.selectors import ITEM
from assertlint.summary.steps import Point, Step, end_of, own_nodes, start_of
from assertlint.summary.syntax import dotted, last_name, root_name, statements, walk, words

BLANKET = frozenset({"Exception", "BaseException"})
ASSERTION = BLANKET | {"AssertionError"}
ANY_CLASS = "?"  # stands for classes that could not be resolved
_BUILTIN_BASES = {
    name: tuple(base.__name__ for base in value.__mro__[:-1])
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}
_STOPPING_CALLS = ("exit", "quit", "abort", "raise", "reraise")
_SHOWING = words("str repr print format debug info warning warn error exception critical log isinstance")


def with_bases(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(_BUILTIN_BASES.get(name, [name]) for name in names))


def class_names(cls: Scope | Foreign) -> frozenset[str]:
    """A class and its ancestors."""
    if isinstance(cls, Foreign):
        return with_bases([cls.last_name])
    return with_bases([*(each.name for each in lineage(cls)), *(each.last_name for each in foreign_bases(cls))])


def is_exception(scope: Scope, named: ast.expr) -> bool:
    """Whether a dotted name means a class of errors. What a class of the project is called proves nothing."""
    bases = (
        class_names(each) - {each.name} if isinstance(each, Scope) else class_names(each)
        for each in lookup(scope, named)
        if isinstance(each, Foreign) or each.kind == "class"
    )
    return any(name.endswith(("Error", "Exception")) for names in bases for name in names)


@query
def named_classes(scope: Scope, first: ast.expr) -> frozenset[str]:
    """The classes that the expression of an `except` may mean, through tuples, variables and aliases."""
    names: set[str] = set()
    pending = [first]
    for node in pending:
        if isinstance(node, ast.Tuple | ast.BinOp | ast.Starred):
            pending += [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
            continue
        meant = meaning(scope, node, ())
        if any(each.name in ("tuple()", "list()") for each in meant.foreign):
            meant = meaning(scope, node, (ITEM,))
        names.update(each.name for each in meant.classes)
        names.update(_BUILTIN_BASES.get(each.last_name, [each.last_name])[0] for each in meant.foreign)
        is_variable = any(not _is_class_name(each.last_name) and not habit_of(each) for each in meant.foreign)
        if is_variable or not (meant.complete or _is_class_name(last_name(node))):
            names.add(ANY_CLASS)
    return frozenset(names)


def _is_class_name(name: str) -> bool:
    name = name.lstrip("_")
    return name[:1].isupper() and not name.isupper()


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
        nodes = [node for statement in self.statements if self.bound for node in own_nodes(statement)]
        return _tested_classes(self.scope, nodes, {self.bound or ""})

    @property
    def hands_on(self) -> bool:
        """Whether other code gets the error as a value, and does more than show it."""
        for statement in self.statements:
            nodes = [statement, *own_nodes(statement)]
            if any(dotted(node).endswith(("exc_info", "sys.exception")) for node in nodes):
                return True
            holders = (node for node in nodes if any(map(self._is_the_error, ast.iter_child_nodes(node))))
            if not isinstance(statement, ast.Raise) and not all(map(_only_shows, holders)):
                return True
        return False

    def _is_the_error(self, node: ast.AST) -> bool:
        return dotted(node) in (self.bound, f"{self.bound}.__class__")


def _only_shows(holder: ast.AST) -> bool:
    is_shown = isinstance(holder, ast.Call) and last_name(holder.func) in _SHOWING
    return is_shown or isinstance(holder, ast.FormattedValue | ast.Attribute | ast.BinOp)


def _tested_classes(scope: Scope, nodes: list[ast.AST], errors: set[str]) -> frozenset[str]:
    """Those that the variables named in `errors`, or their types, are tested for."""
    tested: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, ast.Call) and dotted(node.func) in ("isinstance", "issubclass") and len(node.args) == 2:
            subject, classes = node.args
        elif isinstance(node, ast.Compare) and isinstance(
            node.ops[0], ast.Is | ast.IsNot | ast.Eq | ast.NotEq | ast.In
        ):
            subject, classes = node.left, node.comparators[0]
        else:
            continue
        subject = subject.args[0] if isinstance(subject, ast.Call) and dotted(subject.func) == "type" else subject
        is_error = isinstance(subject, ast.Subscript) and root_name(subject) in errors  # of `*details`
        tested += [classes] * (is_error or dotted(subject).removesuffix(".__class__") in errors)
    return frozenset().union(*(named_classes(scope, each) for each in tested))


def _stops(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    exits = isinstance(call, ast.Call) and last_name(call.func).lstrip("_").startswith(_STOPPING_CALLS)
    return exits or isinstance(statement, ast.Raise)


class Trap(NamedTuple):
    """The clauses around a block."""

    body: list[ast.stmt]
    clauses: tuple[Clause, ...]

    def clause_for(self, classes: frozenset[str]) -> Clause | None:
        """The clause that surely takes an instance of these classes."""
        return next((clause for clause in self.clauses if not clause.caught.isdisjoint(classes)), None)

    def protects(self, point: Point) -> bool:
        return start_of(self.body[0]) <= point <= end_of(self.body[-1])


def traps_around(scope: Scope, step: Step) -> Iterator[Trap]:
    """Innermost first, within one function. A class body runs where it stands, so it is no boundary."""
    for outer in scope.outwards():
        for block in reversed(step.blocks):
            if isinstance(block, ast.With | ast.AsyncWith) or hasattr(block, "handlers"):
                yield from (trap for trap in traps_of(outer, block) if trap.protects(start_of(step.node)))
        if outer.kind != "class" or not outer.step:
            return
        step = outer.step


@query
def traps_of(scope: Scope, node: ast.AST) -> list[Trap]:
    if isinstance(node, ast.With | ast.AsyncWith):
        managers = [*_entered_in(scope, node), *(item.context_expr for item in reversed(node.items))]
        traps = (trap for each in managers for trap in (*managed_by(scope, each), *_of_unknown_library(scope, each)))
        return [Trap(node.body, trap.clauses) for trap in traps]
    return _of_try(scope, node)


def _of_try(scope: Scope, node: ast.AST) -> list[Trap]:
    handlers: list[ast.ExceptHandler] = getattr(node, "handlers", [])
    return [Trap(getattr(node, "body", []), tuple(_clause(scope, each) for each in handlers))] if handlers else []


def _clause(scope: Scope, handler: ast.ExceptHandler) -> Clause:
    caught = named_classes(scope, handler.type) if handler.type else BLANKET
    label = f"except {_one_line(handler.type)}" if handler.type else "except"
    return Clause(scope, label, scope.module.place(handler), caught, handler.body, handler.name)


def _entered_in(scope: Scope, block: ast.With | ast.AsyncWith) -> list[ast.expr]:
    """What the block puts on its exit stack."""
    stacks = (each for item in block.items for each in meaning(scope, item.context_expr, ()).foreign)
    calls = walk(block) if any(each.last_name.endswith("ExitStack") for each in stacks) else ()
    return [
        call.args[0]
        for call in calls
        if isinstance(call, ast.Call) and call.args and last_name(call.func) in ("enter_context", "enter_async_context")
    ]


def _acting_as_clause(scope: Scope, manager: ast.expr, caught: frozenset[str]) -> list[Trap]:
    return (
        [Trap([], (Clause(scope, _one_line(manager), scope.module.place(manager), caught, [], None),))]
        if caught
        else []
    )


def _of_unknown_library(scope: Scope, manager: ast.expr) -> list[Trap]:
    is_unknown = not all(map(habit_of, meaning(scope, manager, ()).foreign))
    return _acting_as_clause(scope, manager, frozenset([ANY_CLASS] * is_unknown))


@query
def managed_by(first_scope: Scope, first: ast.expr) -> list[Trap]:
    """What a context manager puts around its block, or a decorator around its function, innermost first."""
    traps: list[Trap] = []
    pending = [(first_scope, first)]
    for scope, manager in pending:
        if isinstance(manager, ast.Call) and (caught := _classes_among_arguments(scope, manager)):
            traps += _acting_as_clause(scope, manager, caught)
            continue
        meant = meaning(scope, manager, ())
        if not isinstance(manager, ast.Call) and Foreign("contextlib.suppress()") in meant.foreign:
            traps += _acting_as_clause(scope, manager, frozenset({ANY_CLASS}))
        for generator in meaning(scope, manager.func, ()).functions if isinstance(manager, ast.Call) else ():
            for step in (generator.step_at(start_of(each)) for each in generator.body.yields):
                traps += [
                    each for up in step.blocks[::-1] for each in _of_try(generator, up) if each.protects(step.point)
                ]
                inner = ((generator, item.context_expr) for up in step.blocks for item in getattr(up, "items", ()))
                pending += [each for each in inner if each not in pending]
        for cls in meant.instances:
            if leaving := method(cls, "__exit__") or method(cls, "__aexit__"):
                tested = _tested_classes(leaving, walk(leaving.node), set(leaving.parameters))
                traps += _acting_as_clause(scope, manager, tested)
    return traps


def _classes_among_arguments(scope: Scope, call: ast.Call) -> frozenset[str]:
    """The classes of errors that a call is given, as `suppress` and `retry` are."""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    if Foreign("contextlib.suppress") in lookup(scope, call.func):
        return frozenset().union(*(named_classes(scope, each) for each in arguments))
    named = (
        name
        for each in arguments
        if not isinstance(each, ast.Constant | ast.Call)
        for name in named_classes(scope, each)
    )
    return frozenset(name for name in named if name in _BUILTIN_BASES or name.endswith(("Error", "Exception")))


def _one_line(node: ast.expr) -> str:
    return ast.unparse(node) if len(walk(node)) < 100 else "..."


def taker(traps: Iterable[Trap]) -> Clause | None:
    """The clause where an `AssertionError` ends, of traps that are given innermost first."""
    clauses = filter(None, (trap.clause_for(ASSERTION) for trap in traps))
    return next((clause for clause in clauses if clause.goes_on or not clause.may_reraise), None)
