"""Which of the project's checks a new one is most like: the nearest, and those about the same kind of thing."""

import ast
import math
import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from assertlint.fix.habits.endings import Callee
from assertlint.fix.habits.precedents import Precedent
from assertlint.fix.habits.topic import Topic, role_of, words_of
from assertlint.program.model import Scope
from assertlint.program.resolve import Foreign, enclosing_class

# What the checks of the same function, class, file and folder weigh, and those further away.
_NEARNESS = (8.0, 4.0, 2.0, 1.0, 0.7)
_CROWDING = 0.5  # n checks at one distance weigh as n to this power
_OTHER_KIND = 0.4
_TYPE_AGAINST_VALUE = 0.3
_OTHER_SUBJECT = 0.5  # one tests an argument, and the other does not
_NAMESAKE = 4.0  # a function of the same name, such as another override
_OTHER_ROLE = 0.3
_LIKENESS = 50.0  # what the same words add
_SUITED = 0.2  # the vote for the built-in class that suits the condition
_BY_KIND = (Foreign("ValueError"), Foreign("TypeError"))

_ALIKE = 0.15  # the likeness at which a check lends any class
_GENERAL_BUILTINS = ("RuntimeError", "Exception", "SystemExit")
_GENERAL_WORDS = words_of("invalid bad illegal value input validation argument parameter usage user fatal http request")
_ONE_SITUATION = re.compile(r"Not[A-Z]|Unsupp|Unauth|Forbidden|Denied|Conflict|Timeout|Required|Already|40[1-9]")


def weights(scope: Scope, topic: Topic, precedents: list[Precedent]) -> dict[Precedent, float]:
    distances = {each: _distance(scope, each.site.scope) for each in precedents}
    crowds = Counter(distances.values())
    counts = Counter(word for each in precedents for word in each.topic.words)
    rarity = {word: math.log(1 + len(precedents) / (1 + counts[word])) for word in counts.keys() | topic.words}
    usual = _usual(distances, topic)
    suiting = {error for error in {each.ending.error for each in precedents} if _suits(error, scope, topic, usual)}
    found = {}
    for each, distance in distances.items():
        weight = _NEARNESS[distance] * crowds[distance] ** (_CROWDING - 1)
        is_apart = (each.topic.kind == "type") != (topic.kind == "type")
        if is_apart:
            # That a project raises ValueError for values says nothing against TypeError for types.
            weight *= 0 if each.ending.error in _BY_KIND else _TYPE_AGAINST_VALUE
        elif each.topic.kind != topic.kind:
            weight *= _OTHER_KIND
        if each.topic.is_of_argument != topic.is_of_argument:
            weight *= _OTHER_SUBJECT
        if distance and each.site.scope.name == scope.name:
            weight *= _NAMESAKE
        if role_of(each.site.scope) != role_of(scope):
            weight *= _OTHER_ROLE
        likeness = _likeness(topic.words, each.topic.words, rarity)
        error, is_helper = each.ending.error, isinstance(each.site.node, ast.Expr)
        may_lend = error in suiting or (is_helper and error in usual) or (likeness >= _ALIKE and not is_apart)
        found[each] = may_lend * weight * (1 + _LIKENESS * likeness)
    return found


def _usual(distances: Mapping[Precedent, int], topic: Topic) -> set[Callee]:
    """The classes that half of the functions with checks raise, within some distance."""
    groups = [[each for each in distances if distances[each] <= limit] for limit in range(len(_NEARNESS))]
    if topic.kind == "type":
        groups += [[each for each in group if each.topic.kind == "type"] for group in groups]
    found = set()
    for group in groups:
        raised = {(each.site.scope, each.ending.error) for each in group}
        functions = len({scope for scope, _ in raised})
        found |= {error for error, count in Counter(error for _, error in raised).items() if 2 * count >= functions}
    return found


def _suits(error: Callee, scope: Scope, topic: Topic, usual: set[Callee]) -> bool:
    """Whether a class will do without a like check. `InvalidSql` is no habit for checks that are not about SQL."""
    name = error.last_name if isinstance(error, Foreign) else error.name
    if isinstance(error, Foreign) and error.library == "builtins":
        is_for_the_kind = name in ("ValueError", {"type": "TypeError", "state": "RuntimeError"}.get(topic.kind))
        return is_for_the_kind or (error in usual and name in _GENERAL_BUILTINS)
    package, _, inside = scope.module.name.partition(".")
    about = {word for word in words_of(name) - _GENERAL_WORDS if word not in package.lower()}
    if _ONE_SITUATION.search(name):
        return about <= topic.words
    is_on_topic = isinstance(error, Scope) and about <= topic.words | words_of(f"{inside} {scope.qualname}")
    return error in usual or is_on_topic


def tally(weighed: Mapping[Precedent, float], suited: str) -> dict[Callee, float]:
    """Each class's share of the vote."""
    votes: dict[Callee, float] = defaultdict(float, {Foreign(suited): _SUITED})
    for each, weight in weighed.items():
        votes[each.ending.error] += weight
    total = sum(votes.values())
    return {error: weight / total for error, weight in votes.items()}


def _distance(scope: Scope, other: Scope) -> int:
    if scope.module is not other.module:
        return 3 if os.path.dirname(scope.module.path) == os.path.dirname(other.module.path) else 4
    return 0 if scope is other else 1 if enclosing_class(scope) is enclosing_class(other) else 2


def _likeness(one: frozenset[str], other: frozenset[str], rarity: Mapping[str, float]) -> float:
    """From 0 to 1. The sums are exact, as the order of a set differs from one process to the next."""
    shared = math.fsum(rarity[word] for word in one & other)
    return shared and shared**2 / math.fsum(map(rarity.__getitem__, one)) / math.fsum(map(rarity.__getitem__, other))
