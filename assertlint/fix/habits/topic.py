"""What a check is about."""

import ast
import re
from typing import Literal, NamedTuple

from assertlint.classify.exception import suited_exception
from assertlint.index.scope import Scope
from assertlint.index.syntax import last_name, walk, words

Kind = Literal["type", "value", "state"]

_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_AFFIXES = re.compile(r"^un(?=.{5})|(?<=...)(?:ing|ed|es|e|s)$")
_FILLER = words("self cls the an of to be is in for and or with it this that but got error exception")


class Topic(NamedTuple):
    kind: Kind
    words: frozenset[str]
    is_of_argument: bool


def topic_of(scope: Scope, test: ast.expr | None, message: ast.expr | None) -> Topic:
    """It is the same for a condition and for its negation."""
    nodes = walk(test) if test else []
    said = nodes + walk(message) if message else nodes
    texts = (node.value if isinstance(node, ast.Constant) else last_name(node) for node in said)
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    prose = " ".join(text for text in texts if isinstance(text, str))
    return Topic(
        _kind(scope, test, names) if test else "value", words_of(prose), not names.isdisjoint(scope.parameters)
    )


def words_of(text: str) -> frozenset[str]:
    """Without their endings, so that `supports` and `unsupported` agree."""
    return frozenset(_AFFIXES.sub("", word) for word in set(map(str.lower, _WORD.findall(text))) - _FILLER)


def _kind(scope: Scope, test: ast.expr, names: set[str]) -> Kind:
    if suited_exception([test]) == "TypeError":
        return "type"
    return "state" if names == {scope.receiver} and "init" not in scope.name else "value"
