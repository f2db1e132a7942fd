import pytest

from assertlint.findings import FileError
from assertlint.sources.syntax import parse


@pytest.mark.parametrize("style", ["raise", "throw-unless"])
@pytest.mark.parametrize(
    "pieces",
    [
        ['t"bad {n} "', 't"value"'],
        ["T'a'", r'rt"\d{n!r:>{n}}"', 'tR"""b"""'],
        ['t"{n["a"]} "', 't"{t"a" t"b"}"'],
        ["""f"{show(t'a' t'{n}')}" """.strip(), '"b"'],
    ],
)
def test_adjacent_t_strings_stay_as_they_are(fix, style, pieces):
    strings = " ".join(pieces)
    head = "type A = int\ndef f[T](n: T):\n    try:\n        pass\n    except KeyError, OSError:\n"
    fixed = fix(f"{head}        assert g({strings}), {strings}\n", style=style, line_length=200)
    assert "assert g" not in fixed
    assert fixed.count(strings) == 2


def test_t_strings_on_several_lines_keep_their_lines_and_comments(fix):
    fixed = fix('def f(n):\n    assert n, (\n        t"a {n}"  # why\n        t"b"\n    )\n', style="raise")
    assert fixed.endswith('ValueError(\n            t"a {n}"  # why\n            t"b"\n        )\n')


@pytest.mark.parametrize("other", ['"b"', 'f"{b}"'])
def test_a_t_string_joins_no_other_string(other):
    with pytest.raises(FileError):
        parse(f'x = t"a" {other}\n', "a.py")
