"""Values, and what is known about them before a model runs."""

from typing import NamedTuple

Shape = tuple[int, ...]


class Tensor(NamedTuple):
    shape: Shape
    data: tuple[float, ...]  # in row-major order


class Operand(NamedTuple):
    name: str
    shape: Shape | None  # None while the operand is unranked
    data: tuple[float, ...] | None  # None unless it is a constant
