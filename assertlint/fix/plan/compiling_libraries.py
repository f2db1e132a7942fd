"""What libraries do with a function that they decorate. Only the list of ordinary ones grants safety."""

import sys
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.program.resolve import Foreign
from assertlint.summary.syntax import words


class Compiler(NamedTuple):
    name: str
    takes_raise: bool  # of a built-in with a constant message; the others give `assert` a meaning of their own


NUMBA = Compiler("numba", True)
CYTHON = Compiler("Cython", True)
TORCHSCRIPT = Compiler("TorchScript", True)
TORCH_COMPILE = Compiler("torch.compile", False)

# Patterns for dotted names. The first that matches counts.
_COMPILERS = {
    "numba.cuda.*": Compiler("numba.cuda", False),
    "numba.*": NUMBA,
    "cython.*": CYTHON,
    "torch.jit.script*": TORCHSCRIPT,
    "torch.jit._script*": TORCHSCRIPT,
    "torch.jit.export": TORCHSCRIPT,
    "torch.compile": TORCH_COMPILE,
    "torch._dynamo.optimize*": TORCH_COMPILE,
    "triton.*": Compiler("Triton", False),
    "taichi.kernel": Compiler("Taichi", False),
    "taichi.*func": Compiler("Taichi", False),
    "warp.[kK]ernel": Compiler("Warp", False),
    "warp.func*": Compiler("Warp", False),
    "tensorflow.function": Compiler("AutoGraph", False),
    "tensorflow.*.function": Compiler("AutoGraph", False),
}
# These call the function as it is. Tracing, as JAX does it, is a call too.
_ORDINARY = sys.stdlib_module_names | words("""
    typing_extensions mypy_extensions six future attr attrs pydantic pydantic_core msgspec marshmallow dataclasses_json
    wrapt decorator deprecated deprecation toolz tlz cytoolz funcy more_itertools boltons cachetools async_lru
    cached_property propcache joblib tenacity backoff retrying retry multipledispatch plum overrides zope pluggy pytest
    click typer rich textual prompt_toolkit flask werkzeug jinja2 django rest_framework starlette fastapi aiohttp sanic
    tornado twisted trio anyio asgiref celery sqlalchemy scrapy loguru structlog hydra gin absl
    PyQt5 PyQt6 PySide2 PySide6 qtpy traitlets param IPython ipywidgets streamlit matplotlib
    numpy scipy pandas pandas_flavor xarray dask sklearn networkx sympy pint astropy torch torchvision jax flax keras
    einops gym gymnasium transformers huggingface_hub lightning lightning_utilities pytorch_lightning
""")


def compiler_named(library: Foreign) -> Compiler | None:
    name = library.name.replace("()", "")
    return next((compiler for pattern, compiler in _COMPILERS.items() if fnmatchcase(name, pattern)), None)


def is_ordinary(library: Foreign) -> bool:
    return library.library in _ORDINARY
