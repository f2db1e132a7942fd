"""Whether the arguments of a failing statement fit what it calls."""

import ast
import re

from assertlint.fix.habits.callees import Callee, foreign_bases, function_of, is_builtin
from assertlint.index.names import ancestry
from assertlint.index.scope import Scope

Slots = dict[str, ast.expr]  # by the parameter that takes each, or by its position where that has no known name

_FOR_THE_MESSAGE = re.compile(r"msg|message|reason|detail|text|descr|why|^0$")
# These are well known, so their code need not be read.
_NEEDS_MORE = re.compile(r"^Unicode\w+Error|ExceptionGroup|JSONDecodeError")
_NEEDS_A_STATUS = re.compile(r"^(?:fastapi|starlette)\..*HTTPException$|^(?:flask|werkzeug|quart)\.(?:\w+\.)?abort$")
_NEEDS_NO_MORE = re.compile(r"^(?:click|typer|django|rest_framework|marshmallow)\..*(?:Error|BadParameter)$")
_POSITIONS = {"status_code": "0", "detail": "1", "description": "1"}


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(named.value for named in call.keywords)]


def slots_of(callee: Callee, call: ast.Call) -> Slots | None:
    """None if the callee's signature refuses the call, or if a `*` hides what is passed."""
    function = function_of(callee)
    parameters = function.parameters if function else {}
    names = [name for name, parameter in parameters.items() if parameter.position is not None and not parameter.stars]
    keys = [*names, *map(str, range(len(names), len(call.args)))][: len(call.args)]
    keywords = [named.arg or "" for named in call.keywords]
    keys += [_POSITIONS.get(name, name) for name in keywords] if _needs_a_status(callee) else keywords
    if "" in keys or len(set(keys)) < len(keys) or any(isinstance(node, ast.Starred) for node in call.args):
        return None
    if function:
        stars = {parameter.stars for parameter in parameters.values()}
        named = {name for name, parameter in parameters.items() if not parameter.stars}
        has_room = all(key in named or (1 if key.isdigit() else 2) in stars for key in keys)
        if not has_room or any(name not in keys and not parameters[name].default for name in named):
            return None
    return dict(zip(keys, arguments_of(call), strict=True))


def slot_of(slots: Slots, argument: ast.expr) -> str:
    return next((key for key, node in slots.items() if node is argument), "")


def surely_fits(callee: Callee, slots: Slots, message_slot: str) -> bool:
    """Without an example of such a call to go by."""
    if function := function_of(callee):
        is_handed_on = slots.keys() == {"0"} and _takes_one_text(callee)
        return is_handed_on or slots.keys() <= function.parameters.keys()
    if _needs_a_status(callee):
        return slots.keys() == {"0", "1"} and message_slot == "1"
    return slots.keys() == {"0"} and _takes_one_text(callee)


def takes_message_alone(error: Callee) -> bool | None:
    """Whether `error(message)` works. None where there is no telling."""
    slots = slots_of(error, ast.Call(ast.Name(""), [ast.Name("")], []))
    if slots and surely_fits(error, slots, "0"):
        return bool(_FOR_THE_MESSAGE.search(next(iter(slots)))) or None
    is_demanding = _needs_a_status(error) or any(map(_NEEDS_MORE.search, foreign_bases(error)))
    return False if slots is None or is_demanding or _is_record(error) else None


def _takes_one_text(error: Callee) -> bool:
    bases = foreign_bases(error)
    are_known = all(
        (is_builtin(base) and not _NEEDS_MORE.search(base)) or _NEEDS_NO_MORE.search(base) for base in bases
    )
    return bool(bases) and are_known and not _is_record(error)


def _needs_a_status(callee: Callee) -> bool:
    return not function_of(callee) and any(map(_NEEDS_A_STATUS.search, foreign_bases(callee)))


def _is_record(error: Callee) -> bool:
    """Whether a decorator writes its constructor."""
    classes = [cls for cls in ancestry(error) if isinstance(cls, Scope)] if isinstance(error, Scope) else []
    decorated = (cls for cls in classes if cls.decorators)
    return any(isinstance(site.node, ast.AnnAssign) for cls in decorated for site in cls.sites)
