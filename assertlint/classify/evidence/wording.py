"""Evidence from whom the message speaks to."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.case import Case, Cue
from assertlint.summary.syntax import root_name

_ASKS_OF_USER = re.compile(
    r"\b(?:please|must|(?:un)?support\w*|invalid|illegal|specif\w+|provide\w*|install\w*|your?|pass\w*|argument\w*"
    r"|param\w*|only|cannot|can't|unknown|allowed|needs?|ha(?:s|ve) to|malformed|takes|accepts|expects)\b",
    re.IGNORECASE,
)
_SPEAKS_OF_BUG = re.compile(
    r"\b(?:internal (?:error|state|use|check|inconsistency|assertion|bug)|bug"
    r"|unreachable|impossible(?! to)|invariant|sanity|mypy|pyright|type.?(?:check(?:er|ing)|narrowing)"
    r"|(?:should|can|must)(?: never| not|n't|'t|not) (?:happen|get here|reach|be reached|occur)"
    r"|never (?:happens?|go|get)|please report|guaranteed|post.?condition|for typing"
    r"|already (?:been )?(?:checked|validated|verified)"
    r"|(?:checked|validated|verified|handled|caught|excluded|ruled out) (?:earlier|above|already|previously|upstream)"
    r"|should (?:catch|have (?:been )?caught)|by now|at this point)\b",
    re.IGNORECASE,
)
_BLAMES_A_RESULT = re.compile(r"\b(?:returned|(?:must|should|not|to) return)\b", re.IGNORECASE)
_AT_A_DEAD_END = 2.0  # `assert False` has no condition, so its message is all that its author said
_WHOLE_SENTENCE = 8  # words
_NAMED_MESSAGE = re.compile(r"msg|message|^[A-Z_]+$")


PRIORS = {
    "speaks-of-bug": -2.0,
    "long-message": 0.5,
    "has-message": 1.0,
    "states-requirement": 0.7,
    "tailored-message": 0.4,
    "blames-a-result": 1.0,
}


def cues(case: Case) -> Iterator[Cue]:
    message = case.node.msg
    place = case.module.place(message) if message else case.place
    if _SPEAKS_OF_BUG.search(case.message):
        amount = _AT_A_DEAD_END if case.always_fails else 1.0
        yield Cue("speaks-of-bug", "The message speaks of a fault in the package.", place, amount)
        return
    if " " in case.message.strip() or _is_named_message(message):
        yield Cue("has-message", "It has a message that was written to be read.", place)
        if _ASKS_OF_USER.search(case.message):
            yield Cue("states-requirement", "The message tells a caller what is required.", place)
        if case.origin and _BLAMES_A_RESULT.search(case.message):
            yield Cue("blames-a-result", "The message blames what a user's code returned.", place)
        if len(case.message.split()) >= _WHOLE_SENTENCE:
            yield Cue("long-message", "The message explains at length.", place)
        if not isinstance(message, ast.Constant):
            yield Cue("tailored-message", "The message is put together for the case at hand.", place)


def _is_named_message(message: ast.expr | None) -> bool:
    """As in `msg`, `BAD_SIZE % size` and `msg.format(size)`."""
    template = message.left if isinstance(message, ast.BinOp) else message
    return template is not None and bool(_NAMED_MESSAGE.search(root_name(template)))
