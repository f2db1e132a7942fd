"""Who would notice a new class: handlers up to three callers away, Python's probes, frameworks and users' tests."""

from itertools import pairwise

import pytest

CHECK = "def check(n):\n    assert n > 0, 'too low'\n"
GUARDED = "def run(n):\n    try:\n        {call}(n)\n    except {error} as error:\n        {reaction}\n"


def guarded(call="check", error="ValueError", reaction="return 0"):
    return GUARDED.format(call=call, error=error, reaction=reaction)


def relayed(steps):
    names = ["check", *(f"step{number}" for number in range(steps))]
    return "".join(f"def {outer}(n):\n    return {inner}(n)\n" for inner, outer in pairwise(names)), names[-1]


@pytest.fixture
def ground(fix, project):
    """The line for which the first assert of pkg/a.py keeps AssertionError, or None if its class changes."""

    def found(text, style="raise", **others):
        project({f"pkg/{name}.py": content for name, content in {"__init__": "", "a": text, **others}.items()})
        finding = fix.finding(text, "pkg/a.py", style=style)
        assert finding.fix.safe
        if "raise AssertionError(" not in finding.fix.preview:
            return None
        (place,) = (evidence.place for evidence in finding.evidence if evidence.name == "handler")
        assert place.brief in finding.fix_note
        return place.brief

    return found


@pytest.mark.parametrize("error", ["ValueError", "AssertionError"])
@pytest.mark.parametrize("steps", range(4))
def test_a_handler_counts_up_to_three_callers_away(ground, steps, error):
    relays, outermost = relayed(steps)
    caller = f"from pkg.a import {outermost} as call\n" + guarded("call", error)
    assert ground(CHECK + relays, b=caller) == ("b.py:5" if steps < 3 else None)


@pytest.mark.parametrize(
    "reaction",
    [
        "raise",
        "raise OSError('bad port') from error",
        "sys.exit(f'error: {error}')",
        "parser.error(str(error))",
        "print(error); return 1",
        "return jsonify(problem=str(error)), 400",
        "return {'error': str(error)}",
    ],
)
def test_a_handler_that_reports_and_fails_is_welcome(ground, reaction):
    assert ground(CHECK + guarded(reaction=reaction)) is None
    assert ground(CHECK + guarded(error="AssertionError", reaction=reaction)) == "a.py:6"


@pytest.mark.parametrize("reaction", ["pass", "return 1", "print(error)", "print(error); return 80", "sys.exit(0)"])
def test_a_handler_that_carries_on_is_not(ground, reaction):
    assert ground(CHECK + guarded(reaction=reaction)) == "a.py:6"


def test_the_error_that_a_handler_raises_is_followed(ground):
    outer = guarded("run", "OSError").replace("def run", "def main")
    assert ground(CHECK + guarded(reaction="raise OSError(n)") + outer) == "a.py:11"


def test_nothing_above_a_handler_for_both_classes_counts(ground):
    outer = guarded("run").replace("def run", "def main")
    assert ground(CHECK + guarded(error="Exception") + outer) is None
    assert ground(CHECK + guarded(error="Exception", reaction="raise") + outer) == "a.py:11"


@pytest.mark.parametrize(
    "other",
    ["def check(n): ...\n" + guarded(), "from lib import check\n" + guarded(), "import lib\n" + guarded("lib.check")],
)
def test_a_namesake_is_no_caller(ground, other):
    assert ground(CHECK, b=other) is None


@pytest.mark.parametrize(("name", "place"), [("resize", "b.py:4"), ("append", None)])
def test_a_method_of_an_unknown_object_counts_if_its_name_is_rare(ground, name, place):
    assert ground(f"class Box:\n    def {name}(self, n):\n        assert n > 0\n", b=guarded(f"n.{name}")) == place


def test_a_constructor_is_called_through_cls(ground):
    box = "class Box:\n    def __init__(self, n):\n        assert n > 0\n    @classmethod\n    def of(cls, n):\n"
    assert ground(box + "        return cls(n)\n" + guarded("Box.of")) == "a.py:10"


@pytest.mark.parametrize(("statement", "place"), [("setattr(self, name, n)", "a.py:8"), ("print(name)", None)])
def test_a_computed_name_reaches_its_own_file(ground, statement, place):
    text = f"""
class Box:
    @size.setter
    def size(self, n):
        assert n > 0
    def load(self, name, n):
        try:
            {statement}
        except ValueError:
            pass
"""
    assert ground(text.lstrip()) == place


@pytest.mark.parametrize(
    ("method", "condition", "place"),
    [
        ("__getitem__(self, n)", "isinstance(n, int)", "a.py:2"),
        ("__getitem__(self, n)", "n > 0", None),
        ("__float__(self, n=0)", "n > 0", "a.py:2"),
        ("get(self, n)", "isinstance(n, int)", None),
    ],
)
def test_a_method_that_python_probes(ground, method, condition, place):
    assert ground(f"class Box:\n    def {method}:\n        assert {condition}\n") == place


@pytest.mark.parametrize(
    ("use", "is_handed"),
    [
        ("lib.load(path, converters={0: check})", True),
        ("lib.Schema(functools.partial(check))", True),
        ("lib.load(lambda text: check(int(text)))", True),
        ("parser.add_argument('-n', type=check)", True),
        ("lib.load(check(1))", False),
        ("sorted(sizes, key=check)", False),
    ],
)
def test_a_function_that_a_library_is_given(ground, use, is_handed):
    text = f"import functools, lib\n{CHECK}{use}\n"
    assert ground(text) == ("a.py:4" if is_handed else None)
    assert ground(text, style="project") is None


def test_that_does_not_spread_to_what_the_function_calls(ground):
    assert ground(f"import lib\n{CHECK}def outer(n):\n    check(n)\nlib.load(outer, 1)\n") is None


def test_a_class_that_a_library_is_given(ground):
    box = "import lib\nclass Box:\n    def convert(self, n):\n        assert n > 0\n"
    assert ground(box + "lib.register(Box, 'box')\n") == "a.py:5"
    assert ground(box + "lib.register(Box(), 'box')\n") is None


@pytest.mark.parametrize(("condition", "place"), [("isinstance(n, int)", "a.py:6"), ("n > 0", None)])
def test_pydantic_takes_only_a_value_error(ground, condition, place):
    model = (
        "class A(pydantic.BaseModel):\n    @pydantic.field_validator('n')\n    def valid(cls, n):\n        check(n)\n"
    )
    assert ground(f"import pydantic\ndef check(n):\n    assert {condition}\n{model}") == place


@pytest.mark.parametrize("style", ["throw-unless", "raise", "project"])
@pytest.mark.parametrize(("name", "place"), [("assert_positive", "a.py:1"), ("_assert_positive", None)])
def test_a_public_helper_for_tests_keeps_its_contract(ground, name, place, style):
    assert ground(CHECK.replace("check", name), style=style) == place


def test_a_message_that_a_handler_may_read_is_not_reworded(fix):
    text = "def check(n):\n    assert n > 0, n\n" + guarded(error="AssertionError", reaction="return error.args")
    fix.same(text, "run(0)", style="raise")


@pytest.mark.parametrize(
    ("reaction", "place"),
    [("log.error('bad: %s', error); return '550 no'", None), ("print('bad'); return", None), ("return 0", "b.py:5")],
)
def test_the_projects_style_reaches_a_handler_unless_that_is_silent(ground, reaction, place):
    caller = "from pkg.a import check\n" + guarded(reaction=reaction)
    assert ground(CHECK, style="project", b=caller) == place


def test_a_common_name_counts_only_directly_under_a_handler(ground):
    others = {f"m{number}": "from pkg.a import check\n" for number in range(30)}
    relays, outermost = relayed(1)
    assert ground(CHECK + relays + guarded(outermost), **others) is None
    assert ground(CHECK + guarded(), **others) == "a.py:6"


@pytest.mark.parametrize(
    "caller",
    [
        "def relay(n): return check(n)",
        "def relay(n):\n    check(n)  # import nothing",
        "def relay(n):\n    if n: pass\n    else: check(n)",
        "STEPS = {\n    KEY: check,\n}\ndef relay(n):\n    STEPS[KEY](n)",
    ],
)
def test_a_caller_is_found_however_it_is_laid_out(ground, caller):
    assert ground(f"{CHECK}{caller}\n", b="from pkg.a import relay\n" + guarded("relay")) == "b.py:5"


def test_a_silent_handler_around_a_method_of_an_unknown_object_holds_in_the_projects_style(ground):
    text = "class Line:\n    def tangent(self, n):\n        assert n > 0, 'too low'\n"
    caller = "def kinks(path):\n    try:\n        path[0].tangent(1)\n    except ValueError:\n        return 0\n"
    assert ground(text, style="project", b=caller) == "b.py:4"
