"""The runtime's own error."""

from ._checks import InvalidValueError


class ModelError(InvalidValueError):
    """A model that breaks the rules of the file format or of an operator."""
