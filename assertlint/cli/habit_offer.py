"""Offers `--style project` to a project that plainly has its own way to write checks."""

from collections import Counter
from typing import NamedTuple

from assertlint.cli.keyboard import keyboard
from assertlint.cli.screen import ask, show, tell
from assertlint.cli.stepping import show_hunk
from assertlint.convert.converter import Converter
from assertlint.convert.hunks import hunks_for
from assertlint.findings import Place
from assertlint.fix.records import Choice

_KEYS = {"y": "yes, write checks the project's way", "n": "no, use the default style", "q": "quit, and change nothing"}
_SAMPLE = 9  # checks to try in the other style, since all of them would double the time


class Habit(NamedTuple):
    statement: str
    example: Place  # an assert that would be written so


def plain_habit(usual: Converter, own_way: Converter) -> Habit | None:
    """The commonest habit, if most of the converted asserts would follow one and come out differently."""
    before = {conversion.place: conversion.errors for conversion in usual.usual.conversions}
    sample = list(before)[:: len(before) // _SAMPLE + 1]
    changes = own_way.changes_for(dict.fromkeys(sample, Choice()))
    following = [conversion for change in changes for conversion in change.conversions if conversion.reasons.habit]
    if 2 * sum(conversion.errors != before[conversion.place] for conversion in following) <= len(sample):
        return None
    commonest = Counter(conversion.errors for conversion in following).most_common(1)[0][0]
    example = next(conversion for conversion in following if conversion.errors == commonest)
    return Habit(example.reasons.statement, example.place)


def wants_own_way(habit: Habit, usual: Converter, own_way: Converter) -> bool:
    """Shows one hunk both ways, and asks. Raises KeyboardInterrupt if the user would rather stop."""
    tell(f"This project has its own way to write checks, such as `{habit.statement}`. Here is one hunk both ways.")
    for heading, converter in ("the default style", usual), ("--style project", own_way):
        for hunk in hunks_for(converter, {habit.example: Choice()}).values():
            show_hunk(hunk, heading)
    show([""])
    with keyboard() as read_key:
        if (key := ask("Use the project's style", _KEYS, read_key)) == "q":
            raise KeyboardInterrupt
    return key == "y"
