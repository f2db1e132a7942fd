"""The screen that `review` and `convert` ask their questions on."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence

from assertlint.cli.console import emit
from assertlint.cli.keyboard import END, keyboard
from assertlint.report.question import wrapped
from assertlint.report.terminal import BLUE, paint, wants_colour

_NARROWEST = 20


def ask(text: str, meanings: Mapping[str, str]) -> str:
    """Returns one of the keys, which must hold `q`. `?` or any other letter shows what they mean."""
    meanings = {**meanings, "?": "show this help"}
    prompt = "\n".join(wrapped(f"{text} [{','.join(meanings)}]?", width() - 2))
    while True:
        with keyboard() as read_key:
            emit(sys.stdout, paint(prompt, BLUE, wants_colour(sys.stdout)) + " ")
            key = END
            try:
                while (key := read_key()) not in (*meanings, END) and not key.isalnum():
                    pass
            finally:
                emit(sys.stdout, f"{key if key in meanings else ''}\n")
        if key == END or key in meanings.keys() - {"?"}:
            return key or "q"
        tell(*(f"{letter} - {meaning}" for letter, meaning in meanings.items()))


def tell(*sentences: str) -> None:
    show([line for sentence in sentences for line in wrapped(sentence, width())])


def show(lines: Sequence[str]) -> None:
    emit(sys.stdout, "".join(line + "\n" for line in lines))


def width() -> int:
    # shutil asks the first standard output, which `convert --diff` leaves to the patch.
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return max(shutil.get_terminal_size((columns or 80, rows)).columns, _NARROWEST)
