"""What the classifier says about one assert."""

from typing import NamedTuple

from assertlint.findings import Basis, BuiltinError, Confidence, Evidence, Kind
from assertlint.settings.model import ConfiguredRule


class Verdict(NamedTuple):
    """The fields mean what they do in a Judgement."""

    kind: Kind
    confidence: Confidence
    probability: float
    evidence: tuple[Evidence, ...]  # strongest first
    exception: BuiltinError
    rule: ConfiguredRule | None = None  # the entry that matched, for its `exception` and `fix`
    basis: Basis = "inference"
    removed_by: str = ""
    failure: str = ""
    is_undecided: bool = False
