"""A handler that would treat a new class differently, in the assert's function or up to three callers away."""

import ast
import re

from assertlint.findings import Evidence
from assertlint.fix.grounds.clauses import Lineage, around, catching_for_others, told_to_catch
from assertlint.fix.grounds.contracts import framework_in_the_way, probed
from assertlint.fix.grounds.routes import MOST_CALLERS, calls_taking, holders_of, own_callee, ways_in
from assertlint.fix.grounds.watching import watchers_of
from assertlint.index.callers import named_by
from assertlint.index.index import cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import is_special, last_name

_MOST_STORES = 3  # from one variable or table to the next
_REGISTERING = re.compile(rb"(?:handler|on_error)\w*\(\s*AssertionError")


def handler_in_the_way(site: Site[ast.AST], new: Lineage) -> Evidence | None:
    """Its sentence is a clause."""
    obstacle, leaving = around(site, new)
    if not leaving:
        return obstacle
    found = probed(site.scope, leaving) or _above(site.scope, leaving, MOST_CALLERS, False)
    return found or _registered(site.module, leaving)


@cached
def _above(scope: Scope, new: Lineage, callers: int, is_deferred: bool) -> Evidence | None:
    """For an error that leaves a scope. With `is_deferred`, it comes when the scope's result is used."""
    if obstacle := framework_in_the_way(scope, new) or _decorating(scope, new) or _by_computed_name(scope, new):
        return obstacle
    if not callers:
        return None
    is_implicit = is_special(scope.name) and named_by(scope) is scope
    is_deferred = (
        is_deferred or is_implicit or (scope.kind == "function" and bool(scope.module.rows_with("yield", scope)))
    )
    for mention in ways_in(scope, new, callers):
        is_called = (mention.call or scope.is_property) and ast.Lambda not in map(type, mention.chain)
        if obstacle := _through(mention, new, callers - 1, is_deferred or not is_called):
            return obstacle
    return None


def _through(first: Mention, new: Lineage, callers: int, is_value: bool) -> Evidence | None:
    """A mention counts as a call. If it gives a value that may be called later, so do those of its holders."""
    pending, seen = [(first, 0)], {first.site}
    for mention, stores in pending:
        site, scope = mention.site, mention.site.scope
        if is_value and (obstacle := _taker_catches(mention, new)):
            return obstacle
        obstacle, leaving = around(site, new)
        if obstacle:
            return obstacle
        if isinstance(site.node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            scope = scope.child_at(site)  # as a base, a decorator or a default
        is_run = scope is not site.scope or scope.kind == "function" or mention.call
        if leaving and is_run and (obstacle := _above(scope, leaving, callers, is_value and _returns(mention))):
            return obstacle
        for held in holders_of(mention) if is_value and stores < _MOST_STORES else ():
            if held.site not in seen:
                seen.add(held.site)
                pending.append((held, stores + 1))
    return None


def _returns(mention: Mention) -> bool:
    return isinstance(mention.site.node, ast.Return) and not mention.call


def _taker_catches(mention: Mention, new: Lineage) -> Evidence | None:
    site = mention.site
    takers = [site.scope.child_at(site)] if isinstance(site.node, ast.FunctionDef | ast.AsyncFunctionDef) else []
    for call in calls_taking(mention):
        if obstacle := told_to_catch(site.scope, call, new):
            return obstacle
        given = call.args[0] if last_name(call.func) == "partial" and call.args else call
        if given is not mention.node and (taker := own_callee(site.scope, given)):
            takers.append(taker)
    return next(filter(None, (catching_for_others(taker, new) for taker in takers)), None)


def _decorating(scope: Scope, new: Lineage) -> Evidence | None:
    for definition in filter(None, [scope, scope.owner]):
        for decorator in definition.decorator_list:
            outer = definition.parent or definition
            taker = own_callee(outer, decorator)
            if obstacle := told_to_catch(outer, decorator, new) or (taker and catching_for_others(taker, new)):
                return obstacle
    return None


def _by_computed_name(scope: Scope, new: Lineage) -> Evidence | None:
    word = "setattr" if scope.is_setter or scope.name == "__setattr__" else "getattr"
    return _computed_in(scope.module, word, new) if scope.kind == "function" and named_by(scope) is scope else None


@cached
def _computed_in(module: Module, word: str, new: Lineage) -> Evidence | None:
    """A `getattr` or `setattr` with a computed name, under a handler, may reach anything in its file."""
    rows = [row for row in module.rows_with(word) if watchers_of(module, new).may_follow(word, 1, module, row)]
    for mention in module.mentions(word, rows):
        is_computed = mention.call and not all(isinstance(node, ast.Constant) for node in mention.call.args[1:2])
        for way in [mention, *holders_of(mention)] if is_computed else ():
            if obstacle := around(way.site, new).obstacle:
                return obstacle
    return None


@cached
def _registered(module: Module, new: Lineage) -> Evidence | None:
    """As with `@app.errorhandler(AssertionError)`, which serves the whole package."""
    paths = module.index.files_with("AssertionError", module) if "AssertionError" not in new else []
    paths = [path for path in paths if _REGISTERING.search(module.index.texts.of(path))]
    for mention in (found for path in paths for found in module.index.module_at(path).mentions("AssertionError")):
        if isinstance(mention.parent, ast.Call) and re.search("handler|on_error", last_name(mention.parent.func)):
            return Evidence("handler", f"the handler in {mention.place.brief} would stop getting it", mention.place)
    return None
