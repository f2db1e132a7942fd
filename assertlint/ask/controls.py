"""Questions whose answers we know, to tell whether a model can be trusted with the others."""

from collections.abc import Collection, Iterable, Mapping

from assertlint.ask.reply import Reply
from assertlint.classify.judge import is_hesitant
from assertlint.findings import Judgement

_SURE = 0.95
_MOST_INPUTS, _MOST_PROOFS = 5, 3


def choose_controls(judgements: Iterable[Judgement]) -> list[Judgement]:
    """The surest input checks, and some proofs. An inferred invariant is too often wrong to test anyone with."""
    ranked = [judgement for judgement in judgements if not judgement.is_suppressed]
    ranked.sort(key=lambda judgement: -judgement.probability)
    inputs = [judgement for judgement in ranked if judgement.basis == "inference" and judgement.probability >= _SURE]
    proofs = [judgement for judgement in ranked if judgement.basis == "proof"]
    return _unlike(inputs)[:_MOST_INPUTS] + _unlike(proofs)[:_MOST_PROOFS]


def _unlike(judgements: Iterable[Judgement]) -> list[Judgement]:
    """One for each condition and each function, or a single slip, the model's or ours, would count many times."""
    chosen = []
    seen: set[object] = set()
    for judgement in judgements:
        marks = {judgement.subject, (judgement.path, judgement.scope)}
        if seen.isdisjoint(marks):
            seen |= marks
            chosen.append(judgement)
    return chosen


def contradicted(
    controls: Collection[Judgement], replies: Mapping[Judgement, Reply], *, is_last: bool
) -> list[Judgement]:
    """The controls that show the model to be of no use: most of the input checks, or most of the proofs.

    We are wrong at times too, so it takes three, or two from a model that never gave that kind of answer.
    """
    sure = {judgement: reply for judgement, reply in replies.items() if not is_hesitant(reply.opinion.chance)}
    # A hesitant answer is no contradiction, unless the model has no others.
    says_input = {judgement: reply.kind == "input" for judgement, reply in (sure or replies).items()}
    for is_input in True, False:
        known = [control for control in controls if (control.kind == "input") == is_input]
        wrong = [control for control in known if says_input.get(control, is_input) != is_input]
        fewest = 2 if is_last and is_input not in says_input.values() else 3
        if len(wrong) >= fewest and len(wrong) > len(known) / 2:
            return wrong
    return []
