"""Evidence from where the assert stands."""

import ast
import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from assertlint.classify.access import Level, is_private
from assertlint.classify.case import Case
from assertlint.classify.checks import fails
from assertlint.classify.evidence.outside import reads_data
from assertlint.classify.outside import imports_any
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import conjuncts, dotted, last_name, walk, words

_PURPOSES = {
    "self-test": re.compile(r"^_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|invariant"),
    "validator-code": re.compile(r"(?:^|_)(?:validat|verif|assert|check(?:s|er)?(?:_|$))|Validat|Verifi"),
    "setter-code": re.compile(r"^(?:set|add|register|with|append|insert|configure)(?:_|[A-Z]|$)|__setitem__"),
}
_DEBUG_FLAG = re.compile(r"_*(?:(?:\w*_)?debug(?:ging|_\w*)?|paranoid)_*$", re.IGNORECASE)
_LOGGING = re.compile(r"_*(?:debug|dbg|log|trace|d?print)(?:_\w+)?")
_CONCURRENCY_LIBRARIES = words("asyncio anyio trio threading")
_MUCH_WORK = 5  # assignments


def cues(case: Case) -> Iterator[Cue]:
    scope, module = case.scope, case.module
    names = [outer.name for outer in scope.outwards() if outer.parent]
    if purpose := next((cue for cue, pattern in _PURPOSES.items() if any(map(pattern.search, names))), None):
        yield Cue(purpose, scope.qualname, scope.place)
    work = bisect_left(_assignments(scope), case.site.number)
    if work > 1 and not (case.origins("outside") or reads_data(scope)):
        yield Cue("mid-work", amount=min(work / _MUCH_WORK, 1))
    if handler := _translating_handler(case):
        yield Cue("error-translated", place=module.place(handler))
    is_given = case.origins("parameter") or case.origins("outside")
    is_in_private_module = any(map(is_private, module.name.split(".")[1:]))
    facts = {
        "constructor": case.is_in_constructor,
        "property-setter": scope.is_setter,
        "coroutine": isinstance(scope.node, ast.AsyncFunctionDef),
        "private-function": bool(scope.function) and is_private(scope.name),
        "debug-only": _is_for_debugging(case),
        "example": os.path.basename(os.path.dirname(module.path)) == "examples" and not is_given,
        "private-module": is_in_private_module and case.access(scope).level < Level.PUBLIC,
        "concurrent-module": imports_any(module, _CONCURRENCY_LIBRARIES),
        "typed-module": "TYPE_CHECKING" in module.top.bindings,
    }
    yield from (Cue(name) for name, holds in facts.items() if holds)


@cached
def _assignments(scope: Scope) -> list[int]:
    """The numbers of their statements. A fix may set `msg`, which must change no distance."""
    bindings = (bound for name, every in scope.bindings.items() if name not in ("msg", "message") for bound in every)
    return sorted({binding.site.number for binding in bindings if binding.value})


def _is_for_debugging(case: Case) -> bool:
    """Whether it runs only under a switch or as a script's own test, or is there for `-O` to remove a logging call."""
    for test, truth in case.site.branches():
        is_main = isinstance(test, ast.Compare) and dotted(test.left) == "__name__" and not case.origins("outside")
        if truth and (is_main or any(_DEBUG_FLAG.match(last_name(part)) for part in conjuncts(test))):
            return True
    for statement in case.scope.function.body[:2] if case.scope.function else ():
        match statement:
            case ast.If(ast.UnaryOp(ast.Not(), flag), [ast.Return()]) if _DEBUG_FLAG.match(last_name(flag)):
                return True
    match case.node:
        case ast.Assert(ast.Call(function, [text, *_]), None) if _LOGGING.fullmatch(last_name(function)):
            return any(isinstance(part, ast.Constant) and " " in str(part.value) for part in walk(text))
    return False


def _translating_handler(case: Case) -> ast.ExceptHandler | None:
    for site in case.site.outwards():
        around = site.parent and site.parent.node
        for handler in around.handlers if isinstance(around, ast.Try) and site.block is around.body else ():
            if handler.type and "AssertionError" in map(last_name, walk(handler.type)) and fails(handler.body[-1]):
                return handler
    return None
