"""Lays out one line of hidden code. Black gets only what does not fit, and is imported only then."""

import re

from assertlint.fix.model import UnfixableError
from assertlint.fix.writer.literals import COMMENT, STRING, Literals, on_one_line, width
from assertlint.fix.writer.strings import rewrapped
from assertlint.fix.writer.style import Style

_NUMBER = re.compile(r"(?<![\w.])\.?\d(?:[\d_.]*[eE][-+])?\w*(?:\.(?:[\d_]*[eE][-+]?\d)?[\d_]*[jJ]?)?")
_MAGIC_COMMA = re.compile(r",\s*\n\s*[)\]}]")
_VALUE = re.compile(r"(?s)((?:if|elif|return|\w+ =) )(.*?)(:?)")
_ADJACENT_STRINGS = re.compile(rf"{STRING}(?:[\s\\]*{STRING})*")
_TAIL = re.compile(r",|\.\w+\(|")


def reformatted(code: str, indent: str, style: Style) -> str:
    """A simple statement or a header, as it is to follow `indent`."""
    literals = Literals()
    return literals.restore("\n".join(laid_out(literals.hide(code), indent, style))).removeprefix(indent)


def laid_out(hidden: str, indent: str, style: Style) -> list[str]:
    """The lines, each with its indentation."""
    if "#" not in hidden:
        has_magic_comma, hidden = _MAGIC_COMMA.search(hidden), on_one_line(hidden)
        if width(indent + hidden) <= style.width and not has_magic_comma:
            return [indent + hidden]
    elif found := _VALUE.fullmatch(hidden):
        hidden = f"{found[1]}({found[2]}){found[3]}"  # comments need brackets, and Black drops needless ones
    lines = _black(hidden, style.width - width(indent))
    return [indent + re.sub(r"^( {4})+", lambda found: style.unit * (len(found[0]) // 4), line) for line in lines]


def _black(hidden: str, room: int) -> list[str]:
    import black

    before = "if _:\n    pass\n" if hidden.startswith("elif") else ""
    after = "\n    pass" if hidden.endswith(":") else ""
    try:
        text = black.format_str(before + hidden + after, mode=black.Mode(line_length=room, string_normalization=False))
    except (ValueError, RecursionError):
        raise UnfixableError("Black cannot lay out this statement") from None
    numbers = iter(_NUMBER.findall(hidden))  # Black has no option to leave `0XFF` and `1.` alone
    text = _NUMBER.sub(lambda found: next(numbers, found[0]), text)
    lines = text.split("\n")[before.count("\n") : -1 - after.count("\n")]
    return [line for line in lines if line]


def with_message(hidden: str, message: str, indent: str, style: Style, literals: Literals, whole: str) -> list[str]:
    """Lays out a line that holds `message`, and cuts those of its strings that overflow, unless they are in `whole`."""
    lines = laid_out(hidden, indent, style)
    before, found, after = hidden.rpartition(message)
    if not found:
        return lines
    if before.endswith(("lambda: ", "=", " = ")) and _needs_brackets(message, lines, style):
        before, after = f"{before}(", f"){after}"
        lines = laid_out(before + message + after, indent, style)

    def refilled(run: re.Match[str]) -> str:
        strings = re.findall(STRING, run[0])
        holding = [next(line for line in lines if string in line) for string in strings]
        is_too_long = any(overflows(line, style) for line in holding)
        now_share_a_line = len(set(holding)) <= run[0].count("\n")
        if not (is_too_long or now_share_a_line) or any(string in whole for string in strings):
            return run[0]
        start = holding[0].partition(strings[0])[0]
        margin = start if start.isspace() else start.removesuffix(start.lstrip()) + style.unit
        tail = _TAIL.findall(holding[-1].partition(strings[-1])[2])[0]
        pieces = rewrapped([literals.texts[string] for string in strings], style.width - width(margin), len(tail))
        return " ".join(map(literals.stand_in, pieces))

    cut = _ADJACENT_STRINGS.sub(refilled, message)
    return lines if cut == message else laid_out(before + cut + after, indent, style)


def _needs_brackets(message: str, lines: list[str], style: Style) -> bool:
    """After `lambda:` or a keyword, Black would leave it too long, or break it where it reads badly."""
    if any(
        overflows(line, style) for line in lines if set(re.findall(STRING, line)) & set(re.findall(STRING, message))
    ):
        return True
    is_a_call = re.fullmatch(rf"(?s)(?:{STRING}|\w+|\([^()]*\))(?:\.\w+)*\(.*\)", message)
    return not is_a_call and not any(on_one_line(message).replace(" ", "") in line.replace(" ", "") for line in lines)


def overflows(line: str, style: Style) -> bool:
    return width(re.sub(rf"\s*{COMMENT}", "", line)) > style.width
