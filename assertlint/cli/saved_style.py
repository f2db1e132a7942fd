"""Offers to save the style that `convert` used, so that `check --fix` and the hook write the same."""

import os
import sys

from assertlint.cli.console import display, emit, warn
from assertlint.cli.screen import ask
from assertlint.findings import FileError
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.report.terminal import printable
from assertlint.settings.edit import with_setting
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT
from assertlint.settings.load import Resolver


def offer_to_save(resolver: Resolver, converted: str, *, may_ask: bool) -> None:
    """`converted` is one of the files, whose configuration is meant."""
    used = resolver.for_file(converted)
    path = used.config_path or os.path.join(used.root, PYPROJECT)
    try:
        saved = Resolver().for_file(converted)
        if used.style == saved.style or os.path.basename(path) != PYPROJECT:
            return
        action = f'`style = "{used.style}"` under `[tool.assertlint]` in `{display(path)}`'
        keys = {"y": "yes, add it", "n": "no, leave the file as it is", "q": "the same as n"}
        if not may_ask or saved.style_is_chosen or not os.path.isfile(path):
            emit(sys.stdout, f"\nFor the hook to write the same, set {printable(action)}.\n")
        elif ask(f"Set {action}, so that `check --fix` and the hook write the same", keys) == "y":
            old = read_bytes(path, LARGEST_CONFIGURATION)
            write_file(path, with_setting(path, old, "style", used.style), replacing=old)
    except FileError as error:  # the change is written, so this is no failure of `convert`
        warn(f"the style is not saved: {display(error.path)}: {error.cause}")
