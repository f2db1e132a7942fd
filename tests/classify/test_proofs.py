"""Each kind of proof is found in its example, and not in a near twin that can fail."""

import textwrap

import pytest


def inside(body):
    return "def f(x, y):\n" + textwrap.indent(body, "    ") + "\n"


# name: (a function's body, what fills it in the example, what fills it in the twin). The last assert is to be proved.
PROVED = {
    "the same check": ("assert x > {}\nassert x > 0", "0", "-1"),
    "a guard": ("if x {} None: return\nassert x is not None", "is", "is not"),
    "a branch": ("if isinstance(x, {}):\n    assert isinstance(x, str)", "str", "int"),
    "a part of a check": ("assert x {} y\nassert y", "and", "or"),
    "a dispatch": ("assert x in ({})\nif x == 1: g()\nelif x == 2: g()\nelse: assert False", "1, 2", "1, 3"),
    "a dispatch that returns": (
        "if x not in {}: raise E\nif x == 'a': return\nif x == 'b': return\nassert False",
        "['a', 'b']",
        "['a', 'b', 'c']",
    ),
    "the last choice": ("assert x in ({})\nif x == 'a': g()\nelse: assert x == 'b'", "'a', 'b'", "'a', 'b', 'c'"),
    "a skipped turn": ("for z in x:\n    if z is None: {}\n    assert z is not None", "continue", "pass"),
}
NEARLY_PROVED = {
    "rebinding": ("assert x is None\n{} = g()\nassert x is None", "y", "x"),
    "a loop": ("assert x is None\nwhile y:\n    assert x is None\n    {} = g()", "y", "x"),
    "a dispatch after a call": ("assert x in ({})\ng(x)\nif x == 1: return\nassert x == 2", "1, 2", "1, 2, 3"),
    "a list of choices": ("assert x in {}\ng(x)\nassert x == 'ab'", "['ab']", "'ab'"),
    "NaN": ("if x <= {}: raise E\nassert x > 0", "0", "-1"),
    "an object that is handed on": ("assert x > 0\n{} = g(x)\nassert x > 0", "y", "x"),
    "a field": ("if x.size is None: return\n{} = g()\nassert x.size is not None", "z", "x.size"),
    "named constants": ("assert x in (Way.UP, {})\nif x == Way.UP: return\nassert x == DOWN", "DOWN", "OUT"),
    "a helper that fails": ("if not x: {}('x is empty')\nassert x", "y.error", "log.error"),
}


@pytest.mark.parametrize(("template", "example", "twin"), PROVED.values(), ids=PROVED)
def test_the_example_is_proved_and_its_twin_is_not(last, template, example, twin):
    assert last(inside(template.format(example))).basis == "proof"
    assert last(inside(template.format(twin))).basis == "inference"


@pytest.mark.parametrize(("template", "example", "twin"), NEARLY_PROVED.values(), ids=NEARLY_PROVED)
def test_the_example_is_only_nearly_proved_and_its_twin_is_not_even_that(last, evidence, template, example, twin):
    verdict = last(inside(template.format(example) + ", 'you must pass a value that is supported'"))
    assert (verdict.kind, verdict.basis, verdict.evidence[0].name) == ("invariant", "inference", "nearly-proved")
    assert evidence(inside(template.format(twin))).isdisjoint({"proved", "nearly-proved"})


@pytest.mark.parametrize(
    "check",
    [
        "assert len(x) == 2 and y > 0, describe(x)",
        "throw_unless(len(x) == 2 and y > 0, lambda: describe(x))",
        "if not (len(x) == 2 and y > 0):\n    raise ValueError(describe(x))",
        "if len(x) != 2 or not y > 0:\n    msg = 'wrong'\n    raise ValueError(msg)",
        "if len(x) != 2:\n    raise ValueError\nthrow_unless(y > 0, 'small')",
        "if y is None:\n    return\nelif len(x) != 2:\n    raise ValueError",
    ],
)
def test_a_check_counts_alike_in_every_form(last, check):
    assert last(inside(f"{check}\nassert len(x) == 2")).basis == "proof"
    assert last(inside(f"{check}\nassert len(x) == 3")).basis == "inference"


def test_annotations_prove_nothing(last):
    assert last("def _f(way: Literal['up', 'down']):\n    assert way in ('up', 'down')\n").basis == "inference"


def test_it_names_the_tests_that_the_proof_needs(last):
    verdict = last(inside("assert x != 3\nassert x in (1, 2)\nassert y\nif x == 1: return\nassert x == 2"))
    assert [piece.place.row for piece in verdict.evidence if piece.name == "proved"] == [6, 3, 5]


def test_long_chains_give_no_error(last):
    chain = "".join(f"elif x == {number}:\n    y = y + y\n" for number in range(300))
    assert last(inside(f"if x: pass\n{chain}else:\n    assert x > 0")).basis == "inference"
    assert last(inside("assert " + "not " * 400 + "x\nassert x")).basis == "proof"
