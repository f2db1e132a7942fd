"""Offers `--style project` to a project that plainly has its own way to write checks."""

import sys
from collections import Counter
from typing import NamedTuple

from assertlint.cli.console import display, emit, say
from assertlint.cli.keyboard import END, keyboard
from assertlint.convert.converter import Converter
from assertlint.findings import Place
from assertlint.fix.records import Choice
from assertlint.report.patch import patch
from assertlint.report.terminal import BOLD, DIM, GREEN, RED, paint, printable, wants_colour

_SAMPLE = 9  # checks to try in the other style, since all of them would double the time


class Habit(NamedTuple):
    statement: str
    example: Place  # an assert that would be written so


def plain_habit(usual: Converter, own_way: Converter) -> Habit | None:
    """The commonest habit, if most of the converted asserts would follow one and come out differently."""
    places = [each.place for each in usual.usual.conversions]
    sample = places[:: len(places) // _SAMPLE + 1]
    changes = own_way.changes_for(dict.fromkeys(sample, Choice()))
    before = {each.place: each.errors for each in usual.usual.conversions}
    following = [each for change in changes for each in change.conversions if each.reasons.habit]
    if 2 * sum(each.errors != before[each.place] for each in following) <= len(sample):
        return None
    statement = Counter(each.reasons.statement for each in following).most_common(1)[0][0]
    return Habit(statement, next(each.place for each in following if each.reasons.statement == statement))


def wants_own_way(habit: Habit, usual: Converter, own_way: Converter) -> bool:
    """Shows one hunk both ways, and asks. Raises KeyboardInterrupt if the user would rather stop."""
    colour = wants_colour(sys.stdout)
    say(sys.stdout, f"This project writes its checks as `{habit.statement}`. Here is one assert both ways.")
    for title, converter in ("The default style", usual), ("The project's style (--style project)", own_way):
        heading = printable(f"{title}, in {display(habit.example.path)}:")
        emit(sys.stdout, f"\n{paint(heading, BOLD, colour)}\n")
        for change in converter.changes_for({habit.example: Choice()}):
            for line in patch("", change.old, change.new).decode(errors="replace").splitlines()[3:]:
                shown = "..." if line.startswith("@@") else printable(line.expandtabs(4))
                style = {"+": GREEN, "-": RED}.get(line[:1], DIM)
                emit(sys.stdout, f"{paint(shown, style, colour)}\n")
    with keyboard() as read_key:
        say(sys.stdout, "")
        say(sys.stdout, "Use the project's style? y: yes, n: no, use the default, q: stop and change nothing")
        while (key := read_key().lower()) not in ("y", "n", "\n", "\r"):
            if key in ("q", END):
                raise KeyboardInterrupt
    return key == "y"
