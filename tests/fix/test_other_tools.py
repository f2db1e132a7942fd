"""A fix follows the width and the quotes that other tools ask for. For ruff's settings, ruff itself is the judge."""

import subprocess
import sys

import pytest

CHECKS = """

def area(side, mode):
    assert side > 0, "a side must be a positive number of pixels"  # assertlint: input
    assert mode  # assertlint: input
"""
IMPORTS = "import os\nfrom typing import Any\n\nimport numpy\n\nimport pkg.z\nfrom pkg.B import B, c\n"
ONE_LINE = '    throw_unless(side > 0, "a side must be a positive number of pixels")\n'


@pytest.fixture
def fixed(project, cli):
    def run(files, text, before=lambda: None):
        root = project({"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": text, **files})
        before()
        cli("init", "pkg")
        assert cli("check", "--fix").code == 0
        return (root / "pkg/a.py").read_text()

    return run


def ruff(*arguments):
    done = subprocess.run([sys.executable, "-m", "ruff", *arguments, "-qn", "pkg/a.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "settings",
    [
        "line-length = 60\nindent-width = 2",
        "format = {quote-style = 'single', indent-style = 'tab'}",
        "line-length = 50\nlint.extend-select = ['E501']\nlint.per-file-ignores = {'a.py' = ['E5']}",
        "line-length = 50\nlint.extend-select = ['E501']\nlint.pycodestyle.max-line-length = 100",
        "lint.isort.force-single-line = true",
    ],
)
def test_ruff_finds_nothing_to_change(fixed, settings):
    files = {"ruff.toml": f"extend = 'base.toml'\n{settings}", "base.toml": "lint.select = ['I', 'RUF100']"}
    text = IMPORTS + CHECKS + "    assert isinstance(mode, str)  # assertlint: input\n"
    assert "assert " not in fixed(files, text, before=lambda: (ruff("check", "--fix"), ruff("format")))
    ruff("check")
    ruff("format", "--diff")


@pytest.mark.parametrize(
    ("files", "is_wrapped"),
    [
        ({"pyproject.toml": "[tool.black]\nline-length = 70\n[tool.ruff]\nline-length = 120"}, True),
        ({"pyproject.toml": "[tool.black]\nline_length = 100\n[tool.ruff]\nline-length = 70"}, False),
        ({"pyproject.toml": "[tool.black]\nline-length = 70\n[tool.ruff.format]"}, False),
        ({"tox.ini": "[flake8]\nmax-line-length = 70"}, True),
        ({"setup.cfg": "[pycodestyle]\nmax-line-length = 70"}, True),
        ({".flake8": "[flake8]\nmax-line-length = 70\nextend-ignore = E501"}, False),
    ],
)
def test_the_width_is_the_formatters_or_else_the_linters(fixed, files, is_wrapped):
    text = fixed(files, CHECKS.lstrip())
    assert (ONE_LINE not in text) == is_wrapped
    assert "noqa" not in text


@pytest.mark.parametrize(
    "files",
    [
        {
            "ruff.toml": "extend = 'base.toml'\nformat.docstring-code-format = true",
            "base.toml": "format.quote-style = 'single'",
        },
        {"pyproject.toml": "[tool.ruff.lint.flake8-quotes]\ninline-quotes = 'single'"},
        {"setup.cfg": "[flake8]\ninline-quotes = single"},
    ],
)
def test_a_file_without_strings_takes_the_configured_quotes(fixed, files):
    text = fixed(files, "def f(n):\n    assert n > 0  # assertlint: input\n")
    assert "'n must" in text


@pytest.mark.parametrize(
    "files",
    [
        {"setup.cfg": "[flake8]\nbroken"},
        {"ruff.toml": "line-length = ["},
        {"ruff.toml": "extend = 'ruff.toml'\nformat = 1"},
    ],
)
def test_another_tools_broken_settings_are_passed_over(fixed, files):
    assert ONE_LINE in fixed(files, CHECKS.lstrip())
