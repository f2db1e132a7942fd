"""Asserts that look safe, each with a call that makes it fail. None of them may be called proved."""

import textwrap

import pytest

TOOLS = """\
import collections, contextlib, enum, typing
from math import nan
class Box:
    "An array of one number."
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == getattr(other, "n", other)
    def __gt__(self, other): return self.n > other
    def __isub__(self, other): self.n -= other; return self
    def __lshift__(self, other): self.n = other
    def __bool__(self): return bool(self.n)
    def __len__(self): return 1
    def __iter__(self): return iter("ab")
    def __call__(self): self.n = 0
    def exit(self): pass
    @property
    def taken(self): n, self.n = self.n, 0; return n
class Quiet:
    def __enter__(self): pass
    def __exit__(self, *error): return True
@typing.runtime_checkable
class Named(typing.Protocol):
    name: str
LIMIT = 1
def lower():
    global LIMIT
    LIMIT = 0
def drive(generator, between):
    next(generator); between(); next(generator)
"""

# name: (the body of `f(x, y=None)`, a call that trips its last assert)
CASES = {
    "an alias": ("z = []\nw = z\nw.append(x)\nassert not z", "f(1)"),
    "one object for two parameters": ("assert x\ny.clear()\nassert x", "f(a := [1], a)"),
    "a bound method": ("z = []\nadd = z.append\nadd(x)\nassert not z", "f(1)"),
    "a method bound by the caller": ("assert x\ny()\nassert x", "f(a := [1], a.clear)"),
    "a list in a tuple": ("a = []\nb = []\nfor z in (a, b)[:x]: z.append(0)\nassert len(a) == len(b)", "f(1)"),
    "a list in a dict": ("z = []\nd = {'k': z}\nd['k'] += [x]\nassert len(z) == 0", "f(1)"),
    "tuples of lists": ("a = (x,)\nb = (y,)\nassert a == b\nx.pop()\nassert a == b", "f([1], [1])"),
    "setdefault": ("z = {}\nfor k in x: z.setdefault(k, []).append(k)\nassert len(z) <= 1", "f('ab')"),
    "a stored item": ("z = {}\nz[x] = 1\nassert not z", "f(1)"),
    "a deleted item": ("assert x\ndel x[0]\nassert x", "f([1])"),
    "a read of a defaultdict": ("assert not x\nz = x[0]\nassert not x", "f(collections.defaultdict(int))"),
    "a change in place": ("z = []\nw = z\nw += x\nassert not z", "f([1])"),
    "a change inside a test": ("if x and x.pop():\n    assert x", "f([1])"),
    "a change inside a value": ("assert x\nz = x.pop() if x else 0\nassert x", "f([1])"),
    "a change in a comprehension": ("assert x\nz = [x.pop() for _ in 'a']\nassert x", "f([1])"),
    "a change in a failed branch": ("assert x\nif x.pop() == 2: return\nassert x", "f([1])"),
    "a change in a default": ("assert x\ndef g(a=x.pop()): pass\nassert x", "f([1])"),
    "a change in a raise": ("assert x\ntry: raise KeyError(x.pop())\nexcept KeyError: pass\nassert x", "f([1])"),
    "a kept length": ("n = len(x)\ny(x)\nassert n == len(x)", "f([1], list.pop)"),
    "a change between turns": ("assert x\nfor _ in 'ab':\n    assert x\n    x.pop()", "f([1])"),
    "a change at a yield": ("assert x\nyield\nassert x\nyield", "drive(f(a := [1]), a.clear)"),
    "an iterator, twice": ("a = list(x)\nb = list(x)\nassert len(a) == len(b)", "f(iter([1]))"),
    "a search in an iterator": ("assert 1 in x\nassert 1 in x", "f(iter([1]))"),
    "unpacking": ("assert x\n[z] = y\nassert x", "f(a := [1], iter(lambda: a and a.pop(), []))"),
    "a star": ("assert x\nz = [*y]\nassert x", "f(a := [1], iter(lambda: a and a.pop(), []))"),
    "a table's length": ("z = [a for a in x]\nassert len(z) == len(x)", "f(Box(1))"),
    "nonlocal": ("z = 1\ndef g():\n    nonlocal z\n    z = x\ng()\nassert z is not None", "f(None)"),
    "nonlocal, defined first": ("def g():\n    nonlocal x\n    x = None\nx = 1\ng()\nassert x is not None", "f(1)"),
    "a closure's variable": ("def g():\n    if x is None: return\n    h()\n    assert x is not None\n"
                             "def h():\n    nonlocal x\n    x = None\ng()", "f(1)"),
    "a closure that fills": ("z = []\ng = lambda: z.append(x)\ng()\nassert not z", "f(1)"),
    "a walrus in a generator": ("g = (z := a for a in x)\nz = 1\nlist(g)\nassert z is not None", "f([None])"),
    "a walrus in a comprehension": ("z = 1\n[z := a for a in x]\nassert z is not None", "f([None])"),
    "a walrus on the right": ("z = 1\nif z != (z := x):\n    assert z is not None", "f(None)"),
    "a walrus in a guard": ("match x:\n    case 1 if (x := 2) < 0: pass\n    case 1: assert x == 1", "f(1)"),
    "a global": ("global LIMIT\nLIMIT = 1\nlower()\nassert LIMIT == 1", "f(1)"),
    "a constant": ("assert x == LIMIT\nlower()\nassert x == LIMIT", "f(1)"),
    "a property": ("assert x.taken\nassert x.taken", "f(Box(1))"),
    "a property that changes its object": ("assert x\nz = x.taken\nassert x", "f(Box(1))"),
    "a field": ("x.n = 1\ny.n = 0\nassert x.n", "f(a := Box(1), a)"),
    "an overloaded operator": ("assert x > 0\nx << 0\nassert x > 0", "f(Box(1))"),
    "an array, changed in place": ("z = x\nassert x == 1\nz -= 1\nassert x == 1", "f(Box(1))"),
    "an array that is called": ("assert x > 0\nx()\nassert x > 0", "f(Box(1))"),
    "an array with a length": ("assert len(x) > 0\nassert x", "f(Box(0))"),
    "NaN": ("if x <= 0: return\nassert x > 0", "f(nan)"),
    "NaN, as a float": ("x = float(x)\nif x < 0 or x > 1: return\nassert 0 <= x <= 1", "f('nan')"),
    "NaN and itself": ("z = x\nassert z == x", "f(nan)"),
    "NaN in a tuple": ("assert x in (y,)\nassert x == y", "f(nan, nan)"),
    "sets": ("if x < y: return\nassert x >= y", "f({1}, {2})"),
    "a fraction": ("assert x > 0\nassert x >= 1", "f(0.5)"),
    "equal, but of another class": ("assert x == 1\nassert isinstance(x, int)", "f(1.0)"),
    "equal, but not the same": ("assert x == True\nassert x is True", "f(1)"),
    "a bool is an int": ("assert isinstance(x, int)\nassert not isinstance(x, bool)", "f(True)"),
    "a protocol": ("assert not isinstance(x, Named)\nx.name = ''\nassert not isinstance(x, Named)", "f(Box(1))"),
    "a class that None has": ("assert isinstance(x, y)\nassert x is not None", "f(None, object)"),
    "a substring": ("assert x in 'ab'\nassert x == 'a' or x == 'b'", "f('')"),
    "a shadowed built-in": ("len = y\nassert len(x) >= 0", "f(-1, int)"),
    "a shadowed class": ("int = y\nz = int(x)\nassert z is not None", "f(1, lambda a: None)"),
    "an exit that returns": ("if x is None: y.exit()\nassert x is not None", "f(None, Box(1))"),
    "a loop that never runs": ("z = None\nfor a in x: z = 1\nassert z is not None", "f([])"),
    "a later turn": ("z = 1\nfor a in x:\n    assert z\n    z = a", "f([0, 0])"),
    "a break": ("while x is None:\n    if y: break\n    x = 1\nassert x is not None", "f(None, 1)"),
    "a loop's else": ("z = 1\nfor z in x: pass\nelse: assert z", "f([0])"),
    "a swallowed check": ("with y:\n    if not x: raise KeyError\nassert x", "f(0, Quiet())"),
    "a swallowed assignment": ("z = None\nwith y:\n    z = int(x)\nassert z is not None", "f('a', Quiet())"),
    "a caught check": ("try:\n    if not x: raise KeyError\nexcept KeyError: pass\nassert x", "f(0)"),
    "half of a try": ("z = 1\ntry:\n    z = None\n    z = int(x)\nexcept ValueError:\n    assert z", "f('a')"),
    "a finally after a return": ("try:\n    if x is None: return\nfinally:\n    assert x is not None", "f(None)"),
    "a finally that sets": ("try: z = 1\nfinally: z = x\nassert z", "f(0)"),
    "a caught error's name": ("z = None\ntry: int(x)\nexcept ValueError as z:\n    assert z is None", "f('a')"),
    "a capture": ("z = 1\nmatch x:\n    case [z]: pass\nassert z", "f([0])"),
    "a capture in a case that fails": ("z = 1\nmatch x:\n    case z if y: pass\n    case _: assert z", "f(0)"),
    "an import": ("z = None\nimport sys as z\nassert z is None", "f(1)"),
    "a swap": ("assert x\nx, y = y, x\nassert x", "f(1, 0)"),
    "two targets": ("z = 1\ny = z = x\nassert z", "f(0)"),
    "a class under two names": (
        "w = y\nassert not isinstance(x, w)\nx.name = ''\nz = y\nassert not isinstance(x, z)",
        "f(Box(1), Named)",
    ),
    "equal to None": ("if x != None: return\nassert x is None", "f(Box(None))"),
    "not None, but equal to it": ("if x is None: return\nassert x != None", "f(Box(None))"),
    "among None": ("assert x in (None,)\nassert x is None", "f(Box(None))"),
    "a helper of a like name": (
        "y.log_or_throw_unless(x)\nassert x",
        "b = Box(1); b.log_or_throw_unless = print; f(0, b)",
    ),
    "an alias through or": ("z = []\nw = y or z\nw.append(1)\nassert not z", "f(1)"),
    "a change on entering": (
        "assert x\nwith y:\n    assert x",
        "a=[1]\n@contextlib.contextmanager\ndef c(): a.clear(); yield\nf(a, c())",
    ),
    "a change by a loop's iterator": ("assert x\nfor _ in y:\n    assert x", "f(a := [1], iter(a.pop, 0))"),
    "a walrus in a while": ("z = 1\nwhile (z := x) is None:\n    assert z is not None", "f(None)"),
    "a finally that continues": (
        "z = 1\nfor a in x:\n    try:\n        assert z\n        return\n"
        "    finally:\n        z = 0\n        if a: continue",
        "f([1, 0])",
    ),
    "a finally that breaks": (
        "while True:\n    try:\n        if not x: raise KeyError\n    finally: break\nassert x",
        "f(0)",
    ),
    "a caught exit": ("import sys\ntry:\n    if not x: sys.exit()\nexcept SystemExit: pass\nassert x", "f(0)"),
    "a caught comparison": ("try: z = x > 0\nexcept TypeError: assert x is not None", "f(None)"),
    "nonlocal in a class": ("z = 1\nclass C:\n    nonlocal z\n    z = x\nassert z is not None", "f(None)"),
    "nonlocal in a generator": (
        "def g():\n    nonlocal x\n    x = None\n    yield\n"
        "h = g()\nif x is None: return\nfor _ in h: assert x is not None",
        "f(1)",
    ),
    "a sent value": ("z = 1\nz = yield\nassert z is not None\nyield", "drive(f(1), int)"),
    "a lazy generator": ("g = (x.pop() for _ in 'a')\nassert x\nz = 1 in g\nassert x", "f([1])"),
    "a change in a guard": ("assert x\nmatch y:\n    case None if not x.pop(): pass\n    case _: assert x", "f([1])"),
    "the rest of a mapping": ("z = None\nmatch x:\n    case {**z}: assert z is None", "f({})"),
    "a skipped walrus": ("z = None\nif x or (z := 1): assert z is not None", "f(1)"),
    "NaN among numbers": ("assert isinstance(x, (int, float))\nif x < 0: return\nassert x >= 0", "f(nan)"),
    "infinity": ("assert x > 0\nassert x < 1e300", "f(1e400)"),
    "a helper that returns": ("if x is None: y('x is missing')\nassert x is not None", "f(None, print)"),
    "an elif after such a helper": (
        "if y: y('it is given')\nelif x is None: raise KeyError\nassert x is not None",
        "f(None, print)",
    ),
    "a change in an else": ("assert x\nif y: return\nelse: x.pop()\nassert x", "f([1])"),
    "a change in the branch that goes on": ("if x: x.pop()\nelse: raise KeyError\nassert x", "f([1])"),
    "bytes that change": ("assert x == b'a'\nx.clear()\nassert x == b'a'", "f(bytearray(b'a'))"),
    "a truncated fraction": ("assert x > 0\nx = int(x)\nassert x > 0", "f(0.5)"),
}  # fmt: skip


@pytest.mark.parametrize(("body", "call"), CASES.values(), ids=CASES)
def test_an_assert_that_can_fail_is_not_proved(verdicts, body, call):
    text = f"{TOOLS}def f(x, y=None):\n{textwrap.indent(body, '    ')}\n"
    row, verdict = [*verdicts(text).items()][-1]
    with pytest.raises(AssertionError) as caught:
        exec(compile(text + call, "example", "exec", optimize=0), {})
    assert caught.traceback[-1].lineno + 1 == row
    assert verdict.basis != "proof"


@pytest.mark.parametrize(
    "text",
    [
        "SIZE = 4\ndef f():\n    assert SIZE > 0\n",
        "SIZE = 4\nassert SIZE > 0\n",
        "def f():\n    _g(1)\ndef _g(n):\n    assert n > 0\n",
        "def _one():\n    return 1\ndef f():\n    n = _one()\n    assert n > 0\n",
        "class _C:\n    def __init__(self):\n        self.n = 3\n    def f(self):\n        assert self.n > 0\n",
    ],
)
def test_constants_callers_results_and_fields_prove_nothing(last, text):
    assert last(text).basis != "proof"
