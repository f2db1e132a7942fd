"""Questions whose answers we know, to tell whether a model can be trusted with the others."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

from assertlint.classify.judge import is_doubtful
from assertlint.findings import Judgement, Kind

_MOST_OF_A_KIND = 8


def choose_controls(judgements: Iterable[Judgement]) -> list[Judgement]:
    """The surest, of each kind in turn. A comment would give its verdict away, and a rule's may be arbitrary."""
    sure = [each for each in judgements if each.basis in ("proof", "inference") and not is_doubtful(each)]
    sure.sort(key=lambda each: -abs(each.probability - 0.5))
    sides = []
    for kind in "input", "invariant":
        # One for each condition, or a single slip would count many times.
        unlike: dict[str, Judgement] = {}
        for each in sure:
            if each.kind == kind and not each.is_suppressed:
                unlike.setdefault(each.subject, each)
        sides.append(list(unlike.values())[:_MOST_OF_A_KIND])
    return [each for pair in zip_longest(*sides) for each in pair if each]


def wrong_answers(given: Mapping[Judgement, Kind]) -> list[Judgement]:
    return [each for each, kind in given.items() if (kind == "input") != (each.kind == "input")]


def is_trusted(given: Mapping[Judgement, Kind]) -> bool:
    """False if over a third of these answers to controls are wrong, or over half of those for one kind."""
    kinds, wrong = [each.kind for each in given], [each.kind for each in wrong_answers(given)]
    return 3 * len(wrong) <= len(kinds) and all(2 * wrong.count(kind) <= kinds.count(kind) for kind in wrong)
