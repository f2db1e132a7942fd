"""Comments that state a verdict or suppress a finding, and ASL008, which finds the unused ones."""

import ast

import pytest

from assertlint.api import check_source, fix_source
from assertlint.classify.comments import Comments

GUARD = 'def area(width):\n    assert width > 0, "width must be positive"{}\n'
INVARIANT = "def _halve(items):\n    half = len(items) // 2\n    assert half <= len(items){}\n    return half\n"


@pytest.fixture(autouse=True)
def empty_folder(project):
    project({})


def codes(text, **settings):
    return [finding.code for finding in check_source(text, settings={"extend-select": ["ASL008"], **settings})]


@pytest.mark.parametrize(
    "comment",
    [
        "# assertlint: invariant",
        "#assertlint:invariant",
        "# assertlint: invariant, because the parser checked it",
        "# assertlint: ignore",
        "# assertlint: ignore[ASL001]",
        "# assertlint: ignore[ASL001] hot loop",
        "# noqa",
        "# NOQA",
        "# noqa:ASL001",
        "# noqa: E501, ASL001",
        "# noqa: E501 ASL001 hot loop",
        "# type: ignore  # noqa: ASL001",
    ],
)
def test_comments_that_silence_an_assert(comment):
    text = GUARD.format(f"  {comment}")
    assert codes(text) == []
    assert fix_source(text) == text


@pytest.mark.parametrize(
    "comment",
    [
        "# noqa: E501",
        "# noqa: ASL0011",
        "# noqa-like",
        "# assertlint: ignore[ASL003]",
        "# assertlint: ignore[]",
        "# assertlint: ignore(ASL003)",
        "# assertlint: ignore ASL003",
        "# assertlint: invariants",
        "\n    # noqa: ASL001",
    ],
)
def test_comments_that_do_not(comment):
    assert "ASL001" in codes(GUARD.format(f"  {comment}"))


@pytest.mark.parametrize("row", range(3))
def test_a_comment_counts_on_any_line_of_the_assert(row):
    lines = ["    assert (", "        width > 0", '    ), "width must be positive"']
    lines[row] += "  # noqa: ASL001"
    assert codes("\n".join(["def area(width):", *lines])) == []


@pytest.mark.parametrize(
    "message", ['"# noqa"', '"""\n# noqa\n"""', 'f"{d["# noqa"]}"', 'f"{d["it\'s"]}"', "f'{d['\"']} # noqa'"]
)
def test_a_string_is_no_comment_and_hides_none(message):
    text = f"def area(width, d):\n    assert width > 0, {message}  # assertlint: input"
    assert codes(text + "\n") == ["ASL001"]
    assert codes(text + "  # it's known  # noqa: ASL001\n") == []


def test_a_comment_beats_a_configured_rule_which_beats_inference():
    assert codes(INVARIANT.format("")) == []
    assert codes(INVARIANT.format(""), rules=[{"function": "_halve", "kind": "input"}]) == ["ASL001"]
    assert codes(INVARIANT.format("  # assertlint: invariant"), rules=[{"function": "_halve", "kind": "input"}]) == []
    (stated,) = check_source(
        INVARIANT.format("  # assertlint: input"), settings={"rules": [{"function": "*", "kind": "invariant"}]}
    )
    assert stated.confidence == "high"


@pytest.mark.parametrize(
    ("comment", "is_evidence"),
    [
        ("# noqa: S101", True),
        ("# nosec", True),
        ("# nosec B101", True),
        ("# nosec: assert_used", True),
        ("# nosec B602, assert_used", True),
        ("# nosec checked by read_header", True),
        ("# nosec B602", False),
        ("# nosec hardcoded_password_string", False),
        ("# nosec: pickle, eval", False),
        ("", False),
    ],
)
def test_other_tools_excuses_are_evidence_of_an_invariant(module, comment, is_evidence):
    remarks = Comments(module(GUARD.format(f"  {comment}"))).between(2, 2)
    assert (remarks.marked_invariant, remarks.suppress("ASL001")) == (is_evidence, False)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = 1  # noqa: ASL001\n", "x = 1\n"),
        ("x = 1  # noqa: ASL001\r\ny = 2\r\n", "x = 1\r\ny = 2\r\n"),
        ("x = 'é'  # assertlint: ignore", "x = 'é'"),
        ("x = 1  # noqa: ASL001, E501\n", "x = 1  # noqa: E501\n"),
        ("x = 1  # noqa: ASL001 - hot loop\n", "x = 1  # hot loop\n"),
        ("x = 1  # noqa: ASL001  # type: ignore\n", "x = 1  # type: ignore\n"),
        ("x = 1  # type: ignore  # noqa: ASL001\n", "x = 1  # type: ignore\n"),
        ("x = 1  # noqa: ASL001  # assertlint: ignore\n", "x = 1\n"),
        ("x = 1  # noqa: ASL099\n", "x = 1\n"),
        ("# assertlint: ignore[ASL001]\nx = 1\n", "x = 1\n"),
        ("x = 1\n# assertlint: ignore[ASL001]", "x = 1\n"),
        (GUARD.format("  # assertlint: ignore[ASL003, ASL001]"), GUARD.format("  # assertlint: ignore[ASL001]")),
    ],
)
def test_an_unused_suppression_is_removed_and_nothing_else(before, after):
    assert set(codes(before)) == {"ASL008"}
    assert fix_source(before, settings={"select": ["ASL008"]}) == after


@pytest.mark.parametrize("text", ["x = 1  # noqa\n", "x = '# noqa: ASL001'\n", "x = 1  # noqa: ASL001, ASL008\n"])
def test_what_is_not_an_unused_suppression(text):
    assert codes(text) == []


def test_a_suppression_is_used_even_if_its_rule_is_not_selected():
    assert codes(GUARD.format("  # noqa: ASL001"), ignore=["ASL001"]) == []


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("assert a  # why  # ruff: ignore[E501, S101] so\nassert b", [1]),
        ("assert a\nif a:\n  # ruff: noqa: E501, S101\n  assert b", [1, 4]),
        ("# flake8: noqa: S101\nassert a", [2]),
        ("# ruff: file-ignore[S101]\nassert a\nassert b", [2, 3]),
        ("# ruff: noqa: E501\n# ruff: noqa\nassert a", []),
        ("'''\n# ruff: noqa: S101\n'''\nassert a", []),
        ("# ruff: disable[S101]\nassert a", [2]),
    ],
)
def test_ruffs_comments_count_for_their_statement_or_their_file(module, text, rows):
    comments = Comments(module(text))
    asserts = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Assert)]
    assert [node.lineno for node in asserts if comments.on(node).marked_invariant] == rows


def test_a_comment_accepts_one_unsafe_fix(project, cli):
    config = '[tool.assertlint]\nruntime-module = "assertlint.runtime"\n'
    config += '[[tool.assertlint.rules]]\nkind = "input"\nfix = "return-failure"'
    other = GUARD.format("").replace("area", "volume")
    root = project({"pyproject.toml": config, "a.py": GUARD.format("  # assertlint: unsafe-fix") + other})
    for _ in "analysed", "cached":
        report = cli("check").out
        assert "1 can be fixed with --fix.\n1 can be fixed with --fix --unsafe-fixes" in report
        assert report.count("write `# assertlint: unsafe-fix`") == 1
    assert "[*]" in cli("check", "--output-format", "concise").out
    assert cli("check", "--fix").code == 1
    text = (root / "a.py").read_text()
    assert (text.count("return Failure("), text.endswith(other)) == (1, True)


def test_a_comment_accepts_the_change_of_class():
    text = "def port(n):\n    try:\n        assert n > 0{}\n    except ValueError:\n        return 80\n"
    settings = {"style": "raise", "rules": [{"kind": "input"}]}
    assert "raise AssertionError" in fix_source(text.format(""), settings=settings)
    assert "raise ValueError" in fix_source(text.format("  # assertlint: unsafe-fix"), settings=settings)
