"""A plan as plain text, for reports: each statement on one line. It needs no libcst."""

from assertlint.fix.plan.model import Plan
from assertlint.fix.render.excerpt import Excerpt, Piece
from assertlint.fix.render.shape import Branch, Call, shapes
from assertlint.sources.newer_strings import strings_and_comments

_OPENING, _CLOSING = "([{", ")]}"


def preview(plan: Plan) -> str:
    if plan.comment_edit:
        return plan.comment_edit.content.strip()
    assert plan.statement and plan.module
    excerpt = Excerpt(plan.module.segment(plan.statement), plan.statement)
    return "\n".join(_call(shape) if isinstance(shape, Call) else _branch(shape) for shape in shapes(plan, excerpt))


def _call(call: Call) -> str:
    arguments = [_joined(call.condition), "lambda: " * call.is_lazy + _joined(call.message), call.error]
    return f"{call.helper}({', '.join(filter(None, arguments))})"


def _branch(branch: Branch) -> str:
    message, variable = _joined(branch.message), branch.variable
    failure = branch.before + (variable or message) + branch.after
    body = filter(None, [branch.late_import, variable and f"{variable} = {message}", failure])
    return "\n    ".join([f"if {_joined(branch.test)}:", *body]) if branch.test else "\n".join(body)


def _joined(piece: Piece) -> str:
    """Without comments, and without the line breaks that are outside strings."""
    if "\n" not in piece.code:
        return piece.code
    kept: list[str] = []
    commas = [0]  # in each open bracket
    gap = ""
    for token in _tokens(piece.code):
        if token.isspace() or token == "\\":
            gap += token
            continue
        if "\n" in gap:
            # A lone trailing comma may be what makes a tuple.
            if token in _CLOSING and kept[-1] == "," and commas[-1] > 1:
                kept.pop()
            gap = "" if token in _CLOSING or kept[-1] in _OPENING else " "
        if token in _OPENING:
            commas.append(0)
        elif token in _CLOSING:
            commas.pop()
        commas[-1] += token == ","
        kept += [gap, token]
        gap = ""
    return "".join(kept)


def _tokens(code: str) -> list[str]:
    """Each string whole, and each other character that is not in a comment."""
    tokens: list[str] = []
    done = 0
    for start, end in strings_and_comments(code):
        tokens += code[done:start]
        tokens += [] if code[start] == "#" else [code[start:end]]
        done = end
    return [*tokens, *code[done:]]
