"""The list of rules. This imports none of them, so that settings and the cache can do without."""

from typing import NamedTuple


class Listed(NamedTuple):
    module: str  # in assertlint.rules
    default: bool
    words: tuple[bytes, ...] = ()  # a file without an assert is parsed only if it holds one of these


RULE_LIST = {
    "ASL001": Listed("asl001_input", True),
    "ASL002": Listed("asl002_state", False),
    "ASL003": Listed("asl003_side_effect", True),
    "ASL004": Listed("asl004_control_flow", True),
    "ASL005": Listed("asl005_cannot_fail", True),
    "ASL006": Listed("asl006_exception_as_message", True),
    "ASL007": Listed("asl007_handwritten_check", False, (b"raise",)),
    "ASL008": Listed("asl008_unused_suppression", False, (b"assertlint", b"ASL")),
    "ASL009": Listed("asl009_mistaken_message", False),
    "ASL010": Listed("asl010_unexplained_invariant", False),
}
CODES = tuple(RULE_LIST)
DEFAULT_CODES = frozenset(code for code, listed in RULE_LIST.items() if listed.default)
