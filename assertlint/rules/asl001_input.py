"""ASL001: an assert that guards user input."""

import ast

from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert on something that a user supplies: an argument of the public API, a shape, configuration, a file or
remote data. `python -O` removes the assert, and bad input then goes on to give a wrong answer or an obscure crash.

## Reported

```python
def resize(image, width):
    assert width > 0, "width must be positive"
    return image.resize(width)
```

## Fixed

The error is a `ValueError` or `TypeError` and also an `AssertionError`, so callers and tests keep working. Where a
handler would catch the new class, the safe fix raises a plain `AssertionError`.

```python
from assertlint.runtime import throw_unless


def resize(image, width):
    throw_unless(width > 0, "width must be positive")
    return image.resize(width)
```

## Not reported

An assert on the code's own work is an invariant, and stays.

```python
def _halves(items):
    left, right = items[::2], items[1::2]
    assert len(left) + len(right) == len(items)
    return left, right
```

`assertlint explain FILE:LINE` shows the evidence for a verdict. To overrule it, write `# assertlint: invariant` or
`# assertlint: input` on the assert, or add a `[[tool.assertlint.rules]]` entry.

```python
def resize(image, width):
    assert width > 0  # assertlint: invariant
    return image.resize(width)
```
"""

_MOST_NAMES = 3


def check(assertion: Assertion) -> Problem | None:
    verdict = assertion.verdict
    if verdict.kind != "input":
        return None
    names = _arguments_read(assertion)
    if 0 < len(names) <= _MOST_NAMES:
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        guarded = f"the {'arguments' if len(names) > 1 else 'argument'} {listed} of {assertion.where}"
    else:
        guarded = f"input in {assertion.where}"
    return Problem(
        f"Assert guards {guarded}, and `python -O` removes it", verdict.confidence, verdict.evidence, "check"
    )


def _arguments_read(assertion: Assertion) -> list[str]:
    read = {part.id for part in assertion.parts if isinstance(part, ast.Name)} - {"self", "cls"}
    return [f"`{name}`" for name in assertion.site.scope.signature if name in read]


RULE = Rule(
    code="ASL001",
    name="assert-on-input",
    summary="An assert guards user input",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=4,
)
