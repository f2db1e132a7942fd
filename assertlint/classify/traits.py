"""What asserts are compared by, when an answer about one is to teach about another."""

import ast
import re
from collections.abc import Iterable

from assertlint.classify.weights import Cue
from assertlint.findings import Traits
from assertlint.index.syntax import walk

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_MOST_WORDS = 16


def traits_of(node: ast.Assert, cues: Iterable[Cue], score: float) -> Traits:
    return Traits(
        score=round(score, 4),
        evidence=" ".join(sorted({cue.name for cue in cues})),
        condition=_joined(word for part in walk(node.test) for word in _terms(part)),
        message=message_words(node),
    )


def message_words(node: ast.Assert) -> str:
    return _joined(word for part in (walk(node.msg) if node.msg else ()) for word in _prose(part))


def words(text: str) -> list[str]:
    """Of a sentence, or of a name in snake or camel case."""
    return [word.lower() for word in _WORD.findall(text)]


def _terms(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute):
        return [node.attr]
    if isinstance(node, ast.Compare):
        return [type(operator).__name__ for operator in node.ops]
    if isinstance(node, ast.Constant) and (node.value is None or isinstance(node.value, bool)):
        return [str(node.value)]
    return []


def _prose(node: ast.AST) -> list[str]:
    return words(node.value) if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _joined(found: Iterable[str]) -> str:
    return " ".join(sorted(set(found))[:_MOST_WORDS])
