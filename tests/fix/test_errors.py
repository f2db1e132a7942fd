"""The class that a fix raises: handlers, configured classes, returned failures, and the other rules' fixes."""

import subprocess
import sys

import pytest

from assertlint import api

CAUGHT = {
    "own handler": """
        def f(s):
            try:
                n = int(s)
                assert n > 0
            except ValueError:
                n = 80
            return n
        """,
    "suppress": """
        import contextlib
        def f(s):
            with contextlib.suppress(ValueError):
                assert int(s) > 0
        """,
    "caller": """
        def g(n):
            assert n > 0
        def f(s):
            try:
                g(int(s))
            except ValueError:
                return 80
        """,
    "__len__": """
        class A:
            def __init__(self, s):
                self.s = s
            def __iter__(self):
                return iter([])
            def __len__(self):
                assert isinstance(self.s, int)
                return 0
        def f(s):
            return list(A(s))
        """,
    "argparse": """
        import argparse
        def port(s):
            assert int(s) > 0, "low"
        def f(s):
            parser = argparse.ArgumentParser()
            parser.add_argument("n", type=port)
            parser.parse_args(["--", s])
        """,
}


@pytest.mark.parametrize("style", ["throw-unless", "raise"])
@pytest.mark.parametrize("name", CAUGHT)
def test_a_handler_in_the_way_keeps_the_class(fix, name, style):
    assert "AssertionError" in fix.same(CAUGHT[name], "f('-1')", style=style)
    finding = fix.finding(CAUGHT[name], style=style)
    assert finding.fix.safe
    assert "keeps raising AssertionError" in finding.fix_note
    assert any(evidence.name == "handler" for evidence in finding.evidence)


def test_changing_the_class_under_a_handler_is_unsafe(fix):
    assert fix.outcomes(fix(CAUGHT["own handler"], unsafe=True), ["f('-1')"], 0) == [("returned", 80)]


def test_a_pydantic_validator_keeps_the_class(fix):
    text = """
        import pydantic
        class A(pydantic.BaseModel):
            @pydantic.field_validator("n")
            def check(cls, n):
                assert isinstance(n, int)
        """
    assert "raise AssertionError(" in fix(text, style="raise")


def test_except_assertion_error_goes_on_catching(fix):
    text = CAUGHT["caller"].replace("ValueError", "AssertionError")
    assert "raise AssertionError(" in fix.same(text, "f(0)", style="raise")
    assert fix.same(text, "f(0)").count("AssertionError") == 1


def test_tests_that_expect_an_assertion_error_are_listed(fix, project):
    text = "def grow(n):\n    assert n > 0\n"
    test = (
        "import pytest\nfrom pkg import grow\ndef test():\n    with pytest.raises(AssertionError):\n        grow(0)\n"
    )
    project({"pkg/__init__.py": text, "tests/test_a.py": test})
    builtin = fix.finding(text, "pkg/__init__.py", exceptions="builtin")
    assert [each.place.row for each in builtin.evidence if each.place.path.endswith("test_a.py")] == [4]
    assert not any(each.name == "test" for each in fix.finding(text, "pkg/__init__.py").evidence)


def last_error(code):
    return subprocess.run([sys.executable, "-O", "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]


OWN = {"exception": "pkg.errors.ModelError"}
CHECK = "LIMIT = 3\ndef f(n):\n    assert n < LIMIT, 'big'\n"


@pytest.mark.parametrize(
    "errors", ["class ModelError(Exception): pass\n", "from pkg.a import LIMIT\nclass ModelError(Exception): pass\n"]
)
def test_a_projects_own_class_is_imported_without_a_cycle(fix, project, errors):
    project({"pkg/__init__.py": "", "pkg/errors.py": errors, "pkg/a.py": CHECK})
    fixed = fix(CHECK, path="pkg/a.py", rule=OWN, style="raise")
    assert fixed.startswith("from pkg.errors import ModelError\n") == ("LIMIT" not in errors)
    project({"pkg/a.py": fixed})
    for first in ("pkg.a", "pkg.errors"):
        assert last_error(f"import {first}, pkg.a; pkg.a.f(3)") == "pkg.errors.ModelError: big"


def test_assert_false_can_import_its_class_late(fix, project):
    text = "def f():\n    assert False, 'no'\n"
    project(
        {"pkg/__init__.py": "", "pkg/errors.py": "import pkg.a\nclass ModelError(Exception): pass\n", "pkg/a.py": text}
    )
    assert fix(text, path="pkg/a.py", rule=OWN) == (
        "def f():\n    from pkg.errors import ModelError\n\n    raise ModelError('no')\n"
    )


@pytest.mark.parametrize(
    ("path", "start"),
    [
        ("pkg/errors.py", "class ModelError(Exception): pass\n"),
        ("pkg/a.py", "from .errors import ModelError\n"),
        ("pkg/a.py", "from pkg import ModelError\n"),
    ],
)
def test_a_class_that_is_at_hand_is_not_imported(fix, project, path, start):
    project(
        {"pkg/__init__.py": "from .errors import ModelError\n", "pkg/errors.py": "class ModelError(Exception): pass\n"}
    )
    fixed = fix(start + CHECK, path=path, rule=OWN, style="raise")
    assert fixed == start + "LIMIT = 3\ndef f(n):\n    if not n < LIMIT:\n        raise ModelError('big')\n"


def test_the_bases_of_a_projects_class_meet_handlers(fix, project):
    project({"pkg/__init__.py": "", "pkg/errors.py": "class ModelError(ValueError): pass\n"})
    fix.same(CAUGHT["own handler"], "f('-1')", path="pkg/a.py", rule=OWN)


def test_a_builtin_can_be_configured(fix):
    assert fix.outcomes(fix(CHECK, rule={"exception": "IndexError"}), ["f(3)"], 1) == [("IndexError", "big")]


RETURNING = {"fix": "return-failure"}


def test_returning_a_failure_is_unsafe_and_lists_the_callers(fix):
    text = "def half(n) -> int:\n    assert n % 2 == 0\n    return n // 2\ndef f(n):\n    return half(n)\n"
    finding = fix.finding(text, rule=RETURNING)
    assert fix(text, rule=RETURNING) == text
    assert [each.place.row for each in finding.evidence if each.name == "caller"] == [5]
    assert "must admit `Failure`" in finding.fix_note
    fixed = fix(text, rule=RETURNING, unsafe=True)
    assert fix.outcomes(fixed, ["f(4)", "f(3).message"], 1) == [("returned", 2), ("returned", "n must be even")]


@pytest.mark.parametrize(
    "text",
    [
        "import sys\nassert sys.argv\n",
        "class A:\n    def __init__(self, n):\n        assert n\n",
        "def f(n):\n    assert n\n    yield n\n",
        "def f(n):\n    assert n\n    if (yield):\n        pass\n",
        "class A:\n    @n.setter\n    def n(self, n):\n        assert n\n",
    ],
)
def test_a_failure_that_nobody_would_see_is_not_returned(fix, text):
    assert fix(text, rule=RETURNING, unsafe=True) == text
    assert fix.finding(text, rule=RETURNING).fix_note


def test_a_side_effect_survives_and_stays_an_assertion_error(fix):
    text = "def _f(queue):\n    assert queue.pop()  # assertlint: invariant\n    return queue\n"
    fixed = fix.same(text, "_f([1, 2])", "_f([0])")
    assert fix.outcomes(fixed + "try: _f([0])\nexcept Exception as e: kind = type(e)", ["kind"], 1) == [
        ("returned", AssertionError)
    ]


def test_an_exception_given_as_the_message_is_raised(fix):
    fixed = fix("def f(n):\n    assert n, KeyError(n)\n")
    assert fixed == "def f(n):\n    if not n:\n        raise KeyError(n)\n"


def test_raising_the_message_is_unsafe_under_a_handler(fix):
    text = "def f(n):\n    try:\n        assert n, KeyError(n)\n    except LookupError:\n        return 1\n"
    assert fix(text) == text
    assert "raise KeyError(n)" in fix(text, unsafe=True)


@pytest.mark.parametrize(
    ("check", "call"),
    [
        ("if not n:\n        raise ValueError('zero')", "throw_unless(n, 'zero', ValueError)"),
        ("if not n > 0: raise TypeError(f'{n}')", "throw_unless(n > 0, lambda: f'{n}', TypeError)"),
        (
            "if n in (0,):  # a\n        # b\n        raise ValueError('z')  # c",
            "# b\n    throw_unless(n not in (0,), 'z', ValueError)  # a  # c",
        ),
    ],
)
def test_a_handwritten_check_is_shortened(fix, check, call):
    text = f"def f(n):\n    {check}\n    return n\n"
    fixed = api.fix_source(text, "sample.py", settings={"select": ["ASL007"]})
    assert fixed.endswith(f"def f(n):\n    {call}\n    return n\n")
    assert fix.outcomes(fixed, ["f(0)", "f(1)"], 0) == fix.outcomes(text, ["f(0)", "f(1)"], 0)
