"""The operators. Each computes the shape of its output, from operands that the validator has accepted."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import zip_longest
from math import prod
from typing import ClassVar

from . import kernels
from ._checks import Failure
from .tensor import Operand, Shape, Tensor


@dataclass(frozen=True)
class Operation(ABC):
    inputs: tuple[str, ...]
    output: str

    arity: ClassVar[int] = 1
    options: ClassVar[tuple[str, ...]] = ()  # the lists of integers that the model file gives

    @abstractmethod
    def compute_shape(self, operands: list[Operand]) -> Shape | Failure: ...

    @abstractmethod
    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor: ...


class SpaceToBatchND(Operation):
    arity = 3

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        image, block, paddings = operands
        assert image.shape is not None, f"SpaceToBatchND needs the rank of {image.name!r}"
        batch, height, width, channels = image.shape
        block_height, block_width = _integers(block)
        top, bottom, left, right = _integers(paddings)
        rows, columns = (top + height + bottom) // block_height, (left + width + right) // block_width
        return (batch * block_height * block_width, rows, columns, channels)

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        image, block, paddings = tensors
        return kernels.space_to_batch(image, block, paddings, shape)


@dataclass(frozen=True)
class Squeeze(Operation):
    dims: tuple[int, ...]

    options = ("dims",)

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        (source,) = operands
        assert source.shape is not None, f"Squeeze needs the rank of {source.name!r}"
        return tuple(size for dim, size in enumerate(source.shape) if dim not in self.dims)

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.reshape(tensors[0], shape)


@dataclass(frozen=True)
class Reshape(Operation):
    shape: tuple[int, ...]  # one size may be -1, for whatever is left

    options = ("shape",)

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        (source,) = operands
        assert source.shape is not None, f"Reshape needs the rank of {source.name!r}"
        given = prod(size for size in self.shape if size != -1)
        return tuple(prod(source.shape) // given if size == -1 else size for size in self.shape)

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.reshape(tensors[0], shape)


@dataclass(frozen=True)
class Transpose(Operation):
    perm: tuple[int, ...]

    options = ("perm",)

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        (source,) = operands
        assert source.shape is not None, f"Transpose needs the rank of {source.name!r}"
        return tuple(source.shape[dim] for dim in self.perm)

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.transpose(tensors[0], self.perm, shape)


@dataclass(frozen=True)
class Concat(Operation):
    axis: int

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        shapes = []
        for part in operands:
            assert part.shape is not None, f"Concat needs the rank of {part.name!r}"
            shapes.append(part.shape)
        joined = sum(shape[self.axis] for shape in shapes)
        return (*shapes[0][: self.axis], joined, *shapes[0][self.axis + 1 :])

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.concat(tensors, self.axis, shape)


class Add(Operation):
    arity = 2

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        left, right = operands
        assert left.shape is not None and right.shape is not None, "Add needs the ranks of both inputs"
        return _broadcast(left.shape, right.shape)

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.add(tensors[0], tensors[1], shape)


class MatMul(Operation):
    arity = 2

    def compute_shape(self, operands: list[Operand]) -> Shape | Failure:
        left, right = operands
        assert left.shape is not None and right.shape is not None, "MatMul needs the ranks of both inputs"
        return (*_broadcast(left.shape[:-2], right.shape[:-2]), left.shape[-2], right.shape[-1])

    def run(self, tensors: list[Tensor], shape: Shape) -> Tensor:
        return kernels.matmul(tensors[0], tensors[1], shape)


OPERATORS: dict[str, type[Operation]] = {
    operator.__name__: operator for operator in (SpaceToBatchND, Squeeze, Reshape, Transpose, Concat, Add, MatMul)
}


def _integers(constant: Operand) -> list[int]:
    assert constant.data is not None
    return [int(value) for value in constant.data]


def _broadcast(left: Shape, right: Shape) -> Shape:
    pairs = zip_longest(reversed(left), reversed(right), fillvalue=1)
    return tuple(other if size == 1 else size for size, other in pairs)[::-1]
