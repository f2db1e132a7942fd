"""However a test comes by the class, it still passes after the fixes. All of them are really run."""

import re
import subprocess
import sys
import textwrap
from itertools import product

import pytest

# Each case gets a module of its own, which it calls `lib`, so that no case can hold the class for another.
LIBRARY = """\
import logging


def area(side):
    assert side > 0, "side N must be positive"  # assertlint: input
    return side * side


def bare(side):
    assert side > 0  # assertlint: input


def total(side):
    return area(side)


def other(side):
    assert side > 0, "N is not reached"  # assertlint: input
"""
HEADER = "import builtins, logging, pytest, subprocess, sys, traceback, unittest\nfrom unittest import mock\n"
CAUGHT = "def test():\n    with pytest.raises({}) as e:\n        lib.{}(0)\n    {}\n"
HANDLED = "def test(caplog):\n    try:\n        lib.area(0)\n    except Exception as e:\n        {}\n"
EXPECTS = "    with pytest.raises(AssertionError):\n        lib.total(0)\n"
TRACEBACK = 'Traceback (most recent call last):\nAssertionError: side N must be positive\n"""\n'
RUNS = "def test():\n    done = subprocess.run([sys.executable, '-Bc', 'import pkg.libN as m; m.area(0)'], stderr=-1)\n"

PASSING = [
    *(
        CAUGHT.format(expected, "area", look)
        for expected in ("AssertionError", "Exception")
        for look in (
            "assert e.exconly() == 'AssertionError: side N must be positive'",
            "assert e.typename == 'AssertionError'",
            "assert repr(e.value).startswith('AssertionError(')",
            "assert e.type.__name__ in {'AssertionError', 'KeyError'}",
            "assert e.typename == AssertionError.__name__",
            "assert {AssertionError: 1}[e.type]",
            "assert e.type in [AssertionError, KeyError]",
            "assert issubclass(e.type, AssertionError)",
            "assert f'{e.type}' == f\"<class 'AssertionError'>{''}\"",
        )
    ),
    CAUGHT.format("AssertionError", "area", "assert e.exconly().startswith('Assertion')"),
    CAUGHT.format("AssertionError", "area", "assert type(e.value) is type(AssertionError())"),
    CAUGHT.format("AssertionError", "area", "assert repr(e.value)[0] == 'A'"),
    CAUGHT.format("AssertionError", "bare", "assert e.exconly() == 'AssertionError'"),
    CAUGHT.format("AssertionError", "bare", "assert repr(e.value) == 'AssertionError()'"),
    CAUGHT.format("AssertionError", "bare", "assert e.typename == 'AssertionError'"),
    CAUGHT.format("AssertionError", "bare", "assert e.value.args == ()"),
    CAUGHT.format("builtins.AssertionError", "area", ""),
    CAUGHT.format("unittest.TestCase.failureException", "area", ""),
    HANDLED.format("assert '\\nAssertionError: side' in traceback.format_exc()"),
    HANDLED.format("logging.exception('no')\n    assert 'AssertionError' in caplog.text"),
    HANDLED.format("match e:\n            case AssertionError(): pass\n            case _: raise"),
    "TEXT = '''\nAssertionError: side N must be positive\n'''\n"
    + HANDLED.format("assert TEXT in traceback.format_exc()"),
    "@pytest.mark.parametrize('name', ['AssertionError'])\n"
    + CAUGHT.format("Exception", "area", "assert e.typename == name").replace("()", "(name)", 1),
    "@pytest.mark.parametrize('row', [{'error': AssertionError}])\n"
    + CAUGHT.format("row['error']", "area", "assert e.type is row['error']").replace("()", "(row)", 1),
    "Refused = AssertionError\n" + CAUGHT.format("Refused", "area", "assert e.type is Refused"),
    "Refused = AssertionError\n" + CAUGHT.format("(Refused, KeyError)", "area", ""),
    "Refused = AssertionError\n" + CAUGHT.format("Refused", "area", "with pytest.raises(Refused): assert 0"),
    "from commonN import Refused\n" + CAUGHT.format("Refused", "area", ""),
    "import commonN\n" + CAUGHT.format("commonN.Refused", "area", "assert e.type is commonN.Refused"),
    "def raises_just(cls, f):\n    with pytest.raises(cls) as e:\n        f()\n    assert e.type is cls\n"
    "def test():\n    raises_just(AssertionError, lambda: lib.area(0))\n",
    "def look(e):\n    assert e.typename == 'AssertionError'\n" + CAUGHT.format("AssertionError", "area", "look(e)"),
    "@pytest.fixture\ndef name():\n    return 'AssertionError'\n"
    + CAUGHT.format("AssertionError", "area", "assert e.typename == name").replace("()", "(name)", 1),
    CAUGHT.format("Exception", "bare", "for cls in [AssertionError]:\n        pytest.raises(cls, lib.area, 0)"),
    "def test():\n    with pytest.raises(KeyError, match='AssertionError'):\n"
    "        try: lib.area(0)\n        except Exception as e: raise KeyError(repr(e))\n",
    "def test():\n    try: lib.area(int('x'))\n    except AssertionError: assert False\n    except ValueError: pass\n",
    "def test():\n    e = pytest.raises(Exception, lib.area, None)\n"
    "    assert not isinstance(e.value, AssertionError)\n",
    "def test():\n    error = AssertionError\n    pytest.raises(error, lib.area, 0)\n"
    "    pytest.raises(error, lib.bare, 0)\n",
    RUNS + "    assert b'AssertionError: side N must be positive' in done.stderr\n",
    "def test():\n    with pytest.RaisesGroup(AssertionError, AssertionError):\n"
    "        errors = [pytest.raises(Exception, f, 0).value for f in (lib.area, lib.bare)]\n"
    "        raise ExceptionGroup('', errors)\n" * (sys.version_info >= (3, 11)),
    "def test():\n    try:\n        lib.area(0)\n    except* AssertionError:\n        pass\n"
    * (sys.version_info >= (3, 11)),
    "def test():\n  with mock.patch.object(lib, 'area', side_effect=AssertionError):\n" + EXPECTS,
    "def test():\n    lib.area = mock.Mock(side_effect=[AssertionError])\n" + EXPECTS,
    "@mock.patch.object(lib, 'area', side_effect=AssertionError('side N must be positive'))\ndef test(_):\n"
    + EXPECTS.replace("Error)", "Error, match='side N must be positive')"),
    "@mock.patch.object(lib, 'other', side_effect=AssertionError('not to be called'))\ndef test(_):\n" + EXPECTS,
    "@mock.patch.object(lib, 'area', side_effect=lambda side: mock.Mock().assert_called())\ndef test(_):\n" + EXPECTS,
    "def fake(side):\n    assert side\ndef test(monkeypatch):\n    monkeypatch.setattr(lib, 'area', fake)\n" + EXPECTS,
    "@pytest.fixture\ndef broken():\n    lib.area = mock.Mock(side_effect=AssertionError)\ndef test(broken):\n"
    + EXPECTS,
    "@pytest.fixture(autouse=True)\ndef auto():\n    lib.area = mock.Mock(side_effect=AssertionError)\ndef test():\n"
    + EXPECTS,
    "def setup_function():\n    lib.area = mock.Mock(side_effect=AssertionError)\ndef test():\n" + EXPECTS,
    "@pytest.mark.parametrize('error', [AssertionError])\ndef test(error):\n"
    "    lib.area = mock.Mock(side_effect=error)\n" + EXPECTS.replace("AssertionError", "error"),
    "class Test(unittest.TestCase):\n  def test(self):\n    self.assertRaises(self.failureException, lib.area, 0)\n",
    '"""\n>>> try: lib.area(0)\n... except AssertionError: print(1)\n1\n"""\n',
    '"""\n>>> try: lib.area(0)\n... except Exception as e: got = e\n>>> type(got)\n<class \'AssertionError\'>\n"""\n',
    '"""\n>>> try: lib.area(0)\n... except ValueError: pass\n' + TRACEBACK,
    '"""\n>>> try: lib.bare(0)\n... except Exception as e: e\nAssertionError()\n"""\n',
]


def lay_out(project, cases, library=lambda number: LIBRARY):
    files = {"pyproject.toml": "", "conftest.py": "", "pkg/__init__.py": ""}
    for number, case in enumerate(cases, 10):
        head, body = ("", case) if not case.startswith('"""') else (case, "")
        own = {
            "pkg/libN.py": library(number),
            "tests/test_N.py": f"{head}{HEADER}from pkg import libN as lib\n{body}",
            "tests/commonN.py": "Refused = AssertionError\n" if "commonN" in case else "",
        }
        files |= {re.sub(r"N\b", str(number), k): re.sub(r"N\b", str(number), v) for k, v in own.items() if v}
    return project(files)


def failing():
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "--doctest-modules", "--tb=no"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stdout
    return set(re.findall(r"(?m)^(?:FAILED|ERROR) (tests/\w+\.py)", done.stdout))


@pytest.mark.parametrize("command", [["convert"], ["convert", "--style", "raise"], ["check", "--fix"]], ids=" ".join)
def test_they_still_pass(project, cli, command):
    root = lay_out(project, PASSING)
    if command[0] == "check":
        assert not failing()
    cli(*command)
    assert not failing()
    kept = [
        path.name for path in root.glob("pkg/lib*.py") if "AssertionError" in path.read_text().partition("other")[2]
    ]
    assert not kept


def test_an_unclear_test_accepts_what_the_called_function_leads_to(project, cli):
    others = (11, "OSError"), (12, "IndexError")
    rules = "".join(f"[[tool.assertlint.rules]]\npath = '**/lib{n}.py'\nexception = '{e}'\n" for n, e in others)
    root = lay_out(
        project, ["def test(make):\n    with pytest.raises(AssertionError):\n        lib.only(make())\n", "", ""]
    )
    only = "from .lib11 import area\ndef only(n):\n    assert n > 0  # assertlint: input\n    area(n - 1)\n"
    project({"pyproject.toml": rules, "pkg/lib10.py": only})
    assert cli("convert", "--style", "raise").code == 0
    assert "raises((OSError, ValueError))" in (root / "tests/test_10.py").read_text()


def test_a_test_is_not_widened_by_classes_that_exception_covers(project, cli):
    root = lay_out(project, ["def test(make):\n    with pytest.raises(AssertionError):\n        lib.area(make())\n"])
    project({"pyproject.toml": "[[tool.assertlint.rules]]\npath = '**'\nexception = 'Exception'\n"})
    assert cli("convert", "--style", "raise").code == 0
    assert "raises(Exception)" in (root / "tests/test_10.py").read_text()


ERRORS = """\
class Bad(Exception): ...
class Passing(Exception):
    def __init__(self, message, code=0):
        super().__init__(message)
def fail(message):
    raise Bad(message)
def shout(message):
    raise Bad(f"error: {message}")
"""
# How the project fails, with which class, and whether the error's text is then plainly just the message.
HABITS = [
    ("raise Bad({})", "Bad", True),
    ("raise Passing({})", "Passing", False),
    ("fail({})", "Bad", False),
    ("shout({})", "Bad", False),
]
# A test, and whether it needs that.
READERS = [
    (CAUGHT.format("AssertionError, match='positive'", "area", "assert 'side' in str(e.value), repr(e)"), False),
    (CAUGHT.format("AssertionError, match='^side N'", "area", ""), True),
    (CAUGHT.format("AssertionError", "area", "assert str(e.value) == 'side N must be positive'"), True),
    ('"""\n>>> lib.area(0)\n' + TRACEBACK, True),
]


def test_they_follow_the_projects_own_errors_unless_those_change_the_text(project, cli):
    pairs = dict(enumerate(product(HABITS, READERS), 10))

    def library(number):
        failure = pairs[number][0][0].format('"size is too small"')
        own = "".join(f"def check{n}(size):\n    if size < {n}:\n        {failure}\n" for n in range(3))
        documented = LIBRARY.replace(
            "\n    assert", '\n    """:raises AssertionError: for a bad side"""\n    assert', 1
        )
        return f"from pkg.errors import Bad, Passing, fail, shout\n{documented}{own}"

    root = lay_out(project, [test for _, (test, _) in pairs.values()], library)
    project({"pkg/errors.py": ERRORS})
    assert "could not be updated" not in cli("convert", "--style", "project").out
    assert not failing()
    for number, ((_, error, keeps_text), (_, needs_text)) in pairs.items():
        expected = "ValueError" if needs_text and not keeps_text else error
        assert f":raises {expected}:" in (root / f"pkg/lib{number}.py").read_text(), number
        assert expected in (root / f"tests/test_{number}.py").read_text()


BLOCKS = {
    "a.rst": ".. testsetup::\n\n   from pkg.lib10 import area\n\n.. testcode::\n   :hide:\n\n   area(0)\n\nGives:\n\n"
    ".. testoutput::\n\n   Traceback (most recent call last):\n   AssertionError: ...\n",
    "b.md": "```{testcode}\nfrom pkg.lib10 import area\narea(0)\n```\n\n"
    "```{testoutput}\nTraceback\nAssertionError: ...\n```",
}


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_of_a_document_holds_the_class(project, cli, name):
    root = lay_out(project, [""])
    project({name: BLOCKS[name]})
    cli("convert", "--style", "raise")
    assert re.findall(r"raise (\w+)", (root / "pkg/lib10.py").read_text()) == ["AssertionError", *["ValueError"] * 2]


def test_remarks_hold_nothing(project, cli):
    test = '''
        def test():
            """Once an AssertionError."""
            assert lib.area(x), "no AssertionError"
            assert "AssertionError" not in str(lib.area(x))
            pytest.fail("AssertionError was not raised")
        '''
    root = lay_out(project, [textwrap.dedent(test)])
    project({"NEWS.md": "No more AssertionError.\nAssertionError: side 10 must be positive\nAssertionError: gone\n"})
    assert cli("convert", "--style", "raise").code == 0
    assert "AssertionError" not in (root / "pkg/lib10.py").read_text()


def test_an_entry_that_may_speak_of_an_assert_which_stays_is_left_alone(project, cli):
    code = '''
        def validate(book):
            """Raises:
                AssertionError: If it does not balance.
            """
            _total(_parsed(book))


        def _parsed(text):
            assert isinstance(text, str)  # assertlint: input


        def _total(rows):
            assert sum(rows) == 0  # assertlint: invariant
    '''
    root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": code})
    cli("convert", "--style", "raise")
    assert re.findall(r"\w+Error", (root / "pkg/a.py").read_text()) == ["AssertionError", "TypeError"]


@pytest.mark.parametrize(("other", "error"), [("pass", "AssertionError"), ("raise ValueError('no')", "ValueError")])
def test_a_function_among_helpers_for_tests_gets_a_new_class_only_if_it_raises_others(project, cli, other, error):
    code = f"def load(name):\n    assert name, 'empty'  # assertlint: input\n    if name == '.':\n        {other}\n"
    project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/testing.py": code})
    assert f"+        raise {error}('empty')" in cli("convert", "--diff", "--style", "raise").out
