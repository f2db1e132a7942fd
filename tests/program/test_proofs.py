"""Each kind of proof is found in its example, and not in a near twin that can fail."""

import textwrap

import pytest

from assertlint.classify.case import Case
from assertlint.classify.evidence.earlier import cues
from assertlint.program.model.site import asserts
from assertlint.program.origins.route import Tracing


def inside(body):
    return "def f(x, y):\n" + textwrap.indent(body, "    ") + "\n"


HELPER = "def _g(n):\n    assert n > 0\n"
POOL = """\
class Pool:
    def __init__(self, mode):
        self.mode = mode
        {}
        if mode not in ("mean", "max"):
            raise ValueError(mode)
    def apply(self):
        if self.mode == "mean":
            return 1
        assert self.mode == "max"
"""
CHECKED_POOL = POOL.format("pass") + "{}\n"
ENUM = "import enum\nclass Way(enum.Enum):\n    UP = 1\n    DOWN = 2\n    {}\n"
WRAPPED = "def guarded(run):\n    def wrapper(n):\n        if not n > 0: raise ValueError\n        return run({})\n"
FILL = "out = []\nfor side in x:\n    {}\nassert len(out) == len(x)"

# name: (template, what fills it in the example, what fills it in the twin). The last assert is the one to prove.
KINDS = {
    "an assignment": (inside("z = {}\nassert z is not None"), "[x]", "x"),
    "both branches": (inside("if x is None:\n    x = {}\nassert x is not None"), "{}", "y"),
    "a conditional": (inside("z = x if x is not None else {}\nassert z is not None"), "0", "y"),
    "an or": (inside("z = x or {}\nassert z"), "'a'", "''"),
    "one of two": (inside("if x is None and {}: raise E\nif x is None:\n    assert y is not None"), "y is None", "y"),
    "exactly one": (inside("assert (x is None) + (y is None) {} 1\nif x is None: assert y is not None"), "==", ">="),
    "one or the other": (inside("assert (x is None) {} (y is None)\nif x is None: assert y is not None"), "^", "=="),
    "a slice": (inside("assert x[:3] in ('a', 'b')\nz = x[:{}]\nif z != 'a': assert z == 'b'"), "3", "2"),
    "a flag": (inside("z = None\nif x:\n    z = 1\nif {}:\n    assert z is not None"), "x", "y"),
    "a class": (inside("if not isinstance(x, {}): raise E\nassert isinstance(x, (int, str))"), "bool", "float"),
    "a subclass": ("class A: ...\nclass B({}): ...\n" + inside("z = B()\nassert isinstance(z, A)"), "A", "object"),
    "a range": (inside("assert x > {}\nassert x >= 1"), "2", "0"),
    "a chain of bounds": (inside("assert 0 < x\nassert {}\nassert y > 0"), "x <= y", "y <= x"),
    "NaN": (inside("x = {}(x)\nif x <= 0: raise E\nassert x > 0"), "int", "float"),
    "rounding": (inside("x = {}(x)\nassert x + 1 > x"), "int", "float"),
    "a remainder": (inside("z = len(x) % {}\nassert z in (0, 1, 2)"), "3", "4"),
    "a maximum": (inside("z = max(1, {})\nassert z > 1"), "len(x) + 2", "len(x)"),
    "a loop's variable": (inside("for i in range({}):\n    assert 0 <= i < len(x)"), "len(x)", "-1, len(x)"),
    "a counter": (inside("n = 0\nfor each in x:\n    n {} 1\nassert n >= 0"), "+=", "-="),
    "a count that may not start": (inside("x = {}\nfor each in y:\n    x += 1\nassert x is not None"), "0", "x"),
    "a dead end in one branch": (
        inside("z = {}\nif x:\n    if y: z = 2; assert z < 0\n    else: z = 3; assert z < 0\nassert z"),
        "1",
        "0",
    ),
    "a filled list": (inside(FILL), "out.append(side)", "if side: out.append(side)"),
    "a skipped turn": (inside(FILL.format("{}\n    out.append(side)")), "if side: pass", "if side: continue"),
    "a comprehension": (inside("z = [a for a in x {}]\nassert len(z) == len(x)"), "", "if a"),
    "a dispatch": (inside("assert x in ({})\nif x == 1: pass\nelif x == 2: pass\nelse: assert False"), "1, 2", "1, 3"),
    "an else that raises": (inside("if x == 'a': y = 1\nelse: {}\nassert x == 'a'"), "raise E", "y = 2"),
    "a match": (inside("assert x in ({})\nmatch x:\n    case 1 | 2: pass\n    case _: assert False"), "1, 2", "2, 3"),
    "an enum": (
        ENUM + inside("assert isinstance(x, Way)\nif x is Way.UP: return\nassert x is Way.DOWN"),
        "",
        "OUT = 3",
    ),
    "a walrus": (inside("if (z := x.get()) {} None: return\nassert z is not None"), "is", "is not"),
    "rebinding": (inside("assert x > 0\n{} = g()\nassert x > 0"), "y", "x"),
    "rebinding in a loop": (inside("assert x > 0\nwhile y:\n    z = 1\n    assert x > 0\n    {} = g()"), "y", "x"),
    "a closure": (inside("z = 1\ndef g():\n    {}\n    z = None\ng()\nassert z is not None"), "pass", "nonlocal z"),
    "mutation": (inside("assert len(x) == 2\n{}\nassert len(x) == 2"), "y.pop()", "x.pop()"),
    "mutation by a call": (inside("z = []\n{}\nassert not z"), "print(z)", "fill(z)"),
    "mutation by an alias": (inside("z = {}\nassert x\nz.clear()\nassert x"), "list(x)", "x"),
    "a store on another object": (inside("assert x.size\ny.{} = 0\nassert x.size"), "rank", "size"),
    "a handler": (inside("z = None\ntry:\n    z = int(x)\nexcept E:\n    {}\nassert z is not None"), "z = 0", "pass"),
    "a swallowed check": (inside("with {}(E):\n    assert x\nassert x"), "open", "suppress"),
    "a called check": ("def _check(n):\n    if {}: raise E\n" + inside("_check(x)\nassert x > 0"), "not n > 0", "n"),
    "a decorator": (WRAPPED + "    return wrapper\n@guarded\ndef f(n):\n    assert n > 0\n", "n", "n - 1"),
    "every caller": (inside("if not x > 0: raise E\n_g(x)\n_g({})") + HELPER, "3", "y"),
    "a public function": ("def h():\n    {0}(1)\ndef {0}(n):\n    assert n > 0\n", "_g", "g"),
    "a function that is handed on": (inside("_g(1)\n{}") + HELPER, "pass", "x.run(_g)"),
    "recursion": (inside("_g(9)") + "def _g(n):\n    if n > 1: _g({})\n    assert n > 0\n", "n", "-n"),
    "a result": ("def _pair(v):\n    return v, 7\n" + inside("a, b = _pair(x)\nassert {} > 0"), "b", "a"),
    "a result that may be None": (
        "def _find(v):\n    if v: return 1\n    {}\n" + inside("z = _find(x)\nassert z is not None"),
        "raise E",
        "pass",
    ),
    "a field": (POOL, "pass", "self.apply()"),
    "a setter": (CHECKED_POOL, "    def use(self): self.mode = 'max'", "    def use(self, m): self.mode = m"),
    "a subclass's store": (CHECKED_POOL.format("class Sub(Pool):\n    def use(self): self.mode = {}"), "'max'", "'a'"),
    "an outside store": (CHECKED_POOL.format("def use(pool): pool.{} = 'sum'"), "name", "mode"),
    "a method that stores": (
        "class C:\n    def __init__(self, a): self.a = a\n    def _reset(self): self.{} = None\n"
        "    def f(self):\n        assert self.a\n        self._reset()\n        assert self.a is not None\n",
        "b",
        "a",
    ),
    "constants": (
        "NAMES = ('a', 'b')\nHELP = {{'a': 1, '{}': 2}}\n" + inside("assert set(NAMES) == set(HELP)"),
        "b",
        "c",
    ),
    "a table that is changed": (
        "MODES = ['a']\ndef g(): MODES.{}('a')\n" + inside("assert 'a' in MODES"),
        "index",
        "remove",
    ),
    "a constant that is set": (
        "SIZE = 4\ndef g(n):\n    {}\n    SIZE = n\n" + inside("assert SIZE > 0"),
        "pass",
        "global SIZE",
    ),
}


@pytest.fixture
def found(module):
    """The cues of the last assert, by name."""
    return lambda text: {cue.name: cue for cue in cues(Case(asserts(module(text))[-1], Tracing()))}


@pytest.mark.parametrize(("template", "example", "twin"), KINDS.values(), ids=KINDS)
def test_the_example_is_proved_and_its_twin_is_not(found, template, example, twin):
    assert list(found(template.format(example))) == ["proved"]
    assert "proved" not in found(template.format(twin))


@pytest.mark.parametrize(
    "check",
    [
        "assert len(x) == 2 and y > 0, describe(x)",
        "throw_unless(len(x) == 2 and y > 0, lambda: describe(x))",
        "if not (len(x) == 2 and y > 0):\n    raise ValueError(describe(x))",
        "if len(x) != 2 or not y > 0:\n    raise ValueError",
        "if len(x) != 2:\n    raise ValueError\nthrow_unless(y > 0, 'small')",
    ],
)
def test_a_check_counts_alike_in_every_form(found, check):
    assert list(found(inside(f"{check}\nassert x and y >= 0"))) == ["proved"]
    assert list(found(inside(f"{check}\nassert y > 5"))) == ["checked-on-the-way"]


def test_annotations_prove_nothing(found):
    template = "from typing import Literal\ndef {}(way: Literal['up', 'down']):\n    assert way in ('up', 'down')\n"
    assert list(found(template.format("_f"))) == []
    assert list(found(template.format("f"))) == []


def test_the_steps_are_those_that_the_proof_needs(found):
    text = inside("assert y\nassert x > 1\nassert x < 9\n_g(x)") + HELPER
    assert [(sentence, place.row) for sentence, place in found(text)["proved"].support] == [
        ("`x > 1` is checked here.", 3),
        ("This call gives `x`.", 5),
        ("Every call of `_g` is in the project.", 6),
    ]


def test_long_chains_are_given_up_without_an_error(found):
    chain = "".join(f"elif x == {number}:\n    z = z + z\n" for number in range(200))
    assert found(inside("z = y\n" + "z = z + z\n" * 300 + f"if x: pass\n{chain}assert z > 0")) == {}
