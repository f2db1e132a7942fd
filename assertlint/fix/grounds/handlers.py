"""A handler that would treat a new class differently, in the assert's function or up to three callers away.

The search goes upwards by text. It parses only a function that may have such a handler, and the chain that led there.
"""

import ast
import os
import re
from collections.abc import Iterable

from assertlint.findings import Evidence
from assertlint.fix.grounds.clauses import SWALLOWS, NewError, Outcome, around, catching_for_others, catching_in_call
from assertlint.fix.grounds.contracts import framework_in_the_way, probed
from assertlint.fix.grounds.listings import place_in
from assertlint.fix.grounds.routes import Carrier, Link, carriers_of, holders_of, links_in, mentions_at
from assertlint.fix.grounds.signs import watched_words
from assertlint.index.index import Index, cached
from assertlint.index.mentions import Mention
from assertlint.index.module import Module
from assertlint.index.names import ancestry
from assertlint.index.scope import CONSTRUCTORS, Scope
from assertlint.index.site import Site
from assertlint.index.syntax import DEFINITIONS, is_special

_MOST_CALLERS = 3
_MOST_STORES = 3  # from one name or table to the next
_MOST_HOLDERS = 12  # files; a commoner name counts only where it stands under a handler
_REGISTERING = re.compile(r"(?:handler|on_error)\w*\(\s*AssertionError")


def handler_in_the_way(site: Site[ast.AST], new: NewError) -> Evidence | None:
    """Its sentence is a clause."""
    # A handler in the check's own function was not written to report it.
    obstacle, leaving = around(site, new._replace(is_the_projects=False))
    if not leaving:
        return obstacle
    scope, new = site.scope, new._replace(lineage=leaving.lineage)
    found = probed(scope, new) or _wrapping(scope, new) or _leaving(scope, new)
    return found or _registered(site.index, site.module.package.root, new)


@cached
def _leaving(scope: Scope, new: NewError) -> Evidence | None:
    module, span = scope.module, scope.module.span_at(scope.row)
    if not span:
        return _first(
            _importing(importer, module.stem, new)
            for importer in map(module.index.module_at, module.index.files_with(module.stem, module))
        )
    carriers = carriers_of(module, span)
    if span.row != scope.row:  # an inner function may be what the outer one returns
        carriers = [carrier._replace(is_lazy=True) for carrier in carriers]
    if scope.owner and scope.name in CONSTRUCTORS:
        bases = (base for base in ancestry(scope.owner)[:3] if isinstance(base, Scope) and "cls(" in base.text)
        makers = [(base.module, base.module.span_at(row)) for base in bases for row in _rows_calling_cls(base)]
        carriers = carriers + [carrier for home, maker in makers if maker for carrier in carriers_of(home, maker)]
    elif scope.owner and is_special(scope.name):
        carriers = [Carrier(module, scope.owner.name, "class", scope.row, is_lazy=True)]
    return _first(_above(carrier.module, carrier, new, _MOST_CALLERS, _MOST_STORES) for carrier in carriers)


def _importing(importer: Module, stem: str, new: NewError) -> Evidence | None:
    """For an error at the top of a module. Only an indented import can stand under a handler."""
    rows = (row for row in importer.rows_with(stem) if re.match(r"\s+(?:from|import) ", importer.lines[row]))
    sites = (site for row in rows for site in importer.sites_at(row))
    return _first(
        handler_in_the_way(site, new) if site.scope.function else around(site, new).obstacle for site in sites
    )


def _rows_calling_cls(cls: Scope) -> list[int]:
    return [row for row in cls.module.rows_with("cls", cls) if "cls(" in cls.module.lines[row]]


def _first(found: Iterable[Evidence | None]) -> Evidence | None:
    return next(filter(None, found), None)


@cached
def _above(home: Module, carrier: Carrier, new: NewError, callers: int, stores: int) -> Evidence | None:
    if carrier.kind in ("function", "method", "property") and (obstacle := _by_computed_name(home, new)):
        return obstacle
    index, package = home.index, home.package
    watched = _watched(home, carrier.name, new)
    # The text of other packages is not searched for signs, so any of their rows may be under a handler.
    paths = index.holders(package.root, carrier.name) if callers > 1 or index.importers(package.root) else []
    if callers == 1 or len(paths) > _MOST_HOLDERS:
        callers, paths = 1, [path for path in paths if not path.startswith(package.root + os.sep)]
    paths = [home.path] if carrier.kind == "field" else sorted({*paths, *watched})
    for module in map(index.module_at, paths):
        for link in links_in(module, carrier):
            is_near = module.package is not package or any(link.row in rows for rows in watched.get(module.path, ()))
            for mention, is_certain in mentions_at(link) if is_near or _beyond(link, new, callers, stores) else ():
                obstacle, leaving = _at(mention, link, new)
                if obstacle:
                    return obstacle
                obstacle = _beyond(link, leaving, callers, stores) if leaving else None
                # The project's errors meet many handlers, so a guessed call counts only directly under one.
                if obstacle and (is_certain or not new.is_the_projects or SWALLOWS not in obstacle.sentence):
                    return obstacle
    return None


def _watched(home: Module, name: str, new: NewError) -> dict[str, set[range]]:
    """The files and rows where a name may stand under a handler. A module that stands alone is read whole."""
    if home.package.standalone or home.package.root not in home.index.project.packages:
        return {home.path: {range(len(home.lines))}}
    return watched_words(home.index, home.package.root, new).get(name, {})


def _beyond(link: Link, new: NewError, callers: int, stores: int) -> Evidence | None:
    """For an error that no handler stops at a row."""
    module, row = link.module, link.row
    while module.lines[row].lstrip().startswith("@") and row + 1 < len(module.lines):
        row += 1  # a decorator runs with its function
    span = module.span_at(row)
    steps = [(holder, callers, stores - 1) for holder in holders_of(link)] if stores else []
    steps += [(caller, callers - 1, stores) for caller in carriers_of(module, span)] if span and callers > 1 else []
    return _first(_above(carrier.module, carrier, new, *limits) for carrier, *limits in steps)


def _at(mention: Mention, link: Link, new: NewError) -> Outcome:
    site, scope = mention.site, mention.site.scope
    found: list[Evidence | None] = []
    if link.is_value and (link.carrier.is_lazy or not mention.call or ast.Lambda in map(type, mention.chain)):
        takers = (node for node in mention.chain if isinstance(node, ast.Call) and node is not mention.call)
        found += (catching_in_call(scope, call, new) for call in takers)
        runner = scope.child_at(site) if isinstance(site.node, DEFINITIONS) else scope
        if runner.kind == "function" and link.carrier.is_lazy:
            found += (around(later, new).obstacle for later in runner.sites if later.place.row > link.row)
        elif runner.kind == "function":
            found.append(catching_for_others(runner, new))
    obstacle, leaving = around(site, new)
    obstacle = _first(found) or obstacle or (_wrapping(scope, leaving) if leaving else None)
    return Outcome(obstacle, None if obstacle else leaving)


@cached
def _wrapping(scope: Scope, new: NewError) -> Evidence | None:
    """A decorator, a framework, or the function that another one stands in."""
    outer = scope.parent
    if not outer:
        return None
    found = [framework_in_the_way(scope, new), *(catching_in_call(outer, node, new) for node in scope.decorator_list)]
    for mention in scope.module.mentions(
        scope.name, scope.module.rows_with(scope.name, outer) if outer.function else []
    ):
        link = Link(scope.module, mention.place.row, Carrier(scope.module, scope.name, "function"))
        found.append(_at(mention, link, new).obstacle if mention.site.scope is outer else None)
    return _first(found) or _wrapping(outer, new)


@cached
def _by_computed_name(module: Module, new: NewError) -> Evidence | None:
    """A `getattr` or `setattr` with a computed name, under a handler, may reach anything in its file."""
    for word in ("getattr", "setattr"):
        watched = _watched(module, word, new).get(module.path, ())
        rows = [row for row in module.rows_with(word) if any(row in part for part in watched)] if watched else []
        for mention in module.mentions(word, rows):
            is_computed = mention.call and not all(isinstance(node, ast.Constant) for node in mention.call.args[1:2])
            if is_computed and (obstacle := around(mention.site, new).obstacle):
                return obstacle
    return None


@cached
def _registered(index: Index, root: str, new: NewError) -> Evidence | None:
    """As with `@app.errorhandler(AssertionError)`, which serves the whole package."""
    for path in index.holders(root, "AssertionError") if "AssertionError" in new.telling else ():
        if found := _REGISTERING.search(text := index.text_of(path)):
            place = place_in(path, text, found.start())
            return Evidence("handler", f"the handler in {place.brief} would stop getting it", place)
    return None
