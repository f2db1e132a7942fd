"""`review --list`: the questions for a script, with all the code that `review --ask` would send."""

from collections.abc import Sequence

from assertlint.ask.controls import choose_controls
from assertlint.ask.excerpt import Excerpt, Excerpts
from assertlint.ask.masking import masked
from assertlint.ask.prompt import standalone
from assertlint.engine.workspace import Workspace
from assertlint.findings import Judgement
from assertlint.report.context import Context
from assertlint.report.question import rows_around
from assertlint.report.verdicts import verdict_fields
from assertlint.settings.load import Resolver

_BUILT_IN = 'raise ValueError("...")', 'raise TypeError("...")'


def listed(
    questions: Sequence[Sequence[Judgement]],
    judgements: Sequence[Judgement],
    resolver: Resolver,
    workspace: Workspace,
    context: Context,
) -> list[dict[str, object]]:
    """Each question is an assert and its near copies. The controls are taken from `judgements`."""
    asked = {judgement.place: judgement for question in questions for judgement in question}
    controls = [control for control in choose_controls(judgements) if asked and control.place not in asked]
    shown = Excerpts(resolver, workspace, context, with_ways=True).of([*asked.values(), *controls])
    code = {
        path: masked("\n".join(line.rstrip() for line in context.lines(path))).split("\n")
        for path in {question[0].path for question in questions}
    }
    entries: list[dict[str, object]] = []
    for first, *copies in questions:
        rows, ways = rows_around(first, context), shown[first].ways
        entries.append(
            {
                **verdict_fields(first, context),
                **_fields(first, shown[first], context),
                "code": "\n".join(code[first.path][rows.start - 1 : rows.stop - 1]),
                "code_row": context.cell_and_row(first.path, rows.start)[1],
                "failures": [*(way.statement for way in ways), *_BUILT_IN],
                "failure_notes": dict(ways),
                "copies": [_fields(copy, shown[copy], context) for copy in copies],
                "controls": [] if entries else [_fields(control, shown[control], context) for control in controls],
            }
        )
    return entries


def _fields(judgement: Judgement, excerpt: Excerpt, context: Context) -> dict[str, object]:
    """With its address as `--record` takes it."""
    cell, row = context.cell_and_row(judgement.path, judgement.start.row)
    address = {"filename": context.display(judgement.path), "cell": cell, "row": row, "column": judgement.start.column}
    return {**address, "question": standalone(excerpt)}
