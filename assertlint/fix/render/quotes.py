"""A message of ours as a string in the quotes that the file's formatter would leave."""

import re
from itertools import islice

from assertlint.fix.plan.model import Written
from assertlint.program.model import Module, Scope, query
from assertlint.sources.newer_strings import strings_and_comments

_SAMPLED_STRINGS = 200


def usual_quote(module: Module, configured: str) -> str:
    return _quote_shown(module.top) or configured


@query
def _quote_shown(top: Scope) -> str:
    """Strings that hold a quote had no choice, so they do not count."""
    text = top.module.text
    strings = (text[start:end] for start, end in strings_and_comments(text) if text[start] != "#")
    free = (string[-1] for string in strings if string.count("'") + string.count('"') == 2)
    quotes = list(islice(free, _SAMPLED_STRINGS))
    return max("\"'", key=quotes.count) if quotes else ""


def literal(message: Written, usual: str) -> str:
    """The message's text marks quoted words with single quotes, and names to fill in with null characters."""
    text = message.text.replace("\\", "\\\\")
    quote = min(usual + "\"'", key=text.count)
    text = text.replace(quote, "\\" + quote)
    if not message.detail and "\0" not in text:
        return quote + text + quote
    text = re.sub("\0(.*?)\0", r"{\1}", text.replace("{", "{{").replace("}", "}}"))
    detail = f", got {{{message.detail}}}" if message.detail else ""
    return f"f{quote}{text}{detail}{quote}"
