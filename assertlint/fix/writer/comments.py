"""Finds a place for the comments that stood around an assert's condition and message, and drops the obsolete ones."""

import re

from assertlint.fix.writer.literals import COMMENT, MARK, Literals, width

PRAGMA = re.compile(r"(?i)#\s*(?:noqa|nosec|pragma|(?:type|ty|pyright|pylint|pyre\w*|fmt|assertlint):)")
_DIRECTIVE = re.compile(r"#\s*assertlint\s*:\s*(?:input|unsafe-fix)(?![\w-])")
_NOQA = re.compile(r"(#\s*(?i:noqa):\s*)([A-Z]+\d+(?:[,\s]+[A-Z]+\d+)*)")
_RULES_FOR_ASSERTS = ("S101", "B011", "PT015", "PT018")  # ruff reports a `noqa` that excuses nothing
_WORD = re.compile(rf"{MARK}|[^\W_]\w*")


def without_obsolete(comment: str, rules: tuple[str, ...] = _RULES_FOR_ASSERTS) -> str:
    """Without what only told assertlint or a linter what to make of an assert. The author's own words stay."""
    while found := _DIRECTIVE.search(comment):
        comment = _cut(comment, found)
    found = _NOQA.search(comment)
    codes = re.findall(r"\w+", found[2]) if found else []
    kept = [code for code in codes if code not in rules]
    if not found or kept == codes:
        return comment
    return comment[: found.end(1)] + ", ".join(kept) + comment[found.end() :] if kept else _cut(comment, found)


def _cut(comment: str, found: re.Match[str]) -> str:
    before, rest = comment[: found.start()], comment[found.end() :].lstrip(" \t-:,;.#\N{EM DASH}")
    return f"{before}# {rest}" if rest else before.rstrip()


def with_comments(lines: list[str], old: str, condition: str, literals: Literals, limit: int) -> list[str]:
    """Adds those of `old` that the lines lack. A pragma follows its code, and others go on the first line or above."""
    above, new = [], list(lines)
    too_long = [row for row, line in enumerate(lines) if width(line) > limit]
    closing = next((line for line in lines if line.strip() == "):"), "")
    for code, hidden in re.findall(rf"(?m)^(.*?)({COMMENT})", old):
        comment = literals.texts[hidden] if too_long else without_obsolete(literals.texts[hidden], ("E501",))
        if not comment or any(hidden in line for line in lines):
            continue
        if too_long and re.search("E501|line-too-long", comment):
            new[too_long[-1]] += f"  {comment}"
        elif code.strip() and PRAGMA.search(comment):
            words = _words(code) & _words(condition) or _words(code)
            shared = [len(words & _words(line)) for line in lines]
            new[shared.index(max(shared))] += f"  {comment}"
        elif code.strip() and not lines[0].endswith(("(", "[")) and width(f"{new[0]}  {comment}") <= limit:
            new[0] += f"  {comment}"
        elif closing and re.search(rf"{hidden}(?:\s|{COMMENT})*\)(?:,|$)", old):
            # It follows the last operand, inside the condition's brackets.
            new.insert(new.index(closing), lines[1].removesuffix(lines[1].lstrip()) + comment)
        else:
            above.append(lines[0].removesuffix(lines[0].lstrip()) + comment)
    return above + new


def _words(hidden: str) -> set[str]:
    return set(_WORD.findall(hidden))
