"""`assertlint server`."""

import argparse
import os
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib.util import find_spec

from assertlint.cli.console import UsageError
from assertlint.cli.flags import add_shared_arguments, resolver_for
from assertlint.findings import FileError
from assertlint.settings.load import Resolver


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument_group("baseline").add_mutually_exclusive_group().add_argument
    add("--baseline", metavar="FILE", help="neither report nor fix the findings in this baseline")
    add("--no-baseline", action="store_true", help="disregard the configured baseline")
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")


def run(arguments: argparse.Namespace) -> int:
    if find_spec("pygls") is None:
        raise UsageError(
            "the server needs the extra `server`; install it with: pip install '/path/to/assertlint[server]'"
        )
    from assertlint.server.checker import Checker
    from assertlint.server.garbage import collect_seldom
    from assertlint.server.session import Session

    with suppress(FileError):  # the editor shows it, and the user can mend the file with the server running
        _resolver(arguments)  # refuses a bad flag
    session = Session(Checker(partial(_resolver, arguments)))
    collect_seldom()
    with open(os.dup(sys.stdout.fileno()), "wb") as protocol, redirect_stdout(sys.stderr):
        return session.serve(sys.stdin.buffer, protocol)


def _resolver(arguments: argparse.Namespace) -> Resolver:
    if arguments.no_baseline or arguments.baseline:
        baseline = arguments.baseline and os.path.abspath(arguments.baseline)
        return resolver_for(arguments, makes_answers=True, baseline=baseline)
    return resolver_for(arguments, makes_answers=True)
