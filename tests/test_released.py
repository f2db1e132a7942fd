"""What earlier releases wrote and promised still works. Comments, rules and answers state the verdicts."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from libcst.codemod import CodemodContext

from assertlint import api, runtime
from assertlint.codemod import ThrowUnlessCommand
from assertlint.settings.load import settings_for

RELEASED = Path(__file__).parent.parent / "fixtures/released/580a1cc"
WITH_ANSWERS = RELEASED.with_name("de1a97f")
WITH_A_MODEL = RELEASED.with_name("9057b64")
ANSWERS = ".assertlint-answers.json"
FIRST_COMMANDS = "", "check", "explain", "rule", "init", "demo"
COMMANDS = *FIRST_COMMANDS, "review", "convert", "server"

CALLS = """
from shop.cart import Cart, ModelValidator, add
for call in lambda: add(2), lambda: add("2"), lambda: add(-1), Cart().close, lambda: ModelValidator.visit(3):
    try:
        print(call())
    except Exception as error:
        print(*(each.__name__ for each in type(error).__mro__[:-3]), error.args)
"""
PRINTED = """\
2
InvalidTypeError InputError AssertionError TypeError ('quantity must be an int',)
InvalidValueError InputError AssertionError ValueError ('quantity must be positive, not -1',)
InvalidStateError InputError AssertionError RuntimeError ('the cart is not open',)
ModelError ValueError ('the input must have rank 4',)
"""


@pytest.fixture
def shop(project):
    return Path(shutil.copytree(RELEASED, project({}), dirs_exist_ok=True))


def test_every_setting_is_read(shop):
    settings = settings_for("shop/cart.py")
    expected = {
        "codes": {"ASL001", "ASL002", "ASL003", "ASL005", "ASL006"},
        "min_confidence": "high",
        "exclude": ("scratch",),
        "extend_exclude": ("*_pb2.py",),
        "test_paths": ("spec",),
        "max_file_size": 500_000,
        "baseline": str(shop / "baseline.json"),
        "style": "throw-unless",
        "exceptions": "compatible",
        "runtime_module": "shop._checks",
        "line_length": 100,
        "public_api": ("shop.*",),
        "sources": ("shop.io.read",),
    }
    assert {name: getattr(settings, name) for name in expected} == expected
    assert "ASL001" not in settings_for("shop/old/a.py").codes
    first, second = settings.rules
    assert (first.path, first.class_name, first.decorator) == ("shop/*.py", "*Validator", "staticmethod")
    assert (first.condition.pattern, first.message.pattern) == ("rank", "must have")
    assert (first.kind, first.exception, first.fix) == ("input", "shop.errors.ModelError", "raise")
    assert (second.function, second.kind) == ("close", "state")


def test_the_baseline_hides_all_that_it_did_and_nothing_is_stale(shop, cli):
    code, out, err = cli("check")
    assert (code, err) == (0, "")
    assert "The baseline hides 7 known findings" in out


def test_writing_the_baseline_again_keeps_its_format_and_entries(shop, cli):
    cli("check", "--write-baseline", "baseline.json")
    old, new = (json.loads((folder / "baseline.json").read_text()) for folder in (RELEASED, shop))
    assert new["version"] == old["version"]
    assert [{field: entry[field] for field in old["entries"][0]} for entry in new["entries"]] == old["entries"]


@pytest.mark.parametrize("upgrade", [False, True])
def test_converted_code_runs_with_the_old_runtime_and_the_upgraded_one(shop, cli, upgrade):
    if upgrade:
        assert cli("init", "shop").code == 0
        assert (shop / "shop/_checks.py").read_bytes() == Path(runtime.__file__).read_bytes()
        assert (shop / "pyproject.toml").read_bytes() == (RELEASED / "pyproject.toml").read_bytes()
    assert subprocess.check_output([sys.executable, "-OSE", "-c", CALLS], text=True) == PRINTED


def test_new_fixes_run_with_the_old_runtime(shop, cli):
    cli("check", "--fix", "--no-baseline")
    script = "from shop.known import Till; Till().pay(0, [])"
    done = subprocess.run([sys.executable, "-OSE", "-c", script], capture_output=True, text=True)
    assert done.stderr.endswith("Error: amount must be positive\n")
    assert (shop / "shop/_checks.py").read_bytes() == (RELEASED / "shop/_checks.py").read_bytes()


def _fields(value, path=""):
    """Each field at any depth, with the type of what it holds."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in _fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in _fields(item, f"{path}[]")}
    return set() if value is None else {(path, type(value))}


def test_the_json_report_has_its_fields_and_findings(shop, cli):
    old, new = json.loads((shop / "report.json").read_text()), cli("check", "--no-baseline", "--output-format", "json")
    assert _fields(old) - _fields(new.json) == set()
    assert all(before.keys() <= after.keys() for before, after in zip(old, new.json, strict=True))
    for field in "code", "filename", "cell", "location", "end_location", "confidence":
        assert [finding[field] for finding in new.json] == [finding[field] for finding in old]


def _flags_and_choices(text):
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*|(?<=[{,])[\w-]+(?=[,}])", text))


@pytest.mark.parametrize(
    ("release", "command"),
    [(RELEASED, command) for command in FIRST_COMMANDS]
    + [(release, command) for release in (WITH_ANSWERS, WITH_A_MODEL) for command in COMMANDS],
)
def test_every_flag_is_still_there(cli, monkeypatch, release, command):
    monkeypatch.setenv("COLUMNS", "1000")
    pages = (release / "help.txt").read_text().split("usage: assertlint ")
    [page] = [page for page in pages if page.startswith(command or "[-h]")]
    # Descriptions mention flags too, such as Python's -O.
    declared = "\n".join(re.findall(r"^  (-.*?)(?:  |$)", page, re.MULTILINE))
    code, out, _ = cli(*command.split(), "--help")
    assert (code, _flags_and_choices(declared) - _flags_and_choices(out)) == (0, set())


def test_every_name_of_the_api_is_still_there(shop):
    assert {"FileError", "Finding", "Report", "check_paths", "check_source", "fix_source"} <= set(api.__all__)
    assert set(runpy.run_path("shop/_checks.py")["__all__"]) <= set(runtime.__all__)
    assert ThrowUnlessCommand(CodemodContext(), unsafe_fixes=True).unsafe_fixes
    report = api.check_paths(["shop/known.py", "missing.py"], settings={"select": ["ASL001"]})
    finding, [error] = report.findings[1], report.errors
    assert (finding.code, finding.path, finding.confidence) == ("ASL001", str(shop / "shop/known.py"), "high")
    assert (finding.start.row, finding.start.column, finding.end.row) == (8, 9, 8)
    assert (error.path, error.cause) == (str(shop / "missing.py"), "cannot be read: No such file or directory")
    evidence = finding.evidence[0]
    assert (evidence.place.path, evidence.place.row, evidence.place.column) == (finding.path, 8, 9)
    texts = finding.message, finding.exception, finding.fix_note, evidence.sentence, finding.fix.title
    assert {type(text) for text in (*texts, finding.fix.preview)} == {str}
    assert isinstance(finding.fix.safe, bool)
    text = "def f(n):\n    assert n  # assertlint: input\n"
    assert len(api.check_source(text, path="a.py", settings={})) == 1
    assert "raise ValueError" in api.fix_source(
        text, path="a.py", settings={"style": "raise", "exceptions": "builtin"}, unsafe=True
    )


@pytest.fixture
def depot(project):
    return Path(shutil.copytree(WITH_ANSWERS, project({}), dirs_exist_ok=True))


def test_every_answer_of_format_1_decides_and_teaches(depot, cli):
    old, new = json.loads((depot / "explain.json").read_text()), cli("explain", "depot", "--output-format", "json").json
    assert _fields(old) - _fields(new) == set()
    assert [(each["basis"], each["kind"]) for each in new[:-1]] == [("answer", each["kind"]) for each in old[:-1]]
    assert any(piece["sentence"].startswith("Answers bear on it") for piece in new[-1]["evidence"])


def test_a_person_s_answer_leaves_the_file_in_format_1(depot, cli):
    assert (
        cli("review", "--record", "-", stdin='[{"filename": "depot/stacks.py", "row": 2, "kind": "input"}]').code == 0
    )
    old, new = ((folder / ANSWERS).read_text().splitlines() for folder in (WITH_ANSWERS, depot))
    assert new[:-3] + new[-2:] == old
    assert list(json.loads("{" + new[-3].rstrip(",") + "}").popitem()[1]) == [
        "kind",
        "score",
        "evidence",
        "condition",
        "message",
    ]


def test_the_questions_have_their_fields(depot, cli):
    old = json.loads((depot / "questions.json").read_text())
    assert _fields(old) - _fields(cli("review", "--list", "--all").json) == set()


@pytest.fixture
def mill(project):
    return Path(shutil.copytree(WITH_A_MODEL, project({}), dirs_exist_ok=True))


def test_every_answer_of_format_2_decides_unless_it_hesitates(mill, cli):
    old, new = json.loads((mill / "explain.json").read_text()), cli("explain", "mill", "--output-format", "json").json
    assert _fields(old) - _fields(new) == set()
    assert [verdict["basis"] for verdict in new] == ["model", "model", "inference", "model", "answer"]
    for before, after in zip(old, new, strict=True):
        assert after["evidence"][0]["sentence"] == before["evidence"][0]["sentence"]
        assert after["kind"] == before["kind"] or after["basis"] == "inference"
    assert cli("review", "--all", "--ask", "false").out == "There is nothing to ask.\n"
    listed = json.loads((mill / "questions.json").read_text())
    assert _fields(listed) - _fields(cli("review", "--list", "--all").json) == set()


def test_a_file_of_format_2_is_written_back_as_it_was(mill, cli):
    assert cli("review", "--record", "-", stdin='[{"filename": "mill/grain.py", "row": 22, "kind": "input"}]').code == 0
    old, new = ((folder / ANSWERS).read_text().splitlines() for folder in (WITH_A_MODEL, mill))
    assert new[:-3] + new[-2:] == old[:-3] + old[-2:]
