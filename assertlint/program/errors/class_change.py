"""Whether a handler, a library or Python itself would treat an assert's error differently if it had another class."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.calls import is_small
from assertlint.program.errors.classes import ANY_CLASS, ASSERTION, BLANKET, classes_among_arguments
from assertlint.program.errors.clauses import Clause, Trap
from assertlint.program.errors.handlers import managed_by
from assertlint.program.errors.inspections import inspection_by_users, inspection_in_project, inspection_near
from assertlint.program.errors.libraries import Behaviour, behaviour_of, behaviour_of_python
from assertlint.program.model import Mention, Module, Scope
from assertlint.program.resolve import Foreign
from assertlint.program.surface import loader_of
from assertlint.summary.syntax import walk

_HOOKS = ("excepthook", "unraisablehook", "set_exception_handler")  # of sys, threading and asyncio
_CHAINS = ("__cause__", "__context__")


class Catcher(NamedTuple):
    place: Place
    sentence: str
    outsider: str = ""  # who may catch, if that is not the code at the place

    def doubted(self) -> Catcher:
        return self._replace(sentence=self.sentence.replace(" would ", " may "))


class Fate(NamedTuple):
    """What becomes of the error. With neither field, it ends unnoticed."""

    catcher: Catcher | None = None
    onward: ClassChange | None = None  # what is left to notice further up


class ClassChange(NamedTuple):
    """From a plain `AssertionError` to an instance of the named classes, which are sorted and include all bases.

    With `found_only`, nothing counts but a handler that would stop catching it, or would newly swallow it.
    """

    raised: tuple[str, ...]
    found_only: bool

    @property
    def differing(self) -> frozenset[str]:
        return ASSERTION.symmetric_difference(self.raised)

    def through(self, traps: Iterable[Trap]) -> Fate:
        """For traps that are given innermost first."""
        fate = Fate(onward=self)
        for trap in traps:
            if not (change := fate.onward):
                break
            old, new = trap.clause_for(ASSERTION), trap.clause_for(frozenset(change.raised))
            fate = change._if_found(old, new) if change.found_only else change._if_noticed(trap, old, new)
        return fate

    def _if_found(self, old: Clause | None, new: Clause | None) -> Fate:
        if old and not old.only_reraises and old.caught.isdisjoint(self.raised):
            return _by(old, "would stop catching it")
        if new and new is not old and new.swallows:
            return _by(new, "would catch the new error and carry on")
        if old and "AssertionError" in old.inspected & self.differing:
            return _by(old, "would tell the classes apart")
        if old and not old.may_reraise:
            return Fate()
        # The new error ends here, but the old one went on, and a handler above may be waiting for it.
        has_ended = new and not new.may_reraise
        return Fate(onward=self._replace(raised=tuple(sorted(BLANKET))) if has_ended else self)

    def _if_noticed(self, trap: Trap, old: Clause | None, new: Clause | None) -> Fate:
        acting = next((clause for clause in (new, old) if clause and not clause.only_reraises), None)
        if acting and old is not new:
            return _by(acting, "would catch the new error" if acting is new else "would stop catching it")
        for clause in trap.clauses:
            if clause is old:
                break
            if ANY_CLASS in clause.caught and (acting or not clause.only_reraises):
                return _by(clause, "may catch one class and not the other")
        if not acting:
            return Fate(onward=self)
        if not acting.inspected.isdisjoint({*self.differing, ANY_CLASS}):
            return _by(acting, "would tell the classes apart")
        module, hands_on = acting.scope.module, acting.hands_on
        place = inspection_near(module, self.differing) if hands_on else None
        if not place and acting.may_raise_another:
            place = inspection_by_users(module, _CHAINS, self.differing)
        if place:
            sentence = f"{acting.description} hands the error on, and this code may tell the classes apart."
            return Fate(Catcher(place, sentence))
        return Fate(onward=self if hands_on or acting.may_reraise else None)

    def in_hook(self, near: Module) -> Catcher | None:
        """For an error that nothing catches."""
        place = None if self.found_only else inspection_by_users(near, _HOOKS, self.differing)
        return place and Catcher(place, "A hook gets uncaught errors, and this code may tell the classes apart.")

    def in_arguments(self, function: Scope, mention: Mention) -> Catcher | None:
        """For a call that gets the function, and one of the classes too."""
        outermost = [node for node in mention.chain[1:] if isinstance(node, ast.Call)][-1:]
        for call in (each for node in outermost if not self.found_only for each in walk(node)):
            if isinstance(call, ast.Call) and (given := classes_among_arguments(mention.scope, call) & self.differing):
                sentence = f"This call is given both `{function.name}()` and `{min(given)}`, which it may catch."
                return Catcher(mention.scope.module.place(call), sentence)
        return None

    def at_definition(self, function: Scope) -> Catcher | None:
        """What notices however the function is called: a decorator, or Python itself."""
        module, scope = function.module, function.parent
        traps = (trap for each in function.decorator_list if scope for trap in managed_by(scope, each))
        if (catcher := self.through(traps).catcher) or self.found_only:
            return catcher
        if is_small(module) and (loader := loader_of(module)):
            sentence = f"This code may load `{module.name}` in another way, so its callers cannot be found."
            return Catcher(loader, sentence, "a caller that cannot be found")
        behaviour = behaviour_of_python(function.name, is_property=function.is_property) if function.owner else None
        return behaviour and self._by_behaviour(behaviour, function, function.place, "Python or a library")

    def in_library(self, function: Scope, library: Foreign, place: Place) -> Catcher | None:
        """For one that gets the function at a place."""
        behaviour = behaviour_of(library, function.name if function.owner else "")
        called = f"`{library.name.replace('()', '').removeprefix('?.')}`"
        if self.found_only:
            stops = (
                behaviour and "AssertionError" in behaviour.told_apart and behaviour.told_apart.isdisjoint(self.raised)
            )
            return self._by_behaviour(behaviour, function, place, called) if behaviour and stops else None
        if not behaviour:
            sentence = f"{called} may call `{function.name}()`, and is not known to treat both classes alike."
            return Catcher(place, sentence, called)
        if behaviour.hands_on and (found := inspection_in_project(function.module, self.differing)):
            return Catcher(
                found, f"{called} may hand an error of `{function.name}()` to this code, which tests its class."
            )
        return self._by_behaviour(behaviour, function, place, called)

    def _by_behaviour(self, behaviour: Behaviour, function: Scope, place: Place, outsider: str) -> Catcher | None:
        if self.differing.isdisjoint(behaviour.told_apart):
            return None
        return Catcher(place, behaviour.sentence.format(f"`{function.name}()`", library=outsider) + ".", outsider)


def _by(clause: Clause, effect: str) -> Fate:
    return Fate(Catcher(clause.place, f"{clause.description} {effect}."))
