"""A statement is replaced only where Python runs it, or a compiler that is known to take the new form."""

import pytest

AREA = "def area(side):\n    assert side > 0, 'side'\n    return side * side\n"
METHOD = "".join(f"    {line}\n" for line in AREA.replace("(side)", "(self, side)").splitlines())
NET = "import torch\nclass Net(torch.nn.Module):\n"
COMPAT = "try:\n    from numba import jit\nexcept ImportError:\n    def jit(**options):\n        return lambda f: f\n"
OWN_COMPILER = "import ast, inspect\ndef kernel(f):\n    return build(ast.parse(inspect.getsource(f)))\n"
WRAPPER = "def logged(f):\n    def call(*values):\n        return f(*values)\n    return call\n"


@pytest.fixture
def outcome(fix, project):
    """What becomes of the first assert of pkg/a.py: no fix, an unsafe one, or a safe `raise` or call."""

    def run(text, settings=None, **others):
        project({f"pkg/{name}.py": each for name, each in {"__init__": "", "a": text, **others}.items()})
        finding = fix.finding(text, "pkg/a.py", **(settings or {}))
        if not finding.is_fixable:
            assert finding.fix_note
            assert fix(text, path="pkg/a.py", **(settings or {})) == text
            return "unsafe" if finding.fix else "none"
        return "call" if "throw_unless(" in finding.fix.preview else "raise"

    return run


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("from .b import jit\n@jit(nopython=True)\n" + AREA, {"b": COMPAT}),
        ("import numba\nfast = numba.njit(fastmath=True)\n@fast\n" + AREA, {}),
        ("import numba\ndef fast(f):\n    return numba.njit(cache=True)(f)\n@fast\n" + AREA, {}),
        (AREA, {"b": "import numba as nb\nfrom . import a\nfast = nb.njit(nb.int64(nb.int64))(a.area)\n"}),
        ("from numba import jit_module\n" + AREA + "jit_module(nopython=True)\n", {}),
        ("from numba.experimental import jitclass\n@jitclass\nclass A:\n" + METHOD, {}),
        (AREA, {"b": "import torch\nfrom .a import area\n@torch.jit.script\ndef f(x):\n    return area(x)\n"}),
        (NET + METHOD + "    def forward(self, x):\n        return self.area(x.size(0))\n", {}),
        (AREA, {"b": "from .a import area\n" + NET + "    def forward(self, x):\n        return area(len(x))\n"}),
    ],
)
def test_a_compiler_that_takes_a_raise_gets_one_however_it_is_reached(outcome, text, others):
    assert outcome(text, **others) == "raise"


@pytest.mark.parametrize(
    "header",
    [
        "import taichi as ti\n@ti.kernel\n",
        "from taichi import func\n@func\n",
        "import warp as wp\n@wp.kernel(enable_backward=False)\n",
        "import triton\n@triton.autotune(configs=[])\n@triton.jit\n",
        "import tensorflow as tf\n@tf.function\n",
    ],
)
def test_a_compiler_with_its_own_assert_gets_no_fix(outcome, header):
    assert outcome(header + AREA) == "none"


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("import grid\n@grid.kernel\n" + AREA, {}),
        ("import grid\nfast = grid.jit(fast=True)\n@fast\n" + AREA, {}),
        ("import grid\ndef fast(f):\n    return grid.kernel(f)\n@fast\n" + AREA, {}),
        ("import grid\n@grid.structure\nclass A:\n" + METHOD, {}),
        ("import grid\n" + AREA + "fast = grid.kernel(area)\n", {}),
        (AREA, {"b": "import grid\nfrom .a import area\ndef make():\n    return grid.jit(fast=True)(area)\n"}),
        ("def make(backend):\n    @backend.kernel\n" + METHOD, {}),
        ("from .b import kernel\n@kernel\n" + AREA, {"b": OWN_COMPILER}),
    ],
)
def test_a_decorator_that_is_not_shown_to_be_plain_makes_the_fix_unsafe(outcome, text, others):
    assert outcome(text, **others) == "unsafe"


@pytest.mark.parametrize(
    "text",
    [
        WRAPPER + "@logged\n" + AREA,
        "import functools\n@functools.lru_cache(maxsize=None)\n" + AREA,
        "import flask\napp = flask.Flask('a')\n@app.route('/')\n" + AREA,
        "class A:\n    @property\n    def area(self): ...\n    @area.setter\n" + METHOD,
        NET + METHOD + "    def __init__(self):\n        self.area(2)\n",
    ],
)
def test_ordinary_code_keeps_its_call(outcome, text):
    assert outcome(text) == "call"


@pytest.mark.parametrize("pattern", ["timing.tools.*", "timed"])
def test_a_user_can_vouch_for_a_decorator(outcome, pattern):
    text = "from timing.tools import timed\n@timed\n" + AREA
    assert outcome(text, {"plain_decorators": ["other.*"]}) == "unsafe"
    assert outcome(text, {"plain_decorators": [pattern]}) == "call"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("assert x.min() >= 0", "unsafe"),
        ("assert torch.all(y > 0)", "unsafe"),
        ("assert x > 0", "unsafe"),
        ("low = y.amin(); assert low > 0", "unsafe"),
        ("assert x.shape[0] == y.size(0)", "raise"),
        ("n, m = x.shape; assert min(n, m) > 0", "raise"),
        ("assert x is not None", "raise"),
    ],
)
def test_a_forward_may_not_come_to_branch_on_a_tensors_values(outcome, code, expected):
    assert outcome(f"{NET}    def forward(self, x, y):\n        {code}\n") == expected


def test_nor_may_what_a_compiled_function_calls(outcome):
    check = "import torch\ndef check(x, **options):\n    assert x.sum() > 0\n"
    assert outcome(check) == "call"
    assert outcome(check + "@torch.compile\ndef f(x):\n    check(x)\n") == "unsafe"
