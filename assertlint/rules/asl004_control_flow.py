"""ASL004: an assert used as control flow."""

import ast
from itertools import islice

from assertlint.findings import Confidence, Evidence
from assertlint.index.callers import uses
from assertlint.index.handlers import Handler
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.syntax import dotted, last_name, statements, walk
from assertlint.rules.assertion import Assertion
from assertlint.rules.catching import Catch, call_evidence, catch_above, handler_for
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert whose `AssertionError` is caught, by its own function or by a caller up to three calls away, after
which the program goes on. Under `python -O` the handler never runs, so the program takes the path meant for success.
Where the assert compares a password or a signature, every value is accepted.

`except Exception` and a bare `except` count only where they plainly exist for the assert: around a few statements,
or around a call of a function that does nothing but check.

## Reported

```python
class Login:
    def _verify(self, user, password):
        assert self._passwords[user] == password, "wrong password"

    def allows(self, user, password):
        try:
            self._verify(user, password)
        except (AssertionError, KeyError):
            return False
        return True
```

## Fixed

The runtime's error is also an `AssertionError`, so the handler works as before, and now under `-O` too.

```python
from assertlint.runtime import throw_unless


class Login:
    def _verify(self, user, password):
        throw_unless(self._passwords[user] == password, "wrong password")

    def allows(self, user, password):
        try:
            self._verify(user, password)
        except (AssertionError, KeyError):
            return False
        return True
```

## Not reported

A handler that always raises does not go on.

```python
def _flush(pool):
    try:
        assert pool.idle()
    except AssertionError:
        pool.dump()
        raise
```

Nor does a handler count that only reports whatever went wrong.

```python
def _serve(job, log):
    try:
        result = job.run()
        assert result.done
    except Exception as error:
        log.exception(error)
```
"""

_SHORT_BODY = 4  # statements
_REPORTING = ("exception", "traceback", "exc_info", "print_exc", "format_exc")


def check(assertion: Assertion) -> Problem | None:
    site = assertion.site
    if handler := handler_for(site):
        body = handler.guarded
        if "AssertionError" in handler.caught and handler.goes_on:
            # A `try` around nothing but `assert False` is there to find out whether asserts run.
            is_probe = body == [site.node] and isinstance(site.node.test, ast.Constant)
            return None if is_probe else _problem(assertion, Catch(handler), "high")
        is_plain = _is_short(body) and site.node in body and _is_fallback(handler)
        steers = is_plain and not _narrows(assertion) and not _fails_anyway(site.node, body)
        return _problem(assertion, Catch(handler), "medium") if steers else None
    if site.scope.kind != "function":
        return None
    if catch := catch_above(site.scope):
        return _problem(assertion, catch, _confidence(assertion, catch))
    catch = _blanket_caller(site.scope)
    return _problem(assertion, catch, "medium") if catch else None


def _problem(assertion: Assertion, catch: Catch, confidence: Confidence) -> Problem | None:
    if assertion.is_debug_only:
        return None
    name = catch.handler.description
    handler = Evidence("handler", f"{name} catches the `AssertionError` and goes on.", catch.handler.place)
    return Problem(f"Assert steers {name}, and `python -O` removes it", confidence, (handler, *catch.calls), "keep")


def _confidence(assertion: Assertion, catch: Catch) -> Confidence:
    """The further away the handler is, the likelier it is there for some other assert."""
    if _narrows(assertion):
        return "low"
    if len(catch.calls) == 1 and catch.is_certain:
        return "high"
    is_check = _only_checks(assertion.site.scope) or assertion.verdict.kind != "invariant"
    return "medium" if is_check else "low"


def _narrows(assertion: Assertion) -> bool:
    """Whether it is an invariant with `is` or `isinstance()` in typed code, as written for a type checker."""
    test, function = assertion.node.test, assertion.site.scope.function
    is_type_test = isinstance(test, ast.Call) and dotted(test.func) == "isinstance"
    is_identity = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Is | ast.IsNot)
    is_typed = bool(function and function.returns) and not _only_checks(assertion.site.scope)
    return (is_type_test or is_identity) and is_typed and assertion.verdict.kind == "invariant"


def _is_short(body: list[ast.stmt]) -> bool:
    return not any(islice(statements(ast.Module(body, []), nested=False), _SHORT_BODY, None))


def _fails_anyway(node: ast.Assert, body: list[ast.stmt]) -> bool:
    """Whether it rules out a None that the statements after it would trip over, into the same handler."""
    test = node.test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.IsNot) or not dotted(test.left):
        return False
    later = (part for statement in body[body.index(node) + 1 :] for part in walk(statement))
    return any(
        isinstance(part, ast.Attribute | ast.Subscript) and dotted(part.value) == dotted(test.left) for part in later
    )


def _is_fallback(handler: Handler) -> bool:
    """Whether a blanket handler takes another way, and does not just report a failure."""
    nodes = (node for statement in handler.body for node in walk(statement))
    names = {getattr(node, "arg", None) or last_name(node) for node in nodes}
    return handler.goes_on and not handler.bound and names.isdisjoint(_REPORTING)


@cached
def _only_checks(scope: Scope) -> bool:
    """Whether a function's one result is that it did not raise."""
    body = scope.function.body if scope.function else []
    if body and isinstance(body[-1], ast.Return) and isinstance(body[-1].value, ast.Constant | None):
        body = body[:-1]
    work = [node for node in body if not isinstance(node, ast.Assert) and not _is_docstring(node)]
    binds = all(isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Tuple) for node in work)
    return bool(body) and isinstance(body[-1], ast.Assert) and binds


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cached
def _blanket_caller(function: Scope) -> Catch | None:
    if not _only_checks(function) or function.name.startswith("__"):
        return None
    for call, is_certain in uses(function, wanted=_follows_try):
        handler = handler_for(call.site) if is_certain and call.call else None
        if handler and _is_short(handler.guarded) and call.site.node in handler.guarded and _is_fallback(handler):
            return Catch(handler, (call_evidence(call),))
    return None


def _follows_try(module: Module, row: int) -> bool:
    return "try:" in module.text_between(max(row - 2 * _SHORT_BODY, 0), row)


RULE = Rule(
    code="ASL004",
    name="assert-as-control-flow",
    summary="An assert is used as control flow",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=1,
)
