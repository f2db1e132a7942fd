"""The arithmetic. A kernel is given the shape of its output, and trusts that its operands were validated."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from .tensor import Shape, Tensor

Index = tuple[int, ...]


def space_to_batch(image: Tensor, block: Tensor, paddings: Tensor, shape: Shape) -> Tensor:
    batch, height, width, _ = image.shape
    block_height, block_width = map(int, block.data)
    top, _, left, _ = map(int, paddings.data)

    def value(index: Index) -> float:
        place_in_block, source = divmod(index[0], batch)
        row = index[1] * block_height + place_in_block // block_width - top
        column = index[2] * block_width + place_in_block % block_width - left
        return _at(image, (source, row, column, index[3])) if 0 <= row < height and 0 <= column < width else 0

    return _build(shape, value)


def reshape(source: Tensor, shape: Shape) -> Tensor:
    """Squeeze is this too: in row-major order, neither moves a value."""
    return Tensor(shape, source.data)


def transpose(source: Tensor, perm: Sequence[int], shape: Shape) -> Tensor:
    inverse = [perm.index(dim) for dim in range(len(source.shape))]
    return _build(shape, lambda index: _at(source, tuple(index[dim] for dim in inverse)))


def concat(parts: Sequence[Tensor], axis: int, shape: Shape) -> Tensor:
    data: list[float] = []
    for outer in range(prod(shape[:axis])):
        for part in parts:
            run = prod(part.shape[axis:])
            data += part.data[outer * run : (outer + 1) * run]
    assert len(data) == prod(shape)
    return Tensor(shape, tuple(data))


def add(left: Tensor, right: Tensor, shape: Shape) -> Tensor:
    return _build(shape, lambda index: _broadcast_at(left, index) + _broadcast_at(right, index))


def matmul(left: Tensor, right: Tensor, shape: Shape) -> Tensor:
    def value(index: Index) -> float:
        *batch, row, column = index
        return sum(
            _broadcast_at(left, (*batch, row, inner)) * _broadcast_at(right, (*batch, inner, column))
            for inner in range(left.shape[-1])
        )

    return _build(shape, value)


def _build(shape: Shape, value: Callable[[Index], float]) -> Tensor:
    return Tensor(shape, tuple(map(value, product(*map(range, shape)))))


def _broadcast_at(tensor: Tensor, index: Index) -> float:
    trailing = index[len(index) - len(tensor.shape) :]
    return _at(tensor, tuple(0 if size == 1 else at for at, size in zip(trailing, tensor.shape, strict=True)))


def _at(tensor: Tensor, index: Index) -> float:
    offset = 0
    for at, size in zip(index, tensor.shape, strict=True):
        assert 0 <= at < size
        offset = offset * size + at
    return tensor.data[offset]
