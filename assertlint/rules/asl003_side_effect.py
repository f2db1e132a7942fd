"""ASL003: an assert whose side effect the program needs."""

from assertlint.rules.assertion import Assertion
from assertlint.rules.effects import needed_effects
from assertlint.rules.rule import Problem, Rule

_DOCUMENTATION = """\
Finds an assert whose condition does work: it takes an item from a container, reads or writes a stream, takes a lock,
runs a command, calls a function of the package that changes state, or binds a name that is read later. So does a
library's command whose result only says that it worked, such as `image.load(path)` or `driver.init()`. `python -O`
skips the condition, and the work with it.

## Reported

```python
def _close_block(stack):
    assert stack.pop() == "{", "unbalanced blocks"  # assertlint: invariant
```

## Fixed

The condition now always runs. The error stays an `AssertionError`, unless the assert also guards input.

```python
from assertlint.runtime import throw_unless


def _close_block(stack):
    throw_unless(stack.pop() == "{", "unbalanced blocks", AssertionError)  # assertlint: invariant
```

## Not reported

An effect that nothing sees does not matter: here the set is a throwaway, and only the assert reads `size`.

```python
def _check(shapes):
    ranks = {len(shape) for shape in shapes}
    assert ranks.pop() == 2
    assert (size := len(shapes)) > 1, size
```

Nor does a read that expects to find nothing.

```python
def _finish(stream):
    assert not stream.read()
```
"""


def check(assertion: Assertion) -> Problem | None:
    effect = next(needed_effects(assertion), None)
    if effect is None or assertion.is_debug_only:
        return None
    quoted = assertion.quote(effect.node)
    evidence = (assertion.evidence("side-effect", f"{quoted} {effect.does}.", effect.node), *effect.evidence)
    message = f"Assert runs {quoted}, which the program needs, and `python -O` skips it"
    return Problem(message, effect.confidence, evidence, "keep")


RULE = Rule(
    code="ASL003",
    name="assert-with-side-effect",
    summary="An assert has a side effect that the program needs",
    documentation=_DOCUMENTATION,
    on_assert=check,
    priority=2,
)
