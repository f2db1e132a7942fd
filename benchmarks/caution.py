"""Counts the findings of the corpus that have a safe fix, and those that keep AssertionError or import nothing.

    python benchmarks/caution.py [--reasons] [PACKAGE ...]

Settings are the defaults. Each package is given its runtime as an unsaved file, as if after `init`, and nothing is
rewritten. `--reasons` counts the notes of the other findings, leaving out the packages that are set aside.
"""

import argparse
import re
import sys
from collections import Counter

from corpus import packages, table

from assertlint.engine.analysis import analyse, collector_paused
from assertlint.engine.job import Job
from assertlint.engine.workspace import Workspace
from assertlint.fix.plan.runtime import why_no_new_module
from assertlint.fix.runtime_upgrade import current_runtime
from assertlint.settings.load import Resolver
from assertlint.settings.model import COPY_NAME
from assertlint.sources.discovery import discover

LEAST_SAFE, MOST_KEPT = 0.98, 0.15


def findings_in(folder):
    resolver, workspace = Resolver({}, isolated=True), Workspace()
    paths = [path for path in discover([str(folder)], resolver, force_exclude=False).files if has_an_assert(path)]
    homes = {workspace.tracked(path).project.package_of(path): path for path in paths}
    for package, path in homes.items():
        if not package.standalone and not why_no_new_module(workspace.tracked(path).program, package.root):
            workspace.set_buffer(f"{package.root}/{COPY_NAME}.py", current_runtime())
    for path in paths:
        # What has no copy of its own is left with that of another package.
        settings = resolver.for_file(path)._replace(runtime_module=f"other.{COPY_NAME}", runtime_is_chosen=True)
        with collector_paused():
            outcome = analyse(Job(path, settings, {}, "none", "fixes"), workspace)
        if outcome.error:
            raise SystemExit(f"{path}: {outcome.error}")
        yield from outcome.findings


def has_an_assert(path):
    with open(path, "rb") as file:
        return b"assert" in file.read()


def keeps_the_class(finding):
    return finding.is_fixable and "keeps raising AssertionError" in finding.fix_note


def reason(finding):
    """Its note, or its handler's sentence, without the names in it."""
    sentences = [each.sentence for each in finding.evidence if each.name == "handler" and keeps_the_class(finding)]
    return re.sub(r"`[^`]*`|\S+\.py(:\d+)?", "…", sentences[-1] if sentences else finding.fix_note)


def row(name, findings):
    safe, kept = sum(each.is_fixable for each in findings), sum(map(keeps_the_class, findings))
    shares = safe / max(len(findings), 1), kept / max(safe, 1)
    alone = sum(each.is_fixable and "imports nothing" in each.fix_note for each in findings)
    gave_up = sum(keeps_the_class(each) and "not all callers" in each.fix_note for each in findings)
    counts = f"{len(findings):,} | {safe:,} ({shares[0]:.1%}) | {kept:,} ({shares[1]:.1%}) | {alone:,} | {gave_up:,}"
    print(f"| {name} | {counts} |", flush=True)
    return shares


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PACKAGE")
    parser.add_argument("--reasons", action="store_true")
    arguments = parser.parse_args()
    set_aside = {each["package"] for each in table("packages.tsv") if each["group"] == "set-aside"}
    print("| Package | Findings | With a safe fix | Keep `AssertionError` | For want of an import | Search gave up |")
    print("|---" * 6 + "|")
    shown, hidden = [], []
    for name, folder in packages(*arguments.names).items():
        findings = list(findings_in(folder))
        (hidden if name in set_aside else shown).extend(findings)
        if name not in set_aside:
            row(name, findings)
    if hidden:
        row("those set aside", hidden)
    safe, kept = row("all", shown + hidden)
    cautious = (each for each in shown if arguments.reasons and (keeps_the_class(each) or not each.is_fixable))
    for text, count in Counter(map(reason, cautious)).most_common():
        print(count, text)
    return safe < LEAST_SAFE or kept > MOST_KEPT


if __name__ == "__main__":
    sys.exit(main())
