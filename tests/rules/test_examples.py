"""The examples in each rule's documentation do what it says."""

import re
from pathlib import Path

import pytest

from assertlint.api import fix_source
from assertlint.codes import CODES
from assertlint.rules.catalog import RULES
from assertlint.settings.model import Settings


def examples(rule, heading):
    section = rule.documentation.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```python\n(.*?)```", section, re.DOTALL)


def cases(heading):
    return [
        pytest.param(rule.code, example, id=f"{rule.code}-{number}")
        for rule in RULES.values()
        for number, example in enumerate(examples(rule, heading), 1)
    ]


@pytest.mark.parametrize(("code", "example"), cases("Reported"))
def test_reported(findings, code, example):
    assert {finding.code for finding in findings(example, code)} == {code}


@pytest.mark.parametrize(("code", "example"), cases("Not reported"))
def test_not_reported(findings, code, example):
    assert findings(example, code) == []


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_fixed(findings, rule):
    before, after = examples(rule, "Reported"), examples(rule, "Fixed")
    fixed = [fix_source(text, "lib/module.py", settings={"select": [rule.code]}) for text in before]
    assert fixed == (after or before)
    assert [finding for text in after for finding in findings(text, rule.code, *Settings(".").codes)] == []
    assert all(finding.fix or finding.fix_note for text in before for finding in findings(text, rule.code))


def test_every_rule_has_examples_of_both_kinds():
    assert tuple(RULES) == CODES
    assert all(examples(rule, "Reported") and examples(rule, "Not reported") for rule in RULES.values())


def test_the_documented_defaults_are_the_real_ones():
    assert {rule.code for rule in RULES.values() if rule.default} == Settings(".").codes


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text(encoding="utf-8")
    for rule in RULES.values():
        assert f"| {rule.code} | {rule.summary} | {'on' if rule.default else 'off'} |" in page
