import os
import subprocess

import pytest

from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

FILES = ["gen/a.py", "{gen,x}/a.py", "local/a.py", "pkg/Upper.py", "pkg/a1.py", "pkg/ab.py", "new/deep/a1.py"]


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout.split()


def found(path):
    return [
        os.path.relpath(each).replace(os.sep, "/") for each in discover([path], Resolver(), force_exclude=False).files
    ]


@pytest.mark.parametrize(
    ("patterns", "setting"),
    [
        ("{gen,x}/", ()),
        ("a[[:digit:]].py", ()),
        ("upper.py", ("core.ignorecase", "true")),
        ("", ("core.excludesFile", "ignored.txt")),
        ("/*\n!/pkg\npkg/**\n!ab.py", ()),
    ],
)
def test_the_files_are_those_that_git_sees(project, patterns, setting):
    project({**dict.fromkeys(FILES, ""), ".gitignore": patterns + "\n", "ignored.txt": "local/\n"})
    git("init", "-q")
    if setting:
        git("config", *setting)
    seen = git("ls-files", "--others", "--exclude-standard", "*.py")
    assert len(seen) < len(FILES)
    assert found(".") == seen
    assert found("pkg") == [name for name in seen if name.startswith("pkg/")]


def test_an_ignored_folder_is_checked_when_it_is_named(project):
    project({"out/a.py": "", "out/deep/b.py": "", ".gitignore": "out/\n"})
    git("init", "-q")
    assert (found("."), found("out"), found("out/deep")) == ([], ["out/a.py", "out/deep/b.py"], ["out/deep/b.py"])
