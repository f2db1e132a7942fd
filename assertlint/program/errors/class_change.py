"""Whether a handler, a library or Python itself would treat an assert's error differently if it had another class."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.calls.size import is_small
from assertlint.program.errors.classes import ANY_CLASS, ASSERTION, BLANKET
from assertlint.program.errors.clauses import Clause, Trap
from assertlint.program.errors.handlers import managed_by
from assertlint.program.errors.inspections import inspection_in, inspection_in_project
from assertlint.program.errors.libraries import Behaviour, behaviour_of, behaviour_of_python
from assertlint.program.model.scope import Scope
from assertlint.program.resolve.referents import Foreign
from assertlint.program.surface.loading import loader_of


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
        if old and old is not new and not old.only_reraises and (not new or "AssertionError" in old.caught):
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
        if not acting.hands_on:
            return Fate(onward=self if acting.may_reraise else None)
        module = acting.scope.module
        place = (inspection_in_project if is_small(module) else inspection_in)(module, self.differing)
        sentence = f"{acting.description} hands the error on, and this code may tell the classes apart."
        return Fate(Catcher(place, sentence)) if place else Fate(onward=self)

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
        behaviour, called = behaviour_of(library), f"`{library.name.replace('()', '').removeprefix('?.')}`"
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
        return Catcher(place, behaviour.sentence.format(f"`{function.name}()`") + ".", outsider)


def _by(clause: Clause, effect: str) -> Fate:
    return Fate(Catcher(clause.place, f"{clause.description} {effect}."))
