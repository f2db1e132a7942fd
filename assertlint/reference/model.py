"""A loaded model."""

from typing import NamedTuple

from .operations import Operation
from .tensor import Operand, Tensor


class Model(NamedTuple):
    operands: dict[str, Operand]
    operations: tuple[Operation, ...]  # in the order in which they run
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    example: dict[str, Tensor]  # inputs to try the model on
