"""The links from which a chain of calls is made, read from links/*.txt.

A link starts with `### name`, and is Python that defines `$f`, a callable of one `value`. It holds one of:

    $body   statements that make `result` from `value`: the assert itself, or a call of the link before
    $inner  an expression for the link before

`$C`, `$T` and `$m` are fresh names for a class, a variable and a method, `$E` is a class of error, and `$bad` is the
value that the assert refuses. What stands above a line `---` may be moved to a module of its own.
"""

import re
import textwrap
from pathlib import Path
from string import Template
from typing import NamedTuple


class Link(NamedTuple):
    name: str
    text: str

    @property
    def can_hold_the_assert(self):
        return "$body" in self.text

    def fill(self, body, **names):
        """The part that may be moved away, and the rest."""
        text = Template(self.text).safe_substitute(names)
        text = re.sub(r"(?m)^( *)\$body$", lambda slot: textwrap.indent(body, slot[1]), text)
        support, _, rest = text.rpartition("\n---\n")
        return support, rest


def _read(name):
    text = (Path(__file__).parent / "links" / f"{name}.txt").read_text(encoding="utf-8")
    sections = (section.partition("\n") for section in text.split("\n### ")[1:])
    return [Link(title, code.strip()) for title, _, code in sections]


REACHES, HANDLERS, DECOYS, KERNELS = map(_read, ("reaches", "handlers", "decoys", "kernels"))
