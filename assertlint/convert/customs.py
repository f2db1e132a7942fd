"""How the project writes its other checks: `if ...: raise`, and with which class."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assertlint.engine.workspace import Workspace
from assertlint.fix.conversions import RUNTIME_BASES
from assertlint.fix.records import Conversion
from assertlint.program.model.module import Module
from assertlint.program.model.site import sites
from assertlint.program.resolve.lookup import full_name, lookup
from assertlint.summary.syntax import dotted, walk

_ENOUGH = 3  # checks, to show a habit
_USUAL = ("ValueError", "TypeError")


class OwnClass(NamedTuple):
    path: str  # of the module or package where it is the habit
    name: str  # dotted
    checks: int


class Customs(NamedTuple):
    plain_checks: int  # 0 unless they are the habit
    own_classes: list[OwnClass]


def customs(conversions: Sequence[Conversion], workspace: Workspace) -> Customs:
    usual = [each for each in conversions if any(_is_usual(error) for error in each.errors)]
    paths = dict.fromkeys(each.place.path for each in usual if each.place.path.endswith(".py"))
    modules = [workspace.tracked(path).program.module_at(path) for path in paths]
    plain, own = 0, []
    for package in dict.fromkeys(module.package for module in modules):
        changed = [module for module in modules if module.package is package]
        program = changed[0].program
        every = [program.module_at(path) for path in program.modules_of(package)]
        raised = {module: Counter(_raised_for_arguments(module)) for module in dict.fromkeys(every + changed)}
        if not any(module.has_word("throw_unless") for module in every):
            plain += sum(each.total() for each in raised.values())
        nearby = sum((raised[module] for module in changed), Counter[str]())
        whole = _own_class(package.root, sum(raised.values(), Counter[str]()))
        is_everywhere = whole and (not nearby or nearby.most_common(1)[0][0] == whole.name)
        own += [whole] if is_everywhere else [_own_class(module.path, raised[module]) for module in changed]
    is_habit = plain >= _ENOUGH and 2 * plain >= len(conversions)
    return Customs(plain * is_habit, list(filter(None, own)))


def _is_usual(error: str) -> bool:
    name = error.rpartition(".")[2]
    return RUNTIME_BASES.get(name, error) in _USUAL


def _raised_for_arguments(module: Module) -> Iterator[str]:
    """The class of each `raise` that follows straight from a test of a parameter."""
    for site in sites(module, "raise", ast.Raise):
        branch, raised = site.step.ancestors[-1], site.node.exc
        if (
            isinstance(branch, ast.If)
            and raised
            and any(dotted(node) in site.scope.parameters for node in walk(branch.test))
        ):
            for cls in lookup(site.scope, raised.func if isinstance(raised, ast.Call) else raised)[:1]:
                if (name := full_name(cls)) in _USUAL or getattr(cls, "kind", "") == "class":
                    yield name


def _own_class(path: str, raised: Counter[str]) -> OwnClass | None:
    for name, count in raised.most_common(1):
        if name not in _USUAL and count >= _ENOUGH and 2 * count > raised.total():
            return OwnClass(path, name, count)
    return None
