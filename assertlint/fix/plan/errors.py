"""Which class a guard raises, and who would notice the change."""

import ast
import builtins
from typing import NamedTuple

from assertlint.findings import BuiltinError
from assertlint.fix.plan.compilers import compiler_of
from assertlint.fix.plan.request import Request
from assertlint.fix.plan.runtime import runtime_of, why_not_import
from assertlint.program.errors.classes import class_names
from assertlint.program.model.site import Site
from assertlint.program.resolve.lookup import lookup_absolute, lookup_in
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
    if request.purpose == "keep" or request.choice.form == "assertion-error":
        return ASSERTION_ERROR
    if request.choice.form == "no-import":
        return ErrorClass("", builtin, frozenset({builtin}))
    site = request.site
    runtime = runtime_of(site.module, settings).module
    if request.rule and request.rule.exception:
        origin, _, name = request.rule.exception.rpartition(".")
        if origin in ("", "builtins") and hasattr(builtins, name):
            return ErrorClass("", name, frozenset({name}))
        return ErrorClass(origin or site.module.name, name, _lineage(site, origin, name, runtime))
    if settings.exceptions == "builtin":
        return ErrorClass("", builtin, frozenset({builtin}))
    name = _COMPATIBLE[builtin]
    return ErrorClass(runtime, name, _lineage(site, runtime, name, runtime))


def why_out_of_reach(site: Site[ast.stmt], error: ErrorClass, settings: Settings) -> str:
    """Why the site cannot raise a class that is not built in. Empty if it can."""
    if not error.origin:
        return ""
    if compiler := compiler_of(site.scope):
        return f"{compiler.name} compiles this code"
    runtime = runtime_of(site.module, settings)
    return runtime.obstacle if error.origin == runtime.module else why_not_import(site.module, error.origin)


def _lineage(site: Site[ast.stmt], origin: str, name: str, runtime: str) -> frozenset[str]:
    classes = lookup_absolute(site.module, f"{origin}.{name}") if origin else lookup_in(site.module.top, (name,))
    names = {name}.union(*(map(class_names, classes) if origin != runtime else ()))
    for builtin, compatible in _COMPATIBLE.items():
        if compatible in names:
            names = {*names, builtin, "InputError", "AssertionError"}
    return frozenset(names)
