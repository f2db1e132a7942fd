"""Finds a word in text, to choose what to parse, and then in syntax, to say what it is."""

import ast
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from assertlint.summary.steps import own_children

Sieve = Callable[[str, int, int], bool]  # takes the text and a word's span, and passes at least all that is wanted
Chain = tuple[ast.AST, ...]  # a node, then its ancestors up to the statement

_STORING = re.compile(r"[ \t]*(?:[-+|]?=(?!=)|:[^\n]*=|,[\w., *]*[)\]]? *=(?!=)|\[[^\n]*\] *=(?!=)|\.\w+\()")
_NO_VALUE = re.compile(r"(?:-> |^from .* import |^class \w+\()[^=:]*$|def \w+\(self, [^=]*$")
_MAKER = re.compile(r"\.\w+\(")
_FILLING = (".append(", ".add(", ".extend(", ".update(", ".insert(", ".setdefault(", ".put(")
_WORD_CHARACTERS = {code: " " for code in range(128) if not (chr(code).isalnum() or chr(code) == "_")}


def words_in(text: str) -> set[str]:
    return set(text.translate(_WORD_CHARACTERS).split())


def line_before(text: str, start: int) -> str:
    return text[text.rfind("\n", 0, start) + 1 : start]


def anywhere(text: str, start: int, end: int) -> bool:
    return True


def maybe_used(text: str, start: int, end: int) -> bool:
    return not text.endswith(("def ", "class "), 0, start)


def maybe_a_value(text: str, start: int, end: int) -> bool:
    """For a class. Nearly all of its mentions are tests and annotations, and those in a function are plain to see."""
    line = line_before(text, start)
    if text.startswith("(", end):
        return not line.endswith("class ")
    tested = max(line.rfind("isinstance("), line.rfind("issubclass("))
    is_tested = (
        tested >= 0 and line.count("(", tested) - line.count(")", tested) - line.count("(", line.find(",", tested)) == 1
    )
    is_member = text.startswith(".", end) and not _MAKER.match(text, end)
    return not (is_tested or is_member or _NO_VALUE.search(line))


def maybe_member(text: str, start: int, end: int) -> bool:
    """After a dot, or in a string as `getattr` takes it."""
    return text[start - 1] in ".\"'"


def maybe_stored(text: str, start: int, end: int) -> bool:
    found = _STORING.match(text, end) if text[start - 1] == "." else None
    return found is not None and (not found[0].startswith(".") or found[0] in _FILLING)


def maybe_filled(text: str, start: int, end: int) -> bool:
    return text.startswith(_FILLING, end) or (text.startswith("[", end) and bool(_STORING.match(text, end)))


def maybe_defined(text: str, start: int, end: int) -> bool:
    return text.endswith(("def ", "class "), 0, start)


def not_raised(text: str, start: int, end: int) -> bool:
    return not text.endswith("raise ", 0, start)


def with_computed_name(text: str, start: int, end: int) -> bool:
    """A call of `getattr` whose second argument is more than a literal."""
    second = text[end : end + 200].partition(",")[2].lstrip()
    return second[:1] not in "\"'" or second[1:].partition(second[:1] or "'")[2].lstrip()[:1] not in ",)"


def offsets_of(word: str, text: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    while (start := text.find(word, start + 1, end)) > 0:
        before, after = text[start - 1], text[start + len(word) : start + len(word) + 1]
        if not (before.isalnum() or before == "_" or after.isalnum() or after == "_"):
            yield start


def chains_to(word: str, statement: ast.AST, rows: Sequence[int]) -> Iterator[Chain]:
    """The names, attributes, imports, keywords and strings that spell a word, looked for in the given rows."""
    pending: list[tuple[Chain, bool]] = [((child, statement), True) for child in own_children(statement)]
    for chain, has_true_rows in pending:
        node = chain[0]
        first: int | None = getattr(node, "lineno", None)
        if has_true_rows and first is not None:
            index = bisect_left(rows, first)
            if index == len(rows) or rows[index] > getattr(node, "end_lineno", first):
                continue
        if _spells(node, word):
            yield chain
        if not isinstance(node, ast.Name | ast.Constant):
            # Before Python 3.12, the rows inside an f-string are not to be trusted.
            inside = has_true_rows and not isinstance(node, ast.JoinedStr)
            pending += [((child, *chain), inside) for child in ast.iter_child_nodes(node) if child._fields]


def _spells(node: ast.AST, word: str) -> bool:
    if isinstance(node, ast.Name):
        return node.id == word
    if isinstance(node, ast.Attribute):
        return node.attr == word
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and node.value == word
    if isinstance(node, ast.alias):
        return word == node.asname or word in node.name.split(".")
    return isinstance(node, ast.keyword) and node.arg == word
