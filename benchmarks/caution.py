"""Counts the findings of the corpus that have a safe fix, and those that keep AssertionError.

    python benchmarks/caution.py [--reasons] [--each] [--style STYLE] [PACKAGE ...]

Settings are the defaults, and nothing is rewritten. `--reasons` counts the notes of the cautious findings, and `--each`
lists them. Both leave out the packages that are set aside.
"""

import argparse
import gc
import re
import sys
from collections import Counter

from corpus import packages, table

from assertlint.engine.analysis import analyse, collector_paused
from assertlint.engine.job import Job
from assertlint.engine.workspace import Workspace
from assertlint.settings.load import Resolver
from assertlint.sources.discovery import discover

LEAST_SAFE, MOST_KEPT = 0.98, 0.08


def findings_in(folder, style):
    resolver, workspace = Resolver({"style": style}, isolated=True), Workspace()
    for path in filter(has_an_assert, discover([str(folder)], resolver, force_exclude=False).files):
        with collector_paused():
            outcome = analyse(Job(path, resolver.for_file(path), {}, "none", "fixes"), workspace)
        if outcome.error:
            raise SystemExit(f"{path}: {outcome.error}")
        yield from outcome.findings


def has_an_assert(path):
    with open(path, "rb") as file:
        return b"assert" in file.read()


def keeps_the_class(finding):
    return finding.is_fixable and "keeps raising AssertionError" in finding.fix_note


def row(name, findings):
    safe, kept = sum(finding.is_fixable for finding in findings), sum(map(keeps_the_class, findings))
    shares = safe / max(len(findings), 1), kept / max(safe, 1)
    alone = sum(finding.is_fixable and "imports nothing" in finding.fix_note for finding in findings)
    print(f"| {name} | {len(findings):,} | {safe:,} ({shares[0]:.1%}) | {kept:,} ({shares[1]:.1%}) | {alone:,} |")
    return shares


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PACKAGE")
    parser.add_argument("--reasons", action="store_true")
    parser.add_argument("--each", action="store_true")
    parser.add_argument("--style", default="throw-unless", choices=["throw-unless", "raise", "project"])
    arguments = parser.parse_args()
    set_aside = {package["package"] for package in table("packages.tsv") if package["group"] == "set-aside"}
    print("| Package | Findings | With a safe fix | Keep `AssertionError` | For want of an import |")
    print("|---" * 5 + "|")
    shown, hidden = [], []
    for name, folder in packages(*arguments.names).items():
        findings = list(findings_in(folder, arguments.style))
        (hidden if name in set_aside else shown).extend(findings)
        if name not in set_aside:
            row(name, findings)
    if hidden:
        row("those set aside", hidden)
    safe, kept = row("all", shown + hidden)
    cautious = [finding for finding in shown if keeps_the_class(finding) or not finding.is_fixable]
    if arguments.reasons:
        notes = (re.sub(r"`[^`]*`|\S+\.py(:\d+)?", "…", finding.fix_note) for finding in cautious)
        for note, count in Counter(notes).most_common():
            print(count, note)
    for finding in cautious if arguments.each else ():
        print(f"{finding.path}:{finding.start.row}: {finding.fix_note}")
    return safe < LEAST_SAFE or kept > MOST_KEPT


if __name__ == "__main__":
    gc.disable()  # the workspace collects when it drops its trees
    sys.exit(main())
