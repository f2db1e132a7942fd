"""Writes one of the project's failing statements for another place, if it is shown to work there."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from assertlint.fix.habits.endings import Callee, Ending, callee_of, constructor_of, fits, takes_one_argument
from assertlint.fix.habits.precedents import Precedent, precedents_in
from assertlint.fix.habits.spelling import at, is_at_hand, spelled
from assertlint.fix.habits.status import bad_request_like, status_fit, status_of
from assertlint.fix.habits.text import keeps_text
from assertlint.fix.plan.annotations import is_annotated
from assertlint.fix.plan.form import why_not_a_call
from assertlint.fix.plan.model import Habit, UnfixableError, always_fails, is_literal
from assertlint.fix.plan.names import Names, is_rebound, nodes_of
from assertlint.fix.plan.narrowing import narrowing_relied_on
from assertlint.fix.plan.texts import is_bound, is_text
from assertlint.fix.render.quotes import usual_quote
from assertlint.program.errors import class_names
from assertlint.program.model import CONSTRUCTORS, Module, Scope, Site, query
from assertlint.program.resolve import Foreign, enclosing_class, enclosing_method, full_name, home_of, lineage, lookup
from assertlint.settings.template import CONDITION, MESSAGE
from assertlint.summary.steps import start_of
from assertlint.summary.syntax import dotted, last_name, root_name, walk, words

_FOR_THE_MESSAGE = re.compile(r"msg|message|reason|detail|text|descr|args|why")
_FOR_THE_NAME = words("attr attribute field field_name param param_name parameter argument arg_name option")
_TRANSLATES = words("_ gettext")
_FOR_THE_VALUE = words("value val got actual given")  # parameters that take whatever was refused


class Check(NamedTuple):
    site: Site[ast.stmt]
    condition: ast.expr
    message: ast.expr | None  # None for one of ours
    words: frozenset[str] = frozenset()


def like(precedent: Precedent, check: Check) -> Habit | None:
    """The precedent's statement, with the arguments that carry over."""
    with suppress(UnfixableError):
        return _Writer(precedent, check).habit()
    return None


def plainly(error: Callee, check: Check, precedent: Precedent | None = None) -> Habit | None:
    """`raise error(message)`."""
    names, constructor = Names(check.site), constructor_of(error)
    with suppress(UnfixableError):
        if takes_one_argument(error) and (not constructor or _FOR_THE_MESSAGE.search(constructor.parameters[0])):
            code = f"raise {spelled(names, error)}({message_for(error, check)})"
            return habit_of(code, names, Ending(error, error), check, precedent)
    return None


def habit_of(code: str, names: Names, ending: Ending, check: Check, precedent: Precedent | None = None) -> Habit:
    return Habit(
        code,
        frozenset(names.imports),
        full_name(ending.error),
        class_names(ending.error),
        keeps_text(code, ending),
        ending.callee == ending.error,
        precedent.site.place if precedent else None,
        precedent.variable if precedent and _is_free(check.site.scope, precedent.variable) else "",
    )


def message_for(callee: Callee, check: Check) -> str:
    """An assert's message may be any object, but what takes a message may count on a string."""
    is_plain = not check.message or is_text(check.site, check.message)
    return MESSAGE if _takes_anything(callee) or is_plain or is_rebound(check.site, "str") else f"str({MESSAGE})"


def _takes_anything(callee: Callee) -> bool:
    return callee.library == "builtins" if isinstance(callee, Foreign) else not constructor_of(callee)


def hides_from_type_checkers(ending: Ending, check: Check) -> bool:
    if ending.is_declared or not is_annotated(check.site.scope):
        return False
    return always_fails(check.condition) or bool(narrowing_relied_on(check.site, check.condition))


def _is_free(scope: Scope, name: str) -> bool:
    """Whether the name means nothing in a function but the messages of its other checks."""
    if not name or scope.kind != "function" or name in scope.body.signature:
        return False
    theirs = {each.message for each in precedents_in(scope.module) if each.site.scope is scope}
    uses = (node for node in nodes_of(scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    return name not in scope.body.shared and all(node in theirs for node in uses if node.id == name)


def _subjects(scope: Scope, test: ast.expr) -> list[ast.expr]:
    """The variables and fields that a condition is about, parameters first."""
    receiver = (enclosing_method(scope) or scope).receiver
    found: list[ast.expr] = [
        node
        for node in walk(test)
        if (isinstance(node, ast.Name) and node.id != receiver and is_bound(scope, node.id, start_of(test)))
        or (isinstance(node, ast.Attribute) and dotted(node.value) == receiver)
    ]
    return sorted(found, key=lambda node: (dotted(node) not in scope.parameters, start_of(node)))


@query
def _arguments_given(module: Module, callee: Callee) -> tuple[int, Counter[str]]:
    """How many of a file's checks call it, and how often each argument comes up."""
    calls = [each.call for each in precedents_in(module) if each.ending.callee == callee]
    given = (node for call in calls for node in (*call.args, *(each.value for each in call.keywords)))
    return len(calls), Counter(map(ast.dump, given))


class _Writer:
    """Its methods raise UnfixableError for what does not carry over."""

    def __init__(self, precedent: Precedent, check: Check) -> None:
        self.precedent, self.check = precedent, check
        self.site, self.theirs = check.site, precedent.site
        self.callee = precedent.ending.callee
        self.names = Names(check.site)

    def habit(self) -> Habit:
        precedent, check = self.precedent, self.check
        if isinstance(self.theirs.node, ast.Expr) and hides_from_type_checkers(precedent.ending, check):
            raise UnfixableError
        if precedent.tests_itself:
            # The helper gets its message even when all is well, so that must do nothing.
            is_harmless = isinstance(precedent.message, ast.Lambda) or not check.message or is_literal(check.message)
            if not is_harmless or why_not_a_call(self.site, check.condition, check.message):
                raise UnfixableError
        keyword = "raise " if isinstance(self.theirs.node, ast.Raise) else ""
        code = f"{keyword}{self._callee()}({', '.join(self._arguments())})"
        return habit_of(code, self.names, precedent.ending, check, precedent)

    def _callee(self) -> str:
        named = self.precedent.call.func
        if lookup(self.theirs.scope, named):
            return spelled(self.names, self.callee, (self.theirs.scope, named))
        name = self._variable(named, is_called=True)
        if callee_of(self.site.scope, at(self.site, name)) != self.callee:
            raise UnfixableError
        return name

    def _arguments(self) -> Iterator[str]:
        call, kept = self.precedent.call, ast.Call(self.precedent.call.func, [], [])
        for index, argument in enumerate(call.args):
            with suppress(UnfixableError):
                if len(kept.args) == index:
                    yield self._argument(argument)
                    kept.args.append(argument)
        for keyword in call.keywords:
            with suppress(UnfixableError):
                if keyword.arg:
                    yield f"{keyword.arg}={self._argument(keyword.value)}"
                    kept.keywords.append(keyword)
        is_whole = len(kept.args + kept.keywords) == len(call.args + call.keywords)
        fit = fits(self.callee, kept)
        if self.precedent.message not in walk(kept) or not (is_whole if fit is None else fit):
            raise UnfixableError

    def _argument(self, node: ast.expr) -> str:
        precedent = self.precedent
        if node is precedent.message:
            marker = dotted(node.func) if isinstance(node, ast.Call) else ""
            is_marked = marker in _TRANSLATES and self.theirs.module is self.site.module
            if is_marked and is_at_hand(self.site, marker) and type(getattr(self.check.message, "value", 0)) is str:
                return f"{marker}({MESSAGE})"
            return "lambda: " * isinstance(node, ast.Lambda) + message_for(self.callee, self.check)
        if node is precedent.test:
            return CONDITION
        if _takes_anything(self.callee) and self._is_variable(node):
            raise UnfixableError  # no parameter says what it stands for, so it was about that check alone
        theirs, ours = _subjects(self.theirs.scope, precedent.test), _subjects(self.site.scope, self.check.condition)
        taking = self._parameters_taking(node)
        is_a_name = isinstance(node, ast.Constant) and node.value in {last_name(each).lstrip("_") for each in theirs}
        if is_a_name or (taking & _FOR_THE_NAME and not self._is_known_here(node)):
            if not (ours and (is_a_name or self._takes_text(node))):
                raise UnfixableError
            return last_name(ours[0]).lstrip("_").join([usual_quote(self.site.module, '"')] * 2)
        if dotted(node) in map(dotted, theirs) and taking & _FOR_THE_VALUE and ours and type(ours[0]) is ast.Name:
            return ours[0].id
        return self._variable(node) if self._is_variable(node) else self._constant(node)

    def _is_variable(self, node: ast.expr) -> bool:
        scope = self.theirs.scope
        return bool(dotted(node) and home_of(scope, root_name(node)).parent and not lookup(scope, node))

    def _is_known_here(self, node: ast.expr) -> bool:
        with suppress(UnfixableError):
            return self._is_variable(node) and bool(self._variable(node))
        return False

    def _takes_text(self, node: ast.expr) -> bool:
        return isinstance(getattr(node, "value", None), str) or last_name(node) == "name"

    def _parameters_taking(self, node: ast.expr) -> set[str | None]:
        call = self.precedent.call
        if function := constructor_of(self.callee):
            return {*function.body.signature.receiving(node, call, bool(function.receiver))}
        return {each.arg for each in call.keywords if each.value is node}

    def _constant(self, node: ast.expr) -> str:
        if not (status_of(node) or (self._is_usual(node) and (dotted(node) or isinstance(node, ast.Constant)))):
            raise UnfixableError
        code = self.theirs.module.segment(node)
        if isinstance(node, ast.Name | ast.Attribute):
            code = spelled(self.names, None, (self.theirs.scope, node))
        if status_of(node) and status_fit(self.precedent, self.check.words) < 0:
            if isinstance(node, ast.Name):
                raise UnfixableError
            return bad_request_like(code)
        if "\n" in code:
            raise UnfixableError
        return code

    def _is_usual(self, node: ast.expr) -> bool:
        """Whether most of the file's checks give the same, so that it says nothing about just this one."""
        calls, given = _arguments_given(self.theirs.module, self.callee)
        count = given[ast.dump(node)]
        return 2 * count > calls and (count > 1 or not isinstance(getattr(node, "value", None), str))

    def _variable(self, node: ast.expr, *, is_called: bool = False) -> str:
        """A local name, or an attribute of one, that holds the same sort of thing here."""
        scope, theirs = self.site.scope, self.theirs.scope
        root, dot, rest = dotted(node).partition(".")
        ours, other = enclosing_method(scope), enclosing_method(theirs)
        if other and root == other.receiver:
            if not ours or ours.receiver != root or home_of(scope, root) is not ours:
                raise UnfixableError
            cls = enclosing_class(scope)
            is_set = ours.name not in CONSTRUCTORS or is_bound(ours, dotted(node), start_of(self.site.node))
            works = (is_called and "." not in rest) or not dot or (cls and other.owner in lineage(cls) and is_set)
        else:
            is_alike = theirs is scope or (theirs.module is scope.module and root in theirs.parameters)
            is_in_doubt = dot and root in map(dotted, walk(self.check.condition))
            works = (is_called or is_alike) and is_bound(scope, root, start_of(self.site.node)) and not is_in_doubt
        if not works:
            raise UnfixableError
        return dotted(node)
