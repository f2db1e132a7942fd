"""The flags that several commands share."""

import argparse
import glob
import os
import re
from typing import Any, get_args

from assertlint.cli.console import UsageError, warn
from assertlint.findings import CONFIDENCES, FileError
from assertlint.settings.answers import DEFAULT_NAME
from assertlint.settings.files import parse_toml
from assertlint.settings.load import Resolver
from assertlint.settings.model import Exceptions, Style
from assertlint.settings.schema import KEYS, InvalidSetting, read_table

_LISTS = {
    "select": ("CODES", "the rules to run, as codes, prefixes or ALL, with commas between"),
    "extend-select": ("CODES", "more rules to run"),
    "ignore": ("CODES", "rules not to run"),
    "exclude": ("GLOBS", "files and folders to leave out, in place of the configured ones"),
    "extend-exclude": ("GLOBS", "more files and folders to leave out"),
}
_CHOICES = {
    "min-confidence": (CONFIDENCES, "the least sure verdict to report (default: medium)"),
    "style": (get_args(Style), "the form of a fix; project writes it as your own checks are (default: throw-unless)"),
    "exceptions": (
        get_args(Exceptions),
        "the errors that a fix raises (default: compatible, builtin or project, by style)",
    ),
}
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{]*\})")


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", "--no-cache", action="store_true", help="neither read nor write the cache")
    add("-j", "--jobs", type=_count, metavar="N", help="how many processes to use (default: as many as pay)")
    group = parser.add_argument_group("settings")
    for key, (metavar, summary) in _LISTS.items():
        group.add_argument(f"--{key}", metavar=metavar, action="extend", type=_items, help=summary)
    for key, (choices, summary) in _CHOICES.items():
        group.add_argument(f"--{key}", choices=choices, help=summary)
    group.add_argument("--answers", metavar="FILE", help=f"the answers of `review` (default: {DEFAULT_NAME})")
    summary = "a TOML file to use for every path, or one setting as 'KEY = VALUE'"
    group.add_argument("--config", metavar="FILE", action="append", help=summary)
    group.add_argument("--isolated", action="store_true", help="read no configuration files")


def _count(text: str) -> int:
    if not text.lstrip("+-").isdecimal() or int(text) < 1:
        raise UsageError("--jobs must be at least 1")
    return int(text)


def cache_folder(arguments: argparse.Namespace, resolver: Resolver) -> str | None:
    return None if arguments.no_cache else os.path.join(resolver.for_folder(os.getcwd()).root, ".assertlint_cache")


def _items(text: str) -> list[str]:
    return [item.strip() for item in _COMMA_OUTSIDE_BRACES.split(text) if item.strip()]


def resolver_for(arguments: argparse.Namespace, *, makes_answers: bool = False, **more: object) -> Resolver:
    """`more` are further settings, which win."""
    files = [text for text in arguments.config or () if os.path.exists(text) or "=" not in text]
    if len(files) > 1 or (files and arguments.isolated):
        raise UsageError("give one --config file at most, and none with --isolated")
    overrides: dict[str, Any] = {}
    for text in arguments.config or ():
        overrides |= {} if text in files else _inline(text)
    for key in *_LISTS, *_CHOICES:
        if (value := getattr(arguments, key.replace("-", "_"))) is not None:
            try:
                overrides[key] = KEYS[key](f"--{key}", value)
            except InvalidSetting as error:
                raise UsageError(re.sub(r"\[\d+\]`", "`", str(error), count=1)) from None
    for key in overrides.keys() & {"exclude", "extend-exclude"}:
        overrides[key] = tuple(map(_from_working_folder, overrides[key]))
    if arguments.answers is not None:
        overrides["answers"] = _answers_path(arguments.answers, must_exist=not makes_answers)
    return Resolver(overrides | more, config_file=files[0] if files else None, isolated=arguments.isolated)


def _answers_path(name: str, *, must_exist: bool) -> str:
    if not name:
        raise UsageError("a path is empty")
    if must_exist and not os.path.lexists(name):
        warn(f"{name} does not exist, so no answers count; `assertlint review` makes it")
    return os.path.abspath(name)


def _inline(text: str) -> dict[str, Any]:
    try:
        return read_table("", parse_toml("", os.fsencode(text)))
    except FileError as error:
        raise UsageError(f"--config {text}: is no file, and as a setting it is {error.cause}") from None
    except InvalidSetting as error:
        raise UsageError(f"--config: {error}") from None


def _from_working_folder(pattern: str) -> str:
    is_name = "/" not in pattern.replace(os.sep, "/").rstrip("/")
    here = re.sub("[{}]", "?", glob.escape(os.getcwd()))
    return pattern if is_name else os.path.normpath(os.path.join(here, pattern))
