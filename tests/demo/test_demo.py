import re
import subprocess
import sys
from pathlib import Path

import pytest

from assertlint.demo import copies

REPOSITORY = Path(__file__).parents[2]
REGENERATE = "rm -r fixtures/reference && assertlint demo --keep fixtures/reference"


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "a folder"
    folder.mkdir()
    (folder / "notes.txt").write_text("mine")
    return folder


@pytest.fixture(scope="module")
def output(kept):
    with pytest.MonkeyPatch.context() as patch:
        # Neither may leak into the runs that the table calls plain.
        patch.setenv("PYTHONOPTIMIZE", "1")
        patch.setenv("ASSERTLINT_DEBUG", "1")
        command = [sys.executable, "-m", "assertlint", "demo", "--keep", kept]
        done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def files(folder):
    paths = (path for path in folder.rglob("*") if path.suffix in {".py", ".json", ".toml"})
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_the_table_shows_the_damage_and_the_cure(output):
    rows = {cells[0]: cells[1:] for cells in (re.split(r"  +", line) for line in output.splitlines())}
    assert rows["good/all_operators"] == ["4 6 14 26"] * 4
    assert rows["good/unranked"] == ["refused", "CRASH: TypeError", "11 22", "11 22"]
    assert rows["bad/matmul_sizes"] == ["refused", "WRONG: 50", "refused", "refused"]
    assert rows["bad/zero_block"] == ["refused", "CRASH: ZeroDivisionError", "refused", "refused"]


def test_the_last_run_names_the_line_of_the_check(output, kept):
    message = "blocks of 2 do not divide the padded height"
    assert f"ModelError: {message}" in output
    row = re.search(rf"ModelError: Failed at validator.py:visit_SpaceToBatchND:(\d+): {message}", output)[1]
    lines = (kept / "reference" / "validator.py").read_text().splitlines()
    assert "% block_height == 0" in "".join(lines[int(row) - 1 : int(row) + 1])


def test_the_manual_quotes_the_real_code(output, kept):
    manual = (REPOSITORY / "docs" / "demo.md").read_text()
    for sign, folder in {"-": copies.ORIGINAL, "+": kept}.items():
        code = "".join(files(folder).values())
        quoted = re.findall(rf"(?m)^\{sign}\s*(.+)", "".join(re.findall(r"(?s)```diff(.*?)```", manual)))
        assert quoted and [line for line in quoted if line not in code] == []
    assert re.search(r"(?s)```toml\n(.*?)```", manual)[1] in (kept / "pyproject.toml").read_text()


def test_the_fixture_is_what_the_codemod_gives(output, kept):
    assert files(REPOSITORY / "fixtures" / "reference") == files(kept), f"run: {REGENERATE}"


def test_keep_adds_the_project_and_nothing_else(output, kept):
    assert sorted(path.name for path in kept.iterdir()) == ["notes.txt", "pyproject.toml", "reference"]
    assert (kept / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "tool", [["ruff", "format", "--diff"], ["ruff", "check", "--select", "B,E,F,I"], ["mypy", "--strict"]]
)
def test_the_converted_copy_is_as_clean_as_the_original(output, kept, tmp_path, tool):
    command = [sys.executable, "-m", *tool, "--cache-dir", tmp_path, "reference"]
    done = subprocess.run(command, cwd=kept, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("mine", ["out", "out/pyproject.toml", "out/reference/kernels.py"])
def test_keep_refuses_to_overwrite(project, cli, mine):
    root = project({mine: "mine"})
    result = cli("demo", "--keep", "out")
    assert (result.code, result.out) == (2, "")
    assert mine.removesuffix("/kernels.py") in result.err
    assert {path: path.read_text() for path in root.rglob("*") if path.is_file()} == {root / mine: "mine"}


def test_the_demo_fails_when_the_conversion_cures_nothing(cli, monkeypatch):
    monkeypatch.setattr(copies, "convert", lambda project: None)
    assert cli("demo").code == 1
