"""Where a value comes from."""

from assertlint.program.origins.derivation import MEASURES
from assertlint.program.origins.flow import Effort, trace_back
from assertlint.program.origins.outside import COMMAND_LINE, DISK, ENVIRONMENT, INSTALLED, REQUEST
from assertlint.program.origins.route import FIELD, Boundary, Origin, Provenance

__all__ = [
    "COMMAND_LINE",
    "DISK",
    "ENVIRONMENT",
    "FIELD",
    "INSTALLED",
    "MEASURES",
    "REQUEST",
    "Boundary",
    "Effort",
    "Origin",
    "Provenance",
    "trace_back",
]
