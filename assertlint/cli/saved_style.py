"""Offers to save the style that `convert` used, so that `check --fix` and the hook write the same."""

import os
import re
from typing import TextIO

from assertlint.cli.console import display, emit, warn
from assertlint.cli.keyboard import keyboard
from assertlint.cli.markdown import code
from assertlint.cli.screen import ask
from assertlint.findings import FileError
from assertlint.fix.messages.requirement import listed
from assertlint.paths.read import read_bytes
from assertlint.paths.write import write_file
from assertlint.settings.files import LARGEST_CONFIGURATION, PYPROJECT, lookup, parse_toml
from assertlint.settings.load import Resolver

_KEYS = {"y": "yes, add it", "n": "no, leave the file as it is", "q": "the same as n"}
_HEADER = re.compile(rb"(?m)^[ \t]*\[tool\.assertlint\].*\n")


def offer_to_save(resolver: Resolver, converted: str, screen: TextIO, *, may_ask: bool) -> None:
    """`converted` is one of the files, whose configuration is meant."""
    used = resolver.for_file(converted)
    path = used.config_path or os.path.join(used.root, PYPROJECT)
    if os.path.basename(path) != PYPROJECT:  # the hook does not read it by itself
        return
    try:
        saved = Resolver().for_file(converted)
        keys = (key for key in ("style", "exceptions") if key in resolver.overrides)
        wanted = {key: getattr(used, key) for key in keys if getattr(used, key) != getattr(saved, key)}
        if not wanted:
            return
        lines = [f'{key} = "{value}"' for key, value in wanted.items()]
        action = f"{listed([code(line) for line in lines], 'and')} under `[tool.assertlint]` in {code(display(path))}"
        if not may_ask or saved.style_is_chosen or not os.path.isfile(path):
            emit(screen, f"\nFor `check --fix` and the hook to write the same, set {action}.\n")
            return
        with keyboard() as read_key:
            key = ask(f"Set {action}, so that `check --fix` and the hook write the same", _KEYS, read_key)
        if key == "y":
            _add(path, lines)
    except FileError as error:  # the change is written, so this is no failure of `convert`
        warn(f"the style is not saved: {display(error.path)}: {error.cause}")


def _add(path: str, lines: list[str]) -> None:
    old = read_bytes(path, LARGEST_CONFIGURATION)
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    new = old if not old or old.endswith(b"\n") else old + ending
    if not _HEADER.search(new):
        new += (ending if old else b"") + b"[tool.assertlint]" + ending
    added = b"".join(line.encode() + ending for line in lines)
    new = _HEADER.sub(lambda header: header[0] + added, new, count=1)
    if lookup(parse_toml(path, new), "tool", "assertlint") == lookup(parse_toml(path, old), "tool", "assertlint"):
        raise FileError(path, "has no place for it that we can find")
    write_file(path, new, replacing=old)
