"""The form and the message of each check."""

import ast
from typing import NamedTuple

from assertlint.fix.failures import Draft, compiles, why_not_imported
from assertlint.fix.form import is_ready_text, why_not_a_call, why_not_a_lambda
from assertlint.fix.grounds.tests import is_quoted_in_tests
from assertlint.fix.messages import introduced, message_for
from assertlint.fix.model import Guard, Import, Message
from assertlint.fix.names import Names
from assertlint.fix.records import DEFAULT_ERROR
from assertlint.fix.runtime_module import runtime_of
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails
from assertlint.settings.model import Settings
from assertlint.settings.template import CONDITION


class Written(NamedTuple):
    guard: Guard
    imports: frozenset[Import]
    note: str = ""  # why it is not the call that was wanted


def written(site: Site[ast.Assert], draft: Draft, settings: Settings, *, as_call: bool) -> Written:
    condition, failure, message = draft
    names, note = Names(site), ""
    if as_call and failure.plain_class and not failure.late_import:
        runtime = runtime_of(site.module, settings)
        is_eager = isinstance(message, ast.expr) and is_ready_text(site, message)
        note = why_not_a_call(site, condition, None if is_eager else _as_code(message))
        helper = names.imported(runtime.module, "throw_unless")
        if not note and (obstacle := why_not_imported(site, names.imports, settings)):
            note = f"the file cannot import the runtime, as {obstacle.sentence}"
        if not note:
            is_default = failure.error == f"{runtime.module}.{DEFAULT_ERROR}"
            message = message or _new_message(site, condition, lazy=True)
            guard = Guard(condition, message, failure._replace(variable=""), helper, is_default, is_eager)
            return Written(guard, frozenset(names.imports if is_default else names.imports | failure.imports))
    elif as_call and failure.late_import:
        note = f"importing {failure.late_import.module} at the top would close a cycle"
    elif as_call and failure.source:
        note = f"it fails with `{failure.label}`"
    # A helper that does the test would work out the fields even when all is well.
    is_tested = CONDITION in failure.code
    message = message or _new_message(site, condition, lazy=is_tested, plain=is_tested and "lambda" not in failure.code)
    note = f"it becomes a plain `raise`: {note}" if note and not always_fails(condition) else ""
    return Written(Guard(condition, message, failure), failure.imports, note)


def reworded(site: Site[ast.Assert], proposed: ast.expr | Message | None) -> ast.expr | Message | None:
    """The message to write where no test or handler is known to read the assert's own."""
    own = site.node.msg
    new = proposed or (own and introduced(site))
    if own and isinstance(new, Message) and (not compiles(site, new) or is_quoted_in_tests(site)):
        return own
    return new or own


def _new_message(site: Site[ast.Assert], condition: ast.expr, *, lazy: bool, plain: bool = False) -> Message:
    message = message_for(site, condition, lazy=lazy, plain=plain)
    code = _as_code(message) if lazy else None
    if compiles(site, message) and not (code and why_not_a_lambda(site, code)):
        return message
    return message_for(site, condition, lazy=lazy, plain=True)


def _as_code(message: ast.expr | Message | None) -> ast.expr | None:
    """The author's expression, or an f-string with the fields of a new message."""
    if not isinstance(message, Message):
        return message
    values = (ast.parse(part.code, mode="eval").body for part in message.parts if not isinstance(part, str))
    return ast.JoinedStr([ast.FormattedValue(value, -1) for value in values]) if message.has_fields else None
