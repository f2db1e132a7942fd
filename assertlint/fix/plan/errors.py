"""Which class a guard raises, and who would notice the change."""

import ast
import builtins
from typing import NamedTuple

from assertlint.findings import BuiltinError, Evidence
from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.request import Request
from assertlint.program.errors.climb import catcher_of
from assertlint.program.handlers import class_names
from assertlint.program.lookup import lookup_absolute, lookup_in
from assertlint.program.site import Site
from assertlint.settings.model import Settings

DEFAULT_ERROR = "InvalidValueError"
_COMPATIBLE = {"ValueError": DEFAULT_ERROR, "TypeError": "InvalidTypeError", "RuntimeError": "InvalidStateError"}


class ErrorClass(NamedTuple):
    origin: str  # the module to import it from; empty for a built-in
    name: str
    lineage: frozenset[str]  # its own name and those of its bases


ASSERTION_ERROR = ErrorClass("", "AssertionError", frozenset({"AssertionError"}))


def wanted_error(request: Request, builtin: BuiltinError, settings: Settings) -> ErrorClass:
    """The class that suits the check, whoever catches it."""
    if request.purpose == "keep":
        return ASSERTION_ERROR
    site = request.site
    if request.rule and request.rule.exception:
        origin, _, name = request.rule.exception.rpartition(".")
        if origin in ("", "builtins") and hasattr(builtins, name):
            return ErrorClass("", name, frozenset({name}))
        return ErrorClass(origin or site.module.name, name, _lineage(site, origin, name, settings))
    if settings.exceptions == "builtin" or must_stand_alone(site):
        return ErrorClass("", builtin, frozenset({builtin}))
    name = _COMPATIBLE[builtin]
    return ErrorClass(settings.runtime_module, name, _lineage(site, settings.runtime_module, name, settings))


def must_stand_alone(site: Site[ast.stmt]) -> bool:
    """Whether the code cannot use the runtime: a compiler would refuse it, or the package is not yet installed."""
    is_build_script = site.module.name == "setup" and site.module.has_word("setup")
    return is_build_script or compiler_of(site.scope) is not None


def _lineage(site: Site[ast.stmt], origin: str, name: str, settings: Settings) -> frozenset[str]:
    classes = lookup_absolute(site.module, f"{origin}.{name}") if origin else lookup_in(site.module.top, (name,))
    names = {name}.union(*(map(class_names, classes) if origin != settings.runtime_module else ()))
    for builtin, compatible in _COMPATIBLE.items():
        if compatible in names:
            names = {*names, builtin, "InputError", "AssertionError"}
    return frozenset(names)


def handlers_in_the_way(request: Request, lineage: frozenset[str]) -> tuple[Evidence, ...]:
    if lineage == ASSERTION_ERROR.lineage:
        return ()
    catcher = catcher_of(request.site, lineage)
    return (Evidence("handler", catcher.sentence, catcher.place),) if catcher else ()
