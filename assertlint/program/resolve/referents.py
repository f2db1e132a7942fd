"""What an expression can stand for."""

from typing import NamedTuple

from assertlint.program.model import Scope


class Instance(NamedTuple):
    """Of a class of the project, or of a subclass."""

    cls: Scope


class Parent(NamedTuple):
    """What `super()` gives in a class."""

    below: Scope
    marker: None = None  # keeps it from equalling an Instance


class Foreign(NamedTuple):
    """Something from outside the project, by the way to it: `len`, `numpy.load`, or `pathlib.Path().parent`."""

    name: str

    @property
    def library(self) -> str:
        """`builtins` for a built-in."""
        first = self.name.partition(".")[0]
        return "builtins" if "(" in first or first == self.name or first in _BUILTIN_TYPES else first

    @property
    def last_name(self) -> str:
        return self.name.replace("()", "").rpartition(".")[2]


_BUILTIN_TYPES = ("str", "bytes", "int", "float", "list", "dict", "set", "tuple", "object", "type")

Referent = Scope | Instance | Parent | Foreign  # a scope stands for its module, class or function


class Meaning(NamedTuple):
    referents: tuple[Referent, ...]
    complete: bool  # whether it can be nothing else

    @property
    def scopes(self) -> list[Scope]:
        return [each for each in self.referents if isinstance(each, Scope)]

    @property
    def functions(self) -> list[Scope]:
        return [each for each in self.scopes if each.kind == "function"]

    @property
    def classes(self) -> list[Scope]:
        return [each for each in self.scopes if each.kind == "class"]

    @property
    def instances(self) -> list[Scope]:
        """The classes that it may be an instance of."""
        return [each.cls for each in self.referents if isinstance(each, Instance)]

    @property
    def foreign(self) -> list[Foreign]:
        return [each for each in self.referents if isinstance(each, Foreign)]
