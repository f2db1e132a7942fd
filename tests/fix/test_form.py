"""Which form an assert takes, and that it then behaves as before."""

import subprocess
import sys

import pytest

STYLES = ["throw-unless", "raise"]


def test_a_literal_message_is_passed_as_it_is(fix):
    fixed = fix.same('def f(n):\n    assert n > 0, "n must be positive"\n', "f(1)", "f(0)")
    assert fixed == (
        'from assertlint.runtime import throw_unless\n\n\ndef f(n):\n    throw_unless(n > 0, "n must be positive")\n'
    )


@pytest.mark.parametrize(
    "message", ["errors[0]", 'f"{errors[0]}"', '"%s" % errors[0]', "str.upper(errors[0]) + '!'", "None"]
)
def test_any_other_message_is_computed_only_on_failure(fix, message):
    fixed = fix.same(f"def f(errors):\n    assert not errors, {message}\n", "f([])", "f(['bad'])")
    assert f"throw_unless(not errors, lambda: {message})" in fixed


def test_a_type_check_raises_the_type_error_kind(fix):
    fixed = fix.same("def f(n):\n    assert isinstance(n, int)\n", "f(1)", "f('1')", line_length=120)
    assert 'throw_unless(isinstance(n, int), "n must be an int", InvalidTypeError)' in fixed


def test_the_raise_style_needs_no_import(fix):
    fixed = fix("def f(n):\n    assert isinstance(n, int), 'no'\n", style="raise")
    assert fixed == "def f(n):\n    if not isinstance(n, int):\n        raise TypeError('no')\n"
    assert fix.outcomes(fixed, ["f(1)", "f('a')"], 1) == [("returned", None), ("TypeError", "no")]


def test_builtin_exceptions_are_passed_to_the_call(fix):
    fixed = fix("def f(n):\n    assert n, 'no'\n", exceptions="builtin")
    assert fix.outcomes(fixed, ["f(0)"], 1) == [("ValueError", "no")]


def test_assert_false_becomes_a_bare_raise(fix):
    text = """
        def f(mode):
            if mode == "a":
                return 1
            elif mode == "b":
                return 2
            else:
                assert False
        """
    assert fix.same(text, "f('a')", "f('c')").endswith(
        """else:\n        raise InvalidValueError("unsupported mode")\n"""
    )


NARROWING = """
    import inspect
    from dataclasses import dataclass
    from typing import Callable, Literal


    @dataclass
    class Box:
        name: str | None

        def shout(self) -> str:
            assert self.name, "no name"
            return self.name.upper()

        def limit(self, n: int) -> None:
            if self.name is not None:
                assert n > 0, f"{self.name.upper()} needs more"


    def size(x: int | str | None, y: object, z: Callable[[], int] | None, mode: Literal["a"] | None) -> int:
        assert isinstance(x, str)
        assert inspect.isclass(y) and y.__name__
        assert z is not None, "no z"
        assert mode == "a"
        return len(x) + z() + len(mode)


    def describe(x: str | None) -> None:
        assert x is None, f"got {x.upper()}"


    def sign(n: int) -> int:
        if n:
            return 1
        assert False, "zero"
    """


def test_annotated_code_stays_clean_under_mypy(fix, tmp_path):
    (tmp_path / "sample.py").write_text(fix.same(NARROWING, "Box(None).shout()", "size(1, 2, 3, 4)", "sign(0)"))
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=skip", "--ignore-missing-imports"]
    done = subprocess.run([*command, "--no-site-packages", "sample.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "text",
    [
        "def f(x):\n    assert x is not None\n    return x.y\n",
        "def f(x: int | None) -> None:\n    assert x is not None\n",
        "def f(self, x: A | None) -> None:\n    assert x is not self\n    print(x)\n",
        "def f(x: int) -> int:\n    assert isinstance(x, int)\n    return x\n",
        "def f(x: str) -> str:\n    assert x, f'{x} is empty'\n    return x\n",
    ],
)
def test_narrowing_that_nothing_relies_on_keeps_the_call(fix, text):
    assert "    throw_unless(" in fix(text)


LAMBDA_WOULD_CHANGE = {
    "await": (
        "import asyncio\nasync def f(n):\n    assert n, await asyncio.sleep(0, 'late')\n",
        "asyncio.run(f(0))",
    ),
    "async comprehension": (
        "import asyncio\nasync def g():\n    yield 1\nasync def f(n):\n    assert n, [x async for x in g()]\n",
        "asyncio.run(f(0))",
    ),
    "yield": ("def f(n):\n    assert n, (yield 1)\n", "list(f(0))"),
    "walrus": (
        "def f(n):\n    try:\n        assert n, (why := 'zero')\n    finally:\n        print(why)\n",
        "f(0)",
    ),
    "super": ("class A:\n    def f(self, n):\n        assert n, super().__init__()\n", "A().f(0)"),
    "locals": ("def f(n):\n    assert n, '{n}'.format(**locals())\n", "f(0)"),
    "vars": ("def f(n):\n    assert n, '%(n)s' % vars()\n", "f(0)"),
    "eval": ("def f(n):\n    assert n, eval('n + 1')\n", "f(0)"),
    "frame": ("import sys\ndef f(n):\n    assert n, sys._getframe().f_code.co_name\n", "f(0)"),
    "class body": ("def f(n):\n    class A:\n        why = 'is zero'\n        assert n, f'n {why}'\n", "f(0)"),
    "loop variable": ("def f(ns):\n    for n in ns:\n        assert n, f'{n} is zero'\n", "f([1, 0])"),
    "deleted name": ("def f(n):\n    assert n, f'got {n}'\n    del n\n", "f(0)"),
}


@pytest.mark.parametrize("name", LAMBDA_WOULD_CHANGE)
def test_a_message_that_a_lambda_would_change_is_raised(fix, name):
    assert "lambda" not in fix.same(*LAMBDA_WOULD_CHANGE[name])


@pytest.mark.parametrize(
    "header",
    [
        "from numba import njit\n@njit(cache=True)\n",
        "import numba as nb\n@nb.jit\n",
        "import torch\n@torch.jit.script\n",
        "import cython\n@cython.cfunc\n",
        "# cython: language_level=3\n",
        "import numba\nlater = lambda: numba.njit(f)\n",
    ],
)
@pytest.mark.parametrize(("exceptions", "error"), [("compatible", "AssertionError"), ("builtin", "ValueError")])
def test_compiled_code_raises_a_builtin_with_a_constant_message(fix, header, exceptions, error):
    fixed = fix(header + "def f(x):\n    assert len(x) == 2\n", exceptions=exceptions)
    assert fixed == header + f'def f(x):\n    if len(x) != 2:\n        raise {error}("x must have length 2")\n'


def test_a_forward_stays_fit_for_torchscript(fix):
    fixed = fix("import torch\nclass Net(torch.nn.Module):\n    def forward(self, x):\n        assert x.dim() == 2\n")
    assert 'raise InvalidValueError(f"x must have 2 dimensions, got {x.dim()}")' in fixed


SCRIPTED = "import torch\nimport os\nfast = torch.jit.script(Net())\n"
NET = "class Net:\n    def forward(self, x):\n        return self.inner(x)\n"


@pytest.mark.parametrize(
    ("function", "is_in_reach"),
    [
        ("def f(x, size: int = 1):\n    assert x.size(0) == size\n", True),
        (NET + "    def inner(self, x):\n        assert x.dim() == 2\n", True),
        (NET + "    def configure(self, n):\n        assert n > 0\n", False),
        (NET + "    @torch.jit.ignore\n    def inner(self, x):\n        assert x.dim() == 2\n", False),
        ("def f(x, **options):\n    assert x.dim() == 2\n", False),
        ("def f(x, train=False):\n    assert x.dim() == 2\n", False),
        ("def f(path: str):\n    assert os.path.exists(path)\n", False),
        ("def f(x):\n    assert x.dim() == 2\n    yield x\n", False),
    ],
)
def test_the_call_is_avoided_only_where_torchscript_may_reach(fix, function, is_in_reach):
    assert ("throw_unless(" not in fix(SCRIPTED + function)) == is_in_reach


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("import triton\n@triton.jit\ndef f(n):\n    assert n > 0\n", "Triton"),
        ("import torch\n@torch.compile(fullgraph=True)\ndef f(n):\n    assert n > 0\n", "torch.compile"),
        ("def f(n):\n    if __debug__:\n        assert n > 0\n", "under `if __debug__:`"),
        ("def f(n):\n    if __debug__:\n        old = n\n    assert n == old\n", "`old`, which is bound only"),
        ("if __debug__:\n    import math\ndef f(n):\n    assert n, math.e\n", "`math`, which is bound only"),
        ("def f(self, n):\n    if __debug__:\n        self.m = n\n    assert n == self.m\n", "`m`"),
        ("if TYPE_CHECKING:\n    from a import B\ndef f(n):\n    assert isinstance(n, B)\n", "`B`, which is bound"),
        ("def f(n):\n    assert n or not __debug__\n", "reads `__debug__`"),
    ],
)
def test_an_assert_that_must_stay_says_why(fix, text, reason):
    assert fix(text, unsafe=True) == text
    assert reason in fix.finding(text).fix_note


def test_an_assert_that_cannot_fail_is_left(fix):
    text = "def f(n):\n    assert (n > 0, 'positive')\n"
    assert fix(text, unsafe=True) == text
    assert fix.finding(text).fix_note


def test_the_else_of_a_debug_switch_is_fixed(fix):
    text = """
        from typing import TYPE_CHECKING
        def f(n):
            if TYPE_CHECKING:
                m = 1
            else:
                m = 2
                assert n > m
        """
    fix.same(text, "f(0)", "f(3)")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "text",
    [
        "def f(n, throw_unless=None, ValueError=None, InvalidValueError=None):\n    assert n, 'zero'\n",
        "def f(n):\n    assert n, 'zero'\n    throw_unless = InvalidValueError = 1\n",
        "def f(n):\n    assert n, 'zero'\ndef throw_unless(*a): pass\nclass InvalidValueError: pass\n",
        "from os import getcwd as throw_unless, sep as InvalidValueError\ndef f(n):\n    assert n, 'zero'\n",
        "from assertlint.runtime import throw_unless\ndef f(n, throw_unless=1):\n    assert n, 'zero'\n",
        "throw_unless = _throw_unless = 1\nclass A:\n    def f(n):\n        assert n, 'zero'\nf = A.f\n",
    ],
)
def test_a_name_that_means_something_else_is_avoided(fix, text, style):
    fix.same(text, "f(0)", "f(1)", style=style, exceptions="compatible")


def test_a_shadowed_builtin_is_imported_under_an_alias(fix):
    fixed = fix("def f(n, ValueError=None):\n    assert n, 'zero'\n", style="raise")
    assert fix.outcomes(fixed, ["f(0)"], 1) == [("ValueError", "zero")]


def test_a_later_star_import_cannot_replace_the_helper(fix, tmp_path, monkeypatch):
    (tmp_path / "star_source.py").write_text("def throw_unless(*anything):\n    pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    fix.same("from star_source import *\ndef f(n):\n    assert n, 'zero'\n", "f(0)")
    fix.same("def f(n):\n    assert n, 'zero'\nfrom star_source import *\n", "f(0)")


@pytest.mark.parametrize("condition", ["len(t) == 2", "1 < len(t)"])
@pytest.mark.parametrize(
    ("annotation", "narrows"),
    [
        ("tuple[int] | tuple[int, int]", True),
        ("Union[tuple[int], tuple[int, int]]", True),
        ("typing.Union[Tuple[int], 'Tuple[int, int]']", True),
        ("'Union[Tuple[int], Tuple[int, int]]'", True),
        ("'tuple[int]' | 'tuple[int, int]'", True),
        ("Optional[Tuple[int, int]]", True),
        ("Annotated[Union[tuple[int], tuple[int, int]], 'size']", True),
        ("tuple[int, int]", False),
    ],
)
def test_a_length_narrows_a_union_of_tuples(fix, condition, annotation, narrows):
    fixed = fix(f"def f(t: {annotation}) -> int:\n    assert {condition}\n    return t[1]\n")
    assert ("raise " in fixed, "throw_unless(" in fixed) == (narrows, not narrows)


def test_requirements_that_fail_for_different_reasons_are_split(fix):
    fixed = fix.same(
        "def f(n, m):\n    assert isinstance(n, int) and m > n\n", "f('', 1)", "f(1, 1)", "f(1, 2)", line_length=120
    )
    assert fixed.endswith(
        '    throw_unless(isinstance(n, int), "n must be an int", InvalidTypeError)\n'
        '    throw_unless(m > n, "m must be greater than n")\n'
    )


@pytest.mark.parametrize("check", ["n > 0 and n < 9", "n > 0 and m > 0, 'sizes'", "n > 0 and m(n, 1)"])
def test_other_conjunctions_stay_whole(fix, check):
    assert fix.body(f"def f(n, m):\n    assert {check}\n").count("throw_unless(") == 1
