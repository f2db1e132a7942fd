"""The verifier refuses each way in which a rewriter could go wrong."""

import pytest

from assertlint.engine.workspace import Workspace
from assertlint.findings import Edit, Position
from assertlint.fix.model import Failure, Field, Guard, Import, Message, Plan
from assertlint.fix.verify import change
from assertlint.fix.writer import apply
from assertlint.settings.template import MESSAGE
from assertlint.sources.source import Source

TEXT = "def g():\n    return 1\nasync def f(a, b, n: int):\n    assert {}\n    return 2\n"
RAISE = Failure(f"raise E({MESSAGE})")


@pytest.fixture
def fault(tmp_path):
    """The plan has the guards that `planned` shows."""

    def run(check, new, *others, planned=None, message=None, failure=RAISE, **more):
        source = Source(str(tmp_path / "a.py"), TEXT.format(check))
        (tmp_path / "a.py").write_text(source.text)
        module, planned = Workspace(None).module(source.path), planned or new
        site = module.asserts[0]
        failure = failure._replace(late_import=Import("e", "E", "E")) if planned.startswith("from") else failure
        helper = "t" if planned.startswith("t(") else ""
        guard = Guard(
            site.node.test, message or site.node.msg or Message(("m",)), failure, helper, is_default_error=True
        )
        guards = (guard._replace(helper=""),) if "\n    if" in planned else (guard,) if "; t(" in planned else ()
        plan = Plan(site.place.position, None, site=site, guards=(guard, *guards), **more)
        edit = Edit(Position(4, 5), Position(4, len(source.lines[3])), new)
        return change.fault(source, module, [edit, *others], [plan])

    return run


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
        ("n > 0", "if n <= 0: raise E('m')", "if n < 0: raise E('m')"),
        ("a.shape == (n, 2)", "if a.shape != (n, 2): raise E('m')", "if a.shape == (n, 2): raise E('m')"),
        ("a.shape[0] > 1", "if not a.shape[0] > 1: raise E('m')", "if a.shape[0] <= 1: raise E('m')"),
        ("a, 'x y'", "if not a: raise E('x ' 'y')", "if not a: raise E('x' 'y')"),
        ("a, f'x {b}'", "t(a, lambda: 'x ' f'{b}')", "t(a, lambda: 'x ' '{b}')"),
        ("a", "if not a: raise E('m')", "if not a: raise F('m')"),
        ("a", "if not a: raise E('m')", "if not a: raise E('other')"),
        ("a", "if not a: raise E('m')", "if not a: raise E('m'); g()"),
        ("a", "if not a: msg = 'm'; raise E(msg)", "if not a: b = 'm'; raise E(b)"),
        ("g(a)", "if not g(a): msg = 'm'; raise E(msg)", "if not g(a): g = 'm'; raise E(g)"),
        ("a  # why", "t(a, 'm')  # why", "t(a, 'm')"),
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
def test_a_guard_must_mean_what_the_assert_did(fault, check, right, wrong):
    assert fault(check, right) is None
    assert fault(check, wrong, planned=right)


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
def test_nothing_else_may_change(fault, start, end, content):
    assert fault("a", "t(a, 'm')", Edit(Position(*start), Position(*end), content))


def test_equality_is_flipped_only_as_planned(fault):
    assert fault("a == 1", "if a != 1: raise E('m')", flips_equality=True) is None
    assert fault("a == 1", "if a != 1: raise E('m')")


def test_the_statement_and_its_fields_are_the_planned_ones(fault):
    planned = {"failure": Failure(f"abort(400, {MESSAGE})"), "message": Message(("{got} ", Field("a", "!r")))}
    assert fault("a", "if not a: abort(400, f'{{got}} {a!r}')", **planned) is None
    assert fault("a", "if not a: abort(500, f'{{got}} {a!r}')", **planned)
    assert fault("a", "if not a: abort(400, f'{{got}} {b!r}')", **planned)
    assert fault("a", "if not a: abort(400, '{{got}} ' '{!r}'.format(a))", **planned) is None
    assert fault("a", "if not a: abort(400, '{{got}} {!r}'.format(b))", **planned)
    assert fault("a", "if not a: abort(400, '{got} {!r}'.format(a))", **planned)


def test_a_planned_import_must_be_there(fault):
    def with_line(line):
        edit = Edit(Position(1, 1), Position(1, 1), line)
        return fault("a", "t(a, 'm')", edit, imports=frozenset({Import("checks", "t", "t")}))

    assert with_line("from checks import t\n") is None
    assert with_line("from other import t\n")
    assert with_line("")


def test_a_lost_comment_is_noticed():
    assert change.lost_comment("assert (a  # one\n), '# no'  # two", "t(a)  # two") == "# one"
    assert change.lost_comment("assert a  # one", "t(a, '# one')") == "# one"
    assert change.lost_comment("assert (a  # one\n)  # one", "t(a)  # one") == "# one"


def test_quotes_inside_a_field_neither_hide_a_comment_nor_make_one():
    old = """assert a, f"{d["it's"]} {d["#"]}"  # it's kept"""
    assert change.lost_comment(old, """t(a, lambda: f"{d["it's"]} {d["#"]}")""") == "# it's kept"
    assert change.lost_comment(old, """t(a, lambda: f"{d["it's"]} {d["#"]}")  # it's kept""") is None


def test_a_faulty_rewrite_leaves_the_file_alone_and_is_reported(project, cli, monkeypatch):
    monkeypatch.setattr(apply, "replacement", lambda *_, **__: "throw_unless(not n, 'no')")
    text = "def f(n):\n    assert n  # assertlint: input\n"
    folder = project({"a.py": text})
    result = cli("check", "--fix")
    assert (folder / "a.py").read_text() == text
    assert result.code
    assert "would not mean the same" in " ".join((result.out + result.err).split())
