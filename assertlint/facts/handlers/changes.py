"""The handlers that would treat an assert's error differently if it had another class."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from assertlint.facts.handlers.callbacks import (
    calls_of_parameters,
    decorators_naming_classes,
    handed_to,
    may_run_in,
    runs_later,
)
from assertlint.facts.handlers.classes import ASSERTION, BLANKET, with_bases
from assertlint.facts.handlers.frameworks import Framework, framework_given, frameworks_calling, telltale_words
from assertlint.facts.handlers.guards import Guard, all_guards, guards_at, guards_of_site, may_catch, point_at
from assertlint.facts.handlers.uses import POSSIBLE, SURE, Use, place_of, resolve, uses
from assertlint.facts.package import Package
from assertlint.facts.scope import Scope
from assertlint.facts.site import Site
from assertlint.findings import Place

_MOST_DOUBT = 2  # along one chain of calls
_MOST_FUNCTIONS = 3000  # for one assert


class Catcher(NamedTuple):
    place: Place
    sentence: str
    certain: bool  # False if the way to it passes an object of unknown class


class _Outcome(NamedTuple):
    catcher: Catcher | None = None
    escapes: bool = True


def changed_catchers(site: Site[ast.stmt], raised: frozenset[str]) -> list[Catcher]:
    """The nearest handlers that tell a plain `AssertionError` from an instance of the classes named in `raised`.

    The list is empty if the class can change unnoticed.
    """
    package, key = site.module.package, (changed_catchers, raised)
    if key not in package.memo:
        package.memo[key] = _Change(package, BLANKET | with_bases(raised))
    change: _Change = package.memo[key]
    if not change.differing:
        return []
    outcome = change.through(guards_of_site(site))
    if outcome.catcher:
        return [outcome.catcher]
    function = next((scope for scope in site.scope.outwards() if scope.kind == "function"), None)
    return change.above(function) if function and outcome.escapes else []


class _Change:
    """One change of class, with what is known about it so far in one package."""

    def __init__(self, package: Package, raised: frozenset[str]) -> None:
        self.package = package
        self.raised = raised
        self.differing = raised ^ ASSERTION
        self._either = raised | ASSERTION
        self._above: dict[Scope, list[Catcher]] = {}
        self._outcomes: dict[tuple[Use, Scope] | Scope, _Outcome] = {}

    def through(self, guards: Iterable[Guard]) -> _Outcome:
        """What becomes of the error in guards that are given innermost first."""
        for guard in guards:
            old, new = guard.clause_for(ASSERTION), guard.clause_for(self.raised)
            acting = [clause for clause in (new, old) if clause and not clause.only_reraises]
            if old is not new and acting:
                effect = "catch the new error" if acting[0] is new else "stop catching it"
                return _Outcome(Catcher(acting[0].place, f"{acting[0].description} would {effect}.", True))
            if acting and not acting[0].inspected.isdisjoint(self.differing):
                sentence = f"{acting[0].description} would tell the classes apart with `isinstance()`."
                return _Outcome(Catcher(acting[0].place, sentence, True))
            if acting and not acting[0].may_reraise:
                return _Outcome(escapes=False)
        return _Outcome()

    def above(self, scope: Scope) -> list[Catcher]:
        """The catchers of an error that leaves a scope."""
        if scope not in self._above:
            self._above[scope] = self._search(scope)
        return self._above[scope]

    def _search(self, start: Scope) -> list[Catcher]:
        """Goes up through the callers, the surest and then the nearest first."""
        pending, order = [(SURE, 0, start)], count(1)
        least_doubt = {start: SURE}
        for _ in range(_MOST_FUNCTIONS):
            if not pending:
                return []
            doubt, _, function = heappop(pending)
            catcher, escapes = self._leaving(function)
            if catcher:
                return [_doubted(catcher, doubt)]
            for use in uses(function) if escapes and self._is_noticed_anywhere else ():
                total = doubt + use.doubt
                if total > _MOST_DOUBT:
                    continue
                catcher, escapes = self._at(use, function)
                if catcher:
                    return [_doubted(catcher, total)]
                follow = escapes and use.doubt < POSSIBLE and use.scope.kind == "function"
                if follow and total < least_doubt.get(use.scope, _MOST_DOUBT + 1):
                    least_doubt[use.scope] = total
                    heappush(pending, (total, next(order), use.scope))
        return [Catcher(start.place, f"`{start.name}()` has too many callers to rule out a handler.", False)]

    @cached_property
    def _is_noticed_anywhere(self) -> bool:
        """Whether the package names one of the differing classes other than to raise it, or uses a framework."""
        package = self.package
        for name in sorted(self.differing):
            mention = re.compile(rf"{name}(?<!raise {name})\b")
            if any(mention.search(package.module_at(path).text) for path in package.paths_mentioning(name)):
                return True
        return any(package.paths_mentioning(word) for word in telltale_words(self.differing))

    def _leaving(self, function: Scope) -> _Outcome:
        """What the frameworks and decorators around a function do with its error."""
        if function not in self._outcomes:
            self._outcomes[function] = _Outcome(next(self._wrapping_catchers(function), None))
        return self._outcomes[function]

    def _wrapping_catchers(self, function: Scope) -> Iterator[Catcher]:
        for framework in frameworks_calling(function):
            yield from self._by_framework(framework, function, function.place)
        for decorator, named in decorators_naming_classes(function):
            if not self.differing.isdisjoint(named):
                yield Catcher(function.place, f"`@{decorator}` on `{function.name}()` acts on the error's class.", True)
        for decorator in function.decorators:
            yield from self._in_wrapper(resolve(function, decorator))

    def _by_framework(self, framework: Framework | None, function: Scope, place: Place) -> Iterator[Catcher]:
        if framework and not self.differing.isdisjoint(framework.told_apart):
            yield Catcher(place, framework.sentence.format(f"`{function.name}()`") + ".", True)

    def _in_wrapper(self, wrapper: Scope | None) -> Iterator[Catcher]:
        """The catchers around the calls that a decorator or a runner makes of what it was given."""
        if wrapper and may_catch(wrapper, self.differing):
            for call in calls_of_parameters(wrapper):
                if catcher := self.through(guards_at(call.scope, call.offset)).catcher:
                    yield catcher

    def _at(self, use: Use, function: Scope) -> _Outcome:
        if (use, function) not in self._outcomes:
            catcher = next(self._handed_on(use, function), None)
            self._outcomes[use, function] = _Outcome(catcher) if catcher else self._around(use, function)
        return self._outcomes[use, function]

    def _handed_on(self, use: Use, function: Scope) -> Iterator[Catcher]:
        if receiver := handed_to(use):
            yield from self._by_framework(framework_given(receiver), function, place_of(use))
            if receiver.is_callback:
                yield from self._in_wrapper(resolve(use.scope, receiver.callee))

    def _around(self, use: Use, function: Scope) -> _Outcome:
        if not may_catch(use.scope, self._either):
            return _Outcome()
        if use.called and not runs_later(function, use):
            return self.through(guards_at(use.scope, use.offset))
        # It may run anywhere from here on, so no guard is sure to stop its error.
        point = point_at(use.scope.module, use.offset)
        later = (guard for guard in all_guards(use.scope) if may_run_in(guard, use, point))
        return _Outcome(next(filter(None, (self.through([guard]).catcher for guard in later)), None))


def _doubted(catcher: Catcher, doubt: int) -> Catcher:
    if doubt == SURE:
        return catcher
    return Catcher(catcher.place, catcher.sentence.replace(" would ", " may "), False)
