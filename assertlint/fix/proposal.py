"""Checks a failing statement from a model or an answers file, either of which may be hostile.

None of its text is copied. The callee is spelled anew from one of the project's own statements, and the arguments are
rebuilt from literals, from fields and from what the project passes.
"""

import ast
import builtins
import json
import warnings
from http import HTTPStatus

from assertlint.fix.fields import RefusedError, checked_field
from assertlint.fix.habits.arguments import arguments_of, slot_of, slots_of, surely_fits, takes_message_alone
from assertlint.fix.habits.callees import Way, call_in, callee_of
from assertlint.fix.habits.clients import is_from_client, tells_too_much
from assertlint.fix.habits.copying import TRANSLATORS, argument_like, check_helper, written
from assertlint.fix.habits.precedents import Precedent, precedents_calling
from assertlint.fix.habits.roles import role_of, status_of
from assertlint.fix.habits.spelling import is_at_hand, is_variable, spelled
from assertlint.fix.habits.statement import failure_of, own_message
from assertlint.fix.habits.vote import is_no_refusal
from assertlint.fix.message_parts import read_message
from assertlint.fix.messages import message_for
from assertlint.fix.messages.secrets import spells_a_secret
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
_MOST_MODELS = 8

_Accepted = tuple[Failure, ast.expr | Message]


def accepted(site: Site[ast.Assert], statement: str, settings: Settings) -> _Accepted:
    """With its message, which is the assert's own node if it repeats that. Raises RefusedError."""
    node, call = _parsed(statement)
    name = last_name(call.func)
    try:
        models = _models(site, call)
        is_builtin = isinstance(call.func, ast.Name) and isinstance(getattr(builtins, name, None), type)
        if is_builtin and not (models and (callee_of(site.scope, call.func) != name or arguments_of(call)[1:])):
            failure, message = _builtin(site, node, call)
        else:
            failure, message = _like_the_first(site, node, call, models)
    except UnfixableError as reason:
        raise RefusedError(str(reason)) from None
    if "AssertionError" not in failure.lineage and is_no_refusal(failure.lineage, site.scope):
        raise RefusedError(f"`{name}` would mean something else to its caller")
    return failure._replace(code=failure.code + _cause(site, node)), message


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


def _models(site: Site[ast.Assert], call: ast.Call) -> list[Precedent]:
    """The project's statements that call the same. Files differ in whether they write `errors.Invalid` or `Invalid`."""
    name, meant = dotted(call.func), callee_of(site.scope, call.func)
    namesakes = precedents_calling(site.module, last_name(call.func))
    same = [model for model in namesakes if model.way.callee == meant]
    return same or [model for model in namesakes if f".{dotted(model.call.func)}".endswith(f".{name}")]


def _builtin(site: Site[ast.Assert], node: ast.stmt, call: ast.Call) -> _Accepted:
    name, names = last_name(call.func), Names(site)
    is_exit = name == "SystemExit" and (role_of(site.scope) == "command" or _models(site, call))
    if not isinstance(node, ast.Raise) or not (is_exit or "Exception" in lineage(name)):
        raise RefusedError("it does not raise a built-in error")
    if len(call.args) != 1 or call.keywords or not takes_message_alone(name):
        raise RefusedError(f"the arguments do not fit `{name}`")
    gap, message = _message(site, call.args[0], Way(name, name))
    return failure_of(f"raise {names.builtin(name)}({gap})", names, Way(name, name)), message


def _like_the_first(site: Site[ast.Assert], node: ast.stmt, call: ast.Call, models: list[Precedent]) -> _Accepted:
    refusals: list[Exception] = []
    # Of those that are written alike, one will do.
    distinct = {_shape(model): model for model in reversed(models)}
    for model in [model for model in models if model in distinct.values()][:_MOST_MODELS]:
        try:
            return _like(site, call, model, [other for other in models if other.way.callee == model.way.callee])
        except (RefusedError, UnfixableError) as refusal:
            refusals.append(refusal)
    raise next(iter(refusals), RefusedError(f"`{dotted(call.func)}` is not one of the project's ways to fail"))


def _shape(model: Precedent) -> object:
    call = model.call
    return (
        model.way,
        dotted(call.func),
        arguments_of(call).index(model.message),
        *(slots_of(model.way.callee, call) or ()),
    )


def _like(site: Site[ast.Assert], call: ast.Call, model: Precedent, kin: list[Precedent]) -> _Accepted:
    names, way = Names(site), model.way
    callee = spelled(names, model.site.scope, model.call.func)
    ours, theirs = slots_of(way.callee, call) or {}, slots_of(way.callee, model.call) or {}
    slot = slot_of(theirs, model.message)
    if slot not in ours or not (ours.keys() == theirs.keys() or surely_fits(way.callee, ours, slot)):
        raise RefusedError(f"the arguments do not fit `{callee}`")
    given = ours[slot]
    gap, message = _message(site, given.body if isinstance(given, ast.Lambda) else given, way)
    texts = {given: f"lambda: {gap}" if isinstance(model.message, ast.Lambda) else gap}
    shown = ast.Name("") if isinstance(message, Message) and message.has_fields else message
    check_helper(site, site.node.test, model, None if isinstance(shown, Message) else shown)
    if way.takes_condition and call.args:
        texts[call.args[0]] = CONDITION
    texts |= {node: _argument(names, key, node, kin) for key, node in ours.items() if node not in texts}
    if (
        any(other.role == "request" for other in kin)
        or any(map(status_of, ours.values()))
        or role_of(site.scope) == "request"
    ):
        if tells_too_much(site, site.node.test, message):
            raise RefusedError("a reply to a client may show only the request's own data")
    return failure_of(written(model, callee, call, texts), names, way, model.site), message


def _message(site: Site[ast.Assert], given: ast.expr, way: Way) -> tuple[str, ast.expr | Message]:
    """The gap for it in the statement, and the message."""
    own = site.node.msg
    is_own_small = own and len(walk(own)) <= _MOST_NODES
    if dotted(given) == _OWN_MESSAGE or (own and is_own_small and _is_repeated(own, given)):
        return own_message(site, way), own or message_for(site, site.node.test, lazy=False)
    match given:
        case ast.Call(ast.Name(marker), [inner], []) if marker in (*TRANSLATORS, "str"):
            gap, message = _message(site, inner, way)
            is_plain = not message.has_fields if isinstance(message, Message) else isinstance(message, ast.Constant)
            return f"{marker}({gap})" if marker != "str" and is_plain and is_at_hand(site, marker) else gap, message
    if not (read := read_message(given)):
        raise RefusedError("its message is not text")
    parts = (checked_field(site, part) if isinstance(part, Field) else _checked_text(site, part) for part in read.parts)
    return MESSAGE, Message(tuple(parts))


def _is_repeated(own: ast.expr, given: ast.expr) -> bool:
    return ast.dump(own) == ast.dump(given) or (read_message(own) or own) == read_message(given)


def _checked_text(site: Site[ast.Assert], text: str) -> str:
    if not text.replace("\n", "").replace("\t", "").isprintable() or MESSAGE in text or CONDITION in text:
        raise RefusedError("it holds characters that are not plain text")
    literals = (str(node.value) for node in walk(site.node.test) if isinstance(node, ast.Constant))
    if any(len(literal) > 2 and literal in text for literal in literals) and spells_a_secret(site.node.test):
        raise RefusedError("it repeats a secret from the condition")
    return text


def _argument(names: Names, slot: str, node: ast.expr, kin: list[Precedent]) -> str:
    """An argument beside the message, by what the project passes in the same place."""
    site = names.site
    passed = {model: slots[slot] for model in kin if slot in (slots := slots_of(model.way.callee, model.call) or {})}
    for model, theirs in passed.items():
        if len(walk(theirs)) <= _MOST_NODES and ast.dump(theirs) == ast.dump(node):
            return argument_like(names, model, theirs)
    if statuses := {model: theirs for model, theirs in passed.items() if status_of(theirs)}:
        return _status(names, node, statuses)
    if isinstance(node, ast.Constant) and isinstance(node.value, str | int | None):
        if "SystemExit" in lineage(kin[0].way.error) and not (isinstance(node.value, int) and 0 < node.value < 256):
            raise RefusedError("an exit needs a code that tells of failure")
        if all(
            type(theirs.value) is type(node.value)
            for theirs in passed.values()
            if isinstance(theirs, ast.Constant) and theirs.value is not None
        ):
            return (
                json.dumps(_checked_text(site, node.value), ensure_ascii=False)
                if isinstance(node.value, str)
                else repr(node.value)
            )
    elif any(is_variable(model.site.scope, theirs) for model, theirs in passed.items()):
        if (role_of(site.scope) != "request" and kin[0].role != "request") or is_from_client(site.scope, node):
            return checked_field(site, Field(ast.unparse(node))).code
    raise RefusedError("an argument is neither a plain literal nor one that the project passes there")


def _status(names: Names, node: ast.expr, statuses: dict[Precedent, ast.expr]) -> str:
    """Any status of failure, as a number or as the project spells another."""
    if not (status := status_of(node)):
        raise RefusedError("its status is not one from 400 to 599")
    model, theirs = next(iter(statuses.items()))
    name = {known.value: known.name for known in HTTPStatus}.get(status)
    # Python has renamed these, and not every library has followed.
    if isinstance(theirs, ast.Attribute) and name and status not in (413, 414, 416, 422):
        prefix = f"HTTP_{status}_" if theirs.attr.startswith(("HTTP_4", "HTTP_5")) else ""
        if prefix or last_name(theirs.value) == "HTTPStatus":
            return f"{spelled(names, model.site.scope, theirs.value)}.{prefix}{name}"
    return str(int(status))


def _cause(site: Site[ast.Assert], node: ast.stmt) -> str:
    """Only the error that a handler around the assert has caught, or None."""
    cause = getattr(node, "cause", None)
    handler = next((outer.node for outer in site.outwards() if isinstance(outer.node, ast.ExceptHandler)), None)
    if cause and not (isinstance(cause, ast.Constant) and cause.value is None):
        if not (handler and handler.name == dotted(cause)):
            raise RefusedError("its cause is not the error that is being handled")
    return f" from {ast.unparse(cause)}" if cause and handler else ""
