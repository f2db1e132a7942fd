"""Whether a habit belongs where a check stands."""

import os
import re

from assertlint.fix.habits.endings import Callee
from assertlint.fix.habits.precedents import Precedent
from assertlint.fix.habits.topic import Role, role_of
from assertlint.program.errors import class_names
from assertlint.program.model import Module, Scope, query
from assertlint.program.resolve import Foreign, foreign_bases
from assertlint.summary.syntax import words

# These are no way to refuse input, or mean something else to whoever catches them.
_NO_REFUSAL = words("AssertionError StopIteration StopAsyncIteration ImportError KeyboardInterrupt Warning")
_COMMAND_LIBRARIES = words("click typer argparse rich_click")
_WEB_LIBRARIES = words("fastapi starlette werkzeug bottle falcon sanic litestar pyramid rest_framework")
_STATUS_CLASS = re.compile(r"HTTP(?!Error)[A-Z]\w+|Http\w+|BadRequest\w*")


def belongs(precedent: Precedent, scope: Scope) -> bool:
    theirs, error = precedent.site.scope, precedent.ending.error
    role = _role_of_error(scope.module.top, error)
    if role is None or theirs is scope:
        return role is not None
    if theirs.module is scope.module:
        return role == "library" or role_of(scope) in (role, role_of(theirs))
    if role not in ("library", role_of(scope)):
        return False
    # What a module raises only for itself is no habit of the project's.
    callee = precedent.ending.callee
    is_its_own = isinstance(callee, Scope) and callee.module is theirs.module and not callee.owner
    return not is_its_own or _is_close(scope.module, theirs.module)


def _is_close(module: Module, other: Module) -> bool:
    is_beside = os.path.dirname(module.path) == os.path.dirname(other.path)
    return is_beside or module.has_word(other.name.rpartition(".")[2])


@query
def _role_of_error(top: Scope, error: Callee) -> Role | None:
    """The code that may raise it: an exit is for commands, and a status for what answers requests."""
    names = class_names(error)
    libraries = {each.library for each in ([error] if isinstance(error, Foreign) else foreign_bases(error))}
    if "ArgumentTypeError" in names:
        return "option"
    if "SystemExit" in names or "CommandError" in names or libraries & _COMMAND_LIBRARIES:
        return "command"
    if any(map(_STATUS_CLASS.fullmatch, names)) or libraries & _WEB_LIBRARIES:
        return "request"
    return None if names & _NO_REFUSAL else "library"
