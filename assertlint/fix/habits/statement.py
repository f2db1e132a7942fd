"""Writes one of the project's failing statements for another check."""

import ast
import re

from assertlint.fix.form import is_ready_text, makes_text, why_not_a_call
from assertlint.fix.habits.arguments import arguments_of, parameters_of, slots_of, takes_message_alone
from assertlint.fix.habits.precedents import Precedent, precedents_near
from assertlint.fix.habits.spelling import names_in, spelled
from assertlint.fix.habits.ways import Way, foreign_bases, is_builtin
from assertlint.fix.habits.web import status_passed
from assertlint.fix.messages import introduced
from assertlint.fix.model import Failure, Message, UnfixableError, is_literal
from assertlint.fix.names import Names, is_rebound
from assertlint.fix.narrowing import narrowing_relied_on
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import full_name, lineage, method, qualified
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import always_fails, dotted, last_name, walk
from assertlint.settings.template import CONDITION, MESSAGE

_NO_REFUSAL = re.compile(
    r"^Stop\w*Iteration|^KeyboardInterrupt|^Warning|^HTTP(?:Ok|Created|Found|SeeOther|Moved|NotMod)"
)


def copied(site: Site[ast.Assert], condition: ast.expr, model: Precedent, kin: list[Precedent]) -> Failure:
    """`kin` are those that raise the same. Raises UnfixableError if the statement does not work here."""
    names, way, call = Names(site), model.way, model.call
    check_helper(site, condition, way, site.node.msg)
    texts = {call.args[0]: CONDITION} if way.takes_condition else {}
    texts[model.message] = own_message(site, way)
    others = [argument for argument in arguments_of(call) if argument not in texts]
    if slots_of(way.callee, call) and all(_is_habitual(argument, model, kin) for argument in others):
        texts |= {argument: argument_like(names, model.site.scope, argument) for argument in others}
    elif takes_message_alone(way.callee) and not way.takes_condition:
        call = ast.Call(call.func, [model.message], [])
    else:
        raise UnfixableError("its other arguments are about another check")
    return written(names, model, call, texts)


def _is_habitual(argument: ast.expr, model: Precedent, kin: list[Precedent]) -> bool:
    """Whether it says nothing about its own check alone: a status, or a literal or field that all such checks pass."""
    text = model.site.module.segment(argument)
    if dotted(argument).startswith("self."):
        is_neutral = text not in map(dotted, walk(model.test or argument))
    else:  # a string says something, so one function does not make it a habit
        is_neutral = isinstance(argument, ast.Constant) and (
            text.isdigit() or kin[0].site.scope is not kin[-1].site.scope
        )
    is_shared = all(text in map(other.site.module.segment, arguments_of(other.call)) for other in kin)
    return bool(status_passed(argument)) or (is_neutral and is_shared and not is_builtin(model.way.callee))


def argument_like(names: Names, theirs: Scope, argument: ast.expr) -> str:
    """An argument that is passed in `theirs`, as the site can write it."""
    if dotted(argument):
        return spelled(names, theirs, argument)
    text = theirs.module.segment(argument)
    if "\n" in text or not all(
        qualified(theirs, name) and spelled(names, theirs, name) == dotted(name) for name in names_in(argument)
    ):
        raise UnfixableError("an argument would mean something else here")
    return text


def written(names: Names, model: Precedent, call: ast.Call, texts: dict[ast.expr, str]) -> Failure:
    """The model's statement with the arguments of `call`, each of which has its code in `texts`."""
    is_success = any(text == "False" or (text.isdecimal() and int(text) % 256 == 0) for text in texts.values())
    if is_success and "SystemExit" in lineage(model.way.error):
        raise UnfixableError("an exit needs a code that tells of failure")
    arguments = [*map(texts.__getitem__, call.args), *(f"{named.arg}={texts[named.value]}" for named in call.keywords)]
    code = f"{spelled(names, model.site.scope, model.call.func)}({', '.join(arguments)})"
    failure = failure_of(f"raise {code}" if isinstance(model.site.node, ast.Raise) else code, names, model.way)
    return failure._replace(source=model.site.place)


def failure_of(code: str, names: Names, way: Way) -> Failure:
    error = way.error
    has_own_text = isinstance(error, Scope) and (method(error, "__init__") or method(error, "__str__"))
    is_plain = way.callee == error and code.endswith(f"({MESSAGE})") and all(map(is_builtin, foreign_bases(error)))
    return Failure(
        code,
        frozenset(names.imports),
        error if isinstance(error, str) else full_name(error),
        lineage(error),
        keeps_text=is_plain and not has_own_text and "KeyError" not in lineage(error),
        variable="" if way.takes_condition else _message_variable(names.module),
    )


@cached
def _message_variable(module: Module) -> str:
    """The name that most of the project's messages are first given to, as in `msg = ...`."""
    used = [last_name(precedent.message) for precedent in precedents_near(module)]
    commonest = max(sorted(set(used) - {""}), key=used.count, default="")
    return commonest if 2 * used.count("") < len(used) and re.search("msg|message", commonest) else ""


def own_message(site: Site[ast.Assert], way: Way) -> str:
    """The gap for the assert's message. That may be any object, but an exit takes a number for its code."""
    message = site.node.msg
    takes_anything = parameters_of(way.callee) is None and all(map(is_builtin, foreign_bases(way.callee)))
    if not message or makes_text(message) or is_ready_text(site, message):
        return MESSAGE
    if (takes_anything or introduced(site)) and "SystemExit" not in lineage(way.error):
        return MESSAGE
    if is_rebound(site, "str") or introduced(site):
        raise UnfixableError("its message may not be text")
    return f"str({MESSAGE})"


def check_helper(site: Site[ast.Assert], condition: ast.expr, way: Way, message: ast.expr | Message | None) -> None:
    """Raises UnfixableError if a call of a helper would lose something that `raise` keeps."""
    is_typed = (always_fails(condition) and getattr(site.scope.node, "returns", None)) or narrowing_relied_on(
        site, condition
    )
    if (
        is_typed
        and isinstance(way.callee, Scope)
        and way.callee.function
        and not re.search("NoReturn|Never", way.callee.text)
    ):
        raise UnfixableError("type checkers would go on after it, as its return type is not `NoReturn`")
    is_costly = message and (message.has_fields if isinstance(message, Message) else not is_literal(message))
    if way.takes_condition and is_costly:
        raise UnfixableError("its message would be worked out even when the check passes")
    if way.takes_condition and (reason := why_not_a_call(site, condition, None)):
        raise UnfixableError(reason)


def is_no_refusal(names: frozenset[str], scope: Scope) -> bool:
    """Whether a class of that lineage is taken for something else, as a property's AttributeError is by `hasattr`."""
    return any(map(_NO_REFUSAL.search, names)) or (
        "AttributeError" in names and scope.is_property and not scope.is_setter
    )
