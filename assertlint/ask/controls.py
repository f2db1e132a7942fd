"""Questions whose answers we know, to tell whether a model can be trusted with the others."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import zip_longest

from assertlint.ask.reply import Reply
from assertlint.classify.judge import is_doubtful, is_hesitant
from assertlint.findings import Judgement

_MOST_OF_A_KIND = 8
_FEWEST_OF_A_KIND = 3
_VERY_SURE = 0.45  # from even odds; nearer than that, a sure "invariant" is wrong several times as often
_ENOUGH = 8  # answered controls, before which a third of them may be wrong by bad luck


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
        very_sure = sum(abs(each.probability - 0.5) >= _VERY_SURE for each in apart.values())
        sides.append(list(apart.values())[: min(max(very_sure, _FEWEST_OF_A_KIND), _MOST_OF_A_KIND)])
    return [each for pair in zip_longest(*sides) for each in pair if each]


def damning_answers(
    controls: Collection[Judgement], replies: Mapping[Judgement, Reply], *, is_last: bool
) -> list[Judgement]:
    """The wrong answers to controls if they are too many: over a third of all, or over half of those for one kind.

    About one sure verdict in ten is itself wrong, so a single slip is forgiven, and a hesitant one counts for half.
    """
    kinds = [each.kind for each in controls if each in replies]
    wrong = [each for each in controls if each in replies and (replies[each].kind == "input") != (each.kind == "input")]
    if len(wrong) == 1:
        is_one_sided = all(reply.kind != wrong[0].kind for reply in replies.values())
        return wrong if is_last and is_one_sided else []
    missed = Counter(each.kind for each in wrong)
    if any(count > max(1, kinds.count(kind) / 2) for kind, count in missed.items()):
        return wrong
    weight = sum(0.5 if is_hesitant(replies[each].opinion.chance) else 1 for each in wrong)
    is_early = not is_last and len(kinds) < min(len(controls), _ENOUGH)
    return wrong if weight > len(kinds) / (2 if is_early else 3) else []
