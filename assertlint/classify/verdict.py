"""What the classifier says about one assert."""

from typing import NamedTuple

from assertlint.findings import Basis, BuiltinError, Confidence, Evidence, Kind
from assertlint.settings.model import ConfiguredRule


class Verdict(NamedTuple):
    kind: Kind
    confidence: Confidence
    probability: float  # that it guards input
    evidence: tuple[Evidence, ...]  # strongest first
    exception: BuiltinError
    rule: ConfiguredRule | None = None  # the entry that matched, for its `exception` and `fix`
    basis: Basis = "inference"
    removed_by: str = ""  # as in a Judgement
