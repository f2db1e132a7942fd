"""A condition is turned round wherever that is exact."""

import pytest


@pytest.mark.parametrize(
    ("condition", "negated"),
    [
        ("a and b", "not (a and b)"),
        ("a or b", "not (a or b)"),
        ("a if b else 0", "not (a if b else 0)"),
        ("not a", "a"),
        ("not (a or b)", "a or b"),
        ("a is b", "a is not b"),
        ("a is not b", "a is b"),
        ("a in [b]", "a not in [b]"),
        ("a not in [b]", "a in [b]"),
        ("a is not b and a not in [1]", "a is b or a in [1]"),
        ("a is b or a in [1] or b in [1]", "a is not b and a not in [1] and b not in [1]"),
        ("a is b or a in [1] and b in [1]", "a is not b and (a not in [1] or b not in [1])"),
        ("a is not b and a > 0", "a is b or not a > 0"),
        ("a is b or callable(a)", "a is not b and not callable(a)"),
        ("a and b", "not (a and b)"),
        ("not (a or b) or a is None", "(a or b) and a is not None"),
        ("len(str(a).strip('0')) > 0", "len(str(a).strip('0')) == 0"),
        ("a > b", "not a > b"),
        ("a == b", "not a == b"),
        ("a is b is not None", "not a is b is not None"),
        ("(c := a)", "not (c := a)"),
        ("(a == b).real", "not (a == b).real"),
        ("len(str(a)) == 3", "len(str(a)) != 3"),
        ("len(str(a)) != 3", "len(str(a)) == 3"),
        ("len(str(a)) % 2 < 1", "len(str(a)) % 2 >= 1"),
        ("str(a) > '0'", "str(a) <= '0'"),
        ("(len(f'{a}'))>=(-1 + 3)", "(len(f'{a}')) < (-1 + 3)"),
        ("a is not b and len(str(a)) == 1", "a is b or len(str(a)) != 1"),
        ("len(str(a)) > b", "not len(str(a)) > b"),
        ("len(str(a)) * b > 0", "not len(str(a)) * b > 0"),
        ("len(str(a)) / 2 > 1", "not len(str(a)) / 2 > 1"),
        ("len(str(a)) > 1.5", "not len(str(a)) > 1.5"),
        ("max(a, 0) > 0", "not max(a, 0) > 0"),
        ("{a} <= {1}", "not {a} <= {1}"),
        ("0 < len(str(a)) < 2", "not 0 < len(str(a)) < 2"),
    ],
)
def test_negation(fix, condition, negated):
    values = ["0", "1", "float('nan')"]
    calls = [f"f({a}, {b})" for a in values for b in values]
    text = f"def f(a, b):\n    assert {condition}, 'no'\n"
    assert f"    if {negated}:\n" in fix.same(text, *calls, style="raise", exceptions="compatible")
    assert fix.finding(text, style="raise").fix.preview.startswith(f"if {negated}:\n")


@pytest.mark.parametrize(
    ("header", "is_flipped"),
    [
        ("def f(a, len):", False),
        ("from lazy import len\ndef f(a):", False),
        ("from lazy import *\ndef f(a):", False),
        ("def len(a): ...\ndef f(a):", False),
        ("def g():\n global len\n len = 1\ndef f(a):", False),
        ("def g(len):\n def f(a):", False),
        ("def g(len): ...\ndef f(a):", True),
        ("sizes = [len for len in (1, 2)]\ndef f(a):", True),
        ("class C:\n def len(self): ...\n def f(a):", True),
    ],
)
def test_only_the_builtin_is_known_to_give_an_integer(fix, header, is_flipped):
    fixed = fix(f"{header}\n    assert len(a) > 2\n", style="raise")
    assert ("if len(a) <= 2:" if is_flipped else "if not len(a) > 2:") in fixed


@pytest.mark.parametrize(
    ("start", "is_flipped"),
    [
        ("def f(n: int):", True),
        ("def f(n: int | None):", True),
        ("def f(a):\n    n = len(a) - 1", True),
        ("def f(a):\n    n, m = a.ndim + 1, 0.5", True),
        ("def f(n):\n    assert isinstance(n, int), 'no'", True),
        ("def f(n):", False),
        ("def f(n: float):", False),
        ("def f(*n: int):", False),
        ("def f(n: int):\n    n /= 2", False),
        ("def f(n: int, a):\n    for n in a: pass", False),
        ("def f(a):\n    n = a.shape[0]", False),
        ("def f(n: int):\n    def g():\n        nonlocal n\n        n = 0.5", False),
        ("def f(n, a):\n    if a:\n        assert isinstance(n, int), 'no'", False),
        ("def f(n):\n    assert isinstance(n, int), 'no'\n    n = float(n)", False),
    ],
)
def test_an_order_is_flipped_only_for_a_known_integer(fix, start, is_flipped):
    fixed = fix(f"{start}\n    assert n > 0, 'no'\n", style="raise")
    assert ("if n <= 0:" if is_flipped else "if not n > 0:") in fixed


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("not self == other", "a != b"),
        ("self.wrapped.__ne__(other)", "a != b"),
        ("A(self.x != other.x)", "not a == b"),
        ("A()", "not a == b"),
    ],
)
def test_the_projects_style_flips_equality_unless_a_class_has_its_own_inequality(fix, project, answer, expected):
    project({"pkg/__init__.py": f"class A:\n    def __ne__(self, other):\n        return {answer}\n"})
    text = "def f(a, b, n: int):\n    assert a == b, 'no'\n    assert len(a) == n, 'no'\n    assert a.shape == (n, 2)\n"
    tests = [line.strip() for line in fix(text, path="pkg/a.py", style="project").splitlines() if "if " in line]
    assert tests == [f"if {expected}:", "if len(a) != n:", "if a.shape != (n, 2):"]
    for test in "a == 'r'", "len(a) == b":
        fixed = fix(f"from os import *\ndef f(a, b):\n    assert {test}, 'no'\n", path="pkg/a.py", style="project")
        assert f"if {test.replace('==', '!=')}:" in fixed
