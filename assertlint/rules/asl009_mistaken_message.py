"""ASL009: a message that is probably a mistake."""

from assertlint.fix.mistakes import NO_FIX, message_mistake
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert whose message is a number, `True` or `False`, a second condition, or a call that prints or
logs and so gives no text. The rule is off by default.

There is no fix, and no other rule fixes such an assert, whether or not this one is selected. A fix would make the
mistake look meant.

## Reported

This passes for any list that is not empty. Write `assert len(pair) == 2`.

```python
def swap(pair):
    assert len(pair), 2
```

The second condition is never checked. Write `and` for the comma.

```python
def area(width, height):
    assert width > 0, height > 0
```

The error's message is `None`. Leave out the `print`.

```python
def start(ready):
    assert ready, print("not ready")
```

## Not reported

A value that helps to explain the failure makes a fair message.

```python
def swap(pair):
    assert len(pair) == 2, len(pair)
```
"""


def check(assertion: Assertion) -> Problem | None:
    message, mistake = assertion.node.msg, message_mistake(assertion.site)
    if message is None or not mistake:
        return None
    quoted = assertion.quote(message)
    evidence = (assertion.evidence("mistaken-message", f"{quoted} {mistake}.", message),)
    return Problem(f"Assert's message {quoted} is probably a mistake", "high", evidence, None, NO_FIX)


RULE = Rule(
    code="ASL009",
    name="mistaken-message",
    summary="An assert's message is probably a mistake",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=8,
)
