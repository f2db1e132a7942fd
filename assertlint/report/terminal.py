"""Text on its way to a terminal: colour, and characters that must not reach it as they are."""

import os
from typing import TextIO

BOLD, DIM, RED, GREEN, YELLOW, BLUE, CYAN = "1", "2", "1;31", "32", "33", "1;34", "36"

# Spaces of other widths, and the joiners that Persian, Indic scripts and emoji are spelled with.
_HARMLESS = frozenset("\u00a0\u2009\u202f\u3000\u200c\u200d")


def printable(text: str) -> str:
    """Spells out what could move the cursor, reorder the line or fail to encode, line feeds included."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char in _HARMLESS else ascii(char)[1:-1] for char in text)


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text


def write(stream: TextIO, text: str) -> None:
    """Writes text, spelling out the characters that the stream's encoding lacks."""
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
