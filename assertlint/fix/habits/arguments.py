"""Whether the arguments of a failing statement fit what it calls."""

import ast
import re

from assertlint.fix.habits.ways import Callee, foreign_bases, is_builtin
from assertlint.index.names import method
from assertlint.index.scope import Parameter, Scope

Slots = dict[str, ast.expr]  # by the parameter that takes each, or by its position where that has no known name

# These are well known, so their code need not be read.
_NEEDS_MORE = re.compile(r"^Unicode\w+Error|ExceptionGroup|JSONDecodeError|HTTPException$|^flask\.abort$")
_NEEDS_NO_MORE = re.compile(r"^(?:click|typer|django|rest_framework|marshmallow)\..*(?:Error|BadParameter)$")
_POSITIONS = {"status_code": "0", "detail": "1", "description": "1"}


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(named.value for named in call.keywords)]


def parameters_of(callee: Callee) -> dict[str, Parameter] | None:
    """None unless a function of the project's takes the arguments."""
    function = method(callee, "__init__") if isinstance(callee, Scope) and callee.kind == "class" else callee
    return function.parameters if isinstance(function, Scope) else None


def slots_of(callee: Callee, call: ast.Call) -> Slots:
    """Empty if the callee's signature refuses the call, or if a `*` hides what is passed."""
    parameters = parameters_of(callee)
    named = {name: parameter for name, parameter in (parameters or {}).items() if not parameter.stars}
    keys = [name for name in named if named[name].position is not None][: len(call.args)]
    keys += map(str, range(len(keys), len(call.args)))
    keywords = [keyword.arg or "" for keyword in call.keywords]
    is_well_known = isinstance(callee, str) and _NEEDS_MORE.search(callee)
    keys += [_POSITIONS.get(name, name) for name in keywords] if is_well_known else keywords
    if "" in keys or len(set(keys)) < len(keys) or any(isinstance(node, ast.Starred) for node in call.args):
        return {}
    if parameters is not None:
        stars = {parameter.stars for parameter in parameters.values()}
        has_room = all(key in named or (1 if key.isdigit() else 2) in stars for key in keys)
        if not has_room or any(name not in keys and not named[name].default for name in named):
            return {}
    return dict(zip(keys, arguments_of(call), strict=True))


def takes_message_alone(callee: Callee) -> bool | None:
    """Whether `callee(message)` works. None where there is no telling."""
    slots, bases = slots_of(callee, ast.Call(ast.Name(""), [ast.Name("")], [])), foreign_bases(callee)
    if slots.keys() != {"0"}:
        return any(re.search("msg|message|reason|detail|text", name) for name in slots) or (None if slots else False)
    if any(map(_NEEDS_MORE.search, bases)):
        return False
    is_known = bases and all(is_builtin(base) or _NEEDS_NO_MORE.search(base) for base in bases)
    return True if is_known and not getattr(callee, "decorators", None) else None
