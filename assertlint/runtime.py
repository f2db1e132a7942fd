"""Checks on user input that, unlike asserts, still run under `python -O`.

This file comes from assertlint, and needs nothing but Python 3.8 or later.
"""

# Older Pythons lack the syntax for generics that UP047 asks for.
# ruff: noqa: UP047, RUF100

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Literal, TypeVar, final

if TYPE_CHECKING:  # pragma: no cover
    from collections.abc import Callable

__all__ = [
    "Failure",
    "InputError",
    "InvalidStateError",
    "InvalidTypeError",
    "InvalidValueError",
    "attempt",
    "throw_unless",
    "unwrap",
]

# Makes pytest show the check that failed, and not the helper that raised.
__tracebackhide__ = True

_T = TypeVar("_T")


class InputError(AssertionError):
    """Input that a check refused.

    It is an `AssertionError`, so code written for an assert still catches it.
    `location` is the place of the check, as `FILE:FUNCTION:LINE`.
    """

    location: str = ""

    def __init__(self, *args: object) -> None:
        """Keep the message as it is, and note where the check failed."""
        super().__init__(*args)
        self.location = _locate(self)

    def __str__(self) -> str:
        """Return the message, which in debug follows the location."""
        return _text(super().__str__(), self.location)


class InvalidValueError(InputError, ValueError):
    """A value that is not allowed."""


class InvalidTypeError(InputError, TypeError):
    """A value of the wrong type."""


class InvalidStateError(InputError, RuntimeError):
    """A call that came too early or too late."""


def throw_unless(
    condition: object,
    message: object = None,
    error: type[BaseException] = InvalidValueError,
) -> None:
    """Raise `error` with `message` unless `condition` is true.

    A callable `message` is called only on failure, and gives the message.
    """
    if condition:
        return
    args: list[object] = []
    if message is not None:
        args = [message() if callable(message) else message]
    if _debugging() and not issubclass(error, InputError):
        # Other classes know no location, so it goes into their text.
        text = args[0] if args else ""
        if isinstance(text, str):
            args = [_text(text, _locate(None))]
    raise error(*args)


@final
class Failure:
    """A failed check as a result, for callers that want no exception.

    It is false in a condition. Where a good result can be false as well,
    ask `isinstance(result, Failure)`.
    """

    def __init__(self, message: object) -> None:
        """Hold `message`, and the error that `unwrap` will raise."""
        self.message = message
        self.error: InputError = InvalidValueError(message)

    def __bool__(self) -> Literal[False]:
        """Return false."""
        return False

    def __str__(self) -> str:
        """Return the text of the error."""
        return str(self.error)

    def __repr__(self) -> str:
        """Return the call that makes this failure."""
        return f"Failure({self.message!r})"


def attempt(
    function: Callable[..., _T],
    /,
    *args: object,
    **kwargs: object,
) -> _T | Failure:
    """Call `function`, and turn an `InputError` into a `Failure`."""
    try:
        return function(*args, **kwargs)
    except InputError as error:
        failure = Failure(error.args[0] if error.args else "")
        failure.error = error
        return failure


def unwrap(result: _T | Failure) -> _T:
    """Return `result`, or raise its error if it is a `Failure`."""
    if isinstance(result, Failure):
        raise result.error
    return result


def _debugging() -> bool:
    return sys.flags.dev_mode or os.environ.get("ASSERTLINT_DEBUG") == "1"


def _text(message: str, location: str) -> str:
    if not location or not _debugging():
        return message
    prefix = f"Failed at {location}"
    return f"{prefix}: {message}" if message else prefix


def _locate(error: InputError | None) -> str:
    """Name the nearest caller outside this file and `error`'s constructors."""
    frame = sys._getframe()
    while frame.f_back is not None:
        frame = frame.f_back
        if frame.f_globals is globals():
            continue
        constructs = error is not None and frame.f_code.co_name == "__init__"
        if not constructs or frame.f_locals.get("self") is not error:
            break
    file = os.path.basename(frame.f_code.co_filename)
    return f"{file}:{frame.f_code.co_name}:{frame.f_lineno}"
