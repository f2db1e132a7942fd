import json
from pathlib import Path

import pytest

GUARD = 'def area(width):\n    assert width > 0 and width != "x", "bad width"  # assertlint: input\n'
COPY = '    assert width > 0 and width != "x", "bad width"  # assertlint: input\n'
TUPLE = 'def _f(x):\n    assert (x, "never false")\n'


@pytest.fixture
def adopted(project, cli):
    config = '[tool.assertlint]\nbaseline = "known.json"\nstyle = "raise"'
    root = project({"pyproject.toml": config, "one/a.py": GUARD, "two/b.py": GUARD, "two/c.py": TUPLE})
    assert cli("check", "--write-baseline", "known.json") == (0, "", "Wrote known.json, with 3 findings.\n")
    return root


def recorded():
    return [(entry["path"], entry["code"]) for entry in json.loads(Path("known.json").read_text())["entries"]]


def test_the_file_is_versioned_sorted_and_one_entry_a_line(adopted):
    lines = (adopted / "known.json").read_text().splitlines()
    assert (lines[1], len(lines)) == ('  "version": 1,', 8)
    assert recorded() == [("one/a.py", "ASL001"), ("two/b.py", "ASL001"), ("two/c.py", "ASL005")]


def test_entries_survive_moves_reformatting_and_another_checkout(adopted, project, cli, monkeypatch, tmp_path_factory):
    moved = """
    import os


    def area(width):
      print(os)
      assert (  # assertlint: input
          width>0
          and width != 'x'
      ), 'another message'
    """
    project({"one/a.py": moved})
    monkeypatch.chdir(adopted.rename(tmp_path_factory.mktemp("elsewhere") / "checkout") / "one")
    assert cli("check", "..", "-q") == (0, "", "")
    assert "stale" not in cli("check", "..").err
    assert cli("check", "--no-baseline").code == 1


def test_a_second_copy_is_new_and_only_it_is_fixed(adopted, project, cli):
    project({"one/a.py": GUARD + COPY})
    assert [item["location"]["row"] for item in cli("check", "--output-format", "json").json] == [3]
    assert cli("check", "--fix").code == 0
    text = (adopted / "one/a.py").read_text()
    assert text.startswith(GUARD)
    assert text.count("raise ValueError") == 1


def test_a_folder_is_converted_with_no_baseline(adopted, cli):
    assert "add --no-baseline to fix them" in cli("check", "--fix", "one").out
    assert (adopted / "one/a.py").read_text() == GUARD
    assert cli("check", "--fix", "--no-baseline", "one").code == 0
    code, _, err = cli("check")
    assert code == 0
    assert "stale baseline entry: one/a.py: ASL001 in area" in err
    assert "known.json has 1 stale entry" in err
    cli("check", "--write-baseline", "known.json", "one")
    assert recorded() == [("two/b.py", "ASL001"), ("two/c.py", "ASL005")]
    assert cli("check").err == ""


@pytest.mark.parametrize(
    ("arguments", "stale"),
    [
        ([], ["one/a.py", "two/c.py"]),
        (["one"], ["one/a.py"]),
        (["two/b.py"], []),
        (["--select", "ASL005"], ["two/c.py"]),
        (["--exclude", "two"], ["one/a.py"]),
    ],
)
def test_a_run_speaks_only_for_what_it_covered(adopted, project, cli, arguments, stale):
    (adopted / "one/a.py").unlink()
    project({"two/c.py": "x = 1\n"})
    lines = cli("check", *arguments).err.splitlines()
    assert [line.split(": ")[2] for line in lines if "stale baseline entry" in line] == stale
    cli("check", "--write-baseline", "known.json", *arguments)
    assert [path for path, _ in recorded()] == sorted({"one/a.py", "two/b.py", "two/c.py"} - set(stale))


def test_a_file_that_does_not_parse_keeps_its_entries(adopted, project, cli):
    project({"one/a.py": "assert (\n"})
    assert "stale" not in cli("check").err
    assert cli("check", "--write-baseline", "known.json").code == 2
    assert ("one/a.py", "ASL001") in recorded()


def test_a_higher_threshold_makes_nothing_stale(project, cli):
    project({"a.py": "def _half(n):\n    assert n % 2 == 0\n\ndef half(n):\n    assert n\n    return _half(n + 1)\n"})
    cli("check", "--min-confidence", "low", "--write-baseline", "known.json")
    assert cli("check", "--min-confidence", "high", "--baseline", "known.json").err == ""


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<<<<<<< HEAD", "is not a baseline"),
        ("[]", "is not a baseline"),
        ('{"version": 2}', "format version 2"),
        ('{"version": 1, "entries": [{"path": "a.py"}]}', "lacks 'scope'"),
        ('{"version": 1, "entries": [{"path": "", "scope": 1, "code": "", "subject": "", "count": 1}]}', "malformed"),
    ],
)
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_a_file_that_is_no_baseline_is_refused_and_kept(project, cli, content, words, flag):
    root = project({"a.py": GUARD, "known.json": content})
    code, _, err = cli("check", flag, "known.json", "--fix")
    assert code == 2
    assert words in err
    assert ((root / "known.json").read_text(), (root / "a.py").read_text()) == (content, GUARD)


def test_a_missing_baseline_is_an_error(project, cli):
    project({"a.py": GUARD})
    code, _, err = cli("check", "--baseline", "known.json")
    assert code == 2
    assert "--write-baseline" in err


def test_a_baseline_saved_on_windows_still_counts(adopted, cli):
    path = adopted / "known.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("check", "-q") == (0, "", "")


def _function(*lines):
    body = [line.replace("ASSERT", "assert width > 0") + "  # assertlint: input" * ("ASSERT" in line) for line in lines]
    return "def area(width):\n" + "".join(f"    {line}\n" for line in body)


@pytest.mark.parametrize(
    ("before", "after", "new_rows"),
    [
        (['ASSERT, "old"'], ['ASSERT, "new"', 'ASSERT, "old"'], [2]),
        (["width -= 1", "ASSERT", "return width"], ["ASSERT", "width -= 1", "ASSERT", "return width"], [2]),
        (["ASSERT", "width -= 1", "print(1)"], ["ASSERT", "width -= 1", "ASSERT", "print(1)"], [4]),
        (["ASSERT", "return width"], ["if width:", "    ASSERT", "ASSERT", "return width"], [3]),
        (["if width:", "    pass", "else:", "    ASSERT"], ["if width:", "    ASSERT", "else:", "    ASSERT"], [3]),
        (['ASSERT, "a"', 'ASSERT, "b"'], ['ASSERT, "c"', 'ASSERT, "b"', 'ASSERT, "d"', 'ASSERT, "a"'], [2, 4]),
        (['ASSERT, "old"'], ["for _ in 1, 2:", "    print(1)", '    ASSERT, "new"', "    print(2)"], []),
    ],
)
def test_the_new_one_of_equal_asserts_is_told_by_its_surroundings(project, cli, before, after, new_rows):
    project({"a.py": _function(*before)})
    cli("check", "--write-baseline", "known.json")
    project({"a.py": _function(*after)})
    for _ in "analysed", "cached":
        result = cli("check", "--baseline", "known.json", "--output-format", "json")
        assert [item["location"]["row"] for item in result.json] == new_rows
        assert "stale" not in result.err


def test_without_surroundings_the_later_copy_is_new(project, cli):
    entry = {"path": "a.py", "scope": "area", "code": "ASL001", "subject": "width>0", "count": 2}
    project({"a.py": _function(*["ASSERT"] * 3), "known.json": json.dumps({"version": 1, "entries": [entry]})})
    result = cli("check", "--baseline", "known.json", "--output-format", "json")
    assert [item["location"]["row"] for item in result.json] == [4]
