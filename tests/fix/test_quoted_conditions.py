"""A condition is shown with the meaning that it has in the code."""

import pytest

from assertlint.classify.subject import on_one_line


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("not (a and b)", "not (a and b)"),
        ("not (\n    a  # why\n\n    and b\n)", "not (a and b)"),
        ("(a + 1) * 2 \\\n    > f('# ', (b,))", "(a + 1) * 2 > f('# ', (b,))"),
    ],
)
def test_only_layout_and_comments_go(written, shown):
    assert on_one_line(written) == shown
