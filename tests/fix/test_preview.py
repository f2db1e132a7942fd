"""The preview in a finding is the statement that the fix writes, but for its layout."""

import ast
import random
import textwrap

import pytest

ATOMS = ["a", "b.é", "len(a)", "3", "'x  # y'", "'''s\n t'''", "f'{a}, '", "(c := b)", "(yield)", "(\na,\n)", "b[a,\n]"]
SHAPES = [
    "not {}",
    "{} and {}",
    "{} or {}",
    "({})",
    "(  # one\n{}  # two\n)",
    "(({}) \\\n  is not None)",
    "(({})  # three\n  not in  # four\n ({}))",
    "(({}) is  # five\n not b and a in b)",
    "(not  # six\n({}))",
    "len([{}]) == 3",
    "len(a) < 2 or (a is b)",
    "({}) >= ({})",
    "({} if a else {})",
    "(lambda: {})",
    "g(\n({}),\n({}),\n)",
]
MESSAGES = ["", "", ", 'no'", ", ('a'  # seven\n f'{b}')", ", (c := 1)", ", (a,\n b)", ", ValueError(\n a\n)"]


def condition(rng, depth):
    shape = rng.choice(SHAPES) if depth else None
    return shape.format(*(condition(rng, depth - 1) for _ in range(shape.count("{}")))) if shape else rng.choice(ATOMS)


def statements(code):
    return [ast.dump(each) for each in ast.parse(code).body]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    "options",
    [{}, {"style": "raise", "line_length": 40}, {"exceptions": "builtin"}, {"rule": {"fix": "return-failure"}}],
    ids=["call", "raise", "builtin", "return"],
)
def test_the_preview_is_the_fix(fix, options):
    compared = 0
    for seed in range(200):
        rng = random.Random(seed)
        text = f"def f(a, b):\n    assert {condition(rng, rng.randrange(3))}{rng.choice(MESSAGES)}\n"
        if found := fix.finding(text, **options).fix:
            written = ast.parse(fix(text, unsafe=True, **options)).body[-1].body
            assert statements(found.preview) == list(map(ast.dump, written)), text
            compared += 1
    assert compared > 100


def test_a_string_that_looks_like_a_comment_is_shown_whole(fix):
    text = 'def f(a):\n    assert a in (\n        "a  # b",  # first\n        "c",\n    ), "no"\n'
    assert fix.finding(text).fix.preview == 'throw_unless(a in ("a  # b", "c"), "no")'


def test_a_late_import_is_shown(fix, project):
    project({"pkg/__init__.py": "", "pkg/errors.py": "from pkg.a import f\nclass Bad(Exception): ...\n"})
    text = "def f(a):\n    assert a, 'no'\n"
    options = {"path": "pkg/a.py", "rule": {"exception": "pkg.errors.Bad"}}
    preview = fix.finding(text, **options).fix.preview
    assert " import Bad\n" in preview
    assert statements(preview) == statements(textwrap.dedent(fix(text, **options).partition("\n")[2]))
