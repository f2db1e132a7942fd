"""Generated functions are run, and no assert that was proved fails."""

import ast
import contextlib
import itertools
import math
import random

import pytest

NUMBERS = (-1, 0, 1, 2, 0.5, math.nan, None)
LISTS = ((), (0,), (1, 2))
VALUES = [
    "a",
    "b",
    "0",
    "1",
    "2",
    "None",
    "len(p)",
    "len(q)",
    "a + 1",
    "b - 1",
    "int(a)",
    "a or 1",
    "a if b else 2",
    "max(0, b)",
    "len(p) % 2",
    "half(b)",
]
TESTS = [
    "(a is None) != (b is None)",
    "(a is None) + (b is None) == 1",
    "{s}[:1] == [0]",
    "{n} > 0",
    "{n} >= 0",
    "{n} <= 0",
    "{n} < 2",
    "{n} == 1",
    "{n} != 0",
    "{n} is None",
    "{n} is not None",
    "{n} in (0, 1)",
    "{n}",
    "a < b",
    "a >= b",
    "a == b",
    "isinstance({n}, int)",
    "{s}",
    "len({s}) > 0",
    "len({s}) == 1",
    "len(p) == len(q)",
    "{n} < len({s})",
    "({n} := {v})",
    "{s}.pop()",
]
CHANGES = [
    "{n} = {v}",
    "{n} = {v}",
    "{n} = {v}",
    "{n} += 1",
    "a, b = b, a",
    "{s} = []",
    "{s} = [a]",
    "{s} = list(p)",
    "q = p",
    "{s} += [1]",
    "{s}.append(1)",
    "{s}.append(1)",
    "{s}.clear()",
    "grow({s})",
    "{s}[:] = []",
    "check({n})",
    "del {s}[0]",
]
HELPERS = """\
def half(n):
    if n is None:
        return 0
    return n // 2
def grow(items):
    items.append(0)
def check(n):
    if not n > 0:
        raise ValueError
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tests = []

    def filled(self, templates):
        pick = self.random.choice
        return pick(templates).format(n=pick("ab"), s=pick("pq"), v=pick(VALUES))

    def test(self):
        # A test that comes again is likelier to be proved, rightly or not.
        if not self.tests or self.random.random() < 0.5:
            self.tests.append(self.filled(TESTS))
        one, other = self.random.choices(self.tests, k=2)
        return self.random.choice([one, one, one, f"not {one}", f"{one} and {other}", f"{one} or {other}"])

    def block(self, depth, in_loop=False):
        lines = [line for _ in range(self.random.randint(1, 7 - 2 * depth)) for line in self.statement(depth, in_loop)]
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        kind = self.random.randrange(14 if depth < 2 else 8)
        if kind < 3:
            return [self.filled(CHANGES)]
        if kind < 7:
            return [f"assert {self.test()}"]
        if kind == 7:
            ways = ["return", "raise ValueError", *["break", "continue"] * in_loop]
            return [f"if {self.test()}:", f"    {self.random.choice(ways)}"]
        heads = [
            [f"if {self.test()}:"],
            [f"if {self.test()}:", "else:"],
            [self.filled(["for {n} in range(len({s})):", "for _ in tuple({s}):", "for {n} in (0, 1):"]), "else:"],
            [f"while next(fuel) and ({self.test()}):"],
            self.random.choice([["try:", "except Exception:", "else:"], ["try:", "except Exception:", "finally:"]]),
            ["with suppress(Exception):"],
        ][kind - 8]
        heads = heads[: self.random.randint(1 + (kind == 12), len(heads))]
        blocks = [self.block(depth + 1, in_loop or head.startswith(("for", "while"))) for head in heads]
        return [line for head, block in zip(heads, blocks, strict=True) for line in (head, *block)]


def failing_rows(text):
    """Those of the asserts whose condition was false in some run, even if a handler then took the error."""
    tree, failed = ast.parse(text), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert):
            node.msg = ast.parse(f"failed.add({node.lineno})", mode="eval").body
    names = {"failed": failed, "suppress": contextlib.suppress}
    exec(compile(tree, "generated", "exec", optimize=0), names)
    functions = [value for name, value in names.items() if name.startswith("run")]
    for function, a, b, p, q in itertools.product(functions, NUMBERS, NUMBERS, LISTS, LISTS):
        names["fuel"] = itertools.chain([1, 1, 1], itertools.repeat(0))
        with contextlib.suppress(Exception):
            function(a, b, list(p), list(q))
    return failed


def proved_and_failing(seeds, verdicts):
    text = HELPERS + "".join(
        f"def run{seed}(a, b, p, q):\n" + "\n".join(Writer(seed).block(0)) + "\n" for seed in seeds
    )
    proved = {row for row, verdict in verdicts(text).items() if verdict.basis == "proof"}
    return proved, failing_rows(text), text


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_no_proved_assert_fails(verdicts):
    proved, failing, text = proved_and_failing(range(250), verdicts)
    assert len(proved) > 50 and len(failing) > 50
    assert not proved & failing, text
