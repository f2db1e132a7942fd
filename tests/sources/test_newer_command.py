BUNDLED = ("--config", "runtime-module = 'assertlint.runtime'")
NEWER = """\
type Pair[T = int] = tuple[T, T]


class Grid[*Dims]:
    def get[K](self, key: K, names: dict[str, str], *rest: *Dims) -> Pair[*Dims]:
        title = f"{names["("]} {
            key  # it's here
}"
        assert key in names, f"é {key} is not among {", ".join(names)}"
        return self.cells[*rest], title


def scale(factor, units):
    try:
        pass
    except* OSError, KeyError:
        pass
    assert factor > 0, t"{factor} {units["name"]}"
"""

FIXED = "from assertlint.runtime import throw_unless\n\n" + NEWER.replace(
    '''assert key in names, f"é {key} is not among {", ".join(names)}"''',
    """throw_unless(key in names, lambda: f"é {key} is not among {", ".join(names)}")""",
).replace(
    '''assert factor > 0, t"{factor} {units["name"]}"''',
    """throw_unless(factor > 0, lambda: t"{factor} {units["name"]}")""",
)


def test_syntax_through_3_14_is_checked_and_fixed(project, cli):
    path = project({"grid.py": NEWER}) / "grid.py"
    found = cli("check", "--output-format", "json").json
    assert [(finding["location"]["row"], finding["confidence"]) for finding in found] == [(9, "medium"), (18, "medium")]
    assert cli("check", "--fix", *BUNDLED).code == 0
    assert path.read_text(encoding="utf-8") == FIXED


def test_a_handler_in_newer_syntax_in_another_module_is_seen(project, cli):
    caller = """
        from pkg.port import port

        def read[T](text: T):
            try:
                return port(text)
            except KeyError, AssertionError:
                return 80
    """
    project({"pkg/__init__.py": "", "pkg/port.py": "def port(n):\n    assert n > 0\n", "pkg/use.py": caller})
    [finding] = cli("check", "--select", "ASL001", "--style", "raise", "--output-format", "json").json
    assert ("pkg/use.py", 6) in [(piece["filename"], piece["location"]["row"]) for piece in finding["evidence"]]
