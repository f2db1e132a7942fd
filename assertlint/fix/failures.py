"""How a check is to fail, before anything is known of who would notice.

The project's habits are imported only where they are needed, since the default style does without them.
"""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from assertlint.findings import BuiltinError, Evidence
from assertlint.fix.grounds.compilers import compiler_of, may_be_scripted
from assertlint.fix.grounds.imports import why_not_import
from assertlint.fix.messages import requirements
from assertlint.fix.model import Failure, Import, Message, Request, UnfixableError
from assertlint.fix.names import Names, closes_cycle
from assertlint.fix.records import RUNTIME_BASES
from assertlint.fix.runtime_module import Runtime, runtime_of
from assertlint.index.names import lineage
from assertlint.index.site import Site
from assertlint.settings.model import Settings
from assertlint.settings.template import MESSAGE

_COMPATIBLE = {builtin: name for name, builtin in RUNTIME_BASES.items()}
_BEYOND_TORCHSCRIPT = re.compile(r"(?<![.\w])(?!len\()\w+\(")


class Draft(NamedTuple):
    """One check, as it is wanted."""

    condition: ast.expr
    failure: Failure
    message: ast.expr | Message | None = None  # None leaves it to the assert, or to a template


class Wanted(NamedTuple):
    drafts: list[Draft]
    refused: str = ""  # why a stored statement was not used


def wanted_checks(request: Request, site: Site[ast.Assert], settings: Settings) -> Wanted:
    message, stored, refused = None, None, ""
    if request.failure and request.purpose == "check":
        stored, message, refused = _stored(site, request.failure, settings)
    if request.choice.message is not None:
        from assertlint.fix.fields import typed_message

        message = typed_message(site, request.choice.message)
    may_split = request.purpose == "check" and message is None
    parts = requirements(site, request.exception) if may_split else [(site.node.test, request.exception)]
    return Wanted(
        [Draft(part, _failure(request, site, part, kind, stored, settings), message) for part, kind in parts], refused
    )


def _stored(
    site: Site[ast.Assert], statement: str, settings: Settings
) -> tuple[Failure | None, ast.expr | Message | None, str]:
    """It is checked on every read, because the answers file may have come with a clone."""
    from assertlint.fix.proposal import RefusedError, accepted

    try:
        failure, message = accepted(site, statement)
    except RefusedError as reason:
        return None, None, str(reason)
    if not compiles(site, message) or (settings.style == "project" and not _compiler_takes(site, failure)):
        return None, None, "a compiler may get this code, and would not take it"
    return failure, message, ""


def _failure(
    request: Request,
    site: Site[ast.Assert],
    condition: ast.expr,
    builtin: BuiltinError,
    stored: Failure | None,
    settings: Settings,
) -> Failure:
    rule, choice = request.rule, request.choice
    if request.purpose == "keep" or choice.form == "assertion-error":
        return raising_builtin(site, "AssertionError")
    if choice.form == "no-import":
        return raising_builtin(site, builtin)
    for way in workable_ways(request, condition, builtin, settings) if choice.habit else ():
        if _bare(way.label) == _bare(choice.habit):
            return way
    if rule and (rule.failure or rule.exception):
        from assertlint.fix.habits.configured import from_rule

        return _without_cycle(site, from_rule(site, condition, rule))
    if stored and style_of(request, settings) == "project":
        return stored
    if settings.exceptions == "project":
        habit = next(workable_ways(request, condition, builtin, settings), None)
        if habit and habit.source:
            return habit
    if settings.exceptions == "builtin" or (settings.exceptions == "project" and settings.style != "throw-unless"):
        return raising_builtin(site, builtin)
    return _raising_compatible(site, builtin, runtime_of(site.module, settings))


def style_of(request: Request, settings: Settings) -> str:
    return request.rule.fix if request.rule and request.rule.fix else settings.style


def workable_ways(
    request: Request, condition: ast.expr, builtin: BuiltinError, settings: Settings
) -> Iterator[Failure]:
    """The project's ways to fail that no compiler or import stands against, best first."""
    from assertlint.fix.habits.vote import ways_to_fail

    site, any_statement = request.site, style_of(request, settings) == "project"
    for way in ways_to_fail(cast(Site[ast.Assert], site), condition, builtin):
        if (
            (any_statement or way.plain_class)
            and _compiler_takes(site, way)
            and not why_out_of_reach(site, way, settings)
        ):
            yield way


def _bare(label: str) -> str:
    """Files differ in whether they write `errors.Invalid` or `Invalid`."""
    return re.sub(r"\w+\.(?=\w)", "", label)


def raising_builtin(site: Site[ast.AST], name: str) -> Failure:
    names = Names(site)
    return Failure(f"raise {names.builtin(name)}({MESSAGE})", frozenset(names.imports), name, lineage(name))


def _raising_compatible(site: Site[ast.AST], builtin: BuiltinError, runtime: Runtime) -> Failure:
    names, name = Names(site), _COMPATIBLE[builtin]
    code = f"raise {names.imported(runtime.module, name)}({MESSAGE})"
    bases = lineage(builtin) | {name, "InputError", "AssertionError"}
    return Failure(code, frozenset(names.imports), f"{runtime.module}.{name}", bases)


def _without_cycle(site: Site[ast.AST], failure: Failure) -> Failure:
    cyclic = [needed for needed in failure.imports if closes_cycle(site.module, needed.module)]
    if cyclic and (cyclic[1:] or site.scope.kind != "function"):
        raise UnfixableError(f"importing {min(cyclic).module} here would close an import cycle")
    return failure._replace(imports=failure.imports - {cyclic[0]}, late_import=cyclic[0]) if cyclic else failure


def why_out_of_reach(site: Site[ast.AST], failure: Failure, settings: Settings) -> Evidence | None:
    """Why the site cannot have the class or the helper that a statement needs."""
    if "." in failure.error and (compiler := compiler_of(site.scope)):
        return Evidence("import", f"{compiler.name} compiles this code", site.scope.place)
    return why_not_imported(site, {*failure.imports, *filter(None, [failure.late_import])}, settings)


def why_not_imported(site: Site[ast.AST], imports: set[Import], settings: Settings) -> Evidence | None:
    for origin in sorted({needed.module for needed in imports} - {"builtins"}):
        if not origin:
            return runtime_of(site.module, settings).obstacle
        if obstacle := why_not_import(site, origin):
            return obstacle
        if origin == settings.runtime_module and _is_in_cycle(site, origin):
            return Evidence("import", f"importing {origin} would close a cycle", site.place)
    return None


def _is_in_cycle(site: Site[ast.AST], runtime: str) -> bool:
    """Importing a module runs the `__init__.py` of each package around it."""
    around = site.module.package.without_namespace(runtime).rpartition(".")[0]
    return "." in around and not f"{site.module.name}.".startswith(f"{around}.") and closes_cycle(site.module, around)


def _compiler_takes(site: Site[ast.AST], failure: Failure) -> bool:
    if failure.plain_class and not failure.variable:
        return True
    return not (compiler_of(site.scope) or may_be_scripted(site.scope))


def compiles(site: Site[ast.AST], message: ast.expr | Message) -> bool:
    """Whether a compiler that may get the code would take the fields of a new message."""
    fields = [part for part in message.parts if not isinstance(part, str)] if isinstance(message, Message) else []
    if fields and compiler_of(site.scope):
        return False
    is_simple = not any(field.suffix or _BEYOND_TORCHSCRIPT.search(field.code) for field in fields)
    return is_simple or not may_be_scripted(site.scope)
