"""Keeps `# noqa: E501` on just the lines that need it. The author's strings are never split, so they can overflow."""

import re
from collections.abc import Container, Sequence

from assertlint.fix.render.printer import width
from assertlint.settings.tools.formatters import Formatting
from assertlint.settings.tools.linters import TOO_LONG, LengthRule
from assertlint.sources.newer_strings import strings_and_comments
from assertlint.sources.source import Source

_NOQA = re.compile(r"(\s*#\s*(?i:noqa):\s*)([A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)")
_EXCUSED = rf"(?i:noqa)(?!\s*:(?!.*\b{TOO_LONG}\b))"
_FILE_EXCUSED = {
    "ruff": re.compile(rf"(?m)^[ \t]*#\s*(?:ruff|flake8)\s*:\s*(?:{_EXCUSED}|file-ignore\[.*{TOO_LONG})"),
    "flake8": re.compile(r"(?im)^[ \t]*# flake8[:=]\s*noqa(?!:)"),
}
_PRAGMA = re.compile(r"\s*#\s*(?:(?i:noqa)|nosec|(?:type|pyright|pyrefly|pylint|flake8|ruff|isort|ty):).*")


def length_rules_in(source: Source, formatting: Formatting) -> list[LengthRule]:
    rules = (rule for rule in formatting.length_rules if rule.applies_to(source.path))
    return [rule for rule in rules if not _FILE_EXCUSED[rule.linter].search(source.text)]


def without_codes(comment: str, unwanted: Container[str]) -> str:
    """A `noqa` that is left without codes goes, and the author's words after it stay."""
    found = _NOQA.search(comment)
    codes = re.findall(r"\w+", found[2]) if found else []
    kept = [code for code in codes if code not in unwanted]
    if not found or kept == codes:
        return comment
    if kept:
        return comment[: found.end(1)] + ", ".join(kept) + comment[found.end() :]
    rest = comment[found.end() :].lstrip(" \t-:,;.#")
    return comment[: comment.index("#", found.start())] + f"# {rest}" if rest else comment[: found.start()]


def with_noqa(new: str, old: str, column: int, rules: Sequence[LengthRule]) -> str:
    """Both statements start at `column`. One that the linter reported already is the author's to excuse."""
    if not rules or any(_is_reported(*line, rules) for line in _lines(old, column)):
        return new
    lines = _lines(new, column)
    done = []
    for code, comment in lines:
        # After a string of several lines, a `noqa` speaks for all of them.
        if comment is not None and "\n" not in code:
            plain = without_codes(comment, [TOO_LONG])
            comment = comment if _is_reported(code, plain, rules) else plain
        if comment is not None and _is_reported(code, comment, rules):
            comment, count = _NOQA.subn(rf"\g<0>, {TOO_LONG}", comment, count=1)
            comment += "" if count else f"  # noqa: {TOO_LONG}"
        done.append(code + (comment or ""))
    return "\n".join(done)[column:]


def _lines(statement: str, column: int) -> list[tuple[str, str | None]]:
    """Each line's code and comment, which is None where none can stand. A string joins the lines that it spans."""
    text = " " * column + statement
    letters = list(text)
    for start, end in strings_and_comments(text):
        letters[start:end] = ("#" if text[start] == "#" else "'") * (end - start)
    found = re.finditer(r"(?m)^(.*?)([ \t]*#+)?$", "".join(letters))
    return [
        (text[each.start() : each.end(1)], None if each[0].endswith("\\") else text[each.end(1) : each.end()])
        for each in found
    ]


def _is_reported(code: str, comment: str | None, rules: Sequence[LengthRule]) -> bool:
    if re.search(rf"#\s*{_EXCUSED}", comment or ""):
        return False
    for_ruff = (code + _PRAGMA.sub("", comment or "")).split("\n")
    return any(
        any(_is_too_long_for_ruff(line, rule.limit) for line in for_ruff)
        if rule.linter == "ruff"
        else max(map(len, (code + (comment or "")).split("\n"))) > rule.limit
        for rule in rules
    )


def _is_too_long_for_ruff(line: str, limit: int) -> bool:
    """It passes over a line that is one word, and a URL at the end."""
    words = line.split()
    return len(words) > 1 and width(line) - width(words[-1]) * ("://" in words[-1]) > limit
