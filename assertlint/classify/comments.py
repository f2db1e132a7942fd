"""The comments that state a verdict, suppress a finding or accept a fix."""

import ast
import re
from functools import cached_property
from typing import NamedTuple

from assertlint.findings import Kind, Position
from assertlint.index.module import Module
from assertlint.sources.newer_strings import strings_and_comments

_KEYWORD = re.compile(r"assertlint|noqa|nosec|ruff", re.IGNORECASE)
_STATED = re.compile(r"#\s*assertlint\s*:\s*(input|invariant)(?![\w-])")
_SUPPRESSION = re.compile(
    r"#\s*(?:assertlint\s*:\s*(?P<ours>ignore)(?![\w-])(?:\s*\[(?P<bracketed>[^\]#]*)\]|(?!\s*[\[(]|:?\s*ASL))"
    r"|(?i:noqa)(?![\w-])(?:\s*:\s*(?P<listed>[A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*)|(?!\s*:)))"
)
_UNSAFE_FIX = re.compile(r"#\s*assertlint\s*:\s*unsafe-fix(?![\w-])")
# These excuse an assert from ruff's S101 or Bandit's B101.
_EXCUSE = re.compile(r"\b(?:S101|B101|assert_used)\b|#\s*nosec\b(?![:\s]*(?:B\d{3}|[a-z]+[_,]))")
_EXCUSE_FOR_A_FILE = re.compile(r"#\s*(?:ruff|flake8)\s*:\s*(?:noqa|file-ignore|disable)\b.*\bS101\b")


class Suppression(NamedTuple):
    """One `# noqa` or `# assertlint: ignore`, without any words after it."""

    start: Position
    text: str
    codes: tuple[str, ...] | None  # None covers every rule
    is_noqa: bool

    def covers(self, code: str) -> bool:
        return self.codes is None or code in self.codes


class Remarks(NamedTuple):
    """What the comments on one statement say."""

    stated: Kind | None = None
    marked_invariant: bool = False
    suppressions: tuple[Suppression, ...] = ()
    accepts_unsafe_fix: bool = False

    def suppress(self, code: str) -> bool:
        return any(suppression.covers(code) for suppression in self.suppressions)


class Comments:
    """A module's comments. Its text is scanned only if a line that is asked about holds one of the keywords."""

    def __init__(self, module: Module) -> None:
        self._module = module

    @cached_property
    def _by_row(self) -> dict[int, str]:
        text, found, row, counted = self._module.text, {}, 0, 0
        for start, end in strings_and_comments(text):
            if text[start] == "#":
                row, counted = row + text.count("\n", counted, start), start
                found[row] = text[start:end]
        return found

    @cached_property
    def _is_excused(self) -> bool:
        return "S101" in self._module.text and any(map(_EXCUSE_FOR_A_FILE.match, self._by_row.values()))

    def on(self, statement: ast.stmt) -> Remarks:
        return self.between(statement.lineno, statement.end_lineno or statement.lineno)

    def between(self, first_row: int, last_row: int) -> Remarks:
        rows = [row for row in range(first_row, last_row + 1) if _KEYWORD.search(self._module.lines[row])]
        text = "".join(self._by_row.get(row, "") for row in rows)
        suppressions = tuple(suppression for row in rows for suppression in self._suppressions_at(row))
        stated = _STATED.search(text)
        return Remarks(
            stated and ("input" if stated[1] == "input" else "invariant"),
            self._is_excused or bool(_EXCUSE.search(text)),
            suppressions,
            bool(_UNSAFE_FIX.search(text)),
        )

    def suppressions(self) -> list[Suppression]:
        """Every suppression in the module, on any statement or none."""
        if "ASL" not in self._module.text and "assertlint" not in self._module.text:
            return []
        return [suppression for row in self._by_row for suppression in self._suppressions_at(row)]

    def _suppressions_at(self, row: int) -> list[Suppression]:
        suppressions = []
        line = self._module.lines[row]
        for found in _SUPPRESSION.finditer(line, len(line) - len(self._by_row.get(row, ""))):
            listed = found["bracketed"] if found["ours"] else found["listed"]
            codes = None if listed is None else tuple(listed.replace(",", " ").split())
            suppressions.append(Suppression(Position(row, found.start() + 1), found[0], codes, not found["ours"]))
        return suppressions
