"""Evidence from whom the message and the comments speak to."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue

_ASKS_OF_USER = re.compile(
    r"\b(?:must|should|takes|accepts|mismatch|malformed|too|failed|unexpected|wrong|incorrect|incompatible|"
    r"needs?|require[sd]?|expect(?:s|ed)?|invalid|illegal|unknown|unsupported|supports?|supported"
    r"|please|only|cannot|can't|allowed|provided?|specif(?:y|ied)|installed|found|missing|ha(?:s|ve) to|exists?)\b",
    re.IGNORECASE,
)
_SPEAKS_OF_BUG = re.compile(
    r"\b(?:internal(?:ly)?|bug|unreachable|invariant|sanity|mypy|pyright|type.?(?:check(?:er|ing)|narrowing)"
    r"|(?:should|can|must)(?: never| not|n't|'t|not) (?:happen|get here|reach|be reached|occur)|never (?:happens?|go|get)"
    r"|please report|already (?:checked|validated)|guaranteed|post.?condition|for typing|by now|at this point|computed an?)\b",
    re.IGNORECASE,
)


def wording_cues(case: Case) -> Iterator[Cue]:
    message = case.node.msg
    place = case.module.place(message) if message else case.place
    if _SPEAKS_OF_BUG.search(case.message):
        yield Cue("speaks-of-bug", "The message speaks of a fault in the package.", place)
    elif _SPEAKS_OF_BUG.search(_comments(case)):
        yield Cue("speaks-of-bug", "A comment says that it is there for the developers.", case.place)
    elif " " in case.message.strip() or (isinstance(message, ast.Name) and message.id.isupper()):
        yield Cue("has-message", "It has a message that was written to be read.", place)
        if _ASKS_OF_USER.search(case.message):
            yield Cue("states-requirement", "The message tells a caller what is required.", place)


def _comments(case: Case) -> str:
    """Those on the assert's first line and on the line above."""
    above, own = case.module.lines[case.node.lineno - 1 : case.node.lineno + 1]
    return f"{above if above.lstrip().startswith('#') else ''} {own.partition('  #')[2]}"
