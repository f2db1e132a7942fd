"""A fix passes the project's formatter, linter and import sorter. For ruff's settings, ruff itself is the judge."""

import subprocess
import sys

import pytest

CHECKS = """

def area(side, mode):
    assert side > 0, "a side must be a positive number of pixels"  # assertlint: input
    assert mode  # assertlint: input
"""
IMPORTS = "import os\nfrom typing import Any\n\nimport numpy\n\nimport pkg.z\nfrom pkg.B import B, c\n"
RUNTIME = "from pkg._checks import InvalidTypeError, throw_unless\n"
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
        "lint.isort = {force-sort-within-sections = true, case-sensitive = true}",
        "lint.isort = {length-sort = true, lines-between-types = 1}",
        "lint.isort = {known-third-party = ['pkg'], from-first = true}",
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
    ("files", "is_excused"),
    [
        ({"ruff.toml": "lint = {select = ['E501'], ignore = ['E']}"}, True),
        ({"ruff.toml": "lint = {select = ['E'], ignore = ['E5']}"}, False),
        ({"ruff.toml": "extend = 'b.toml'", "b.toml": "lint.select = ['E']"}, True),
        ({"ruff.toml": "lint = {select = ['E'], per-file-ignores = {'pkg/*' = ['E501']}}"}, False),
        ({"ruff.toml": "lint = {select = ['E'], per-file-ignores = {'!pkg/*' = ['E501']}}"}, True),
        ({".flake8": "[flake8]\nmax-line-length = 88\nper-file-ignores =\n  b.py: E501\n  pkg/a.py: W2, E5"}, False),
        ({".flake8": "[flake8]\nmax-line-length = 88\nper-file-ignores = b.py: E501"}, True),
    ],
)
def test_a_noqa_is_added_only_where_the_rule_is_on(fixed, files, is_excused):
    text = (
        f'def f(n):\n    if n:\n        assert n, (  # assertlint: input\n            "{"word " * 14}end"\n        )\n'
    )
    settings = {"pyproject.toml": "[tool.assertlint]\nstyle = 'raise'"}
    assert ("noqa: E501" in fixed(files | settings, text)) == is_excused


# What isort 9 leaves as it is. The runtime's import goes at the mark.
@pytest.mark.parametrize(
    ("files", "marked", "added"),
    [
        (
            {"pyproject.toml": "[tool.isort]\nforce_single_line = true"},
            "import os\n\n@from pkg.b import c\n",
            "from pkg._checks import InvalidTypeError\nfrom pkg._checks import throw_unless\n",
        ),
        ({"setup.cfg": "[isort]\nforce_sort_within_sections = True"}, "import os\n\n@import pkg.z\n", RUNTIME),
        ({"setup.cfg": "[isort]\nprofile = black"}, "import os\n\nimport pkg.z\n@", RUNTIME),
        ({".isort.cfg": "[settings]\nlength_sort = 1"}, "from pkg.b import c\n@", RUNTIME),
        ({"tox.ini": "[isort]\nknown_third_party = pkg"}, "import numpy\n@from yaml import load\n", RUNTIME),
        (
            {"pyproject.toml": "[tool.isort]\nline_length = 50"},
            "import os\n\n@",
            "from pkg._checks import (InvalidTypeError,\n                         throw_unless)\n",
        ),
    ],
)
def test_the_import_follows_isorts_settings(fixed, files, marked, added):
    check = "\n\ndef f(n):\n    assert isinstance(n, int)  # assertlint: input\n"
    text = fixed(files, marked.replace("@", "").rstrip() + "\n" + check)
    assert text.partition("\n\ndef f")[0] == marked.replace("@", added)
