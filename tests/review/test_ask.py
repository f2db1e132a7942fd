"""`review --ask`, with a script for the model."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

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


def proved(count):
    return "".join(
        f"def proved{n}(size):\n    if size == {n}:\n        return\n    assert size != {n}\n" for n in range(count)
    )


def prompts():
    return [path.read_text(encoding="utf-8") for path in Path().glob("*.prompt")]


def asked():
    return sorted(place for prompt in prompts() for place in re.findall(r"^### \S+ (.*)", prompt, re.MULTILINE))


def stored():
    return {key.split("::")[1]: fields for key, fields in json.loads(ANSWERS.read_text()).items() if key != "version"}


def test_the_answers_are_stored_explained_and_summed_up_and_a_second_run_asks_nothing(ask, cli, verdicts):
    done = ask(loud="invariant 10 only we call it", quiet="input 95 from a file")
    assert (done.code, done.err) == (0, "")
    assert done.out.splitlines() == [
        "Asking 2 questions, and 3 with a known answer to test the model.",
        f"The command gets 1 prompt with your code, {len(prompts()[0]):,} characters.",
        f"Saved 2 answers in {ANSWERS}.",
        "  a.py:2 `size != 'loud0'`: dropped: only we call it",
        "  b.py:2 `size != 'quiet0'`: gained: from a file",
    ]
    assert stored()["quiet0"] == {"kind": "input", "by": "model", "chance": 0.95, "reason": "from a file"}
    assert (list(stored()), json.loads(ANSWERS.read_text())["version"]) == (["loud0", "quiet0"], 3)
    assert [each["filename"] for each in cli("check", "a.py", "b.py", "--output-format", "json").json] == ["b.py"]
    assert "A model answered `input`, at 95% that it guards input: from a file" in cli("explain", "b.py").out
    assert verdicts()["a.py:2"]["removed_by"].endswith("only we call it")
    assert verdicts() == verdicts(".", "-n")
    assert (ask().out, prompts(), cli("review", "--list").json) == ("There is nothing to ask.\n", [], [])


def test_limit_all_and_paths_choose_the_questions(ask):
    ask("b.py", others="input 90")
    assert asked() == ["b.py:2"]
    assert (ask("--limit", "0").code, asked()) == (0, [])
    ask("--limit", "3", "--all", others="input 90")
    assert (len(stored()), "loud0" in stored()) == (4, True)
    ask("--all", others="input 90")
    assert len(stored()) == 8


def test_near_copies_are_asked_about_once_and_each_gets_the_answer(ask, project):
    project({"c.py": functions("loud"), "d.py": functions("loud").replace(":\n", ":\n    size = fetch()\n")})
    ask(others="input 90")
    assert [place for place in asked() if not place.startswith("in.py")] == ["a.py:2", "b.py:2", "d.py:3"]
    assert len(json.loads(ANSWERS.read_text())) == len(["a", "b", "c", "d", "version"])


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


def test_a_hesitant_answer_decides_nothing_and_is_left_to_a_person(ask, project, cli):
    project({"a.py": functions("kept", 3) + functions("torn") + functions("gone") + functions("muddled")})
    done = ask(kept="input 60", quiet="input 85", torn="invariant 30", gone="invariant 5", muddled="invariant 95")
    assert "The model was unsure of 5;" in done.out
    unsure = ["kept0", "kept1", "kept2", "muddled0", "torn0"]
    assert sorted(question["scope"] for question in cli("review", "--list").json) == unsure
    assert len(cli("check", "a.py", "--output-format", "json").json) == len(unsure)
    assert ask().out == "There is nothing to ask.\n"


@pytest.mark.parametrize("answer", ["invariant 1", "invariant 50", "state 10"])
def test_a_model_that_never_says_input_gets_one_prompt_and_stores_nothing(ask, project, answer):
    project({"a.py": functions("loud", 30)})
    done = ask(others=answer, sure_input=answer)
    assert (done.code, ANSWERS.exists(), len(prompts())) == (2, False, 1)
    assert "contradicted 3 of the surest verdicts, so nothing was stored" in done.err


def test_a_model_that_takes_proofs_for_input_stores_nothing(ask, project):
    project({"proved.py": proved(2)})
    done = ask(others="input 90", proved="input 90")
    assert (done.code, ANSWERS.exists()) == (2, False)
    assert "proved.py:4 `size != 0`: we take it for invariant" in done.err


@pytest.mark.parametrize(
    ("sure", "plan", "code"),
    [
        (3, {"sure_invariant": "input 99"}, 0),
        (3, {"sure_input": "invariant 40"}, 0),
        (3, {"sure_input": "invariant 5"}, 2),
        (2, {"sure_input": "invariant 5"}, 0),
        (2, {"sure_input": "invariant 5", "others": "invariant 5"}, 2),
        (1, {"sure_input": "invariant 5", "others": "invariant 5"}, 0),
    ],
)
def test_a_model_is_rejected_only_for_firmly_contradicting_several_sure_input_checks(ask, project, sure, plan, code):
    project({"in.py": functions("sure_input", sure)})
    assert (ask("--all", **{"others": "input 90", **plan}).code, ANSWERS.exists()) == (code, not code)


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_each_assert_is_asked_about_once(ask, project, flags):
    project({"a.py": functions("loud", 30), "proved.py": proved(2)})
    assert ask(*flags, others="input 90").code == 0
    assert len(prompts()) > 2
    assert asked() == sorted(set(asked()))


def test_one_function_gives_one_control(ask, project):
    project({"in.py": functions("sure_input") + "    assert size > 1\n    assert size < 9\n"})
    assert ask(others="input 90", sure_input="invariant 5").code == 0
    assert sum(place.startswith("in.py") for place in asked()) == 1


@pytest.mark.parametrize("has_answers", [False, True])
def test_a_model_that_is_rejected_at_the_end_has_stored_none_of_its_earlier_answers(ask, project, has_answers):
    if has_answers:
        ask(others="input 90")
    before = has_answers and ANSWERS.read_bytes()
    project({"c.py": functions("other", 30), "in.py": functions("sure_input", 2)})
    done = ask(others="invariant 1", sure_input="invariant 1")
    assert (done.code, "Saved" in done.out, ANSWERS.exists() and ANSWERS.read_bytes()) == (2, False, before)
    assert len(prompts()) == 3


def test_what_a_person_answers_while_the_model_thinks_stays(ask, project):
    project({"mine.json": '{"a.py::loud0::size!=\\"loud0\\"": {"kind": "state"}, "version": 1}'})
    ask(command=f"cp mine.json {ANSWERS}; {MODEL}", others="input 90")
    assert (stored()["loud0"], stored()["quiet0"]["by"]) == ({"kind": "state"}, "model")


def test_an_invariant_lapses_when_the_evidence_for_input_has_grown(ask, cli, scores):
    ask(others="invariant 5")
    assert (cli("check", "-n", "b.py").code, ask("-n").out) == (0, "There is nothing to ask.\n")
    scores(lambda _: 2.0)
    assert cli("check", "-n", "b.py").code == 1
    ask("-n", "b.py", others="invariant 5")
    assert (asked(), cli("check", "-n", "b.py").code) == (["b.py:2"], 0)


def test_the_time_in_a_server_s_queue_is_allowed_for(ask, project):
    project({"a.py": functions("loud", 40)})
    stuck = f"if [ -e seen ]; then sleep 1000; fi; touch seen; {MODEL}"
    assert "did not end within 6 seconds" in ask("--ask-timeout", "2", command=stuck, others="input 90").err


def test_what_is_missing_is_asked_once_more_and_never_guessed(ask):
    done = ask(loud="input 90", quiet="perhaps")
    assert (done.code, list(stored()), asked().count("b.py:2"), asked().count("a.py:2")) == (0, ["loud0"], 2, 1)
    assert "1 question got no answer" in done.err


def test_a_failure_keeps_the_earlier_batches_and_the_next_run_goes_on(ask, project):
    project({"a.py": functions("loud", 29)})
    failing = f"if [ -e seen ]; then echo no credit >&2; exit 7; fi; touch seen; {MODEL}"
    done = ask(command=failing, others="input 90")
    assert (done.code, len(stored())) == (2, 9)
    assert done.err == "error: the command of --ask exited with code 7; its last words:\n  no credit\n"
    assert "Asking 21 questions" in ask(others="input 90").out
    assert len(stored()) == 30
    assert max(prompt.count("\n### ") for prompt in prompts()) == 12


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
    assert len([line for prompt in prompts() for line in prompt.splitlines() if line.startswith("#")]) == 6
    assert len(stored()["loud"]["reason"]) == 200
    for shown in done.out, cli("explain", ".").out:
        assert r"\x1b]0;title\x07" in shown
        assert shown.replace("\n", "").isprintable()


def test_the_benchmark_s_record_replays_by_assert(ask, project):
    rows = ["package path line kind percent failure", "p b.py 2 input 95 ", "other a.py 2 input 95 "]
    project({"record.tsv": "\n".join(rows).replace(" ", "\t")})
    replay = Path(__file__).parents[2] / "benchmarks" / "replay.py"
    ask(command=shlex.join([sys.executable, "-IS", str(replay), "record.tsv", "p"]))
    assert stored() == {"quiet0": {"kind": "input", "by": "model", "chance": 0.95, "reason": "recorded"}}


def test_two_formats_merge_by_union_and_a_person_wins(project, verdicts):
    line = '  "a.py::loud0::size!=\\"loud0\\"": {"kind": %s},\n'
    model, person = line % '"input", "by": "model", "chance": 1, "reason": ""', line % '"state"'
    project({"a.py": functions("loud"), ANSWERS: f'{{\n{person}  "version": 1\n{model}  "version": 2\n}}\n'})
    assert verdicts()["a.py:2"]["kind"] == "state"


@pytest.mark.parametrize("fields", ['"chance": 2, "reason": ""', '"chance": "1", "reason": ""', '"chance": 1'])
def test_a_damaged_answer_of_a_model_is_an_error(project, cli, fields):
    project({"a.py": "", ANSWERS: f'{{"a.py::f::x": {{"kind": "input", "by": "model", {fields}}}, "version": 2}}'})
    assert "is malformed" in cli("check").err
