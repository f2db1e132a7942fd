"""Who calls a function, how open it is to users, and where its values come from."""

import pytest

from assertlint.engine.workspace import Workspace
from assertlint.program.calls.callers import callers
from assertlint.program.calls.incoming import edges_into
from assertlint.program.calls.uses import has_member
from assertlint.program.model.site import asserts
from assertlint.program.model.truth import Truth
from assertlint.program.origins.flow import Effort, trace_back
from assertlint.program.origins.route import Boundary
from assertlint.program.surface.access import Level, access

CHECK = "def _check(first, n=0):\n    assert n\n"
BOX = "class _Box:\n    def _resize(self, n):\n        assert n\nclass _Bag:\n    def _resize(self, n): ...\n"
AMPLE = Effort(steps=150, hops=4, searches=4, calls=6)


def traced(site, effort=AMPLE):
    return trace_back(site.scope, site.node.test, Boundary(), effort)


@pytest.fixture
def sources(site):
    """The functions and parameters by which the value of the first assert comes in."""
    return lambda text, **others: {
        f"{origin.entry.qualname}:{origin.name}" for origin in traced(site(text, **others)).origins
    }


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("_check(x, y)", {"use:y"}),
        ("_check(x, n=y)", {"use:y"}),
        ("_check(n=x, first=y)", {"use:x"}),
        ("_check(x)", set()),
        ("_check(1, **y)", {"use:y"}),
        ("_check(*x)", {"use:x"}),
    ],
)
def test_arguments_land_in_their_parameters(sources, call, expected):
    assert sources(f"{CHECK}def use(x, y):\n    {call}\n") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if flag:\n        n = 1\n    else:\n        n = 2", set()),
        ("if flag:\n        n = 1\n    else:\n        raise KeyError", set()),
        ("try:\n        n = 1\n    except KeyError:\n        n = 2", set()),
        ("if flag:\n        n = 1", {"use:n"}),
        ("if flag:\n        n = 1\n    elif other():\n        n = 2", {"use:n"}),
        ("for _ in flag:\n        n = 1", {"use:n"}),
    ],
)
def test_a_parameter_is_gone_once_every_branch_rebinds_it(sources, body, expected):
    assert sources(f"def use(n, flag):\n    {body}\n    assert n\n") == expected


def test_tuple_positions_stay_apart(site):
    text = "def _pair(a, b):\n    return a, b\ndef use(x, y):\n    one, two = _pair(x, y)\n    assert two\n"
    assert [origin.name for origin in traced(site(text)).origins if origin.route.is_data] == ["y"]


def test_fields_stay_apart(sources):
    text = """
        class Box:
            def __init__(self, width, height):
                self._width, self._height = width, height
            def area(self):
                assert self._height
    """
    assert sources(text) == {"Box.__init__:height"}


@pytest.mark.parametrize(("made", "expected"), [("_Box", {"use:x"}), ("_Bag", set())])
def test_a_store_from_outside_the_class(sources, made, expected):
    text = "class _Box:\n    def _check(self):\n        assert self._size\nclass _Bag: ...\n"
    assert (
        sources(text, b=f"from .a import _Bag, _Box\ndef use(x):\n    made = {made}()\n    made._size = x\n")
        == expected
    )


@pytest.mark.parametrize(
    ("heir", "expected"),
    [
        ("pass", {"use:x"}),
        ("def __init__(self, n):\n        super().__init__(n)", {"use:x"}),
        ("def __init__(self, n):\n        _Base.__init__(self, n)", {"use:x"}),
        ("def __init__(self, n):\n        super().__init__(1)", set()),
    ],
)
def test_the_constructor_of_a_subclass(sources, heir, expected):
    other = f"from .a import _Base\nclass _Heir(_Base):\n    {heir}\ndef use(x):\n    return _Heir(x)\n"
    assert sources("class _Base:\n    def __init__(self, n):\n        assert n\n", b=other) == expected


@pytest.mark.parametrize(
    ("head", "is_outside"),
    [
        ("import flask\napp = flask.Flask('a')\n@app.route('/<n>')", True),
        ("import click\n@click.command()\n@click.argument('n')", True),
        ("import functools\n@functools.cache", False),
    ],
)
def test_a_framework_fills_the_parameters_of_what_it_decorates(site, head, is_outside):
    origins = traced(site(f"{head}\ndef _view(n):\n    assert n\n")).origins
    assert [origin.kind for origin in origins] == ["outside"] * is_outside


@pytest.mark.parametrize(
    ("heir", "is_public"),
    [
        ("class Heir(_Base): ...", True),
        ("class _Heir(_Base): ...", False),
        ("class Heir(_Base):\n    def resize(self, n): ...", False),
    ],
)
def test_a_method_is_as_public_as_the_class_that_inherits_it(site, heir, is_public):
    found = site("class _Base:\n    def resize(self, n):\n        assert n\n", b=f"from .a import _Base\n{heir}\n")
    assert (access(found.scope, None).level >= Level.PUBLIC) == is_public


@pytest.mark.parametrize(
    ("use", "certainties"),
    [
        ("def use(x: _Box):\n    x._resize(1)", [True]),
        ("def use():\n    _Box()._resize(1)", [True]),
        ("def use(x):\n    x._resize(1)", [False]),
        ("def use(x):\n    x._resize(1, 2)", []),
        ("def use(x: _Bag):\n    x._resize(1)", []),
        ("def use(x: str):\n    x._resize(1)", []),
    ],
)
def test_a_receiver_of_unknown_class_is_guessed_at_and_no_other(site, use, certainties):
    found = callers(site(BOX, b=f"from .a import _Bag, _Box\n{use}\n").scope)
    assert [call.certain for call in found.calls] == certainties


@pytest.mark.parametrize(("annotation", "truth"), [(": _Box", Truth.YES), (": _Bag", Truth.NO), ("", Truth.UNKNOWN)])
def test_three_answers(module, annotation, truth):
    method, use = asserts(module(f"{BOX}def use(x{annotation}):\n    assert x\n"))
    assert has_member(use.scope, use.node.test, method.scope.owner, "_resize") is truth


def test_an_answer_cannot_be_taken_for_a_boolean():
    with pytest.raises(TypeError):
        bool(Truth.UNKNOWN)


@pytest.mark.parametrize(
    ("use", "kinds"),
    [
        ("_check(1)", ["call"]),
        ("other = _check\n    other(1)", ["call"]),
        ("table = {'a': _check}\n    table[x](1)", ["call"]),
        ("import atexit\n    atexit.register(_check)", ["handed", "implicit"]),
        ("print('_check')  # _check(1)", []),
    ],
)
def test_a_function_is_followed_as_a_value(site, use, kinds):
    function = site(f"{CHECK}def _use(x):\n    {use}\n").scope
    assert [edge.kind for _, found in edges_into(function) for edge in found] == kinds


def test_callers_are_incomplete_once_a_function_is_given_away(site):
    assert callers(site(f"{CHECK}def _use(x):\n    _check(x)\n").scope).are_all
    assert not callers(site(f"{CHECK}def use(x):\n    x.register(_check)\n").scope).are_all


def test_a_search_for_callers_that_gives_up_says_so(site):
    found = callers(site(CHECK + "".join(f"def _use{n}():\n    _check(1, 2)\n" for n in range(2000))).scope)
    assert (found.are_all, found.complete) == (False, False)


def test_a_search_for_origins_that_gives_up_says_so(site):
    chain = "".join(f"def _f{n + 1}(n):\n    _f{n}(n)\n" for n in range(3))
    found = site(f"def _f0(n):\n    assert n\n{chain}_f3(1)\n")
    assert not traced(found, AMPLE._replace(hops=2)).complete
    assert traced(found, Effort(steps=150, hops=9, searches=9, calls=9)).complete


@pytest.mark.parametrize("caller", ["two/use.py", "loose.py", "other/src/three/use.py"])
def test_callers_anywhere_in_the_project_count(project, caller):
    empty = [".git/HEAD", "one/__init__.py", "two/__init__.py", "other/setup.py", "other/src/three/__init__.py"]
    call = "from one.a import _check\n_check(1)\n"
    root = project({**dict.fromkeys(empty, ""), "one/a.py": CHECK, caller: call, "tests/test_a.py": call})
    path = str(root / "one/a.py")
    (site,) = asserts(Workspace().tracked(path).program.module_at(path))
    assert [each.scope.module.path for each in callers(site.scope).calls] == [str(root / caller)]


def test_a_call_through_the_decorator_of_a_class_gives_arguments_to_its_constructor(site):
    maker = "def _made(cls):\n    cls(7)\n    return cls\n"
    (call,) = callers(site(maker + "@_made\nclass _Box:\n    def __init__(self, n):\n        assert n\n").scope).calls
    assert [part[0].value for part in call.arguments_for("n")] == [7]
