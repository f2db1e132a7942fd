"""Chooses a command, imports only that one, and turns whatever it raises into a line and an exit code."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from assertlint import __version__
from assertlint.cli.console import UsageError, discard, fail, fail_on
from assertlint.findings import FileError

_COMMANDS = {
    "check": "Report the asserts that must survive python -O, and fix them.",
    "explain": "Show the verdict and its evidence for each assert.",
    "review": "Ask about the doubtful verdicts, and keep the answers.",
    "convert": "Write the whole change: the runtime, the fixes, and the tests and docstrings that they outdate.",
    "rule": "Show a rule's documentation, or list the rules.",
    "init": "Copy the runtime into your package, so that converted code does not depend on assertlint.",
    "server": "Show findings, verdicts and fixes in an editor, as a language server.",
    "demo": "Show the reference runtime before and after conversion.",
}
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def program() -> int:
    """`main` for a process that ends with it, where collecting garbage, even on the way out, is time lost."""
    gc.disable()
    if sys.platform != "win32":  # if the parent left it ignored, every command that we run would seem to exit with 0
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    code = main()
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        fail("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        discard(sys.stdout)
        return 0
    except FileError as error:
        fail_on(error)
    except UsageError as error:
        fail(str(error))
    except MemoryError:
        fail("there is not enough memory")
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except Exception as error:
        from assertlint.engine.job import internal_error

        fail(internal_error(error))
    return 2


def _run(argv: list[str]) -> int:
    try:
        if not argv or argv[0] not in _COMMANDS:
            parser = _top_parser()
            parser.parse_args(argv)
            parser.error("name a command first, as in `assertlint check`")
        name, *rest = argv
        command = import_module(f"assertlint.cli.{name}")
        parser = _Parser(prog=f"assertlint {name}", description=_COMMANDS[name], allow_abbrev=False)
        command.add_arguments(parser)
        # Intermixed parsing takes paths on both sides of a flag, but older Pythons get `--` wrong in it.
        code: int = command.run(parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest))
    except SystemExit as stop:
        return int(stop.code or 0)
    return code


def _top_parser() -> argparse.ArgumentParser:
    description = "Finds the asserts that guard user input, and rewrites them so that they survive python -O."
    parser = _Parser(prog="assertlint", description=description, allow_abbrev=False)
    parser.add_argument("-V", "--version", action="version", version=f"assertlint {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
