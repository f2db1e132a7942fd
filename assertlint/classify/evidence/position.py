"""Evidence from where the assert stands."""

import ast
import math
import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from assertlint.classify.access import Level, is_private
from assertlint.classify.case import Case
from assertlint.classify.checks import fails
from assertlint.classify.evidence.outside import reads_data
from assertlint.classify.weights import Cue
from assertlint.index.handlers import handlers_around
from assertlint.index.index import Index, cached
from assertlint.index.scope import Scope
from assertlint.index.syntax import conjuncts, dotted, last_name, walk
from assertlint.settings.model import COPY_NAME
from assertlint.sources.project import Package

_SELF_TEST = re.compile(r"^_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|invariant")
_DEBUG_FLAG = re.compile(r"_*(?:(?:\w*_)?debug(?:ging|_\w*)?|paranoid)_*$", re.IGNORECASE)
_LOGGING = re.compile(r"_*(?:debug|dbg|log|trace|d?print)(?:_\w+)?")
_MUCH_WORK = 5  # assignments


def cues(case: Case) -> Iterator[Cue]:
    scope, module = case.scope, case.module
    work = bisect_left(_assignments(scope), case.site.number)
    if work and not (case.origins("outside") or reads_data(scope)):  # in a reader, values arrive all the way through
        yield Cue("mid-work", amount=min(work / _MUCH_WORK, 1))
    if share := _share_with_type_comments(scope.index, module.package):
        yield Cue("type-checked", amount=math.sqrt(share))
    for handler in handlers_around(case.site):
        if "AssertionError" in handler.caught and handler.body and fails(handler.body[-1]):
            yield Cue("error-translated", place=handler.place)
            break
    is_given = case.origins("parameter") or case.origins("outside")
    is_in_private_module = any(map(is_private, module.name.split(".")[1:]))
    facts = {
        "self-test": any(_SELF_TEST.search(outer.name) for outer in scope.outwards() if outer.parent),
        "example": os.path.basename(os.path.dirname(module.path)) == "examples" and not is_given,
        "debug-only": _is_for_debugging(case),
        "private-code": case.access(scope).level is Level.PRIVATE and case.settings.public_api is None,
        "private-module": is_in_private_module and case.access(scope).level < Level.PUBLIC,
        "constructor": case.is_in_constructor,
        "property-setter": scope.is_setter,
        "subclass": scope.owner and getattr(scope.owner.node, "bases", None),
        "coroutine": isinstance(scope.node, ast.AsyncFunctionDef),
    }
    yield from (Cue(name) for name, holds in facts.items() if holds)


@cached
def _share_with_type_comments(index: Index, package: Package) -> float:
    """Of its files, without the one that a fix may add."""
    texts = [index.texts.of(path) for path in package.files if os.path.basename(path) != f"{COPY_NAME}.py"]
    return sum(b"# type: ignore" in text for text in texts) / max(len(texts), 1)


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
    match case.node:
        case ast.Assert(ast.Call(function, [text, *_]), None) if _LOGGING.fullmatch(last_name(function)):
            return any(isinstance(part, ast.Constant) and " " in str(part.value) for part in walk(text))
    return False
