import os
import signal

import pytest

from assertlint.findings import FileError
from assertlint.paths.write import write_file


def test_the_mode_is_kept_and_a_link_is_followed(tmp_path):
    target, link = tmp_path / "a.py", tmp_path / "link.py"
    target.write_bytes(b"old")
    target.chmod(0o751)
    link.symlink_to("a.py")
    write_file(str(link), b"new", replacing=b"old")
    assert (target.read_bytes(), target.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o751, True)
    assert sorted(os.listdir(tmp_path)) == ["a.py", "link.py"]


@pytest.mark.parametrize("now", [b"edited", b"old and more", b""])
def test_a_file_that_changed_since_it_was_read_is_left(tmp_path, now):
    (tmp_path / "a.py").write_bytes(now)
    with pytest.raises(FileError, match="changed after it was read"):
        write_file(str(tmp_path / "a.py"), b"new", replacing=b"old")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [now]


@pytest.mark.parametrize(
    ("function", "fault", "raised"),
    [
        ("fsync", OSError(28, "No space left on device"), FileError),
        ("fsync", KeyboardInterrupt(), KeyboardInterrupt),
        ("replace", OSError(13, "Permission denied"), FileError),
    ],
)
def test_a_write_that_stops_half_way_leaves_the_file_and_no_litter(tmp_path, monkeypatch, function, fault, raised):
    def fail(*_):
        raise fault

    (tmp_path / "a.py").write_bytes(b"old")
    monkeypatch.setattr(os, function, fail)
    with pytest.raises(raised):
        write_file(str(tmp_path / "a.py"), b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    (tmp_path / "a.py").write_bytes(b"old")
    (tmp_path / "a.py").chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        write_file(str(tmp_path / "a.py"), b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_process_that_is_told_to_end_leaves_no_temporary_file(project, cli_process, ending):
    text = "assert 1 > len(input())  # assertlint: input\n"
    root = project({"a.py": text})
    setup = f"import os; os.fsync = lambda _: os.kill(os.getpid(), {ending.value})"
    assert cli_process("check", "--fix", "--no-cache", "--style", "raise", setup=setup) == (-ending, "", "")
    assert [path.read_text() for path in root.iterdir()] == [text]
