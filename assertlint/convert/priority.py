"""The order in which a maintainer should look at asserts."""

from assertlint.classify.traits import words
from assertlint.findings import Judgement

_OUTSIDE_DATA = frozenset({"outside-data", "derived-data"})
_ARGUMENTS = frozenset({"listed-parameter", "exported-parameter", "public-parameter"})
_PERMISSION = frozenset(
    """admin allowed auth authenticated authorised authorized credential credentials denied forbidden logged login owner
    paid password permission permissions permitted privilege privileges secret superuser unauthorised unauthorized
    unpaid verified""".split()  # noqa: SIM905
)


def priority(judgement: Judgement) -> tuple[int, float]:
    """A key to sort by: checks on outside data and on permissions, then on arguments, then the rest.

    Within each group, the likeliest to guard input comes first.
    """
    traits = judgement.traits
    evidence = {piece.name for piece in judgement.evidence}.union(traits.evidence.split() if traits else ())
    said = words(f"{judgement.condition} {judgement.function.rpartition('.')[2]} {traits.message if traits else ''}")
    if evidence & _OUTSIDE_DATA or _PERMISSION.intersection(said):
        return 0, -judgement.probability
    return 1 if evidence & _ARGUMENTS else 2, -judgement.probability
