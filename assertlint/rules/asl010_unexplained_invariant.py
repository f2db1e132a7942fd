"""ASL010: an invariant without a message."""

import ast

from assertlint.index.syntax import dotted
from assertlint.rules import asl003_side_effect, asl004_control_flow, asl005_cannot_fail
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an invariant that has no message, so that its failure is a bare `AssertionError`. The rule is off by default.

There is no fix, because only the author can say why the condition should hold.

## Reported

```python
def _halves(items):
    left, right = items[::2], items[1::2]
    assert len(left) + len(right) == len(items)
    return left, right
```

## Not reported

Tests, and asserts that narrow a type, need no message. An assert that another rule reports is left to that rule.

```python
def _name(node):
    assert node.parent is not None  # assertlint: invariant
    return node.parent.name


def test_halves():
    assert _halves([1, 2]) == ([1], [2])
```
"""

_NO_FIX = "only its author can say why the condition holds"
_OTHER_RULES = (asl005_cannot_fail, asl003_side_effect, asl004_control_flow)


def check(assertion: Assertion) -> Problem | None:
    if assertion.node.msg or _is_in_test(assertion) or _narrows_type(assertion.node.test):
        return None
    # While the rule is off, it must not be the only use of a comment that suppresses every rule.
    comments = assertion.remarks.suppressions
    if RULE.code not in assertion.settings.codes and all(comment.codes is None for comment in comments):
        return None
    verdict = assertion.verdict
    if verdict.kind != "invariant" or any(rule.check(assertion) for rule in _OTHER_RULES):
        return None
    message = f"Invariant in {assertion.where} has no message"
    return Problem(message, verdict.confidence, verdict.evidence, None, _NO_FIX)


def _narrows_type(test: ast.expr) -> bool:
    pending = [test]
    for node in pending:
        match node:
            case ast.BoolOp(values=values):
                pending += values
            case ast.UnaryOp(op=ast.Not(), operand=ast.Call() as call):
                pending.append(call)
            case ast.Call(func=ast.Name(id="isinstance" | "issubclass" | "hasattr" | "callable")):
                pass
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], comparators=[ast.Constant(value=None)]):
                pass
            case _ if not dotted(node):
                return False
    return True


def _is_in_test(assertion: Assertion) -> bool:
    scope = assertion.site.scope
    names = (outer.name for outer in scope.outwards() if outer.kind == "function")
    return scope.index.project.is_test(scope.module.path) or any(name.split("_")[0] == "test" for name in names)


RULE = Rule(
    code="ASL010",
    name="invariant-without-message",
    summary="An invariant has no message",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=-1,
)
