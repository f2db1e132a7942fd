import os
import random
import subprocess

import pytest

from assertlint.report.changes import changes
from assertlint.report.patch import patch


def applied(folder, name, old, new):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(old)
    git = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
    subprocess.run(git, input=patch(name, old, new), cwd=folder, check=True)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"a\r\nassert x\r\nb\r\n", b"import c\r\na\r\nc(x)\r\nb\r\n"),
        (b"a\rassert x\rb\r", b"a\rc(x)\rb\r"),
        (b"a\nassert x\r\nb\r", b"a\nc(x)\r\nb\r"),
        (b"a\nassert x", b"a\nc(x)"),
        (b"assert x\nb", b"c(x)\nb"),
        (b"a", b"a\nb\n"),
        (b"\xef\xbb\xbfassert x\n", b"\xef\xbb\xbfimport c\nc(x)\n"),
        (b"# coding: latin-1\n\x0c\nassert \xe9\x85\n", b"# coding: latin-1\n\x0c\nc(\xe9\x85)\n"),
        (b"-- a\n++ b\n\\ c\n", b"\\ c\n"),
        (b"", b"a\n"),
    ],
)
def test_git_applies_it_to_files_as_they_are_saved(tmp_path, old, new):
    assert applied(tmp_path, "a.py", old, new) == new


@pytest.mark.parametrize(
    "name", ["my folder/é a.py", "日本語.py", 'a"b\\c.py', "a\tb\n\x1b.py", os.fsdecode(b"\xe9.py")], ids=ascii
)
def test_git_finds_the_file_whatever_its_name(tmp_path, name):
    assert applied(tmp_path, name, b"a\n", b"b\n") == b"b\n"


def test_git_applies_random_edits(tmp_path):
    chance = random.Random(1)
    lines = [b"a\n", b"b\r\n", b"\n", b")\n", b"c", b"d\n"]
    for _ in range(60):
        old = chance.choices(lines, k=chance.randrange(1, 60))
        new = [b"first\n", *old]
        for _ in range(chance.randrange(6)):
            at = chance.randrange(len(new) + 1)
            new[at : at + chance.randrange(3)] = chance.choices(lines, k=chance.randrange(1, 4))
        if (before := b"".join(old)) != (after := b"".join(new)):
            assert applied(tmp_path, "a.py", before, after) == after


def test_it_shows_three_lines_around_each_change():
    old = b"".join(b"%d\n" % number for number in range(1, 21))
    assert patch("a.py", old, old.replace(b"\n5\n", b"\nfive\n") + b"21\n") == (
        b"--- a/a.py\n+++ b/a.py\n"
        b"@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n"
        b"@@ -18,3 +18,4 @@\n 18\n 19\n 20\n+21\n"
    )


def test_no_change_gives_no_patch():
    assert patch("a.py", b"a\n", b"a\n") == b""


def test_many_like_edits_each_stay_small():
    old, new = [b"def f():\n", b"  assert x\n", b"\n"] * 20_000, [b"def f():\n", b"  c(x)\n", b"\n"] * 20_000
    found = changes(old, new)
    assert len(found) == 20_000
    assert all(change.old_end - change.old_start == change.new_end - change.new_start == 1 for change in found)
