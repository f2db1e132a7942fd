"""What is known of the code outside a project that calls into it. These lists only ever grant safety."""

import sys
from typing import NamedTuple

from assertlint.program.referents import Foreign
from assertlint.summary.syntax import words


class Habit(NamedTuple):
    told_apart: frozenset[str]
    sentence: str  # with a place for the function


_VALUE_OR_TYPE = words("ValueError TypeError")
_OPTION_PARSER = Habit(
    _VALUE_OR_TYPE, "The option parser calls {} and replaces the message of a `ValueError` or `TypeError`"
)
_ENUM = Habit(words("ValueError"), "`Enum` calls {}, and its callers take a `ValueError` for an unknown value")
_ATTRIBUTE = Habit(words("AttributeError"), "`hasattr()` and `getattr()` swallow an `AttributeError` from {}")
_CONVERSION = Habit(
    _VALUE_OR_TYPE, "Code that converts a value calls {}, and takes either class for a failed conversion"
)
_PROTOCOL = Habit(
    words("TypeError IndexError KeyError StopIteration AttributeError"),
    "Python and libraries call {}, and take some classes for an answer, as `list()` does a `TypeError`",
)
# The parts of the standard library that catch by class around code that they are given, and some others.
_CATCHING = {
    "argparse": _OPTION_PARSER,
    "optparse": _OPTION_PARSER,
    "enum": _ENUM,
    "unittest": Habit(words("AssertionError"), "unittest calls {}, and takes an `AssertionError` for a failure"),
    "pydantic": Habit(
        _VALUE_OR_TYPE | {"AssertionError"},
        "pydantic calls {}, reports a `ValueError` under another error type and lets other classes escape",
    ),
    "msgspec": Habit(_VALUE_OR_TYPE, "msgspec calls {} and wraps a `ValueError` or `TypeError`"),
}
# These let an error from code that they are given pass, whatever its class.
_LETTING_PASS = words("""
    attr attrs typing_extensions six future numpy scipy torch torchvision jax flax tensorflow keras numba cython einops
    zope anyio trio tqdm joblib toolz wrapt decorator deprecated mypy_extensions gym gymnasium matplotlib networkx
    rich
""")
_CONVERTING = words("__int__ __float__ __complex__ __index__ __array__ __bytes__ __fspath__")


def habit_of(library: Foreign) -> Habit | None:
    """None for a library that is not known."""
    if library.library in _CATCHING:
        return _CATCHING[library.library]
    is_known = library.library in _LETTING_PASS or library.library in sys.stdlib_module_names
    return Habit(frozenset(), "") if is_known else None


def habit_of_python(name: str, *, is_property: bool) -> Habit | None:
    """For a method that Python calls by itself."""
    if is_property or name in ("__getattr__", "__getattribute__"):
        return _ATTRIBUTE
    if name == "_missing_":
        return _ENUM
    if name in _CONVERTING:
        return _CONVERSION
    is_protocol = name.startswith("__") and name.endswith("__") and not name.endswith(("init__", "new__", "call__"))
    return _PROTOCOL if is_protocol else None
