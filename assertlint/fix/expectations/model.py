"""What a test expects."""

import ast
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.records import Form
from assertlint.index.scope import Scope

ASSERTION = "AssertionError"


class Wording(NamedTuple):
    """What a test asks of the message."""

    pattern: str  # a regular expression to search it with
    text: str  # the longest part of that which is plain text
    is_whole: bool = False  # whether the error may show nothing besides the message


NO_MESSAGE = Wording("^$", "", is_whole=True)


class Expectation(NamedTuple):
    place: Place  # of the word `AssertionError`
    form: Form
    scope: Scope | None  # whose names the code uses; a document has none
    code: tuple[ast.AST, ...]  # that is meant to raise
    wording: Wording | None = None
    name: str = ""  # of the test within its file, as pytest gives it
    rows: range = range(0)  # of the statement that expects the error
