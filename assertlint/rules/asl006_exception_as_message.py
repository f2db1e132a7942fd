"""ASL006: an exception passed as an assert's message."""

import ast

from assertlint.facts.handlers import class_names
from assertlint.rules.assertion import Assertion
from assertlint.rules.liveness import is_fresh
from assertlint.rules.rule import Problem, Rule
from assertlint.summary.syntax import dotted

RULE = Rule(
    code="ASL006",
    name="exception-as-message",
    summary="An exception is passed as an assert's message, and never raised",
    default=True,
    documentation="""\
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
""",
)


def check(assertion: Assertion) -> Problem | None:
    message = assertion.node.msg
    written = dotted(message.func if isinstance(message, ast.Call) else message)
    name = written.rpartition(".")[2]
    if message is None or name == "AssertionError":  # which is the class that is raised anyway
        return None
    if not name.lstrip("_")[:1].isupper() or not _is_exception(assertion, written):
        return None
    sentence = f"{assertion.quote(message)} only becomes the text of an `AssertionError`."
    evidence = (assertion.evidence("exception-as-message", sentence, message),)
    return Problem(f"Assert never raises the `{name}` that is its message", "high", evidence, "raise-message")


def _is_exception(assertion: Assertion, written: str) -> bool:
    module = assertion.site.module
    if is_fresh(assertion.site.scope, written) is not None:
        return False
    names = class_names(module, written)
    if own := module.package.lookup_in(module, written.split(".")):
        names -= {own.name}  # what a class of the package is called proves nothing
    return any(name.endswith(("Error", "Exception")) for name in names)
