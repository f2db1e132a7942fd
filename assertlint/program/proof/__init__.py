"""What one function guarantees about its own plain variables."""

from assertlint.program.proof.checks import is_check, required_by
from assertlint.program.proof.prove import prove
from assertlint.program.proof.reading import path_of

__all__ = ["is_check", "path_of", "prove", "required_by"]
