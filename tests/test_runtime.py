import ast
import copy
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint import runtime
from assertlint.runtime import (
    Failure,
    InputError,
    InvalidStateError,
    InvalidTypeError,
    InvalidValueError,
    attempt,
    throw_unless,
    unwrap,
)

ERRORS = [InputError, InvalidValueError, InvalidTypeError, InvalidStateError]
COPIERS = [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]

pytestmark = pytest.mark.skipif(sys.flags.dev_mode, reason="-X dev turns the debug prefix on for good")


@pytest.fixture(autouse=True)
def no_debug(monkeypatch):
    monkeypatch.delenv("ASSERTLINT_DEBUG", raising=False)


@pytest.fixture
def debug(no_debug, monkeypatch):
    monkeypatch.setenv("ASSERTLINT_DEBUG", "1")


@pytest.fixture
def copied(tmp_path):
    return Path(shutil.copy(runtime.__file__, tmp_path / "_checks.py"))


def failing(*arguments):
    throw_unless(False, *arguments)


FAILING = f"test_runtime.py:failing:{failing.__code__.co_firstlineno + 1}"


def caught(function, *arguments):
    with pytest.raises(Exception) as raised:
        function(*arguments)
    return raised.value


def test_a_passing_check_tests_the_condition_once_and_makes_no_message():
    calls = []

    class Condition:
        def __bool__(self):
            calls.append("bool")
            return True

    throw_unless(Condition(), lambda: calls.append("message"))
    assert calls == ["bool"]


@pytest.mark.parametrize(
    ("error", "builtin"),
    [(InvalidValueError, ValueError), (InvalidTypeError, TypeError), (InvalidStateError, RuntimeError)],
)
def test_each_error_is_its_builtin_and_an_assertion_error(error, builtin):
    raised = caught(failing, "no", error)
    assert type(raised) is error
    kinds = {ValueError, TypeError, RuntimeError, AssertionError, InputError}
    assert {kind for kind in kinds if isinstance(raised, kind)} == {builtin, AssertionError, InputError}


def test_without_a_message_the_error_has_no_arguments():
    error = caught(failing)
    assert (type(error), error.args, str(error)) == (InvalidValueError, (), "")


@pytest.mark.parametrize("message", ["text", "", 0, b"raw", (1, 2), (), ["a"], {"a": 1}, KeyError("k"), None, len])
def test_any_message_behaves_as_in_an_assert(message):
    expected = caught(exec, compile("assert False, message", "<assert>", "exec", optimize=0), {"message": message})
    plain = [] if message is None or callable(message) else [message]
    for given in [lambda: message, *plain]:
        error = caught(failing, given)
        assert (error.args, str(error)) == (expected.args, str(expected))


def test_the_location_is_kept_out_of_the_text():
    error = caught(failing, "no")
    assert (str(error), error.location) == ("no", FAILING)


@pytest.mark.parametrize("error", [*ERRORS, ValueError, AssertionError])
def test_debug_starts_the_text_with_the_location(debug, error):
    assert str(caught(failing, "no", error)) == f"Failed at {FAILING}: no"
    assert str(caught(failing, None, error)) == f"Failed at {FAILING}"


@pytest.mark.parametrize("error", [InvalidValueError, ValueError])
def test_debug_keeps_a_message_that_is_not_text(debug, error):
    assert caught(failing, {"code": 7}, error).args == ({"code": 7},)


def test_only_1_turns_debug_on(monkeypatch):
    monkeypatch.setenv("ASSERTLINT_DEBUG", "0")
    assert str(caught(failing, "no")) == "no"


class TooBigError(InvalidValueError):
    def __init__(self, size):
        super().__init__(f"{size} is too big")


class MissingFileError(InputError, OSError):
    pass


@pytest.mark.parametrize("error", [*ERRORS, TooBigError, MissingFileError])
def test_a_plain_raise_has_a_location_even_in_a_constructor(error):
    class Box:
        def __init__(self):
            raise error(9)

    assert caught(Box).location == f"test_runtime.py:__init__:{Box.__init__.__code__.co_firstlineno + 1}"
    assert caught(failing, 9, error).location == FAILING


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("error", ERRORS)
def test_a_copy_keeps_the_location_and_has_one_prefix(debug, copier, error):
    again = copier(copier(caught(failing, "no", error)))
    assert (type(again), again.args, again.location) == (error, ("no",), FAILING)
    assert str(again) == f"Failed at {FAILING}: no"


def test_a_failure_is_false_and_holds_its_message():
    failure = Failure("no")
    assert (bool(failure), failure.message, str(failure), repr(failure)) == (False, "no", "no", "Failure('no')")


@pytest.mark.parametrize("copier", COPIERS)
def test_unwrap_raises_with_the_place_that_made_the_failure(copier):
    def make():
        return Failure("no")

    error = caught(unwrap, copier(make()))
    assert (type(error), str(error)) == (InvalidValueError, "no")
    assert error.location == f"test_runtime.py:make:{make.__code__.co_firstlineno + 1}"


@pytest.mark.parametrize("value", [0, (), None, False, "text"])
def test_good_results_pass_through_even_when_false(value):
    assert unwrap(attempt(lambda: value)) is value


def test_attempt_passes_its_arguments_on():
    assert attempt(dict, [("a", 1)], function=2) == {"a": 1, "function": 2}


def test_attempt_then_unwrap_raises_the_same_error(debug):
    failure = attempt(failing, "no", InvalidTypeError)
    assert failure.message == "no"
    error = caught(unwrap, failure)
    assert (type(error), str(error)) == (InvalidTypeError, f"Failed at {FAILING}: no")


@pytest.mark.parametrize("error", [AssertionError, ValueError, TypeError, RuntimeError])
def test_attempt_lets_every_other_error_through(error):
    assert type(caught(attempt, failing, "no", error)) is error


def python_38():
    candidates = [shutil.which("python3.8"), *Path.home().glob(".pyenv/versions/3.8.*/bin/python")]
    for candidate in filter(None, candidates):
        if subprocess.run([candidate, "-c", ""], capture_output=True).returncode == 0:
            return candidate
    return pytest.skip("Python 3.8 is not installed")


SCRIPT = """\
import pickle
from _checks import attempt, throw_unless, unwrap
def check(n):
    throw_unless(n > 0, lambda: f"{n} is not positive")
unwrap(pickle.loads(pickle.dumps(attempt(check, -1))))
"""


@pytest.mark.parametrize("find_python", [lambda: sys.executable, python_38], ids=["current", "3.8"])
@pytest.mark.parametrize(("flags", "prefix"), [(["-OO"], ""), (["-O", "-X", "dev"], "Failed at app.py:check:4: ")])
def test_the_copied_file_works_alone_under_optimization(copied, find_python, flags, prefix):
    (copied.parent / "app.py").write_text(SCRIPT)
    command = [find_python(), "-E", "-S", *flags, "app.py"]
    done = subprocess.run(command, cwd=copied.parent, capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == f"_checks.InvalidValueError: {prefix}-1 is not positive"


def test_the_file_has_no_assert_and_the_grammar_of_3_8(copied):
    tree = ast.parse(copied.read_bytes(), feature_version=(3, 8))
    assert not any(isinstance(node, ast.Assert) for node in ast.walk(tree))


def tool(copied, *arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=copied.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("length", "target"), [("79", "py38"), ("88", "py310"), ("100", "py312"), ("120", "py314")])
def test_the_file_suits_a_project_s_own_ruff_settings(copied, length, target):
    options = ["--isolated", "--no-cache", "--line-length", length, "--target-version", target, copied.name]
    tool(copied, "ruff", "format", "--diff", *options)
    tool(copied, "ruff", "check", "--select", "ALL", "--ignore", "CPY001,PTH119,SLF001", *options)


NARROWING = """\
from typing_extensions import assert_type
from _checks import Failure, attempt, unwrap

def parse(text: str) -> int: return int(text)
def shape() -> tuple[int, ...] | Failure: return ()

result = attempt(parse, "1")
assert_type(result, int | Failure)
if result:
    assert_type(result, int)
if isinstance(result, Failure):
    assert_type(result, Failure)
else:
    assert_type(result, int)
assert_type(unwrap(result), int)
assert_type(unwrap(shape()), tuple[int, ...])
assert_type(unwrap(attempt(shape)), tuple[int, ...])
"""


@pytest.mark.parametrize("optional", ["--no-implicit-optional", "--implicit-optional"])
def test_strict_mypy_accepts_the_file_and_narrows_results(copied, optional):
    (copied.parent / "app.py").write_text(NARROWING)
    tool(copied, "mypy", "--strict", "--warn-unreachable", optional, "--cache-dir", os.devnull, "app.py", copied.name)
