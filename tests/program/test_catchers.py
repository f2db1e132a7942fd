"""Errors that meet libraries, are handed on as values, or rise through a large project."""

import pytest

from assertlint.program.errors.propagation import catcher_of

VALUE = frozenset({"InvalidValueError", "AssertionError", "ValueError"})
CHECK = "def check(n):\n    assert n\n"
PADDING = {f"pad{number}": "" for number in range(25)}
CATCHING_PADDING = {f"pad{number}": "try:\n    pass\nexcept ValueError:\n    pass\n" for number in range(80)}


def guarded(code, clause="ValueError", body="pass"):
    return f"def use(x):\n    try:\n        {code}\n    except {clause}:\n        {body}\n"


def callers(count):
    return "".join(f"def use{number}(n):\n    return check(n)\n" for number in range(count))


@pytest.fixture
def sentence(site):
    def run(text, **others):
        found, complete = catcher_of(site(text, **others), VALUE)
        return found.sentence if found else "" if complete else "gave up"

    return run


@pytest.mark.parametrize("padding", [{}, PADDING])
@pytest.mark.parametrize(
    ("use", "library"),
    [
        ("from django import forms\nfield = forms.TypedChoiceField(coerce=check)\n", "django.forms"),
        ("from flask import request\nlimit = request.args.get('limit', 9, type=check)\n", "flask.request"),
        ("import click\n@click.option('-n', type=check)\ndef main(n): ...\n", "click.option"),
        ("import unheard\nschema = unheard.Any(lambda n: check(n), 0)\n", "unheard.Any"),
        ("import unheard\nclass Field(unheard.Field):\n    def clean(self, n):\n        check(n)\n", "unheard.Field"),
        ("import unheard\nwith unheard.atomic():\n    check(0)\n", "unheard.atomic"),
    ],
)
def test_a_library_may_catch_unless_it_is_known_not_to(sentence, padding, use, library):
    assert library in sentence(CHECK + use, **padding)


@pytest.mark.parametrize("padding", [{}, PADDING])
@pytest.mark.parametrize(
    "handler",
    [
        "@app.errorhandler(ValueError)\ndef refuse(error): ...\n",
        "app.register_error_handler(ValueError, print)\n",
        "@app.errorhandler(Exception)\ndef refuse(error):\n    return 400 if isinstance(error, ValueError) else 500\n",
    ],
)
def test_a_framework_hands_the_error_to_a_registered_handler(sentence, padding, handler):
    view = "import flask\napp = flask.Flask('a')\n@app.route('/')\n" + CHECK
    assert not sentence(view, **padding)
    assert "tests its class" in sentence(view, b="from .a import app\n" + handler, **padding)


@pytest.mark.parametrize(("body", "is_told"), [("return status(error)", True), ("return f'failed: {error}'", False)])
def test_a_blanket_handler_may_hand_the_error_on(sentence, body, is_told):
    status = "def status(error):\n    return {ValueError: 400}.get(type(error))\n"
    assert bool(sentence(CHECK + status + guarded("check(x)", "Exception as error", body))) == is_told


@pytest.mark.parametrize(("template", "is_told"), [("'{}'", False), ("x", True)])
def test_formatting_a_function_into_a_literal_does_not_run_it(sentence, template, is_told):
    assert bool(sentence(CHECK + guarded(f"{template}.format(check)"))) == is_told


def test_a_call_in_a_default_argument_is_not_under_the_functions_own_handler(sentence):
    assert not sentence(CHECK + guarded("int(x)").replace("(x):", "(x=check(1)):"))


@pytest.mark.parametrize("padding", [{}, PADDING, CATCHING_PADDING])
def test_a_handler_is_not_missed_behind_many_callers(sentence, padding):
    assert sentence(CHECK + callers(900), z="from .a import use899\n" + guarded("use899(x)"), **padding)


@pytest.mark.parametrize("padding", [PADDING, CATCHING_PADDING])
def test_many_callers_are_no_reason_where_the_handlers_lead_elsewhere(sentence, padding):
    assert not sentence(CHECK + callers(900), z=guarded("int(x)"), **padding)


def test_a_search_that_ends_from_neither_side_says_so(sentence):
    chain = "".join(f"def step{number}():\n    step{number + 1}()\n" for number in range(700))
    assert sentence(CHECK + callers(900), z=chain + guarded("step0()"), **PADDING) == "gave up"


def test_a_large_project_follows_one_guess(sentence):
    method = "class Curve:\n    def tangent(self, n):\n        check(n)\n"
    assert "may catch" in sentence(CHECK + method, b=guarded("x[0].tangent(1)"), **PADDING)


def test_a_file_that_is_run_by_its_path_has_callers_that_cannot_be_found(sentence):
    loader = "import runpy\nnames = runpy.run_path('pkg/a.py')\n" + guarded("names['check'](x)")
    assert "may load" in sentence(CHECK, b=loader)


@pytest.mark.parametrize(("given", "is_told"), [("int", False), ("pick()", True)])
def test_a_parameter_that_only_gets_built_ins_is_no_unknown_call(sentence, given, is_told):
    lost = CHECK + "def share(thing):\n    thing.take(check)\n"
    applying = guarded("x(1)").replace("use", "_apply") + f"def run(pick):\n    _apply({given})\n"
    assert bool(sentence(lost + applying)) == is_told
