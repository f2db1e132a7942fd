"""The comments that excuse an assert from ruff's S101 or Bandit's B101, read as those tools read them."""

import re
from collections.abc import Mapping, Sequence

_RUFF_RULE = re.compile(r"(?<![\w-])(?:S101|assert)(?![\w-])")
_RUFF_DIRECTIVE = re.compile(r"#\s*ruff\s*:\s*(ignore|file-ignore|disable|enable)\s*\[([^\]#]*)\]")
_FILE_NOQA = re.compile(r"#\s*(?:ruff|flake8)\s*:\s*(?i:noqa)\s*:\s*(?:[A-Z]+\d+[\s,]*)*?S101\b")
_NOSEC = re.compile(r"#\s*nosec\b([^#]*)")
# The names of Bandit's other tests are in snake case, but for these few.
_BANDIT_TEST = re.compile(
    r"\bB\d{3}\b|^[:\s]*(?:[a-z\d]+(?:_[A-Za-z\d]+)+|ciphers|eval|ftplib|marshal|md5|pickle|random|telnetlib"
    r"|trojansource)\s*(?:[,:-]|$|[a-z\d]+_)"
)


def is_nosec(comment: str) -> bool:
    """Whether a `# nosec` covers Bandit's test for asserts, and not only other tests."""
    return any(
        re.search(r"\b(?:B101|assert_used)\b", tail) or not _BANDIT_TEST.search(tail)
        for tail in _NOSEC.findall(comment)
    )


def rows_excused_from_ruff(lines: Sequence[str], comments: Mapping[int, str]) -> set[int]:
    """The rows on which an assert may start unreported. `lines` and `comments` go by row; `# noqa` is not read here."""
    rows: set[int] = set()
    disabled_at: list[int] = []  # the indents of the ranges that are open
    next_is_ignored = False
    for row, line in enumerate(lines):
        if not (code := line.lstrip()):
            continue
        comment, indent = comments.get(row, ""), len(line) - len(code)
        directives = {name for name, rules in _RUFF_DIRECTIVE.findall(comment) if _RUFF_RULE.search(rules)}
        if code != comment:
            disabled_at = [depth for depth in disabled_at if depth <= indent]
            if disabled_at or next_is_ignored or "ignore" in directives:
                rows.add(row)
            next_is_ignored = False
        elif _FILE_NOQA.search(comment) or ("file-ignore" in directives and not indent):
            return set(range(len(lines)))
        elif "ignore" in directives:
            next_is_ignored = True
        elif "disable" in directives and indent not in disabled_at:
            disabled_at.append(indent)
        elif "enable" in directives and indent in disabled_at:
            disabled_at.remove(indent)
    return rows
