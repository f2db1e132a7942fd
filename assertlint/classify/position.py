"""Evidence from where the assert stands."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from assertlint.classify.case import Case, Cue
from assertlint.facts.bindings import reaching
from assertlint.facts.flow import Step, block_around, end_of, steps
from assertlint.facts.guards import is_check
from assertlint.facts.references import CONSTRUCTORS
from assertlint.findings import Place
from assertlint.program.scope import Scope, per_scope
from assertlint.summary.syntax import conjuncts, dotted, last_name

_VALIDATOR = re.compile(r"(?:^|_)(?:validat|verif|check(?:s|er)?(?:_|$))|Validat|Verifi", re.IGNORECASE)
_SHAPE_CODE = re.compile(r"(?:infer|compute|output|calc)\w*shapes?$|shape_?infer", re.IGNORECASE)
_SELF_TEST = re.compile(r"_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|__main__$|\w*invariant")
_READER = re.compile(r"(?:^|_)(?:i?read|pars|load|decod|decompil|deserial|unpack|from_|receiv|recv)")
_READING = re.compile(r"\b(?:(?:unpack|read|recv|_?parse)\w*|loads?|decode|splitlines|from_?(?:string|buffer|bytes))\(")
_DEBUG_FLAG = re.compile(r"_*(?:(?:\w*_)?debug(?:ging|_\w*)?|TYPE_CHECKING|paranoid)_*$", re.IGNORECASE)
_DEBUG_FUNCTION = re.compile(r"\n\s+if not [\w.]*(?:DEBUG|debug__):\s+return\b")
_LOOK_AHEAD = 4
_OPENING_STEPS = 12


def position_cues(case: Case) -> Iterator[Cue]:
    yield from _purpose(case)
    if switch := _debug_switch(case):
        yield Cue("debug-only", "It runs only under a debugging switch.", switch)
    is_outside_data = case.trail and case.trail.level is None
    work = _work(case.scope)
    if len(work) > _OPENING_STEPS and work[_OPENING_STEPS].point < case.point and not is_outside_data:
        yield Cue("mid-work", "It stands well inside the function's work, not where values arrive.", case.place)
    if case.scope.name in CONSTRUCTORS:
        yield Cue("constructor", "It stands in a constructor, where settings arrive.", case.place)
    if handler := _translating_handler(case):
        sentence = "A handler turns its failure into another error, so it is expected to fail."
        yield Cue("error-translated", sentence, case.module.place(handler))
    if returned := _returned_subject(case):
        yield Cue("postcondition", "It checks a result just before that is returned.", case.module.place(returned))


def _purpose(case: Case) -> Iterator[Cue]:
    scope = case.scope
    names = [outer.name for outer in scope.outwards() if outer.parent]
    entry = case.trail.entry if case.trail else scope
    if any(map(_SELF_TEST.match, names)):
        yield Cue("self-test", f"`{scope.qualname}` tests the package's own work.", scope.place)
    elif entry.name.startswith("assert_"):
        yield Cue("test-helper", "It is part of a helper for tests, which is meant to assert.", entry.place)
    elif any(map(_VALIDATOR.search, names)):
        yield Cue("validator-code", f"By its name, `{scope.qualname}` is there to validate.", scope.place)
    elif any(map(_SHAPE_CODE.search, names)):
        yield Cue("shape-code", f"By its name, `{scope.qualname}` works out shapes.", scope.place)
    elif _is_reader(scope):
        yield Cue("reader-code", f"`{scope.qualname}` reads or parses data.", scope.place)


@per_scope
def _is_reader(scope: Scope) -> bool:
    if scope.kind != "function":
        return False
    return bool(_READER.search(scope.name)) or len(_READING.findall(scope.module.masked, scope.header, scope.end)) > 1


def _debug_switch(case: Case) -> Place | None:
    for block in case.site.blocks:
        if isinstance(block, ast.If) and _is_debug_branch(block, case):
            return case.module.place(block)
    return case.scope.place if _returns_unless_debugging(case.scope) else None


@per_scope
def _returns_unless_debugging(scope: Scope) -> bool:
    masked = scope.masked if scope.kind == "function" else ""
    return ("DEBUG:" in masked or "debug__:" in masked) and bool(_DEBUG_FUNCTION.search(masked))


def _is_debug_branch(block: ast.If, case: Case) -> bool:
    if block_around(block, case.point) is not block.body:
        return False
    main = isinstance(block.test, ast.Compare) and dotted(block.test.left) == "__name__"
    return main or any(_DEBUG_FLAG.match(last_name(part)) for part in conjuncts(block.test))


@per_scope
def _work(scope: Scope) -> list[Step]:
    """The steps that are no checks, in any form, so that a fix changes no distance."""
    return [step for step in steps(scope) if not is_check(step.node)]


def _translating_handler(case: Case) -> ast.ExceptHandler | None:
    blocks = (block for block in case.site.blocks if isinstance(block, ast.Try))
    for handler in (each for block in blocks if case.point < end_of(block.body[-1]) for each in block.handlers):
        last = handler.body[-1]
        is_named = handler.type and "AssertionError" in case.module.segment(handler.type)
        if is_named and isinstance(last, ast.Raise) and isinstance(last.exc, ast.Call):
            return handler
    return None


def _returned_subject(case: Case) -> ast.AST | None:
    checked = [case.computed_subject, *(subject.node for subject in case.subjects)]
    roots = {dotted(node).partition(".")[0] for node in checked} - {""}
    following = bisect_right(_work(case.scope), case.point, key=attrgetter("point"))
    for step in _work(case.scope)[following : following + _LOOK_AHEAD]:
        if isinstance(step.node, ast.Return) and (name := dotted(step.node.value)) in roots:
            found, from_entry = reaching(case.scope, name, case.point)
            return step.node if found and not from_entry else None
    return None
