"""What a rule asks of the codemod."""

import ast
from typing import Literal, NamedTuple

from assertlint.findings import BuiltinError
from assertlint.program.site import Site
from assertlint.settings.model import ConfiguredRule

Purpose = Literal[
    "check",  # an assert on input or on the order of calls
    "keep",  # an assert that must survive -O but stay an AssertionError
    "raise-message",  # an assert whose message is the exception to raise
    "shorten",  # an `if ...: raise` that can be one call
]


class Request(NamedTuple):
    site: Site[ast.Assert] | Site[ast.If]
    purpose: Purpose
    exception: BuiltinError
    rule: ConfiguredRule | None = None
