"""Whether a trap would treat an assert's error differently if it had another class."""

from collections.abc import Iterable
from typing import NamedTuple

from assertlint.findings import Place
from assertlint.program.handlers import ANY_CLASS, ASSERTION, Trap


class Catcher(NamedTuple):
    place: Place
    sentence: str

    def doubted(self) -> "Catcher":
        return Catcher(self.place, self.sentence.replace(" would ", " may "))


class Passage(NamedTuple):
    catcher: Catcher | None = None
    escapes: bool = True


class Swap(NamedTuple):
    """From a plain `AssertionError` to an instance of the named classes, which are sorted and include all bases."""

    raised: tuple[str, ...]

    @property
    def differing(self) -> frozenset[str]:
        return ASSERTION.symmetric_difference(self.raised)

    def through(self, traps: Iterable[Trap]) -> Passage:
        """What becomes of the error in traps that are given innermost first."""
        for trap in traps:
            old, new = trap.clause_for(ASSERTION), trap.clause_for(frozenset(self.raised))
            acting = [clause for clause in (new, old) if clause and not clause.only_reraises]
            if old is not new and acting:
                effect = "catch the new error" if acting[0] is new else "stop catching it"
                return Passage(Catcher(acting[0].place, f"{acting[0].description} would {effect}."))
            for clause in trap.clauses:
                if clause is old:
                    break
                if ANY_CLASS in clause.caught and not clause.only_reraises:
                    return Passage(
                        Catcher(clause.place, f"{clause.description} may catch one class and not the other.")
                    )
            if acting and not acting[0].inspected.isdisjoint({*self.differing, ANY_CLASS}):
                return Passage(Catcher(acting[0].place, f"{acting[0].description} would tell the classes apart."))
            if acting and not acting[0].may_reraise:
                return Passage(escapes=False)
        return Passage()
