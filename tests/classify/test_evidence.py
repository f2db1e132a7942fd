"""Each piece of evidence is found in its example, and not in a near twin."""

import ast

import pytest

from assertlint.classify.exception import suited_exception
from assertlint.classify.weights import WEIGHTS

CHECK = "def f(x):\n    assert {}\n"
PUBLIC = CHECK.format("x")
NAMED = "def {}(x):\n    assert x > 0\n"
HELPER = NAMED.format("_g")
LOCAL = "import os\ndef _f(file):\n    x = {}\n    assert x == 3\n"
METHOD = "class C:\n    {}\n    def f(self, x):\n        assert {}\n"
STORED = METHOD.format("def __init__(self, x): self.x = {}", "self.x > 0")
HANDLED = "def f(x):\n    try:\n        assert x\n    except AssertionError:\n        {}\n"
INVARIANT = "    assert x.size, 'this is a bug'\n"

# evidence: (template, what fills it in the example, what fills it in the twin)
EXAMPLES = {
    "proved": ("def f(x):\n    if {}: raise ValueError\n    assert x > 0\n", "not x > 0", "x <= 0"),
    "nearly-proved": ("def f(x):\n    if {}: raise ValueError\n    assert x > 0\n", "x <= 0", "x > 9"),
    "beside-input-check": ("def f(x, y):\n    if y: {}\n    assert x\n", "raise KeyError(y)", "print(y)"),
    "among-invariants": ("def _g(x):\n{}" + PUBLIC, INVARIANT, "    pass\n"),
    "outside-data": (LOCAL, "os.environ.get('X')", "os.sep"),
    "disk-state": ("import os\n" + CHECK, "os.path.isfile(x)", "os.path.isabs(x)"),
    "read-result": (LOCAL, "parse_header(file)", "make_header(file)"),
    "text-piece": (LOCAL, "file.split()", "file.copy()"),
    "document": (CHECK, "'name' in x", "name in x"),
    "data-name": (CHECK, "x.payload", "x.weight"),
    "credential": ("def f({0}):\n    assert digest({0}) == stored()\n", "password", "word"),
    "format-module": ("import {}\n" + HELPER, "struct", "math"),
    "reader-code": (NAMED, "read_header", "spread"),
    "exported-parameter": ("{}\n" + PUBLIC, "__all__ = ['f']", ""),
    "public-parameter": (NAMED, "f", "_f"),
    "internal-parameter": ("{}\n" + PUBLIC, "__all__ = ['g']", ""),
    "plugin-result": (METHOD.format("def make(self): {}", "self.make() > 0"), "raise NotImplementedError", "return 3"),
    "computed-result": ("def f(x):\n    y = g()\n    assert {}\n", "y < x", "x < y"),
    "own-result": ("def f(x):\n    y = g(x)\n    assert len(y) == len(x)\n    return {}\n", "y", "x"),
    "private-state": (METHOD.format("", "{}"), "self.x", "x"),
    "only-constants": ("import os\nSIZE = {}\ndef f():\n    assert SIZE > 0\n", "3", "int(os.getenv('SIZE'))"),
    "state-name": (CHECK, "x.state", "x.estate"),
    "running-total": ("def f(x):\n    y = 0\n    y {} g(x)\n    assert y\n", "+=", "="),
    "unset-field": (STORED, "None", "x"),
    "array-code": ("import {}\n" + PUBLIC, "numpy", "json"),
    "documented-example": ("def f(x):\n    '{}'\n    assert x\n", ">>> f(1)", "Pads."),
    "documented-error": ("def f(x):\n    'Raises {}.'\n    assert x\n", "AssertionError", "KeyError"),
    "documented-class": (METHOD.format("{}", "x"), "'A box.'", ""),
    "option": ("def f(x={}):\n    assert x\n", "3", "None"),
    "only-users-call": (PUBLIC + "{}\n", "# f(3)", "f(3)"),
    "type-narrowing": ("def f({}):\n    assert isinstance(x, int)\n", "x: int | str", "x: int"),
    "presence-check": (CHECK, "x.peer is not None", "x.peer is None"),
    "private-attribute": (CHECK, "x._ready", "x._ready()"),
    "range-check": (CHECK, "x < 9", "x < limit"),
    "choice-check": (CHECK, "x in ('a', 'b')", "x in seen"),
    "duck-type-check": (CHECK, "isinstance(x, (int, str))", "isinstance(x, int)"),
    "plain-type-check": (CHECK, "isinstance(x, int)", "isinstance(x, Node)"),
    "marked-invariant": (CHECK, "x  # noqa: S101", "x  # noqa: E501"),
    "comment-of-bug": (CHECK, "x  # for mypy", "x, '# for mypy'"),
    "speaks-of-bug": (CHECK, "x, 'this should never happen'", "x, 'x is empty'"),
    "has-message": (CHECK, "x, 'x is empty'", "x, x"),
    "states-requirement": (CHECK, "x, 'x must be set'", "x, 'x is empty'"),
    "blames-a-result": (CHECK, "x, 'load() returned nothing'", "x, 'x is empty'"),
    "long-message": (CHECK, "x, 'there is no way to pad a list that is empty'", "x, 'x is empty'"),
    "tailored-message": (CHECK, "x, f'{x} is empty'", "x, 'x is empty'"),
    "self-test": (NAMED, "self_test", "testify"),
    "private-code": (NAMED, "_f", "__call__"),
    "subclass": ("class C{}:\n    def f(self, x):\n        assert x\n", "(Base)", ""),
    "type-checked": ("import os  {}\n" + PUBLIC, "# type: ignore", "# noqa"),
    "coroutine": ("{}" + PUBLIC, "async ", ""),
    "property-setter": (METHOD.format("@{}", "x"), "f.setter", "final"),
    "debug-only": ("def f(x):\n    if {}:\n        assert x\n", "DEBUG", "not DEBUG"),
    "mid-work": ("def f(x):\n{}    assert x\n", "    y = work()\n", ""),
    "constructor": ("class C:\n    def {}(self, x):\n        assert x\n", "__init__", "update"),
    "error-translated": (HANDLED, "raise KeyError(x)", "raise"),
}
TESTED_APART = {
    "message-in-a-program",
    "listed-parameter",
    "outside-public-api",
    "part-of-a-program",
    "private-module",
    "example",
}


@pytest.mark.parametrize("name", sorted(WEIGHTS.keys() - TESTED_APART))
def test_example_and_twin(last, evidence, name):
    template, example, twin = EXAMPLES[name]
    found = next(piece for piece in last(template.format(example)).evidence if piece.name == name)
    assert found.weight * WEIGHTS[name].value > 0
    assert "``" not in found.sentence and found.sentence.endswith(".")
    assert name not in evidence(template.format(twin))


@pytest.mark.parametrize(("path", "words"), [("pkg/_a.py", "a private module"), ("examples/a.py", "an example")])
def test_the_place_of_the_file(project, cli, path, words):
    project({"pkg/__init__.py": "", **dict.fromkeys([path, "pkg/b.py"], "def f():\n    assert g()\n")})
    assert words in cli("explain", path).out
    assert words not in cli("explain", "pkg/b.py").out


@pytest.mark.parametrize("pattern", ["pkg.a", "pkg.a.*", "pkg.a.f", "pkg.f", "pkg.*"])
def test_public_api_may_name_a_function_in_several_ways(evidence, pattern):
    assert "listed-parameter" in evidence(PUBLIC, {"__init__": "from pkg.a import f"}, public_api=(pattern,))


def test_public_api_replaces_the_guess_from_names(last):
    assert last(HELPER, public_api=("pkg.a._g",)).kind == "input"
    assert last(HELPER, public_api=("pkg.a",)).kind == "invariant"
    assert last(CHECK.format("x > 0, 'x must be positive'"), public_api=("pkg.other",)).kind == "invariant"


def test_what_public_api_lists_may_pass_a_value_from_another_file(last):
    others = {"b": "from pkg.a import _g\ndef f(x):\n    _g(x)\n", "__main__": ""}
    verdict = last(HELPER, others, public_api=("pkg.b.f",))
    assert verdict.kind == "input"
    assert "part-of-a-program" not in {piece.name for piece in verdict.evidence}


def test_the_modules_of_a_program_are_no_api_unless_its_top_offers_them(evidence):
    assert "part-of-a-program" not in evidence(PUBLIC)
    assert "part-of-a-program" in evidence(PUBLIC, {"__main__": ""})
    assert "part-of-a-program" not in evidence(PUBLIC, {"__main__": "", "__init__": "from .a import f"})


def test_a_message_counts_for_less_in_a_program_unless_the_value_is_from_outside(evidence):
    assert "message-in-a-program" not in evidence(CHECK.format("x, 'x is empty'"))
    assert "message-in-a-program" in evidence(CHECK.format("x, 'x is empty'"), {"__main__": ""})
    assert "message-in-a-program" not in evidence(CHECK.format("x.read(), 'x is empty'"), {"__main__": ""})


def test_a_copy_of_the_runtime_changes_no_verdict(last):
    text = "import os  # type: ignore\n" + PUBLIC
    assert last(text).probability == last(text, {"_checks": ""}).probability


@pytest.mark.parametrize(
    ("init", "is_exported"),
    [
        ("from .a import f", True),
        ("from .a import *", True),
        ("from .a import f\n__all__ = ['f']", True),
        ("from .a import f\n__all__ = ['g']", False),
        ("from .a import f\ndef g(): return f(3)", False),
    ],
)
def test_what_a_package_exports(evidence, init, is_exported):
    assert ("exported-parameter" in evidence(PUBLIC, {"__init__": init})) is is_exported


@pytest.mark.parametrize(("top", "words"), [("from ._impl import shapes", "is exported by"), ("", "is not exported")])
def test_a_private_subpackage_is_public_where_the_top_passes_it_on(project, cli, top, words):
    files = {"pkg/__init__.py": top, "pkg/_impl/__init__.py": "", "pkg/_impl/shapes/_box.py": PUBLIC}
    project(files | {"pkg/_impl/shapes/__init__.py": "from ._box import f"})
    assert words in cli("explain", "pkg").out


@pytest.mark.parametrize(
    ("text", "route"),
    [
        (HELPER + "def _f(file):\n    _g(file.read())\n", "`_f` passes it to `_g` as `x`."),
        ("def _take(file):\n    return file.read()\n" + LOCAL.format("_take(file)"), "`_take` returns it."),
        (STORED.format("x.read()"), "`C.__init__` stores it in `x`."),
    ],
)
def test_a_value_is_followed_through_a_field_or_one_call(last, text, route):
    sentences = [piece.sentence for piece in last(text).evidence if piece.name == "outside-data"]
    assert sentences == ["The value comes from a file or stream.", route]


def test_reading_data_is_not_taken_for_work(evidence):
    assert "mid-work" not in evidence("def f(x):\n    y = load(x)\n    assert x\n")


def test_a_value_is_followed_through_no_second_call(evidence):
    assert "outside-data" not in evidence(HELPER + "def _h(y):\n    _g(y)\ndef _f(file):\n    _h(file.read())\n")


def test_a_value_that_was_replaced_is_not_followed(evidence):
    assert "public-parameter" not in evidence("def f(x):\n    x = g()\n    assert x\n")
    assert "public-parameter" in evidence("def f(x, y):\n    if y:\n        x = g()\n    assert x\n")


@pytest.mark.parametrize("value", ["self.request.user", "request.POST['name']", "flask.request.args['name']"])
def test_a_request_is_outside_data(last, value):
    text = f"import flask\nclass _View:\n    def _show(self, request):\n        assert {value} == 'root'\n"
    assert last(text).kind == "input"


@pytest.mark.parametrize("source", ["pkg.b.take", "pkg.take", "pkg.b.*"])
def test_sources_name_more_outside_data(evidence, source):
    text = "from pkg.b import take\ndef _f():\n    x = take()\n    assert x\n"
    others = {"b": "def take(): ...", "__init__": "from .b import take"}
    assert "outside-data" not in evidence(text, others)
    assert "outside-data" in evidence(text, others, sources=(source,))


def test_an_assert_that_only_logs_is_for_debugging(evidence):
    assert "debug-only" in evidence(CHECK.format("_debug_net(f'connected to {x}')"))
    assert "debug-only" not in evidence(CHECK.format("log(x)"))
    assert "debug-only" not in evidence(CHECK.format("login(f'connected to {x}')"))


@pytest.mark.parametrize(
    ("handling", "translates"),
    [
        ("raise_refusal(x)", True),
        ("parser.error('no x')", True),
        ("flask.abort(400)", True),
        ("log.error('no x')", False),
    ],
)
def test_a_handler_may_fail_through_a_helper(evidence, handling, translates):
    assert ("error-translated" in evidence(HANDLED.format(handling))) == translates


@pytest.mark.parametrize(
    ("test", "rows"), [("TYPE_CHECKING", [5]), ("typing.TYPE_CHECKING and x", [5]), ("not TYPE_CHECKING", [3])]
)
def test_an_assert_under_type_checking_gets_no_verdict(verdicts, test, rows):
    assert list(verdicts(f"def f(x):\n    if {test}:\n        assert x\n    else:\n        assert x\n")) == rows


def test_explain_says_why_an_assert_under_type_checking_has_no_verdict(project, cli):
    project({"a.py": "def f(x):\n    if TYPE_CHECKING:\n        assert x > 0, 'x must be positive'\n"})
    assert "under `if TYPE_CHECKING` gets no verdict" in cli("explain", "a.py:3").err
    assert (cli("check").code, cli("review", "--list", "--all").json) == (0, [])


@pytest.mark.parametrize("path", ["pkg/tests.py", "pkg/checks.py"])
def test_explain_judges_a_named_file_that_holds_tests(project, cli, path):
    text = "import unittest\nclass T(unittest.TestCase):\n    def test_f(self):\n        assert g()\n"
    project({"pkg/__init__.py": "", path: text})
    assert cli("explain", f"{path}:4").out.count("test code is never reported") == 1
    assert cli("explain", path).out.count("test code is never reported") == 1
    assert cli("explain", "pkg", "--output-format", "json").json == []


@pytest.mark.parametrize(
    ("condition", "exception"),
    [
        ("isinstance(x, int)", "TypeError"),
        ("x is None or callable(x)", "TypeError"),
        ("all(isinstance(item, str) for item in x)", "TypeError"),
        ("not x or isinstance(x[0], int)", "TypeError"),
        ("not x or x[0] > 1", "ValueError"),
        ("type(x) is not bool", "TypeError"),
        ("isinstance(x, int) is True", "TypeError"),
        ("isinstance(x, int) == True", "TypeError"),
        ("isinstance(x, int) is not False", "TypeError"),
        ("True is callable(x)", "TypeError"),
        ("bool(isinstance(x, str)) != True", "TypeError"),
        ("int == type(x)", "TypeError"),
        ("x.__class__ is int", "TypeError"),
        ("x is True", "ValueError"),
        ("x.is_empty() is False", "ValueError"),
        ("isinstance(x, int) and x > 0", "ValueError"),
        ("x is not None", "ValueError"),
        ("x.is_empty()", "ValueError"),
    ],
)
def test_type_error_suits_a_condition_that_is_all_about_types(condition, exception):
    assert suited_exception([ast.parse(condition, mode="eval").body]) == exception
