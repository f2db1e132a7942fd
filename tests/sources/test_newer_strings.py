import pytest

from assertlint.sources.newer_strings import strings_and_comments


@pytest.mark.parametrize(
    "literal",
    [
        '"{"',
        'r"{\\""',
        'f"{{"',
        'f"{a} # {b}"',
        'f"{a["#"]}"',
        'f"{a["it\'s ("]}"',
        "Rt'{ {1: 2}['\"\"\"'] }'",
        'f"}}{a["k"]}"',
        'f"""{"""a"""}"""',
        'f"{\n  a  # it\'s\n}"',
    ],
)
def test_a_string_ends_where_python_ends_it(literal):
    code = f"g({literal}, 'b')  # {{c\n"
    found = [code[start:end] for start, end in strings_and_comments(code)]
    assert found == [literal.lstrip("fRrt"), "'b'", "# {c"]


def test_a_string_that_never_ends_takes_only_its_line():
    assert list(strings_and_comments('f"{a\nb # c')) == [(1, 4), (7, 10)]
