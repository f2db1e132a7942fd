"""`assertlint rule`."""

import argparse
import sys

from assertlint.cli.console import UsageError, emit
from assertlint.report.terminal import BOLD, paint, wants_colour
from assertlint.rules.catalog import RULES
from assertlint.rules.rule import Rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", metavar="CODE", nargs="?", help="a rule's code or name, such as ASL001")


def run(arguments: argparse.Namespace) -> int:
    colour = wants_colour(sys.stdout)
    emit(sys.stdout, _table(colour) if arguments.code is None else _page(_find(arguments.code), colour))
    return 0


def _find(wanted: str) -> Rule:
    for rule in RULES.values():
        if wanted.lower() in (rule.code.lower(), rule.name):
            return rule
    raise UsageError(f"there is no rule {wanted!r}; the codes are {', '.join(RULES)}")


def _table(colour: bool) -> str:
    width = max(len(rule.name) for rule in RULES.values())
    return "".join(
        f"{paint(rule.code, BOLD, colour)}  {rule.name:{width}}  {'on ' if rule.default else 'off'}  {rule.summary}\n"
        for rule in RULES.values()
    )


def _page(rule: Rule, colour: bool) -> str:
    default = "On by default." if rule.default else f"Off by default; turn it on with `--extend-select {rule.code}`."
    return f"{paint(f'# {rule.name} ({rule.code})', BOLD, colour)}\n\n{rule.summary}. {default}\n\n{rule.documentation}"
