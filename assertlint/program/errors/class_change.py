"""Whether a trap would treat an assert's error differently if it had another class."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from assertlint.findings import Place
from assertlint.program.errors.classes import ANY_CLASS, ASSERTION
from assertlint.program.errors.clauses import Clause, Trap
from assertlint.program.errors.effort import is_small
from assertlint.program.errors.inspections import inspection_in, inspection_in_project
from assertlint.program.model.module import Module


class Catcher(NamedTuple):
    place: Place
    sentence: str
    gave_up: bool = False  # nothing was found, and this is where the search stopped

    def doubted(self) -> "Catcher":
        return self._replace(sentence=self.sentence.replace(" would ", " may "))


def revived(fields: Any) -> Catcher | None:
    return Catcher(*fields) if fields else None


class Passage(NamedTuple):
    catcher: Catcher | None = None
    escapes: bool = True


class Swap(NamedTuple):
    """From a plain `AssertionError` to an instance of the named classes, which are sorted and include all bases."""

    raised: tuple[str, ...]
    found_only: bool = False

    @property
    def differing(self) -> frozenset[str]:
        return ASSERTION.symmetric_difference(self.raised)

    def through(self, traps: Iterable[Trap]) -> Passage:
        """What becomes of the error in traps that are given innermost first."""
        for trap in traps:
            old, new = trap.clause_for(ASSERTION), trap.clause_for(frozenset(self.raised))
            if self.found_only:
                if old and old is not new and not old.only_reraises and (not new or "AssertionError" in old.caught):
                    return Passage(_by(old, "would stop catching it"))
                if new and old is not new and new.swallows:
                    return Passage(_by(new, "would catch the new error and carry on"))
                if old and not old.may_reraise:
                    return Passage(escapes=False)
                continue
            acting = [clause for clause in (new, old) if clause and not clause.only_reraises]
            if old is not new and acting:
                effect = "catch the new error" if acting[0] is new else "stop catching it"
                return Passage(_by(acting[0], f"would {effect}"))
            for clause in trap.clauses:
                if clause is old:
                    break
                if ANY_CLASS in clause.caught and (acting or not clause.only_reraises):
                    return Passage(_by(clause, "may catch one class and not the other"))
            if acting and (passage := self._taken_alike(acting[0])):
                return passage
        return Passage()

    def _taken_alike(self, clause: Clause) -> Passage | None:
        """None if the error may go on from the clause."""
        if not clause.inspected.isdisjoint({*self.differing, ANY_CLASS}):
            return Passage(_by(clause, "would tell the classes apart"))
        if not clause.hands_on:
            return None if clause.may_reraise else Passage(escapes=False)
        place = self.inspection_near(clause.scope.module)
        sentence = f"{clause.description} hands the error on, and this code may tell the classes apart."
        return Passage(Catcher(place, sentence)) if place else None

    def inspection_near(self, module: Module) -> Place | None:
        return (inspection_in_project if is_small(module) else inspection_in)(module, self.differing)


def _by(clause: Clause, effect: str) -> Catcher:
    return Catcher(clause.place, f"{clause.description} {effect}.")
