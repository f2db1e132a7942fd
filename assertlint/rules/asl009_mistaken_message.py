"""ASL009: a message that is probably a mistake."""

import ast

from assertlint.index.names import qualified
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, words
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

NO_FIX = "its message is probably a mistake, which a fix would hide"
_PRINTING = words("print pprint.pprint warnings.warn sys.stderr.write sys.stdout.write")
_LOG_LEVELS = words("debug info warn warning error exception critical fatal")
_LOGGERS = words("log logger logging")


def message_mistake(site: Site[ast.stmt]) -> str:
    """What is wrong with an assert's message, to follow its text in a sentence. Empty if nothing is."""
    message = site.node.msg if isinstance(site.node, ast.Assert) else None
    match message:
        case ast.Constant(value=bool()):
            return "says nothing about the failure"
        case ast.Constant(value=int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()):
            return "is not compared with anything; perhaps the comma should be `==`"
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="isinstance")):
            return "is never checked; perhaps the comma should be `and`"
        case ast.Call(func=called) if qualified(site.scope, called) in _PRINTING or _logs(called):
            return "writes the text out, and leaves the error without it"
    return ""


def _logs(called: ast.expr) -> bool:
    if not isinstance(called, ast.Attribute) or not dotted(called):
        return False
    return called.attr in _LOG_LEVELS and last_name(called.value).lower().rpartition("_")[2] in _LOGGERS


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
