"""Evidence from where the assert stands."""

import ast
import os
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.classify.content import is_reader
from assertlint.findings import Place
from assertlint.program.calls import callees
from assertlint.program.model import Scope, query
from assertlint.program.origins import COMMAND_LINE, ENVIRONMENT
from assertlint.program.proof import is_check
from assertlint.summary.steps import Step, block_around, end_of
from assertlint.summary.syntax import conjuncts, dotted, last_name, walk

_VALIDATOR = re.compile(r"(?:^|_)(?:validat|verif|check(?:s|er)?(?:_|$))|Validat|Verifi", re.IGNORECASE)
_SHAPE_CODE = re.compile(r"(?:infer|compute|output|calc)\w*shapes?$|shape_?infer", re.IGNORECASE)
_SELF_TEST = re.compile(r"_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|__main__$|\w*invariant")
_DEBUG_FLAG = re.compile(r"_*(?:(?:\w*_)?debug(?:ging|_\w*)?|TYPE_CHECKING|paranoid)_*$", re.IGNORECASE)
_LOGGING = re.compile(r"_*(?:debug|dbg|log|trace|d?print)(?:_\w+)?")
_OPENING_STEPS = 12


PRIORS = {
    "self-test": -3.0,
    "validator-code": 1.0,
    "shape-code": 1.0,
    "debug-only": -4.0,
    "constructor": 0.4,
    "mid-work": -0.5,
    "reader-code": 0.5,
    "test-helper": -1.5,
    "error-translated": 3.0,
}


def cues(case: Case) -> Iterator[Cue]:
    yield from _purpose(case)
    if switch := _debug_switch(case):
        yield Cue("debug-only", "It runs only under a debugging switch.", switch)
    elif _only_logs(case.node):
        yield Cue("debug-only", "It logs, and is an assert so that `-O` removes the call.", case.place)
    work = _work(case.scope)
    if (
        len(work) > _OPENING_STEPS
        and work[_OPENING_STEPS].point < case.point
        and not (case.outside_origin or case.checks_format)
    ):
        yield Cue("mid-work", "It stands well inside the function's work, not where values arrive.", case.place)
    if case.is_in_constructor:
        yield Cue("constructor", "It stands in a constructor, where settings arrive.", case.place)
    if handler := _translating_handler(case):
        sentence = "A handler turns its failure into another error, so it is expected to fail."
        yield Cue("error-translated", sentence, case.module.place(handler))


def _purpose(case: Case) -> Iterator[Cue]:
    scope = case.scope
    names = [outer.name for outer in scope.outwards() if outer.parent]
    entry = case.origin.entry if case.origin else scope
    if any(map(_SELF_TEST.match, names)):
        yield Cue("self-test", f"`{scope.qualname}` tests the package's own work.", scope.place)
    elif _checks_an_example(case):
        yield Cue("self-test", "It shows what an example does.", case.place)
    elif entry.name.startswith("assert_"):
        yield Cue("test-helper", "It is part of a helper for tests, which is meant to assert.", entry.place)
    elif any(map(_VALIDATOR.search, names)):
        yield Cue("validator-code", f"By its name, `{scope.qualname}` is there to validate.", scope.place)
    elif any(map(_SHAPE_CODE.search, names)):
        yield Cue("shape-code", f"By its name, `{scope.qualname}` works out shapes.", scope.place)
    elif is_reader(scope):
        yield Cue("reader-code", f"`{scope.qualname}` reads or parses data.", scope.place)


def _checks_an_example(case: Case) -> bool:
    """An example's own data is no input, though its options and arguments are."""
    is_example = os.path.basename(os.path.dirname(case.module.path)) == "examples"
    has_option = case.outside_origin and case.outside_origin.name in (COMMAND_LINE, ENVIRONMENT)
    return is_example and not case.origin and not has_option


def _only_logs(node: ast.Assert) -> bool:
    match node:
        case ast.Assert(test=ast.Call(func=called, args=[text, *_]), msg=None) if _LOGGING.fullmatch(last_name(called)):
            return any(isinstance(each, ast.Constant) and " " in str(each.value) for each in walk(text))
    return False


def _debug_switch(case: Case) -> Place | None:
    for block in case.site.blocks:
        if isinstance(block, ast.If) and _is_debug_branch(block, case):
            return case.module.place(block)
    return case.scope.place if _returns_unless_debugging(case.scope) else None


@query
def _returns_unless_debugging(scope: Scope) -> bool:
    for statement in scope.function.body[:3] if scope.function else ():
        match statement:
            case ast.If(test=ast.UnaryOp(op=ast.Not(), operand=flag), body=[ast.Return()]) if _DEBUG_FLAG.match(
                last_name(flag)
            ):
                return True
    return False


def _is_debug_branch(block: ast.If, case: Case) -> bool:
    if block_around(block, case.point) is not block.body:
        return False
    main = isinstance(block.test, ast.Compare) and dotted(block.test.left) == "__name__"
    return (main and not case.outside_origin) or any(
        _DEBUG_FLAG.match(last_name(part)) for part in conjuncts(block.test)
    )


@query
def _work(scope: Scope) -> list[Step]:
    """The steps that are no checks, in any form, so that a fix changes no distance."""
    return [step for step in scope.body.steps if not is_check(step.node)]


def _translating_handler(case: Case) -> ast.ExceptHandler | None:
    blocks = (block for block in case.site.blocks if isinstance(block, ast.Try))
    for handler in (each for block in blocks if case.point < end_of(block.body[-1]) for each in block.handlers):
        is_named = handler.type and "AssertionError" in map(last_name, walk(handler.type))
        if is_named and _raises_anew(case.scope, handler.body[-1]):
            return handler
    return None


def _raises_anew(scope: Scope, statement: ast.stmt) -> bool:
    """Itself, or through a helper. A library's helper is known by its name."""
    match statement:
        case ast.Expr(ast.Call() as call) | ast.Return(ast.Call() as call):
            helpers = [each.function.function for each in callees(scope, call).own]
            if not helpers:
                return last_name(call.func) in ("abort", "fail") or dotted(call.func).endswith("parser.error")
            return all(helper and isinstance(helper.body[-1], ast.Raise) for helper in helpers)
    return isinstance(statement, ast.Raise) and isinstance(statement.exc, ast.Call)
