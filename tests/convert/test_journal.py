"""However `convert` ends, the files are all converted, all as they were, or can be put back by the next run."""

import errno
import os
import shutil
import signal
import sys

import pytest

from assertlint.convert.journal import Journal
from assertlint.fix.runtime_copy import PlannedFile

CHECK = "def grow(n):\n    assert n > 0, 'n must be positive'  # assertlint: input\n    return n\n"
PACKAGE = {"pyproject.toml": "", "pkg/__init__.py": "", "pkg/a.py": CHECK, "pkg/b.py": CHECK, "pkg/c.py": CHECK}
JOURNAL = ".assertlint_journal"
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
    assert cli_process("convert", "--verify", "test ! -e pkg/_checks.py || kill -9 $PPID").code == -signal.SIGKILL
    assert (cli(*ONLY_RECOVER).code, snapshot(root)) == (2, before)


def test_the_next_run_then_converts_it_all(cut_short, cli):
    assert cli("convert", "-n").out.startswith("Converted 3 asserts")
    assert snapshot(cut_short[0]).keys() == {*PACKAGE, "pkg/_checks.py"}


def test_a_later_edit_stays_with_the_runtime_that_it_needs(cut_short, cli):
    root, before = cut_short
    mine = (root / "pkg/a.py").read_bytes() + b"MINE = 1\n"
    (root / "pkg/a.py").write_bytes(mine)
    (root / "pkg/b.py").unlink()
    assert "edited meanwhile, and are left with any checks that they got: pkg/a.py, pkg/b.py" in cli(*ONLY_RECOVER).err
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
        assert ("stay converted" in result.err) == (snapshot(root).get("pkg/a.py") != before["pkg/a.py"])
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
