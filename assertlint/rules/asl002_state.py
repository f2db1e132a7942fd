"""ASL002: an assert that guards the order of public calls."""

from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert that fails when a user calls methods in the wrong order: before connecting, before fitting, after
closing. Under `python -O` the call goes on with an object that is not ready. The rule is off by default, because
many projects count a wrong order as a programming error.

## Reported

```python
class Model:
    def __init__(self):
        self.fitted = False

    def fit(self, rows):
        self.fitted = True

    def predict(self, row):
        assert self.fitted, "call fit() first"
        return 0
```

## Fixed

`InvalidStateError` is a `RuntimeError` and also an `AssertionError`.

```python
from assertlint.runtime import InvalidStateError, throw_unless


class Model:
    def __init__(self):
        self.fitted = False

    def fit(self, rows):
        self.fitted = True

    def predict(self, row):
        throw_unless(self.fitted, "call fit() first", InvalidStateError)
        return 0
```

## Not reported

State that only the class's own code can get wrong is an invariant.

```python
class Pool:
    def _release(self):
        self._busy -= 1
        assert self._busy >= 0
```
"""


def check(assertion: Assertion) -> Problem | None:
    verdict = assertion.verdict
    if verdict.kind != "state":
        return None
    message = f"Assert guards when {assertion.where} may be called, and `python -O` removes it"
    return Problem(message, verdict.confidence, verdict.evidence, "check")


RULE = Rule(
    code="ASL002",
    name="assert-on-call-order",
    summary="An assert guards the order of public calls",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=3,
)
