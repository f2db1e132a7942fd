import pytest

from assertlint.ask.reply import read_reply

ASKED = ["q1a0f", "q2777"]
ANSWER = {"q1a0f": ("input", (0.85, "from a file", None), "")}


@pytest.mark.parametrize(
    "text",
    [
        "q1a0f input 85 from a file",
        "Sure! Here they are:\r\n\r\n```text\r\nq1a0f input 85 from a file\r\n```\r\nAnything else?",
        "- Q1A0F INPUT 85% from a file",
        "1. **q1a0f**: *Input* (85 %) - from a file",
        "• `q1a0f` `input` `85` from a file",
        "`q1a0f input 85 from a file`",
        "| 1 | q1a0f | input | 85% | from a file |",
        "### q1a0f pkg/input_2.py:31 input 85 — from a file",
        "ID: q1a0f, Kind: input, Percent: 85, Reason: from a file",
        '  {"id": "q1a0f", "kind": "input", "percent": 85, "reason": "from a file"},',
        '[\n  {\n    "id": "q1a0f",\n    "kind": "input",\n    "percent": 85,\n    "reason": "from a file"\n  }\n]',
        "**q1a0f**\nKind: input\nPercent: 85\nReason: from a file",
        '[{"id":"q9999","kind":"state","percent":5},{"id":"q1a0f","kind":"input","percent":85,"reason":"from a file"}]',
        "### q1a0f a.py:3\r\n**Input**, 85%: from a file",
        "q1a0f is input, 85 percent, from a file",
        "q1a0f\tinput\t0.85\tfrom a file",
        "\ufeff\x1b[1mq1a0f\x1b[0m input 85.0. from a file",
        "<think>\nq1a0f invariant 10 hm\nq2777 state 5\n</think>\nq1a0f input 85 from a file",
        "q1a0f invariant 10 hm</think>q1a0f input 85 from a file",
        "Thinking...\nq1a0f invariant 10 hm\n...done thinking.\n\nq1a0f input 85 from a file",
        "[Start thinking]\nq1a0f invariant 10 hm\n\n[End thinking]\n\nq1a0f input 85 from a file [end of text]",
        "q1a0f input 85 from a fi\x1b[2D\x1b[K\nfile",
        "q1a0f input 85 from \x1b[K\na file",
        "At first I took q1a0f invariant 10 for right.\nq1a0f input 85 from a file",
        "q1a0f input 60 first try\nq1a0f input 85 from a file\nq9999 input 85 was not asked",
        "q2777 input\nq1a0f input 85 from a file",
    ],
)
def test_an_answer_is_read_as_models_write_it(text):
    assert read_reply(text, ASKED) == ANSWER


@pytest.mark.parametrize(("written", "chance"), [("0", 0), ("1", 0.01), ("0.5%", 0.005), ("1.0", 1), ("100", 1)])
def test_a_chance_is_a_percentage_unless_it_is_plainly_a_fraction(written, chance):
    assert read_reply(f"q2777 state {written}", ASKED) == {"q2777": ("state", (chance, "", None), "")}


@pytest.mark.parametrize(
    "text",
    [
        "q1a0f input from a file of 85 lines",
        "q1a0f input\n2. q2777 is harder",
        "q1a0f 85 from a file",
        "q1a0f not input 85",
        "q1a0f input or state 50",
        "q1a0f input 850",
        "q1a0f input -5",
        "q1a0f input 1e9",
        "q1a0f input 0,85",
        "q1a0f is not input 85",
        "q1a0f\nq9999\ninput 85",
        "q1a0f0 input 85",
        "q1a0f input 85\nq1a0f invariant 10",
        "<think>\nq1a0f input 85 but I was cut off",
        "[Start thinking]\nq1a0f input 85 but I was cut off",
        "q1a0f failure: raise ValueError('no verdict')",
        "q1a0f " + "-" * 100_000,
    ],
    ids=lambda text: text[:40],
)
def test_what_is_not_plainly_an_answer_is_none(text):
    assert read_reply(text, ASKED) == {}


def test_a_reason_keeps_the_sign_of_its_first_number():
    assert read_reply("q2777 input 85 - -1 is passed", ASKED)["q2777"].opinion.reason == "-1 is passed"


@pytest.mark.parametrize(
    "line",
    [
        "q1a0f failure: {}",
        "- **q1a0f** failure: `{}`",
        "Q1A0F **Failure:** {}",
        "`q1a0f failure: {}`",
        "  failure: {}",
        "q2777 invariant 5\nq1a0f failure: {}\nq9999 failure: raise Other()",
        "q1a0f failure: raise First()\nq1a0f failure: {}",
    ],
)
def test_a_statement_is_read_as_models_write_it(line):
    statement = 'raise Bad(f"q2777 input 99: {size!r}")'
    replies = read_reply("q1a0f input 85\n" + line.format(statement), ASKED)
    assert [(name, reply.failure) for name, reply in replies.items() if reply.kind == "input"] == [("q1a0f", statement)]


def test_a_statement_is_put_together_again_and_loses_the_escapes_of_the_prompt():
    text = "q1a0f input 85\nq1a0f failure: raise Bad('expected na\x1b[2D\x1b[K\nname\\@host')"
    assert read_reply(text, ASKED)["q1a0f"].failure == "raise Bad('expected name@host')"


def test_a_statement_without_an_id_is_not_given_to_an_earlier_answer():
    assert read_reply("q1a0f input 85\nq2777 is input too\nfailure: raise Bad('x')", ASKED)["q1a0f"].failure == ""
