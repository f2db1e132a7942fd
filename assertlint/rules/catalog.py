"""Every rule, by its code."""

from importlib import import_module

from assertlint.codes import RULE_LIST
from assertlint.rules.rule import Rule

RULES: dict[str, Rule] = {
    code: import_module(f"assertlint.rules.{listed.module}").RULE for code, listed in RULE_LIST.items()
}
_BY_PRIORITY = sorted(RULES.values(), key=lambda rule: -rule.priority)
ASSERT_CHECKS = {rule.code: rule.on_assert for rule in _BY_PRIORITY if rule.on_assert}
IF_CHECKS = {rule.code: rule.on_if for rule in _BY_PRIORITY if rule.on_if}
