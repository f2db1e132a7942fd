"""`--style project`: a check is written as the project's own are, where that is shown to work."""

import subprocess
import sys
import textwrap

import pytest
from libcst import parse_module
from libcst.codemod import CodemodContext

from assertlint import api
from assertlint.codemod import ThrowUnlessCommand

ERRORS = """
class Invalid(Exception):
    pass

class BadField(ValueError):
    def __init__(self, msg, attr, obj=None):
        super().__init__(f"{attr}: {msg}")
"""
NEW = 'def new(size):\n    assert size > 0, "too small"\n    return size\n'
EVERY_ASSERT = '[[tool.assertlint.rules]]\npath = "**"\nkind = "input"\n'


def checks(failure, imports="", head="def old(width):"):
    body = f"    if width < 0:\n        {failure}\n    if width > 9:\n        {failure}\n"
    return f"{imports}\n{head}\n" + body.replace("...", '"not a good width"')


RAISES_INVALID = checks("raise Invalid(...)", "from pkg.errors import Invalid")


@pytest.fixture
def convert(project, cli, tmp_path):
    """Gives the converted text of pkg/new.py."""

    def run(files, *flags, rule="", style="project"):
        files = {"pkg/__init__.py": "", "pkg/errors.py": ERRORS, "pkg/new.py": NEW, **files}
        files["pyproject.toml"] = f'[tool.assertlint]\nstyle = "{style}"\n{EVERY_ASSERT}{rule}'
        project({path: textwrap.dedent(text) for path, text in files.items()})
        run.result = cli("convert", *flags)
        return (tmp_path / "pkg/new.py").read_text()

    return run


def last_line(code, folder):
    ran = subprocess.run([sys.executable, "-O", "-B", "-c", code], cwd=folder, capture_output=True, text=True)
    return ran.stderr.splitlines()[-1]


def test_a_class_of_the_project_is_imported_and_raised(convert, tmp_path):
    text = convert({"pkg/old.py": RAISES_INVALID})
    assert text.startswith("from pkg.errors import Invalid\n")
    assert last_line("from pkg.new import new; new(0)", tmp_path) == "pkg.errors.Invalid: too small"


def test_without_a_habit_it_is_the_built_in_error(convert):
    assert 'raise ValueError("too small")' in convert({})


def test_exceptions_project_goes_with_throw_unless(convert):
    text = convert({"pkg/old.py": RAISES_INVALID}, "--exceptions", "project", style="throw-unless")
    assert 'throw_unless(size > 0, "too small", Invalid)' in text


def test_a_class_that_needs_an_argument_about_its_check_is_not_borrowed(convert):
    text = convert({"pkg/old.py": checks('raise BadField(..., attr="width")', "from pkg.errors import BadField")})
    assert 'raise ValueError("too small")' in text


def test_an_argument_that_all_the_checks_pass_is_copied(convert):
    text = """
        class Bad(Exception):
            def __init__(self, message, line):
                super().__init__(f"{line}: {message}")
        class Reader:
            def old(self, width):
                if width < 0:
                    raise Bad("not a good width", self.line)
            def new(self, size):
                assert size > 0, "too small"
        def outside(size):
            assert size < 9, "too big"
        """
    converted = convert({"pkg/new.py": text})
    assert 'raise Bad("too small", self.line)' in converted
    assert 'raise ValueError("too big")' in converted


def test_a_literal_that_several_functions_pass_is_copied(convert):
    failure = 'raise BadField(..., "input")'
    old = checks(failure, "from pkg.errors import BadField") + checks(failure, head="def older(width):")
    assert 'raise BadField("too small", "input")' in convert({"pkg/old.py": old})


def test_the_hint_of_another_option_is_left_out(convert):
    old = checks('raise click.BadParameter(..., param_hint="--wide")', "import click", "def main(width, size):")
    assert 'raise click.BadParameter("too small")' in convert({"pkg/new.py": old + NEW.partition("\n")[2]})


@pytest.mark.parametrize("left_out", ["# @generated\n", ""])
def test_generated_and_ignored_files_teach_nothing(convert, left_out):
    files = {"pkg/old.py": left_out + RAISES_INVALID, ".gitignore": "" if left_out else "old.py\n"}
    assert "raise ValueError" in convert(files)


@pytest.mark.parametrize("path", ["pkg/_vendor/old.py", "pkg/tests/test_old.py"])
def test_vendored_code_and_tests_teach_nothing(convert, path):
    assert "raise ValueError" in convert({path: RAISES_INVALID, path.rpartition("/")[0] + "/__init__.py": ""})


def test_an_import_that_would_close_a_cycle_is_not_made(convert):
    text = convert({"pkg/old.py": RAISES_INVALID, "pkg/errors.py": "from pkg.new import new\n" + ERRORS})
    assert "Invalid" not in text
    assert "raise ValueError" in text


def test_a_subpackage_that_is_being_loaded_closes_no_cycle(convert, tmp_path):
    old = checks("raise Invalid(...)", "from pkg.sub.errors import Invalid")
    files = {"pkg/sub/errors.py": ERRORS, "pkg/sub/old.py": old, "pkg/sub/new.py": NEW}
    convert({**files, "pkg/sub/__init__.py": "from pkg.sub.new import new\n"})
    assert last_line("from pkg.sub import new; new(0)", tmp_path) == "pkg.sub.errors.Invalid: too small"


HELPER = """
class Form:
    def _fail(self, text):
        {}

    def old(self, width):
        if width < 0:
            self._fail("not a good width")

    def new(self, size):
        assert size > 0, "too small"
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [("raise LookupError(text)", 'self._fail("too small")'), ("print(text)", 'raise ValueError("too small")')],
)
def test_a_helper_is_called_only_if_it_never_returns(convert, body, expected):
    assert expected in convert({"pkg/new.py": HELPER.format(body)})


def test_a_helper_that_tests_gets_the_condition(convert):
    old = """
        from pkg.errors import Invalid
        def require(holds, text):
            if not holds:
                raise Invalid(text)
        def old(width):
            require(width > 0, "not a good width")
        """
    assert '    require(size > 0, "too small")\n' in convert({"pkg/old.py": old})


def test_a_helper_that_a_subclass_lets_return_is_not_called(convert):
    lax = "from pkg.new import Form\nclass Lax(Form):\n    def _fail(self, text):\n        print(text)\n"
    text = convert({"pkg/new.py": HELPER.format("raise LookupError(text)"), "pkg/lax.py": lax})
    assert 'raise ValueError("too small")' in text


def test_a_value_that_one_check_adds_to_a_plain_class_is_not_copied(convert):
    old = checks("raise Invalid(..., size)", "from pkg.errors import Invalid", "def old(width, size):")
    assert convert({"pkg/new.py": old + NEW}).endswith('raise Invalid("too small")\n    return size\n')


@pytest.mark.parametrize(("with_variable", "is_followed"), [(1, False), (3, True)])
def test_the_message_gets_a_variable_only_if_most_checks_have_one(convert, with_variable, is_followed):
    named = 'def named(size):\n    if size < 0:\n        msg = "too small"\n        raise ValueError(msg)\n'
    files = {"pkg/old.py": checks("raise ValueError(...)"), "pkg/new.py": named * with_variable + NEW}
    assert convert(files).endswith("raise ValueError(msg)\n    return size\n") == is_followed


def test_a_type_gets_its_own_class_where_the_habit_is_a_bare_exception(convert):
    new = NEW.replace("    return", '    assert isinstance(size, int), "no int"\n    return')
    text = convert({"pkg/new.py": checks("raise Exception(...)") + new})
    assert 'raise Exception("too small")' in text
    assert 'raise TypeError("no int")' in text


@pytest.mark.parametrize(("tested", "error"), [("self.is_shut", "Invalid"), ("width < 0", "RuntimeError")])
def test_a_check_on_the_order_of_calls_follows_only_others_on_state(convert, tested, error):
    text = f"""
        from pkg.errors import Invalid
        class Door:
            def widen(self, width):
                if {tested}:
                    raise Invalid("it cannot be done")
            def enter(self):
                assert self.is_open, "open it first"
        """
    answers = '{"pkg/new.py::Door.enter::self.is_open": {"kind": "state"}, "version": 1}'
    converted = convert({"pkg/new.py": text, ".assertlint-answers.json": answers}, "--extend-select", "ASL002")
    assert f'raise {error}("open it first")' in converted


ROUTE = 'import fastapi\napp = fastapi.FastAPI()\n@app.get("/")\n'


FASTAPI, FLASK = "from fastapi import HTTPException", "from flask import abort, request, session"


def in_view(convert, failure, body, imports=FASTAPI, parameters="size"):
    """The statement that a view's assert gets, where another view fails with `failure`."""
    old = checks(failure, imports, ROUTE + "def old(width):")
    return convert({"pkg/new.py": f"{old}{ROUTE}def new({parameters}):\n    {body}\n"}).splitlines()[-1].strip()


@pytest.mark.parametrize(
    ("failure", "imports"),
    [
        ("raise HTTPException(400, detail=...)", FASTAPI),
        ("raise HTTPException(status_code=422, detail=...)", FASTAPI),
        ("abort(400, ...)", FLASK),
        ("raise web.HTTPBadRequest(text=...)", "from aiohttp import web"),
    ],
)
def test_a_plain_refusal_is_copied_to_a_view_and_nowhere_else(convert, failure, imports):
    body = 'assert size > 0, f"{size} is too small"'
    assert in_view(convert, failure, body, imports) == failure.replace("...", 'f"{size} is too small"')
    assert "raise ValueError" in convert({"pkg/old.py": checks(failure, imports, ROUTE + "def old(width):")})


@pytest.mark.parametrize(
    ("failure", "imports"),
    [
        ("raise HTTPException(404, ...)", FASTAPI),
        ("raise HTTPException(400, ..., headers={'a': 'b'})", FASTAPI),
        ("abort(make_response(..., 400))", FLASK + ", make_response"),
        ("raise web.HTTPServiceUnavailable(text=...)", "from aiohttp import web"),
        ("raise Http404(...)", "from django.http import Http404"),
        ("raise Gone(...)", "class Gone(Exception):\n    status_code = 410"),
    ],
)
def test_any_other_reply_is_left_to_a_reader(convert, failure, imports):
    body = 'assert width > 0, "not a good width"'
    assert in_view(convert, failure, body, imports, "width") == 'raise ValueError("not a good width")'


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("size", 'assert size > 0, f"ask {ADDRESS}"'),
        ("size", 'limit = load()\n    assert size < limit, "too big"'),
        ("size", 'home = ADDRESS\n    assert size > 0, f"ask {home}"'),
        ("size", 'size = load(size)\n    assert size > 0, f"{size} is too small"'),
        ("size", 'homes = []\n    homes.append(ADDRESS)\n    assert size > 0, f"ask {homes}"'),
        ("size, store=Depends(load)", 'assert size > 0, f"not in {store}"'),
        ("size, store: Store", 'assert size > 0, f"not in {store}"'),
        ("", 'assert "user" in session, "who is there?"'),
        ("", 'assert request.args["name"], "you are not logged in"'),
        ("token", 'assert token, "something is missing"'),
        ("word", 'assert word == "open sesame"'),
        ("word", 'assert word == 4711, "it is 4711"'),
        ("word", "assert word == GATE"),
        ("code", 'assert code in ("ab", "cd")'),
        ("size, home=ADDRESS", 'assert size > 0, f"ask {home}"'),
    ],
)
def test_a_client_learns_nothing_of_the_server(convert, parameters, body):
    assert in_view(convert, "abort(400, ...)", body, FLASK, parameters).startswith("raise ValueError(")


def test_a_value_that_is_read_from_the_request_may_be_shown(convert):
    body = 'size = int(request.args["size"])\n    assert size <= LIMIT, f"{size} is too big"'
    assert in_view(convert, "abort(400, ...)", body, FLASK, "") == 'abort(400, f"{size} is too big")'


def test_in_a_view_any_class_of_the_project_may_reach_the_client(convert):
    old = "raise Invalid(...)", "from pkg.errors import Invalid"
    assert in_view(convert, old[0], 'assert size > 0, "too small"', old[1]).startswith("raise Invalid(")
    assert in_view(convert, old[0], 'assert size > 0, f"ask {ADDRESS}"', old[1]).startswith("raise ValueError(")


@pytest.mark.parametrize("message", ["size", "len([])", "None", "error"])
def test_an_exit_is_never_given_a_number_for_its_message(convert, tmp_path, message):
    old = checks("sys.exit(...)", "import sys", "def main(width, size, error=0):")
    convert({"pkg/new.py": f"{old}    assert size > 0, {message}\n"})
    ran = subprocess.run([sys.executable, "-O", "-B", "-c", "from pkg.new import main; main(1, 0)"], cwd=tmp_path)
    assert ran.returncode == 1


def test_an_exit_with_the_code_of_success_is_not_copied(convert):
    helper = "import sys\ndef stop(text, code):\n    print(text)\n    sys.exit(code)\n"
    assert 'raise ValueError("too small")' in convert({"pkg/new.py": checks("stop(..., 0)", helper) + NEW})


def test_a_property_does_not_borrow_attribute_error(convert):
    text = """
        class Box:
            def __getattr__(self, name):
                if not self.size:
                    raise AttributeError("the size is too small")
            @property
            def half(self):
                assert self.size, "the size is too small"
        """
    assert convert({"pkg/new.py": text}).endswith('raise ValueError("the size is too small")\n')


@pytest.mark.parametrize(
    "name", ["LicenceExpired", "LicenceExpiredError", "NoLicence", "QuotaExceeded", "CircularDependency"]
)
def test_a_class_that_names_a_situation_is_no_habit(convert, name):
    old = f"class {name}(Exception): ...\n" + checks(f"raise {name}(...)")
    assert "raise ValueError" in convert({"pkg/new.py": old + NEW})


def test_an_exit_is_for_commands(convert):
    main = """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            args = parser.parse_args()
            if args.width < 0:
                parser.error("not a good width")
            assert args.size > 0, "too big"
        """
    text = convert({"pkg/new.py": textwrap.dedent(main) + NEW})
    assert 'parser.error("too big")' in text
    assert 'raise ValueError("too small")' in text


def test_a_handler_that_was_found_keeps_the_class_and_is_named(convert, tmp_path):
    user = "from pkg.new import new\ntry:\n    new(0)\nexcept AssertionError:\n    pass\n"
    files = {"pkg/old.py": RAISES_INVALID, "pkg/user.py": user}
    assert "raise AssertionError" in convert(files, "--summary", "summary.md")
    assert "user.py:4" in (tmp_path / "summary.md").read_text()


def test_a_failure_of_a_rule_is_written_with_its_imports(convert):
    rule = "failure = \"raise BadField({message}, 'input')\"\nimports = ['pkg.errors.BadField']"
    text = convert({}, rule=rule)
    assert "from pkg.errors import BadField" in text
    assert "raise BadField(\"too small\", 'input')" in text


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('failure = "raise E({message}"', "does not parse"),
        ('failure = "log({message}); raise E()"', "one statement"),
        ('failure = "raise E()"', "{message}"),
        ('failure = "print({message})"', "must end the function"),
        ('failure = "x = {message}"', "must end the function"),
        ('failure = "raise E({message})"\nexception = "E"', "cannot have `exception`"),
        ('imports = ["a.B"]', "no `failure`"),
    ],
)
def test_a_bad_failure_is_a_configuration_error(convert, rule, cause):
    assert convert({}, rule=rule) == NEW
    assert convert.result.code == 2
    assert cause in convert.result.err


def test_a_configured_class_must_be_one_that_a_message_can_make(convert):
    assert convert({}, rule='exception = "pkg.errors.BadField"') == NEW
    assert "cannot be made from a message alone" in convert.result.out


def test_a_package_wins_over_a_script_of_its_name(convert):
    old = checks("raise base.Invalid(...)", "import base")
    files = {"base/__init__.py": ERRORS, "base.py": "import base\n", "pkg/new.py": old + NEW}
    assert 'raise base.Invalid("too small")' in convert(files)


def test_explain_names_the_precedent_and_previews_what_convert_writes(convert, cli):
    assert convert({"pkg/old.py": RAISES_INVALID}, "--diff") == NEW
    shown = cli("explain", "pkg/new.py:2").out
    assert "pkg/old.py:4" in shown
    assert '+ if not size > 0:\n  +     raise Invalid("too small")\n' in shown
    assert '+    if not size > 0:\n+        raise Invalid("too small")\n' in convert.result.out


def test_a_cached_fix_follows_a_precedent_that_changes_in_another_file(convert, cli, project):
    convert({"pkg/old.py": RAISES_INVALID}, "--diff")
    edits = [
        ({}, "raise Invalid("),
        ({"pkg/old.py": checks("raise RuntimeError(...)")}, "raise RuntimeError("),
        ({"pkg/old.py": "def old(width):\n    pass\n"}, "raise ValueError("),
        ({"pkg/more.py": RAISES_INVALID}, "raise Invalid("),
        ({"pkg/errors.py": "class Invalid(Exception):\n    def __init__(self, a, b): ...\n"}, "raise ValueError("),
    ]
    for files, expected in edits:
        project(files)
        cached = cli("check", "pkg/new.py").out
        assert expected in cached
        assert cached == cli("check", "pkg/new.py", "--no-cache").out


def test_a_name_that_holds_text_needs_no_lambda(convert):
    new = 'def new(size):\n    text = "too small"\n    assert size > 0, text\n'
    assert "throw_unless(size > 0, text)" in convert({"pkg/new.py": new}, style="throw-unless")


def test_a_star_import_that_hides_the_built_in_class_is_stepped_around(convert, tmp_path):
    files = {"pkg/errors.py": "class ValueError(Exception): ...\n", "pkg/new.py": "from pkg.errors import *\n" + NEW}
    convert(files, style="raise")
    assert last_line("from pkg.new import new; new(0)", tmp_path) == "ValueError: too small"


@pytest.mark.parametrize(("failure", "expected"), [("ValueError", "TypeError"), ("Invalid", "Invalid")])
def test_a_check_of_a_type_follows_checks_of_values_only_to_a_class_of_the_project(convert, failure, expected):
    old = checks(f"raise {failure}(...)", "from pkg.errors import Invalid")
    assert f"raise {expected}(" in convert({"pkg/old.py": old, "pkg/new.py": NEW.replace("size > 0", "callable(size)")})


def test_value_errors_for_types_are_followed(convert):
    old = "".join(checks("raise ValueError(...)", head=f"def {name}(width):") for name in ("one", "two"))
    files = {"pkg/old.py": old.replace("width < 0", "not isinstance(width, int)")}
    assert "raise ValueError(" in convert({**files, "pkg/new.py": NEW.replace("size > 0", "isinstance(size, int)")})


def test_the_error_of_an_option_type_stays_in_its_function(convert):
    old = checks("raise argparse.ArgumentTypeError(...)", "import argparse")
    old += "parser = argparse.ArgumentParser()\nparser.add_argument('-w', type=old)\n"
    assert "raise ValueError" in convert({"pkg/new.py": old + NEW})


def test_a_class_for_another_topic_is_not_borrowed(convert):
    files = {"pkg/errors.py": "".join(f"class {name}(Exception): ...\n" for name in ("BadSql", "BadPath", "BadColour"))}
    for name in ("Sql", "Path", "Colour"):
        files[f"pkg/{name.lower()}.py"] = checks(f"raise Bad{name}(...)", f"from pkg.errors import Bad{name}")
    assert "raise ValueError" in convert(files)
    assert "raise BadPath" in convert({**files, "pkg/new.py": NEW.replace("size", "path")})


@pytest.mark.parametrize("name", ["NotImplementedError", "KeyError"])
def test_a_class_for_one_situation_is_lent_only_by_a_like_check(convert, name):
    old = checks(f"raise {name}(...)")
    assert "raise ValueError" in convert({"pkg/new.py": old + NEW})
    alike = NEW.replace("too small", "no good width").replace("size", "width")
    assert f'raise {name}("no good width")' in convert({"pkg/new.py": old + alike})


def test_the_code_of_another_check_is_left_out(convert):
    old = """
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
def old(width):
    if width < 0:
        raise ValidationError(_("not a good width"), code="negative")
"""
    assert 'raise ValidationError("too small")' in convert({"pkg/new.py": old + NEW})


def test_a_branch_that_other_code_should_have_ruled_out_is_no_check_of_a_type(project, cli):
    branches = "    if isinstance(kind, str):\n        return kind\n    else:\n"
    project({"pkg/__init__.py": f'def f(kind=None):\n{branches}        assert False, "Validation should catch this"\n'})
    assert ": invariant" in cli("explain", "pkg", "--output-format", "concise").out


def test_one_file_the_api_and_libcst_get_what_the_whole_tree_gets(convert, tmp_path):
    files = {"pkg/old.py": RAISES_INVALID, "pkg/other.py": NEW}
    whole = convert(files, "--style", "project", style="raise")
    assert "raise Invalid(" in whole
    assert convert(files, "--style", "project", "pkg/new.py", style="raise") == whole
    assert api.fix_source(NEW, "pkg/other.py", settings={"style": "project"}) == whole
    command = ThrowUnlessCommand(CodemodContext(filename=str(tmp_path / "pkg/other.py")), style="project")
    assert command.transform_module_impl(parse_module(NEW)).code == whole
