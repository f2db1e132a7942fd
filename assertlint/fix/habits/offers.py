"""The ways in which a project fails, for a reader to choose from."""

import ast
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.fix.habits.callees import is_builtin, name_of
from assertlint.fix.habits.precedents import Precedent, precedents_near
from assertlint.fix.habits.roles import is_no_refusal, status_in
from assertlint.fix.habits.spelling import is_variable, spelled
from assertlint.fix.model import UnfixableError
from assertlint.fix.names import Names
from assertlint.index.index import cached
from assertlint.index.module import Module
from assertlint.index.names import lineage
from assertlint.index.scope import Scope
from assertlint.index.site import Site
from assertlint.index.syntax import dotted, walk
from assertlint.settings.model import Settings

_MOST = 10
_LONGEST = 160  # characters of a statement


class Offer(NamedTuple):
    statement: str  # one of the project's, on one line
    place: Place
    uses: int  # near the file
    bases: tuple[str, ...] = ()  # of the class that is raised, if that is the project's
    doc: str = ""  # the first line of that class's docstring
    raises: str = ""  # that class, where the statement calls a helper


def offered(site: Site[ast.AST], settings: Settings) -> list[Offer]:
    """Nearest first. They are the same for all the asserts of a file."""
    return _offered_in(site.module)


@cached
def _offered_in(module: Module) -> list[Offer]:
    groups: dict[object, list[Precedent]] = {}
    for precedent in precedents_near(module):
        groups.setdefault((precedent.way.callee, status_in(precedent.call)), []).append(precedent)
    usable = [group for group in groups.values() if _is_within_reach(module, group[0])]
    # Nearness alone would let classes that are raised once crowd out the usual one. A built-in needs no offer.
    most_used = sorted(usable, key=len, reverse=True)[: _MOST // 2]
    others = [group for group in usable if group not in most_used and not is_builtin(group[0].way.callee)]
    chosen = most_used + others[: _MOST - len(most_used)]
    return [_offer(group) for group in usable if group in chosen]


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
