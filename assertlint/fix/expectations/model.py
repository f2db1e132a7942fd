"""What a test expects."""

import ast
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.expectations.wording import Wording
from assertlint.fix.records import Form
from assertlint.index.scope import Scope

ASSERTION = "AssertionError"


class Expectation(NamedTuple):
    place: Place  # of the word `AssertionError`
    form: Form
    scope: Scope | None  # whose names the code uses; a document has none
    code: tuple[ast.AST, ...]  # that is meant to raise
    wording: Wording | None = None
    rows: range = range(0)  # of the statement that expects the error
