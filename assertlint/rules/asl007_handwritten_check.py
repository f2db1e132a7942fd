"""ASL007: a hand-written check that could be one line."""

import ast

from assertlint.findings import BuiltinError, Evidence
from assertlint.index.site import Site
from assertlint.index.syntax import dotted
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds `if not ok: raise ValueError(...)`, or the same with `TypeError` or `RuntimeError`, where one `throw_unless`
call does the same. This is a matter of style, so the rule is off by default, and silent under `style = "raise"`.

## Reported

```python
def repeat(text, times):
    if not times > 0:
        raise ValueError("times must be positive")
    return text * times
```

## Fixed

The class of the error does not change.

```python
from assertlint.runtime import throw_unless


def repeat(text, times):
    throw_unless(times > 0, "times must be positive", ValueError)
    return text * times
```

## Not reported

A condition that would need a new `not` reads better as it is: `times <= 0` is not the opposite of `times > 0` for NaN.

```python
def repeat(text, times):
    if times <= 0:
        raise ValueError("times must be positive")
    return text * times
```

A call does not narrow a type for a type checker.

```python
def shout(text: str | None) -> str:
    if text is None:
        raise ValueError("text is required")
    return text.upper()
```
"""

_BUILTINS: dict[str, BuiltinError] = {
    "ValueError": "ValueError",
    "TypeError": "TypeError",
    "RuntimeError": "RuntimeError",
}


def _raised_class(node: ast.If) -> BuiltinError | None:
    """The class that a statement of this rule's form raises."""
    statement = node.body[0]
    if node.orelse or len(node.body) > 1 or not isinstance(statement, ast.Raise) or statement.cause:
        return None
    call = statement.exc
    if not isinstance(call, ast.Call) or len(call.args) != 1 or call.keywords or not _flips(node.test):
        return None
    return _BUILTINS.get(dotted(call.func))


def check(site: Site[ast.If]) -> Problem | None:
    raised = _raised_class(site.node)
    if raised is None:
        return None
    evidence = Evidence("only-raises", f"The branch only raises `{raised}`.", site.module.place(site.node.body[0]))
    return Problem(
        f"`if` and `raise {raised}` could be one `throw_unless` call", "high", (evidence,), "shorten", exception=raised
    )


def _flips(test: ast.expr) -> bool:
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        return isinstance(test.ops[0], ast.Is | ast.IsNot | ast.In | ast.NotIn)
    return isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)


RULE = Rule(
    code="ASL007",
    name="handwritten-check",
    summary="An `if` and a `raise` could be one `throw_unless` line",
    documentation=_DOCUMENTATION,
    on_if=check,
)
