"""ASL008: a suppression comment that suppresses nothing."""

import re
from collections.abc import Set

from assertlint.classify.comments import Suppression
from assertlint.codes import CODES
from assertlint.findings import Edit, Position
from assertlint.rules.rule import Rule

RULE = Rule(
    code="ASL008",
    name="unused-suppression",
    summary="A suppression comment suppresses nothing",
    documentation="""\
Finds an `# assertlint: ignore[...]`, or an `ASL` code in a `# noqa`, that has no finding to suppress. It would hide
the next real one.

A comment counts as used if its rule would report there at any confidence, whether or not that rule is selected. A
bare `# noqa` may be meant for another tool, and is left alone.

## Reported

```python
def _halve(count):
    half = count // 2  # noqa: E501, ASL001
    return half  # assertlint: ignore[ASL003]
```

## Fixed

Other tools' codes and comments stay.

```python
def _halve(count):
    half = count // 2  # noqa: E501
    return half
```

## Not reported

```python
def resize(image, width):
    assert width > 0, "width must be positive"  # noqa: ASL001
    return image.resize(width)  # noqa
```
""",
)


def unused_codes(suppression: Suppression, found: Set[str]) -> list[str] | None:
    """The codes that are unused, given those `found` on the statement. None if all is well."""
    if suppression.codes is None:
        return None if suppression.is_noqa or found else []
    ours = [code for code in suppression.codes if code.startswith("ASL") or not suppression.is_noqa]
    unused = [code for code in ours if code not in found]
    return None if RULE.code in ours or (suppression.codes and not unused) else unused


def message(unused: list[str]) -> str:
    if unknown := [code for code in unused if code not in CODES]:
        return f"Suppression names {', '.join(unknown)}, which is not a rule"
    return f"Suppression of {', '.join(unused)} is unused" if unused else "Suppression is unused"


def removal(suppression: Suppression, unused: list[str], line: str) -> Edit:
    row, start = suppression.start.row, suppression.start.column - 1
    end = start + len(suppression.text)
    before, after, content = line[:start], line[end:], ""
    if kept := [code for code in suppression.codes or () if code not in unused]:
        head = suppression.text[: suppression.text.index((suppression.codes or ())[0])]
        content = head + ", ".join(kept) + ("" if suppression.is_noqa else "]")
    elif reason := re.match(r"[\s:-]*(?=[^\s:#-])", after):
        end, content = end + reason.end(), "# "
    elif "#" in after:
        end += after.index("#")
    elif before.strip():
        start, end = len(before.rstrip()), len(line)
    else:
        return Edit(Position(row, 1), Position(row + 1, 1), "")
    return Edit(Position(row, start + 1), Position(row, end + 1), content)
