"""From the asserts that need an answer to the questions about them."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from assertlint.ask.excerpt import Excerpt
from assertlint.ask.prompt import Question
from assertlint.findings import Judgement
from assertlint.report.context import Context


def questions_about(
    shown: Mapping[Judgement, Excerpt], controls: Collection[Judgement], context: Context
) -> list[Question]:
    """Near copies share one. Functions with a control come first, so that a useless model gets little of the code."""
    alike = defaultdict(list)
    for judgement, excerpt in shown.items():
        alike[excerpt.likeness, judgement.basis == "proof", is_known_input(judgement)].append(judgement)
    questions = []
    for copies in alike.values():
        first = copies[0]
        where = f"{context.display(first.path)}:{context.cell_and_row(first.path, first.start.row)[1]}"
        questions.append(Question(tuple(copies), where, shown[first], is_known_input(first)))
    tested = {question.function for question in questions if not set(controls).isdisjoint(question.asserts)}
    return sorted(questions, key=lambda question: question.function not in tested)


def is_open(judgement: Judgement) -> bool:
    """Whether a model should be asked what it is: nothing has settled it, and no model has hesitated over it."""
    return judgement.basis in ("inference", "order") and not (judgement.is_suppressed or judgement.is_undecided)


def is_known_input(judgement: Judgement) -> bool:
    """By a comment, a rule or an answer."""
    return judgement.kind == "input" and judgement.basis != "inference" and not judgement.is_suppressed
