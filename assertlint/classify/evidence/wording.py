"""Evidence from whom the message speaks to."""

import ast
import re
from collections.abc import Iterator

from assertlint.classify.access import is_hidden_in_a_program
from assertlint.classify.case import Case
from assertlint.classify.weights import Cue
from assertlint.index.syntax import root_name

_ASKS_OF_USER = re.compile(
    r"\b(?:please|must|(?:un)?support\w*|invalid|illegal|specif\w+|provide\w*|install\w*|your?|pass\w*|argument\w*"
    r"|param\w*|only|cannot|can't|unknown|allowed|needs?|ha(?:s|ve) to|malformed|takes|accepts|expects)\b",
    re.IGNORECASE,
)
_SPEAKS_OF_BUG = re.compile(
    r"\b(?:internal (?:error|state|use|check|inconsistency|assertion|bug)|bug"
    r"|unreachable|impossible(?! to)|invariant|sanity|mypy|pyright|type.?(?:check(?:er|ing)|narrowing)"
    r"|(?:should|can|must)(?: never| not|n't|'t|not) (?:happen|get here|reach|be reached|occur)"
    r"|never (?:happens?|go|get)|please report|guaranteed|post.?condition|for typing|narrow(?:ing| (?:the )?type)"
    r"|already (?:been )?(?:checked|validated|verified)"
    r"|(?:checked|validated|verified|handled|caught|excluded|ruled out) (?:earlier|above|already|previously|upstream)"
    r"|should (?:catch|have (?:been )?caught)|by now|at this point)\b",
    re.IGNORECASE,
)
_BLAMES_A_RESULT = re.compile(r"\b(?:returned|(?:must|should|not|to) return)\b", re.IGNORECASE)
_AT_A_DEAD_END = 2.0  # `assert False` has no condition, so its message is all that its author said
_WHOLE_SENTENCE = 8  # words
_NAMED_MESSAGE = re.compile(r"msg|message|^[A-Z_]+$")


def cues(case: Case) -> Iterator[Cue]:
    message = case.node.msg
    if case.remarks.marked_invariant:
        yield Cue("marked-invariant")
    # Comments call checks of arguments sanity checks too.
    if _SPEAKS_OF_BUG.search(_comment(case).lower().replace("sanity", "")):
        yield Cue("comment-of-bug")
    if _SPEAKS_OF_BUG.search(case.message):
        yield Cue("speaks-of-bug", amount=_AT_A_DEAD_END if case.always_fails else 1.0)
    elif " " in case.message.strip() or _is_named_message(message):
        yield Cue("has-message")
        if _ASKS_OF_USER.search(case.message):
            yield Cue("states-requirement")
        elif case.settings.public_api is None and not case.origins("outside") and is_hidden_in_a_program(case.scope):
            yield Cue("message-in-a-program")
        if _BLAMES_A_RESULT.search(case.message):
            yield Cue("blames-a-result")
        if len(case.message.split()) >= _WHOLE_SENTENCE:
            yield Cue("long-message")
        if not isinstance(message, ast.Constant):
            yield Cue("tailored-message")


def _comment(case: Case) -> str:
    """The one at the end of its last line, with one on the line before."""
    lines, node = case.module.lines, case.node
    above = lines[node.lineno - 1].lstrip()
    end = case.module.end(node)
    after = lines[end.row][end.column - 1 :].partition("#")[2]
    return f"{above} {after}" if above.startswith("#") else after


def _is_named_message(message: ast.expr | None) -> bool:
    """As in `msg`, `BAD_SIZE % size` and `msg.format(size)`."""
    template = message.left if isinstance(message, ast.BinOp) else message
    return template is not None and bool(_NAMED_MESSAGE.search(root_name(template)))
