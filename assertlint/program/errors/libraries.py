"""What is known of the code outside a project that calls into it. These lists only ever grant safety."""

import sys
from typing import NamedTuple

from assertlint.program.resolve.referents import Foreign
from assertlint.summary.syntax import words


class Behaviour(NamedTuple):
    told_apart: frozenset[str] = frozenset()
    sentence: str = ""  # with a place for the function
    hands_on: bool = False  # it gives the error to code of the project, as a future or an error handler does


_VALUE_OR_TYPE = words("ValueError TypeError")
_OPTION_PARSER = Behaviour(
    _VALUE_OR_TYPE, "The option parser calls {} and replaces the message of a `ValueError` or `TypeError`"
)
_ENUM = Behaviour(words("ValueError"), "`Enum` calls {}, and its callers take a `ValueError` for an unknown value")
_ATTRIBUTE = Behaviour(words("AttributeError"), "`hasattr()` and `getattr()` swallow an `AttributeError` from {}")
_CONVERSION = Behaviour(
    _VALUE_OR_TYPE, "Code that converts a value calls {}, and takes either class for a failed conversion"
)
_PROTOCOL = Behaviour(
    words("TypeError IndexError KeyError StopIteration AttributeError"),
    "Python and libraries call {}, and take some classes for an answer, as `list()` does a `TypeError`",
)
_TESTING = Behaviour(words("AssertionError"), "A test runner calls {}, and takes an `AssertionError` for a failure")
_PYDANTIC = Behaviour(
    _VALUE_OR_TYPE | {"AssertionError"},
    "pydantic calls {}, reports a `ValueError` under another error type and lets other classes escape",
)
_SEARCH = Behaviour(words("TypeError"), "scikit-learn calls {}, and tries other ways after a `TypeError`")
# These let an error from code that they are given pass, or treat every class alike.
_LETTING_PASS = words("""
    attr attrs typing_extensions six future numpy scipy torch torchvision jax flax keras numba cython einops zope tqdm
    joblib toolz tlz cytoolz wrapt decorator deprecated mypy_extensions gym gymnasium matplotlib networkx rich
    async_timeout httpx requests urllib3 opt_einsum pandas pandas_flavor xarray
    cloudpickle dill cachetools more_itertools filelock fsspec h5py PIL PyQt5 PyQt6 PySide2 PySide6 qtpy pytest
    click.command click.group click.Command click.Group click.pass_context click.pass_obj click.option()
    click.argument() click.version_option() jinja2.pass_context jinja2.contextfunction
    django.db.transaction django.utils.functional django.utils.decorators django.dispatch
""")
_HANDING_ON = words("""
    asyncio concurrent multiprocessing threading anyio trio asgiref greenlet twisted
    flask.Flask flask.Blueprint flask.views starlette.routing starlette.applications starlette.middleware aiohttp
    fastapi.FastAPI fastapi.APIRouter fastapi.Depends
    django.urls django.views django.contrib.auth.decorators
""")
# By the start of a dotted name. The longest one counts.
_BEHAVIOURS = {
    **dict.fromkeys(sys.stdlib_module_names | _LETTING_PASS, Behaviour()),
    **dict.fromkeys(_HANDING_ON, Behaviour(hands_on=True)),
    **dict.fromkeys(("argparse", "optparse"), _OPTION_PARSER),
    **dict.fromkeys(("unittest", "doctest"), _TESTING),
    "enum": _ENUM,
    "pydantic": _PYDANTIC,
    "sklearn.base": _SEARCH,
    "msgspec": Behaviour(_VALUE_OR_TYPE, "msgspec calls {} and wraps a `ValueError` or `TypeError`"),
}
_CONVERTING = words("__int__ __float__ __complex__ __index__ __array__ __bytes__ __fspath__")
_ASKING = words("""
    __len__ __length_hint__ __iter__ __next__ __aiter__ __anext__ __reversed__ __contains__ __hash__ __getitem__
    __missing__ __lt__ __le__ __gt__ __ge__ __eq__ __ne__ __bool__ __reduce__ __reduce_ex__ __getstate__ __dir__
""")


def behaviour_of(library: Foreign) -> Behaviour | None:
    """None for a library that is not known."""
    if library.library == "builtins":
        return Behaviour()
    name = library.name
    ends = [len(name), *(end for end in range(len(name) - 1, 0, -1) if name[end] in ".(")]
    return next((_BEHAVIOURS[name[:end]] for end in ends if name[:end] in _BEHAVIOURS), None)


def behaviour_of_python(name: str, *, is_property: bool) -> Behaviour | None:
    """For a method that Python calls by itself."""
    if is_property or name in ("__getattr__", "__getattribute__", "__get__"):
        return _ATTRIBUTE
    if name == "_missing_":
        return _ENUM
    return _CONVERSION if name in _CONVERTING else _PROTOCOL if name in _ASKING else None
