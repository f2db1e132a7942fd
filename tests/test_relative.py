"""Windows has no relative path from one drive to another."""

import ntpath
from collections import Counter

import pytest

from assertlint.engine import baseline
from assertlint.paths import relative


@pytest.fixture
def windows(monkeypatch):
    class Os:
        path, sep = ntpath, "\\"

    monkeypatch.setattr(relative, "os", Os)
    monkeypatch.setattr(baseline, "os", Os)


def test_a_path_on_another_drive_stays_absolute(windows):
    assert relative.relative(r"C:\work\pkg\a.py", r"C:\work\docs") == "../pkg/a.py"
    assert relative.relative(r"D:\pkg\a.py", r"C:\work") == "D:/pkg/a.py"


def test_a_baseline_can_name_a_file_on_another_drive(windows, monkeypatch):
    known = {path: Counter([baseline.Entry("f", "ASL001", "x")]) for path in (r"D:\pkg\a.py", r"C:\work\b.py")}
    data = baseline.baseline_bytes(r"C:\work\baseline.json", known)
    monkeypatch.setattr(baseline, "read_bytes", lambda *_: data)
    monkeypatch.setattr(ntpath, "lexists", lambda _: True)
    assert baseline.read_baseline(r"C:\work\baseline.json") == known
