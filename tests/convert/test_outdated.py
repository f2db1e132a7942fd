"""`convert` updates the tests, doctests and docstrings that its fixes outdate."""

import re
import shlex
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
    return side * side


def lucky(side):
    assert side > 0, "no luck below one"  # assertlint: input
    assert side != 13, "thirteen cannot happen"  # assertlint: invariant


TOO_LONG = "a name of {} letters is far too long"


def label(name):
    assert name, "a label needs a name"  # assertlint: input
    if len(name) > 3:
        raise AssertionError(TOO_LONG.format(len(name)))


def halve(n):
    assert n > 1  # assertlint: input


def settle(balance):
    assert balance == 0  # assertlint: invariant


class Box:
    def __init__(self, width=1):
        assert width > 0  # assertlint: input

    def __setitem__(self, index, value):
        assert index >= 0  # assertlint: input


class Crate(Box):
    def __init__(self, depth):
        super().__init__(width=depth)
"""
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES}
HEADER = "import unittest\n\nimport pytest\n\nfrom pkg.shapes import *\n\n"

# Each `<...>` is `AssertionError` before, and what it holds afterwards.
TESTS = """
    def test_calls():
        with pytest.raises(<AssertionError>):
            settle(1)
        with pytest.raises(<ValueError>):
            Box(width=0)
        with pytest.raises(<ValueError>):
            Crate(0)
        box = Box()
        with pytest.raises(<ValueError>):
            box[-1] = 1
        with pytest.raises((KeyError, <ValueError>)):
            halve(0)
        pytest.raises(<ValueError>, halve, 0)

    def test_remarks():
        '''Zero is <a ValueError>.'''
        # An AssertionError would be a bug here.
        halve(2)
        # Should raise <a ValueError>,
        # and only <ValueError>.
        with pytest.raises(<ValueError>):  # <ValueError> again
            halve(0)

    def test_remarks_on_two_classes():
        '''Both are an AssertionError.'''
        # This is an AssertionError.
        pytest.raises(AssertionError, settle, 1)
        # This is <a ValueError>.
        pytest.raises(<ValueError>, halve, 0)

    def test_unclear():
        with pytest.raises(<(AssertionError, ValueError)>):
            lucky(int("13"))

    def test_messages():
        with pytest.raises(<ValueError>, match="must be pos"):
            area(int("0"))
        with pytest.raises(<TypeError>, match="a whole number$"):
            globals()["AREA".lower()]("0")
        with pytest.raises(<AssertionError>) as caught:
            lucky(int("13"))
        assert str(caught.value) == "thirteen cannot happen"
        with pytest.raises(<ValueError>) as caught:
            lucky(int("0"))
        expected = "no luck"
        assert expected in str(caught.value)
        with pytest.raises(<AssertionError>) as caught:
            label("four")
        assert str(caught.value) == "a name of %d letters is far too long" % 4

    @pytest.mark.parametrize("side, words", [(0, "side must be positive")])
    def test_listed_messages(side, words):
        with pytest.raises(<(AssertionError, ValueError)>, match=words):
            globals()["AREA".lower()](side)

    @pytest.mark.parametrize("side", [0, "2"])
    def test_both(side):
        with pytest.raises(<(TypeError, ValueError)>):
            area(side)

    @pytest.mark.parametrize("side", [0, "2"])
    def test_among_others(side):
        with pytest.raises((StopIteration, <TypeError, ValueError>)):
            area(side)

    def test_made_above():
        halving = [halve][0]
        with pytest.raises(<(AssertionError, ValueError)>):
            halving(0)

    @pytest.mark.xfail(raises=<AssertionError>, strict=True)
    def test_marked_for_its_own_assert():
        square = area(2)
        assert square == 5

    def test_handler():
        try:
            halve(0)
        except <ValueError>:
            return
        pytest.fail("no error")

    def test_a_handler_that_only_adds_a_remark():
        try:
            assert area(1) == 1
        except <AssertionError>:
            print("the unit square")
            raise

    class TestCase(unittest.TestCase):
        def test_forms(self):
            self.assertRaises(<ValueError>, halve, 0)
            self.assertRaisesRegex(<ValueError>, "positive", lambda: area(-1))
"""


def versions(text):
    first, *rest = textwrap.dedent(text).split("<")
    pairs = [part.split(">", 1) for part in rest]
    old = "".join(("an AssertionError" if new.startswith("a ") else "AssertionError") + tail for new, tail in pairs)
    return first + old, first + "".join(map("".join, pairs))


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
    assert re.findall(r"::(\w+)` accepts the old class too", said) == [
        "test_unclear",
        "test_listed_messages",
        "test_made_above",
    ]


@pytest.mark.parametrize("path", ["test.py", "pkg/tests.py"])
def test_tests_under_other_names_are_updated_too(project, cli, path):
    old, new = versions("def test():\n    with pytest.raises(<ValueError>):\n        halve(0)\n")
    root = project({**PACKAGE, path: HEADER + old})
    assert cli("convert", "--style", "raise").code == 0
    assert (root / path).read_text() == HEADER + new


def test_with_verify_each_test_gets_the_one_class_that_it_meets(project, cli):
    old, new = versions("""
        def test_one_of_two():
            with pytest.raises(<TypeError>):
                area(str(2))
            with pytest.raises(<ValueError>):
                area(int("0"))

        def test_beside_an_invariant():
            with pytest.raises(<ValueError>):
                lucky(int("0"))
            with pytest.raises(<AssertionError>):
                lucky(int("13"))

        @pytest.mark.parametrize("side", [0, 13])
        def test_really_both(side):
            with pytest.raises(<(AssertionError, ValueError)>):
                lucky(side)
        """)
    root = project({**PACKAGE, "tests/test_a.py": HEADER + old})
    command = f"{shlex.quote(sys.executable)} -B -m pytest -q -p no:cacheprovider"
    assert cli("convert", "--style", "raise", "--verify", command).code == 0
    assert (root / "tests/test_a.py").read_text() == HEADER + new


def test_with_verify_a_test_that_is_not_run_is_taken_to_wait_for_the_input_check(project, cli):
    old, new = versions("def test():\n    with pytest.raises(<ValueError>):\n        area(0)\n")
    code = "def area(side):\n    assert area  # assertlint: invariant\n    assert side > 0  # assertlint: input\n"
    root = project({**PACKAGE, "pkg/shapes.py": code, "tests/test_a.py": HEADER + old})
    command = f"{shlex.quote(sys.executable)} -Bc 'import pkg.shapes'"
    assert cli("convert", "--style", "raise", "--verify", command).code == 0
    assert (root / "tests/test_a.py").read_text() == HEADER + new


def test_a_test_imports_the_projects_class(project, cli):
    test = "import pytest\n\n{}from pkg.shapes import halve\n\n\ndef test():\n    pytest.raises({}, halve, 0)\n"
    rule = "[[tool.assertlint.rules]]\npath = 'pkg'\nexception = 'pkg.errors.SizeError'\n"
    errors = "class SizeError(Exception): ...\n"
    files = {"pyproject.toml": rule, "pkg/errors.py": errors, "tests/test_a.py": test.format("", "AssertionError")}
    root = project({**PACKAGE, **files})
    assert cli("convert").code == 0
    assert (root / "tests/test_a.py").read_text() == test.format("from pkg.errors import SizeError\n", "SizeError")


def test_handlers_are_listed_only_when_a_class_escapes_them(project, cli):
    project({**PACKAGE, "pkg/b.py": "try:\n    import fast\nexcept (ImportError, AssertionError):\n    pass\n"})
    assert "pkg/b.py:3" in cli("convert", "--diff", "--style", "raise").err
    assert "pkg/b.py" not in cli("convert", "--diff").err


def test_compatible_errors_outdate_no_test(project, cli):
    text = HEADER + versions(TESTS)[0]
    root = project({**PACKAGE, "tests/test_a.py": text})
    assert cli("convert").code == 0
    assert (root / "tests/test_a.py").read_text() == text


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.mark.parametrize('error', [AssertionError])\ndef test(error):\n    pytest.raises(error, halve, 0)\n",
        "@pytest.mark.parametrize('outcome', [pytest.raises(AssertionError)])\n"
        "def test(outcome):\n    with outcome:\n        halve(0)\n",
        "@pytest.mark.xfail(raises=AssertionError, strict=True)\ndef test():\n    halve(0)\n",
    ],
)
def test_a_test_that_cannot_be_edited_keeps_the_class(project, cli, test):
    root = project({**PACKAGE, "tests/test_a.py": HEADER + test})
    assert cli("convert", "--style", "raise", "--summary", "report.md").code == 0
    assert "at `tests/test_a.py:7`, this test expects an AssertionError" in (root / "report.md").read_text()
    assert outcome() == "passed"


def test_a_test_file_that_does_not_parse_is_named_and_left(project, cli):
    text = HEADER + "def test():\n    pytest.raises(AssertionError, halve, 0)\ndef test_old():\n    print 'no'\n"
    root = project({**PACKAGE, "tests/test_a.py": text})
    assert "`tests/test_a.py::test` could not be updated" in cli("convert", "--style", "raise").out
    assert (root / "tests/test_a.py").read_text() == text


def test_a_line_that_grows_is_split_and_keeps_its_line_ends(project, cli):
    call = 'pytest.raises({}, match="{}")'
    text = HEADER + "def test(f):\n    with {}:\n        area(f)\n"
    wide = call.format("AssertionError", ".?" * 21)
    crlf = text.format(wide).replace("\n", "\r\n").encode()
    root = project({**PACKAGE, "pyproject.toml": "[tool.black]\nline-length = 92\n", "tests/test_a.py": crlf})
    assert cli("convert", "--style", "raise").code == 0
    split = f'pytest.raises(\n        (TypeError, ValueError), match="{".?" * 21}"\n    )'
    assert (root / "tests/test_a.py").read_bytes() == text.format(split).replace("\n", "\r\n").encode()


EXAMPLES = """\
>>> from pkg.shapes import *
>>> area(0)
Traceback (most recent call last):
  ...
AssertionError: side must be positive
>>> lucky(13)
Traceback (most recent call last):
AssertionError: thirteen cannot happen
>>> halve(0)
Traceback (most recent call last):
AssertionError
"""


@pytest.mark.parametrize(
    ("style", "name"), [("throw-unless", "pkg._checks.InvalidValueError"), ("raise", "ValueError")]
)
def test_doctests_show_the_new_error(project, cli, style, name):
    root = project({**PACKAGE, "pkg/shapes.py": f'"""\n{EXAMPLES}"""\n{SHAPES}', "docs/use.rst": EXAMPLES})
    assert outcome() == "passed"
    assert "2 doctests" in cli("convert", "--style", style).out
    assert outcome() == "passed"
    for path in "pkg/shapes.py", "docs/use.rst":
        assert (root / path).read_text().count(f"\n{name}: ") == 1


def test_a_doctest_names_the_projects_class_where_it_is_defined(project, cli):
    rule = "[[tool.assertlint.rules]]\npath = 'src'\nexception = 'acme.pkg.SizeError'\n"
    example = EXAMPLES.partition(">>> lucky(13)")[0].replace("pkg", "acme.pkg")
    files = {
        "__init__": "from .errors import SizeError\n",
        "errors": "class SizeError(Exception): ...\n",
        "shapes": SHAPES,
    }
    test = "import pytest\n\nfrom acme.pkg.shapes import halve\n\npytest.raises(AssertionError, halve, 0)\n"
    root = project({f"src/acme/pkg/{name}.py": text for name, text in files.items()})
    project({"pyproject.toml": rule, "use.rst": example, "tests/test_a.py": test})
    assert cli("convert").code == 0
    assert (root / "use.rst").read_text() == example.replace("AssertionError", "acme.pkg.errors.SizeError")
    assert "\nfrom acme.pkg.errors import SizeError\n" in (root / "tests/test_a.py").read_text()


DOCSTRINGS = [
    "Raises:\n    <ValueError>: If side is not positive.\n    KeyError: Never an AssertionError.",
    "Raises:\n    <TypeError>: If side is no whole number.\n\nNotes:\n    AssertionError: is a word.",
    "Raises:\n    <TypeError or ValueError>: On bad input.",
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


def test_an_entry_about_an_assert_that_stays_is_kept(project, cli):
    old, new = versions("""
        def lucky(side):
            '''Raises:
                <ValueError>: If there is no luck.
                <AssertionError>: If thirteen happens.
            '''
        """)
    body = SHAPES.partition("def lucky(side):\n")[2]
    root = project({**PACKAGE, "pkg/shapes.py": old + body})
    assert cli("convert").code == 0
    assert new.strip() in (root / "pkg/shapes.py").read_text()
