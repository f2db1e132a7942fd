"""A small runtime for neural-network models, whose checks were written as asserts."""

from .errors import ModelError
from .inference import static_shapes
from .loader import load_model
from .session import Session
from .tensor import Tensor

__all__ = ["ModelError", "Session", "Tensor", "load_model", "static_shapes"]
