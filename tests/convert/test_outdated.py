"""`convert` updates the tests, doctests and docstrings that its fixes outdate."""

import subprocess
import sys
import textwrap

import pytest

from assertlint.convert.verify import refuse_if_altered
from assertlint.findings import FileError

SHAPES = """\
def area(side):
    assert isinstance(side, int), "side must be a whole number"  # assertlint: input
    assert side > 0, "side must be positive"  # assertlint: input
    assert side != 13, "thirteen cannot happen"  # assertlint: invariant
    return side * side


def pair(items):
    assert len(items) == 2  # assertlint: input


def halve(n):
    assert n > 1  # assertlint: input


def settle(balance):
    assert balance == 0  # assertlint: invariant


class Box:
    def __init__(self, width=1):
        assert width > 0  # assertlint: input

    def __setitem__(self, index, value):
        assert index >= 0  # assertlint: input
"""
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES}
HEADER = "import unittest\nfrom contextlib import nullcontext\n\nimport pytest\n\nfrom pkg.shapes import *\n\n"

# Each `<...>` is `AssertionError` before, and what it holds afterwards.
TESTS = """
    def test_literals():
        with pytest.raises(<ValueError>):
            area(0)
        with pytest.raises(<TypeError>):
            area("2")
        with pytest.raises(<AssertionError>):
            area(13)
        with pytest.raises(<AssertionError>):
            settle(1)
        with pytest.raises(<ValueError>):
            Box(width=0)
        box = Box()
        with pytest.raises(<ValueError>):
            box[-1] = 1
        with pytest.raises((KeyError, <ValueError>)):
            area(0)
        pytest.raises(<ValueError>, area, 0)

    def test_unclear():
        with pytest.raises(<(AssertionError, TypeError, ValueError)>):
            area(int("0"))

    def test_unresolved():
        with pytest.raises(<(AssertionError, TypeError, ValueError)>):
            globals()["AREA".lower()](0)

    def test_messages():
        with pytest.raises(<ValueError>, match="must be pos"):
            area(int("0"))
        with pytest.raises(<AssertionError>) as caught:
            area(int("13"))
        assert str(caught.value) == "thirteen cannot happen"

    @pytest.mark.parametrize("side", [0, "2"])
    def test_both(side):
        with pytest.raises(<(TypeError, ValueError)>):
            area(side)

    @pytest.mark.parametrize("side, error", [(0, <ValueError>), (13, <AssertionError>)])
    def test_rows(side, error):
        with pytest.raises(error):
            area(side)

    ROWS = [
        (1, nullcontext()),
        ("2", pytest.raises(<TypeError>)),
    ]

    @pytest.mark.parametrize(("side", "outcome"), ROWS)
    def test_outcomes(side, outcome):
        with outcome:
            area(side)

    @pytest.fixture
    def halving():
        return halve

    def test_fixture(halving):
        with pytest.raises(<ValueError>):
            halving(0)

    def refused(function):
        with pytest.raises(<ValueError>):
            function(0)

    def test_helper():
        refused(halve)

    @pytest.mark.xfail(raises=<ValueError>, strict=True)
    def test_marked():
        assert area(0) == 0

    @pytest.mark.xfail(raises=<AssertionError>, strict=True)
    def test_marked_for_its_own_assert():
        assert area(2) == 5

    def test_handler():
        try:
            area(0)
        except <ValueError>:
            return
        pytest.fail("no error")

    class TestCase(unittest.TestCase):
        error = <ValueError>

        def test_forms(self):
            self.assertRaises(<TypeError>, area, None)
            self.assertRaisesRegex(<ValueError>, "positive", lambda: area(-1))
            with self.assertRaises(self.error):
                halve(0)
"""


def versions(text):
    first, *rest = textwrap.dedent(text).split("<")
    pairs = [each.split(">", 1) for each in rest]
    return first + "".join("AssertionError" + tail for _, tail in pairs), first + "".join(map("".join, pairs))


def outcome():
    options = ["-q", "-p", "no:cacheprovider", "--doctest-modules", "--doctest-glob=*.rst"]
    done = subprocess.run([sys.executable, "-B", "-m", "pytest", *options], capture_output=True, text=True)
    return done.stdout if done.returncode else "passed"


def test_tests_expect_what_they_now_get(project, cli):
    old, new = versions(TESTS)
    root = project({**PACKAGE, "tests/test_a.py": HEADER + old})
    assert outcome() == "passed"
    said = cli("convert", "--style", "raise").out
    assert (root / "tests/test_a.py").read_text() == HEADER + new
    assert outcome() == "passed"
    assert "they reach:\n- `tests/test_a.py::test_unclear`\n- `tests/test_a.py::test_unresolved`\n" in said


@pytest.mark.parametrize("path", ["test.py", "pkg/tests.py", "testing/shapes.py"])
def test_tests_under_other_names_keep_the_class(project, cli, path):
    root = project(
        {**PACKAGE, path: HEADER + "def test():\n    with pytest.raises(AssertionError):\n        area(0)\n"}
    )
    assert cli("convert", "--style", "raise").code == 0
    assert 'raise AssertionError("side must be positive")' in (root / "pkg/shapes.py").read_text()


def test_compatible_errors_outdate_no_test(project, cli):
    text = HEADER + versions(TESTS)[0]
    root = project({**PACKAGE, "tests/test_a.py": text})
    assert cli("convert").code == 0
    assert (root / "tests/test_a.py").read_text() == text


def test_a_test_that_cannot_be_edited_keeps_the_class(project, cli):
    test = """
        @pytest.mark.parametrize("error", [AssertionError])
        def test(error):
            with pytest.raises(error) as caught:
                halve(0)
            assert caught.type is error
        """
    project({**PACKAGE, "tests/test_a.py": HEADER + textwrap.dedent(test)})
    reason = "- `pkg/shapes.py::halve`: at `tests/test_a.py:9`, this test expects an AssertionError\n"
    assert reason in cli("convert", "--style", "raise").out
    assert outcome() == "passed"


def test_a_line_that_grows_is_split_and_keeps_its_line_ends(project, cli):
    call = 'pytest.raises({}, match="{}")'
    text = HEADER + "def test(f):\n    with {}:\n        f()\n"
    wide = call.format("AssertionError", ".?" * 19)
    root = project({**PACKAGE, "tests/test_a.py": text.format(wide).replace("\n", "\r\n").encode()})
    assert cli("convert", "--style", "raise").code == 0
    split = f'pytest.raises(\n        (AssertionError, TypeError, ValueError),\n        match="{".?" * 19}",\n    )'
    assert (root / "tests/test_a.py").read_bytes() == text.format(split).replace("\n", "\r\n").encode()


EXAMPLES = """\
>>> from pkg.shapes import *
>>> area(0)
Traceback (most recent call last):
  ...
AssertionError: side must be positive
>>> area(13)
Traceback (most recent call last):
AssertionError: thirteen cannot happen
>>> halve(0)
Traceback (most recent call last):
AssertionError
>>> pair([])
Traceback (most recent call last):
AssertionError
"""


@pytest.mark.parametrize(
    ("style", "name"), [("throw-unless", "pkg._checks.InvalidValueError"), ("raise", "ValueError")]
)
def test_doctests_show_the_new_error(project, cli, style, name):
    root = project({**PACKAGE, "pkg/shapes.py": f'"""\n{EXAMPLES}"""\n{SHAPES}', "docs/use.rst": EXAMPLES})
    assert outcome() == "passed"
    assert "6 doctests" in cli("convert", "--style", style).out
    assert outcome() == "passed"
    for path in "pkg/shapes.py", "docs/use.rst":
        assert (root / path).read_text().count(f"\n{name}: ") == 3


def test_a_doctest_names_the_projects_class_where_it_is_defined(project, cli):
    rule = "[[tool.assertlint.rules]]\npath = 'src'\nexception = 'acme.pkg.SizeError'\n"
    example = EXAMPLES.partition(">>> area(13)")[0].replace("pkg", "acme.pkg")
    files = {
        "__init__": "from .errors import SizeError\n",
        "errors": "class SizeError(Exception): ...\n",
        "shapes": SHAPES,
    }
    root = project(
        {"pyproject.toml": rule, "use.rst": example, **{f"src/acme/pkg/{k}.py": v for k, v in files.items()}}
    )
    assert cli("convert").code == 0
    assert (root / "use.rst").read_text() == example.replace("AssertionError", "acme.pkg.errors.SizeError")


DOCSTRINGS = [
    "Raises:\n    <ValueError>: If side is not positive.\n    KeyError: Never an AssertionError.",
    "Raises:\n    <TypeError>: If side is no whole number.\n\nNotes:\n    AssertionError: is a word.",
    "Raises:\n    <TypeError or ValueError>: On bad input.",
    "Raises:\n    <AssertionError>: If thirteen happens.",
    "Raises\n------\n<ValueError>\n    If it is not positive.\n\nSee Also\n--------\nAssertionError",
    ":raises <ValueError>: if side is not positive",
    "Raises:\n    :exc:`<ValueError>`: unless positive",
    "Raises:\n    - `<ValueError>` if not positive",
]


@pytest.mark.parametrize("section", DOCSTRINGS)
@pytest.mark.parametrize("style", ["throw-unless", "raise"])
def test_docstrings_name_the_new_class(project, cli, section, style):
    old, new = (textwrap.indent(f'"""Measures.\n\n{each}\n"""\n', "    ") for each in versions(section))
    caller = "from pkg.shapes import area\n\n\ndef volume(side):\n{}    return area(side) * side\n"
    own = SHAPES.replace(":\n", f":\n{old}", 1)
    root = project({**PACKAGE, "pkg/shapes.py": own, "pkg/b.py": caller.format(old)})
    assert cli("convert", "--style", style).code == 0
    assert new in (root / "pkg/shapes.py").read_text()
    assert (root / "pkg/b.py").read_text() == caller.format(new)


@pytest.mark.parametrize(
    "new", [b"f(ValueError, 2)\n", b"f(KeyError, 1)\n", b"f(ValueError, 1\n", b"f((ValueError, g), 1)\n"]
)
def test_an_edit_of_anything_else_is_refused(new):
    old, classes = b"f(AssertionError, 1)\n", {"AssertionError", "ValueError"}
    refuse_if_altered("a.py", old, b"f((AssertionError, ValueError), 1)\n", classes)
    with pytest.raises(FileError):
        refuse_if_altered("a.py", old, new, classes)


@pytest.mark.parametrize(("style", "error"), [("raise", "AssertionError"), ("project", "ValueError")])
def test_a_doctest_that_leads_to_no_assert_holds_nothing_back_in_the_projects_style(project, cli, style, error):
    doctest = '"""\n>>> tool.run()\nTraceback (most recent call last):\nAssertionError\n"""\n'
    check = "def grow(n):\n    assert n > 0  # assertlint: input\n"
    root = project({"pkg/__init__.py": doctest, "pkg/a.py": check})
    said = cli("convert", "--style", style).out
    assert f"raise {error}(" in (root / "pkg/a.py").read_text()
    assert "pkg/__init__.py" in said
