"""Generated functions behave after the fix, with and without -O, as they did before it without -O."""

import ast
import itertools
import random

import pytest

VALUES = [0, 1, -1, float("nan"), None, "", [2]]
PRELUDE = """\
import contextlib
seen = []
def log(value):
    seen.append(value)
    return value
"""
ATOMS = ["a", "b", "log(a)", "log(b)", "(c := b)", "0", "1", "[a]", "seen"]
SHAPES = [
    "not {}",
    "{} and {}",
    "{} or {}",
    "({} and {})",
    "(\n{}  # why\n)",
    "({} if {} else {})",
    "({}) > 0",
    "({}) == ({})",
    "0 <= ({}) < 2",
    "({}) is None",
    "(({}) is not None and ({}) not in (0, 1))",
    "({}) not in (0, 1)",
    "isinstance({}, int)",
    "len([{},]) == 1",
    "len(str({})) < 2",
    "all(x for x in [a, b])",
]
MESSAGES = [
    "",
    "",
    ", 'no'",
    ", f'{a} é {b}'",
    ", log(b)",
    ", b[0]",
    ", (c := 'set')",
    ", sorted(locals())",
    ", '''x\n y'''",
]
CAUGHT = ["ValueError", "TypeError", "AssertionError", "Exception", "(KeyError, ValueError)"]


def condition(rng, depth):
    shape = rng.choice(SHAPES) if depth and rng.random() < 0.8 else rng.choice(ATOMS)
    return shape.format(*(condition(rng, depth - 1) for _ in range(shape.count("{}"))))


def block(rng, indent, depth, helper):
    def check():
        test = condition(rng, rng.randrange(3))
        return f"assert {'a' if test in ('1', '[a]') else test}{rng.choice(MESSAGES)}"

    def inner():
        return block(rng, indent + "    ", depth - 1, helper)

    simple = [
        check,
        check,
        lambda: f"{check()}  # note",
        lambda: f"log(1); {check()}; log(2)",
        lambda: f"if b: {check()}",
        lambda: "log(c)",
        lambda: f"{helper}(b, a)" if helper else "pass",
    ]
    compound = [
        lambda: f"if a:\n{inner()}{indent}else:\n{inner()}",
        lambda: f"for b in (b, 1):\n{inner()}",
        lambda: f"try:\n{inner()}{indent}except {rng.choice(CAUGHT)}:\n{indent}    log('caught')",
        lambda: f"with contextlib.suppress({rng.choice(CAUGHT)}):\n{inner()}",
    ]
    choices = simple + compound * bool(depth)
    return "".join(f"{indent}{rng.choice(choices)()}\n" for _ in range(rng.randint(1, 2)))


def program(seed):
    rng = random.Random(seed)
    types = rng.choice(["a, b", "a: int | None, b: object"])
    helper = f"def _g(a, b):\n    c = 0\n{block(rng, '    ', 0, None)}"
    return f"{PRELUDE}{helper}def f({types}):\n    c = 0\n{block(rng, '    ', 2, '_g')}    return c\n"


def behaviour(text, optimize):
    """For each pair of arguments: the effects, and the result or the error."""
    names = {}
    exec(compile(text, "generated", "exec", optimize=optimize), names)
    for a, b in itertools.product(VALUES, repeat=2):
        names["seen"].clear()
        try:
            result = repr(names["f"](a, b)), None
        except Exception as error:
            result = None, error
        yield repr(names["seen"]), *result


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    "settings",
    [
        {"style": "throw-unless"},
        {"style": "raise"},
        {"style": "throw-unless", "exceptions": "builtin", "line_length": 40},
    ],
    ids=["throw-unless", "raise", "builtin"],
)
def test_behaviour_is_kept(fix, settings):
    compared = 0
    for seed in range(120):
        before = program(seed)
        after = fix.exactly(before, **settings)
        assert after.count("#") == before.count("#"), after
        left = [node for node in ast.walk(ast.parse(after)) if isinstance(node, ast.Assert)]
        # Those that cannot fail stay, and then -O still removes their side effects.
        compared += not left
        for optimize in (0,) if left else (0, 1):
            for (*old, old_error), (*new, new_error) in zip(
                behaviour(before, 0), behaviour(after, optimize), strict=True
            ):
                assert old == new, f"seed {seed}\n{after}"
                if isinstance(old_error, AssertionError):
                    assert isinstance(new_error, AssertionError | ValueError | TypeError)
                    # A message that is only a value gets a sentence in front.
                    shown = [str(argument) for argument in old_error.args] + list(map(repr, old_error.args))
                    assert not shown or str(new_error).endswith(tuple(shown)), f"seed {seed}\n{after}"
                else:
                    assert repr(old_error) == repr(new_error), f"seed {seed}\n{after}"
    assert compared > 100
