"""The flags with which `review` and `convert` ask a model."""

import argparse
import math

from assertlint.cli.console import UsageError


def add_ask_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "have a model answer: a shell command that reads a prompt and prints a reply, such as 'llm -m MODEL'"
    parser.add_argument("--ask", metavar="COMMAND", help=summary)
    summary = "how long the command of --ask may take for one prompt (default: 300)"
    parser.add_argument("--ask-timeout", type=float, default=300, metavar="SECONDS", help=summary)


def check_ask_arguments(arguments: argparse.Namespace) -> None:
    if arguments.ask is not None and not arguments.ask.strip():
        raise UsageError("the command of --ask is empty")
    if not 0 < arguments.ask_timeout < math.inf:
        raise UsageError("--ask-timeout must be a number above 0")
    if arguments.ask and arguments.isolated and not arguments.answers:
        raise UsageError("with --isolated, name the file for the answers with --answers")
