"""Whether an error's text is just the message that its statement was given."""

import ast

from assertlint.fix.habits.endings import Callee, Ending, constructor_of
from assertlint.program.model import Scope
from assertlint.program.resolve import Foreign, definer, foreign_bases
from assertlint.settings.template import CONDITION, MESSAGE
from assertlint.summary.syntax import dotted, last_name, walk


def keeps_text(code: str, ending: Ending) -> bool:
    callee, error = ending.callee, ending.error
    if not code.endswith((f"({MESSAGE})", f"({CONDITION}, {MESSAGE})")):
        return False
    is_handed_on = callee == error or (isinstance(callee, Scope) and _hands_on(callee, CONDITION in code))
    return is_handed_on and _shows_its_argument(error)


def _shows_its_argument(error: Callee) -> bool:
    constructor = constructor_of(error)
    if (isinstance(error, Scope) and definer(error, "__str__")) or (constructor and not _hands_on(constructor, 0)):
        return False
    bases = [error] if isinstance(error, Foreign) else foreign_bases(error)
    return all(base.library == "builtins" and base.name != "KeyError" for base in bases)


def _hands_on(function: Scope, position: int) -> bool:
    """Whether that parameter is all that it gives to the errors that it raises, or to its base class."""
    names, nodes = function.parameters[position : position + 1], walk(function.node)
    made = [each.exc for each in nodes if isinstance(each, ast.Raise)]
    made += [each for each in nodes if isinstance(each, ast.Call) and last_name(each.func) == "__init__"]
    is_given = (list(map(dotted, getattr(each, "args", ()))) == names for each in made)
    return bool(made and names) and not function.bindings(names[0]) and all(is_given)
