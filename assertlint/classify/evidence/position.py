"""Evidence from where the assert stands."""

import ast
import math
import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from assertlint.classify.case import Case
from assertlint.classify.checks import fails
from assertlint.classify.outside import imports_any
from assertlint.classify.weights import Cue
from assertlint.index.index import cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import LOOPS, conjuncts, dotted, last_name, walk, words

_PURPOSES = {
    "self-test": re.compile(r"^_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|invariant"),
    "test-helper": re.compile(r"^assert_"),
    "validator-code": re.compile(r"(?:^|_)(?:validat|verif|check(?:s|er)?(?:_|$))|Validat|Verifi"),
    "shape-code": re.compile(r"(?:infer|compute|output|calc)\w*shapes?$|shape_?infer", re.IGNORECASE),
    "handler-code": re.compile(r"^_*(?:on|handle|visit|process|do)_|callback"),
    "setter-code": re.compile(r"^(?:set|add|register|with|append|insert|configure)(?:_|[A-Z]|$)|__setitem__"),
}
_DEBUG_FLAG = re.compile(r"_*(?:(?:\w*_)?debug(?:ging|_\w*)?|paranoid)_*$", re.IGNORECASE)
_LOGGING = re.compile(r"_*(?:debug|dbg|log|trace|d?print)(?:_\w+)?")
_MUCH_WORK = 20  # assignments


def cues(case: Case) -> Iterator[Cue]:
    scope = case.scope
    names = [outer.name for outer in scope.outwards() if outer.parent]
    if purpose := next((cue for cue, pattern in _PURPOSES.items() if any(map(pattern.search, names))), None):
        yield Cue(purpose, scope.qualname, scope.place)
    if _is_for_debugging(case):
        yield Cue("debug-only")
    if (work := bisect_left(_assignments(scope), case.site.number)) and not case.origins("outside"):
        yield Cue("mid-work", amount=min(math.log1p(work) / math.log1p(_MUCH_WORK), 1))
    if case.is_in_constructor:
        yield Cue("constructor")
    if handler := _translating_handler(case):
        yield Cue("error-translated", place=case.module.place(handler))
    if os.path.basename(os.path.dirname(case.module.path)) == "examples" and not case.origins(
        "parameter"
    ) + case.origins("outside"):
        yield Cue("example")
    # candidates
    if any(isinstance(site.node, LOOPS) for site in case.site.outwards()):
        yield Cue("in-loop")
    if any(part.startswith("_") and not part.startswith("__") for part in case.module.name.split(".")[1:]):
        yield Cue("private-module")
    if scope.name.startswith("_") and not scope.name.startswith("__"):
        yield Cue("private-function")
    if scope.parent and scope.parent.kind == "function":
        yield Cue("nested-function")
    if imports_any(case.module, words("asyncio anyio trio threading")):
        yield Cue("concurrent-module")
    if imports_any(case.module, words("numpy torch jax tensorflow pandas scipy")):
        yield Cue("array-module")
    if "TYPE_CHECKING" in case.module.text:
        yield Cue("typed-module")
    if isinstance(scope.node, ast.AsyncFunctionDef):
        yield Cue("async-code")
    if scope.is_setter:
        yield Cue("property-setter")
    mine = {dotted(n) for n in case.nodes} - {"", "self", "len", "isinstance"}
    for test, truth in case.site.branches():
        if not case.always_fails and not mine.isdisjoint(map(dotted, walk(test))):
            yield Cue("same-value-if" if truth else "same-value-else")
        break
    nxt = case.site.block[case.site.position + 1 : case.site.position + 2]
    if nxt and isinstance(nxt[0], ast.Return) and dotted(nxt[0].value) in mine:
        yield Cue("before-return")
    if any(
        isinstance(n, ast.Assign) and isinstance(n.targets[0], ast.Attribute) and dotted(n.value) in mine
        for n in case.site.block[case.site.position + 1 : case.site.position + 12]
    ):
        yield Cue("before-store")
    if re.search(r"Config|Setting|Option|Param", scope.qualname):
        yield Cue("config-class")
    if re.search(r":param |@param |Args:|Parameters\n", case.module.text):
        yield Cue("documented-module")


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
