"""The lines that replace one statement."""

import re

from assertlint.fix.model import Plan
from assertlint.fix.writer.comments import PRAGMA, with_comments, without_obsolete
from assertlint.fix.writer.layout import laid_out, overflows, with_message
from assertlint.fix.writer.literals import COMMENT, Literals
from assertlint.fix.writer.style import Style
from assertlint.fix.writer.transformer import transformed


def replacement(plan: Plan, text: str, indent: str, style: Style, *, keyword: str = "if") -> str:
    """What is to follow `indent`. `text` has its trailing comment."""
    literals = Literals()
    old = literals.hide(text)
    for comment in re.findall(COMMENT, old):
        literals.texts[comment] = without_obsolete(literals.texts[comment])
        old = old if literals.texts[comment] else old.replace(comment, "")
    # The author has put up with these lines, or tied a pragma to them, so their strings are not cut.
    old_lines = (indent + old).split("\n")
    whole = "".join(line for line in old_lines if overflows(line, style) or PRAGMA.search(literals.restore(line)))
    guards, lines = transformed(plan, old, literals), []
    for guard in guards:
        lines += laid_out(f"{keyword} {guard.test}:", indent, style) if guard.test else []
        inner = indent + style.unit if guard.test else indent
        for statement in guard.statements:
            lines += with_message(statement, guard.message, inner, style, literals, whole)
            lines += [""] if statement.startswith("from ") else []
    lines = with_comments(lines, old, " ".join(guard.condition for guard in guards), literals, style.width)
    return literals.restore("\n".join(lines)).removeprefix(indent)
