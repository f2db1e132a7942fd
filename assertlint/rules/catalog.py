"""Every rule, by its code."""

from collections.abc import Callable

from assertlint.rules import (
    asl001_input,
    asl002_state,
    asl003_side_effect,
    asl004_control_flow,
    asl005_cannot_fail,
    asl006_exception_as_message,
    asl007_handwritten_check,
    asl008_unused_suppression,
)
from assertlint.rules.assertion import Assertion
from assertlint.rules.rule import Problem, Rule

RULES: dict[str, Rule] = {
    rule.code: rule
    for rule in (
        asl001_input.RULE,
        asl002_state.RULE,
        asl003_side_effect.RULE,
        asl004_control_flow.RULE,
        asl005_cannot_fail.RULE,
        asl006_exception_as_message.RULE,
        asl007_handwritten_check.RULE,
        asl008_unused_suppression.RULE,
    )
}

# Of the rules that name an assert, the first decides its fix.
ASSERT_CHECKS: dict[str, Callable[[Assertion], Problem | None]] = {
    "ASL005": asl005_cannot_fail.check,
    "ASL006": asl006_exception_as_message.check,
    "ASL001": asl001_input.check,
    "ASL002": asl002_state.check,
    "ASL003": asl003_side_effect.check,
    "ASL004": asl004_control_flow.check,
}
