"""A plan as plain text, for reports: each statement on one line. It needs neither libcst nor Black."""

import re

from assertlint.fix.model import Plan
from assertlint.fix.writer.draft import GAP, Drafts
from assertlint.fix.writer.literals import Literals, on_one_line

_LAST_COMMA = re.compile(r"(,[^,()\[\]{}]*),(?=[)\]}])")  # a lone one may be what makes a tuple


def preview(plan: Plan) -> str:
    if plan.comment_edit:
        return plan.comment_edit.content.strip()
    drafts, literals = Drafts(plan), Literals()
    lines = []
    for draft in drafts.guards:
        lines += [f"if {draft.test}:"] if draft.test else []
        lines += [f"    {statement}" if draft.test else statement for statement in draft.statements]
    texts = {gap: on_one_line(literals.hide(drafts.site.module.segment(node))) for gap, node in drafts.gaps.items()}
    return literals.restore(GAP.sub(lambda gap: _LAST_COMMA.sub(r"\1", texts[gap[0]]), literals.hide("\n".join(lines))))
