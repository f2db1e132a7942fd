"""The ways in which a project fails, for a reader to choose from."""

import ast
import os
import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.habits.precedents import Precedent, precedents_calling, precedents_near
from assertlint.fix.habits.spelling import spelled
from assertlint.fix.habits.statement import is_no_refusal
from assertlint.fix.habits.ways import is_builtin, name_of
from assertlint.fix.model import UnfixableError
from assertlint.fix.names import Names
from assertlint.index.index import Index, cached
from assertlint.index.module import Module
from assertlint.index.names import lineage
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, last_name, walk
from assertlint.sources.project import Package

_MOST = 10
_MOST_BUILT_IN = 2  # a built-in error is allowed anyway, so these only show how messages are worded
_MOST_USUAL = 4  # that a file's own ways cannot crowd out
_IN_THE_FOLDER = 4  # what a use there counts for
_LONGEST = 160  # characters of a statement


class Offer(NamedTuple):
    statement: str  # one of the project's, on one line
    place: Place
    uses: int  # at least
    raises: str  # the class, where the statement calls a helper
    bases: tuple[str, ...] = ()  # of the class that is raised, if that is the project's
    doc: str = ""  # the first line of that class's docstring


def offered(site: Site[ast.AST]) -> list[Offer]:
    """Nearest first. They are the same for all the asserts of a file."""
    return _offered_in(site.module)


@cached
def _offered_in(module: Module) -> list[Offer]:
    counts = _raised_around(module.index, module.package, os.path.dirname(module.path))
    names = [name for rank, (name, _) in enumerate(counts.most_common()) if rank < _MOST or module.holds(name)]
    further = (precedent for name in names[: 3 * _MOST] for precedent in precedents_calling(module, name))
    groups: dict[object, list[Precedent]] = {}
    for precedent in dict.fromkeys([*precedents_near(module), *further]):
        groups.setdefault((precedent.way.callee, precedent.status), []).append(precedent)
    usable = [group for group in groups.values() if _is_within_reach(module, group[0])]
    usable.sort(key=lambda group: -max(len(group), counts[last_name(group[0].call.func)]))
    own = [group for group in usable if not is_builtin(group[0].way.callee)]
    built_in = [group for group in usable if group not in own][:_MOST_BUILT_IN]
    others = sorted(own[_MOST_USUAL:] + built_in, key=lambda group: _distance(module, group[0]))
    chosen = (own[:_MOST_USUAL] + others)[:_MOST]
    return [_offer(group) for group in sorted(chosen, key=lambda group: _distance(module, group[0]))]


@cached
def _raised_around(index: Index, package: Package, folder: str) -> Counter[str]:
    """How often the text of a package raises each class that is not built in."""
    counts: Counter[str] = Counter()
    for path in package.files:
        for name in _raised_in(index, path):
            counts[name] += _IN_THE_FOLDER if os.path.dirname(path) == folder else 1
    return counts


@cached
def _raised_in(index: Index, path: str) -> list[str]:
    return [name for name in re.findall(r"raise (?:\w+\.)*(\w+)\(", index.text_of(path)) if not is_builtin(name)]


def _distance(module: Module, model: Precedent) -> int:
    """0 for a way of the file's own, 1 if the file names its class or that class's module, and 2 otherwise."""
    callee = model.way.callee
    is_named = module.holds(name_of(callee)) or (isinstance(callee, Scope) and module.holds(callee.module.stem))
    return 0 if model.site.module is module else 1 if is_named else 2


def _is_within_reach(module: Module, model: Precedent) -> bool:
    for site in {site.scope: site for site in module.asserts}.values():
        with suppress(UnfixableError):
            spelled(Names(site), model.site.scope, model.call.func)
            return not is_no_refusal(lineage(model.way.error), module.top)
    return False


def _offer(group: list[Precedent]) -> Offer:
    model = next((precedent for precedent in group if len(_one_line(precedent)) < _LONGEST), group[0])
    error = model.way.error
    offer = Offer(_one_line(model), model.site.place, len(group), "" if model.way.callee == error else name_of(error))
    if (
        isinstance(error, str)
        or not isinstance(error.node, ast.ClassDef)
        or error.index.project.leaves_out(error.module.path)
    ):
        return offer
    doc = (ast.get_docstring(error.node) or "").partition("\n")[0]
    return offer._replace(bases=tuple(filter(None, map(dotted, error.node.bases))), doc=doc[:_LONGEST])


def _one_line(precedent: Precedent) -> str:
    """With the text in place of a variable that holds it."""
    call, code = precedent.call, f"{dotted(precedent.call.func)}(...)"
    if len(walk(call)) + len(walk(precedent.text)) < _LONGEST:
        code = ast.unparse(call).replace(ast.unparse(precedent.message) + ")", ast.unparse(precedent.text) + ")")
    line = f"raise {code}" if isinstance(precedent.site.node, ast.Raise) else code
    return line if len(line) <= _LONGEST else line[: _LONGEST - 3] + "..."
