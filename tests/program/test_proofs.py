"""Each kind of proof is found in its example, and not in a near twin that can fail."""

import textwrap

import pytest

from assertlint.classify.case import Case
from assertlint.classify.evidence.earlier import cues
from assertlint.program.model.site import asserts
from assertlint.program.origins.route import Boundary


def inside(body):
    return "import sys\ndef f(x, y):\n" + textwrap.indent(body, "    ") + "\n"


# name: (a function's body, what fills it in the example, what fills it in the twin). The last assert is to be proved.
PROVED = {
    "an assignment": ("z = {}\nassert z is not None", "[x]", "x"),
    "another variable": ("assert x\nz = {}\nassert z", "x", "y"),
    "both branches": ("if x is None:\n    x = {}\nassert x is not None", "{}", "y"),
    "a conditional": ("z = x if x is not None else {}\nassert z is not None", "0", "y"),
    "an or": ("z = x or {}\nassert z", "'a'", "''"),
    "one of two": ("if x is None and {}: raise E\nif x is None:\n    assert y is not None", "y is None", "y"),
    "one or the other": ("if (x is None) {} (y is None): raise E\nif x is None: assert y is not None", "==", "!="),
    "a flag": ("z = None\nif x:\n    z = 1\nif {}:\n    assert z is not None", "x", "y"),
    "a class": ("if not isinstance(x, {}): raise E\ng(x)\nassert isinstance(x, (int, str))", "bool", "float"),
    "a class that is not None": ("if isinstance(x, {}):\n    assert x is not None", "str", "object"),
    "a range": ("assert x > {}\nassert x >= 1", "2", "0"),
    "a chain": ("assert {} < x < 9\nassert x != 0", "0", "-1"),
    "NaN": ("x = {}(x)\nif x <= 0: raise E\nassert x > 0", "int", "float"),
    "whole numbers": ("assert isinstance(x, {}) and x > 0\ng(x)\nassert x >= 1", "int", "float"),
    "two lengths": ("if len(x) {} len(y): raise E\nassert len(x) <= len(y)", ">", "<"),
    "a length": ("if len(x) {} 0: return\nassert len(x) >= 1", "==", "<"),
    "a display": ("z = [{}]\nassert len(z) == 2", "x, y", "x, *y"),
    "a dispatch": ("assert x in ({})\nif x == 1: g()\nelif x == 2: g()\nelse: assert False", "1, 2", "1, 3"),
    "a dispatch that returns": (
        "if x not in {}: raise E\ng(x)\nif x == 'a': return\nif x == 'b': return\nassert False",
        "['a', 'b']",
        "['a', 'b', 'c']",
    ),
    "an else that raises": ("if x == 'a': y = 1\nelse: {}\nassert x == 'a'", "raise E", "y = 2"),
    "a match": ("assert x in ({})\nmatch x:\n    case 1 | 2: pass\n    case _: assert False", "1, 2", "2, 3"),
    "after a match": ("match x:\n    case 'a': z = 1\n    case {}: raise E\nassert x == 'a'", "_", "_ if y"),
    "a walrus": ("if (z := x.get()) {} None: return\nassert z is not None", "is", "is not"),
    "an exit": ("if x is None: {}.exit(1)\nassert x is not None", "sys", "y"),
    "rebinding": ("assert x is None\n{} = g()\nassert x is None", "y", "x"),
    "a loop": ("assert x is None\nwhile y:\n    assert x is None\n    {} = g()", "y", "x"),
    "a loop's test": ("while x {} None:\n    assert x is not None\n    x = x.next", "is not", "is"),
    "a skipped turn": ("for z in x:\n    if z is None: {}\n    assert z is not None", "continue", "pass"),
    "a handler": ("try:\n    z = int(x)\nexcept E:\n    z = {}\nassert z is not None", "0", "y"),
    "the else of a try": (
        "try:\n    z = int(x)\nexcept E:\n    pass\n{}:\n    assert z is not None",
        "else",
        "finally",
    ),
    "inside a with": ("z = 1\nwith y as {}:\n    assert z", "x", "z"),
}
LIKELY = {
    "NaN": ("if x <= {}: raise E\nassert x > 0", "0", "-1"),
    "a number that is handed on": ("assert x > 0\n{} = g(x)\nassert x > 0", "y", "x"),
    "a field": ("if x.size is None: return\n{}\nassert x.size is not None", "z = y + 1", "y.reset()"),
    "a stored field": ("x.size = 1\n{}\nassert x.size", "pass", "x = y"),
    "a copy of a field": ("z = len(x.items)\n{}\nassert z == len(x.items)", "pass", "x.grow()"),
    "exactly one": ("assert (x is None) + (y is None) {} 1\nif x is None: assert y is not None", "==", ">="),
    "an item": ("assert x.shape[0] == 3\nassert x.shape[{}] > 1", "0", "1"),
    "named constants": ("assert x in (Way.UP, {})\ng()\nif x is Way.UP: return\nassert x is DOWN", "DOWN", "OUT"),
    "a comprehension": ("z = [g(a) for a in x {}]\nassert len(z) == len(x)", "", "if a"),
    "an empty container": ("if not x: return\nassert len(x) > {}", "0", "1"),
    "two numbers": ("if x > y: raise E\nassert x {} y", "<=", "<"),
    "an instance": ("if isinstance({}, C):\n    g()\n    assert x is not None", "x", "y"),
}


@pytest.fixture
def found(module):
    """The cues of the last assert, by name."""
    return lambda text: {cue.name: cue for cue in cues(Case(asserts(module(text))[-1], Boundary()))}


@pytest.mark.parametrize(("template", "example", "twin"), PROVED.values(), ids=PROVED)
def test_the_example_is_proved_and_its_twin_is_not(found, template, example, twin):
    assert list(found(inside(template.format(example)))) == ["proved"]
    assert "proved" not in found(inside(template.format(twin)))


@pytest.mark.parametrize(("template", "example", "twin"), LIKELY.values(), ids=LIKELY)
def test_the_example_is_only_likely_and_its_twin_is_not_even_that(found, template, example, twin):
    assert list(found(inside(template.format(example)))) == ["nearly-proved"]
    assert found(inside(template.format(twin))).keys().isdisjoint({"proved", "nearly-proved"})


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
    assert list(found(inside(f"{check}\nassert len(x) > 0 and y >= 0"))) == ["proved"]
    assert list(found(inside(f"{check}\nassert y > 5"))) == []


def test_annotations_prove_nothing(found):
    template = "from typing import Literal\ndef {}(way: Literal['up', 'down']):\n    assert way in ('up', 'down')\n"
    assert list(found(template.format("_f"))) == []
    assert list(found(template.format("f"))) == []


@pytest.mark.parametrize(("choices", "names"), [("'mean', 'max'", ["checked-already"]), ("'mean', 'max', 'sum'", [])])
@pytest.mark.parametrize("end", ["assert self.mode == 'max'", "if self.mode == 'max': return 2\n        assert False"])
def test_a_constructors_check_is_only_evidence(found, choices, names, end):
    text = f"""\
class Pool:
    def __init__(self, mode):
        if mode not in ({choices}): raise ValueError(mode)
        self.mode = mode
    def apply(self):
        if self.mode == "mean": return 1
        {end}
"""
    assert list(found(text)) == names


def test_the_steps_are_those_that_the_proof_needs(found):
    text = inside("assert y\nassert x > 1\nassert x < 9\nz = x\nassert z > 0")
    assert [(sentence, place.row) for sentence, place in found(text)["proved"].support] == [
        ("`x > 1` is checked here.", 4),
        ("`z` is set here.", 6),
    ]


def test_long_chains_are_given_up_without_an_error(found):
    chain = "".join(f"elif x == {number}:\n    z = z + z\n" for number in range(200))
    assert found(inside("z = y\n" + "z = z + z\n" * 300 + f"if x: pass\n{chain}assert z > 0")) == {}
    assert "proved" not in found(inside("".join(f"if x == {n} or y == {n}: return\n" for n in range(300)) + "assert x"))


@pytest.mark.parametrize(("between", "is_proved"), [(5, True), (20, False)])
def test_only_so_many_bounds_are_weighed_against_each_other(found, between, is_proved):
    others = "".join(f"assert x < {100 + number}\n" for number in range(between))
    assert ("proved" in found(inside(f"assert x > 1\n{others}assert x > 0"))) is is_proved
