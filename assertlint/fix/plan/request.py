"""What a rule asks of the codemod."""

import ast
from typing import NamedTuple

from assertlint.findings import BuiltinError
from assertlint.fix.records import Choice
from assertlint.program.model import Site
from assertlint.rules.rule import Purpose
from assertlint.settings.model import ConfiguredRule


class Request(NamedTuple):
    site: Site[ast.Assert] | Site[ast.If]
    purpose: Purpose
    exception: BuiltinError
    rule: ConfiguredRule | None = None
    choice: Choice = Choice()
    only_safety: bool = False  # the caller shows only whether there is a fix, and whether it is safe
