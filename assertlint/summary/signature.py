"""A function's parameters, and which arguments of a call land in each."""

import ast
from typing import NamedTuple

from assertlint.summary.selectors import ITEM, Part


class Parameter(NamedTuple):
    node: ast.arg
    position: int | None  # None for one that only a keyword reaches
    default: ast.expr | None = None
    stars: int = 0


class Signature(dict[str, Parameter]):
    """By name, in order. In its methods, `skipped` counts the leading parameters that the call fills by itself."""

    @classmethod
    def of(cls, arguments: ast.arguments) -> "Signature":
        positional = [*arguments.posonlyargs, *arguments.args]
        defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
        listed = [Parameter(node, position, defaults[position]) for position, node in enumerate(positional)]
        listed += [Parameter(arguments.vararg, len(positional), None, 1)] if arguments.vararg else []
        listed += map(Parameter, arguments.kwonlyargs, [None] * len(arguments.kwonlyargs), arguments.kw_defaults)
        listed += [Parameter(arguments.kwarg, None, None, 2)] if arguments.kwarg else []
        return cls({parameter.node.arg: parameter for parameter in listed})

    def arguments_for(self, name: str, call: ast.Call, skipped: int) -> list[Part]:
        """What may land in one parameter. For a starred one, that is each of its items."""
        _, position, _, stars = self[name]
        if stars == 2:
            return [(each.value, () if each.arg else (ITEM,)) for each in call.keywords if each.arg not in self]
        if named := [each.value for each in call.keywords if each.arg == name]:
            return [(named[0], ())]
        found: list[Part] = []
        for index, value in enumerate(call.args if position is not None and position >= skipped else (), skipped):
            if isinstance(value, ast.Starred):
                found.append((value.value, (ITEM,)))
            elif index == position and not (found or stars):
                return [(value, ())]
            elif found or (position is not None and index >= position):
                found.append((value, ()))
        return found + [(each.value, (ITEM,)) for each in call.keywords if each.arg is None and not stars]

    def receiving(self, argument: ast.expr, call: ast.Call, skipped: int) -> list[str]:
        """The parameters that one argument may land in."""
        return [name for name in self if any(each is argument for each, _ in self.arguments_for(name, call, skipped))]

    def accepts(self, call: ast.Call, skipped: int) -> bool:
        stars = {parameter.stars for parameter in self.values()}
        room = sum(parameter.position is not None for parameter in self.values()) - skipped
        too_many = 1 not in stars and sum(not isinstance(value, ast.Starred) for value in call.args) > room
        if too_many or (2 not in stars and any(each.arg and each.arg not in self for each in call.keywords)):
            return False
        required = [name for name, each in list(self.items())[skipped:] if not (each.default or each.stars)]
        return all(self.arguments_for(name, call, skipped) for name in required)
