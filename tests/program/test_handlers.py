"""Who would notice that an assert raises another class."""

import textwrap

import pytest

from assertlint.program.errors.classes import class_names
from assertlint.program.errors.propagation import catcher_of
from assertlint.program.resolve.lookup import lookup_in

COMPATIBLE_VALUE = frozenset({"InvalidValueError", "AssertionError", "ValueError"})
COMPATIBLE_TYPE = frozenset({"InvalidTypeError", "AssertionError", "TypeError"})
CHECK = "def check(n):\n    assert n\n"
BOX = """\
class Box:
    def {}(self, n=0):
        assert n
"""


@pytest.fixture
def catcher(site):
    """The line of the handler that would notice, as written, or None."""

    def run(text, raised=COMPATIBLE_VALUE, **others):
        if found := catcher_of(site(text, **others), raised).catcher:
            with open(found.place.path) as file:
                return file.readlines()[found.place.row - 1].strip()
        return None

    return run


def guarded(code, clause="ValueError", body="pass", header="def use(x):"):
    return f"{header}\n    try:\n{textwrap.indent(code, ' ' * 8)}\n    except {clause}:\n        {body}\n"


@pytest.mark.parametrize("clause", ["ValueError", "(KeyError, ValueError)", "ValueError as error", "ERRORS", "Alias"])
def test_a_clause_that_would_begin_to_catch(catcher, clause):
    names = "ERRORS = (OSError, ValueError)\nfrom builtins import ValueError as Alias\n"
    assert catcher(names + guarded("assert x", clause)) == f"except {clause}:"
    assert catcher(names + CHECK + guarded("check(x)", clause)) == f"except {clause}:"


@pytest.mark.parametrize(
    ("clause", "body"),
    [
        ("KeyError", "pass"),
        ("UnicodeError", "pass"),
        ("Exception", "pass"),
        ("(AssertionError, ValueError)", "pass"),
        ("ValueError", "raise"),
    ],
)
def test_a_clause_that_treats_both_classes_alike(catcher, clause, body):
    assert catcher(CHECK + guarded("check(x)", clause, body)) is None


def test_a_clause_that_would_stop_catching(catcher):
    text = CHECK + guarded("check(x)", "AssertionError")
    assert catcher(text) is None
    assert catcher(text, frozenset({"ValueError"})) == "except AssertionError:"


def test_a_blanket_clause_that_looks_at_the_class(catcher):
    text = CHECK + guarded("check(x)", "Exception as error", "return isinstance(error, ValueError)")
    assert catcher(text) == "except Exception as error:"


def test_only_the_body_of_a_try_is_guarded(catcher):
    assert catcher(CHECK + guarded("pass", body="check(x)") + "    else:\n        check(x)\n") is None


@pytest.mark.parametrize(("body", "found"), [("pass", None), ("print(x); raise", "except ValueError:")])
def test_an_inner_handler_hides_an_outer_one_unless_it_reraises(catcher, body, found):
    inner = guarded("check(x)", "Exception", body, "def inner(x):")
    assert catcher(CHECK + inner + guarded("inner(x)")) == found


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from pkg.a import check", "check(x)"),
        ("from .a import check as verify", "verify(x)"),
        ("from pkg import a", "a.check(x)"),
        ("from pkg import check", "check(x)"),
        ("from pkg.a import *", "check(x)"),
        ("from pkg.c import outer", "outer(x)"),
        ("from pkg.c import TABLE", "TABLE[x](x)"),
        ("from pkg.a import check", "list(map(check, x))"),
    ],
)
def test_a_caller_in_another_module(catcher, imports, call):
    between = (
        "from pkg.a import check\ndef middle(x):\n    check(x)\ndef outer(x):\n    middle(x)\nTABLE = {1: check}\n"
    )
    user = f"{imports}\n{guarded(call)}"
    assert catcher(CHECK, __init__="from .a import check\n", b=user, c=between) == "except ValueError:"


def test_a_namesake_is_no_caller(catcher):
    assert catcher(CHECK, b="from os import check\n" + guarded("check(x)")) is None
    assert catcher(BOX.format("get"), b=guarded("x.get(1)", header="def use(x: dict):")) is None


def test_a_method_with_a_common_name_may_be_called_on_an_unknown_object(catcher):
    assert catcher(BOX.format("get"), b=guarded("x.get(1)")) == "except ValueError:"


@pytest.mark.parametrize(
    ("method", "use"),
    [
        ("__init__", "Box(x)"),
        ("__init__", "Crate(x)"),
        ("measure", "x.measure()"),
        ("__add__", "Box() + x"),
        ("__getitem__", "box = Box()\nbox[x]"),
        ("__call__", "box = Box()\nbox(x)"),
        ("__enter__", "with Box():\n    pass"),
    ],
)
def test_a_method_is_followed_to_what_runs_it(catcher, method, use):
    assert catcher(BOX.format(method) + "class Crate(Box): pass\n" + guarded(use)) == "except ValueError:"


def test_a_property_runs_when_it_is_read(catcher):
    text = "class Box:\n    @property\n    def volume(self):\n        assert self.n\n"
    assert catcher(text + guarded("x.volume")) == "except ValueError:"


def test_a_generator_runs_where_it_is_consumed(catcher):
    text = CHECK + "    yield n\n" + guarded("next(items)", header="def use(x):\n    items = check(x)")
    assert catcher(text) == "except ValueError:"


def test_a_decorator_that_catches(catcher):
    wrapper = textwrap.indent(guarded("function(x)"), "    ")
    assert catcher(f"def lenient(function):\n{wrapper}    return use\n@lenient\n{CHECK}") == "except ValueError:"
    assert catcher(f"from retrying import retry\n@retry(on=ValueError)\n{CHECK}") == "@retry(on=ValueError)"


def test_a_runner_that_catches(catcher):
    runner = guarded("function(1)", header="def attempt(function):")
    assert catcher(CHECK + runner + "def use():\n    attempt(check)\n") == "except ValueError:"


def test_a_context_manager_that_catches(catcher):
    manager = "import contextlib\n" + guarded("yield", header="@contextlib.contextmanager\ndef lenient():")
    assert catcher(manager + CHECK + "def use(x):\n    with lenient():\n        check(x)\n") == "except ValueError:"
    suppressing = "from contextlib import suppress\ndef use(x):\n    with suppress(ValueError):\n        check(x)\n"
    assert catcher(CHECK + suppressing) == "with suppress(ValueError):"


def test_recursion_ends(catcher):
    assert catcher(CHECK + "    other(n)\ndef other(n):\n    check(n)\n" + guarded("int(x)")) is None


PARSER = "import argparse\nparser = argparse.ArgumentParser()\n"
MODEL = "import pydantic\nclass Model(pydantic.BaseModel):\n"
FRAMEWORKS = {
    "list()": (BOX.format("__len__"), COMPATIBLE_TYPE),
    "Enum": (BOX.format("_missing_"), COMPATIBLE_VALUE),
    "option parser": (CHECK + PARSER + "parser.add_argument('n', type=check)\n", COMPATIBLE_VALUE),
    "The option parser": (CHECK + PARSER + "parser.add_argument('n', type=lambda s: check(int(s)))\n", COMPATIBLE_TYPE),
    "pydantic calls `check": (
        MODEL + "    @pydantic.field_validator('n')\n" + textwrap.indent(CHECK, "    "),
        frozenset({"TypeError"}),
    ),
    "pydantic calls": (
        CHECK + "import pydantic\nSize = Annotated[int, pydantic.AfterValidator(check)]\n",
        COMPATIBLE_VALUE,
    ),
    "msgspec": (
        "import msgspec\n" + BOX.format("__post_init__").replace("Box", "Box(msgspec.Struct)"),
        COMPATIBLE_VALUE,
    ),
    "hasattr()": (BOX.format("__getattr__"), frozenset({"AttributeError"})),
}


@pytest.mark.parametrize("words", FRAMEWORKS)
def test_a_framework_that_catches(site, words):
    text, raised = FRAMEWORKS[words]
    found = catcher_of(site(text), raised).catcher
    assert words in found.sentence


@pytest.mark.parametrize(
    "text",
    [
        BOX.format("__len__"),
        CHECK + PARSER + "parser.add_argument('n', default=check(1))\n",
        "import attrs\nclass A:\n    size = attrs.field()\n    @size.validator\n" + textwrap.indent(CHECK, "    "),
    ],
)
def test_a_framework_that_would_not_notice(catcher, text):
    assert catcher(text) is None


def test_the_sentence_says_how_sure_the_way_is(site):
    sure = catcher_of(site(CHECK + guarded("check(x)")), COMPATIBLE_VALUE).catcher
    likely = catcher_of(site(BOX.format("measure") + guarded("x.measure()")), COMPATIBLE_VALUE).catcher
    assert [found.sentence for found in (sure, likely)] == [
        "`except ValueError` in `use()` would catch the new error.",
        "`except ValueError` in `use()` may catch the new error.",
    ]


def test_a_class_is_known_with_its_ancestors(site):
    errors = "class Base(KeyError): pass\nclass Missing(Base): pass\n"
    module = site("from pkg.errors import Missing\n" + CHECK, errors=errors).module
    assert class_names(*lookup_in(module.top, ("Missing",))) >= {"Missing", "Base", "KeyError", "LookupError"}


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        (guarded("check(x)", "AssertionError"), "would stop catching it"),
        (guarded("check(x)"), "would catch the new error and carry on"),
        (guarded("check(x)", body="raise SystemExit"), ""),
        (guarded("check(x)", body="raise SystemExit") + "    except (AssertionError, ValueError):\n        pass\n", ""),
        (guarded("check(x)", "x.errors"), ""),
        ("import unheard\nunheard.run(check)\n", ""),
        (
            "import fastapi\napp = fastapi.FastAPI()\n@app.post('/')\nasync def route(x):\n    check(x)\n"
            + guarded("fastapi.FastAPI().include_router(app)", "AssertionError"),
            "",
        ),
    ],
)
def test_only_what_was_found_may_be_asked_for(site, text, effect):
    catcher, complete = catcher_of(site(CHECK + text), frozenset({"ValueError"}), found_only=True)
    assert (catcher.sentence.rpartition("` ")[2].rstrip(".") if catcher else "", complete) == (effect, True)


@pytest.mark.parametrize(("call", "is_found"), [("x.measure(1)", True), ("x.measure()", False), ("outer(x)", False)])
def test_a_call_by_name_under_a_handler_is_found_on_an_unknown_object(site, call, is_found):
    text = "class Line:\n    def measure(self, at):\n        assert at\ndef outer(x):\n    x.measure(1)\n"
    catcher, _ = catcher_of(site(text + guarded(call)), frozenset({"ValueError"}), found_only=True)
    assert bool(catcher) == is_found


@pytest.mark.parametrize(
    "row",
    [
        "class Row(typing.NamedTuple):\n    name: str\n    action: object",
        "class Row(collections.namedtuple('Row', 'name action')):\n    pass",
        "Row = collections.namedtuple('Row', 'name action')",
    ],
)
@pytest.mark.parametrize("taking", ["_, action = ROW", "action = ROW[1]", "action = ROW.action"])
def test_a_function_is_followed_out_of_a_named_tuple(site, row, taking):
    text = f"{CHECK}import collections, typing\n{row}\nROW = Row('a', check)\n"
    text += f"def run(x):\n    {taking}\n    action(x)\n{guarded('run(x)')}"
    assert catcher_of(site(text), frozenset({"ValueError"})).catcher
