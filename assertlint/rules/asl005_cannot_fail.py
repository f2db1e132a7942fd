"""ASL005: an assert that cannot fail."""

import ast

from assertlint.index.handlers import is_exception
from assertlint.index.names import home_of, method, resolve
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, root_name
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert whose condition is true whatever the values are: a tuple, a string, a list, a generator expression,
a lambda or an exception, alone or as one side of an `or`. It checks nothing, with or without `-O`.

There is no fix. The check that the author meant has never run, so turning it on can reject calls that work today.

## Reported

The parentheses make a tuple. Write `assert low < high, "empty range"`.

```python
def span(low, high):
    assert (low < high, "empty range")
```

A generator is true even if its items are not. Write `assert all(size > 0 for size in sizes)`.

```python
def total(sizes):
    assert (size > 0 for size in sizes)
```

`"w"` is true. Write `assert mode in ("r", "w")`.

```python
def open_as(mode):
    assert mode == "r" or "w"
```

An exception is true, and is not raised. Write `raise NotImplementedError`.

```python
def area(shape):
    assert NotImplementedError
```

## Not reported

These can fail: `assert False` always does, and a comprehension may be empty.

```python
def sign(number, others):
    assert [other for other in others if other]
    assert False, "unreachable"
```
"""

_NO_FIX = "the intended check has never run, so turning it on may reject calls that work today"
_EXCEPTION = "an exception"
_DISPLAYS = {ast.Tuple: "tuple", ast.List: "list", ast.Set: "set"}


def check(assertion: Assertion) -> Problem | None:
    scope, test = assertion.site.scope, assertion.node.test
    culprit = _always_true(scope, test)
    if culprit is None:
        return None
    kind = _true_kind(culprit) or _EXCEPTION
    message = f"Assert cannot fail, because {kind} is always true"
    sentence = f"{assertion.quote(culprit)} is {kind}{_advice(culprit, test)}."
    return Problem(message, "high", (assertion.evidence("always-true", sentence, culprit),), None, _NO_FIX)


def _always_true(scope: Scope, test: ast.expr) -> ast.expr | None:
    """The part that makes a whole condition true."""
    pending = [test]
    for node in pending:
        if _true_kind(node) or _is_error(scope, node):
            return node
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            pending += node.values
    return None


def _is_error(scope: Scope, node: ast.expr) -> bool:
    """Whether it is a class of errors, or makes an error."""
    named = node.func if isinstance(node, ast.Call) else node
    if not last_name(named).lstrip("_")[:1].isupper() or not is_exception(scope, named):
        return False
    if node is named:
        # A name that is bound again, as after a failed import, may be None.
        home = home_of(scope, root_name(node))
        return not home or len(home.bindings.get(root_name(node), ())) < 2
    cls = resolve(scope, named)
    return not (isinstance(cls, Scope) and (method(cls, "__bool__") or method(cls, "__len__")))


def _true_kind(node: ast.expr) -> str:
    """What to call a value that is true by its form. `True` and `1` are left out, as nobody writes them by mistake."""
    if isinstance(node, ast.Tuple | ast.List | ast.Set) and not all(isinstance(e, ast.Starred) for e in node.elts):
        return f"a non-empty {_DISPLAYS[type(node)]}"
    if isinstance(node, ast.Dict) and any(node.keys):
        return "a non-empty dict"
    if isinstance(node, ast.GeneratorExp):
        return "a generator"
    if isinstance(node, ast.Lambda):
        return "a lambda"
    return "a non-empty string" if _has_text(node) else ""


def _has_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod):
        return _starts_with_text(node.left, "%")
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "format":
        return _starts_with_text(node.func.value, "{")
    pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
    return any(isinstance(p, ast.Constant) and isinstance(p.value, str | bytes) and len(p.value) > 0 for p in pieces)


def _starts_with_text(template: ast.expr, marker: str) -> bool:
    text = template.value if isinstance(template, ast.Constant) else None
    return isinstance(text, str) and (text[:1] not in ("", marker) or " " in text)


def _advice(culprit: ast.expr, test: ast.expr) -> str:
    if culprit is not test:
        return ", so the `or` is true whatever its other side is"
    if not _true_kind(culprit):
        return "; `raise` would raise it"
    if isinstance(culprit, ast.Tuple) and len(culprit.elts) == 2 and _has_text(culprit.elts[1]):
        return "; the message belongs outside the parentheses"
    if isinstance(culprit, ast.GeneratorExp):
        return "; `all(...)` would test its items"
    return "; a message goes after a condition and a comma" if _has_text(culprit) else ""


RULE = Rule(
    code="ASL005",
    name="assert-cannot-fail",
    summary="An assert cannot fail",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=9,
)
