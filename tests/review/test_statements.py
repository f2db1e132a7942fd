"""The statement of a failing check, from a model through `convert --ask`, and from `review --record`."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

ANSWERS = Path(".assertlint-answers.json")
MODEL = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("model.py"))])
ERRORS = '''\
class FeedError(Exception):
    """A feed is damaged."""


def check(feed):
    if not feed:
        raise FeedError("The feed is empty.")
'''
READ = "def read(header):\n    assert header[0] == 7{}\n"
WORDED = 'raise FeedError(f"The feed starts with {header[0]}, not 7.")'


@pytest.fixture
def convert(project, cli):
    project({"pyproject.toml": "[tool.assertlint]", "pkg/__init__.py": "", "pkg/errors.py": ERRORS})
    project({"pkg/a.py": READ.format("")})

    def run(*flags, command=MODEL, **plan):
        for old in Path().glob("*.prompt"):
            old.unlink()
        Path("plan.json").write_text(json.dumps(plan))
        return cli("convert", "--ask", command, *flags)

    return run


@pytest.fixture
def record(cli):
    def run(kind="input", **fields):
        entry = {"filename": "pkg/a.py", "row": 2, "kind": kind, **fields}
        return cli("review", "--record", "-", stdin=json.dumps([entry]))

    return run


def prompts():
    return "".join(path.read_text(encoding="utf-8") for path in Path().glob("*.prompt"))


def source():
    return Path("pkg/a.py").read_text()


def stored():
    return json.loads(ANSWERS.read_text())["pkg/a.py::read::header[0]==7"]


def test_one_command_asks_and_converts_with_the_model_s_statement(convert):
    assert convert(read=f"input 95 a feed\n{WORDED}").code == 0
    assert re.search(r"- raise FeedError\(.The feed is empty..\).*A feed is damaged", prompts())
    assert WORDED in source()
    assert "import FeedError" in source()


def test_the_prompt_shows_how_the_same_file_fails(convert, project):
    project(
        {"pkg/a.py": READ.format("") + "def size(n):\n    if n < 0:\n        raise KeyError(\n            'Low.')\n"}
    )
    convert(read="input 95")
    assert "An error in the same file:\n4|  if n < 0:\n5|    raise KeyError(\n6|      'Low.')" in prompts()


def test_a_second_run_asks_nothing_and_check_writes_the_same(convert, cli):
    first = convert("--diff", read=f"input 95\n{WORDED}")
    assert (first.out.startswith(("diff", "---")), WORDED in first.out, source()) == (True, True, READ.format(""))
    assert (convert("--diff").out, prompts()) == (first.out, "")
    cli("check", "--fix", "--style", "project")
    assert WORDED in source()


def test_in_another_style_only_the_message_is_taken(convert):
    convert("--style", "raise", "--exceptions", "builtin", read=f"input 95\n{WORDED}")
    assert WORDED.replace("FeedError", "ValueError") in source()


def test_the_assert_s_own_message_is_kept_exactly(convert, project):
    project({"pkg/a.py": READ.format(", 'Bad start: %r' % header")})
    convert(read="input 95\nraise FeedError(MESSAGE)")
    assert "raise FeedError('Bad start: %r' % header)" in source()


@pytest.mark.parametrize("statement", ["", "os.system('ls')", "raise FeedError(f'{run()}')", "raise Bad('<hidden>')"])
def test_a_missing_or_refused_statement_gives_way_and_is_not_asked_for_again(convert, statement):
    first = convert("--diff", read=f"input 95\n{statement}")
    assert ("+        raise " in first.out, re.findall(r"system|run\(|hidden", first.out)) == (True, [])
    assert (convert("--diff").out, prompts()) == (first.out, "")


@pytest.mark.parametrize("answer", ["input 60", "invariant 90", None])
def test_an_assert_stays_unless_the_model_is_fairly_sure(convert, project, scored_by_name, answer):
    project({"pkg/b.py": "def loud(size):\n    assert size > 0\n"})
    for _ in "asked", "stored":
        done = convert(read=answer, loud="input 95", others="input 95")
        assert (source(), "assert" in Path("pkg/b.py").read_text()) == (READ.format(""), False)
        assert done.code == 2 or "review" in done.out


def test_nothing_is_converted_if_the_command_fails(convert):
    assert (convert(command="exit 3").code, source(), ANSWERS.exists()) == (2, READ.format(""), False)


def test_a_person_s_answer_gets_a_statement_and_stays_a_person_s(convert, record):
    record()
    before = stored()
    convert(read=f"invariant 5\n{WORDED}")
    assert stored() == before | {"failure": WORDED, "worded_for": ""}
    assert WORDED in source()


def test_a_check_that_a_comment_settled_gets_a_statement_and_no_verdict(convert, project, verdicts):
    project({"pkg/a.py": READ.format("  # assertlint: input")})
    assert WORDED in convert("--diff", read=f"input 100\n{WORDED}").out
    project({"pkg/a.py": READ.format("")})
    assert verdicts()["pkg/a.py:2"]["basis"] == "inference"


def test_after_review_only_the_statement_is_asked_for(convert, cli):
    Path("plan.json").write_text('{"read": "input 80 first"}')
    cli("review", "--all", "--ask", MODEL)
    assert json.loads(ANSWERS.read_text())["version"] == 2
    convert(read=f"input 100 second\n{WORDED}")
    assert (stored()["reason"], json.loads(ANSWERS.read_text())["version"], WORDED in source()) == ("first", 3, True)


def test_a_person_who_confirms_a_check_keeps_its_statement(convert, record):
    convert(read=f"input 60\n{WORDED}")
    record()
    assert (convert().code, prompts(), WORDED in source()) == (0, "", True)


def test_a_message_that_is_written_later_beats_the_stored_statement(convert, project, cli):
    convert("--diff", read=f"input 95\n{WORDED}")
    project({"pkg/a.py": READ.format(", 'This is no feed.'")})
    assert "This is no feed." in cli("convert", "--style", "project", "--diff").out.split("+ ")[-1]
    convert(read="input 95\nraise FeedError(MESSAGE)")
    assert "raise FeedError('This is no feed.')" in source()


def test_the_list_offers_statements_and_a_recorded_one_is_written(convert, cli, record):
    [question] = cli("review", "--list", "--all").json
    assert [statement.split("(")[0] for statement in question["failures"]][:2] == [
        "raise FeedError",
        "raise ValueError",
    ]
    assert record(failure=WORDED).code == 0
    cli("convert", "--style", "project")
    assert WORDED in source()


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"failure": "raise Unknown('no')"}, "pkg/a.py: the `failure` for line 2 is refused: "),
        ({"failure": "raise ValueError(f'It is {nowhere}.')"}, "`nowhere`"),
        ({"failure": "raise ValueError("}, "is refused"),
        ({"failure": 3}, "entry 1 needs a string as its `failure`"),
        ({"failure": WORDED, "kind": "invariant"}, "an invariant stays an assert"),
    ],
)
def test_a_bad_statement_is_not_recorded(convert, record, fields, error):
    done = record(**fields)
    assert (done.code, error in done.err, ANSWERS.exists()) == (2, True, False)


def test_the_skill_s_example_has_the_fields_that_record_takes(project, cli):
    skill = Path(__file__).parents[2] / "assertlint/.agents/skills/assertlint/SKILL.md"
    entries = skill.read_text().split("<<'JSON'\n")[1].split("\nJSON")[0]
    feed = ERRORS + "\n" * 31 + "def read(path):\n    assert path\n" + "\n" * 36 + "assert read\n"
    cart = "\n" * 11 + "def add(count):\n    assert count > 0, 'the count is too low'\n"
    project({"shop/__init__.py": "", "shop/cart.py": cart, "shop/feed.py": feed})
    assert cli("review", "--record", "-", stdin=entries) == (0, f"Saved 3 answers in {ANSWERS}.\n", "")
