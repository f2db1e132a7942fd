"""However `convert` ends, the files are all converted, all as they were, or can be put back by the next run."""

import errno
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint.convert.journal import Journal
from assertlint.fix.records import PlannedFile

CHECK = "def grow(n):\n    assert n > 0, 'n must be positive'  # assertlint: input\n    return n\n"
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": CHECK, "pkg/b.py": CHECK, "pkg/c.py": CHECK}
JOURNAL = ".assertlint_journal"
RELEASED = Path(__file__).parents[2] / "fixtures/released/9057b64/killed"
ONLY_RECOVER = "convert", "-n", "--verify", "false"


def snapshot(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def cut_short(project):
    """A project whose change was written and never kept, and its files before that."""
    root = project(PACKAGE)
    before = snapshot(root)
    files = [PlannedFile(str(root / f"pkg/{name}.py"), CHECK.encode(), b"from . import _checks\n") for name in "ab"]
    Journal(".").write([*files, PlannedFile(str(root / "pkg/_checks.py"), None, b"")])
    return root, before


def signalling(names):
    """Code that sends each signal in turn, just before `pkg/b.py` is replaced."""
    return f"""
        import os, signal
        names, replace = {names}, os.replace
        def replacing(source, target):
            if names and (target.endswith("b.py") or len(names) < {len(names)}):
                os.kill(os.getpid(), getattr(signal, names.pop(0)))
            replace(source, target)
        os.replace = replacing
    """


@pytest.mark.parametrize(
    ("names", "code"), [(["SIGINT", "SIGINT", "SIGTERM"], 130), (["SIGTERM", "SIGINT"], -signal.SIGTERM)]
)
def test_a_second_signal_does_not_stop_the_putting_back(project, cli_process, names, code):
    before = snapshot(root := project(PACKAGE))
    result = cli_process("convert", "-n", setup=signalling(names))
    assert (result.code, snapshot(root)) == (code, before)
    assert "nothing was changed" in result.err


def test_after_a_kill_the_next_run_puts_the_files_back(project, cli, cli_process, monkeypatch):
    before = snapshot(root := project(PACKAGE))
    assert cli_process("convert", "-n", setup=signalling(["SIGKILL"])).code == -signal.SIGKILL
    half = snapshot(root)
    assert (half["pkg/a.py"] != before["pkg/a.py"], half["pkg/b.py"]) == (True, before["pkg/b.py"])
    for command in ["check"], ["convert", "--diff"]:
        assert f"{JOURNAL} shows that `convert` has not finished" in cli(*command, "-n").err
    assert snapshot(root) == half
    monkeypatch.chdir("pkg")
    assert "was cut short; its files are put back first" in cli(*ONLY_RECOVER).err
    assert snapshot(root) == before


def test_a_kill_during_verification_is_recovered_from(project, cli, cli_process):
    before = snapshot(root := project(PACKAGE))
    assert cli_process("convert", "-n", "--verify", "test ! -e pkg/_checks.py || kill -9 $PPID").code == -signal.SIGKILL
    assert (cli(*ONLY_RECOVER).code, snapshot(root)) == (2, before)


def test_the_next_run_then_converts_it_all(cut_short, cli):
    assert cli("convert", "-n").out.startswith("Converted 3 asserts")
    assert snapshot(cut_short[0]).keys() == {*PACKAGE, "pkg/_checks.py"}


def test_a_later_edit_stays_with_the_runtime_that_it_needs(cut_short, cli):
    root, before = cut_short
    mine = (root / "pkg/a.py").read_bytes() + b"MINE = 1\n"
    (root / "pkg/a.py").write_bytes(mine)
    (root / "pkg/b.py").unlink()
    assert re.findall(r"(\S+) was edited meanwhile", cli(*ONLY_RECOVER).err) == ["pkg/a.py", "pkg/b.py"]
    del before["pkg/b.py"]
    assert snapshot(root) == before | {"pkg/a.py": mine, "pkg/_checks.py": b""}


@pytest.mark.parametrize("room", range(6))
def test_a_full_disk_loses_nothing(project, cli, monkeypatch, room):
    before = snapshot(root := project(PACKAGE))
    writes = iter(range(room))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", fsync)
        result = cli("convert", "-n")
        assert (result.code, "No space left" in result.err) == (2, True)
        assert ("stays converted" in result.err) == (snapshot(root).get("pkg/a.py") != before["pkg/a.py"])
        assert cli("convert", "-n").code == 2
    assert (cli(*ONLY_RECOVER).code, snapshot(root)) == (2, before)


def test_a_project_that_was_moved_is_recovered_where_it_is(cut_short, cli, tmp_path_factory):
    root, before = cut_short
    moved = root.rename(tmp_path_factory.mktemp("moved") / "project")
    assert (cli(*ONLY_RECOVER, moved).code, snapshot(moved)) == (2, before)


def edit(path):
    path.write_bytes(path.read_bytes().replace(b"pkg/a.py", b"../a.py"))


def copy(path):
    path.parent.rename("original")
    shutil.copytree("original", path.parent)


def link(path):
    shutil.rmtree(path.parent)
    path.parent.symlink_to("pkg")


@pytest.mark.parametrize("spoil", [edit, copy, link, lambda path: path.write_bytes(path.read_bytes()[:-9])])
def test_a_journal_that_is_damaged_or_came_from_elsewhere_is_not_obeyed(cut_short, cli, spoil):
    root, _ = cut_short
    spoil(root / JOURNAL / "originals")
    before = snapshot(root)
    result = cli("convert", "-n")
    assert (result.code, snapshot(root)) == (2, before)
    assert f"{JOURNAL}: is damaged, or was copied here" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="there is no lock")
def test_a_second_run_does_not_undo_one_that_is_at_work(cut_short, cli):
    before = snapshot(cut_short[0])
    with Journal(".").lock():
        assert "another `assertlint convert` is at work" in cli("convert", "-n").err
    assert snapshot(cut_short[0]) == before


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", *arguments], check=True)


@pytest.mark.parametrize("paths", [["."], ["pkg/a.py"]])
def test_a_change_that_was_committed_after_a_kill_stays_whole(cut_short, cli, paths):
    root, _ = cut_short
    git("init", "-q")
    git("add", *paths)
    git("commit", "-qm", "converted")
    before = snapshot(root / "pkg")
    assert "git has its change by now" in cli(*ONLY_RECOVER).err
    assert (snapshot(root / "pkg"), (root / JOURNAL).exists()) == (before, False)


def test_a_change_that_git_does_not_have_is_put_back(project, cli, cli_process):
    root = project(PACKAGE)
    git("init", "-q")
    git("add", ".")
    before = snapshot(root / "pkg")
    cli_process("convert", "-n", setup=signalling(["SIGKILL"]))
    assert (cli(*ONLY_RECOVER).code, snapshot(root / "pkg")) == (2, before)


@pytest.mark.parametrize(
    ("name", "text", "stays"),
    [
        ("pkg/new.py", "from ._checks import throw_unless\n", True),
        ("tools/new.py", "from pkg import (\n    a,\n    _checks,\n)\n", True),
        ("pkg/new.py", "from pkg.a import run_checks\n", False),
    ],
)
def test_a_runtime_that_another_file_has_begun_to_use_stays(cut_short, project, cli, name, text, stays):
    root = project({name: text})
    said = cli(*ONLY_RECOVER).err
    assert ((root / "pkg/_checks.py").exists(), "pkg/_checks.py stays" in said) == (stays, stays)
    assert (root / "pkg/a.py").read_text() == CHECK


def sealed(payload, inode, time):
    return hashlib.sha256(b"%d %d %s" % (inode, time, payload)).hexdigest().encode() + b"\n" + payload


def seal_here(root, payload):
    """A copy of a journal has another inode, and is not obeyed until it is sealed for that."""
    marker = (root / JOURNAL / ".gitignore").stat()
    (root / JOURNAL / "originals").write_bytes(sealed(payload, marker.st_ino, marker.st_mtime_ns))


def test_a_journal_of_an_earlier_release_opens(project, cli):
    root = shutil.copytree(RELEASED, project({}), dirs_exist_ok=True)
    stored = (root / JOURNAL / "originals").read_bytes()
    payload = stored.partition(b"\n")[2]
    assert stored == sealed(payload, 2164093, 1798878093867285405)
    assert "was copied here" in cli(*ONLY_RECOVER).err
    seal_here(root, payload)
    assert "its files are put back first" in cli(*ONLY_RECOVER).err
    assert snapshot(root).keys() == {"pyproject.toml", "mill/__init__.py", "mill/sieves.py", "mill/stones.py"}
    assert 'assert mesh in (40, 60), "mesh must be 40 or 60 \u00b5m"' in (root / "mill/sieves.py").read_text("utf-8")


@pytest.mark.parametrize("name", ["../notes", "{top}/notes", "link", "linked/notes", ".git/notes"])
def test_a_journal_never_writes_outside_the_project(project, cli, monkeypatch, name):
    files = {"notes": "mine", "p/.git/notes": "mine", "p/pyproject.toml": "", f"p/{JOURNAL}/.gitignore": "*"}
    top = project(files)
    (top / "p/link").symlink_to(top / "notes")
    (top / "p/linked").symlink_to(top)
    monkeypatch.chdir("p")
    seal_here(top / "p", json.dumps({name.format(top=top): ["theirs", [hashlib.sha256(b"mine").hexdigest()]]}).encode())
    assert "which is outside the project" in cli("convert", "-n").err
    assert (top / "notes").read_text() == (top / "p/.git/notes").read_text() == "mine"
