import subprocess
import sys
from pathlib import Path

import pytest

from assertlint import runtime
from assertlint.settings.load import settings_for

RUNTIME = Path(runtime.__file__).read_bytes()
RELEASED = (Path(__file__).parents[2] / "fixtures/released/580a1cc/shop/_checks.py").read_text()
LINE = 'runtime-module = "pkg._checks"'


def test_converted_code_runs_without_assertlint(project, cli):
    project({"pkg/__init__.py": 'def area(width):\n    assert width > 0, "width must be positive"\n'})
    assert cli("init", "pkg/") == (0, f"Wrote pkg/_checks.py.\nSet {LINE} in pyproject.toml.\n", "")
    assert cli("check", "--fix", "--select", "ALL").code == 0
    assert Path("pkg/_checks.py").read_bytes() == RUNTIME
    done = subprocess.run([sys.executable, "-OSE", "-c", "import pkg; pkg.area(0)"], capture_output=True, text=True)
    assert done.stderr.endswith("pkg._checks.InvalidValueError: width must be positive\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "[tool.assertlint]\n@\n"),
        ("[project]  # mine\nname='p'", "[project]  # mine\nname='p'\n\n[tool.assertlint]\n@\n"),
        ("[tool.a]\n[project]\n[tool.b]\n", "[tool.a]\n[project]\n[tool.b]\n\n[tool.assertlint]\n@\n"),
        ("[tool.assertlint] # c\nselect = []\n[x]\n", "[tool.assertlint] # c\n@\nselect = []\n[x]\n"),
        ('[tool.assertlint]\nruntime-module = "old"  # why\n\n[x]\n', "[tool.assertlint]\n@  # why\n\n[x]\n"),
        (
            "[[tool.assertlint.rules]]\nkind = 'input'\n",
            "[[tool.assertlint.rules]]\nkind = 'input'\n\n[tool.assertlint]\n@\n",
        ),
        ("[tool]\nassertlint.select = []\n", "[tool]\nassertlint.select = []\nassertlint.@\n"),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_pyproject_keeps_its_layout_and_a_second_run_changes_nothing(project, cli, before, after, mark, newline):
    root = project({"pkg/__init__.py": "", "pyproject.toml": (mark + before.replace("\n", newline)).encode()})
    expected = mark + after.replace("@", LINE).replace("\n", newline if before else "\n")
    for _ in range(2):
        assert cli("init", "pkg").code == 0
        assert (root / "pyproject.toml").read_bytes().decode() == expected


def test_an_inline_table_is_edited_too(project, cli):
    project({"pkg/__init__.py": "", "pyproject.toml": "tool = { assertlint = { style = 'raise' } }\n"})
    assert cli("init", "pkg").code == 0
    assert (settings_for("a.py").runtime_module, settings_for("a.py").style) == ("pkg._checks", "raise")


@pytest.mark.parametrize(
    ("files", "folder", "module"),
    [
        ({"src/pkg/__init__.py": ""}, "src/pkg", "pkg"),
        ({"pkg/__init__.py": "", "pkg/lib/__init__.py": ""}, "pkg/lib", "pkg.lib"),
        ({"src/acme/pkg/__init__.py": ""}, "src/acme/pkg", "acme.pkg"),
        ({"src/acme/pkg/a.py": ""}, "src/acme/pkg", "acme.pkg"),
        ({"pkg/a.py": ""}, "pkg", "pkg"),
        ({"backend/app/__init__.py": ""}, "backend/app", "app"),
        ({"acme/pkg/__init__.py": "from acme.pkg.a import b"}, "acme/pkg", "acme.pkg"),
        ({"acme/pkg/__init__.py": "", "pyproject.toml": "[project]\nname = 'acme-pkg'"}, "acme/pkg", "acme.pkg"),
        ({"src/core/pkg/__init__.py": "from pkg import a"}, "src/core/pkg", "pkg"),
        ({"my-project/pkg/__init__.py": ""}, "my-project/pkg", "pkg"),
        ({"script.py": ""}, ".", ""),
    ],
)
def test_the_module_is_named_as_it_is_imported(project, cli, files, folder, module):
    project(files)
    assert cli("init", folder).code == 0
    assert settings_for("a.py").runtime_module == f"{module}._checks".lstrip(".")


@pytest.mark.parametrize(
    ("files", "folder", "words"),
    [
        ({"pkg/_checks.py": "mine = 1\n"}, "pkg", "differs from the runtime"),
        ({"pkg/_checks/__init__.py": ""}, "pkg", "has the name that"),
        ({"pkg/_checks.py": RELEASED.replace("AssertionError)", "Exception)")}, "pkg", "differs from the runtime"),
        ({"pkg/_checks.py": RELEASED + "mine = 1\n"}, "pkg", "differs from the runtime"),
        ({"pkg/_checks.abi3.so": ""}, "pkg", "has the name that"),
        ({"pkg/__init__.py": "import os\n_checks = []\n"}, "pkg", "line 2 binds `_checks`"),
        ({"pkg/__init__.py": "if a:\n    b, (_checks, c) = d\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "def _checks(): ...\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "def load():\n    global _checks\n    _checks = 1\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "from .core import _checks\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "from . import checks as _checks\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "import checks as _checks\n"}, "pkg", "binds"),
        ({"pkg/__init__.py": "from .a import *\n", "pkg/a.py": "__all__ = ['_checks']\n"}, "pkg", "exports"),
        ({"pkg/a.py": "", "pyproject.toml": "[project"}, "pkg", "invalid TOML"),
        ({"pkg/a.py": "", "pyproject.toml": "tool = 1"}, "pkg", "must be a table"),
        ({"pkg/a.py": ""}, "pkh", "is not a folder"),
        ({"src/pkg/__init__.py": ""}, "src", "assertlint init src/pkg"),
        ({"src/pkg/__init__.py": ""}, ".", "assertlint init src/pkg"),
        ({"my-pkg/__init__.py": ""}, "my-pkg", "not a Python identifier"),
    ],
)
def test_a_refusal_changes_nothing(project, cli, files, folder, words):
    root = project(files)
    code, _, err = cli("init", folder)
    assert code == 2
    assert words in err
    assert {str(path.relative_to(root)): path.read_text() for path in root.rglob("*") if path.is_file()} == files


def test_a_reformatted_copy_is_kept(project, cli):
    theirs = b"# Our licence\r\n" + RUNTIME.replace(b"\n", b"\r\n")
    root = project({"pkg/_checks.py": theirs})
    assert cli("init", "pkg").code == 0
    assert (root / "pkg/_checks.py").read_bytes() == theirs


def test_what_init_cannot_reach_is_mentioned(project, cli):
    project({"sub/pyproject.toml": "[tool.assertlint]", "sub/pkg/a.py": "from assertlint.runtime import throw_unless"})
    err = cli("init", "sub/pkg").err
    assert "sub/pyproject.toml decides" in err
    assert "sub/pkg/a.py still imports from assertlint.runtime" in err


@pytest.mark.parametrize(
    "text",
    [
        "from . import _checks",
        "from pkg import _checks",
        "import pkg._checks as _checks",
        "from ._checks import InputError",
        "class A:\n    _checks = []\ndef f():\n    _checks = A._checks",
    ],
)
def test_these_do_not_take_the_name(project, cli, text):
    project({"pkg/__init__.py": text})
    assert cli("init", "pkg").code == 0


@pytest.mark.parametrize(("header", "newline"), [("", "\n"), ("\ufeff# Our licence\n\n", "\r\n")])
def test_a_released_copy_is_upgraded(project, cli, header, newline):
    root = project({"pkg/_checks.py": (header + RELEASED).replace("\n", newline).encode()})
    assert cli("init", "pkg").out.startswith("Upgraded pkg/_checks.py.")
    assert (root / "pkg/_checks.py").read_bytes() == (header + RUNTIME.decode()).replace("\n", newline).encode()


def test_a_released_copy_that_a_formatter_touched_is_upgraded(project, cli):
    path = project({"pkg/_checks.py": RELEASED}) / "pkg/_checks.py"
    style = ["--config", "indent-width = 2", "--config", "format.quote-style = 'single'", "--line-length", "50"]
    subprocess.run([sys.executable, "-m", "ruff", "format", "--isolated", "-qn", *style, path], check=True)
    assert cli("init", "pkg").out.startswith("Upgraded")
    assert "\n  location: str = ''\n" in path.read_text()
    assert cli("init", "pkg").out.startswith("Kept pkg/_checks.py, which is up to date.")


def test_a_copy_that_git_ignores_is_mentioned(project, cli):
    project({".gitignore": "_*.py\n!__init__.py\n", "pkg/__init__.py": ""})
    subprocess.run(["git", "init", "-q"], check=True)
    assert "git ignores pkg/_checks.py" in cli("init", "pkg").err
    subprocess.run(["git", "add", "--force", "pkg/_checks.py"], check=True)
    assert cli("init", "pkg").err == ""


@pytest.mark.parametrize(
    ("first", "second"), [("one", "two"), ("libs/a/src/one", "libs/b/src/two"), ("src/acme/one", "src/acme/two")]
)
def test_a_second_package_gets_its_own_copy_and_the_setting_stays(project, cli, first, second):
    root = project({f"{first}/__init__.py": "", f"{second}/__init__.py": "", f"{second}/sub/__init__.py": ""})
    cli("init", first)
    configured = (root / "pyproject.toml").read_text()
    code, out, err = cli("init", second)
    assert (code, err) == (0, "")
    assert f"which is another package's; fixes in {second} use " in out
    assert (root / second / "_checks.py").read_bytes() == RUNTIME
    assert "in its top folder" in cli("init", f"{second}/sub").err
    assert (root / "pyproject.toml").read_text() == configured
