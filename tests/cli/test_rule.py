import pytest

from assertlint.rules.catalog import RULES


def test_the_list_has_a_line_for_each_rule(cli):
    listed = cli("rule")
    assert listed.code == 0
    assert [line.split()[:3] for line in listed.out.splitlines()] == [
        [rule.code, rule.name, "on" if rule.default else "off"] for rule in RULES.values()
    ]


@pytest.mark.parametrize("name", ["ASL002", "asl002", "assert-on-call-order"])
def test_a_rule_is_shown_by_code_or_name(cli, name):
    page = cli("rule", name).out
    assert page.startswith("# assert-on-call-order (ASL002)\n")
    assert "--extend-select ASL002" in page
    assert page.endswith(RULES["ASL002"].documentation)


def test_an_unknown_rule_lists_the_codes(cli):
    refused = cli("rule", "S101")
    assert (refused.code, refused.out) == (2, "")
    assert "no rule 'S101'; the codes are ASL001, ASL002" in refused.err
