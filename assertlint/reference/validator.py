"""Checks each operation against the rules of its operator."""

from math import prod

from .operations import Add, Concat, MatMul, Operation, Reshape, SpaceToBatchND, Squeeze, Transpose
from .tensor import Operand, Shape


class OperationValidator:
    """A visit stops at an unranked input, and is made again once the rank is known."""

    def __init__(self, operands: dict[str, Operand]) -> None:
        self._operands = operands

    def visit(self, operation: Operation) -> None:
        visitor = getattr(self, f"visit_{type(operation).__name__}", None)
        assert visitor is not None, "every operator has a visit"
        visitor(operation, *(self._operands[name] for name in operation.inputs))

    def visit_SpaceToBatchND(self, node: SpaceToBatchND, image: Operand, block: Operand, paddings: Operand) -> None:
        assert block.data is not None, "SpaceToBatchND needs constant block sizes"
        assert paddings.data is not None, "SpaceToBatchND needs constant paddings"
        assert block.shape == (2,), "SpaceToBatchND needs exactly two block sizes"
        assert paddings.shape == (2, 2), "SpaceToBatchND needs paddings of shape (2, 2)"
        assert all(size >= 1 and size % 1 == 0 for size in block.data), "block sizes must be positive integers"
        assert all(size >= 0 and size % 1 == 0 for size in paddings.data), "paddings must be integers, 0 or more"
        if image.shape is None:
            return
        assert len(image.shape) == 4, f"SpaceToBatchND needs an input of rank 4, not {len(image.shape)}"
        batch, height, width, channels = image.shape
        block_height, block_width = block.data
        top, bottom, left, right = paddings.data
        assert (top + height + bottom) % block_height == 0, f"blocks of {block_height} do not divide the padded height"
        assert (left + width + right) % block_width == 0, f"blocks of {block_width} do not divide the padded width"

        output = self._operands[node.output]
        if output.shape is None:
            return
        assert len(output.shape) == 4, f"SpaceToBatchND needs an output of rank 4, not {len(output.shape)}"
        assert output.shape[3] == channels, f"the output must keep the input's {channels} channel(s)"
        output_batch = batch * block_height * block_width
        assert output.shape[0] == output_batch, f"the output batch must be {output_batch}, not {output.shape[0]}"

    def visit_Squeeze(self, node: Squeeze, source: Operand) -> None:
        if source.shape is None:
            return
        rank = len(source.shape)
        for dim in node.dims:
            assert 0 <= dim < rank, f"cannot squeeze dimension {dim} of an input of rank {rank}"
            assert source.shape[dim] == 1, f"cannot squeeze dimension {dim}, whose size is {source.shape[dim]}"

    def visit_Reshape(self, node: Reshape, source: Operand) -> None:
        assert all(size >= -1 for size in node.shape), "the sizes of a Reshape must be -1 or more"
        assert node.shape.count(-1) <= 1, "only one size of a Reshape can be -1"
        if source.shape is None:
            return
        count = prod(source.shape)
        given = prod(size for size in node.shape if size != -1)
        fits = given > 0 and count % given == 0 if -1 in node.shape else count == given
        assert fits, f"cannot reshape {source.shape} to {node.shape}"

    def visit_Transpose(self, node: Transpose, source: Operand) -> None:
        if source.shape is None:
            return
        assert sorted(node.perm) == list(range(len(source.shape))), "perm must name each dimension once"

    def visit_Concat(self, node: Concat, *parts: Operand) -> None:
        shapes = [part.shape for part in parts if part.shape is not None]
        assert len({len(shape) for shape in shapes}) <= 1, "the inputs of Concat must have the same rank"
        assert all(0 <= node.axis < len(shape) for shape in shapes), f"the inputs of Concat have no axis {node.axis}"
        others = {shape[: node.axis] + shape[node.axis + 1 :] for shape in shapes}
        assert len(others) <= 1, f"the inputs of Concat may differ only along axis {node.axis}"

    def visit_Add(self, node: Add, left: Operand, right: Operand) -> None:
        if left.shape is None or right.shape is None:
            return
        assert _can_broadcast(left.shape, right.shape), f"cannot broadcast {left.shape} with {right.shape}"

    def visit_MatMul(self, node: MatMul, left: Operand, right: Operand) -> None:
        if left.shape is None or right.shape is None:
            return
        assert min(len(left.shape), len(right.shape)) >= 2, "MatMul needs inputs of rank 2 or more"
        assert left.shape[-1] == right.shape[-2], f"cannot multiply {left.shape} by {right.shape}"
        assert _can_broadcast(left.shape[:-2], right.shape[:-2]), "cannot broadcast the batches of MatMul"

    def check_output(self, output: Operand, shape: Shape) -> None:
        assert output.shape in (None, shape), f"{output.name!r} is declared as {output.shape}, but comes out as {shape}"


def _can_broadcast(left: Shape, right: Shape) -> bool:
    return all(a == b or 1 in (a, b) for a, b in zip(reversed(left), reversed(right), strict=False))
