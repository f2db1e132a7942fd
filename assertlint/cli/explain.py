"""`assertlint explain`."""

import argparse
import ast
import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence

from assertlint.cli.console import emit, say
from assertlint.cli.flags import add_settings_arguments, resolver_for
from assertlint.engine.lint import is_runtime, lint, parsed
from assertlint.engine.workspace import Workspace
from assertlint.findings import FileError, Finding, Position
from assertlint.paths.read import read_bytes
from assertlint.program.site import Site
from assertlint.report.context import Context
from assertlint.report.frame import clipped
from assertlint.report.full import detail_lines, evidence_lines
from assertlint.report.terminal import BOLD, DIM, GREEN, RED, YELLOW, paint, printable, wants_colour
from assertlint.rules.assertion import Assertion
from assertlint.rules.catalog import ASSERT_CHECKS
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import is_passed_over
from assertlint.sources.read import decode

# A place as any report prints it, so that it can be pasted.
_TARGET = re.compile(r"(.+?)(?::cell ?(\d{1,9}))?:(\d{1,9})(?::\d+)?:?", re.DOTALL)
_MOST_ROWS = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "a file, or one assert in it by any of its lines; in a notebook, 'FILE:cell N:LINE'"
    parser.add_argument("target", metavar="FILE[:LINE]", help=summary)
    add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    path, cell, row = _target(arguments.target)
    resolver = resolver_for(arguments)
    settings = resolver.for_file(path)
    data = read_bytes(path, settings.max_file_size)
    source = decode(path, data)
    context = Context(os.getcwd(), wants_colour(sys.stdout), lambda wanted: source if wanted == path else None)
    module = Workspace().tracked(path).module_of(source, data)
    with parsed(module):
        linted = lint(module, settings, "fixes")
    assertions = {assertion.site: assertion for assertion in linted.assertions}
    asserts = list(assertions)
    if row is not None:
        asserts = _at_line(asserts, path, cell, row, context)
    elif not asserts:
        say(sys.stdout, f"{context.display(path)} has no assert.")
    exempt = "the runtime is never reported" if is_runtime(module, settings) else _why_left_out(path, resolver)
    findings: defaultdict[Position, list[Finding]] = defaultdict(list)
    for finding in () if exempt else linted.findings:
        findings[finding.start].append(finding)
    for site in asserts:
        assertion = assertions[site]
        lines = _explanation(assertion, findings[Position(*site.place[1:])], exempt, context)
        emit(sys.stdout, "\n".join(lines) + "\n" * (1 + (site is not asserts[-1])))
    return 0


def _target(text: str) -> tuple[str, int | None, int | None]:
    found = None if os.path.lexists(text) else _TARGET.fullmatch(text)
    path = os.path.abspath(found[1] if found else text)
    name, _, suffix = text.rpartition(":")
    if os.path.isdir(path):
        raise FileError(path, "is a folder; `explain` takes one file")
    if not os.path.lexists(path) and os.path.isfile(name):
        raise FileError(os.path.abspath(name), f"{suffix!r} is not a line number")
    return (path, int(found[2]) if found[2] else None, int(found[3])) if found else (path, None, None)


def _why_left_out(path: str, resolver: Resolver) -> str:
    if is_passed_over(path, resolver, force_exclude=False):
        return "test code is never reported"
    return "the file is excluded, unless you name it" if is_passed_over(path, resolver, force_exclude=True) else ""


def _at_line(
    asserts: list[Site[ast.Assert]], path: str, cell: int | None, row: int, context: Context
) -> list[Site[ast.Assert]]:
    def distance(site: Site[ast.Assert]) -> tuple[bool, int]:
        own_cell, first = context.cell_and_row(path, site.node.lineno)
        last = first + (site.node.end_lineno or site.node.lineno) - site.node.lineno
        return cell not in (None, own_cell), max(first - row, row - last, 0)

    if chosen := [site for site in asserts if distance(site) == (False, 0)]:
        return chosen
    if not asserts:
        raise FileError(path, f"has no assert, at line {row} or anywhere else")
    nearest = context.where(min(asserts, key=distance).place).rpartition(":")[0]
    raise FileError(path, f"has no assert at line {row}; the nearest is {nearest}")


def _explanation(assertion: Assertion, findings: Sequence[Finding], exempt: str, context: Context) -> list[str]:
    site, verdict, colour = assertion.site, assertion.verdict, context.colour
    is_kept = verdict.kind == "invariant"
    suits = "" if is_kept else f", suits {verdict.exception}"
    code = site.module.segment(site.node).split("\n")
    code[1:] = [line.removeprefix(site.module.lines[site.node.lineno][: site.node.col_offset]) for line in code[1:]]
    code[_MOST_ROWS:] = ["..."] * (len(code) > _MOST_ROWS)
    # "why" is what speaks for this verdict, whichever it is.
    evidence = [piece._replace(weight=-piece.weight) if is_kept else piece for piece in verdict.evidence]
    details = evidence_lines(evidence, site.module.path, context)
    for finding in findings:
        own = tuple(piece for piece in finding.evidence if piece not in verdict.evidence)
        shown = finding if finding is findings[-1] else finding._replace(fix=None, fix_note="")  # they share one fix
        details.append(f"{paint(finding.code, RED, colour)} {printable(finding.message)}")
        details += detail_lines(shown._replace(evidence=own), context)
    reasons = [exempt] if exempt else _why_unreported(assertion, {finding.code for finding in findings})
    details += [f"{paint('not reported:', DIM, colour)} {reason}" for reason in reasons]
    kind = paint(verdict.kind, GREEN if is_kept else YELLOW, colour)
    return [
        f"{paint(printable(context.where(site.place)), BOLD, colour)}: {kind} ({verdict.confidence} confidence{suits})",
        *(f"  | {clipped(line)}" for line in code),
        *(f"  {line}" for line in details),
    ]


def _why_unreported(assertion: Assertion, reported: set[str]) -> list[str]:
    """A reason for each rule that names the assert and gave no finding."""
    reasons, settings = [], assertion.settings
    for code, check in ASSERT_CHECKS.items():
        if code in reported or not (problem := check(assertion)):
            continue
        if assertion.remarks.suppress(code):
            reasons.append(f"a comment suppresses {code}")
        elif code not in settings.codes:
            reasons.append(f"{code} is not selected for this file")
        else:
            reasons.append(f"{code} has {problem.confidence} confidence, below min-confidence")
    return reasons
