"""Stands in for the file that `assertlint init` writes here, once this package is copied out."""

from assertlint.runtime import Failure, InvalidValueError, unwrap

__all__ = ["Failure", "InvalidValueError", "unwrap"]
