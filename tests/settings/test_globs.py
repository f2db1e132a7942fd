import pytest

from assertlint.settings.globs import expansions, matches


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("a.py", "pkg/deep/a.py", True),
        ("a.py", "pkg/data.py", False),
        ("*_pb2.py", "pkg/x_pb2.py", True),
        ("migrations", "pkg/migrations/0001.py", True),
        ("migrations/", "pkg/migrations/0001.py", True),
        ("pkg/gen", "pkg/gen/deep/a.py", True),
        ("pkg/gen", "other/pkg/gen/a.py", False),
        ("pkg/gen", "pkg/general.py", False),
        ("./gen", "gen/a.py", True),
        ("./gen", "pkg/gen/a.py", False),
        ("/gen", "gen/a.py", True),
        ("pkg/*.py", "pkg/deep/a.py", True),
        ("pkg/**/a.py", "pkg/a.py", True),
        ("pkg/**/a.py", "pkg/x/y/a.py", True),
        ("pkg/**/a.py", "pkg/data.py", False),
        ("**/gen/**", "gen/a.py", True),
        ("**/{docs,tools}/*", "x/tools/a.py", True),
        ("v[0-9].py", "v1.py", True),
        ("v[!0-9].py", "v1.py", False),
        ("home", "a.py", False),
        ("*home*", "a.py", False),
        ("my [1] project", "a.py", False),
    ],
)
def test_patterns(pattern, path, expected):
    root = "/home/my [1] project"
    assert matches(pattern, f"{root}/{path}", root) is expected


@pytest.mark.parametrize("pattern", ["", "a[b", "{a,b", "a}", "{a,b}" * 20])
def test_malformed_patterns_are_refused(pattern):
    with pytest.raises(ValueError, match=r"empty|partner|more than"):
        expansions(pattern)
