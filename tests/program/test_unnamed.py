"""Ways to a function, and ways of its error, that spell no name."""

import pytest

from assertlint.program.errors.propagation import catcher_of

VALUE = frozenset({"InvalidValueError", "AssertionError", "ValueError"})
CHECK = "def check(n):\n    assert n\n"
SETTER = (
    "class Box:\n    @property\n    def size(self): ...\n    @size.setter\n    def size(self, n):\n        assert n\n"
)
GETTER = "class Box:\n    @property\n    def size(self):\n        assert self.n\n"
TEST = "def report(*given):\n    return isinstance(given[1], ValueError)\n"
SMALL, LARGE = {}, {f"pad{number}": "" for number in range(25)}
both_sizes = pytest.mark.parametrize("padding", [SMALL, LARGE], ids=["small", "large"])


def guarded(code, clause="ValueError", body="pass"):
    return f"def use(x, name):\n    try:\n        {code}\n    except {clause}:\n        {body}\n"


@pytest.fixture
def blamed(site):
    """The line that is blamed, as written."""

    def run(text, found_only=False, **others):
        catcher, complete = catcher_of(site(text, **others), VALUE, found_only=found_only)
        assert complete
        if catcher:
            with open(catcher.place.path) as file:
                return file.readlines()[catcher.place.row - 1].strip()
        return None

    return run


@both_sizes
@pytest.mark.parametrize(
    ("text", "code", "is_run"),
    [
        (SETTER, "setattr(Box(), name, 0)", True),
        (SETTER, "setattr(Box(), 'size', 0)", True),
        (SETTER, "setattr(x, name, 0)", True),
        (SETTER, "setattr(x, 'other_' + name, 0)", False),
        (SETTER, "setattr(Bag(), name, 0)", False),
        (SETTER, "hasattr(Box(), name)", False),
        (GETTER, "getattr(Box(), name)", True),
        (GETTER, "hasattr(Box(), name)", True),
        (GETTER, "hasattr(Box(), 'size')", True),
        (GETTER, "setattr(Box(), name, 0)", False),
    ],
)
def test_a_lookup_runs_a_property(blamed, padding, text, code, is_run):
    use = "from .a import Box\n" * ("Box" in code) + "class Bag: ...\n" + guarded(code)
    assert blamed(text, b=use, **padding) == ("except ValueError:" if is_run else None)


@pytest.mark.parametrize(("text", "code"), [(GETTER, "getattr(x, name)"), (CHECK, "getattr(x, name)(0)")])
def test_a_lookup_on_an_unknown_object_may_get_anything(blamed, text, code):
    assert blamed(text, b=guarded(code)) == "except ValueError:"


@both_sizes
def test_partial_gives_its_other_arguments_to_its_first(blamed, padding):
    later = "from functools import partial\nlater = partial({})\n"
    assert blamed(CHECK + guarded("name(0)") + later.format("use, 1, check"), **padding) == "except ValueError:"
    assert "unheard" in blamed(f"import unheard\n{CHECK}" + later.format("unheard.load, by={0: check}"), **padding)


@both_sizes
@pytest.mark.parametrize(
    "hook",
    [
        "import sys\nsys.excepthook = report",
        "import sys\nsys.unraisablehook = report",
        "import threading\nthreading.excepthook = report",
        "import sys\nsetattr(sys, 'excepthook', report)",
        "def start(loop):\n    loop.set_exception_handler(report)",
    ],
)
def test_a_hook_gets_what_nothing_catches(blamed, padding, hook):
    hook = f"from .c import report\n{hook}\n"
    assert "isinstance" in blamed(CHECK, b=hook, c=TEST, **padding)
    assert not blamed(CHECK, b=hook, c=TEST, found_only=True, **padding)
    assert not blamed(CHECK, b=hook, c="def report(*given):\n    print(given)\n", **padding)


@both_sizes
@pytest.mark.parametrize(
    ("body", "link", "is_told"),
    [
        ("raise KeyError from error", "__cause__", True),
        ("raise KeyError", "__context__", True),
        ("x.abort()", "__context__", True),
        ("return None", "__context__", False),
        ("raise KeyError from error", "reason", False),
    ],
)
def test_an_error_lives_on_in_the_next(blamed, padding, body, link, is_told):
    reader = f"def status(error):\n    return isinstance(error.{link}, ValueError)\n"
    assert bool(blamed(CHECK + guarded("check(x)", "Exception as error", body), b=reader, **padding)) == is_told


def test_an_error_lives_on_as_the_argument_of_the_next(blamed):
    assert blamed(CHECK + TEST + guarded("check(x)", "Exception as error", "raise KeyError(x, error)"))


@both_sizes
@pytest.mark.parametrize(
    ("code", "is_told"),
    [
        ("functools.attempt(check, ValueError)", True),
        ("functools.attempt(lambda: check(0), ignore=(KeyError, ValueError))", True),
        ("functools.attempt(check, when=x.kinds(ValueError))", True),
        ("functools.attempt([ValueError])(check)", True),
        ("x.attempt(check, ValueError)", True),
        ("functools.attempt(check, KeyError)", False),
        ("functools.attempt(check(0), ValueError)", False),
    ],
)
def test_a_call_that_is_given_one_of_the_classes_tells_them_apart(blamed, padding, code, is_told):
    assert blamed(f"import functools\n{CHECK}def use(x):\n    {code}\n", **padding) == (code if is_told else None)


def test_one_lookup_that_may_get_anything_does_not_exhaust_the_search(blamed):
    lookup = "class Lazy:\n    def __get__(self, owner, name):\n        return getattr(owner, name)\n"
    calls = "".join(f"def use{number}(x):\n    x()\n" for number in range(160))
    assert not blamed(CHECK + lookup + calls)
