"""A plan as plain text, for reports: each statement on one line. It needs neither libcst nor Black."""

import re

from assertlint.fix.model import Plan
from assertlint.fix.writer.draft import GAP, Drafts
from assertlint.fix.writer.literals import Literals, on_one_line


def preview(plan: Plan) -> str:
    if plan.comment_edit:
        return plan.comment_edit.content.strip()
    drafts, literals = Drafts(plan), Literals()
    lines = []
    for draft in drafts.guards:
        lines += [f"if {draft.test}:"] if draft.test else []
        lines += [f"    {statement}" if draft.test else statement for statement in draft.statements]

    def filled(gap: re.Match[str]) -> str:
        text = drafts.site.module.segment(drafts.gaps[gap[0]])
        return _without_last_commas(on_one_line(literals.hide(text))) if "\n" in text else literals.hide(text)

    return literals.restore(GAP.sub(filled, literals.hide("\n".join(lines))))


def _without_last_commas(hidden: str) -> str:
    """A lone one stays, since it may be what makes a tuple."""
    kept: list[str] = []
    commas = [0]  # in each open bracket
    for char in hidden:
        if char in "([{":
            commas.append(0)
        elif char == ",":
            commas[-1] += 1
        elif char in ")]}" and commas.pop() > 1 and kept[-1] == ",":
            kept.pop()
        kept.append(char)
    return "".join(kept)
