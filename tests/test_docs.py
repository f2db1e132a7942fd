"""Runs the examples in README.md and under docs/.

Each page gets a new git repository as its working folder, with a copy of fixtures/ in it if the page mentions that
folder. The page's fenced blocks then count in order, by the words after the opening fence:

- `python title="pkg/a.py"`, or any other language with a title: the block is written to that file.
- `console`: each line that starts with `$ ` runs in bash, where `assertlint` and `python` are the ones under test. The
  lines below it must be what it prints, on standard output and error together, and `...` stands for any text, over any
  number of lines. `$ echo $?` shows the exit code of the command before it.
- `pycon`: runs as a doctest, with `...` allowed, and with the names that the page's earlier `pycon` blocks bound.
- `python` without a title must compile.
- `toml` without a title must parse, and its `[tool.assertlint]` must be valid.

Anything else is not run: use `sh` for commands that need the network or take long, and `text` for mere output.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import tomli

from assertlint.settings.schema import read_table

REPOSITORY = Path(__file__).parent.parent
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]

BLOCK = re.compile(r"^( *)(`{3,})(\w*)([^\n`]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)[^)]*\)")


def run_console(block, environment):
    code = 0
    for command, expected in COMMAND.findall(block):
        done = subprocess.run(
            ["bash", "-c", f"(exit {code}); {command}"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        code = done.returncode
        pattern = ".*".join(map(re.escape, tidy(expected).split("..."))).replace("\\\n.*\\\n", "\\\n(?:.*\\\n)?")
        assert re.fullmatch(pattern, tidy(done.stdout), re.DOTALL), f"$ {command}\n{done.stdout}\nand not\n{expected}"


def tidy(text):
    return "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))


def run_doctest(block, names, page):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
    report = []
    result = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(
        test, out=report.append, clear_globs=False
    )
    assert not result.failed, "".join(report)
    names.update(test.globs)


def run_page(page, environment):
    names = {"__name__": "__main__"}
    text = page.read_text(encoding="utf-8")
    if "fixtures/" in text:
        shutil.copytree(REPOSITORY / "fixtures", "fixtures", ignore=shutil.ignore_patterns("__pycache__"))
    for _, _, language, words, indented in BLOCK.findall(text):
        block = textwrap.dedent(indented)
        if title := re.search(r'title="([^"]+)"', words):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block, environment)
        elif language == "pycon":
            run_doctest(block, names, page)
        elif language == "python":
            compile(block, page.name, "exec")
        elif language == "toml":
            read_table("tool.assertlint", tomli.loads(block).get("tool", {}).get("assertlint", {}))


@pytest.fixture
def environment(tmp_path, monkeypatch):
    programs, folder = tmp_path / "bin", tmp_path / "project"
    programs.mkdir()
    for name, arguments in {"python": "", "assertlint": "-m assertlint"}.items():
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n')
        (programs / name).chmod(0o755)
    subprocess.run(["git", "init", "-q", folder], check=True)
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    path = os.pathsep.join([str(programs), os.path.dirname(sys.executable), os.environ["PATH"]])
    return os.environ | {"PATH": path, "PYTHONPATH": str(REPOSITORY), "PYTHONDONTWRITEBYTECODE": "1"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_do_what_the_page_says(page, environment):
    run_page(page, environment)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    assert [link for link in LINK.findall(re.sub("`[^`\n]*`", "", prose)) if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "example",
    [
        "```console\n$ echo one\ntwo\n```",
        "```console\n$ false\n$ echo $?\n0\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```python\ndef\n```",
        "```toml\n[tool.assertlint]\nstile = 'raise'\n```",
    ],
)
def test_a_wrong_example_fails(example, environment, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(example + "\n")
    with pytest.raises(Exception, match=r"and not|Expected|invalid syntax|unknown key"):
        run_page(page, environment)
