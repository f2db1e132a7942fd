"""One `except` clause, or a context manager that acts as one, and what it does with an error."""

import ast
import re
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.errors.classes import tested_classes
from assertlint.program.model import Scope
from assertlint.summary.steps import Point, end_of, own_nodes, start_of
from assertlint.summary.syntax import dotted, last_name, statements, walk, words

_STOPPING_CALLS = ("exit", "quit", "abort", "raise", "reraise")
_SHOWING = words("str repr print format debug info warning warn error exception critical log isinstance")
_QUIET = words("debug trace isinstance str repr format type")
_REPORTING = re.compile("print|echo|warn|err|exception|critical|fatal|fail|bad|invalid|usage|report")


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
    def may_raise_another(self) -> bool:
        raises = (node for node in self.statements if isinstance(node, ast.Raise))
        return not all(map(self._is_reraise, raises)) or not (self.goes_on or self.may_reraise)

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
    def swallows(self) -> bool:
        """Whether the program can carry on from it with no word of the failure."""
        nodes = (node for statement in self.statements for node in own_nodes(statement))
        return self.goes_on and not any(self._reports(node) for node in nodes)

    def _reports(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call) or (name := last_name(node.func).lower()) in _QUIET:
            return False
        given = (part for each in (*node.args, *node.keywords) for part in walk(each))
        return bool(_REPORTING.search(name)) or any(map(self._is_the_error, given))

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
        return tested_classes(self.scope, nodes, {self.bound or ""})

    @property
    def hands_on(self) -> bool:
        """Whether other code gets the error as a value, and does more than show it."""
        for statement in self.statements:
            nodes = [statement, *own_nodes(statement)]
            if any(dotted(node).endswith(("exc_info", "sys.exception")) for node in nodes):
                return True
            holders = (node for node in nodes if any(map(self._is_the_error, ast.iter_child_nodes(node))))
            if not all(map(_only_shows, holders)):
                return True
        return False

    def _is_the_error(self, node: ast.AST) -> bool:
        return dotted(node) in (self.bound, f"{self.bound}.__class__")


def _only_shows(holder: ast.AST) -> bool:
    is_shown = isinstance(holder, ast.Call) and last_name(holder.func) in _SHOWING
    return is_shown or isinstance(holder, ast.FormattedValue | ast.Attribute | ast.BinOp | ast.Raise)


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
