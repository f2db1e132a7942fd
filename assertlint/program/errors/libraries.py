"""What is known of the code outside a project that calls into it. What is not listed may tell any classes apart.

Each entry comes from reading the library at the version beside it, with the help of benchmarks/library_handlers.py.
"""

import sys
from typing import NamedTuple

from assertlint.program.resolve import Foreign
from assertlint.summary.syntax import words


class Behaviour(NamedTuple):
    told_apart: frozenset[str] = frozenset()
    sentence: str = ""  # with a place for the function, and perhaps for the library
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
# The reading was for the classes of the runtime. Most libraries have their own uses for these.
_OTHERS = words("LookupError AttributeError OSError ImportError ArithmeticError StopIteration NotImplementedError")


def _telling(*classes: str) -> Behaviour:
    sentence = f"{{library}} may call {{}}, and treats some classes differently, such as `{[*classes, 'KeyError'][0]}`"
    return Behaviour(_OTHERS.union(classes), sentence)


_PASSES = _telling()  # it lets an error pass, or treats every class alike
_HANDS_ON = _PASSES._replace(hands_on=True)
_VALUE, _TYPE, _EITHER = _telling("ValueError"), _telling("TypeError"), _telling("ValueError", "TypeError")
_ANY = _telling("ValueError", "TypeError", "RuntimeError", "AssertionError")

# `a.b` is the start of a dotted name, and the longest one counts. `a.*.b` is whatever `a` has by the name `b`, and
# `a:b` is a method `b` of the project that `a` calls. These two count first. None takes back what a wider entry grants.
_TABLE = {
    # The standard library, 3.11 and 3.13
    " ".join(sys.stdlib_module_names): _PASSES,
    "abc contextlib dataclasses functools itertools operator typing": Behaviour(),
    "asyncio concurrent multiprocessing threading": _HANDS_ON,
    "argparse optparse": _OPTION_PARSER,
    "unittest doctest": _TESTING,
    "enum": _ENUM,
    "codecs": _ANY,  # up to 3.11, it rewords the errors of built-in classes
    "bdb code pdb plistlib statistics tkinter.simpledialog pathlib:with_segments selectors:fileno": _EITHER,
    "email logging.config sqlite3:__conform__": _TYPE,
    "configparser:add_section logging:close logging:flush pathlib:stat pathlib:lstat pathlib:relative_to": _VALUE,
    # Helpers
    "typing_extensions mypy_extensions": Behaviour(),  # 4.16, 1.2
    "six future.utils zope.interface async_timeout filelock": _PASSES,  # 1.17, 1.0, 8.7, 5.0, 4.7
    "wrapt decorator deprecated joblib cloudpickle": _PASSES,  # 2.5, 5.3, 1.3, 1.6, 3.1
    "attr attrs": _PASSES,  # 26.1
    "attr.*.not_ attrs.*.not_": None,
    "cachetools": _VALUE,  # 8.0
    "cachetools.cached cachetools.cachedmethod cachetools.func": _PASSES,
    "dill": _PASSES,  # 0.4
    "dill.detect dill.*.pickles": None,
    "more_itertools": _PASSES,  # 11.2
    "more_itertools.*.map_except more_itertools.*.filter_except more_itertools.*.iter_except": None,
    "more_itertools.*.iter_suppress more_itertools.*.iequals": None,
    "toolz cytoolz tlz": _PASSES,  # 1.2
    "toolz.*.curry cytoolz.*.curry tlz.*.curry toolz.curried cytoolz.curried tlz.curried": _TYPE,
    "toolz.*.excepts cytoolz.*.excepts tlz.*.excepts": None,
    "pytest": _PASSES,  # 9.2
    "pytest.raises pytest.RaisesExc pytest.RaisesGroup": _ANY,
    "pydantic": _PYDANTIC,  # 2.14
    "msgspec": Behaviour(_VALUE_OR_TYPE, "msgspec calls {} and wraps a `ValueError` or `TypeError`"),  # 0.23
    # Interfaces
    "click.command click.group click.Command click.Group click.pass_context click.pass_obj": _PASSES,  # 8.5
    "click.option() click.argument() click.version_option()": _PASSES,
    "rich tqdm": _PASSES,  # 15.0, 4.70
    "rich.prompt rich:isatty tqdm:write tqdm:flush": _VALUE,
    "PyQt5 PyQt6 PySide6 qtpy": _PASSES,  # the calling of slots in PyQt6 and PySide6
    # Networks
    "anyio trio asgiref greenlet aiohttp": _HANDS_ON,  # 4.16, 0.35, 3.14, 3.5, 3.14
    "twisted.application twisted.internet twisted.protocols twisted.python twisted.web": _HANDS_ON,  # 26.10
    "twisted.python.usage": _EITHER,
    "httpx urllib3 requests": _PASSES,  # 0.29, 2.8, 2.34
    "requests:build_connection_pool_key_attributes": _VALUE,
    "flask.Flask flask.Blueprint flask.views": _HANDS_ON,  # 3.1
    "jinja2.pass_context jinja2.contextfunction": _PASSES,  # 3.1
    "starlette.routing starlette.applications starlette.middleware": _HANDS_ON,  # 1.11
    "fastapi.FastAPI fastapi.APIRouter fastapi.Depends": _HANDS_ON,  # 0.169
    "fastapi:__post_init__": _PYDANTIC._replace(hands_on=True),
    "django.db.transaction django.utils.functional django.utils.decorators": _PASSES,  # 5.2
    "django.dispatch django.urls django.views django.contrib.auth.decorators": _HANDS_ON,
    "django.urls.converters django.*.register_converter": _VALUE,
    # Data and numbers
    "einops h5py xarray pandas_flavor numba cython": _PASSES,  # 0.8, 3.16, 2026.9, 0.8, 0.68, 3.3
    "numpy": _PASSES,  # 2.4
    "numpy.testing": _ANY,
    "numpy.*.genfromtxt numpy.*.StringConverter": _EITHER,
    "numpy:take numpy:reshape numpy:choose numpy:repeat numpy:swapaxes numpy:transpose numpy:argpartition": _TYPE,
    "numpy:argsort numpy:argmax numpy:argmin numpy:searchsorted numpy:nonzero numpy:compress numpy:clip": _TYPE,
    "numpy:cumsum numpy:cumprod numpy:round numpy:__array_wrap__": _TYPE,
    "scipy": _TYPE,  # 1.17
    "scipy.stats scipy.*.differential_evolution": _EITHER,
    "pandas": _ANY,  # 3.1
    "pandas.*.pipe pandas.*.assign pandas.*.map pandas.*.register_dataframe_accessor": _PASSES,
    "pandas.*.register_series_accessor": _PASSES,
    "networkx": _PASSES,  # 3.6
    "networkx.readwrite networkx.*.read_gml networkx.*.parse_gml networkx.*.write_gml networkx.*.generate_gml": _VALUE,
    "networkx.*.read_graphml networkx.*.parse_graphml": _VALUE,
    "opt_einsum fsspec": _PASSES,  # 3.4, 2026.9
    "opt_einsum.contract_expression fsspec:ls fsspec:_ls fsspec:seek fsspec:tell": _VALUE,
    "PIL keras": _EITHER,  # 13.0, 3.16
    "sklearn.base": _TYPE,  # 1.9
    "gym gymnasium": _PASSES,  # 0.26, 1.4
    "gym.*.make gym.*.register gym.*.check_env gymnasium.*.make gymnasium.*.register gymnasium.*.check_env": _TYPE,
    "jax jax.*.tree_map flax.linen flax.nnx": _PASSES,  # 0.10, 0.12
    "jax.tree_util flax.struct": _VALUE,
    "torch torch.fx.wrap torch.utils.checkpoint torch.utils.data torch.utils._pytree": _PASSES,  # 2.13
    "torch:__torch_function__": _TYPE,
    "torch.*.gradcheck torch.*.gradgradcheck torch.testing torch.utils torch.distributed torch.package": None,
    "torch.ao torch.compile torch.compiler torch.export torch.fx torch.onnx torch.quantization torch._dynamo": None,
}
_BEHAVIOURS = {name: behaviour for names, behaviour in _TABLE.items() for name in names.split()}
_CONVERTING = words("__int__ __float__ __complex__ __index__ __array__ __bytes__ __fspath__")
_ASKING = words("""
    __len__ __length_hint__ __iter__ __next__ __aiter__ __anext__ __reversed__ __contains__ __hash__ __getitem__
    __missing__ __lt__ __le__ __gt__ __ge__ __eq__ __ne__ __bool__ __reduce__ __reduce_ex__ __getstate__ __dir__
""")


def behaviour_of(library: Foreign, method: str = "") -> Behaviour | None:
    """Towards a function of the project, or a method of that name. None for a library that is not known."""
    name, top = library.name, library.library
    if top == "builtins":
        return Behaviour()
    starts = (name[:end] for end in range(len(name) - 1, 0, -1) if name[end] in ".(")
    keys = (f"{top}:{method}", f"{top}.*.{library.last_name}", name, *starts)
    return next((_BEHAVIOURS[key] for key in keys if key in _BEHAVIOURS), None)


def behaviour_of_python(name: str, *, is_property: bool) -> Behaviour | None:
    """For a method that Python calls by itself."""
    if is_property or name in ("__getattr__", "__getattribute__", "__get__"):
        return _ATTRIBUTE
    if name == "_missing_":
        return _ENUM
    return _CONVERSION if name in _CONVERTING else _PROTOCOL if name in _ASKING else None
