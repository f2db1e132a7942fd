"""Reads a model from a JSON file, and checks that it is well formed."""

import json
from math import prod
from pathlib import Path
from typing import Any

from .model import Model
from .operations import OPERATORS, Concat, Operation
from .tensor import Operand, Tensor


def load_model(path: str | Path) -> Model:
    document = json.loads(Path(path).read_bytes())
    assert isinstance(document, dict), "a model must be a JSON object"
    operands = {name: _read_operand(name, entry) for name, entry in _read_table(document, "operands").items()}
    example = {name: _read_tensor(name, entry) for name, entry in _read_table(document, "example").items()}
    entries = document.get("operations")
    assert isinstance(entries, list), "a model must have a list of operations"
    operations = tuple(_read_operation(entry) for entry in entries)
    model = Model(operands, operations, _read_names(document, "inputs"), _read_names(document, "outputs"), example)
    _check_graph(model)
    return model


def _read_table(document: dict[str, Any], key: str) -> dict[str, Any]:
    table = document.get(key, {})
    assert isinstance(table, dict), f"{key!r} must be an object"
    return table


def _read_names(entry: dict[str, Any], key: str) -> tuple[str, ...]:
    names = entry.get(key)
    assert _is_list_of(names, str), f"{key!r} must be a list of names"
    return tuple(entry[key])


def _read_operand(name: str, entry: Any) -> Operand:
    assert isinstance(entry, dict), f"operand {name!r} must be an object"
    if "data" in entry:
        return Operand(name, *_read_tensor(name, entry))
    return Operand(name, None if entry.get("shape") is None else _read_shape(name, entry["shape"]), None)


def _read_tensor(name: str, entry: Any) -> Tensor:
    assert isinstance(entry, dict) and _is_list_of(entry.get("data"), int, float), f"{name!r} needs a list of numbers"
    shape = _read_shape(name, entry.get("shape"))
    data = entry["data"]
    assert len(data) == prod(shape), f"{name!r} has {len(data)} values, but its shape holds {prod(shape)}"
    return Tensor(shape, tuple(data))


def _read_shape(name: str, sizes: Any) -> tuple[int, ...]:
    assert _is_list_of(sizes, int), f"the shape of {name!r} must be a list of integers"
    assert all(size >= 0 for size in sizes), f"the shape of {name!r} has a negative size"
    return tuple(sizes)


def _read_operation(entry: Any) -> Operation:
    assert isinstance(entry, dict), "an operation must be an object"
    kind = entry.get("type")
    assert isinstance(kind, str) and kind in OPERATORS, f"unknown operator {kind!r}"
    operator = OPERATORS[kind]
    inputs = _read_names(entry, "inputs")
    output = entry.get("output")
    assert isinstance(output, str), f"{kind} needs the name of its output"
    if operator is Concat:
        axis = entry.get("axis")
        assert type(axis) is int, "Concat needs an integer 'axis'"
        assert inputs, "Concat needs at least one input"
        return Concat(inputs, output, axis)
    assert len(inputs) == operator.arity, f"{kind} takes {operator.arity} input(s), not {len(inputs)}"
    options = {}
    for key in operator.options:
        assert _is_list_of(entry.get(key), int), f"{kind} needs a list of integers as {key!r}"
        options[key] = tuple(entry[key])
    return operator(inputs, output, **options)


def _check_graph(model: Model) -> None:
    written = {name for name, operand in model.operands.items() if operand.data is not None}
    steps = [((), name) for name in model.inputs] + [(step.inputs, step.output) for step in model.operations]
    for inputs, output in steps:
        assert written.issuperset(inputs), f"{min(set(inputs) - written)!r} is read before anything writes it"
        assert output in model.operands, f"{output!r} is not among the operands"
        assert output not in written, f"{output!r} is written twice"
        written.add(output)
    assert written.issuperset(model.outputs), f"nothing writes the output {min(set(model.outputs) - written)!r}"


def _is_list_of(value: object, *types: type) -> bool:
    # The exact type, because JSON's true and false would pass for integers.
    return isinstance(value, list) and all(type(item) in types for item in value)
