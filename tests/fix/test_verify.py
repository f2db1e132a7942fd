"""The verifier refuses each way in which a rewriter could go wrong."""

import ast

import pytest

from assertlint.findings import Edit, Position
from assertlint.fix import apply, verify
from assertlint.sources.source import Source

TEXT = "def g():\n    return 1\nasync def f(a, b):\n    assert {}\n    return 2\n"


def fault(check, new, *others):
    source = Source("a.py", TEXT.format(check))
    tree = ast.parse(source.text)
    edit = Edit(Position(4, 5), Position(4, len(source.lines[3])), new)
    return verify.fault(source, tree, [edit, *others], {tree.body[1].body[0]: verify.Intent()}, {"throw_unless"})


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        ("a and b, 'm'", "if not (a and b): raise E('m')", "if not a and b: raise E('m')"),
        ("a > 0", "if not a > 0: raise E('m')", "if a <= 0: raise E('m')"),
        (
            "a is b and b in a",
            "if a is not b or b not in a: raise E('m')",
            "if a is not b and b not in a: raise E('m')",
        ),
        ("a is b or a > 0", "if not (a is b or a > 0): raise E('m')", "if a is not b and a <= 0: raise E('m')"),
        ("len(a) + 1 > 2", "if len(a) + 1 <= 2: raise E('m')", "if len(a) + 1 < 2: raise E('m')"),
        ("len(a) > 0", "if len(a) == 0: raise E('m')", "if len(a) != 0: raise E('m')"),
        ("len(a) > 1", "if len(a) <= 1: raise E('m')", "if len(a) == 1: raise E('m')"),
        ("int(a) > 0", "if int(a) <= 0: raise E('m')", "if int(a) == 0: raise E('m')"),
        ("len(a) == b", "if not len(a) == b: raise E('m')", "if len(a) != b: raise E('m')"),
        ("len(a) / 2 > 1", "if not len(a) / 2 > 1: raise E('m')", "if len(a) / 2 <= 1: raise E('m')"),
        ("abs(a) > 1", "if not abs(a) > 1: raise E('m')", "if abs(a) <= 1: raise E('m')"),
        (
            "(len := b) and len(a) > 1",
            "t(len := b, 'm')\n    if not len(a) > 1: raise E('m')",
            "t(len := b, 'm')\n    if len(a) <= 1: raise E('m')",
        ),
        ("0", "from e import E; raise E('m')", "from e import E; pass"),
        ("a is b", "if a is not b: raise E('m')", "if a is b: raise E('m')"),
        ("a == 1", "t(a == 1, 'm')", "t(a == True, 'm')"),
        ("a, 'm'", "t(a, 'm')", "t(a, 'M')"),
        ("a, b[0]", "t(a, lambda: b[0])", "t(a, b[0])"),
        ("a, await b", "if not a: raise E(await b)", "t(a, lambda: await b)"),
        ("a, (c := b)", "if not a: raise E(c := b)", "t(a, lambda: (c := b))"),
        ("a and b", "t(a, 'm'); t(b, 'm')", "t(b, 'm'); t(a, 'm')"),
        ("a and b", "t(a and b, 'm')", "t(a, 'm')"),
        ("a", "t(a, 'm')", "t(a, 'm'); b()"),
        ("a", "t(a, 'm')", "t(a, 'm'"),
        ("0", "raise E('m')", "pass"),
        ("a", "if not a: raise E('m')", "raise E('m')"),
    ],
)
def test_a_guard_must_mean_what_the_assert_did(check, right, wrong):
    assert fault(check, right) is None
    assert fault(check, wrong)


@pytest.mark.parametrize(
    ("start", "end", "content"),
    [
        ((2, 12), (2, 13), "3"),
        ((5, 1), (5, 5), ""),
        ((1, 1), (1, 1), "from a import other\n"),
        ((3, 1), (3, 1), "from __future__ import annotations as throw_unless\n"),
        ((4, 6), (4, 7), "x"),
    ],
)
def test_nothing_else_may_change(start, end, content):
    assert fault("a", "t(a, 'm')", Edit(Position(*start), Position(*end), content))


def test_a_lost_comment_is_noticed():
    assert verify.lost_comment("assert (a  # one\n), '# no'  # two", "t(a)  # two") == "# one"
    assert verify.lost_comment("assert a  # one", "t(a, '# one')") == "# one"
    assert verify.lost_comment("assert (a  # one\n)  # one", "t(a)  # one") == "# one"


def test_quotes_inside_a_field_neither_hide_a_comment_nor_make_one():
    old = """assert a, f"{d["it's"]} {d["#"]}"  # it's kept"""
    assert verify.lost_comment(old, """t(a, lambda: f"{d["it's"]} {d["#"]}")""") == "# it's kept"
    assert verify.lost_comment(old, """t(a, lambda: f"{d["it's"]} {d["#"]}")  # it's kept""") is None


def test_a_faulty_rewrite_leaves_the_file_alone_and_is_reported(project, cli, monkeypatch):
    monkeypatch.setattr(apply, "replacement", lambda *_: ([], "throw_unless(not n, 'no')  # assertlint: input"))
    text = "def f(n):\n    assert n  # assertlint: input\n"
    folder = project({"a.py": text})
    result = cli("check", "--fix")
    assert (folder / "a.py").read_text() == text
    assert result.code
    assert "would not mean the same" in " ".join((result.out + result.err).split())
