"""Writes one of the project's failing statements for another check, without what belongs to its own."""

import ast
from contextlib import suppress

from assertlint.fix.form import why_not_a_call
from assertlint.fix.habits.arguments import arguments_of, slot_of, slots_of, surely_fits
from assertlint.fix.habits.callees import is_builtin
from assertlint.fix.habits.precedents import Precedent
from assertlint.fix.habits.roles import status_of
from assertlint.fix.habits.spelling import is_at_hand, is_variable, names_in, spelled
from assertlint.fix.habits.statement import failure_of, hides_from_type_checkers, own_message
from assertlint.fix.habits.topic import topic_of
from assertlint.fix.model import Failure, Message, UnfixableError, is_literal
from assertlint.fix.names import Names
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, root_name, walk
from assertlint.settings.template import CONDITION, MESSAGE

TRANSLATORS = ("_", "gettext")
_LONGEST_NAME = 100


def copied(site: Site[ast.Assert], condition: ast.expr, model: Precedent, kin: list[Precedent]) -> Failure:
    """`kin` are all those near that call the same. Raises UnfixableError if the statement does not work here."""
    names, way, call = Names(site), model.way, model.call
    check_helper(site, condition, model, site.node.msg)
    callee = spelled(names, model.site.scope, call.func)
    texts = {model.message: _message(site, model)}
    if way.takes_condition:
        texts[call.args[0]] = CONDITION
    for argument in arguments_of(call):
        if argument not in texts and _is_habitual(argument, model, kin, condition):
            with suppress(UnfixableError):
                texts[argument] = argument_like(names, model, argument)
    kept = ast.Call(call.func, [node for node in call.args if node in texts], [])
    kept.keywords = [named for named in call.keywords if named.value in texts]
    theirs, ours = slots_of(way.callee, call), slots_of(way.callee, kept)
    if not (theirs and ours and ours.items() <= theirs.items()):
        raise UnfixableError("its other arguments are about another check")
    if ours != theirs and not surely_fits(way.callee, ours, slot_of(ours, model.message)):
        raise UnfixableError("it may need its other arguments")
    return failure_of(written(model, callee, kept, texts), names, way, model.site)


def written(model: Precedent, callee: str, call: ast.Call, texts: dict[ast.expr, str]) -> str:
    arguments = [*map(texts.__getitem__, call.args), *(f"{named.arg}={texts[named.value]}" for named in call.keywords)]
    return f"{'raise ' if isinstance(model.site.node, ast.Raise) else ''}{callee}({', '.join(arguments)})"


def check_helper(
    site: Site[ast.Assert], condition: ast.expr, model: Precedent, message: ast.expr | Message | None
) -> None:
    if hides_from_type_checkers(model.way, site, condition):
        raise UnfixableError("type checkers would go on after it, as its return type is not `NoReturn`")
    if not model.way.takes_condition:
        return
    is_free = not message or (not message.has_fields if isinstance(message, Message) else is_literal(message))
    if not (is_free or isinstance(model.message, ast.Lambda)):
        raise UnfixableError("its message would be worked out even when the check passes")
    if reason := why_not_a_call(site, condition, None if isinstance(message, Message) else message):
        raise UnfixableError(reason)


def argument_like(names: Names, model: Precedent, argument: ast.expr) -> str:
    """One of the model's arguments, as the site can write it."""
    if dotted(argument):
        return spelled(names, model.site.scope, argument)
    text = model.site.module.segment(argument)
    if "\n" in text or any(spelled(names, model.site.scope, node) != dotted(node) for node in names_in(argument)):
        raise UnfixableError("an argument would mean something else here")
    return text


def _message(site: Site[ast.Assert], model: Precedent) -> str:
    marker = dotted(model.message.func) if isinstance(model.message, ast.Call) else ""
    is_marked = marker in TRANSLATORS and model.site.module is site.module and is_at_hand(site, marker)
    if is_marked and isinstance(getattr(site.node.msg, "value", None), str):
        return f"{marker}({MESSAGE})"
    return ("lambda: " if isinstance(model.message, ast.Lambda) else "") + own_message(site, model.way)


def _is_habitual(argument: ast.expr, model: Precedent, kin: list[Precedent], condition: ast.expr) -> bool:
    """Whether it says nothing about its own check alone: a plain status, or what all such checks pass."""
    if status_of(argument):
        return True
    if is_builtin(model.way.callee) or not _is_simple(argument):
        return False
    scope = model.site.scope
    if is_variable(scope, argument):
        tested = {dotted(node) for test in (model.test, condition) if test for node in walk(test)} - {scope.receiver}
        is_neutral = tested.isdisjoint([dotted(argument), root_name(argument)])
    else:
        is_neutral = not topic_of(scope, None, argument).words & model.topic.words
    dumped = ast.dump(argument)
    passing = [other for other in kin if dumped in map(ast.dump, filter(_is_simple, arguments_of(other.call)))]
    # A string or a constant's name, unlike a number, says something, so one function does not make it a habit.
    may_say_something = not is_variable(scope, argument) and not isinstance(getattr(argument, "value", None), int)
    is_spread = not may_say_something or len({other.site.scope for other in passing}) > 1
    return is_neutral and is_spread and 4 * len(passing) > 3 * len(kin)


def _is_simple(argument: ast.expr) -> bool:
    return isinstance(argument, ast.Constant) or 0 < len(dotted(argument)) < _LONGEST_NAME
