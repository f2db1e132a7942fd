"""What an assert is to become, before any text is made."""

import ast
from typing import Literal, NamedTuple

from assertlint.findings import Edit, Evidence, Fix, Place, Position
from assertlint.fix.records import Reasons
from assertlint.program.model import Module
from assertlint.settings.template import CONDITION, MESSAGE

Form = Literal["call", "raise", "return"]


class Import(NamedTuple):
    module: str
    name: str
    bound: str  # the name that the new code uses


class Written(NamedTuple):
    """A message of ours. `detail` is an expression for a shape, rank, length or type, shown after the text.

    Between two null characters in the text stands a name whose value is shown.
    """

    text: str
    detail: str = ""


class Habit(NamedTuple):
    """A failing statement as the project writes it, or as a rule gives it, spelled for one site."""

    code: str  # with `MESSAGE` in it, and `CONDITION` too for a helper that does the test
    imports: frozenset[Import]
    error: str = ""  # the dotted name of the class that is raised; empty for a `return`
    lineage: frozenset[str] = frozenset()
    keeps_text: bool = False  # whether `str(error)` is just the message
    is_a_class: bool = False  # and not a helper
    source: Place | None = None  # a check that is written so
    variable: str = ""  # that the message is first given to

    @property
    def label(self) -> str:
        return self.code.replace(MESSAGE, "...").replace(CONDITION, "...")

    @property
    def plain_class(self) -> str:
        """The `E` of `raise E(message)`. It is empty for any other statement."""
        name = self.code.removeprefix("raise ").removesuffix(f"({MESSAGE})")
        return name if self.is_a_class and MESSAGE not in name else ""


class Replacement(NamedTuple):
    form: Form
    condition: ast.expr
    message: ast.expr | Written
    error: str  # the class to raise or return; empty for the runtime's default, and for a message that is the error
    helper: str = ""  # the name that throw_unless goes by
    late_import: Import | None = None  # made just before raising, as at the top it would close a cycle
    flippable: frozenset[ast.expr] = frozenset()  # the comparisons that the opposite operator negates
    habit: Habit | None = None  # the whole failing statement, unless the form is a call of throw_unless
    flips_equality: bool = False  # whatever the operands are
    is_eager: bool = False  # the message is a name that can be read at once, and so needs no lambda


class Plan(NamedTuple):
    start: Position
    fix: Fix | None  # without its preview and edits, which a later stage makes
    note: str = ""
    evidence: tuple[Evidence, ...] = ()
    statement: ast.Assert | ast.If | None = None
    module: Module | None = None
    guards: tuple[Replacement, ...] = ()  # several stand for the operands of one `and`
    imports: frozenset[Import] = frozenset()
    comment_edit: Edit | None = None
    quote: str = '"'  # as configured, for a message of ours in a file that shows no preference
    unsafe_plan: "Plan | None" = None  # to use with --unsafe-fixes: it changes the class despite a handler
    reasons: Reasons = Reasons()


class UnfixableError(Exception):
    """Says why a statement is left as it is."""


def always_fails(condition: ast.expr) -> bool:
    negated = isinstance(condition, ast.UnaryOp) and isinstance(condition.op, ast.Not)
    value = condition.operand if isinstance(condition, ast.UnaryOp) and negated else condition
    return isinstance(value, ast.Constant) and bool(value.value) == negated


def is_literal(message: ast.expr) -> bool:
    """Whether the message costs nothing to pass. `None` is left out, as throw_unless takes it for no message."""
    if isinstance(message, ast.JoinedStr):
        return all(isinstance(part, ast.Constant) for part in message.values)
    return isinstance(message, ast.Constant) and message.value is not None
