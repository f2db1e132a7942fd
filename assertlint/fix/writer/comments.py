"""Finds a place for the comments that stood around an assert's condition and message, and drops the obsolete ones."""

import re

from assertlint.fix.writer.literals import COMMENT, MARK, Literals, width
from assertlint.fix.writer.style import Style

ABOUT_THE_CODE = re.compile(r"(?i)#\s*(?:noqa(?!:\s*ASL\d+\s*(?:#|$))|(?:type|pyright|pylint|pyre\w*|ty):)")
_PRAGMA = re.compile(r"(?i)#\s*(?:noqa|nosec|pragma|(?:mypy|ruff|flake8|fmt|assertlint):)")
_DIRECTIVE = re.compile(r"#\s*assertlint\s*:\s*(?:input|unsafe-fix)(?![\w-])")
_NOQA = re.compile(r"(#\s*(?i:noqa):\s*)([A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)")
_RULES_FOR_ASSERTS = ("S101", "B011", "PT015", "PT018")  # ruff reports a `noqa` that excuses nothing
_WORD = re.compile(rf"{MARK}|[^\W_]\w*")
_MAY_BE_REPORTED = re.compile(r"^[^\"']*[.(\[]|\{[^}]*[.(\[]|[\"']\s*[%+.]")  # a message that computes something


def without_obsolete(comment: str) -> str:
    """Without what only told assertlint or a linter what to make of an assert. The author's own words stay."""
    while found := _DIRECTIVE.search(comment):
        comment = _cut(comment, found)
    return _without_codes(comment, _RULES_FOR_ASSERTS)


def _without_codes(comment: str, unwanted: tuple[str, ...]) -> str:
    found = _NOQA.search(comment)
    codes = re.findall(r"\w+", found[2]) if found else []
    kept = [code for code in codes if code not in unwanted]
    if not found or kept == codes:
        return comment
    return comment[: found.end(1)] + ", ".join(kept) + comment[found.end() :] if kept else _cut(comment, found)


def _cut(comment: str, found: re.Match[str]) -> str:
    before, rest = comment[: found.start()], comment[found.end() :].lstrip(" \t-:,;.#\N{EM DASH}")
    return f"{before}# {rest}" if rest else before.rstrip()


class Comments:
    """Those of `old`, a hidden statement, that the new code does not hold. Each goes to its code's line, or above."""

    def __init__(self, old: str, new: str, literals: Literals, style: Style) -> None:
        self.literals, self.style = literals, style
        self.above: list[str] = []
        self._beside: list[tuple[str, set[str]]] = []  # each with the words of the code before it
        for code, comment in re.findall(rf"(?m)^(.*?)({COMMENT})", old):
            if comment not in new and code.strip():
                self._beside.append((literals.texts[comment], _words(code)))
            elif comment not in new:
                self.above.append(literals.texts[comment])

    def added_to(self, lines: list[str], condition: str, message: str) -> list[str]:
        """One guard's hidden lines with the comments. Only the pragmas are repeated on a further guard."""
        lines = list(lines)
        for comment, words in self._beside:
            on_condition = _closest(lines, words & _words(condition))
            on_message = _closest(lines, words & _words(message))
            rows = on_condition or on_message or [0]
            too_long = [row for row, line in enumerate(lines) if width(line) > self.style.width]
            if too_long and re.search("E501|line-too-long", comment):
                rows = too_long
            elif ABOUT_THE_CODE.search(comment):
                rows = [*rows, *on_message] if _MAY_BE_REPORTED.search(self.literals.restore(message)) else rows
                shorter = _without_codes(comment, ("E501",))
                comment = shorter if self._fits(lines[rows[0]], shorter) else comment
            elif _PRAGMA.search(comment):
                rows = [0]
            elif not self._fits(lines[rows[0]], comment) or ("assert" in words and lines[0].endswith(("(", "["))):
                self.above.append(comment)
                continue
            for row in set(rows) if comment else ():
                lines[row] += f"  {comment}"
        self._beside = [(comment, words) for comment, words in self._beside if ABOUT_THE_CODE.search(comment)]
        return lines

    def _fits(self, line: str, comment: str) -> bool:
        return width(f"{line}  {comment}") <= self.style.width


def _words(hidden: str) -> set[str]:
    return set(_WORD.findall(hidden))


def _closest(lines: list[str], words: set[str]) -> list[int]:
    """The number of the line that has most of the words, if any has one."""
    shared = [len(words & _words(line)) for line in lines]
    return [shared.index(max(shared))] if any(shared) else []
