"""Prepares a model once, and runs it on any number of inputs."""

from collections.abc import Mapping
from math import prod

from .inference import infer_or_defer
from .model import Model
from .tensor import Tensor


class Session:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._operands = dict(model.operands)
        self._deferred = infer_or_defer(model.operations, self._operands)

    def run(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        assert set(inputs) == set(self._model.inputs), f"the model takes the inputs {list(self._model.inputs)}"
        operands = dict(self._operands)
        for name, tensor in inputs.items():
            assert isinstance(tensor, Tensor), f"input {name!r} must be a Tensor"
            assert all(size >= 0 for size in tensor.shape), f"input {name!r} has a negative size"
            assert len(tensor.data) == prod(tensor.shape), f"the data of input {name!r} does not fill its shape"
            declared = operands[name].shape
            assert declared in (None, tensor.shape), f"input {name!r} must have the shape {declared}"
            operands[name] = operands[name]._replace(shape=tensor.shape)

        still_deferred = infer_or_defer(self._deferred, operands)
        assert not still_deferred, "every rank is known by now"

        values = dict(inputs)
        for name, shape, data in operands.values():
            if shape is not None and data is not None:
                values[name] = Tensor(shape, data)
        for operation in self._model.operations:
            shape = operands[operation.output].shape
            assert shape is not None
            result = operation.run([values[name] for name in operation.inputs], shape)
            assert len(result.data) == prod(result.shape), "internal error: a kernel did not fill its output"
            values[operation.output] = result
        return {name: values[name] for name in self._model.outputs}
