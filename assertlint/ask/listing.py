"""`review --list`: the questions for a script, with all the code that `review --ask` would send."""

from collections.abc import Iterator, Sequence
from functools import cache

from assertlint.ask.controls import choose_controls
from assertlint.ask.excerpt import Excerpts
from assertlint.ask.masking import masked
from assertlint.ask.prompt import standalone
from assertlint.findings import Judgement
from assertlint.report.context import Context
from assertlint.report.question import rows_around
from assertlint.report.verdicts import verdict_fields

_BUILT_IN = 'raise ValueError("...")', 'raise TypeError("...")'
_ABOVE, _BELOW = 17, 7  # rows in `code`


def listed(
    questions: Sequence[Sequence[Judgement]], judgements: Sequence[Judgement], excerpts: Excerpts, context: Context
) -> Iterator[dict[str, object]]:
    """Each question is an assert and its near copies. The controls are taken from `judgements`."""
    asked = {judgement.place: judgement for question in questions for judgement in question}
    controls = [control for control in choose_controls(judgements) if asked and control.place not in asked]
    shown = excerpts.of([*asked.values(), *controls])

    @cache
    def masked_lines(path: str) -> list[str]:
        return masked("\n".join(line.rstrip() for line in context.lines(path))).split("\n")

    def fields(judgement: Judgement) -> dict[str, object]:
        cell, row = context.cell_and_row(judgement.path, judgement.start.row)
        address = {"filename": context.display(judgement.path), "cell": cell, "row": row}
        return {**address, "column": judgement.start.column, "question": standalone(shown[judgement])}

    for number, (first, *copies) in enumerate(questions):
        rows, ways = rows_around(first, _ABOVE, _BELOW, context), shown[first].ways
        yield {
            **verdict_fields(first, context),
            **fields(first),
            "code": "\n".join(masked_lines(first.path)[row - 1] for row in rows),
            "code_row": context.cell_and_row(first.path, rows[0])[1],
            "failures": [*(way.statement for way in ways), *_BUILT_IN],
            "failure_notes": dict(ways),
            "copies": list(map(fields, copies)),
            "controls": [] if number else list(map(fields, controls)),
        }
