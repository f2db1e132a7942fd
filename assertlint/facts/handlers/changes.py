"""Whether one guard, decorator or framework would treat an assert's error differently if it had another class."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from assertlint.facts.handlers.callbacks import (
    calls_of_parameters,
    decorators_naming_classes,
    handed_to,
    may_run_in,
    runs_later,
)
from assertlint.facts.handlers.classes import ASSERTION
from assertlint.facts.handlers.frameworks import Framework, framework_given, frameworks_calling, telltale_words
from assertlint.facts.handlers.guards import Guard, all_guards, guards_at, may_catch, point_at
from assertlint.facts.handlers.uses import Use, place_of, resolve
from assertlint.facts.package import Package
from assertlint.findings import Place
from assertlint.program.scope import Scope


class Catcher(NamedTuple):
    place: Place
    sentence: str


class Outcome(NamedTuple):
    catcher: Catcher | None = None
    escapes: bool = True


class Change:
    """From a plain `AssertionError` to an instance of the classes in `raised`."""

    def __init__(self, package: Package, raised: frozenset[str]) -> None:
        self.package = package
        self.raised = raised
        self.differing = raised ^ ASSERTION
        self._either = raised | ASSERTION

    def through(self, guards: Iterable[Guard]) -> Outcome:
        """What becomes of the error in guards that are given innermost first."""
        for guard in guards:
            old, new = guard.clause_for(ASSERTION), guard.clause_for(self.raised)
            acting = [clause for clause in (new, old) if clause and not clause.only_reraises]
            if old is not new and acting:
                effect = "catch the new error" if acting[0] is new else "stop catching it"
                return Outcome(Catcher(acting[0].place, f"{acting[0].description} would {effect}."))
            if acting and not acting[0].inspected.isdisjoint(self.differing):
                sentence = f"{acting[0].description} would tell the classes apart with `isinstance()`."
                return Outcome(Catcher(acting[0].place, sentence))
            if acting and not acting[0].may_reraise:
                return Outcome(escapes=False)
        return Outcome()

    @cached_property
    def is_noticed_anywhere(self) -> bool:
        """Whether the package names one of the differing classes other than to raise it, or uses a framework."""
        package = self.package
        for name in sorted(self.differing):
            mention = re.compile(rf"{name}(?<!raise {name})\b")
            if any(mention.search(package.module_at(path).text) for path in package.paths_mentioning(name)):
                return True
        return any(package.paths_mentioning(word) for word in telltale_words(self.differing))

    def leaving(self, function: Scope) -> Iterator[Catcher]:
        """The frameworks and decorators around a function."""
        for framework in frameworks_calling(function):
            yield from self._by_framework(framework, function, function.place)
        for decorator, named in decorators_naming_classes(function):
            if not self.differing.isdisjoint(named):
                yield Catcher(function.place, f"`@{decorator}` on `{function.name}()` acts on the error's class.")
        for decorator in function.decorators:
            yield from self._in_wrapper(resolve(function, decorator))

    def _by_framework(self, framework: Framework | None, function: Scope, place: Place) -> Iterator[Catcher]:
        if framework and not self.differing.isdisjoint(framework.told_apart):
            yield Catcher(place, framework.sentence.format(f"`{function.name}()`") + ".")

    def _in_wrapper(self, wrapper: Scope | None) -> Iterator[Catcher]:
        """The catchers around the calls that a decorator or a runner makes of what it was given."""
        if wrapper and may_catch(wrapper, self.differing):
            for call in calls_of_parameters(wrapper):
                if catcher := self.through(guards_at(call.scope, call.offset)).catcher:
                    yield catcher

    def at(self, use: Use, function: Scope) -> Outcome:
        catcher = next(self._handed_on(use, function), None)
        return Outcome(catcher) if catcher else self._around(use, function)

    def _handed_on(self, use: Use, function: Scope) -> Iterator[Catcher]:
        if receiver := handed_to(use):
            yield from self._by_framework(framework_given(receiver), function, place_of(use))
            if receiver.is_callback:
                yield from self._in_wrapper(resolve(use.scope, receiver.callee))

    def _around(self, use: Use, function: Scope) -> Outcome:
        if not may_catch(use.scope, self._either):
            return Outcome()
        if use.called and not runs_later(function, use):
            return self.through(guards_at(use.scope, use.offset))
        # It may run anywhere from here on, so no guard is sure to stop its error.
        point = point_at(use.scope.module, use.offset)
        later = (guard for guard in all_guards(use.scope) if may_run_in(guard, use, point))
        return Outcome(next(filter(None, (self.through([guard]).catcher for guard in later)), None))
