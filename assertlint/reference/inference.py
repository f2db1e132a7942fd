"""Shape inference, in two forms: one waits for an unranked operand, and the other refuses it."""

from collections.abc import Iterable

from ._checks import Failure, unwrap
from .model import Model
from .operations import Operation
from .tensor import Operand, Shape
from .validator import OperationValidator


def infer_or_defer(operations: Iterable[Operation], operands: dict[str, Operand]) -> list[Operation]:
    """Fill in the shapes that can be known, and return the operations that must wait for a rank."""
    return [operation for operation in operations if isinstance(_infer(operation, operands), Failure)]


def static_shapes(model: Model) -> dict[str, Shape]:
    """Return the shape of each operation's output, for a caller that lays out memory before any input exists."""
    operands = dict(model.operands)
    return {operation.output: unwrap(_infer(operation, operands)) for operation in model.operations}


def _infer(operation: Operation, operands: dict[str, Operand]) -> Shape | Failure:
    validator = OperationValidator(operands)
    validator.visit(operation)
    shape = operation.compute_shape([operands[name] for name in operation.inputs])
    if isinstance(shape, Failure):
        return shape
    assert all(size >= 0 for size in shape), "computed a negative size"
    output = operands[operation.output]
    validator.check_output(output, shape)
    operands[output.name] = output._replace(shape=shape)
    return shape
