"""Evidence from where the assert stands."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.facts.api import Level
from assertlint.facts.bindings import reaching
from assertlint.facts.flow import block_around, index_at, steps
from assertlint.facts.references import CONSTRUCTORS
from assertlint.facts.scope import Scope, per_scope
from assertlint.facts.syntax import dotted, last_name, walk

_VALIDATOR = re.compile(r"(?:^|_)(?:validat|verif|check(?:s|er)?(?:_|$))|Validat|Verifi", re.IGNORECASE)
_SHAPE_CODE = re.compile(r"(?:infer|compute|output|calc)\w*shapes?$|shape_?infer", re.IGNORECASE)
_SELF_TEST = re.compile(r"_*(?:test|selftest|self_test|debug|sanity)(?:_|$)|__main__$|\w*invariant")
_DEBUG_FLAG = re.compile(r"_*(?:debug\w*|\w*_debug|TYPE_CHECKING|strict|paranoid)_*$", re.IGNORECASE)
_LOOK_AHEAD = 3


def position_cues(case: Case) -> Iterator[Cue]:
    scope = case.scope
    names = [outer.name for outer in scope.outwards() if outer.parent]
    if any(map(_SELF_TEST.match, names)):
        yield Cue("self-test", f"`{scope.qualname}` tests the package's own work.", scope.place)
    elif any(map(_VALIDATOR.search, names)):
        yield Cue("validator-code", f"By its name, `{scope.qualname}` is there to validate.", scope.place)
    elif any(map(_SHAPE_CODE.search, names)):
        yield Cue("shape-code", f"By its name, `{scope.qualname}` works out shapes.", scope.place)
    for block in case.site.blocks:
        if isinstance(block, ast.If) and _is_debug_branch(block, case):
            yield Cue("debug-only", "It runs only under a debugging switch.", case.module.place(block))
            break
    if case.own_parameters and case.node.lineno <= _end_of_opening(scope):
        yield Cue("precondition", "It checks a parameter before the function starts its work.", case.place)
    if scope.name in CONSTRUCTORS:
        yield Cue("constructor", "It stands in a constructor, where settings arrive.", case.place)
    if case.access.level >= Level.PUBLIC:
        yield Cue("public-function", f"`{scope.qualname}` {case.access.reason}.", scope.place)
    if returned := _returned_subject(case):
        yield Cue("postcondition", "It checks a result just before that is returned.", case.module.place(returned))


def _is_debug_branch(block: ast.If, case: Case) -> bool:
    if block_around(block, case.point) is not block.body or isinstance(block.test, ast.UnaryOp):
        return False
    return any(_DEBUG_FLAG.match(last_name(node)) or dotted(node) == "__name__" for node in walk(block.test))


@per_scope
def _end_of_opening(scope: Scope) -> int:
    """The last row of the checks and light preparation that a function opens with."""
    work = 0
    for step in steps(scope):
        node = step.node
        value = getattr(node, "value", None)
        is_check = isinstance(value, ast.Call) and last_name(value.func).endswith(("throw_unless", "__init__"))
        work += isinstance(value, ast.Call | ast.Await) and not is_check or isinstance(node, ast.AugAssign)
        if work > 2:
            return step.point[0]
    return scope.module.row_at(scope.end)


def _returned_subject(case: Case) -> ast.AST | None:
    roots = {dotted(subject.node).partition(".")[0] for subject in case.subjects}
    index = index_at(case.scope, case.point)
    for step in steps(case.scope)[index + 1 : index + 1 + _LOOK_AHEAD]:
        if isinstance(step.node, ast.Return) and (name := dotted(step.node.value)) in roots:
            found, from_entry = reaching(case.scope, name, case.point)
            return step.node if found and not from_entry else None
    return None
