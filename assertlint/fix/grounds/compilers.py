"""Whether Python itself runs a function, or something that compiles it from its source."""

import ast
import re
import sys
from fnmatch import fnmatchcase
from typing import NamedTuple

from assertlint.fix.grounds.libraries import handings, outside_names, written
from assertlint.index.callers import uses
from assertlint.index.index import Index, cached
from assertlint.index.names import resolve
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.syntax import dotted, last_name, walk, words


class Compiler(NamedTuple):
    name: str
    takes_raise: bool  # of a built-in with a constant message; the others give `assert` a meaning of their own


# Patterns for dotted names. The first that matches counts.
_COMPILERS = {
    r"numba\.cuda\.": Compiler("numba.cuda", False),
    r"numba\.": Compiler("numba", True),
    r"cython\.": Compiler("Cython", True),
    r"torch\.jit\.(?:_?script|export)": Compiler("TorchScript", True),
    r"torch\.(?:compile$|_dynamo\.optimize)": Compiler("torch.compile", False),
    r"triton\.": Compiler("Triton", False),
    r"taichi\.(?:kernel|\w*func)$": Compiler("Taichi", False),
    r"warp\.(?:[kK]ernel|func)": Compiler("Warp", False),
    r"tensorflow\.(?:.*\.)?function$": Compiler("AutoGraph", False),
}
# Their decorators call the function as it is. Tracing, as JAX does it, is a call too.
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
_SOUNDS_COMPILING = re.compile(r"(?:^|\.)(?:\w*jit|kernel|compile|script|\w*vectorize)$")
_COMPILING_CALLS = (b"jit(", b"jit.script(", b"kernel(", b"vectorize(", b"tf.function(", b"torch.compile(")
_TENSOR_CODE = re.compile(r"\btorch\.|\bTensor\b|\.(?:shape|ndim|size\(|dim\()")
_BEYOND_TORCHSCRIPT = re.compile(r"\b(?:try:|lambda\b|yield\b|import\b|global\b|np\.|os\.)|\*\*\w+\s*[,):]")
_REDUCING = re.compile(
    r"(?<!\bnp)(?<!math)\.(?:all|any|a?min|a?max|sum|mean|prod|norm|item|equal|allclose|isnan|isinf|isfinite)\("
)
_MOST_CALLERS = 2


def compiler_of(scope: Scope) -> Compiler | None:
    """A known one. What stands in a compiled function or class is compiled with it."""
    return next(filter(None, map(_compiler_of, scope.outwards())), None)


@cached
def _compiler_of(definition: Scope) -> Compiler | None:
    names = [name for _, name in _given_to(definition)]
    found = (known for name in names for pattern, known in _COMPILERS.items() if re.match(pattern, name))
    return min(found, key=lambda compiler: compiler.takes_raise, default=None)


def unknown_decorator(scope: Scope, plain: tuple[str, ...]) -> str:
    """One that is neither known to be ordinary nor a known compiler. `plain` holds the user's patterns."""
    for outer in scope.outwards():
        for spelled, name in () if _compiler_of(outer) else _given_to(outer):
            is_vouched_for = any(fnmatchcase(one, pattern) for one in (spelled, name) for pattern in plain)
            if name.partition(".")[0] not in _ORDINARY and not is_vouched_for:
                return name
    return ""


@cached
def _given_to(definition: Scope) -> list[tuple[str, str]]:
    """What may compile a definition, each as it is written and by its full name."""
    module, outer = definition.module, definition.parent
    if not outer:
        if re.search(r"(?m)^# *cython *:", module.text[:1000]):
            return [("cython", "cython.compile")]
        return [("jit_module", "numba.jit_module")] if "jit_module(" in module.text else []
    found = []
    for decorator in definition.decorator_list:
        names = outside_names(outer, decorator) or _suspect(outer, decorator)
        found += [(written(decorator), name) for name in names]
    holders = [module.path, *definition.index.texts.in_package(module.package).containing(b"jit")]
    paths = (path for path in dict.fromkeys(holders) if _may_compile(definition.index, path))
    for use, call in () if definition.owner else handings(definition, paths):  # as in `fast = numba.njit(function)`
        found += [(written(call), name) for name in outside_names(use.site.scope, call) if _is_compiling(name)]
    return found


@cached
def _may_compile(index: Index, path: str) -> bool:
    return any(call in index.texts.of(path) for call in _COMPILING_CALLS)


def _suspect(scope: Scope, decorator: ast.expr) -> list[str]:
    """For one that is not from outside: it may parse the function's source, or be unknown and sound like a compiler."""
    own = resolve(scope, decorator.func if isinstance(decorator, ast.Call) else decorator)
    if isinstance(own, Scope):
        may_compile = "getsource" in own.text and re.search(r"\b(?:parse|compile|exec)\(", own.text)
    else:
        may_compile = _SOUNDS_COMPILING.search(written(decorator))
    return [written(decorator)] if may_compile else []


def _is_compiling(name: str) -> bool:
    return bool(_SOUNDS_COMPILING.search(name)) or any(re.match(pattern, name) for pattern in _COMPILERS)


@cached
def may_be_scripted(scope: Scope) -> bool:
    """Whether `torch.jit.script` may reach this function, in the project's hands or in a user's."""
    index, is_forward = scope.index, scope.name == "forward"
    if not _may_run_in_a_graph(scope) or not index.holders(scope.module.package.root, "torch"):
        return False
    if any(name.endswith(("jit.ignore", "jit.unused")) for name in scope.decorators):
        return False
    # A parameter without an annotation is taken for a tensor, which no constant but None can stand for.
    defaults = (given.default for given in scope.parameters.values() if not given.annotation)
    has_constants = any(isinstance(node, ast.Constant) and node.value is not None for node in defaults)
    span = scope.module.span_at(scope.row)
    if not is_forward and (
        has_constants or (span and _BEYOND_TORCHSCRIPT.search(scope.module.masked, span.start, span.end))
    ):
        return False
    return bool(scope.module.holds("torch") and _TENSOR_CODE.search(scope.text)) or _is_in_a_graph(scope, _MOST_CALLERS)


def _may_run_in_a_graph(scope: Scope) -> bool:
    return scope.kind == "function" and scope.name not in CONSTRUCTORS


@cached
def _is_in_a_graph(scope: Scope, callers: int) -> bool:
    """Whether it is a `forward` or a compiled function, or one of those calls it."""
    if compiler_of(scope) or (scope.name.lstrip("_").startswith("forward") and scope.module.holds("torch")):
        return True
    if not callers or not _may_run_in_a_graph(scope):
        return False
    holders = scope.index.holders(scope.module.package.root, scope.name)
    paths = {scope.module.path, *(path for path in holders if b"torch" in scope.index.texts.of(path))}
    calls = (use.mention for use in uses(scope, sorted(paths)) if use.is_certain and use.mention.call)
    return any(_is_in_a_graph(call.site.scope, callers - 1) for call in calls)


def may_break_the_graph(scope: Scope, condition: ast.expr) -> bool:
    """`torch.compile` keeps an assert on a tensor's values in its graph, but cannot branch on them."""
    if not scope.module.holds("torch"):
        return False
    read = [last_name(node) for node in walk(condition) if isinstance(node, ast.Name)]
    values = [condition, *(bound.value for name in read for bound in scope.bindings.get(name, ()) if bound.value)]
    code = " ".join(map(scope.module.segment, values))
    tensors = [name for name, given in scope.parameters.items() if dotted(given.annotation).endswith("Tensor")]
    tensors += list(scope.parameters)[:1] if scope.name == "forward" else []
    is_compared = any(re.search(rf"(?<![\w.]){name}(?:\[.*\])? *[<>=!]", code) for name in tensors)
    return bool(is_compared or _REDUCING.search(code)) and _is_in_a_graph(scope, 1)
