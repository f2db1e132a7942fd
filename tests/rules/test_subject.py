"""Baselines store a condition's subject, so these values must never change."""

import pytest

from assertlint.classify.subject import subject

SPELLINGS = {
    "a>0 and b is not None": ["(a > 0) and (b is not None)", "(\n  a > 0  # why\n  and b is \\\n not None\n)"],
    'mode in ("r","w")': ["mode in ('r', 'w')", 'mode in (\n  "r",\n  """w""",\n)'],
    'name=="it\'s"': ["name == 'it\\'s'", 'name == "it" "\'s"'],
    "x<1000.0+0xff": ["x < 1e3 + 0XFF", "x < 1_000. + 0xff"],
    "(a==b).all()": ["((a == b).all())"],
    "key==\"{d['it's']}#\"": ['key == f"{d["it\'s"]}#"', 'key == f"{ d[ "it\'s" ] }#"  # it\'s a comment'],
}


@pytest.mark.parametrize("expected", SPELLINGS)
def test_layout_makes_no_difference(expected):
    assert {subject(spelling) for spelling in SPELLINGS[expected]} == {expected}


@pytest.mark.parametrize(
    ("one", "other"), [("a > 0", "a >= 0"), ("a == 'x y'", "a == 'xy'"), ("a == b'x'", "a == 'x'")]
)
def test_another_condition_has_another_subject(one, other):
    assert subject(one) != subject(other)
