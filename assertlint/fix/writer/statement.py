"""The lines that replace one statement."""

import re

import libcst as cst

from assertlint.fix.model import Plan, UnfixableError
from assertlint.fix.writer.comments import ABOUT_THE_CODE, Comments, without_obsolete
from assertlint.fix.writer.draft import Drafts
from assertlint.fix.writer.layout import laid_out, overflows, with_message
from assertlint.fix.writer.literals import COMMENT, Literals
from assertlint.fix.writer.style import Style
from assertlint.fix.writer.transformer import GuardTransformer


def replacement(plan: Plan, text: str, indent: str, style: Style, *, keyword: str = "if", is_alone: bool = True) -> str:
    """What is to follow `indent`. `text` has its trailing comment, which speaks only for it if it `is_alone` there."""
    literals = Literals()
    old = literals.hide(text)
    for comment in re.findall(COMMENT, old) if is_alone else ():
        literals.texts[comment] = without_obsolete(literals.texts[comment])
        old = old if literals.texts[comment] else old.replace(comment, "")
    try:
        drafts = Drafts(plan)
        guards = list(map(GuardTransformer(old, drafts, literals).filled, drafts.guards))
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        raise UnfixableError("libcst cannot read this statement") from None
    # The author has put up with these lines, or tied a pragma to them.
    whole = "".join(
        line
        for line in (indent + old).split("\n")
        if overflows(line, style)
        or any(ABOUT_THE_CODE.search(literals.texts[mark]) for mark in re.findall(COMMENT, line))
    )
    comments = Comments(old, "".join(guard.test + "".join(guard.statements) for guard in guards), literals, style)
    lines = []
    for guard in guards:
        new = laid_out(f"{keyword} {guard.test}:", indent, style) if guard.test else []
        inner = indent + style.unit if guard.test else indent
        for statement in guard.statements:
            new += with_message(statement, guard.message, inner, style, literals, whole)
            new += [""] if statement.startswith("from ") else []
        lines += comments.added_to(new, guard.condition, guard.message)
    return literals.restore("\n".join([*(indent + comment for comment in comments.above), *lines])).removeprefix(indent)
