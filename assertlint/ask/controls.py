"""Questions whose answers we know, to tell whether a model can be trusted with the others."""

from collections.abc import Collection, Iterable, Mapping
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
        # One for each condition and each function, or a single slip, theirs or ours, would count many times.
        unlike: dict[str, Judgement] = {}
        for each in sure:
            if each.kind == kind and not each.is_suppressed:
                unlike.setdefault(each.subject, each)
        apart: dict[tuple[str, str], Judgement] = {}
        for each in unlike.values():
            apart.setdefault((each.path, each.scope), each)
        sides.append(list(apart.values())[:_MOST_OF_A_KIND])
    return [each for pair in zip_longest(*sides) for each in pair if each]


def damning_answers(
    controls: Collection[Judgement], given: Mapping[Judgement, Kind], *, is_last: bool
) -> list[Judgement]:
    """The wrong answers to controls if they are too many: over a third of all, or over half of those for one kind."""
    kinds = [each.kind for each in controls if each in given]
    wrong = [each for each in controls if each in given and (given[each] == "input") != (each.kind == "input")]
    if len(wrong) == 1:
        # Our own verdict may be the wrong one, unless the model gives that kind to nothing at all.
        return wrong if is_last and wrong[0].kind not in given.values() else []
    missed = [each.kind for each in wrong]
    is_too_many = 3 * len(wrong) > len(kinds) or any(2 * missed.count(kind) > kinds.count(kind) for kind in missed)
    return wrong if is_too_many else []
