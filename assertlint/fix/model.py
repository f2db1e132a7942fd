"""What an assert is to become, before any text is made."""

import ast
from typing import Literal, NamedTuple

from assertlint.findings import BuiltinError, Edit, Evidence, Fix, Place, Position
from assertlint.fix.records import Choice, Conversion, PlannedFile
from assertlint.index.site import Site
from assertlint.settings.model import ConfiguredRule
from assertlint.settings.template import CONDITION, MESSAGE

Purpose = Literal[
    "check",  # an assert on input or on the order of calls
    "keep",  # an assert that must survive -O but stay an AssertionError
    "raise-message",  # an assert whose message is the exception to raise
    "shorten",  # an `if ...: raise` that can be one call
]


class Request(NamedTuple):
    """What a rule asks of the planner."""

    site: Site[ast.Assert] | Site[ast.If]
    purpose: Purpose
    exception: BuiltinError
    rule: ConfiguredRule | None = None
    choice: Choice = Choice()
    failure: str = ""  # a statement from the answers file, which has not been checked
    only_safety: bool = False  # the caller shows only whether there is a fix, and whether it is safe


class Import(NamedTuple):
    module: str  # absolute; the writer spells it as the file's other imports do
    name: str
    bound: str  # the name that the new code uses


class Field(NamedTuple):
    """A value that a message shows."""

    code: str  # an expression, such as `len(rows)`
    suffix: str = ""  # a conversion or a format, such as `!r`


class Message(NamedTuple):
    """A message that the author did not write. Its strings are plain text, which the writer escapes."""

    parts: tuple[str | Field, ...]

    @property
    def has_fields(self) -> bool:
        return any(isinstance(part, Field) for part in self.parts)


class Failure(NamedTuple):
    """The statement that runs when a check fails, spelled for one site."""

    code: str  # with `MESSAGE` in it, and `CONDITION` too for a helper that does the test
    imports: frozenset[Import] = frozenset()
    error: str = ""  # the dotted name of the class that is raised, or a built-in's own; empty for a `return`
    lineage: frozenset[str] = frozenset()  # the last names of that class and its bases
    keeps_text: bool = True  # whether `str(error)` is just the message
    source: Place | None = None  # a check of the project's that is written so
    variable: str = ""  # that the message is first given to, as in `msg = ...`
    late_import: Import | None = None  # made just before raising, since at the top it would close a cycle

    @property
    def label(self) -> str:
        return self.code.replace(MESSAGE, "...").replace(CONDITION, "...")

    @property
    def plain_class(self) -> str:
        """The `E` of `raise E(message)`. It is empty for any other statement."""
        name = self.code.removeprefix("raise ").removesuffix(f"({MESSAGE})")
        return name if self.code == f"raise {name}({MESSAGE})" and "(" not in name else ""


class Guard(NamedTuple):
    """One check. It is `if not condition: failure`, or with a `helper`, `helper(condition, message, error)`."""

    condition: ast.expr  # for an `if` that is shortened, its test, which holds on failure
    message: ast.expr | Message  # a node of the statement is kept as it is written
    failure: Failure
    helper: str = ""  # the name that `throw_unless` goes by
    is_default_error: bool = False  # so that the call names no class
    is_eager: bool = False  # the message is a name that can be read at once, and so needs no lambda


class Plan(NamedTuple):
    start: Position
    fix: Fix | None  # without its preview and edits, which the writer makes
    note: str = ""
    evidence: tuple[Evidence, ...] = ()
    site: Site[ast.Assert] | Site[ast.If] | None = None
    guards: tuple[Guard, ...] = ()  # several stand for the operands of one `and`
    imports: frozenset[Import] = frozenset()  # all that go at the top of the file
    created: tuple[PlannedFile, ...] = ()  # the copy of the runtime, if it is imported and missing
    comment_edit: Edit | None = None  # in place of guards, for an unused suppression
    quote: str = '"'  # as configured, for a message of ours in a file that shows no preference
    flips_equality: bool = False  # whether `not a == b` becomes `a != b` whatever the operands are
    unsafe_plan: "Plan | None" = None  # to use with --unsafe-fixes: it changes the class despite a handler
    conversion: Conversion | None = None  # for an assert


class UnfixableError(Exception):
    """Says why a statement is left as it is."""


def is_literal(message: ast.expr) -> bool:
    """Whether the message costs nothing to pass. `None` is left out, as throw_unless takes it for no message."""
    if isinstance(message, ast.JoinedStr):
        return all(isinstance(part, ast.Constant) for part in message.values)
    return isinstance(message, ast.Constant) and message.value is not None
