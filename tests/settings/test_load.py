import pytest

from assertlint.findings import FileError
from assertlint.settings.load import settings_for
from assertlint.settings.model import Settings
from assertlint.settings.selection import select

FULL = """
[tool.assertlint]
min-confidence = "high"
style = "raise"
runtime-module = "pkg._checks"
public-api = ["pkg.ops.*"]
sources = ["pkg.io.read"]
select = ["ASL001", "ASL002"]
baseline = "ci/known.json"
max-file-size = 500

[tool.assertlint.per-file-ignores]
"old/*" = ["ASL002"]
"!pkg/*" = ["ASL001"]

[[tool.assertlint.rules]]
class = "*Validator"
condition = "shape"
kind = "input"
"""


@pytest.mark.parametrize("saved", [FULL.encode(), b"\xef\xbb\xbf" + FULL.replace("\n", "\r\n").encode()])
def test_every_kind_of_value_is_read(project, saved):
    root = project({"pyproject.toml": saved})
    settings = settings_for("pkg/a.py")
    assert (settings.root, settings.min_confidence, settings.max_file_size) == (str(root), "high", 500)
    assert (settings.style, settings.exceptions) == ("raise", "builtin")
    assert (settings.public_api, settings.sources) == (("pkg.ops.*",), ("pkg.io.read",))
    assert settings.baseline == str(root / "ci/known.json")
    (rule,) = settings.rules
    assert (rule.number, rule.class_name, rule.condition.pattern, rule.kind) == (1, "*Validator", "shape", "input")
    assert settings.codes == {"ASL001", "ASL002"}
    assert settings_for("tools/a.py").codes == {"ASL002"}
    assert settings_for("old/a.py").codes == set()


def test_the_nearest_table_applies_and_inherits_nothing(project):
    project(
        {
            "pyproject.toml": '[tool.assertlint]\nstyle = "raise"',
            "own/pyproject.toml": '[tool.assertlint]\nmin-confidence = "low"',
            "plain/pyproject.toml": '[project]\nname = "plain"',
            "template/pyproject.toml": "{{ not toml }}",
        }
    )
    assert (settings_for("own/x/a.py").style, settings_for("own/x/a.py").min_confidence) == ("throw-unless", "low")
    assert settings_for("plain/a.py").style == settings_for("template/a.py").style == "raise"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("min_confidence = 'low'", ["`tool.assertlint.min_confidence` is an unknown key", "`min-confidence`"]),
        ("style = 'rise'", ["`tool.assertlint.style`", "nearest valid name is `raise`"]),
        ("select = 'ASL001'", ["`tool.assertlint.select` must be a list, not a string"]),
        ("ignore = ['asl003']", ["`tool.assertlint.ignore[1]`", "nearest valid name is `ASL003`"]),
        ("line-length = true", ["must be an integer, not a boolean"]),
        ("max-file-size = 0", ["at least 1"]),
        ("exclude = ['a[']", ["`tool.assertlint.exclude[1]` has a bad pattern"]),
        ("runtime-module = 'os; boom()'", ["dotted Python name"]),
        ("per-file-ignores = { 'a.py' = ['S101'] }", ['per-file-ignores."a.py"[1]', "unknown rule"]),
        ("[[tool.assertlint.rules]]\nclas = 'A'", ["`tool.assertlint.rules[1].clas`", "`class`"]),
        ("[[tool.assertlint.rules]]\nkind = 'input'\nmessage = '('", ["rules[1].message", "regular expression"]),
        ("[[tool.assertlint.rules]]\npath = 'a.py'", ["decides nothing"]),
        ("[tool.assertlint.rules]\nkind = 'input'", ["two brackets"]),
        ("style = ", ["invalid TOML", "line 2"]),
    ],
)
def test_a_bad_setting_names_the_file_the_key_and_the_way_out(project, cli, text, words):
    project({"sub/pyproject.toml": f"[tool.assertlint]\n{text}\n", "sub/a.py": ""})
    code, out, err = cli("check")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert [word for word in ["error: sub/pyproject.toml: ", *words] if word not in err] == []


def test_utf16_is_refused_and_not_passed_over(project):
    project({"pyproject.toml": FULL.encode("utf-16")})
    with pytest.raises(FileError, match="not UTF-8"):
        settings_for("a.py")


@pytest.mark.parametrize(
    ("layers", "numbers"),
    [
        ([], "13456"),
        ([{"select": ("ALL",), "ignore": ("ASL007", "ASL010")}], "12345689"),
        ([{"select": ("ASL002",), "ignore": ("ALL",)}], "2"),
        ([{"select": ("ASL002",), "ignore": ("ASL002",)}], ""),
        ([{"extend-select": ("ASL008",), "ignore": ("ASL003",)}], "14568"),
        ([{"ignore": ("ASL001",)}, {"select": ("ASL001",)}], "1"),
        ([{"select": ("ASL001",)}, {"extend-select": ("ASL002",)}], "12"),
        ([{"select": ("ASL001",)}, {"ignore": ("ASL",)}], ""),
    ],
)
def test_selection_works_as_in_ruff(layers, numbers):
    codes = Settings("").codes
    for layer in layers:
        codes = select(codes, layer)
    assert codes == {f"ASL00{number}" for number in numbers}
