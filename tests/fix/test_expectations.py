"""Which tests a fix would break: `check --fix` names them, and keeps `AssertionError` for those that need it."""

import subprocess
import sys
import textwrap

import pytest

SHAPES = """
def area(side):
    assert isinstance(side, int), "side must be a whole number"  # assertlint: input
    assert side > 0, "side must be positive"  # assertlint: input
    return side * side


def total(sides):
    return sum(area(side) for side in sides)


def settle(balance):
    assert balance == 0, "the books do not balance"  # assertlint: invariant


class Box:
    def grow(self, step):
        assert step < 9, f"a step of {step} is too much for this box"  # assertlint: input
"""
HEADER = "import pytest\nfrom pkg.shapes import Box, area, settle, total\n"


@pytest.fixture
def listed(project, cli):
    """What `--diff` says of the one test in `text`: `would`, `might`, or nothing."""

    def run(text, style="raise"):
        files = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES}
        project({**files, "tests/test_a.py": HEADER + textwrap.dedent(text)})
        lines = cli("check", "--diff", "-n", "--style", style).err.splitlines()
        return " ".join(line.split()[2] for line in lines if "fail, expecting" in line)

    return run


def raising(code, arguments=""):
    return f"def test(thing):\n    with pytest.raises(AssertionError{arguments}):\n        {code}\n"


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        (raising("area(0)"), "would"),
        (raising("total([0])"), "would"),
        (raising("Box().grow(thing)"), "would"),
        (raising("thing.grow(10)"), "would"),
        (raising("thing()"), ""),
        (raising("thing()", ", match='too much for this box'"), "would"),
        (raising("thing()", ", match='the books do not balance'"), ""),
        (raising("settle(1)"), ""),
        ("import asyncio\n" + raising("asyncio.run(settle(1))"), ""),
        (raising("settle(area(2))"), "might"),
        (raising("assert 1 == 2"), ""),
        ("def test(self):\n    self.assertRaises(AssertionError, area, 0)\n", "would"),
        ("def test(self):\n    self.assertRaises(AssertionError, lambda: settle(1))\n", ""),
        ("def test():\n    try:\n        area(0)\n    except AssertionError:\n        pass\n", "would"),
        ("@pytest.mark.xfail(raises=AssertionError)\ndef test():\n    area(0)\n", "would"),
        ("def test():\n    with pytest.raises(ValueError):\n        area(0)\n", ""),
    ],
)
def test_a_diff_says_which_tests_would_fail(listed, text, verb):
    assert listed(text) == verb
    assert listed(text, "throw-unless") == ""


def test_a_fix_names_the_tests_as_pytest_does(project, cli):
    test = HEADER + "class TestArea:\n" + textwrap.indent(raising("area(0)"), "    ")
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES, "tests/test_a.py": test})
    said = cli("check", "--fix", "--style", "raise").out
    assert "1 test will now fail, expecting an AssertionError:\n  tests/test_a.py::TestArea::test\n" in said


TRACEBACK = ">>> {}\nTraceback (most recent call last):\n  ...\nAssertionError: side must be positive\n"
DOCTESTS = {
    "own docstring": {"pkg/shapes.py": SHAPES.replace(":\n", f':\n    """\n{TRACEBACK.format("area(-1)")}"""\n', 1)},
    "caller": {"pkg/b.py": f'"""\n{TRACEBACK.format("total([-1])")}"""\nfrom pkg.shapes import total\n'},
    "text file": {
        "docs/use.rst": ">>> from pkg import shapes\n>>> size = -1\n" + TRACEBACK.format("shapes.area(size)")
    },
    "unresolved": {"a.txt": ">>> import pkg.shapes\n" + TRACEBACK.format("getattr(pkg.shapes, 'AREA'.lower())(-1)")},
    "exact class": {
        "test_a.py": HEADER + "def test():\n    with pytest.raises(Exception) as caught:\n        area(0)\n"
        "    assert caught.type is AssertionError\n"
    },
}


def run_tests():
    options = ["-q", "-p", "no:cacheprovider", "--doctest-modules", "--doctest-glob=*.rst", "--doctest-glob=*.txt"]
    return subprocess.run([sys.executable, "-B", "-m", "pytest", *options], capture_output=True, text=True).stdout


@pytest.mark.parametrize("kind", DOCTESTS)
def test_what_needs_the_very_class_keeps_it(project, cli, kind):
    root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES, **DOCTESTS[kind]})
    assert cli("check", "--fix").code == 0
    fixed = (root / "pkg/shapes.py").read_text()
    assert 'raise AssertionError("side must be positive")' in fixed
    assert ('"side must be a whole number", InvalidTypeError)' in fixed) == (kind != "exact class")
    assert "1 passed" in run_tests()


def test_a_doctest_without_a_message_allows_none(project, cli):
    text = 'def f(n):\n    """\n    >>> f(0)\n    Traceback (most recent call last):\n    AssertionError\n    """\n'
    project({"pkg/__init__.py": text + "    assert n  # assertlint: input\n"})
    (finding,) = cli("check", "--output-format", "json").json
    assert finding["fix"]["applicability"] == "unsafe"


def test_an_example_that_does_not_parse_expects_nothing(project, cli):
    template = ">>> ${f}(0)\nTraceback (most recent call last):\nAssertionError: refused\n"
    code = "def f(n):\n    assert n  # assertlint: input\n"
    project({"pyproject.toml": "", "template.txt": template, "pkg/__init__.py": code})
    assert "AssertionError" not in cli("check", "--diff", "--style", "raise", "--exceptions", "builtin").out


def test_a_test_that_asks_for_no_message_allows_none(project, cli):
    test = "import pytest\nfrom pkg import f\n" + raising("f(0)", ", match='^$'")
    project(
        {"pyproject.toml": "", "pkg/__init__.py": "def f(n):\n    assert n  # assertlint: input\n", "test_a.py": test}
    )
    (finding,) = cli("check", "--output-format", "json").json
    assert finding["fix"]["applicability"] == "unsafe"


def test_the_cache_follows_a_text_file(project, cli):
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/shapes.py": SHAPES, "docs/use.rst": "Soon.\n"})
    kept = []
    for files in {}, DOCTESTS["text file"], {"docs/use.rst": "Gone.\n"}, DOCTESTS["unresolved"]:
        project(files)
        kept.append("keeps raising AssertionError" in cli("check").out)
    assert kept == [False, True, False, True]


@pytest.mark.parametrize(("imported", "is_cited"), [("other", False), ("pkg", True)])
def test_the_tests_inside_another_package_count_only_if_they_load_this_one(project, cli, imported, is_cited):
    test = (
        f"import pytest, {imported}\ndef test(shape):\n    with pytest.raises(AssertionError):\n        shape.grow(0)\n"
    )
    shape = 'class Shape:\n    def grow(self, by):\n        assert by > 0, "by must be positive"\n'
    project({"pkg/__init__.py": shape, "other/__init__.py": "", "other/tests/test_a.py": test})
    assert ("test_a.py" in cli("check", "pkg", "--exceptions", "builtin").out) == is_cited


def test_a_quotation_across_a_value_finds_its_assert_and_leaves_the_others_free(project, cli):
    code = """
        def grow(step, name):
            assert isinstance(step, int), step  # assertlint: input
            assert step < 9, "the derivative check of {} failed badly".format(name)  # assertlint: input
    """
    test = "import pytest\nfrom pkg.a import grow\n" + raising("grow(9, 'f')", ", match='ivative check of f failed'")
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": code, "tests/test_a.py": test})
    assert "step must be an int, got" in cli("convert", "--diff", "--style", "raise").out
