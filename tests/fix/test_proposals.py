"""A statement from a model or an answers file is written only if it is the project's, with a harmless message."""

import json
import textwrap
from pathlib import Path

import pytest

ERRORS = '''
import sys

class Invalid(ValueError):
    """The order cannot be taken."""

class BadField(Exception):
    def __init__(self, message, field, value=None):
        super().__init__(f"{field}: {message}")

class Unused(Exception):
    pass

def fatal(message, code=1):
    print(message)
    sys.exit(code)

def complain(message):
    print(message)
'''
OLD = """
from aiohttp import web
from fastapi import HTTPException, status
from flask import abort
from pkg import errors

def old(width):
    if width < 0:
        raise errors.Invalid("it is negative")
    if width > 9:
        raise errors.BadField("it is too wide", "width", value=width)
    if width == 5:
        errors.fatal("it is five")
    if width == 6:
        errors.complain("it is six")
    if width == 7:
        raise HTTPException(status_code=status.HTTP_403_FORBIDDEN, detail="it is seven")
    if width == 8:
        abort(404, "it is eight")
    if width == 4:
        abort(200, "it is four")
    if width == 3:
        raise web.HTTPFound("it is three")
"""
NEW = """
import os

def new(self, size, rows, password, spare):
    key = os.environ["SERVICE_TOKEN"]
    if spare:
        sometimes = rows["spare"]
    assert size > 0
    later = rows["first"]
    return self.name, self.close(), key, later
"""
VIEW = """
import os
from flask import Flask, request
app = Flask(__name__)

@app.route("/")
def view(size):
    home = os.environ["HOME"]
    name = request.args["name"]
    assert size > 0
"""


@pytest.fixture
def propose(project, cli, tmp_path):
    """Stores a statement as a cloned answers file would, and converts. Gives the lines that the assert became."""

    def run(statement, new=NEW, files=()):
        package = {"pkg/__init__.py": "", "pkg/errors.py": ERRORS, "pkg/old.py": OLD, "pkg/new.py": new}
        project({**package, "pyproject.toml": '[tool.assertlint]\nstyle = "project"\n', **dict(files)})
        row = new.lstrip("\n").partition("assert ")[0].count("\n") + 1
        answer = {"filename": "pkg/new.py", "row": row, "kind": "input", "failure": 'raise ValueError("placeholder")'}
        assert cli("review", "--record", "-", stdin=json.dumps([answer])).code == 0
        answers = tmp_path / ".assertlint-answers.json"
        answers.write_text(answers.read_text().replace(json.dumps(answer["failure"]), json.dumps(statement)))
        run.result = cli("convert", "pkg/new.py")
        assert run.result.code == 0
        before = textwrap.dedent(new).splitlines()
        lines = (tmp_path / "pkg/new.py").read_text().splitlines()
        return "\n".join(line.strip() for line in lines if line not in before)

    return run


def is_refused(propose, *arguments):
    propose(*arguments)
    return "refused" in propose.result.out + propose.result.err


@pytest.mark.parametrize(
    "statement",
    [
        'raise TypeError("no good")',
        'raise ImportError("no good")',
        'raise errors.Invalid(f"{size!r} is no good")',
        'raise errors.BadField("no good", "size", value=size)',
        'raise errors.BadField("no good", field="size")',
        'errors.fatal("no good", code=2)',
        'raise HTTPException(status_code=status.HTTP_409_CONFLICT, detail="no good")',
        'raise HTTPException(422, "no good")',
        'abort(403, description="no good")',
        'raise ValueError(f"{size:.2f}, {len(rows)} rows, {self.name}")',
        'raise ValueError(f"a {type(size).__name__}, {len(password)} long")',
    ],
)
def test_a_way_of_the_project_or_a_built_in_error_is_written(propose, statement):
    assert statement in propose(statement)


def test_a_class_is_spelled_and_imported_as_the_project_does(propose):
    written = propose('raise Invalid("no good")')
    assert "from pkg import errors" in written
    assert 'raise errors.Invalid("no good")' in written


@pytest.mark.parametrize(
    "statement",
    [
        "pass",
        'return ValueError("x y")',
        'raise ValueError("x y"); os.remove("f")',
        'raise ValueError("x y"',
        "raise ValueError",
        "raise ValueError()",
        'ValueError("x y")',
        'os.system("x y")',
        'raise os.system("x y")',
        'raise eval("1 + 1")',
        'raise type("x y")',
        'print("x y")',
        'errors.complain("x y")',
        'raise errors.Unused("x y")',
        'raise other.Invalid("x y")',
        'raise KeyboardInterrupt("x y")',
        'raise StopIteration("x y")',
        'raise SystemExit("x y")',
        'raise UserWarning("x y")',
        'raise UnicodeDecodeError("x y")',
        'raise ValueError("x y", os.getcwd())',
        'raise ValueError("x y") from os.getcwd()',
        'raise ValueError(*["x y"])',
        'raise errors.BadField("x y")',
        'raise errors.BadField("x y", "size", colour="red")',
        'raise errors.BadField("x y", os.getcwd())',
        'raise errors.BadField("x y", "size", value=password)',
        'raise errors.BadField("x y", "__message__")',
        'errors.fatal("x y", code=0)',
        'errors.fatal("x y", code=None)',
        'abort("x y")',
        'raise web.HTTPFound("x y")',
        'abort(200, "x y")',
        'raise HTTPException(detail="x y")',
        "raise ValueError(size)",
        'raise ValueError("x " + os.getcwd())',
        'raise ValueError("{0.__class__} x".format(size))',
        'raise ValueError("x \\x1b[2J")',
        "raise ValueError(" + "(" * 400 + ")" * 401,
    ],
)
def test_anything_else_falls_back_to_the_offline_statement(propose, statement):
    assert "size must be positive" in propose(statement)
    assert "refused" in propose.result.out + propose.result.err


@pytest.mark.parametrize(
    "field",
    [
        "unknown",
        "later",
        "sometimes",
        "self.other",
        "self.close",
        "self.close()",
        "rows['spare']",
        "rows['first']",
        "rows['other']",
        "size + 1",
        "(x := 1)",
        "len(os.getcwd())",
        "size:{size}",
        "size:9999999",
        "password",
        "key",
        "os.environ",
        "os.environ['SERVICE_TOKEN']",
        "type(size).__name__.__class__",
    ],
)
def test_a_field_must_be_at_hand_and_no_secret(propose, field):
    assert is_refused(propose, f'raise ValueError(f"got {{{field}}}")')


@pytest.mark.parametrize(
    ("condition", "field", "is_safe"),
    [
        ("item is not None", "item.name", False),
        ("item and item.name", "item.name", False),
        ("item.size > 0", "item.name", True),
        ("isinstance(item, list)", "len(item)", False),
        ("isinstance(item, float)", "item:.2f", False),
        ("len(item) == 2", "len(item)", True),
        ("len(item) == 2", "item[1]", False),
        ("item[0] > 0", "item[0]", True),
        ("item[0] > 0", "item[1]", False),
        ("(count := len(item)) > 1", "count", True),
        ("item == password", "item", False),
    ],
)
def test_a_field_must_not_fail_for_the_very_value_that_is_refused(propose, condition, field, is_safe):
    new = f"def new(item, password):\n    assert {condition}\n    return item.name, item[1]\n"
    assert is_refused(propose, f'raise ValueError(f"got {{{field}}}")', new) != is_safe


def test_a_subscript_that_was_read_on_the_way_may_be_shown(propose):
    new = "def new(rows):\n    size = len(rows['first'])\n    assert size > 0\n"
    assert not is_refused(propose, "raise ValueError(f\"not {rows['first']}\")", new)


@pytest.mark.parametrize("arguments", ['True, "no good"', 'holds=True, text="no good"'])
def test_a_helper_that_tests_never_gets_the_models_condition(propose, arguments):
    helper = "def require(holds, text):\n    if not holds:\n        raise ValueError(text)\n"
    old = helper + 'def old(width):\n    require(width > 0, "it is narrow")\n'
    written = propose(f"require({arguments})", NEW, {"pkg/old.py": old})
    assert "size > 0" in written
    assert "True" not in written


@pytest.mark.parametrize(("value", "is_sent"), [("size", True), ("home", False)])
def test_a_reply_gets_no_value_of_the_server_in_another_argument(propose, value, is_sent):
    old = 'from pkg.errors import BadField\ndef old(home):\n    if home:\n        raise BadField("no way", home)\n'
    assert is_refused(propose, f'raise BadField("no good", {value})', VIEW, {"pkg/old.py": old}) != is_sent


def test_the_secret_that_a_condition_asks_for_is_not_repeated(propose):
    new = 'def new(password):\n    assert password == "open sesame"\n'
    assert is_refused(propose, 'raise ValueError("say open sesame")', new)


@pytest.mark.parametrize(("field", "is_sent"), [("size", True), ("name", True), ("home", False), ("len(home)", False)])
def test_a_reply_shows_only_what_the_client_sent(propose, field, is_sent):
    assert is_refused(propose, f'abort(400, f"not {{{field}}}")', VIEW) != is_sent


def test_the_authors_message_is_not_sent_either_if_it_shows_more(propose):
    assert is_refused(propose, "abort(400, MESSAGE)", VIEW.replace("> 0", '> 0, f"see {home}"'))


def test_nor_is_one_that_stays_for_the_sake_of_a_test(propose):
    new = VIEW.replace("> 0", '> 0, f"the size is too small for {home}"')
    tests = {"tests/test_view.py": 'def test_view(output):\n    assert "the size is too small for" in output\n'}
    assert is_refused(propose, 'abort(400, "too small")', new, tests)


@pytest.mark.parametrize(
    ("own", "repeated"),
    [
        ("'too small: %d' % size", '"too small: %d" % size'),
        ("'too ' 'small'", 'f"too small"'),
        ("explain(size)", "MESSAGE"),
    ],
)
def test_a_message_that_is_repeated_stays_as_its_author_wrote_it(propose, own, repeated):
    new = f"def new(size):\n    assert size > 0, {own}\n"
    assert f"raise TypeError({own})" in propose(f"raise TypeError({repeated})", new)


def test_the_error_that_is_being_handled_may_be_the_cause(propose):
    new = "def new(size):\n    try:\n        int(size)\n    except KeyError as error:\n        assert size > 0\n"
    assert 'raise ValueError("no good") from error' in propose('raise ValueError("no good") from error', new)


def test_a_method_that_never_returns_is_found_by_the_name_of_its_object(propose):
    hub = "import sys\nclass Hub:\n    def fatal(self, text):\n        sys.exit(text)\n"
    old = 'def old(hub, log, width):\n    if width:\n        {}.fatal("it is wide")\n'
    new = "def new(hub, log, size):\n    assert size > 0\n"
    for name, is_known in ("hub", True), ("log", False):
        files = {"pkg/hub.py": hub, "pkg/old.py": old.format(name), ".assertlint-answers.json": '{"version": 2}'}
        assert is_refused(propose, f'{name}.fatal("no good")', new, files) != is_known


def test_the_ways_that_are_listed_are_real_and_come_from_checked_files(project, cli):
    package = {"pkg/__init__.py": "", "pkg/errors.py": ERRORS, "pkg/old.py": OLD, "pkg/new.py": NEW}
    other = 'def other(width):\n    if width:\n        raise LookupError("from elsewhere")\n'
    project({**package, "pkg/local.py": other, "pkg/_vendor/six.py": other, "pkg/test_old.py": other})
    project({".gitignore": "local.py\n", "pyproject.toml": "[tool.assertlint]\n"})
    (question,) = json.loads(cli("review", "--list", "--all", "pkg/new.py").out)
    listed = json.dumps(question["failures"])
    for expected in "errors.Invalid('it is negative')", "errors.fatal(", "abort(404":
        assert expected in listed
    cli("convert", "--diff", "pkg/new.py", "--ask", "tee prompt.txt")
    assert "derives from ValueError; The order cannot be taken." in Path("prompt.txt").read_text()
    assert "complain" not in listed
    assert "elsewhere" not in listed


def test_the_usual_class_of_a_package_is_listed_however_far_away_it_is_raised(project, cli):
    check = "def check_{0}(width):\n    if width:\n        raise {1}('it is wide')\n"
    rare = [f"Rare{letter}" for letter in "ABCDEFGHIJKL"]
    near = "".join(f"class {name}(Exception): ...\n" + check.format(name, name) for name in rare)
    near += "".join(check.format(number, "ValueError") for number in range(200))
    far = "from pkg.errors import Invalid\n" + "".join(check.format(number, "Invalid") for number in range(9))
    project({"pkg/__init__.py": "", "pkg/errors.py": ERRORS, "pkg/far/__init__.py": far, "pkg/a.py": near})
    project({"pkg/new.py": NEW, "pyproject.toml": "[tool.assertlint]\n"})
    (question,) = json.loads(cli("review", "--list", "--all", "pkg/new.py").out)
    assert "raise Invalid('it is wide')" in question["failures"]
