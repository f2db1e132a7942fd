"""The screen that `review` and `convert` ask their questions on."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence

from assertlint.cli.console import emit
from assertlint.cli.keyboard import END
from assertlint.report.question import wrapped
from assertlint.report.terminal import BLUE, paint, printable, wants_colour

_NARROWEST = 20


def ask(text: str, meanings: Mapping[str, str], read_key: Callable[[], str]) -> str:
    """Returns one of the keys, which must hold `q`. `?` or any other letter shows what they mean."""
    meanings = {**meanings, "?": "show this help"}
    prompt = "\n".join(wrapped(printable(f"{text} [{','.join(meanings)}]?"), width() - 2))
    while True:
        emit(sys.stdout, paint(prompt, BLUE, wants_colour(sys.stdout)) + " ")
        key = END
        try:
            while (key := read_key()) not in (*meanings, END):
                if len(key) == 1 and key.isalnum():
                    key = "?"
                    break
        finally:
            emit(sys.stdout, f"{key if key in meanings else ''}\n")
        if key != "?":
            return "q" if key == END else key
        tell(*(f"{letter} - {meaning}" for letter, meaning in meanings.items()))


def tell(*sentences: str) -> None:
    show([line for sentence in sentences for line in wrapped(printable(sentence), width())])


def show(lines: Sequence[str]) -> None:
    emit(sys.stdout, "".join(line + "\n" for line in lines))


def width() -> int:
    # shutil asks the first standard output, which `convert --diff` leaves to the patch.
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return max(shutil.get_terminal_size((columns or 80, rows)).columns, _NARROWEST)
