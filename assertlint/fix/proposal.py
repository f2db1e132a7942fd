"""Checks a failing statement from a model or an answers file, either of which may be hostile.

None of its code is copied. The callee is spelled anew from one of the project's own statements, and the arguments are
rebuilt from literals, from fields and from what the project passes.
"""

import ast
import json
import warnings
from http import HTTPStatus

from assertlint.fix.fields import RefusedError, checked_field, checked_message, checked_text, read_message
from assertlint.fix.grounds.tests import is_quoted_in_tests, quoting_test
from assertlint.fix.habits.arguments import arguments_of, slot_of, slots_of, surely_fits, takes_message_alone
from assertlint.fix.habits.callees import Way, call_in, callee_of, is_builtin
from assertlint.fix.habits.clients import is_from_client, is_sent_on, tells_too_much
from assertlint.fix.habits.copying import TRANSLATORS, argument_like, check_helper, written
from assertlint.fix.habits.precedents import Precedent, precedents_calling
from assertlint.fix.habits.roles import is_no_refusal, role_of, status_in, status_of
from assertlint.fix.habits.spelling import is_at_hand, is_variable, spelled
from assertlint.fix.habits.statement import failure_of, own_message
from assertlint.fix.messages import message_for
from assertlint.fix.model import Failure, Field, Message, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.names import lineage
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk
from assertlint.settings.model import Settings
from assertlint.settings.template import CONDITION, MESSAGE

__all__ = ["RefusedError", "accepted"]

_OWN_MESSAGE = "MESSAGE"  # stands for the assert's own
_LONGEST = 1000  # characters
_MOST_NODES = 150
_MOST_MODELS = 4
_RENAMED_STATUSES = (413, 414, 416, 422)  # their names depend on the version of Python or of a library

_Accepted = tuple[Failure, ast.expr | Message]


def accepted(site: Site[ast.Assert], statement: str, settings: Settings) -> _Accepted:
    """With its message, which is the assert's own node if it repeats that. Raises RefusedError."""
    node, call = _parsed(statement)
    name = dotted(call.func)
    # The planner keeps a message that a test reads, so that is the one which must be fit for the statement.
    keeps = bool(site.node.msg and (is_quoted_in_tests(site) or quoting_test(site)))
    try:
        if is_builtin(name) and callee_of(site.scope, call.func) == name and not arguments_of(call)[1:]:
            failure, message = _builtin(site, node, call, keeps)
        else:
            failure, message = _like_the_projects(site, call, keeps)
    except UnfixableError as reason:
        raise RefusedError(str(reason)) from None
    if is_no_refusal(failure.lineage, site.scope):
        raise RefusedError(f"`{name}` would mean something else to its caller")
    cause = _cause(site, getattr(node, "cause", None)) if failure.code.startswith("raise ") else ""
    return failure._replace(code=failure.code + cause), message


def _parsed(statement: str) -> tuple[ast.stmt, ast.Call]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(statement.strip()).body if len(statement) <= _LONGEST else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise RefusedError("it does not parse") from None
    if len(body) != 1 or len(walk(body[0])) > _MOST_NODES:
        raise RefusedError("it is not one short statement")
    if not (call := call_in(body[0])) or not dotted(call.func):
        raise RefusedError("it neither raises an error with a message nor calls a helper")
    return body[0], call


def _builtin(site: Site[ast.Assert], node: ast.stmt, call: ast.Call, keeps: bool) -> _Accepted:
    name, names = dotted(call.func), Names(site)
    is_exit = name == "SystemExit" and (role_of(site.scope) == "command" or precedents_calling(site.module, name))
    if not isinstance(node, ast.Raise) or not (is_exit or "Exception" in lineage(name)):
        raise RefusedError(f"`{name}` is neither a built-in error nor one of the project's ways to fail")
    if not call.args or not takes_message_alone(name):
        raise RefusedError(f"the arguments do not fit `{name}`")
    gap, message = _message(site, call.args[0], Way(name, name), keeps)
    return failure_of(f"raise {names.builtin(name)}({gap})", names, Way(name, name)), message


def _like_the_projects(site: Site[ast.Assert], call: ast.Call, keeps: bool) -> _Accepted:
    name, meant = dotted(call.func), callee_of(site.scope, call.func)
    namesakes = precedents_calling(site.module, last_name(call.func))
    # Files differ in whether they write `errors.Invalid` or `Invalid`.
    models = [model for model in namesakes if model.way.callee == meant]
    models = models or [model for model in namesakes if f".{dotted(model.call.func)}".endswith(f".{name}")]
    if not models:
        raise RefusedError(f"`{name}` is neither a built-in error nor one of the project's ways to fail")
    refusals: list[Exception] = []
    for model in [model for model in models if _fits(call, model)][:_MOST_MODELS]:
        try:
            return _like(site, call, model, [other for other in models if other.way == model.way], keeps)
        except (RefusedError, UnfixableError) as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else RefusedError(f"the arguments do not fit `{name}`")


def _fits(call: ast.Call, model: Precedent) -> bool:
    callee = model.way.callee
    ours, theirs = slots_of(callee, call) or {}, slots_of(callee, model.call) or {}
    slot = slot_of(theirs, model.message)
    return slot in ours and (ours.keys() == theirs.keys() or surely_fits(callee, ours, slot))


def _like(site: Site[ast.Assert], call: ast.Call, model: Precedent, kin: list[Precedent], keeps: bool) -> _Accepted:
    names, way = Names(site), model.way
    callee = spelled(names, model.site.scope, model.call.func)
    slots = slots_of(way.callee, call) or {}
    given = slots[slot_of(slots_of(way.callee, model.call) or {}, model.message)]
    gap, message = _message(site, given.body if isinstance(given, ast.Lambda) else given, way, keeps)
    check_helper(site, site.node.test, model, message)
    is_sent = bool(status_in(call)) or any(is_sent_on(site.scope, other) for other in kin)
    if is_sent and tells_too_much(site, site.node.test, message):
        raise RefusedError("a reply to a client may show only the request's own data")
    texts = {given: f"lambda: {gap}" if isinstance(model.message, ast.Lambda) else gap}
    if way.takes_condition and call.args:
        texts[call.args[0]] = CONDITION
    for slot, node in slots.items():
        if node not in texts:
            passed = {other: theirs for other in kin if (theirs := (slots_of(way.callee, other.call) or {}).get(slot))}
            texts[node] = _like_one_passed(names, node, passed) or _other_argument(site, node, passed, way, is_sent)
    return failure_of(written(model, callee, call, texts), names, way, model.site), message


def _message(site: Site[ast.Assert], given: ast.expr, way: Way, keeps: bool) -> tuple[str, ast.expr | Message]:
    """The gap for it in the statement, and the message."""
    own = site.node.msg
    if dotted(given) == _OWN_MESSAGE or (own and _is_repeated(own, given)):
        return own_message(site, way), own or message_for(site, site.node.test, lazy=False)
    match given:
        case ast.Call(ast.Name(marker), [inner], []) if marker in (*TRANSLATORS, "str"):
            gap, message = _message(site, inner, way, keeps)
            is_plain = not message.has_fields if isinstance(message, Message) else isinstance(message, ast.Constant)
            return f"{marker}({gap})" if marker != "str" and is_plain and is_at_hand(site, marker) else gap, message
    new = checked_message(site, given)
    return (own_message(site, way), own) if own and keeps else (MESSAGE, new)


def _is_repeated(own: ast.expr, given: ast.expr) -> bool:
    if len(walk(own)) > _MOST_NODES:
        return False
    return ast.dump(own) == ast.dump(given) or (read_message(own) or own) == read_message(given)


def _like_one_passed(names: Names, node: ast.expr, passed: dict[Precedent, ast.expr]) -> str:
    """An argument that the project passes in the same place, or another status where it passes one. Else empty."""
    for model, theirs in passed.items():
        if len(walk(theirs)) <= _MOST_NODES and ast.dump(theirs) == ast.dump(node) and theirs is not model.message:
            return argument_like(names, model, theirs)
    for model, theirs in passed.items():
        if status_of(theirs):
            return _status_like(names, node, model, theirs)
    return ""


def _status_like(names: Names, node: ast.expr, model: Precedent, theirs: ast.expr) -> str:
    if not (status := status_of(node)):
        raise RefusedError("its status is not one from 400 to 599")
    name = {known.value: known.name for known in HTTPStatus if known not in _RENAMED_STATUSES}.get(status)
    if name and isinstance(theirs, ast.Attribute):
        prefix = f"HTTP_{status}_" if theirs.attr.startswith(("HTTP_4", "HTTP_5")) else ""
        if prefix or last_name(theirs.value) == "HTTPStatus":
            return f"{spelled(names, model.site.scope, theirs.value)}.{prefix}{name}"
    return str(status)


def _other_argument(
    site: Site[ast.Assert], node: ast.expr, passed: dict[Precedent, ast.expr], way: Way, is_sent: bool
) -> str:
    """A literal of the kind that the project passes there, or a field where it passes a variable."""
    kinds = {type(theirs.value) for theirs in passed.values() if isinstance(theirs, ast.Constant)} - {type(None)}
    takes_variable = any(is_variable(model.site.scope, theirs) for model, theirs in passed.items())
    match node:
        case ast.Constant(str(text)) if str in kinds or not kinds:
            return json.dumps(checked_text(site, text), ensure_ascii=False)
        case ast.Constant(int(number)) if type(number) in kinds or not kinds:
            if "SystemExit" in lineage(way.error) and not 0 < number < 256:
                raise RefusedError("an exit needs a code that tells of failure")
            return repr(number)
        case _ if takes_variable and not isinstance(node, ast.Constant):
            if is_sent and not is_from_client(site.scope, node):
                raise RefusedError("a reply to a client may show only the request's own data")
            return checked_field(site, Field(ast.unparse(node))).code
    raise RefusedError("an argument is neither a plain literal nor one that the project passes there")


def _cause(site: Site[ast.Assert], cause: ast.expr | None) -> str:
    """Only the error that a handler around the assert has caught, or None."""
    handler = next((outer.node for outer in site.outwards() if isinstance(outer.node, ast.ExceptHandler)), None)
    if cause and ast.unparse(cause) not in ("None", handler and handler.name):
        raise RefusedError("its cause is not the error that is being handled")
    return f" from {ast.unparse(cause)}" if cause and handler else ""
