"""SARIF 2.1.0, for GitHub code scanning and for editors."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from assertlint import __version__
from assertlint.findings import Evidence, Finding, Fix, Position
from assertlint.report.context import Context
from assertlint.report.hosted import file_range, fingerprints, headline, in_cell
from assertlint.report.terminal import printable
from assertlint.rules.catalog import RULES
from assertlint.rules.rule import Rule

Object = dict[str, object]

_LEVELS = {"high": "error", "medium": "warning", "low": "note"}
_ROOT = "%SRCROOT%"


def render(findings: Sequence[Finding], context: Context) -> str:
    pairs = zip(findings, fingerprints(findings, context), strict=True)
    rules = [_rule(rule) for rule in RULES.values()]
    run = {
        "tool": {"driver": {"name": "assertlint", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": Path(context.working_folder).as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(finding, fingerprint, context) for finding, fingerprint in pairs],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log) + "\n"


def _rule(rule: Rule) -> Object:
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"enabled": rule.default, "level": "warning"},
    }


def _result(finding: Finding, fingerprint: str, context: Context) -> Object:
    location = _location(finding.path, finding.start, finding.end, context)
    message = _message(headline(finding, context))
    result: Object = {
        "ruleId": finding.code,
        "ruleIndex": list(RULES).index(finding.code),
        "level": _LEVELS[finding.confidence],
        "message": message,
        "locations": [location],
        "partialFingerprints": {"assertlint/v1": fingerprint},
        "properties": {"confidence": finding.confidence, "exception": finding.exception},
    }
    if finding.evidence:
        steps = [*(_step(evidence, context) for evidence in finding.evidence), {**location, "message": message}]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    # A notebook's edits are to its cells, and would corrupt its JSON.
    if finding.fix and finding.fix.edits and not finding.path.endswith(".ipynb"):
        result["fixes"] = [_fix(finding, finding.fix, context)]
    return result


def _step(evidence: Evidence, context: Context) -> Object:
    path, row, column = evidence.place
    sentence = f"But: {evidence.sentence}" if evidence.weight < 0 else evidence.sentence
    source = context.source_of(path)
    line = source.lines[row - 1].rstrip() if source and row <= len(source.lines) else ""
    # Evidence has only a start, and code scanning requires an end.
    location = _location(path, Position(row, column), Position(row, max(column, len(line) + 1)), context)
    return {**location, "message": _message(in_cell(evidence.place, sentence, context))}


def _fix(finding: Finding, fix: Fix, context: Context) -> Object:
    replacements = [
        {"deletedRegion": _region(edit.start, edit.end), "insertedContent": {"text": edit.content}}
        for edit in fix.edits
    ]
    return {
        "description": _message(fix.title if fix.safe else f"{fix.title} (unsafe: {finding.fix_note})"),
        "artifactChanges": [{"artifactLocation": _artifact(finding.path, context), "replacements": replacements}],
        "properties": {"applicability": "safe" if fix.safe else "unsafe"},
    }


def _location(path: str, start: Position, end: Position, context: Context) -> Object:
    region = _region(*file_range(path, start, end, context))
    return {"physicalLocation": {"artifactLocation": _artifact(path, context), "region": region}}


def _region(start: Position, end: Position) -> Object:
    return {"startLine": start.row, "startColumn": start.column, "endLine": end.row, "endColumn": end.column}


def _artifact(path: str, context: Context) -> Object:
    shown = context.display(path)
    if shown.startswith("../") or os.path.isabs(shown):
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(os.fsencode(shown)), "uriBaseId": _ROOT}


def _message(text: str) -> Object:
    """Users' code must not read as SARIF's `{0}` placeholder or `[text](target)` link."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", text) if "](" in text else text}
