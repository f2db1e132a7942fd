"""The kernels, run through the loader and the session, against other implementations."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from onnx import helper
from onnx.reference import ReferenceEvaluator

from assertlint.reference import Session, Tensor, load_model

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
shapes = arrays.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    path = tmp_path_factory.mktemp("kernels") / "model.json"

    def run(operator, inputs, constants=(), **options):
        fed = {f"x{n}": Tensor(array.shape, tuple(array.ravel().tolist())) for n, array in enumerate(inputs)}
        fixed = {f"c{n}": {"shape": np.shape(c), "data": np.ravel(c).tolist()} for n, c in enumerate(constants)}
        operands = {**{name: {"shape": tensor.shape} for name, tensor in fed.items()}, **fixed, "y": {}}
        operation = {"type": operator, "inputs": [*fed, *fixed], "output": "y", **options}
        path.write_text(
            json.dumps({"inputs": [*fed], "outputs": ["y"], "operands": operands, "operations": [operation]})
        )
        shape, data = Session(load_model(path)).run(fed)["y"]
        return np.array(data, dtype=float).reshape(shape)

    return run


def onnx(operator, *inputs, **attributes):
    feeds = {f"x{n}": np.asarray(array) for n, array in enumerate(inputs)}
    return ReferenceEvaluator(helper.make_node(operator, list(feeds), ["y"], **attributes)).run(None, feeds)[0]


def filled(shape, seed=0):
    """Quarters, so that sums and products are exact in any order."""
    return np.asarray(np.random.default_rng(seed).integers(-400, 400, shape) / 4)


def agree(actual, *expected):
    for each in expected:
        np.testing.assert_array_equal(actual, np.asarray(each, dtype=float), strict=True)


@seeded
@given(shapes, st.data())
def test_squeeze(ours, shape, data):
    rank = len(shape) + data.draw(st.integers(1, 2))
    dims = data.draw(st.permutations(range(rank)))[len(shape) :]
    x = np.expand_dims(filled(shape), tuple(dims))
    agree(ours("Squeeze", [x], dims=dims), np.squeeze(x, tuple(dims)), onnx("Squeeze", x, sorted(dims)))


@seeded
@given(shapes, st.data())
def test_reshape(ours, shape, data):
    x = filled(shape)
    sizes = data.draw(st.permutations([*shape, 1]))
    if x.size and data.draw(st.booleans()):
        sizes[: data.draw(st.integers(0, 2))] = [-1]
    agree(ours("Reshape", [x], shape=sizes), x.reshape(sizes), onnx("Reshape", x, sizes, allowzero=1))


@seeded
@given(shapes.filter(len), st.data())
def test_transpose(ours, shape, data):
    x, perm = filled(shape), data.draw(st.permutations(range(len(shape))))
    agree(ours("Transpose", [x], perm=perm), x.transpose(perm), onnx("Transpose", x, perm=perm))


@seeded
@given(shapes.filter(len), st.lists(st.integers(0, 3), min_size=1, max_size=3), st.data())
def test_concat(ours, shape, sizes, data):
    axis = data.draw(st.integers(0, len(shape) - 1))
    parts = [filled((*shape[:axis], size, *shape[axis + 1 :]), seed) for seed, size in enumerate(sizes)]
    agree(ours("Concat", parts, axis=axis), np.concatenate(parts, axis), onnx("Concat", *parts, axis=axis))


@seeded
@given(arrays.mutually_broadcastable_shapes(num_shapes=2, max_dims=4, min_side=0, max_side=3))
def test_add(ours, both):
    a, b = (filled(shape, seed) for seed, shape in enumerate(both.input_shapes))
    agree(ours("Add", [a, b]), a + b, onnx("Add", a, b))


@seeded
@given(arrays.mutually_broadcastable_shapes(signature="(m,k),(k,n)->(m,n)", max_dims=2, min_side=0, max_side=3))
def test_matmul(ours, both):
    a, b = (filled(shape, seed) for seed, shape in enumerate(both.input_shapes))
    agree(ours("MatMul", [a, b]), a @ b, onnx("MatMul", a, b))


@seeded
@given(st.tuples(*[st.integers(1, 3)] * 6), st.tuples(*[st.integers(0, 2)] * 2))
def test_space_to_batch_is_pad_reshape_transpose_reshape(ours, sizes, before):
    """ONNX has no such operator, so both sides follow the four steps by which TensorFlow defines it."""
    batch, height, width, channels, *block = sizes
    x = filled((batch, height, width, channels))
    paddings = [
        [first, -(first + size) % step] for first, size, step in zip(before, (height, width), block, strict=True)
    ]
    rows, columns = (np.array([height, width]) + np.sum(paddings, axis=1)) // block
    split, order = [batch, rows, block[0], columns, block[1], channels], [2, 4, 0, 1, 3, 5]
    final = [-1, rows, columns, channels]

    by_numpy = np.pad(x, [[0, 0], *paddings, [0, 0]]).reshape(split).transpose(order).reshape(final)
    padded = onnx("Pad", x, np.transpose([[0, 0], *paddings, [0, 0]]).ravel())
    by_onnx = onnx("Reshape", onnx("Transpose", onnx("Reshape", padded, split), perm=order), final)
    agree(ours("SpaceToBatchND", [x], [block, paddings]), by_numpy, by_onnx)


# The four examples for tf.raw_ops.SpaceToBatchND. Each input counts up from 1, and each block is 2 by 2.
@pytest.mark.parametrize(
    ("shape", "paddings", "output_shape", "output"),
    [
        ((1, 2, 2, 1), [[0, 0], [0, 0]], (4, 1, 1, 1), "1 2 3 4"),
        ((1, 2, 2, 3), [[0, 0], [0, 0]], (4, 1, 1, 3), "1 2 3  4 5 6  7 8 9  10 11 12"),
        ((1, 4, 4, 1), [[0, 0], [0, 0]], (4, 2, 2, 1), "1 3 9 11  2 4 10 12  5 7 13 15  6 8 14 16"),
        (
            (2, 2, 4, 1),
            [[0, 0], [2, 0]],
            (8, 1, 3, 1),
            "0 1 3  0 9 11  0 2 4  0 10 12  0 5 7  0 13 15  0 6 8  0 14 16",
        ),
    ],
)
def test_space_to_batch_gives_the_figures_in_tensorflow_s_documentation(ours, shape, paddings, output_shape, output):
    x = np.arange(1, np.prod(shape) + 1).reshape(shape)
    expected = np.array(output.split(), dtype=float).reshape(output_shape)
    agree(ours("SpaceToBatchND", [x], [[2, 2], paddings]), expected)
