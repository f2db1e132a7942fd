"""Every rule, by its code."""

from collections.abc import Callable

from assertlint.rules import asl001_input, asl002_state, asl005_cannot_fail
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

RULES: dict[str, Rule] = {rule.code: rule for rule in (asl001_input.RULE, asl002_state.RULE, asl005_cannot_fail.RULE)}

# Of the rules that name an assert, the first decides its fix.
ASSERT_CHECKS: dict[str, Callable[[Assertion], Problem | None]] = {
    "ASL005": asl005_cannot_fail.check,
    "ASL001": asl001_input.check,
    "ASL002": asl002_state.check,
}
