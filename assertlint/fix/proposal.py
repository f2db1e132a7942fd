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
from assertlint.fix.habits.arguments import parameters_of, slots_of, takes_message_alone
from assertlint.fix.habits.precedents import Precedent, precedents_calling
from assertlint.fix.habits.spelling import spelled
from assertlint.fix.habits.statement import argument_like, check_helper, failure_of, is_no_refusal, own_message, written
from assertlint.fix.habits.ways import Way, call_in, callee_of, is_builtin
from assertlint.fix.habits.web import is_from_client, is_in_view, reply_status, status_passed, tells_too_much
from assertlint.fix.messages import message_for
from assertlint.fix.model import Failure, Field, Message, UnfixableError
from assertlint.fix.names import Names
from assertlint.index.names import lineage, qualified
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk
from assertlint.settings.template import CONDITION, MESSAGE

__all__ = ["RefusedError", "accepted"]

_LONGEST = 1000  # characters
_MOST_NODES = 150
_STATUSES = [f"HTTP_{code}_{HTTPStatus(code).name}" for code in (400, 401, 403, 404, 409)]

_Passed = dict[Precedent, ast.expr]  # what each statement of the project's has in one place
_Accepted = tuple[Failure, ast.expr | Message]


def accepted(site: Site[ast.Assert], statement: str) -> _Accepted:
    """With its message, which is the assert's own node if it repeats that. Raises RefusedError."""
    node, call = _parsed(statement)
    name, names = dotted(call.func), Names(site)
    # The planner keeps a message that a test reads, so that is the one which must be fit for the statement.
    keeps = bool(site.node.msg and (is_quoted_in_tests(site) or quoting_test(site)))
    is_built_in = callee_of(site.scope, call.func) == name and is_builtin(name) and "Exception" in lineage(name)
    try:
        if is_built_in and isinstance(node, ast.Raise) and len(call.args) == 1 and takes_message_alone(name):
            gap, message = _message(site, call.args[0], Way(name, name), keeps)
            failure = failure_of(f"raise {names.builtin(name)}({gap})", names, Way(name, name))
        else:
            failure, message = _like_the_projects(names, site, call, keeps)
    except UnfixableError as reason:
        raise RefusedError(str(reason)) from None
    if is_no_refusal(failure.lineage, site.scope):
        raise RefusedError(f"`{name}` would mean something else to its caller")
    if (cause := getattr(node, "cause", None)) and failure.code.startswith("raise "):
        handler = next((outer.node for outer in site.outwards() if isinstance(outer.node, ast.ExceptHandler)), None)
        if ast.unparse(cause) not in ("None", handler and handler.name):
            raise RefusedError("its cause is not the error that is being handled")
        failure = failure._replace(code=f"{failure.code} from {ast.unparse(cause)}")
    return failure, message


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


def _like_the_projects(names: Names, site: Site[ast.Assert], call: ast.Call, keeps: bool) -> _Accepted:
    name, meant = dotted(call.func), callee_of(site.scope, call.func)
    namesakes = precedents_calling(site.module, last_name(call.func))
    # Files differ in whether they write `errors.Invalid` or `Invalid`.
    kin = [model for model in namesakes if model.way.callee == meant]
    kin = kin or [model for model in namesakes if f".{dotted(model.call.func)}".endswith(f".{name}")]
    if not kin:
        raise RefusedError(f"`{name}` is neither a built-in error nor one of the project's ways to fail")
    way = kin[0].way
    slots = slots_of(way.callee, call)
    theirs = {model: slots_of(way.callee, model.call) for model in kin if model.way == way}
    is_named = slots.keys() <= (parameters_of(way.callee) or {}).keys()
    is_sure = is_named or (len(slots) == 1 and takes_message_alone(way.callee))
    fitting = [model for model in theirs if is_sure or theirs[model].keys() == slots.keys()]
    given = {model: slots[slot] for model in fitting for slot in slots if theirs[model].get(slot) is model.message}
    if not given or (way.takes_condition and not call.args):
        raise RefusedError(f"the arguments do not fit `{name}`")
    model, text = next(iter(given.items()))
    gap, message = _message(site, text, way, keeps)
    check_helper(site, site.node.test, way, message)
    is_reply = {reply_status(way.error, call), *(other.status for other in kin)} != {None}
    is_sent = is_reply or (is_in_view(site.scope) and not is_builtin(way.error))
    if is_sent and tells_too_much(site, site.node.test, message):
        raise RefusedError("a reply to a client may show only the request's own data")
    texts = {text: gap, call.args[0]: CONDITION} if way.takes_condition else {text: gap}
    for slot, node in slots.items():
        if node not in texts:
            passed = {other: theirs[other][slot] for other in theirs if slot in theirs[other]}
            texts[node] = _argument(names, site, node, passed, is_sent)
    return written(names, model, call, texts), message


def _message(site: Site[ast.Assert], given: ast.expr, way: Way, keeps: bool) -> tuple[str, ast.expr | Message]:
    """The gap for it in the statement, and the message. The name `MESSAGE` stands for the assert's own."""
    own = site.node.msg
    if isinstance(given, ast.Call) and dotted(given.func) in ("_", "str") and given.args and not _is_same(own, given):
        given = given.args[0]
    if dotted(given) == "MESSAGE" or _is_same(own, given):
        return own_message(site, way), own or message_for(site, site.node.test, lazy=False)
    new = checked_message(site, given)
    return (own_message(site, way), own) if own and keeps else (MESSAGE, new)


def _is_same(theirs: ast.expr | None, given: ast.expr) -> bool:
    if not theirs or len(walk(theirs)) > _MOST_NODES:
        return False
    return ast.dump(theirs) == ast.dump(given) or (read_message(theirs) or theirs) == read_message(given)


def _argument(names: Names, site: Site[ast.Assert], node: ast.expr, passed: _Passed, is_sent: bool) -> str:
    """What the project passes in that place, another status or literal, or a field where it passes a variable."""
    variables = [model for model in passed if dotted(passed[model]) and not qualified(model.site.scope, passed[model])]
    for model, theirs in passed.items():
        if _is_same(theirs, node) and (model not in variables or dotted(theirs).startswith("self.")):
            return argument_like(names, model.site.scope, theirs)
        if isinstance(theirs, ast.Attribute) and theirs.attr.startswith("HTTP_4") and last_name(node) in _STATUSES:
            return f"{spelled(names, model.site.scope, theirs.value)}.{last_name(node)}"
    if any(map(status_passed, passed.values())):
        if (status := status_passed(node) or 0) < 400:
            raise RefusedError("its status is not one from 400 to 599")
        return str(int(status))
    kinds = {type(theirs.value) for theirs in passed.values() if isinstance(theirs, ast.Constant)} - {type(None)}
    match node:
        case ast.Constant(str(text)) if str in kinds or not kinds:
            return json.dumps(checked_text(site, text), ensure_ascii=False)
        case ast.Constant(int(number)) if type(number) in kinds or not kinds:
            return repr(number)
        case ast.Name() | ast.Attribute() if variables and (not is_sent or is_from_client(site.scope, node)):
            return checked_field(site, Field(ast.unparse(node))).code
    raise RefusedError("an argument is neither a plain literal nor one that the project passes there")
