"""What leaves the machine: the prompts, and `review --list`, which shows them beforehand."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint.ask.masking import masked

MODEL = shlex.join([sys.executable, "-IS", str(Path(__file__).with_name("model.py"))])
CONNECT = "def connect(retries):\n    assert retries > 0\n"


@pytest.fixture
def sent(cli):
    """All the prompts of a command."""

    def run(*arguments):
        Path("plan.json").write_text('{"others": "input 90"}')
        done = cli(*arguments, "--ask", MODEL)
        assert done.code == 0, done.err
        return "".join(path.read_text(encoding="utf-8") for path in Path().glob("*.prompt"))

    return run


def test_a_question_stands_alone_and_the_list_has_the_same_text(project, cli, sent):
    filler = "".join(f"        step_{n} = 'some work that is done before the check, {n}'\n" for n in range(60))
    reader = f'''\
class _Reader:
    """Reads blocks.

    More about it."""

    @staticmethod
    def read(data):
        """Takes a header apart."""
        header = data[:4]
{filler}        assert header[0] == 7
        return header
'''
    caller = "from pkg._reader import _Reader\ndef load(path):\n    data = open(path).read()\n    _Reader.read(data)\n"
    project({"pkg/__init__.py": caller, "pkg/_reader.py": reader})
    [text] = [question["question"] for question in cli("review", "--list", "--all").json]
    wanted = "1|class _Reader", "Reads blocks", "@staticmethod", "Takes a header", "header = data[:4]", "step_59"
    wanted += "70>    assert header", "- In `load` of pkg/__init__.py:\n2|def load(path):\n3|  data = open(path)"
    assert [words for words in wanted if words not in text] == []
    assert [words for words in ("step_0 ", "More about", "%", "invariant") if words in text] == []
    assert len(text) < 1200
    escaped = text.replace("@", "\\@")  # or Gemini CLI would attach a file
    assert f" pkg/_reader.py:70\n{escaped}\n" in sent("review", "--all")


def test_a_question_shows_the_calls_that_bring_its_value_and_where_its_function_is_handed_on(project, cli):
    buffer = "class Buffer:\n def __init__(self, size):\n  self.size = size\n def fill(self):\n  assert self.size\n"
    user = "from pkg.a import Buffer\ndef _start(loop):\n b = Buffer(32)\n loop.call_later(1, b.fill)\n"
    project({"pkg/__init__.py": "", "pkg/a.py": buffer, "pkg/b.py": user})
    [text] = [question["question"] for question in cli("review", "--list", "--all").json]
    own, constructor = text.split("Uses of `Buffer` outside tests: 1.")
    assert "self.size = size" in own
    assert re.search(r"- Perhaps in `_start` of pkg/b.py:\n[^-]*b.fill", own)
    assert "Buffer(32)" in constructor


def test_the_asserts_of_a_function_share_its_code_and_its_calls(project, sent):
    checks = "".join(f"    assert size != {number}\n" for number in range(4))
    project({"pkg/__init__.py": "", "pkg/a.py": f"def fill(size):\n{checks}def start():\n    fill(99)\n"})
    prompt = sent("review", "--all")
    assert [prompt.count(code) for code in ("def fill", "size != 1", "size != 3", "fill(99)", "###")] == [1, 1, 1, 1, 4]


def test_the_list_has_every_line_that_is_sent(project, cli, sent, scored_by_name):
    copy = "def loud{0}(size):\n    near_copy_{0} = 1\n    assert size\n"
    control = "def sure_input(size):\n    only_in_a_control = 1\n    assert size > 1\n"
    project({"a.py": copy.format(1), "b.py": copy.format(2), "c.py": control})
    listed = json.dumps(cli("review", "--list").json)
    code = re.findall(r"^\d+[|>](.*)", sent("review"), re.MULTILINE)
    assert (len(code), [line for line in code if line not in listed]) == (9, [])


def test_convert_lists_the_very_prompts_that_it_would_send_and_runs_nothing(project, cli, sent):
    settled = "def settled(size):\n    only_near_a_settled_check = 1\n    assert size  # assertlint: input\n"
    root = project({"pkg/__init__.py": "", "pkg/a.py": CONNECT, "pkg/b.py": settled})
    before = sorted(root.rglob("*"))
    listed = cli("convert", "-n", "--list", "--ask", "touch asked", "--verify", "touch verified")
    assert (listed.code, sorted(root.rglob("*")), "only_near_a_settled_check" in listed.out) == (0, before, True)
    assert listed.out == cli("convert", "--list").out == sent("convert", "--diff")
    assert cli("convert", "--list").out == ""


@pytest.mark.parametrize("command", [("review", "--all"), ("convert", "--diff")])
def test_only_files_that_would_be_checked_are_quoted(project, sent, command):
    user = (
        "from pkg.a import connect\ndef start(n):\n    if n:\n        raise KeyError('{0} one')\n    connect('{0}')\n"
    )
    names = "pkg/ignored.py", "pkg/excluded.py", "pkg/flagged.py", "tests/test_a.py", "pkg/plain.py"
    project({name: user.format(f"from {name}") for name in names})
    project({"pyproject.toml": "[tool.assertlint]\nexclude = ['excluded.py']", ".gitignore": "ignored.py"})
    project({"pkg/__init__.py": "", "pkg/a.py": CONNECT})
    subprocess.run(["git", "init", "-q"], check=True)
    prompt = sent(*command, "--extend-exclude", "flagged.py")
    assert [name for name in names if name in prompt] == ["pkg/plain.py"]


def test_a_secret_is_hidden_in_the_prompt_and_in_the_list(project, cli, sent):
    caller = "from pkg.a import connect\nconnect(3, password='hunter2')\n"
    project({"pkg/__init__.py": caller, "pkg/a.py": CONNECT.replace(":\n", ":\n    API_KEY = 'hunter2'\n")})
    for text in cli("review", "--list", "--all").out, sent("review", "--all"):
        assert ("hunter2" in text, "password=" in text, "API_KEY =" in text) == (False, True, True)


@pytest.mark.parametrize(
    "code",
    [
        "SECRET_KEY = 'hunter2'",
        "self.password: Final[str] = b'hunter2'",
        "def connect(host, password='hunter2', user='kept'): ...",
        "connect(token='hunter2', user='kept')",
        "{'password': 'hunter2 and more', 'user': 'kept'}",
        "settings['db']['password'] = 'hunter2 and more'",
        "os.environ.get('DB_PASSWORD', 'hunter2')",
        "PASSWORD = os.getenv('kept', 'hunter2')",
        "assert password == 'hunter2', 'kept'",
        "user.set_password('hunter2')",
        "PRIVATE_KEY = (\n    'hunter2 one'  # it's long\n    'hunter2 two'\n)\nuser = 'kept'",
        'SECRET = """\nhunter2\n"""\nuser = "kept"',
        "API_KEY = \\\n    'hunter2'",
        "PASSWORDS = ['hunter2', 'hunter2']",
        "URL = 'postgres://kept:hunter2@host/db'",
    ],
)
def test_a_string_with_a_secret_name_is_hidden(code):
    hidden = masked(code)
    assert "hunter2" not in hidden
    assert [hidden.count(part) for part in ("kept", "\n")] == [code.count(part) for part in ("kept", "\n")]


@pytest.mark.parametrize(
    "code",
    [
        "assert password, 'the password is empty'",
        "raise TokenError('it has expired')",
        "if token == '(': kind = 3",
        "password = request.form['password']",
        "log(f'token={kind}', 'later')",
    ],
)
def test_other_strings_are_left_as_they_are(code):
    assert masked(code) == code
