"""Each piece of evidence is found in its example, and not in a near twin."""

import ast

import pytest

from assertlint.classify import neighbours
from assertlint.classify.comments import Comments
from assertlint.classify.exception import suited_exception
from assertlint.classify.scoring import WEIGHTS, scored
from assertlint.program.origins.route import Boundary

CHECK = "def f(x):\n    assert {}\n"
NAMED = "def {}(x):\n    assert x\n"
HELPER = "def _g(x):\n    assert x > 0\n"
STORED = "class C:\n    def __init__(self, x):\n        self.x = {}\n    def f(self):\n        assert self.x > 0\n"
NESTED = "def f(app, other):\n    def send(x):\n        assert other_thing\n    {}\n"
HANDLED = "def f(x):\n    try:\n        assert x\n    except AssertionError:\n        {}\n"
OVERRIDDEN = "class C:\n    def make(self):\n        {}\n    def f(self):\n        assert self.make() > 0\n"

# evidence: (template, what fills it in the example, what fills it in the twin)
EXAMPLES = {
    "outside-data": ("import os\ndef _f():\n    x = {}\n    assert x\n", "os.environ['X']", "os.sep"),
    "awaited": ("async def _f():\n    x = {}\n    assert x\n", "await answer()", "answer()"),
    "document": (CHECK, "'name' in x", "name in x"),
    "format-module": ("import {}\n" + NAMED.format("f"), "struct", "math"),
    "plugin-result": (OVERRIDDEN, "raise NotImplementedError", "return 3"),
    "typed-parameter": ("def f(x{}):\n    assert x\n", ": int", ""),
    "documented-parameter": ("def f(size):\n    '''{}'''\n    assert size\n", "Pads to size.", "Pads."),
    "blames-a-result": (CHECK, "x.load(), 'load() returned nothing'", "load(), 'load() returned nothing'"),
    "long-message": (CHECK, "x, 'there is no way to pad a list that is empty'", "x, 'x is empty'"),
    "exported-parameter": ("{}\n" + NAMED.format("f"), "__all__ = ['f']", ""),
    "public-parameter": (NAMED, "f", "_f"),
    "internal-parameter": ("{}\n" + NAMED.format("f"), "__all__ = ['g']", ""),
    "stored-value": (STORED, "x", "3"),
    "private-state": (STORED, "3", "x"),
    "passed-value": (HELPER + "def f(x):\n    _g({})\n", "x", "3"),
    "no-input": (NAMED, "_f", "f"),
    "computed-result": ("def f(x):\n    y = {}\n    assert y\n", "solve(3)", "x"),
    "only-users-call": (NAMED.format("f") + "{}\n", "", "f(3)"),
    "own-arguments": (NAMED.format("f") + "def g(y):\n    f({})\n", "3", "y"),
    "proved": ("def f(x):\n    if {}: raise ValueError\n    assert x > 0\n", "not x > 0", "x <= 0"),
    "only-constants": ("import os\nSIZE = {}\ndef f():\n    assert SIZE > 0\n", "3", "int(os.getenv('SIZE'))"),
    "documented-error": ("def f(x):\n    '''Raises {}.'''\n    assert x\n", "AssertionError", "KeyError"),
    "checked-already": (HELPER + "def f(x):\n    if {}: raise ValueError\n    _g(x)\n", "not x > 0", "x > 9"),
    "checked-on-the-way": (HELPER + "def f(x, y):\n    assert x > {}\n    _g(x)\n    _g(y)\n", "0", "-9"),
    "running-total": ("def f(x):\n    y = 0\n    y {} g(x)\n    assert y\n", "+=", "="),
    "nearly-proved": ("def f(x):\n    if {}: raise ValueError\n    assert x > 0\n", "x <= 0", "x > 9"),
    "unreachable": (CHECK, "False", "x"),
    "type-narrowing": ("def f({}):\n    assert isinstance(x, int)\n", "x: int | str", "x"),
    "presence-check": (CHECK, "x.peer is not None", "x.peer is None"),
    "range-check": (CHECK, "x < 9", "x < limit"),
    "tolerance-check": (CHECK, "abs(x) < 1e-9", "abs(x) < 0.5"),
    "duck-type-check": (CHECK, "isinstance(x, (int, str))", "isinstance(x, int)"),
    "several-requirements": (CHECK, "x.a and x.b", "x.a or x.b"),
    "private-attribute": (CHECK, "x._ready", "x._ready()"),
    "speaks-of-bug": (CHECK, "x, 'this should never happen'", "x, 'x is empty'"),
    "has-message": (CHECK, "x, 'x is empty'", "x, x"),
    "states-requirement": (CHECK, "x, 'x must be set'", "x, 'x is empty'"),
    "tailored-message": (CHECK, "x, f'{x} is empty'", "x, 'x is empty'"),
    "marked-invariant": (CHECK, "x  # noqa: S101", "x  # noqa: E501"),
    "self-test": (NAMED, "self_test", "testify"),
    "test-helper": (NAMED, "assert_sorted", "sorted_by"),
    "validator-code": (NAMED, "check_size", "checkout"),
    "shape-code": (NAMED, "infer_shape", "reshape"),
    "reader-code": (NAMED, "read_header", "spread"),
    "debug-only": ("def f(x):\n    if {}:\n        assert x\n", "DEBUG", "not DEBUG"),
    "constructor": ("class C:\n    def {}(self, x):\n        assert x\n", "__init__", "update"),
    "mid-work": ("def f(x):\n{}    assert x\n", "    work()\n" * 20, "    work()\n"),
    "option": ("def f(x={}):\n    assert x\n", "3", "None"),
    "array-code": ("import {}\n" + NAMED.format("f"), "numpy", "json"),
    "error-translated": (HANDLED, "raise KeyError(x)", "raise"),
    "callback": (NESTED, "app(send)", "print(send)"),
}


@pytest.fixture
def evidence(site):
    """The names of the evidence for the first assert in a public module."""

    def find(text, **settings):
        first = site(text)
        cues = scored(first, Boundary(**settings), Comments(first.module).on(first.node)).cues
        return {cue.name for cue in cues}

    return find


@pytest.mark.parametrize(
    "name", sorted(WEIGHTS.keys() - {"base", "outside-public-api", "part-of-a-program", *neighbours.PRIORS})
)
def test_example_and_twin(evidence, name):
    template, example, twin = EXAMPLES[name]
    assert name in evidence(template.format(example))
    assert name not in evidence(template.format(twin))


def test_public_api_replaces_the_guess_from_names(evidence):
    assert "exported-parameter" in evidence(NAMED.format("_f"), public_api=("pkg.a._f",))
    unlisted = evidence(NAMED.format("f"), public_api=("pkg.other",))
    assert unlisted == {"outside-public-api", "no-input"}


def test_the_modules_of_a_program_are_no_api(site):
    first = site(NAMED.format("f"), __main__="import pkg.a\n", __init__="def g(): ...")
    assert "part-of-a-program" in {
        cue.name for cue in scored(first, Boundary(), Comments(first.module).on(first.node)).cues
    }


def test_a_condition_on_outside_data_weighs_more_than_one_on_what_was_derived(site):
    def amount(condition):
        first = site(f"def _f(file):\n    x = file.read()\n    assert {condition}\n")
        cues = scored(first, Boundary(), Comments(first.module).on(first.node)).cues
        return next(cue.amount for cue in cues if cue.name == "outside-data")

    assert amount("x == b'PK'") == 1 > amount("x is not None")


def test_an_assert_that_only_logs_is_for_debugging(evidence):
    assert "debug-only" in evidence(CHECK.format("_debug_net(f'connected to {x}')"))
    assert "debug-only" not in evidence(CHECK.format("log(x)"))
    assert "debug-only" not in evidence(CHECK.format("login(f'connected to {x}')"))


@pytest.mark.parametrize(("items", "narrows"), [("list[Any]", False), ("list[int | str]", True)])
def test_a_type_test_of_a_parameters_items_narrows_only_a_union(evidence, items, narrows):
    text = f"def f(xs: {items}):\n    for x in xs:\n        assert isinstance(x, int)\n"
    assert ("type-narrowing" in evidence(text)) == narrows


@pytest.mark.parametrize(
    ("handling", "translates"),
    [("refuse(x)", True), ("return refuse(x)", True), ("flask.abort(400)", True), ("note(x)", False)],
)
def test_a_handler_may_raise_through_a_helper(evidence, handling, translates):
    helpers = "import flask\ndef refuse(x):\n    raise KeyError(x)\ndef note(x):\n    print(x)\n"
    assert ("error-translated" in evidence(helpers + HANDLED.format(handling))) == translates


def test_a_library_is_no_program(evidence):
    assert "part-of-a-program" not in evidence(NAMED.format("f"))


def test_sources_name_more_outside_data(evidence):
    text = "import bus\ndef _f():\n    x = bus.take()\n    assert x\n"
    assert "outside-data" not in evidence(text)
    assert "outside-data" in evidence(text, sources=("bus.take",))


def test_a_callback_is_followed_through_a_runner(evidence):
    assert "callback" in evidence(NESTED.format("pool.submit(app, send)"))
    assert "callback" not in evidence(NESTED.format("pool.submit(print, send)"))


def test_a_method_call_is_no_call_of_a_nested_function_with_its_name(evidence):
    template = "def f(y, other):\n    def send(x):\n        assert x > 0\n    {}(y)\n"
    assert "passed-value" in evidence(template.format("send"))
    assert "passed-value" not in evidence(template.format("other.send"))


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
