import io
import json
import os
import subprocess
import sys

import pytest

from assertlint.findings import Edit, Evidence, Finding, Fix, Place, Position
from assertlint.report.context import Context
from assertlint.report.render import FORMATS, render
from assertlint.report.statistics import statistics
from assertlint.report.terminal import printable, wants_colour, write
from assertlint.rules.catalog import RULES
from assertlint.sources.notebook import Notebook
from assertlint.sources.source import Source

PATH = "/project/pkg/a.py"
CODE = "def f(n):\n    assert n > 0\n"
EDIT = Edit(Position(2, 5), Position(2, 17), "throw_unless(n > 0)")
FINDING = Finding(
    code="ASL001",
    message="It guards `n`",
    path=PATH,
    start=EDIT.start,
    end=EDIT.end,
    confidence="high",
    evidence=(
        Evidence("public", "`n` is public", Place(PATH, 1, 7), 2.0),
        Evidence("checked", "A caller checks it", Place("/project/pkg/b.py", 9, 1), -1.0),
    ),
    exception="ValueError",
    fix=Fix(True, "Use throw_unless", EDIT.content, (EDIT,)),
    fix_note="",
    scope="f",
    subject="n > 0",
)


def context(code=CODE, colour=False):
    return Context("/project", colour, lambda path: Source(path, code) if path == PATH else None)


def shown(output_format, code=CODE, **changes):
    return render(output_format, [FINDING._replace(**changes)], context(code))


def sarif_result(**changes):
    return json.loads(shown("sarif", **changes))["runs"][0]["results"][0]


def test_full():
    assert shown("full").splitlines() == [
        "ASL001 It guards `n`",
        " --> pkg/a.py:2:5 (high confidence)",
        "1 | def f(n):",
        "2 |     assert n > 0",
        "  |     ^^^^^^^^^^^^",
        "  why: `n` is public (line 1)",
        "  but: A caller checks it (pkg/b.py:9)",
        "  safe fix: Use throw_unless",
        "  + throw_unless(n > 0)",
        "",
    ]


def test_evidence_on_the_statement_itself_needs_no_place():
    assert "  why: A range\n" in shown("full", evidence=(Evidence("range", "A range", Place(PATH, 2, 12), 1.0),))


def test_full_says_why_a_fix_is_missing_or_unsafe():
    assert "  no fix: It is in a kernel\n" in shown("full", fix=None, fix_note="It is in a kernel")
    unsafe = shown("full", fix=FINDING.fix._replace(safe=False), fix_note="It is caught")
    assert unsafe.endswith(
        "  unsafe fix: Use throw_unless\n  + throw_unless(n > 0)\n  note: It is caught\n"
        "  help: to have --fix apply it, write `# assertlint: unsafe-fix` on the statement\n\n"
    )


def test_the_underline_allows_for_tabs_wide_and_escaped_characters():
    lines = shown("full", "\n\t値=1;assert '\x1b'\n", start=Position(2, 6), end=Position(2, 16)).splitlines()
    assert lines[2:4] == ["2 |     値=1;assert '\\x1b'", "  |          ^^^^^^^^^^^^^"]


def test_a_long_statement_is_cut_short():
    lines = shown("full", "\nassert (\n" + "a,\n" * 50 + ")\n", start=Position(2, 1), end=Position(53, 2)).splitlines()
    assert lines[2:8] == [" 2 | / assert (", " 3 | | a,", " 4 | | a,", " 5 | | a,", "   | | ...", "53 | \\ )"]


def test_a_long_line_is_shown_around_the_statement():
    code = "\n" + "a;" * 5000 + "assert b;" + "c;" * 5000
    text, underline = shown("full", code, start=Position(2, 10001), end=Position(2, 10009)).splitlines()[2:4]
    assert text[underline.index("^") : len(underline)] == "assert b"
    assert len(text) < 200


def test_a_file_that_shrank_loses_only_its_frame():
    assert shown("full", "").splitlines()[2] == "  why: `n` is public (line 1)"


def test_concise_is_sorted_and_marks_safe_fixes():
    findings = [FINDING._replace(start=Position(10, 1), fix=None), FINDING]
    assert render("concise", findings, context()).splitlines() == [
        "pkg/a.py:2:5: ASL001 [*] It guards `n`",
        "pkg/a.py:10:1: ASL001 It guards `n`",
    ]


def test_json():
    span = {"location": {"row": 2, "column": 5}, "end_location": {"row": 2, "column": 17}}
    [finding] = json.loads(shown("json", evidence=FINDING.evidence[:1]))
    place = {"filename": "pkg/a.py", "cell": None}
    assert finding == {
        "code": "ASL001",
        "message": "It guards `n`",
        **place,
        **span,
        "confidence": "high",
        "exception": "ValueError",
        "evidence": [{"sentence": "`n` is public", "weight": 2.0, **place, "location": {"row": 1, "column": 7}}],
        "fix": {"applicability": "safe", "message": "Use throw_unless", "edits": [{"content": EDIT.content, **span}]},
        "fix_note": None,
    }


def test_sarif_has_rules_flows_and_fixes():
    [run] = json.loads(shown("sarif"))["runs"]
    [result] = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], rule["help"]["markdown"]) == ("ASL001", RULES["ASL001"].documentation)
    assert run["originalUriBaseIds"] == {"%SRCROOT%": {"uri": "file:///project/"}}
    region = {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 17}
    artifact = {"uri": "pkg/a.py", "uriBaseId": "%SRCROOT%"}
    assert result["locations"] == [{"physicalLocation": {"artifactLocation": artifact, "region": region}}]
    steps = [step["location"]["message"]["text"] for step in result["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert steps == ["`n` is public", "But: A caller checks it", "It guards `n`"]
    replacement = {"deletedRegion": region, "insertedContent": {"text": EDIT.content}}
    assert result["fixes"][0]["artifactChanges"] == [{"artifactLocation": artifact, "replacements": [replacement]}]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("/project/a b/é#:%.py", "a%20b/%C3%A9%23%3A%25.py"),
        (os.fsdecode(b"/project/\xe9.py"), "%E9.py"),
        ("/elsewhere/a.py", "file:///elsewhere/a.py"),
    ],
    ids=ascii,
)
def test_sarif_uris(path, uri):
    assert sarif_result(path=path)["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_code_in_a_sarif_message_is_no_link_or_placeholder():
    assert sarif_result(message="{0} a[i](1)")["message"]["text"] == r"{{0}} a\[i\](1)"


def test_github_escapes_properties_and_message():
    assert shown("github", path="/project/a,b:%.py", message="a %0A::error::", evidence=()) == (
        "::error title=assertlint (ASL001),file=a%2Cb%3A%25.py,line=2,endLine=2,col=5,endColumn=17"
        "::a,b:%25.py:2:5: ASL001 a %250A::error::%0Asafe fix: Use throw_unless%0A+ throw_unless(n > 0)\n"
    )


def test_github_gives_no_columns_over_several_lines():
    assert ",line=2,endLine=3::" in shown("github", end=Position(3, 2))


def test_gitlab():
    [violation] = json.loads(shown("gitlab"))
    assert len(violation.pop("fingerprint")) == 32
    assert violation == {
        "description": "ASL001: It guards `n`",
        "check_name": "ASL001",
        "severity": "major",
        "location": {"path": "pkg/a.py", "lines": {"begin": 2, "end": 2}},
    }


def test_fingerprints_are_unique_and_outlive_moved_lines():
    def fingerprints(*rows):
        findings = [FINDING._replace(start=Position(row, 1), message=str(row)) for row in rows]
        return [violation["fingerprint"] for violation in json.loads(render("gitlab", findings, context()))]

    assert fingerprints(2, 3) == fingerprints(20, 40)
    assert len(set(fingerprints(2, 3))) == 2


@pytest.mark.parametrize("output_format", FORMATS)
def test_no_format_passes_on_control_characters(output_format):
    odd = "\x1b[2J\r\x9b\u202e\u2028\udce9"
    finding = FINDING._replace(
        path=f"/project/{odd}\n.py",
        message=odd,
        subject=odd,
        evidence=(Evidence("odd", odd, Place(f"/project/{odd}", 1, 1)),),
        fix=Fix(False, odd, odd, (EDIT._replace(content=odd),)),
        fix_note=odd,
    )
    text = render(output_format, [finding], Context("/project", False, lambda path: Source(path, f"{odd}\n{odd}\n")))
    assert "[2J" in text
    assert text.replace("\n", "").isprintable()


def test_nothing_found():
    empty = {output_format: render(output_format, [], context()) for output_format in FORMATS}
    assert json.loads(empty.pop("sarif"))["runs"][0]["results"] == []
    assert empty == {"full": "", "concise": "", "github": "", "json": "[]\n", "gitlab": "[]\n"}


def test_a_notebook_is_shown_by_cell():
    path = "/project/n.ipynb"
    cells = [{"cell_type": "code", "source": source} for source in (["import os"], ["%%time\n", "assert n"])]
    notebook = Notebook.from_bytes(path, json.dumps({"cells": cells}, indent=1).encode())
    edits = Edit(Position(2, 1), Position(2, 1), "import z\n"), Edit(Position(3, 1), Position(3, 9), "z(n)")
    finding = FINDING._replace(
        path=path,
        start=Position(3, 1),
        end=Position(3, 9),
        evidence=(Evidence("any", "Here", Place(path, 1, 1)),),
        fix=FINDING.fix._replace(edits=edits),
    )
    texts = {name: render(name, [finding], Context("/project", False, lambda _: notebook)) for name in FORMATS}
    assert texts["concise"].startswith("n.ipynb:cell 2:2:1: ASL001")
    assert "2 | assert n\n  | ^^^^^^^^\n  see: Here (cell 1, line 1)" in texts["full"]
    [found] = json.loads(texts["json"])
    assert (found["cell"], found["location"]["row"]) == (2, 2)
    edited = [(edit["cell"], *edit["location"].values(), edit["content"]) for edit in found["fix"]["edits"]]
    assert edited == [(1, 1, 10, "\nimport z"), (2, 2, 1, "z(n)")]
    assert ",line=13,endLine=13::n.ipynb:cell 2:2:1:" in texts["github"]
    assert json.loads(texts["gitlab"])[0]["location"]["lines"]["begin"] == 13
    assert "fixes" not in json.loads(texts["sarif"])["runs"][0]["results"][0]


SEVERAL = [
    FINDING,
    FINDING,
    FINDING._replace(fix=None),
    FINDING._replace(code="ASL005", path="/project/b.py", fix=None),
]


def test_statistics():
    assert statistics(SEVERAL, "full", context()).splitlines() == [
        "findings  fixable                            rule",
        f"       3        2  ################--------  ASL001 {RULES['ASL001'].name}",
        f"       1        0  --------                  ASL005 {RULES['ASL005'].name}",
        "",
        "findings  fixable                            folder",
        "       3        2  ################--------  pkg",
        "       1        0  --------                  .",
        "",
        "# has a safe fix, - has none",
    ]


def test_statistics_as_json():
    counted = json.loads(statistics(SEVERAL, "json", context()))
    assert counted["rules"][0] == {"code": "ASL001", "name": RULES["ASL001"].name, "count": 3, "fixable_count": 2}
    assert counted["folders"][1] == {"folder": ".", "count": 1, "fixable_count": 0}


def test_colour_is_for_terminals_without_no_color(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    assert wants_colour(Terminal())
    assert not wants_colour(io.StringIO())
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_colour(Terminal())
    assert render("full", [FINDING], context(colour=True)).startswith("\x1b[1;31mASL001\x1b[0m")


def test_other_scripts_stay_readable_where_the_stream_can_hold_them():
    assert printable("é 値 می\u200cروم") == "é 値 می\u200cروم"
    stream = io.TextIOWrapper(io.BytesIO(), encoding="latin-1", write_through=True)
    write(stream, "é 値")
    assert stream.buffer.getvalue() == b"\xe9 \\u5024"


def test_the_default_report_imports_nothing_heavy():
    script = "import sys, assertlint.report.full; print({'rich', 'libcst'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
