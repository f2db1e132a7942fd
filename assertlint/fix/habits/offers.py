"""The ways in which a project fails, for a reader to choose from."""

import ast
import os
import re
from collections import Counter
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.habits.callees import is_builtin, name_of
from assertlint.fix.habits.precedents import Precedent, precedents_calling, precedents_near
from assertlint.fix.habits.roles import is_no_refusal, status_in
from assertlint.fix.habits.spelling import is_variable, spelled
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
_MOST_BUILT_IN = 2
_MOST_USUAL = 4
_IN_THE_FOLDER = 4
_RAISED = re.compile(r"raise (?:\w+\.)*(\w+)\(")
_LONGEST = 160  # characters of a statement


class Offer(NamedTuple):
    statement: str  # one of the project's, on one line
    place: Place
    uses: int  # at least
    bases: tuple[str, ...] = ()  # of the class that is raised, if that is the project's
    doc: str = ""  # the first line of that class's docstring
    raises: str = ""  # that class, where the statement calls a helper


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
        groups.setdefault((precedent.way.callee, status_in(precedent.call)), []).append(precedent)
    usable = [group for group in groups.values() if _is_within_reach(module, group[0])]
    usable.sort(key=lambda group: -max(len(group), 0 if status_in(group[0].call) else counts[_called(group[0])]))
    # A built-in error is allowed anyway, so two are enough to show how messages are worded.
    spare = [group for group in usable if is_builtin(group[0].way.callee)][_MOST_BUILT_IN:]
    usable = [group for group in usable if group not in spare]
    nearest = sorted(usable, key=lambda group: _distance(module, group[0]))
    # A file's own ways must not crowd out those that are usual around it.
    usual = [group for group in usable if not is_builtin(group[0].way.callee)][:_MOST_USUAL]
    chosen = usual + [group for group in nearest if group not in usual][: _MOST - len(usual)]
    return [_offer(group) for group in nearest if group in chosen]


@cached
def _raised_around(index: Index, package: Package, folder: str) -> Counter[str]:
    """How often the text of a package raises each class that is not built in. Those in one folder count for more."""
    counts: Counter[str] = Counter()
    for path in package.files:
        for name in _raised_in(index, path):
            counts[name] += _IN_THE_FOLDER if os.path.dirname(path) == folder else 1
    return counts


@cached
def _raised_in(index: Index, path: str) -> list[str]:
    return [name for name in _RAISED.findall(index.text_of(path)) if not is_builtin(name)]


def _called(precedent: Precedent) -> str:
    return last_name(precedent.call.func)


def _distance(module: Module, model: Precedent) -> int:
    """0 for a way of the file's own, 1 if the file names its class or that class's module, and 2 otherwise."""
    callee = model.way.callee
    is_named = module.holds(_called(model)) or (isinstance(callee, Scope) and module.holds(callee.module.stem))
    return 0 if model.site.module is module else 1 if is_named else 2


def _is_within_reach(module: Module, model: Precedent) -> bool:
    if is_no_refusal(lineage(model.way.error), module.top):
        return False
    if model.site.module is module or not module.asserts:
        return True
    for site in {site.scope.owner: site for site in module.asserts}.values():
        try:
            return bool(spelled(Names(site), model.site.scope, model.call.func))
        except UnfixableError:
            continue
    return is_variable(model.site.scope, model.call.func) and not dotted(model.call.func).startswith("self.")


def _offer(group: list[Precedent]) -> Offer:
    texts = {precedent: _one_line(precedent) for precedent in group[:5]}
    model = next((precedent for precedent, text in texts.items() if len(text) <= _LONGEST), group[0])
    text, error = texts[model], model.way.error
    offer = Offer(text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "...", model.site.place, len(group))
    if (
        isinstance(error, Scope)
        and isinstance(error.node, ast.ClassDef)
        and not error.index.project.leaves_out(error.module.path)
    ):
        doc = (ast.get_docstring(error.node) or "").partition("\n")[0]
        offer = offer._replace(bases=tuple(filter(None, map(dotted, error.node.bases))), doc=doc[:_LONGEST])
    return offer._replace(raises=name_of(error)) if model.way.callee != error else offer


def _one_line(precedent: Precedent) -> str:
    """With the text in place of a variable that holds it."""
    call = precedent.call
    if len(walk(call)) + len(walk(precedent.text)) > _LONGEST:
        return f"{'' if precedent.is_helper else 'raise '}{dotted(call.func)}(...)"
    args = [precedent.text if node is precedent.message else node for node in call.args]
    keywords = [
        ast.keyword(named.arg, precedent.text) if named.value is precedent.message else named for named in call.keywords
    ]
    return ("" if precedent.is_helper else "raise ") + " ".join(
        ast.unparse(ast.Call(call.func, args, keywords)).split()
    )
