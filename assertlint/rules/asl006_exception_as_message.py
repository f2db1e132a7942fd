"""ASL006: an exception passed as an assert's message."""

import ast

from assertlint.index.handlers import is_exception
from assertlint.index.syntax import last_name
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert whose message is an exception. Python raises an `AssertionError` that merely prints like it, so
`except ValueError` does not catch it, and under `python -O` nothing is raised at all.

## Reported

```python
def set_volume(level):
    assert 0 <= level <= 100, ValueError("level must be a percentage")
```

## Fixed

The fix raises the exception. It is unsafe where a handler or a test would notice the new class.

```python
def set_volume(level):
    if not 0 <= level <= 100:
        raise ValueError("level must be a percentage")
```

## Not reported

An error that was caught makes a fair message.

```python
def _parse(text):
    try:
        return int(text)
    except ValueError as error:
        assert False, error
```
"""


def check(assertion: Assertion) -> Problem | None:
    message = assertion.node.msg
    named = message.func if isinstance(message, ast.Call) else message
    name = last_name(named)
    if message is None or named is None or name == "AssertionError":  # which is the class that is raised anyway
        return None
    if not name.lstrip("_")[:1].isupper() or not is_exception(assertion.site.scope, named):
        return None
    sentence = f"{assertion.quote(message)} only becomes the text of an `AssertionError`."
    evidence = (assertion.evidence("exception-as-message", sentence, message),)
    return Problem(f"Assert never raises the `{name}` that is its message", "high", evidence, "raise-message")


RULE = Rule(
    code="ASL006",
    name="exception-as-message",
    summary="An exception is passed as an assert's message, and never raised",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=5,
)
