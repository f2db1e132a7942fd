"""What a rule is, and what it says about a statement."""

import ast
from collections.abc import Callable
from typing import NamedTuple

from assertlint.codes import DEFAULT_CODES
from assertlint.findings import BuiltinError, Confidence, Evidence
from assertlint.fix.model import Purpose
from assertlint.index.site import Site
from assertlint.rules.assertion import Assertion


class Problem(NamedTuple):
    message: str
    confidence: Confidence
    evidence: tuple[Evidence, ...]
    purpose: Purpose | None  # None forbids any fix of the statement
    no_fix_because: str = ""
    exception: BuiltinError = "ValueError"  # for an `if`; an assert's comes from its verdict


class Rule(NamedTuple):
    code: str
    name: str
    summary: str
    documentation: str  # Markdown, whose examples run as tests
    on_assert: Callable[[Assertion], Problem | None] | None = None
    on_if: Callable[[Site[ast.If]], Problem | None] | None = None
    priority: int = 0  # of the rules that name a statement, the highest decides its fix

    @property
    def default(self) -> bool:
        return self.code in DEFAULT_CODES
