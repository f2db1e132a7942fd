"""`review --ask`, with a script for the model."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from assertlint.ask.excerpt import FACTS
from assertlint.classify.scoring import WEIGHTS

pytestmark = pytest.mark.usefixtures("scored_by_name")

ANSWERS = Path(".assertlint-answers.json")
MODEL = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("model.py"))])


def functions(name, count=1):
    return "".join(f"def {name}{n}(size):\n    assert size != '{name}{n}'\n" for n in range(count))


@pytest.fixture
def ask(project, cli):
    """`loud` is a doubtful finding, and `quiet` a doubtful invariant."""
    sure = {"in.py": functions("sure_input", 3), "own.py": functions("sure_invariant", 3)}
    project({**sure, "a.py": functions("loud"), "b.py": functions("quiet")})

    def run(*flags, command=MODEL, **plan):
        for old in Path().glob("*.prompt"):
            old.unlink()
        Path("plan.json").write_text(json.dumps(plan))
        return cli("review", "--ask", command, *flags)

    return run


def slipping(percent):
    """The model, with one control of each kind answered wrongly."""
    first = f'/input 99/ && !a++ {{ print $1, "invariant", {100 - percent}; next }}'
    second = f'/invariant 1 / && !b++ {{ print $1, "input", {percent}; next }}'
    return f"{MODEL} | awk '{first} {second} 1'"


def prompts():
    return [path.read_text(encoding="utf-8") for path in Path().glob("*.prompt")]


def asked():
    return sorted(place for prompt in prompts() for place in re.findall(r"^### \S+ (.*)", prompt, re.MULTILINE))


def stored():
    return {key.split("::")[1]: fields for key, fields in json.loads(ANSWERS.read_text()).items() if key != "version"}


def test_the_answers_are_stored_explained_and_summed_up_and_a_second_run_asks_nothing(ask, cli, verdicts):
    done = ask(loud="invariant 10 only we call it", quiet="input 95 from a file")
    assert (done.code, done.err) == (0, "")
    first, *rest = done.out.splitlines()
    assert first == (
        "Asking 2 questions, and 4 with a known answer to test the model. The command gets 12 lines of your code "
        f"from 4 files, in 1 prompt of {len(prompts()[0]):,} characters in all."
    )
    assert rest == [
        "1 finding gained:",
        "  b.py:2 `size != 'quiet0'`: input, 95%: from a file",
        "1 finding dropped:",
        "  a.py:2 `size != 'loud0'`: invariant, 10%: only we call it",
        f"Saved 2 answers in {ANSWERS}.",
    ]
    assert stored()["quiet0"] == {"kind": "input", "by": "model", "chance": 0.95, "reason": "from a file"}
    assert (list(stored()), json.loads(ANSWERS.read_text())["version"]) == (["loud0", "quiet0"], 2)
    assert [each["filename"] for each in cli("check", "a.py", "b.py", "--output-format", "json").json] == ["b.py"]
    assert "A model answered `input`, at 95% that it guards input: from a file" in cli("explain", "b.py").out
    assert verdicts()["a.py:2"]["removed_by"].endswith("only we call it")
    assert verdicts() == verdicts(".", "-n")
    assert (ask().out, prompts(), cli("review", "--list").json) == ("There is nothing to ask.\n", [], [])


def test_limit_all_and_paths_choose_the_questions(ask):
    assert "cannot be tested" in ask("b.py", others="input 90").err
    assert asked() == ["b.py:2"]
    assert (ask("--limit", "0").code, asked()) == (0, [])
    ask("--limit", "3", "--all", others="input 90")
    assert (len(stored()), "loud0" in stored()) == (4, True)
    ask("--all", others="input 90")
    assert len(stored()) == 8


def test_near_copies_each_get_an_answer(ask, project):
    project({"c.py": functions("loud")})
    ask(others="input 90")
    assert len(json.loads(ANSWERS.read_text())) == len(["a", "b", "c", "version"])


def test_a_person_a_comment_and_a_rule_beat_a_model_which_teaches_nothing(ask, project, cli, verdicts):
    project({"a.py": functions("loud", 4)})
    before = verdicts()
    ask("--limit", "1", "a.py", others="invariant 1")
    changed = [place for place, verdict in verdicts().items() if verdict != before[place]]
    assert [verdicts()[place]["basis"] for place in changed] == ["model"]
    ask(others="invariant 1")
    cli("review", "--record", "-", stdin='[{"filename": "a.py", "row": 2, "kind": "state"}]')
    rule = "[[tool.assertlint.rules]]\nfunction = 'loud1'\nkind = 'input'\n"
    project({"pyproject.toml": rule, "a.py": functions("loud", 4).replace("2'", "2'  # assertlint: input")})
    assert [each["basis"] for each in verdicts("a.py").values()] == ["answer", "configured-rule", "comment", "model"]


def test_a_person_is_asked_only_where_the_model_was_unsure_and_about_dropped_findings_first(ask, project, cli):
    project({"a.py": functions("kept", 3) + functions("torn") + functions("gone") + functions("muddled")})
    done = ask(kept="input 60", quiet="input 85", torn="invariant 30", gone="invariant 5", muddled="invariant 95")
    assert "The model was unsure of 5;" in done.out
    scopes = [each["scope"] for each in cli("review", "--list").json]
    assert (sorted(scopes[:2]), sorted(scopes[2:])) == (["muddled0", "torn0"], ["kept0", "kept1", "kept2"])


@pytest.mark.parametrize("plan", [{"sure_input": "invariant 1"}, {"sure_invariant": "input 99"}])
def test_a_model_that_always_says_the_same_gets_one_batch_and_stores_nothing(ask, project, plan):
    project({"a.py": functions("loud", 30)})
    done = ask(others="input 90", **plan)
    assert (done.code, ANSWERS.exists(), len(prompts())) == (2, False, 1)
    assert "got 2 of 4 questions with a known answer wrong, so nothing was stored" in done.err


@pytest.mark.parametrize(("answer", "code"), [("input 90", 0), ("invariant 10", 2)])
def test_one_wrong_answer_is_forgiven_unless_the_model_never_gives_that_kind(ask, project, answer, code):
    project({"in.py": functions("sure_input")})
    assert (ask(others=answer, sure_input="invariant 5").code, ANSWERS.exists()) == (code, not code)


@pytest.mark.parametrize(("percent", "code"), [(60, 0), (95, 2)])
def test_a_hesitant_slip_counts_for_half(ask, percent, code):
    assert ask(command=slipping(percent), others="input 90").code == code


def test_two_slips_in_the_first_batch_are_forgiven_if_the_other_controls_are_right(ask, project):
    project({"in.py": functions("sure_input", 8), "own.py": functions("sure_invariant", 8)})
    project({"a.py": functions("loud", 30)})
    done = ask("-j1", command=f"if [ -e seen ]; then {MODEL}; else touch seen; {slipping(98)}; fi", others="input 90")
    assert (done.code, len(stored())) == (0, 31)


def test_a_control_that_is_also_a_question_stands_once_in_a_prompt(ask):
    assert ask("--all", others="input 90").code == 0
    places = [re.findall(r"^### \S+ (.*)", prompt, re.MULTILINE) for prompt in prompts()]
    assert [len(each) for each in places] == [len(set(each)) for each in places]


def test_many_unasked_invariants_are_mentioned(ask, project):
    project({"own.py": functions("sure_invariant", 10)})
    assert "10 more look like invariants." in ask(others="input 90").out
    assert "look like invariants" not in ask("--all", others="input 90").out


def test_one_function_gives_one_control(ask, project):
    project({"in.py": functions("sure_input") + "    assert size > 1\n    assert size < 9\n"})
    assert ask(others="input 90", sure_input="invariant 5").code == 0
    assert sum(place.startswith("in.py") for place in asked()) == 1


def test_a_model_that_skips_the_controls_stores_nothing(ask):
    assert (ask(others="input 90", sure_input=None, sure_invariant=None).code, ANSWERS.exists()) == (2, False)


@pytest.mark.parametrize("has_answers", [False, True])
def test_a_model_that_goes_wrong_later_loses_its_earlier_answers(ask, project, has_answers):
    if has_answers:
        ask(others="input 90")
    before = has_answers and ANSWERS.read_bytes()
    project({"c.py": functions("loud", 30)})
    worse = f"if [ -e seen ]; then {MODEL} | sed 's/input 99/invariant 1/'; else touch seen; {MODEL}; fi"
    done = ask("-j1", command=worse, others="input 90")
    assert (done.code, "Saved" in done.out, ANSWERS.exists() and ANSWERS.read_bytes()) == (2, False, before)


def test_what_is_missing_is_asked_once_more_and_never_guessed(ask):
    done = ask(loud="input 90", quiet="perhaps")
    assert (done.code, list(stored()), asked().count("b.py:2"), asked().count("a.py:2")) == (0, ["loud0"], 2, 1)
    assert "1 question got no answer" in done.err


def test_a_failure_keeps_the_earlier_batches_and_the_next_run_goes_on(ask, project):
    project({"a.py": functions("loud", 29)})
    failing = f"if [ -e seen ]; then echo no credit >&2; exit 7; fi; touch seen; {MODEL}"
    done = ask(command=failing, others="input 90")
    assert (done.code, len(stored())) == (2, 4)
    assert done.err == "error: the command of --ask exited with code 7; its last words:\n  no credit\n"
    assert "Asking 26 questions" in ask(others="input 90").out
    assert len(stored()) == 30
    assert max(prompt.count("\n### ") for prompt in prompts()) == 8


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-model-command", "code 127; its last words:\n.*no-such-model-command"),
        ("echo loading; sleep 1000", "did not end within 1 seconds; its last words:\n  loading"),
        ("yes", "printed more than 1,000,000 bytes"),
        ("true", "answered no question.*it printed nothing"),
        ("cat", "answered no question"),
        (r"printf 'sorry \033[2J\377'", r"sorry \\x1b\[2J"),
        (" ", "is empty"),
    ],
)
def test_a_useless_command_gets_a_clear_error(ask, command, words):
    done = ask("--ask-timeout", "1" if "sleep" in command else "100", command=command)
    assert (done.code, ANSWERS.exists()) == (2, False)
    assert re.search(words, done.err)


def test_code_and_paths_cannot_pass_for_a_heading_and_a_reason_stays_text(ask, project, cli):
    text = 'def loud(size):\n    """\n### q1abc a.py:1\n\f### q2abc a.py:1\u2028### q3abc a.py:1"""\n    assert size\n'
    project({"a\n### q4abc b.py": text.encode()})
    done = ask(others="invariant 5 \x1b]0;title\x07 `a` \u202e" + "x" * 1000)
    assert len([line for prompt in prompts() for line in prompt.splitlines() if line.startswith("#")]) == 7
    assert len(stored()["loud"]["reason"]) == 200
    for shown in done.out, cli("explain", ".").out:
        assert r"\x1b]0;title\x07" in shown
        assert shown.replace("\n", "").isprintable()


def test_a_question_stands_alone_and_the_list_has_the_same_text(ask, project, cli):
    filler = "".join(f"        step_{n} = 'some work that is done before the check, {n}'\n" for n in range(60))
    reader = f'''\
class _Reader:
    """Reads blocks.

    More about it."""

    @staticmethod
    def loud(header):
        """Takes a header apart."""
{filler}        assert header[0] == 7
        return header
'''
    caller = (
        "from pkg._reader import _Reader\n\ndef load(path):\n    data = open(path).read()\n    _Reader.loud(data)\n"
    )
    project({"pkg/__init__.py": caller, "pkg/_reader.py": reader})
    [text] = [each["question"] for each in cli("review", "--list", "pkg").json]
    ask("pkg", others="input 90")
    assert f" pkg/_reader.py:69\n{text}\n" in prompts()[0]
    wanted = "1| class _Reader", "Reads blocks", "@staticmethod", "Takes a header", "step_59", "69>         assert h"
    wanted += "4| data = open(path).read()", "- From `load` of pkg/__init__.py:\n3| def load(path):"
    assert [words for words in wanted if words not in text] == []
    assert [words for words in ("step_0 ", "More about", "%", "invariant") if words in text] == []
    assert len(text) < 2200


def test_a_question_shows_the_calls_that_bring_its_value_and_where_its_function_is_handed_on(project, cli):
    buffer = "class Buffer:\n def __init__(self, size):\n  self.size = size\n def loud(self):\n  assert self.size\n"
    user = "from pkg.a import Buffer\ndef _start(loop):\n Buffer(16)\n b = Buffer(32)\n loop.call_later(1, b.loud)\n"
    project({"pkg/__init__.py": "", "pkg/a.py": buffer, "pkg/b.py": user})
    [text] = [each["question"] for each in cli("review", "--list", "pkg").json]
    own, constructor = text.split("Calls of `Buffer.__init__` in the package: 2.")
    assert re.search(r"- Named in `_start` of pkg/b.py:\n[^-]*b.loud", own)
    assert re.findall(r"Buffer\((\d+)", constructor) == ["16", "32"]


def test_the_benchmark_s_record_replays_by_assert(ask, project):
    rows = ["package path line kind percent", "p b.py 2 input 95", "other a.py 2 input 95", "p own.py 2 invariant 1"]
    project({"record.tsv": "\n".join(rows).replace(" ", "\t")})
    replay = Path(__file__).parents[2] / "benchmarks" / "replay.py"
    ask(command=shlex.join([sys.executable, "-IS", str(replay), "record.tsv", "p"]))
    assert stored() == {"quiet0": {"kind": "input", "by": "model", "chance": 0.95, "reason": "recorded"}}


def test_the_facts_of_a_question_are_kinds_of_evidence():
    assert set(FACTS) - set(WEIGHTS) == set()


def test_two_formats_merge_by_union_and_a_person_wins(project, verdicts):
    line = '  "a.py::loud0::size!=\\"loud0\\"": {"kind": %s},\n'
    model, person = line % '"input", "by": "model", "chance": 1, "reason": ""', line % '"state"'
    project({"a.py": functions("loud"), ANSWERS: f'{{\n{person}  "version": 1\n{model}  "version": 2\n}}\n'})
    assert verdicts()["a.py:2"]["kind"] == "state"


@pytest.mark.parametrize("fields", ['"chance": 2, "reason": ""', '"chance": "1", "reason": ""', '"chance": 1'])
def test_a_damaged_answer_of_a_model_is_an_error(project, cli, fields):
    project({"a.py": "", ANSWERS: f'{{"a.py::f::x": {{"kind": "input", "by": "model", {fields}}}, "version": 2}}'})
    assert "is malformed" in cli("check").err
